/* How fast a function of n grows, to put a formula's terms in order. */
#ifndef MLA_EXPR_GROWTH_H
#define MLA_EXPR_GROWTH_H

#include "expr/expr.h"

/* At most a constant times e^(rate n) n^power ln(n)^log_power ln(ln(n))^log_log_power. */
typedef struct {
  double rate, power, log_power, log_log_power;
  bool oscillates; /* the constant is a bounded function without a limit, such as a sine */
} Growth;

/* Always gives an answer, to sort by. Where it must be true, ask asymptote_of. */
Growth growth_of(const Expr *function);
Growth growth_product(Growth a, Growth b);
/* Negative, zero or positive as `a` grows slower than, like, or faster than `b`. */
int growth_compare(Growth a, Growth b);
/* For sorting terms: negative if `a` is written first. */
int growth_order(const Expr *a, const Expr *b);
/* The plainest function that grows so; 0 if the rate is infinite. */
const Expr *growth_function(Arena *arena, Growth growth);

#endif
