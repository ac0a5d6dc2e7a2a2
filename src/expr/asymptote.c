/* Arithmetic on truncated asymptotic series.
 *
 * A coefficient is a ball that holds for all large n, so one rule covers rounding errors, ripples
 * and remainders: floor(x) is x + [-1, 0], sin(n) is [-1, 1], and a series that was cut off ends in
 * a term whose coefficient is bounded, but by no known bound. */
#include "expr/asymptote.h"

#include "expr/enclose.h"

#include <math.h>

constexpr slong BITS = 512;
/* A ball this narrow is one number, and any other stands for a range. */
constexpr slong NARROW_BITS = 300;
/* Most functions need few terms, so longer series are tried only after shorter ones. */
constexpr size_t SHORTEST = 3;
constexpr size_t LONGEST = 12;
/* Of the terms made for one function, which bounds time and memory. */
constexpr size_t WORK_LIMIT = 200000;

enum : unsigned char { RATE, POWER, LOG_POWER, LOG_LOG_POWER, SCALE_COUNT };

/* A coefficient times e^(rate n) n^power ln(n)^log_power ln(ln(n))^log_log_power. */
typedef struct {
  arb_srcptr coefficient, exponents[SCALE_COUNT];
} ScaleTerm;

/* Fastest first. Zero has no terms. */
typedef struct {
  ScaleTerm terms[LONGEST];
  size_t count;
} ScaleSum;

typedef struct {
  Arena *arena;
  size_t length, work;
  bool has_failed; /* all sums are then meaningless */
  arb_srcptr zero, one, bounded;
} BoundExpander;

static const ScaleSum NOTHING = {};

static const ScaleSum *fail(BoundExpander *expander) {
  expander->has_failed = true;
  return &NOTHING;
}

static bool is_narrow(arb_srcptr x) {
  return arb_rel_accuracy_bits(x) > NARROW_BITS || mag_cmp_2exp_si(arb_radref(x), -NARROW_BITS) < 0;
}

static bool vanishes(arb_srcptr x) { return arb_contains_zero(x) && is_narrow(x); }

static arb_srcptr between(const BoundExpander *expander, double low, double high) {
  arb_ptr x = balls_new(expander->arena, 1);
  arb_set_d(x, (low + high) / 2);
  if (low != high)
    mag_set_d(arb_radref(x), (high - low) / 2);
  return x;
}

static arb_srcptr number(const BoundExpander *expander, double x) {
  return between(expander, x, x);
}

static arb_srcptr apply(const BoundExpander *expander, Op op, arb_srcptr a, arb_srcptr b) {
  arb_ptr x = balls_new(expander->arena, 1);
  op_enclose(x, op, a, b ? b : expander->one, BITS);
  return arb_is_finite(x) ? x : expander->bounded;
}

static arb_srcptr end_of(const BoundExpander *expander, arb_srcptr x, bool is_upper) {
  arb_ptr end = balls_new(expander->arena, 1);
  (is_upper ? arb_get_ubound_arf : arb_get_lbound_arf)(arb_midref(end), x, BITS);
  return end;
}

/* For an operator that is monotonic in each argument. Going by the ends of ranges keeps a product
 * of positive ones positive, which their midpoints and radii would not. */
static arb_srcptr apply_to_ends(const BoundExpander *expander, Op op, arb_srcptr a, arb_srcptr b) {
  if (!arb_is_finite(a) || !arb_is_finite(b))
    return expander->bounded;
  if (is_narrow(a) && is_narrow(b))
    return apply(expander, op, a, b);
  arb_ptr range = balls_new(expander->arena, 1);
  for (int k = 0; k < 4; k++) {
    arb_srcptr corner = apply(expander, op, end_of(expander, a, k & 1),
                              is_narrow(b) ? b : end_of(expander, b, k & 2));
    arb_union(range, k ? range : corner, corner, BITS);
  }
  return arb_is_finite(range) ? range : expander->bounded;
}

