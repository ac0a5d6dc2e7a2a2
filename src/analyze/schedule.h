/* Which sizes a trainee is run at, and how often. What the spec leaves open is chosen from pilot
 * runs, within a budget of work. Time plays no part, so the choice is the same on any machine. */
#ifndef MLA_ANALYZE_SCHEDULE_H
#define MLA_ANALYZE_SCHEDULE_H

#include "plan/plan.h"
#include "train/train.h"

typedef struct Schedule Schedule;

/* The noise of the costs decides how many runs are made. A trainee without a limit is given one.
 * Returns NULL after reporting sizes that the input cannot give. */
Schedule *schedule_new(Arena *arena, const PlanAnalysis *analysis, Trainee *trainee,
                       const Cost *const *costs, size_t cost_count, Diagnostics *diagnostics);

/* Appends the next pilot batches; none once the choice is made. */
void schedule_add_pilots(Schedule *schedule, GArray *batches);
/* Takes in a finished pilot batch. They come in ascending order. */
void schedule_observe(Schedule *schedule, const Batch *pilot);
/* Appends the batches that make the model. */
void schedule_add_training(const Schedule *schedule, GArray *batches);

/* Gives up n and all larger sizes. False if that size was asked for, or is the smallest. */
bool schedule_stop_before(Schedule *schedule, int64_t n);

#endif
