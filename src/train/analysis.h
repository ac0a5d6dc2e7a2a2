/* Carries out a plan: checks it against the grammars, and trains its model round by round. */
#ifndef MLA_TRAIN_ANALYSIS_H
#define MLA_TRAIN_ANALYSIS_H

#include "spec/plan.h"
#include "train/train.h"

/* Reports every mistake that can be found without a run. The plan may be one with mistakes. */
void analyze_check(Plan *plan, Diagnostics *diagnostics);

/* Gives the model of a checked plan its counts. Returns false after reporting a failure. */
[[nodiscard]] bool analyze_train(Arena *arena, Plan *plan, const TrainOptions *options,
                                 Diagnostics *diagnostics);

#endif
