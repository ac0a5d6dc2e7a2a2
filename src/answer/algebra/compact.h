/* Fractions as expressions that a person can read: factored, and nested by their probabilities. */
#ifndef MLA_ANSWER_ALGEBRA_COMPACT_H
#define MLA_ANSWER_ALGEBRA_COMPACT_H

#include "answer/algebra/field.h"

/* Lives in the field's arena, and means nothing if the field has failed. */
const Expr *compact_fraction(Field *field, const Fraction *a);
/* The same, or a + (n - k)*b for a small k where that is shorter. `n` is that variable's number. */
const Expr *compact_fraction_in(Field *field, const Fraction *a, size_t n);
/* The variables of a term, without its coefficient. Negative powers make it a quotient. */
const Expr *compact_monomial(Field *field, const Monomial *monomial);

/* Constructors that leave out a summand 0, a factor 1 and the exponents 0 and 1. */
const Expr *compact_sum(Arena *arena, const Expr *a, const Expr *b);
const Expr *compact_product(Arena *arena, const Expr *a, const Expr *b);
const Expr *compact_quotient(Arena *arena, const Expr *a, const Expr *b);
const Expr *compact_power(Arena *arena, const Expr *base, const Expr *exponent);

#endif
