/* Functions of n as fractions, and back as formulas. Whatever is no rational function of n, such as
 * H(n), floor(n/2) or ln(2), is a variable of its own: an *atom*.
 *
 * Atoms may be related, as floor(n/2) and ceil(n/2) are. So a fraction that is zero is the zero
 * function, but the converse takes function_signs. */
#ifndef MLA_ANSWER_ALGEBRA_FUNCTIONS_H
#define MLA_ANSWER_ALGEBRA_FUNCTIONS_H

#include "answer/algebra/field.h"
#include "expr/formula.h"

/* The number of the variable n. */
size_t function_n(Field *field);
/* `expr` is a number or a function of n. */
const Fraction *function_read(Field *field, const Expr *expr);
/* A bound on the number of atoms that reading `expr` adds. */
size_t function_atom_bound(const Expr *expr);

/* An exact sum of terms, which lives in the field's arena. */
Formula function_formula(Field *field, const Fraction *function);

/* What a formula's values show, to rounding, over a fixed set of sizes from 2 to 2^40. */
typedef struct {
  bool vanishes;
  bool negative_when_large;
  bool undefined_when_large;
} Signs;

Signs function_signs(const Formula *formula);

#endif