static ScaleTerm constant_term(const BoundExpander *expander, arb_srcptr value) {
  arb_srcptr zero = expander->zero;
  return (ScaleTerm){value, {zero, zero, zero, zero}};
}

static int compare_scales(const ScaleTerm *a, const ScaleTerm *b) {
  for (int k = 0; k < SCALE_COUNT; k++)
    if (!arb_overlaps(a->exponents[k], b->exponents[k]))
      return arb_gt(a->exponents[k], b->exponents[k]) ? 1 : -1;
  return 0;
}

/* 1 if the term's scale tends to infinity, 0 if it is constant, and -1 if it tends to zero. */
static int trend(const BoundExpander *expander, const ScaleTerm *term) {
  ScaleTerm one = constant_term(expander, expander->one);
  return compare_scales(term, &one);
}

/* Takes terms in descending order. What finds no room goes into the last one. */
static void append(BoundExpander *expander, ScaleSum *sum, ScaleTerm term) {
  ScaleTerm *last = sum->count ? &sum->terms[sum->count - 1] : nullptr;
  expander->has_failed |= ++expander->work > WORK_LIMIT;
  if (vanishes(term.coefficient) || (last && !arb_is_finite(last->coefficient)))
    return;
  if (last && sum->count == expander->length)
    last->coefficient = expander->bounded;
  else
    sum->terms[sum->count++] = term;
}

static const ScaleSum *single(BoundExpander *expander, ScaleTerm term) {
  ScaleSum *sum = ARENA_NEW(expander->arena, ScaleSum);
  append(expander, sum, term);
  return sum;
}

static const ScaleSum *constant(BoundExpander *expander, arb_srcptr value) {
  return single(expander, constant_term(expander, value));
}

/* The logarithm of a function of the scale: n for RATE, ln(n) for POWER and so on. */
static ScaleTerm scale_logarithm(const BoundExpander *expander, int scale, arb_srcptr coefficient) {
  ScaleTerm term = constant_term(expander, coefficient);
  term.exponents[scale + 1] = expander->one;
  return term;
}

static const ScaleSum *add(BoundExpander *expander, const ScaleSum *a, const ScaleSum *b) {
  ScaleSum *sum = ARENA_NEW(expander->arena, ScaleSum);
  for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
    int order = i == a->count ? -1 : j == b->count ? 1 : compare_scales(a->terms + i, b->terms + j);
    ScaleTerm term = order >= 0 ? a->terms[i] : b->terms[j];
    if (order == 0)
      term.coefficient = apply(expander, OP_ADD, term.coefficient, b->terms[j].coefficient);
    append(expander, sum, term);
    i += order >= 0;
    j += order <= 0;
  }
  return sum;
}

static const ScaleSum *times_term(BoundExpander *expander, const ScaleSum *a, ScaleTerm factor) {
  ScaleSum *product = ARENA_NEW(expander->arena, ScaleSum);
  for (size_t i = 0; i < a->count && !expander->has_failed; i++) {
    ScaleTerm term = a->terms[i];
    term.coefficient = apply_to_ends(expander, OP_MULTIPLY, term.coefficient, factor.coefficient);
    for (int k = 0; k < SCALE_COUNT; k++)
      if (!arb_is_zero(factor.exponents[k]))
        term.exponents[k] = apply(expander, OP_ADD, term.exponents[k], factor.exponents[k]);
    append(expander, product, term);
  }
  return product;
}

static const ScaleSum *scaled(BoundExpander *expander, const ScaleSum *a, arb_srcptr factor) {
  return times_term(expander, a, constant_term(expander, factor));
}

static const ScaleSum *subtract(BoundExpander *expander, const ScaleSum *a, const ScaleSum *b) {
  return add(expander, a, scaled(expander, b, number(expander, -1)));
}

static const ScaleSum *multiply(BoundExpander *expander, const ScaleSum *a, const ScaleSum *b) {
  const ScaleSum *product = &NOTHING;
  for (size_t j = 0; j < b->count; j++)
    product = add(expander, product, times_term(expander, a, b->terms[j]));
  return product;
}

