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
  const void *context;                           /* the scheduler's own */
} NeededCosts;

typedef struct {
  const ModelAnalysis *analysis;
  const PlanAnalysis *plan;
  const ModelSubject *subject;
  NeededCosts costs;
  Trainee *trainee;
} ScheduleRequest;

/* The choice of sizes and runs for one trainee. */
typedef struct Schedule Schedule;

typedef struct {
  /* False after reporting what does not bind, or does not suit the planned sizes. */
  bool (*bind)(Arena *arena, const ModelAnalysis *analysis, const PlanAnalysis *plan,
               const ModelSubject *subject, NeededCosts *costs, Diagnostics *diagnostics);
  /* Gives a limit to a trainee without one. Null after reporting sizes that the input lacks. */
  Schedule *(*start)(Arena *arena, ScheduleRequest request, Diagnostics *diagnostics);
  /* Appends the next batches; none once the training is whole. False after reporting a mistake. */
  bool (*add_round)(Schedule *schedule, const Training *training, GArray *batches,
                    Diagnostics *diagnostics);
  /* Is told of each batch, once its runs are in the training. */
  void (*observe)(Schedule *schedule, const Training *training, const Batch *batch);
  /* True if training can go on without the size of the failed batch, and all larger ones. */
  bool (*give_up)(Schedule *schedule, Training *training, const Batch *batch,
                  const Failure *failure);
  /* Drops the sizes that mislead. False after reporting a run that seems endless. */
  bool (*finish)(const Schedule *schedule, Training *training, uint64_t seed,
                 Diagnostics *diagnostics);
} Scheduler;

#endif
