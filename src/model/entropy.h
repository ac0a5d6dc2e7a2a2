#ifndef MLA_MODEL_ENTROPY_H
#define MLA_MODEL_ENTROPY_H

#include <stdint.h>

constexpr double ENTROPY_BEST_ACCURACY = 1e-6;

/* What an `entropy` statement found for one input at one size. */
typedef struct {
  const char *input;
  int64_t n;
  uint64_t positions, buckets, samples;
  bool independent;
  double estimate, accuracy; /* in nats; the latter is what was wished for */
} Entropy;

#endif
