/* Near its singularity, every unknown is a Laurent series in u = (1 - z/radius)^(1/q), with q a
 * power of 2 (Banderier and Drmota, 2015). Its terms are found by interpolating very accurate
 * values at small u, which needs no elimination and treats poles and nested roots alike. */
#include "answer/series/expansion.h"

#include "answer/series/constant.h"
#include "answer/series/polynomial.h"

#include <math.h>

constexpr int RAMIFICATION_LIMIT = 8;
/* In powers of 1 - z/radius: so many are interpolated, and so many of them kept. */
constexpr int SAMPLED_DEPTH = 18;
constexpr int KEPT_DEPTH = 12;
constexpr int SAMPLE_BITS = 26; /* of 1 - z/radius at the samples */
constexpr int PROBE_BITS = 200; /* likewise, and twice as many, where exponents are read off */
constexpr int NOISE_BITS = 100;

typedef struct {
  Ring *ring;
  SingularExpansion *expansion;
  SystemPoint point;
  mpfr_ptr spare;
} Expander;

/* Values at a distance from the singularity, which is less than at the last call on this point. */
static bool solve_at(const Expander *expander, mpfr_srcptr distance) {
  mpfr_ui_sub(expander->spare, 1, distance, MPFR_RNDN);
  mpfr_mul(expander->spare, expander->spare, expander->expansion->radius, MPFR_RNDN);
  point_place(&expander->point, expander->spare);
  return point_solve(&expander->point);
}

/* The sums of weight*cost^k. */
static void read_moments(const Expander *expander, mpfr_ptr moments, long stride) {
  const Number *slopes = point_slopes(&expander->point, false);
  mpfr_set(moments, expander->point.values->real, MPFR_RNDN);
  mpfr_set(moments + stride, slopes->real, MPFR_RNDN);
  mpfr_mul_2ui(moments + 2 * stride, slopes[expander->point.system->count].real, 1, MPFR_RNDN);
}

static double binary_logarithm(mpfr_srcptr value) {
  long exponent = 0;
  double mantissa = mpfr_get_d_2exp(&exponent, value, MPFR_RNDN);
  return mantissa == 0 ? 0 : log2(fabs(mantissa)) + (double)exponent;
}

/* The point was just solved at that distance below the radius. */
static void certify(const Expander *expander, mpfr_srcptr distance) {
  mpfr_srcptr radius = expander->expansion->radius;
  MPFR_DECL_INIT(high, POINT_BITS);
  mpfr_fma(high, radius, distance, radius, MPFR_RNDN);
  arb_srcptr values = ball_values(&expander->point, expander->spare);
  expander->expansion->certified =
      values ? ball_radius(&expander->point, values, expander->spare, high) : nullptr;
}

/* The derivatives of the unknowns show the ramification, and the moments their own poles. */
static bool find_exponents(Expander *expander) {
  size_t count = expander->point.system->count, total = count + ORDER_COUNT;
  double *exponents = ARENA_ARRAY(expander->ring->arena, double, total);
  mpfr_ptr distance = reals_new(expander->ring, 1 + ORDER_COUNT), moments = distance + 1;
  for (long probe = 1; probe <= 2; probe++) {
    mpfr_set_ui_2exp(distance, 1, -probe * PROBE_BITS, MPFR_RNDN);
    if (!solve_at(expander, distance))
      return false;
    if (probe == 1 && !expander->expansion->is_rounded)
      certify(expander, distance);
    read_moments(expander, moments, 1);
    const Number *slopes = point_slopes(&expander->point, true);
    for (size_t k = 0; k < total; k++) {
      mpfr_srcptr value = k < count ? slopes[k].real : moments + (k - count);
      exponents[k] = binary_logarithm(value) / (double)PROBE_BITS - exponents[k];
    }
  }
  long q = 1;
  for (size_t k = 0; k < count; k++)
    while (q <= RAMIFICATION_LIMIT && fabs(remainder(exponents[k] * (double)q, 1)) > 1e-4)
      q *= 2;
  expander->expansion->ramification = q;
  for (size_t k = 0; k < ORDER_COUNT; k++)
    expander->expansion->singular[k].order = -MAX(lround(exponents[count + k] * (double)q), 0);
  return q <= RAMIFICATION_LIMIT;
}

