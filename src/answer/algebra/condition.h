/* The paper's quotient [z^n]F_y / [z^n]F in closed form, and the same for the second moment.
 *
 * When the denominators are powers of one factor 1 - r z^d, each coefficient is a polynomial in n
 * times r^(n/d), and that power cancels. With several poles it does not, and there is no form that
 * holds for all probabilities. */
#ifndef MLA_ANSWER_ALGEBRA_CONDITION_H
#define MLA_ANSWER_ALGEBRA_CONDITION_H

#include "answer/algebra/solve.h"
#include "expr/prose.h"

typedef struct {
  const char *refusal; /* why there is no closed form, or null */
  Prose condition;     /* which sizes it holds for; empty if for all from the least possible on */
} Conditioning;

/* Replaces the moments up to `highest`, as series in z, with those given that the size is n. The
 * condition lives in `arena`. Nothing is meant if the field has failed. */
Conditioning condition_on_size(Arena *arena, Field *field, const Fraction *moments[MOMENT_COUNT],
                               size_t highest);

#endif
