/* Doubles with an exponent of their own, so that no probability is too small to tell from 0. */
#ifndef MLA_ANSWER_SAMPLE_SCALED_H
#define MLA_ANSWER_SAMPLE_SCALED_H

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* fraction * 2^exponent. The fraction's magnitude is near 1, or else the number is 0. */
typedef struct {
  double fraction;
  int64_t exponent;
} ScaledDouble;

constexpr int64_t ZERO_EXPONENT = INT64_MIN / 8;
#define SCALED_ZERO ((ScaledDouble){0, ZERO_EXPONENT})

/* Of an exponent below 1000. It is 0 where a product with it could be subnormal, and so slow. */
static inline double power_of_two(int64_t exponent) {
  uint64_t bits = exponent < -400 ? 0 : (uint64_t)(exponent + 1023) << 52;
  double power;
  memcpy(&power, &bits, sizeof power);
  return power;
}

/* As frexp, without the call. A subnormal value counts as 0. */
static inline ScaledDouble scaled_new(double value, int64_t exponent) {
  const uint64_t field = UINT64_C(0x7ff) << 52, half = UINT64_C(1022) << 52;
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  if (!(bits & field))
    return SCALED_ZERO;
  exponent += (int64_t)((bits & field) >> 52) - 1022;
  bits = (bits & ~field) | half;
  memcpy(&value, &bits, sizeof value);
  return (ScaledDouble){value, exponent};
}

/* In units of 2^exponent. */
static inline double scaled_in(ScaledDouble a, int64_t exponent) {
  return a.fraction * power_of_two(a.exponent - exponent);
}

/* Not normalized: it is for a sum or for scaled_in. */
static inline ScaledDouble scaled_product(ScaledDouble a, ScaledDouble b) {
  return (ScaledDouble){a.fraction * b.fraction, a.exponent + b.exponent};
}

static inline ScaledDouble scaled_sum(ScaledDouble a, ScaledDouble b) {
  int64_t exponent = MAX(a.exponent, b.exponent);
  return scaled_new(scaled_in(a, exponent) + scaled_in(b, exponent), exponent);
}

#endif
