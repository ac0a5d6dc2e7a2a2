/* Training on ambiguous words, by expectation maximization (Baker, 1979).
 *
 * Each size has its own probabilities, which start even. A round counts the words' parses under
 * them, and its exact sums give the next. So the result does not depend on the workers either. */
#ifndef MLA_TRAIN_WEIGHING_H
#define MLA_TRAIN_WEIGHING_H

#include "train/train.h"

/* As train_round; the batches whose shape has a unit get even probabilities. */
[[nodiscard]] bool weighing_start(Arena *arena, Batch *batches, size_t count,
                                  const TrainOptions *options, Failure *failure);
/* Then repeats those batches until their probabilities rest. Warns of any that do not. */
[[nodiscard]] bool weighing_settle(Arena *arena, Batch *batches, size_t count,
                                   const TrainOptions *options, Failure *failure,
                                   Diagnostics *diagnostics);

#endif
