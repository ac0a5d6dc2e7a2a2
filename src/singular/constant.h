/* Recognizes rational and algebraic numbers from many of their digits. A form is accepted only if
 * it is far shorter than the digits that it explains. */
#ifndef MLA_SINGULAR_CONSTANT_H
#define MLA_SINGULAR_CONSTANT_H

#include "expr/formula.h"
#include "singular/number.h"

/* `bits` is the relative accuracy of `value`. */
bool constant_as_rational(mpq_ptr rational, mpfr_srcptr value, long bits);
/* value*basis, with the exact form of the value if it is found. With 0 bits, none is sought. */
Term constant_term(Arena *arena, mpfr_srcptr value, long bits, const Expr *basis);
/* A closed form if there is one, and else decimals. */
const char *constant_text(Arena *arena, mpfr_srcptr value, long bits);

#endif