/* Turns values into the coefficients of the polynomial through them, by divided differences. */
static void interpolate(const Expander *expander, mpfr_ptr values, mpfr_srcptr nodes, long count) {
  for (long level = 1; level < count; level++)
    for (long k = count - 1; k >= level; k--) {
      mpfr_sub(expander->spare, nodes + k, nodes + k - level, MPFR_RNDN);
      mpfr_sub(values + k, values + k, values + k - 1, MPFR_RNDN);
      mpfr_div(values + k, values + k, expander->spare, MPFR_RNDN);
    }
  for (long level = count - 2; level >= 0; level--)
    for (long k = level; k + 1 < count; k++) {
      mpfr_mul(expander->spare, nodes + level, values + k + 1, MPFR_RNDN);
      mpfr_sub(values + k, values + k, expander->spare, MPFR_RNDN);
    }
}

/* Zeroes the terms that are mere rounding beside those before them, or beside `scale`. */
static void drop_noise(Laurent *series, mpfr_srcptr scale) {
  mpfr_exp_t largest = scale && !mpfr_zero_p(scale) ? mpfr_get_exp(scale) : mpfr_get_emin();
  for (mpfr_ptr term = series->terms; term < series->terms + series->count; term++)
    if (!mpfr_zero_p(term) && mpfr_get_exp(term) < largest - NOISE_BITS)
      mpfr_set_zero(term, 1);
    else if (!mpfr_zero_p(term))
      largest = MAX(largest, mpfr_get_exp(term));
  for (; series->count && mpfr_zero_p(series->terms); series->count--, series->terms++)
    series->order++;
}

static bool find_singular_terms(Expander *expander) {
  Laurent *singular = expander->expansion->singular;
  long q = expander->expansion->ramification, count = SAMPLED_DEPTH * q;
  mpfr_ptr nodes = reals_new(expander->ring, (size_t)((ORDER_COUNT + 1) * count + 1));
  mpfr_ptr values = nodes + count, power = values + ORDER_COUNT * count;
  expander->point = point_new(expander->ring, expander->point.system);
  for (long k = 0; k < count; k++) {
    mpfr_set_d(nodes + k,
               exp2(-(double)SAMPLE_BITS / (double)q) * (double)(count - k) / (double)count,
               MPFR_RNDN);
    mpfr_pow_si(power, nodes + k, q, MPFR_RNDN);
    if (!solve_at(expander, power))
      return false;
    read_moments(expander, values + k, count);
    for (long order = 0; order < ORDER_COUNT; order++) {
      mpfr_pow_si(power, nodes + k, -singular[order].order, MPFR_RNDN);
      mpfr_mul(values + order * count + k, values + order * count + k, power, MPFR_RNDN);
    }
  }
  for (long order = 0; order < ORDER_COUNT; order++) {
    mpfr_ptr terms = values + order * count;
    mpfr_set(power, terms, MPFR_RNDN);
    interpolate(expander, terms, nodes, count);
    singular[order] = (Laurent){singular[order].order, KEPT_DEPTH * q, terms};
    drop_noise(&singular[order], power);
  }
  return true;
}

static Laurent laurent_new(const Expander *expander, long order, long count) {
  return (Laurent){order, count, reals_new(expander->ring, (size_t)count)};
}

/* n * radius^n * [z^n], as a series in n^(-1/q). */
static Laurent transfer(const Expander *expander, Laurent singular) {
  long q = expander->expansion->ramification;
  Laurent result = laurent_new(expander, singular.order, singular.count);
  mpfr_ptr scale = reals_new(expander->ring, 1);
  mpq_ptr factor = arena_rationals(expander->ring->arena, 1);
  fmpq_poly_t series;
  fmpq_t a;
  fmpq_poly_init(series);
  fmpq_init(a);
  for (long k = 0; k < singular.count; k++) {
    long power = singular.order + k;
    if ((power >= 0 && power % q == 0) || mpfr_zero_p(singular.terms + k))
      continue;
    mpfr_set_d(scale, (double)-power / (double)q, MPFR_RNDN);
    mpfr_gamma(scale, scale, MPFR_RNDN);
    mpfr_div(scale, singular.terms + k, scale, MPFR_RNDN);
    stirling_series(series, -power, q, KEPT_DEPTH);
    for (long j = 0; k + j * q < result.count; j++) {
      fmpq_poly_get_coeff_fmpq(a, series, j);
      fmpq_get_mpq(factor, a);
      mpfr_mul_q(expander->spare, scale, factor, MPFR_RNDN);
      mpfr_add(result.terms + k + j * q, result.terms + k + j * q, expander->spare, MPFR_RNDN);
    }
  }
  fmpq_clear(a);
  fmpq_poly_clear(series);
  drop_noise(&result, nullptr);
  return result;
}

