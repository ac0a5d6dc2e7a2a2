/* Training runs what it is told to. What is worth running depends on the answers so far, so the
 * stage that gives answers supplies this. Its choices must depend on counts alone. */
#ifndef MLA_TRAIN_SCHEDULER_H
#define MLA_TRAIN_SCHEDULER_H

#include "spec/plan.h"
#include "train/train.h"

/* The costs that a subject's answers need, bound to its grammar. */
typedef struct {
  const Cost *const *reported, *const *expected; /* one for each cost, and each expectation */
  const Cost *marker;                            /* or null */
} NeededCosts;

/* The choice of sizes and runs for one trainee. */
typedef struct Schedule Schedule;

typedef struct {
  /* False after reporting what does not bind, or does not suit the planned sizes. */
  bool (*bind)(Arena *arena, const ModelAnalysis *analysis, const PlanAnalysis *plan,
               const ModelSubject *subject, NeededCosts *costs, Diagnostics *diagnostics);
  /* Gives a limit to a trainee without one. Null after reporting sizes that the input lacks. */
  Schedule *(*start)(Arena *arena, const PlanAnalysis *plan, Trainee *trainee,
                     const Cost *const *costs, size_t cost_count, Diagnostics *diagnostics);
  /* Appends the next pilot batches; none once the choice is made. */
  void (*add_pilots)(Schedule *schedule, GArray *batches);
  /* Takes in a finished pilot batch, in ascending order. False after reporting a mistake. */
  bool (*observe)(Schedule *schedule, const Batch *pilot, Diagnostics *diagnostics);
  /* Appends the next batches of the model, given those that it has; none once it is whole. */
  void (*add_training)(const Schedule *schedule, const Training *training, GArray *batches);
  /* True if training can go on without the size of the failed batch, and all larger ones. */
  bool (*give_up)(Schedule *schedule, const Batch *batch, const Failure *failure);
  /* Drops the sizes that mislead. False after reporting a run that seems endless. */
  bool (*finish)(const Schedule *schedule, Training *training, uint64_t seed,
                 Diagnostics *diagnostics);
} Scheduler;

#endif
