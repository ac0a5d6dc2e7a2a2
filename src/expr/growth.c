#include "expr/growth.h"

#include <math.h>

static const Growth bounded = {};

static Growth times_power(Growth a, Growth b, double exponent) {
  return (Growth){a.rate + exponent * b.rate, a.power + exponent * b.power,
                  a.log_power + exponent * b.log_power,
                  a.log_log_power + exponent * b.log_log_power, a.oscillates || b.oscillates};
}

Growth growth_product(Growth a, Growth b) { return times_power(a, b, 1); }

static Growth logarithm(Growth a) {
  if (a.rate != 0)
    return (Growth){.power = 1};
  if (a.power != 0)
    return (Growth){.log_power = 1};
  return (Growth){.log_log_power = a.log_power != 0};
}

/* Of e^x, where x = slope * exponent and the slope has settled by the size that it is read at. */
static Growth exponential(const Expr *exponent, double slope) {
  const double far = 0x1p60;
  Growth inner = growth_of(exponent);
  double x = slope * expr_value(exponent, far);
  if (inner.rate > 0 || inner.power > 0)
    return (Growth){.rate = x / far};
  return (Growth){.power = inner.log_power > 0 ? x / log(far) : 0, .oscillates = inner.oscillates};
}

static Growth power(const Expr *base, const Expr *exponent) {
  if (exponent->kind == KIND_NUMBER)
    return times_power(bounded, growth_of(base), expr_value(exponent, 0));
  double far_base = expr_value(base, 0x1p60);
  Growth growth = exponential(exponent, log(fabs(far_base)));
  growth.oscillates |= far_base < 0;
  return growth;
}

Growth growth_of(const Expr *function) {
  if (function->kind == KIND_NUMBER)
    return bounded;
  if (function->op == OP_N)
    return (Growth){.power = 1};
  if (function->op == OP_POWER)
    return power(function->args[0], function->args[1]);
  if (function->op == OP_EXP)
    return exponential(function->args[0], 1);
  Growth a = growth_of(function->args[0]);
  Growth b = function->count > 1 ? growth_of(function->args[1]) : bounded;
  switch (function->op) {
  case OP_MULTIPLY:
    return growth_product(a, b);
  case OP_DIVIDE:
    return times_power(a, b, -1);
  case OP_SQRT:
    return times_power(bounded, a, 0.5);
  case OP_LN:
  case OP_LG:
    return logarithm(a);
  case OP_HARMONIC:
    return function->count > 1 && expr_value(function->args[1], 1) > 1 ? bounded : logarithm(a);
  case OP_ADD:
  case OP_SUBTRACT:
  case OP_MAX:
    return growth_compare(a, b) >= 0 ? a : b;
  case OP_MIN:
    return growth_compare(a, b) <= 0 ? a : b;
  case OP_NEGATE:
  case OP_ABS:
  case OP_FLOOR:
  case OP_CEIL:
  case OP_ROUND:
    return a;
  case OP_MODULO:
    b.oscillates = true;
    return b;
  default: /* sines, cosines and comparisons */
    return (Growth){.oscillates = true};
  }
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
