/* The paper's steps 2 to 4: from a grammar to equations, their generating function, and closed
 * forms for the grammar's mean and variance, all in symbolic probabilities.
 *
 * This variance is the grammar's. For a program it is usually far from the program's own. */
#ifndef MLA_ANSWER_ALGEBRA_DERIVATION_H
#define MLA_ANSWER_ALGEBRA_DERIVATION_H

#include "expr/prose.h"
#include "grammar/cost.h"

/* Formulas are in n, y, z and the probabilities' names. Whatever could not be derived is null, and
 * `reason` says why. */
typedef struct {
  Exprs equations; /* of the grammar without chain rules */
  const Expr *generating_function;
  const Expr *mean, *variance;
  const Expr *marker; /* what z marks, or null */
  bool conditioned;   /* on the size being n; false without a marker */
  Prose reason;       /* it also gives the sizes for which the moments hold */
} Derivation;

/* `marker` may be null. Otherwise it is a fixed cost in whole numbers, none of its selectors'
 * coefficients negative. The work is bounded: a grammar that is too large gets a reason. */
Derivation derive(Arena *arena, const Cost *cost, const Cost *marker);
/* Only the equations, which take no solving. */
Exprs derive_equations(Arena *arena, const Cost *cost, const Cost *marker);

#endif
