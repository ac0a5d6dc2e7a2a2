/* Numbers that are either exact or floating, so that each algorithm on them is written once. */
#ifndef MLA_ANSWER_SERIES_NUMBER_H
#define MLA_ANSWER_SERIES_NUMBER_H

#include "answer/series/elimination.h"
#include "expr/expr.h"

#include <mpfr.h>

constexpr int EXACT_BITS = 0;
constexpr int COEFFICIENT_BITS = 160;
constexpr int POINT_BITS = 896;

typedef union {
  mpq_t exact;
  mpfr_t real;
} Number;

/* Operations go on when the work has run out; loops ask ring_is_spent. */
typedef struct {
  Arena *arena;
  mpfr_prec_t bits;
  int64_t work; /* what is left, in units of about one product of two machine words */
} Ring;

static inline bool ring_is_spent(const Ring *ring) { return ring->work < 0; }

/* Zeros, which the ring's arena owns. */
Number *numbers_new(Ring *ring, size_t count);
/* The same, for a floating ring. Element k is `result + k`. */
mpfr_ptr reals_new(Ring *ring, size_t count);

int number_sign(const Ring *ring, const Number *a);
void number_set(const Ring *ring, Number *a, const Number *value);
void number_set_integer(const Ring *ring, Number *a, long value);
void number_set_rational(const Ring *ring, Number *a, mpq_srcptr value);
/* sum += a*b. A factor 0 costs nothing, and leaves a sum of 0 exactly so. */
void number_add_product(Ring *ring, Number *sum, const Number *a, const Number *b);

/* Its context is the ring. An elimination stops when the work runs out. */
extern const Arithmetic number_arithmetic;

#endif
