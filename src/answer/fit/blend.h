/* A formula put together from fits, with the errors of its coefficients.
 *
 * The errors come from leaving out one group of runs at a time, in all the fits at once, so they
 * allow for counts that move together. */
#ifndef MLA_ANSWER_FIT_BLEND_H
#define MLA_ANSWER_FIT_BLEND_H

#include "answer/fit/search.h"

typedef struct {
  const Expr *weight; /* a number or a function of n */
  const Fit *fit;
  const CountBasis *declared; /* if a `fit` statement names this count */
} Ingredient;

typedef struct {
  const Ingredient *ingredients;
  size_t ingredient_count;
  Term *terms; /* in no order and without `decimals`; some may be zero */
  size_t term_count;
  double *covariance; /* of the coefficients, given the choice of terms; rows of `stride` */
  size_t stride;
  Growth growth;                 /* of the leading term */
  double quantile;               /* standard errors in half a 95% interval */
  Doubt doubt;                   /* the gravest that bears on the leading term */
  bool has_slowest, has_fastest; /* as in a Formula */
  Growth slowest, fastest;
  bool cancels; /* the leading terms of the fits cancel, within their errors */
} Blend;

/* The sum of the weighted fits and `constant`, without the terms that are lost in the noise. The
 * ingredients must live as long as the arena. */
Blend blend_new(Arena *arena, size_t cell_count, const Ingredient *ingredients, size_t count,
                const Expr *constant);

/* The fastest-growing term that is not zero, or null. */
const Term *blend_leader(const Blend *blend);
double blend_value(const Blend *blend, double n);
/* Of that value, with the allowance for other choices of terms. `cell` is the index of n among
 * the training's sizes, or NO_CELL. */
constexpr size_t NO_CELL = SIZE_MAX;
double blend_variance(const Blend *blend, double n, size_t cell);

#endif
