/* Singular expansions of a system's generating function and of its first two derivatives in y,
 * and by O-transfer the asymptotic expansions of the mean and the variance.
 *
 * Only the positive singularity is looked at. That is right if the others of its modulus come
 * from the system's period alone, so the caller must hold the results against coefficients. */
#ifndef MLA_ANSWER_SERIES_EXPANSION_H
#define MLA_ANSWER_SERIES_EXPANSION_H

#include "answer/series/algebraic.h"
#include "expr/formula.h"

/* The sum of terms[k] * x^(order + k), plus O(x^(order + count)). */
typedef struct {
  long order, count;
  mpfr_ptr terms;
} Laurent;

typedef struct {
  mpfr_srcptr radius;
  long ramification;
  bool is_rounded;      /* set by the caller if the weights are: nothing is then certified */
  arb_srcptr certified; /* surely holds the radius; null if that was not proved */
  Algebraic *algebraic; /* set by the caller, or null: constants are then decimals */
  Laurent singular[ORDER_COUNT]; /* F, F_y and F_yy at y = 1, in (1 - z/radius)^(1/ramification) */
  Laurent statistics[2];         /* the mean and the variance, in n^(-1/ramification) */
} SingularExpansion;

/* The ring has POINT_BITS. False if the work runs out, or if the singularity is not understood. */
bool expansion_find(SingularExpansion *expansion, Ring *ring, const QuadraticSystem *system);

/* The sum of all the known terms of a statistic. */
void expansion_value(mpfr_ptr value, const SingularExpansion *expansion, size_t statistic,
                     double n);
/* Its first terms, as far as they are known. Unresolved if it has none. */
Formula expansion_formula(Arena *arena, const SingularExpansion *expansion, size_t statistic,
                          size_t terms);
/* What is proved and what is only checked, once the caller has checked it. */
const char *expansion_standing(const SingularExpansion *expansion);
/* The singular expansions, after the definition of their variable u. */
Exprs expansion_equations(Arena *arena, const SingularExpansion *expansion, size_t terms);

#endif
