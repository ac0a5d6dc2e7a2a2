/* Expressions in ball arithmetic, which bounds every rounding error. */
#ifndef MLA_EXPR_ENCLOSE_H
#define MLA_EXPR_ENCLOSE_H

#include "expr/expr.h"

#include <flint/flint.h>
#if __FLINT_VERSION >= 3
#include <flint/arb.h>
#else
#include <arb.h>
#endif

/* Zeros, which the arena owns. */
arb_ptr balls_new(Arena *arena, size_t count);

/* Like op_value. The ball is not finite where the value may be undefined. One that lies across a
 * jump takes in both sides, unless it is so narrow that it can only stand for the jump itself, as
 * ln(1000)/ln(10) does for 3. `value` may be an argument. */
void op_enclose(arb_ptr value, Op op, arb_srcptr a, arb_srcptr b, slong bits);
/* Of a number or a function of n. */
void expr_enclose(arb_ptr value, const Expr *expr, arb_srcptr n, slong bits);

#endif
