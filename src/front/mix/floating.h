/* MIX's floating point attachment, after Knuth's section 4.2.1. A word is a sign, an exponent in
 * excess byte/2, and four bytes of fraction. Every result is the exact one, rounded once.
 *
 * This header is also compiled to bitcode, so it includes no library. */
#ifndef MLA_FRONT_MIX_FLOATING_H
#define MLA_FRONT_MIX_FLOATING_H

#include "front/mix/word.h"

/* Too long to be copied into each instruction of generated code. */
#define MIX_OUTLINE static __attribute__((noinline, unused))

/* The magnitude is fraction * byte^(exponent - byte/2 - 4). */
typedef struct {
  bool minus;
  int64_t exponent;
  uint64_t fraction;
} MixFloat;

typedef struct {
  MixWord word;
  int64_t overflow;
} MixRounded;

/* Normalises. Zero gets an exponent far below all others. */
MIX_INLINE MixFloat mix_unpack(int64_t byte, MixWord word) {
  int64_t unit = mix_power(byte, 4);
  MixFloat u = {mix_is_minus(word), mix_magnitude(word) / unit,
                (uint64_t)(mix_magnitude(word) % unit)};
  if (u.fraction == 0)
    u.exponent = -byte;
  for (; u.fraction && u.fraction < (uint64_t)mix_power(byte, 3); u.exponent--)
    u.fraction *= (uint64_t)byte;
  return u;
}

/* A tie goes to the integer that gives an odd sum with byte/2. */
MIX_INLINE MixWide mix_nearest(int64_t byte, MixWide numerator, MixWide denominator) {
  MixWide whole = numerator / denominator, twice_rest = 2 * (numerator - whole * denominator);
  return whole + (twice_rest == denominator ? (whole + (uint64_t)byte / 2) % 2 == 0
                                            : twice_rest > denominator);
}

/* Algorithm N, for a fraction given as a quotient. An exponent out of range wraps round. */
MIX_OUTLINE MixRounded mix_round(int64_t byte, bool minus, int64_t exponent, MixWide numerator,
                                 MixWide denominator) {
  uint64_t least = (uint64_t)mix_power(byte, 3), unit = (uint64_t)mix_power(byte, 4);
  if (numerator == 0)
    return (MixRounded){mix_signed(minus, 0), false};
  for (; numerator < denominator * least; exponent--)
    numerator *= (uint64_t)byte;
  for (MixWide excess = numerator / unit; excess >= denominator; exponent++)
    denominator *= (uint64_t)byte;
  uint64_t fraction = (uint64_t)mix_nearest(byte, numerator, denominator);
  if (fraction == unit) {
    fraction = least;
    exponent++;
  }
  int64_t wrapped = (exponent % byte + byte) % byte;
  return (MixRounded){mix_signed(minus, wrapped * (int64_t)unit + (int64_t)fraction),
                      wrapped != exponent};
}

/* u + v in units of byte^-6 of the last place of the larger. A term that lies wholly below that
 * becomes one unit, which rounds and compares as the term would. */
typedef struct {
  bool minus;
  int64_t exponent; /* of the larger */
  MixWide magnitude;
} MixSum;

MIX_INLINE MixWide mix_align(int64_t byte, MixFloat u, int64_t exponent) {
  int64_t gap = exponent - u.exponent;
  return gap > 6 ? u.fraction != 0 : u.fraction * mix_wide_power(byte, 6 - gap);
}

/* As with ADD, a sum that is zero keeps the sign of u. */
MIX_INLINE MixSum mix_float_sum(int64_t byte, MixFloat u, MixFloat v) {
  int64_t exponent = u.exponent > v.exponent ? u.exponent : v.exponent;
  MixWide first = mix_align(byte, u, exponent), second = mix_align(byte, v, exponent);
  if (u.minus == v.minus)
    return (MixSum){u.minus, exponent, first + second};
  return first >= second ? (MixSum){u.minus, exponent, first - second}
                         : (MixSum){v.minus, exponent, second - first};
}

MIX_OUTLINE MixRounded mix_float_add(int64_t byte, MixWord a, MixWord b) {
  MixSum sum = mix_float_sum(byte, mix_unpack(byte, a), mix_unpack(byte, b));
  return mix_round(byte, sum.minus, sum.exponent - 6, sum.magnitude, 1);
}

MIX_OUTLINE MixRounded mix_float_multiply(int64_t byte, MixWord a, MixWord b) {
  MixFloat u = mix_unpack(byte, a), v = mix_unpack(byte, b);
  return mix_round(byte, u.minus != v.minus, u.exponent + v.exponent - byte / 2 - 4,
                   (MixWide)u.fraction * v.fraction, 1);
}

MIX_INLINE bool mix_float_is_zero(int64_t byte, MixWord word) {
  return mix_magnitude(word) % mix_power(byte, 4) == 0;
}

/* The divisor is not zero. */
MIX_OUTLINE MixRounded mix_float_divide(int64_t byte, MixWord a, MixWord b) {
  MixFloat u = mix_unpack(byte, a), v = mix_unpack(byte, b);
  return mix_round(byte, u.minus != v.minus, u.exponent - v.exponent + byte / 2 + 4, u.fraction,
                   v.fraction);
}

MIX_INLINE MixRounded mix_float_of(int64_t byte, MixWord integer) {
  return mix_round(byte, mix_is_minus(integer), byte / 2 + 4, (uint64_t)mix_magnitude(integer), 1);
}

/* With `overflow`, the word means nothing. */
MIX_OUTLINE MixRounded mix_fix(int64_t byte, MixWord word) {
  MixFloat u = mix_unpack(byte, word);
  int64_t digits = u.exponent - byte / 2;
  if (digits < 0 || digits > 5)
    return (MixRounded){mix_signed(u.minus, 0), digits > 5};
  MixWide whole =
      mix_nearest(byte, u.fraction * mix_wide_power(byte, digits), mix_wide_power(byte, 4));
  return (MixRounded){mix_signed(u.minus, (int64_t)whole), false};
}

/* -1, 0 or 1 for "definitely less", "approximately equal" and "definitely greater" (section 4.2.2).
 * `epsilon` has its radix point at the left. */
MIX_OUTLINE int64_t mix_float_compare(int64_t byte, MixWord a, MixWord b, MixWord epsilon) {
  MixFloat u = mix_unpack(byte, a), v = mix_unpack(byte, mix_negate(b));
  MixSum difference = mix_float_sum(byte, u, v);
  if (difference.magnitude <= (uint64_t)mix_magnitude(epsilon) * mix_wide_power(byte, 5))
    return 0;
  return difference.minus ? -1 : 1;
}

#endif