static const ScaleSum *tail(const BoundExpander *expander, const ScaleSum *a, size_t first) {
  ScaleSum *rest = ARENA_NEW(expander->arena, ScaleSum);
  for (size_t k = first; k < a->count; k++)
    rest->terms[rest->count++] = a->terms[k];
  return rest;
}

/* 0 if it is not known, and for zero. */
static int sign_of(const ScaleSum *a) {
  return a->count ? arb_sgn_nonzero(a->terms->coefficient) : 0;
}

static bool is_bounded(const BoundExpander *expander, const ScaleSum *a) {
  return !a->count || trend(expander, a->terms) <= 0;
}

/* Splits a bounded function into a constant and what tends to zero. */
static arb_srcptr limit_of(const BoundExpander *expander, const ScaleSum *a,
                           const ScaleSum **small) {
  bool has_constant = a->count && trend(expander, a->terms) == 0;
  *small = tail(expander, a, has_constant);
  return has_constant ? a->terms->coefficient : expander->zero;
}

/* The sum of coefficients[k] small^k, which has `length` coefficients and then a remainder. */
static const ScaleSum *taylor(BoundExpander *expander, const arb_srcptr *coefficients,
                              const ScaleSum *small, bool has_remainder) {
  const ScaleSum *sum = has_remainder ? constant(expander, expander->bounded) : &NOTHING;
  for (size_t k = expander->length; k-- > 0;)
    sum = add(expander, constant(expander, coefficients[k]), multiply(expander, sum, small));
  return sum;
}

static arb_srcptr times_ratio(const BoundExpander *expander, arb_srcptr x, arb_srcptr top,
                              size_t bottom) {
  return apply(expander, OP_DIVIDE, apply(expander, OP_MULTIPLY, x, top),
               number(expander, (double)bottom));
}

static ScaleTerm term_power(const BoundExpander *expander, ScaleTerm term, arb_srcptr exponent) {
  term.coefficient = arb_contains_zero(term.coefficient)
                         ? expander->bounded
                         : apply_to_ends(expander, OP_POWER, term.coefficient, exponent);
  for (int k = 0; k < SCALE_COUNT; k++)
    term.exponents[k] = apply(expander, OP_MULTIPLY, term.exponents[k], exponent);
  return term;
}

/* The x in a = leader*(1 + x). The sign of `a` is known. */
static const ScaleSum *relative_rest(BoundExpander *expander, const ScaleSum *a) {
  return times_term(expander, tail(expander, a, 1),
                    term_power(expander, *a->terms, number(expander, -1)));
}

static const ScaleSum *power(BoundExpander *expander, const ScaleSum *a, arb_srcptr exponent) {
  if (!sign_of(a))
    return !arb_is_positive(exponent) ? fail(expander)
           : a->count                 ? single(expander, term_power(expander, *a->terms, exponent))
                                      : a;
  if (sign_of(a) < 0 && !arb_is_int(exponent))
    return fail(expander);
  arb_srcptr binomials[LONGEST + 1] = {expander->one};
  for (size_t k = 0; k < expander->length; k++)
    binomials[k + 1] =
        times_ratio(expander, binomials[k],
                    apply(expander, OP_SUBTRACT, exponent, number(expander, (double)k)), k + 1);
  const ScaleSum *sum = taylor(expander, binomials, relative_rest(expander, a),
                               !vanishes(binomials[expander->length]));
  return times_term(expander, sum, term_power(expander, *a->terms, exponent));
}

static const ScaleSum *divide(BoundExpander *expander, const ScaleSum *a, const ScaleSum *b) {
  return multiply(expander, a, power(expander, b, number(expander, -1)));
}

