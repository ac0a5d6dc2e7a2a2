/* Wang's estimate of an input's entropy: over all positions, the sum of the entropies of the bucket
 * that the position's key falls in. It is what a self-improving sorter's comparisons follow. */
#ifndef MLA_INPUT_ENTROPY_H
#define MLA_INPUT_ENTROPY_H

#include "input/input.h"
#include "model/entropy.h"

/* One input at one size. */
typedef struct {
  const Input *input;
  const char *name;
  const Expr *keys; /* the part that is measured */
  bool independent; /* its keys are so by construction */
  int64_t n;
  uint64_t pooled, buckets, samples; /* data may have fewer inputs than these ask for */
  double accuracy;
  Span span;
} EntropyTask;

/* Whether no key of this sequence tells anything about another. */
bool entropy_keys_are_independent(const Expr *sequence);

/* Reports too little data, and work past the limits. */
[[nodiscard]] bool entropy_check(const EntropyTask *task, Diagnostics *diagnostics);
/* Its threads have ended when it returns, and their number does not change the result. */
[[nodiscard]] bool entropy_estimate(Entropy *entropy, const EntropyTask *given, uint64_t seed,
                                    size_t threads, Diagnostics *diagnostics);

/* On the estimate's mean squared error, in nats squared, if it were made from that many samples. */
double entropy_bound(const Entropy *entropy, double samples);
/* The fewest for which the root of that bound is within the entropy's `accuracy`. */
double entropy_samples_needed(const Entropy *entropy);

#endif