static Laurent divide(const Expander *expander, Laurent a, Laurent b) {
  Laurent result = laurent_new(expander, a.order - b.order, MIN(a.count, b.count));
  for (long k = 0; k < result.count; k++) {
    mpfr_ptr term = result.terms + k;
    for (long j = 0; j < k; j++)
      mpfr_fma(term, result.terms + j, b.terms + k - j, term, MPFR_RNDN);
    mpfr_sub(term, a.terms + k, term, MPFR_RNDN);
    mpfr_div(term, term, b.terms, MPFR_RNDN);
  }
  drop_noise(&result, nullptr);
  return result;
}

static Laurent subtract_square(const Expander *expander, Laurent a, Laurent b) {
  long order = MIN(a.order, 2 * b.order), end = MIN(a.order + a.count, 2 * b.order + b.count);
  Laurent result = laurent_new(expander, order, end - order);
  for (long power = order; power < end; power++) {
    mpfr_ptr term = result.terms + (power - order);
    for (long j = 0; j <= power - 2 * b.order; j++)
      mpfr_fma(term, b.terms + j, b.terms + (power - 2 * b.order - j), term, MPFR_RNDN);
    mpfr_neg(term, term, MPFR_RNDN);
    if (power >= a.order)
      mpfr_add(term, term, a.terms + (power - a.order), MPFR_RNDN);
  }
  drop_noise(&result, a.count ? a.terms : nullptr);
  return result;
}

/* F_yy is the sum of weight*cost*(cost - 1). */
static Laurent subtract(const Expander *expander, Laurent a, Laurent b) {
  long order = MIN(a.order, b.order), end = MIN(a.order + a.count, b.order + b.count);
  Laurent result = laurent_new(expander, order, end - order);
  for (long power = a.order; power < end; power++)
    mpfr_set(result.terms + (power - order), a.terms + (power - a.order), MPFR_RNDN);
  for (long power = b.order; power < end; power++)
    mpfr_sub(result.terms + (power - order), result.terms + (power - order),
             b.terms + (power - b.order), MPFR_RNDN);
  drop_noise(&result, a.count ? a.terms : nullptr);
  return result;
}

bool expansion_find(SingularExpansion *expansion, Ring *ring, const QuadraticSystem *system) {
  Singularity singularity;
  if (!singularity_find(&singularity, ring, system))
    return false;
  expansion->radius = singularity.radius;
  Expander expander = {ring, expansion, point_new(ring, system), reals_new(ring, 1)};
  if (!find_exponents(&expander) || !find_singular_terms(&expander))
    return false;
  Laurent *singular = expansion->singular, total = transfer(&expander, singular[0]);
  if (total.count == 0)
    return false;
  Laurent mean = divide(&expander, transfer(&expander, singular[1]), total);
  expansion->statistics[0] = mean;
  expansion->statistics[1] =
      subtract_square(&expander, divide(&expander, transfer(&expander, singular[2]), total), mean);
  singular[2] = subtract(&expander, singular[2], singular[1]);
  return true;
}

void expansion_value(mpfr_ptr value, const SingularExpansion *expansion, size_t statistic,
                     double n) {
  Laurent series = expansion->statistics[statistic];
  MPFR_DECL_INIT(x, COEFFICIENT_BITS);
  mpfr_set_d(x, n, MPFR_RNDN);
  mpfr_rootn_ui(x, x, (unsigned long)expansion->ramification, MPFR_RNDN);
  mpfr_set_zero(value, 1);
  for (long k = series.count; k-- > 0;) {
    mpfr_div(value, value, x, MPFR_RNDN);
    mpfr_add(value, value, series.terms + k, MPFR_RNDN);
  }
  mpfr_pow_si(x, x, -series.order, MPFR_RNDN);
  mpfr_mul(value, value, x, MPFR_RNDN);
}

