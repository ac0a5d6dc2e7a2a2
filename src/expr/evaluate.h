/* What each arithmetic operator computes, in doubles and in exact rationals. */
#ifndef MLA_EXPR_EVALUATE_H
#define MLA_EXPR_EVALUATE_H

#include "base/arena.h"
#include "expr/op.h"

/* The meaning of FAMILY_ARITHMETIC. An absent second argument is 1. `value` may be an argument. */
double op_value(Op op, double a, double b);
bool op_exact(mpq_ptr value, Op op, mpq_srcptr a, mpq_srcptr b);

/* The nearest double, where mpq_get_d would truncate. */
double rational_value(mpq_srcptr value);

#endif
