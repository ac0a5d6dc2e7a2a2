/* Carries out a plan: checks it against the grammars, and trains its model round by round. */
#ifndef MLA_TRAIN_ANALYSIS_H
#define MLA_TRAIN_ANALYSIS_H

#include "train/scheduler.h"

/* Reports every mistake that can be found without a run. The plan may be one with mistakes. */
void train_check(Plan *plan, const Scheduler *scheduler, Diagnostics *diagnostics);

/* Gives the model of a checked plan its counts. Returns false after reporting a failure. */
[[nodiscard]] bool train_plan(Arena *arena, Plan *plan, const Scheduler *scheduler,
                              const TrainOptions *options, Diagnostics *diagnostics);

#endif