static const ScaleSum *logarithm(BoundExpander *expander, const ScaleSum *a) {
  if (sign_of(a) <= 0 || !vanishes(a->terms->exponents[LOG_LOG_POWER]))
    return fail(expander);
  arb_srcptr coefficients[LONGEST] = {
      apply_to_ends(expander, OP_LN, a->terms->coefficient, expander->one)};
  for (size_t k = 1; k < expander->length; k++)
    coefficients[k] = times_ratio(expander, expander->one, number(expander, k % 2 ? 1 : -1), k);
  const ScaleSum *sum = taylor(expander, coefficients, relative_rest(expander, a), true);
  for (int k = RATE; k < LOG_LOG_POWER; k++)
    sum =
        add(expander, sum, single(expander, scale_logarithm(expander, k, a->terms->exponents[k])));
  return sum;
}

/* Only multiples of n, ln(n) and ln(ln(n)) can grow in an exponent, and stay within the scale. */
static const ScaleSum *exponential(BoundExpander *expander, const ScaleSum *a) {
  ScaleTerm leader = constant_term(expander, expander->one);
  for (int k = RATE; k < LOG_LOG_POWER && a->count; k++) {
    ScaleTerm unit = scale_logarithm(expander, k, expander->one);
    if (compare_scales(a->terms, &unit) == 0 && is_narrow(a->terms->coefficient)) {
      leader.exponents[k] = a->terms->coefficient;
      a = tail(expander, a, 1);
    }
  }
  if (!is_bounded(expander, a))
    return fail(expander);
  const ScaleSum *small = nullptr;
  leader.coefficient =
      apply_to_ends(expander, OP_EXP, limit_of(expander, a, &small), expander->one);
  arb_srcptr coefficients[LONGEST] = {expander->one};
  for (size_t k = 1; k < expander->length; k++)
    coefficients[k] = times_ratio(expander, coefficients[k - 1], expander->one, k);
  return times_term(expander, taylor(expander, coefficients, small, true), leader);
}

static const ScaleSum *wave(BoundExpander *expander, Op op, const ScaleSum *a) {
  if (!is_bounded(expander, a))
    return constant(expander, between(expander, -1, 1));
  const ScaleSum *small = nullptr;
  arb_srcptr limit = limit_of(expander, a, &small), minus = number(expander, -1);
  arb_srcptr coefficients[LONGEST] = {
      apply(expander, op, limit, nullptr),
      op == OP_SIN ? apply(expander, OP_COS, limit, nullptr)
                   : apply(expander, OP_NEGATE, apply(expander, OP_SIN, limit, nullptr), nullptr)};
  for (size_t k = 2; k < expander->length; k++)
    coefficients[k] = times_ratio(expander, coefficients[k - 2], minus, k * (k - 1));
  return taylor(expander, coefficients, small, true);
}

/* By the Euler-Maclaurin formula: for the order s, a constant, the integral of x^-s, and the sum
 * of -B(k + 1) s (s + 1) ... (s + k - 1)/(k + 1)! x^(-s - k), with the Bernoulli numbers B. */
static const ScaleSum *harmonic(BoundExpander *expander, const ScaleSum *x, arb_srcptr order) {
  if (sign_of(x) <= 0 || is_bounded(expander, x) || !arb_ge(order, expander->one))
    return fail(expander);
  arb_srcptr coefficients[LONGEST] = {}, factor = number(expander, -1);
  for (size_t k = 0; k < expander->length; k++) {
    arb_ptr bernoulli = balls_new(expander->arena, 1);
    arb_bernoulli_ui(bernoulli, k + 1, BITS);
    coefficients[k] = apply(expander, OP_MULTIPLY, factor, bernoulli);
    factor = times_ratio(expander, factor,
                         apply(expander, OP_ADD, order, number(expander, (double)k)), k + 2);
  }
  const ScaleSum *sum =
      multiply(expander, power(expander, x, apply(expander, OP_NEGATE, order, nullptr)),
               taylor(expander, coefficients, power(expander, x, number(expander, -1)), true));
  arb_ptr limit = balls_new(expander->arena, 1);
  if (arb_is_one(order)) {
    arb_const_euler(limit, BITS);
    sum = add(expander, sum, logarithm(expander, x));
  } else {
    arb_srcptr exponent = apply(expander, OP_SUBTRACT, expander->one, order);
    arb_zeta(limit, order, BITS);
    sum = add(expander, sum,
              scaled(expander, power(expander, x, exponent),
                     apply(expander, OP_DIVIDE, expander->one, exponent)));
  }
  return add(expander, sum, constant(expander, limit));
}

