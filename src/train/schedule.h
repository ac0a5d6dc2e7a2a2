/* Which sizes a trainee is run at, and how often. What the spec leaves open is chosen from pilot
 * runs, within a budget of work. Time plays no part, so the choice is the same on any machine. */
#ifndef MLA_TRAIN_SCHEDULE_H
#define MLA_TRAIN_SCHEDULE_H

#include "spec/plan.h"
#include "train/train.h"

typedef struct Schedule Schedule;

/* The noise of the costs decides how many runs are made. A trainee without a limit is given one.
 * Returns null after reporting sizes that the input cannot give. */
[[nodiscard]] Schedule *schedule_new(Arena *arena, const PlanAnalysis *analysis, Trainee *trainee,
                                     const Cost *const *costs, size_t cost_count,
                                     Diagnostics *diagnostics);

/* Appends the next pilot batches; none once the choice is made. */
void schedule_add_pilots(Schedule *schedule, GArray *batches);
/* Takes in a finished pilot batch. They come in ascending order. Returns false after reporting a
 * precision that takes too many samples. */
[[nodiscard]] bool schedule_observe(Schedule *schedule, const Batch *pilot,
                                    Diagnostics *diagnostics);
/* Appends the next batches of the model, given those that it has; none once it is whole. */
void schedule_add_training(const Schedule *schedule, const Training *training, GArray *batches);

/* Gives up n and all larger sizes. False if that size was asked for, or is the smallest. */
bool schedule_stop_before(Schedule *schedule, int64_t n);
/* The same for a size at which a run passed its limit, if enough smaller ones are left to tell
 * whether it was endless. */
bool schedule_stop_at_overrun(Schedule *schedule, int64_t n);
/* True if the finished training has rare runs whose work would come near the limit at n. */
bool schedule_explains_overrun(const Schedule *schedule, const Training *training, int64_t n);
/* How many of a finished training's sizes to keep: chosen ones end where their runs become too few
 * for a rare and costly case. */
size_t schedule_sound_sizes(const Schedule *schedule, const Training *training);

#endif
