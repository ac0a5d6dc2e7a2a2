/* Quotients that stay exact while they fit in two machine words, so that floor(i/10*10) is i
 * without a call to GMP for each key. */
#ifndef MLA_INPUT_GENERATE_FRACTION_H
#define MLA_INPUT_GENERATE_FRACTION_H

#include "expr/expr.h"

/* Not always in lowest terms. A `bottom` of 0 marks a value that is only known as a double. */
typedef struct {
  union {
    int64_t top;
    double real;
  };
  int64_t bottom;
} WordFraction;

static inline WordFraction fraction_exact(int64_t top, int64_t bottom) {
  return (WordFraction){.top = top, .bottom = bottom};
}

static inline WordFraction fraction_real(double real) { return (WordFraction){.real = real}; }

static inline double fraction_value(WordFraction x) {
  return x.bottom ? (double)x.top / (double)x.bottom : x.real;
}

/* False if `x` is not whole or does not fit. */
bool fraction_as_integer(WordFraction x, int64_t *integer);
/* `x` must be exact. */
WordFraction fraction_reduced(WordFraction x);

/* An operator of FAMILY_ARITHMETIC. An undefined result is not finite. Returns false if the result
 * is a whole number that overflows. */
bool fraction_apply(WordFraction *result, Op op, WordFraction a, WordFraction b);

#endif