/* What floor, ceil or round settles at, or ranges over, for a bounded argument. */
static const ScaleSum *bounded_rounding(BoundExpander *expander, Op op, const ScaleSum *a) {
  const ScaleSum *small = nullptr;
  arb_srcptr limit = limit_of(expander, a, &small);
  double nudge = small->count ? ldexp(1, -NARROW_BITS / 2) : 0;
  arb_srcptr rest =
      sign_of(small) ? number(expander, sign_of(small) * nudge) : between(expander, -nudge, nudge);
  return constant(expander,
                  apply_to_ends(expander, op, apply(expander, OP_ADD, limit, rest), expander->one));
}

static const ScaleSum *rounding(BoundExpander *expander, Op op, const ScaleSum *a) {
  if (is_bounded(expander, a))
    return bounded_rounding(expander, op, a);
  double least = op == OP_FLOOR ? -1 : op == OP_CEIL ? 0 : -0.5;
  return add(expander, a, constant(expander, between(expander, least, least + 1)));
}

static const ScaleSum *modulo(BoundExpander *expander, const ScaleSum *a, const ScaleSum *b) {
  const ScaleSum *quotient = divide(expander, a, b);
  if (!is_bounded(expander, quotient))
    return scaled(expander, b, between(expander, 0, 1));
  return subtract(expander, a, multiply(expander, b, rounding(expander, OP_FLOOR, quotient)));
}

/* 1 where the relation holds, else 0. */
static const ScaleSum *indicator(BoundExpander *expander, Op relation, const ScaleSum *a,
                                 const ScaleSum *b) {
  const ScaleSum *gap = subtract(expander, a, b);
  return constant(expander, gap->count && !sign_of(gap)
                                ? between(expander, 0, 1)
                                : number(expander, op_value(relation, sign_of(gap), 0)));
}

static const ScaleSum *extreme(BoundExpander *expander, Op op, const ScaleSum *a,
                               const ScaleSum *b) {
  const ScaleSum *gap = subtract(expander, b, a);
  if (sign_of(gap))
    return (sign_of(gap) > 0) == (op == OP_MAX) ? b : a;
  return add(expander, a, scaled(expander, gap, between(expander, 0, 1)));
}

static arb_srcptr value_of(BoundExpander *expander, const Expr *expr) {
  arb_ptr value = balls_new(expander->arena, 1);
  expr_enclose(value, expr, expander->bounded, BITS);
  expander->has_failed |= expr->kind != KIND_NUMBER || !arb_is_finite(value);
  return expander->has_failed ? expander->one : value;
}

static const ScaleSum *sum_of(BoundExpander *expander, const Expr *function);

/* A power may be beyond the scale while its logarithm is not. */
static const ScaleSum *logarithm_of(BoundExpander *expander, const Expr *function) {
  if (function->op == OP_EXP)
    return sum_of(expander, function->args[0]);
  if (function->op == OP_POWER && function->args[1]->kind != KIND_NUMBER)
    return multiply(expander, sum_of(expander, function->args[1]),
                    logarithm_of(expander, function->args[0]));
  return logarithm(expander, sum_of(expander, function));
}

static const ScaleSum *power_of(BoundExpander *expander, const ScaleSum *base,
                                const Expr *exponent) {
  if (exponent->kind == KIND_NUMBER)
    return power(expander, base, value_of(expander, exponent));
  if (sign_of(base) < 0)
    return scaled(expander, power_of(expander, subtract(expander, &NOTHING, base), exponent),
                  between(expander, -1, 1));
  return exponential(expander,
                     multiply(expander, sum_of(expander, exponent), logarithm(expander, base)));
}

