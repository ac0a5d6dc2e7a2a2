/* A counter-based generator (SplitMix64): a stream is named by one hash and costs nothing to start.
 */
#ifndef MLA_INPUT_RANDOM_H
#define MLA_INPUT_RANDOM_H

#include "base/hash.h"

#include <gsl/gsl_rng.h>

__extension__ typedef unsigned __int128 Unsigned128;

typedef struct {
  uint64_t counter;
} Random;

static inline uint64_t random_bits(Random *random) {
  return hash_mix(random->counter += HASH_STEP);
}

/* Exactly uniform on 0..count-1, by Lemire's multiplication. A count of 0 stands for 2^64. */
static inline uint64_t random_below(Random *random, uint64_t count) {
  uint64_t bits = random_bits(random);
  Unsigned128 product = (Unsigned128)bits * count;
  if ((uint64_t)product < count)
    while ((uint64_t)product < -count % count)
      product = (Unsigned128)random_bits(random) * count;
  return count ? (uint64_t)(product >> 64) : bits;
}

/* In [0, 1), with 53 random bits. */
static inline double random_unit(Random *random) {
  return (double)(int64_t)(random_bits(random) >> 11) * 0x1p-53;
}

/* The same stream, for GSL's variates. */
gsl_rng random_as_gsl(Random *random);

/* Two independent standard normal variates. */
void random_normal_pair(Random *random, double pair[2]);

/* With a scale of 1. */
double random_gamma(Random *random, double shape);

/* Zipf's law: k in 1..highest, with probability proportional to k^-exponent. */
typedef struct {
  double highest, exponent;
  double first_area, last_area, squeeze;
} Zipf;

Zipf zipf_prepare(double highest, double exponent);
int64_t random_zipf(Random *random, const Zipf *zipf);

#endif