/* The next term that is not zero, or the end. */
static long skip_zeros(Laurent series, long k) {
  while (k < series.count && mpfr_zero_p(series.terms + k))
    k++;
  return k;
}

Formula expansion_formula(Arena *arena, const SingularExpansion *expansion, size_t statistic,
                          size_t terms) {
  Laurent series = expansion->statistics[statistic];
  long q = expansion->ramification, k = 0;
  Formula formula = {.status = series.count ? FORMULA_ASYMPTOTIC : FORMULA_UNRESOLVED};
  for (; k < series.count && formula.term_count < terms; k = skip_zeros(series, k + 1))
    *ARENA_PUSH(arena, formula.terms, formula.term_count) =
        constant_term(arena, series.terms + k,
                      algebraic_term(expansion->algebraic, SERIES_MEAN + statistic,
                                     series.order + k, series.terms + k),
                      power_of_n(arena, -series.order - k, q));
  formula.error = series.count ? power_of_n(arena, -series.order - k, q) : nullptr;
  return formula;
}

static const Expr *singular_expr(Arena *arena, const SingularExpansion *expansion, size_t order,
                                 size_t terms) {
  Laurent series = expansion->singular[order];
  const Expr *u = expr_symbol(arena, "u"), *sum = nullptr;
  long k = 0;
  for (size_t shown = 0; k < series.count && shown < terms;
       k = skip_zeros(series, k + 1), shown++) {
    MPFR_DECL_INIT(size, POINT_BITS);
    mpfr_abs(size, series.terms + k, MPFR_RNDN);
    long power = series.order + k;
    const Expr *term =
        constant_expr(arena, size, algebraic_term(expansion->algebraic, order, power, size));
    if (term->op == OP_ADD || term->op == OP_SUBTRACT)
      term = expr_written(arena, OP_BRACKETS, term, nullptr);
    if (power)
      term = expr_written(arena, power > 0 ? OP_MULTIPLY : OP_DIVIDE, term,
                          compact_power(arena, u, expr_integer(arena, labs(power))));
    sum = sum_with_term(arena, sum, mpfr_sgn(series.terms + k) < 0, term);
  }
  return sum_with_error(arena, sum,
                        expr_written(arena, OP_POWER, u, expr_integer(arena, series.order + k)));
}

const char *expansion_standing(const SingularExpansion *expansion) {
  return algebraic_has_series(expansion->algebraic)
             ? "proved: the singularity and each exact constant; checked: the expansion"
         : expansion->certified
             ? "proved: the singularity; checked: the expansion and its constants"
             : "checked against the values, but not proved";
}

static void add_equation(Arena *arena, Exprs *equations, const char *name, const Expr *value) {
  *ARENA_PUSH(arena, equations->items, equations->count) =
      expr_written(arena, OP_IS, expr_symbol(arena, name), value);
}

Exprs expansion_equations(Arena *arena, const SingularExpansion *expansion, size_t terms) {
  static const char *const names[] = {"F", "F_y", "F_yy"};
  const Expr *one = expr_integer(arena, 1);
  const Expr *u = expr_written(
      arena, OP_SUBTRACT, one,
      expr_written(arena, OP_DIVIDE, expr_symbol(arena, "z"), expr_symbol(arena, "r")));
  if (expansion->ramification > 1)
    u = expr_written(
        arena, OP_POWER, u,
        expr_written(arena, OP_DIVIDE, one, expr_integer(arena, expansion->ramification)));
  Exprs equations = {};
  add_equation(arena, &equations, "r",
               constant_expr(arena, expansion->radius, algebraic_radius(expansion->algebraic)));
  add_equation(arena, &equations, "u", u);
  for (size_t k = 0; k < ORDER_COUNT; k++)
    add_equation(arena, &equations, names[k], singular_expr(arena, expansion, k, terms));
  return equations;
}
