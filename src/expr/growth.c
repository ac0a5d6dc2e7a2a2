#include "expr/growth.h"

#include "expr/asymptote.h"
#include "expr/enclose.h"

#include <math.h>

static const Growth bounded = {};

static Growth times_power(Growth a, Growth b, double exponent) {
  return (Growth){a.rate + exponent * b.rate, a.power + exponent * b.power,
                  a.log_power + exponent * b.log_power,
                  a.log_log_power + exponent * b.log_log_power, a.oscillates || b.oscillates};
}

Growth growth_product(Growth a, Growth b) { return times_power(a, b, 1); }

/* For a function beyond the scale, such as n^n: the growth that takes it to its value far out. */
static Growth apparent_growth(const Expr *function) {
  constexpr double far = 0x1p60;
  constexpr slong bits = 256;
  g_autoptr(Arena) arena = arena_new();
  arb_ptr n = balls_new(arena, 2), value = n + 1;
  arb_set_d(n, far);
  expr_enclose(value, function, n, bits);
  arb_abs(value, value);
  arb_log(value, value, bits);
  double logarithm = arb_is_finite(value) ? arf_get_d(arb_midref(value), ARF_RND_NEAR) : 0;
  Growth exponential = {.rate = logarithm / far};
  return growth_compare(exponential, bounded) ? exponential
                                              : (Growth){.power = logarithm / log(far)};
}

/* Nothing cancels in a product, so most terms need no series. */
Growth growth_of(const Expr *function) {
  Op op = function->op;
  const Expr *const *args = function->args;
  if (function->kind == KIND_NUMBER)
    return bounded;
  if (op == OP_N)
    return (Growth){.power = 1};
  if ((op == OP_LN || op == OP_LG) && args[0]->op == OP_N)
    return (Growth){.log_power = 1};
  if (op == OP_MULTIPLY || op == OP_DIVIDE)
    return times_power(growth_of(args[0]), growth_of(args[1]), op == OP_MULTIPLY ? 1 : -1);
  if (op == OP_SQRT || (op == OP_POWER && args[1]->kind == KIND_NUMBER))
    return times_power(bounded, growth_of(args[0]), op == OP_SQRT ? 0.5 : expr_value(args[1], 0));
  Asymptote asymptote = asymptote_of(function);
  return asymptote.status == ASYMPTOTE_UNKNOWN ? apparent_growth(function) : asymptote.growth;
}

int growth_compare(Growth a, Growth b) {
  double gaps[] = {a.rate - b.rate, a.power - b.power, a.log_power - b.log_power,
                   a.log_log_power - b.log_log_power};
  for (size_t k = 0; k < G_N_ELEMENTS(gaps); k++)
    if (fabs(gaps[k]) > 1e-12)
      return gaps[k] > 0 ? 1 : -1;
  return 0;
}

int growth_order(const Expr *a, const Expr *b) {
  Growth first = growth_of(a), second = growth_of(b);
  int order = growth_compare(second, first);
  if (order == 0)
    order = (a->kind == KIND_NUMBER) - (b->kind == KIND_NUMBER);
  return order ? order : first.oscillates - second.oscillates;
}

/* In twelfths where it is that, and else to four decimals. */
static const Expr *plain_number(Arena *arena, double value) {
  int64_t unit = fabs(remainder(value, 1.0 / 12)) < 1e-9 ? 12 : 10000;
  return expr_combine(arena, OP_DIVIDE, expr_integer(arena, llround(value * (double)unit)),
                      expr_integer(arena, unit));
}

const Expr *growth_function(Arena *arena, Growth growth) {
  if (!isfinite(growth.rate))
    return expr_integer(arena, 0);
  const Expr *n = expr_leaf(arena, OP_N, KIND_FUNCTION, NO_SPAN, nullptr), *sides[2] = {};
  const Expr *log_n = expr_combine(arena, OP_LN, n, nullptr);
  const Expr *bases[] = {n, log_n, expr_combine(arena, OP_LN, log_n, nullptr), n};
  double powers[] = {growth.power, growth.log_power, growth.log_log_power, growth.rate != 0};
  if (growth.rate != 0)
    bases[3] = expr_combine(arena, OP_POWER, plain_number(arena, exp(growth.rate)), n);
  for (size_t k = 0; k < G_N_ELEMENTS(bases); k++) {
    double size = fabs(powers[k]);
    const Expr **side = sides + (powers[k] < 0);
    const Expr *factor = size == 1 ? bases[k]
                         : size == 0.5
                             ? expr_combine(arena, OP_SQRT, bases[k], nullptr)
                             : expr_combine(arena, OP_POWER, bases[k], plain_number(arena, size));
    if (size > 1e-12)
      *side = *side ? expr_combine(arena, OP_MULTIPLY, *side, factor) : factor;
  }
  const Expr *above = sides[0] ? sides[0] : expr_integer(arena, 1);
  return sides[1] ? expr_combine(arena, OP_DIVIDE, above, sides[1]) : above;
}