static const ScaleSum *combine(BoundExpander *expander, Op op, const ScaleSum *a,
                               const ScaleSum *b) {
  switch (op) {
  case OP_NEGATE:
    return subtract(expander, &NOTHING, a);
  case OP_ADD:
    return add(expander, a, b);
  case OP_SUBTRACT:
    return subtract(expander, a, b);
  case OP_MULTIPLY:
    return multiply(expander, a, b);
  case OP_DIVIDE:
    return divide(expander, a, b);
  case OP_MODULO:
    return modulo(expander, a, b);
  case OP_SQRT:
    return power(expander, a, number(expander, 0.5));
  case OP_EXP:
    return exponential(expander, a);
  case OP_SIN:
  case OP_COS:
    return wave(expander, op, a);
  case OP_FLOOR:
  case OP_CEIL:
  case OP_ROUND:
    return rounding(expander, op, a);
  case OP_ABS:
    return extreme(expander, OP_MAX, a, subtract(expander, &NOTHING, a));
  case OP_MIN:
  case OP_MAX:
    return extreme(expander, op, a, b);
  default:
    return indicator(expander, op, a, b);
  }
}

static const ScaleSum *sum_of(BoundExpander *expander, const Expr *function) {
  Op op = function->op;
  if (function->kind == KIND_NUMBER)
    return constant(expander, value_of(expander, function));
  if (op == OP_N)
    return single(expander, scale_logarithm(expander, RATE, expander->one));
  if (expander->has_failed || op_info(op)->family != FAMILY_ARITHMETIC)
    return fail(expander);
  const Expr *first = function->args[0],
             *second = function->count > 1 ? function->args[1] : nullptr;
  if (op == OP_LN || op == OP_LG)
    return scaled(expander, logarithm_of(expander, first),
                  op == OP_LN ? expander->one
                              : apply(expander, OP_DIVIDE, expander->one,
                                      apply(expander, OP_LN, number(expander, 2), nullptr)));
  const ScaleSum *a = sum_of(expander, first);
  if (op == OP_HARMONIC)
    return harmonic(expander, a, second ? value_of(expander, second) : expander->one);
  if (op == OP_POWER && second)
    return power_of(expander, a, second);
  return combine(expander, op, a, second ? sum_of(expander, second) : &NOTHING);
}

static double exponent_value(const ScaleTerm *term, int scale) {
  arb_srcptr exponent = term->exponents[scale];
  return vanishes(exponent) ? 0 : arf_get_d(arb_midref(exponent), ARF_RND_NEAR);
}

static Asymptote asymptote_within(const Expr *function, size_t length) {
  g_autoptr(Arena) arena = arena_new();
  arb_ptr balls = balls_new(arena, 3);
  arb_one(balls + 1);
  arb_zero_pm_inf(balls + 2);
  BoundExpander expander = {arena, length, .zero = balls, .one = balls + 1, .bounded = balls + 2};
  const ScaleSum *sum = sum_of(&expander, function);
  if (expander.has_failed)
    return (Asymptote){};
  if (!sum->count)
    return (Asymptote){ASYMPTOTE_KNOWN, {.rate = -INFINITY}, 0};
  const ScaleTerm *leader = sum->terms;
  return (Asymptote){sign_of(sum) ? ASYMPTOTE_KNOWN : ASYMPTOTE_AT_MOST,
                     {exponent_value(leader, RATE), exponent_value(leader, POWER),
                      exponent_value(leader, LOG_POWER), exponent_value(leader, LOG_LOG_POWER),
                      !is_narrow(leader->coefficient)},
                     sign_of(sum)};
}

Asymptote asymptote_of(const Expr *function) {
  Asymptote asymptote = {};
  for (size_t length = SHORTEST; length <= LONGEST && asymptote.status != ASYMPTOTE_KNOWN;
       length *= 2)
    asymptote = asymptote_within(function, length);
  return asymptote;
}
