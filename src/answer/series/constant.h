/* Real numbers as terms and expressions: exact where their minimal polynomial is known and short.
 */
#ifndef MLA_ANSWER_SERIES_CONSTANT_H
#define MLA_ANSWER_SERIES_CONSTANT_H

#include "answer/series/number.h"
#include "answer/series/polynomial.h"

/* A guess for the caller to verify: a fraction far shorter than the `bits` that it explains. */
bool constant_as_rational(mpq_ptr rational, mpfr_srcptr value, long bits);
/* value*basis. `minimal` is primitive with a positive leading coefficient, or null. */
Term constant_term(Arena *arena, mpfr_srcptr value, const fmpz_poly_struct *minimal,
                   const Expr *basis);
/* A closed form if there is one, and else decimals. `value` is not negative. */
const Expr *constant_expr(Arena *arena, mpfr_srcptr value, const fmpz_poly_struct *minimal);

#endif
