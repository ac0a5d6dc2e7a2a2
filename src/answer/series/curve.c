/* With P(z, t, F) = 0, every derivative of F is a polynomial in z and F over a power of P_F. A
 * claim about coefficients is a linear differential identity in z d/dz, so it holds if the
 * numerator is a multiple of F's own polynomial. */
#include "answer/series/curve.h"

#include <flint/fmpq_mpoly.h>
#include <flint/fmpq_mpoly_factor.h>
#include <math.h>

enum { Z, T, F }; /* unknown k is variable F + k */
constexpr int UNKNOWN_LIMIT = 16;
constexpr int SIZE_LIMIT = 64;
constexpr int DEGREE_LIMIT = 12;
constexpr int TERM_LIMIT = 6000;
constexpr int VARIABLE_LIMIT = F + UNKNOWN_LIMIT;
constexpr int VANISHING_BITS = 600;
constexpr int CRITICAL_DEGREE_LIMIT = 300;

typedef fmpq_mpoly_struct *Poly;

/* numerator / P_F^power */
typedef struct {
  Poly numerator;
  ulong power;
} CurveFunction;

struct Curve {
  Ring *ring;
  fmpq_mpoly_ctx_t context;
  GPtrArray *polys;
  mpfr_ptr place; /* a point on the solution, by variable */
  Poly equation, minimal;
  CurveFunction terms[ORDER_COUNT];
};

static void curve_free(gpointer data) {
  Curve *curve = data;
  for (guint k = 0; k < curve->polys->len; k++)
    fmpq_mpoly_clear(curve->polys->pdata[k], curve->context);
  g_ptr_array_unref(curve->polys);
  fmpq_mpoly_ctx_clear(curve->context);
}

static Poly constant(Curve *curve, slong value) {
  Poly a = g_new(fmpq_mpoly_struct, 1);
  fmpq_mpoly_init(a, curve->context);
  fmpq_mpoly_set_si(a, value, curve->context);
  g_ptr_array_add(curve->polys, a);
  return a;
}

static Poly monomial(Curve *curve, mpq_srcptr value, size_t variable, int64_t power) {
  Poly a = constant(curve, 0);
  ulong exponents[VARIABLE_LIMIT] = {};
  exponents[variable] = (ulong)power;
  fmpq_t coefficient;
  fmpq_init(coefficient);
  fmpq_one(coefficient);
  if (value)
    fmpq_set_mpq(coefficient, value);
  fmpq_mpoly_set_coeff_fmpq_ui(a, coefficient, exponents, curve->context);
  fmpq_clear(coefficient);
  return a;
}

static double length(const Curve *curve, Poly a) {
  return (double)fmpq_mpoly_length(a, curve->context);
}

static double degree(const Curve *curve, Poly a, size_t variable) {
  return (double)fmpq_mpoly_degree_si(a, (slong)variable, curve->context);
}

static double words(Poly a) { return 1 + (double)labs(fmpz_mpoly_max_bits(a->zpoly)) / 64; }

static bool afford(const Curve *curve, double work) {
  curve->ring->work -= (int64_t)fmin(work, 1e15);
  return !ring_is_spent(curve->ring);
}

/* Means nothing once the work has run out. */
static Poly times(Curve *curve, Poly a, Poly b) {
  Poly product = constant(curve, 0);
  if (afford(curve, 8 * length(curve, a) * length(curve, b) * words(a) * words(b)))
    fmpq_mpoly_mul(product, a, b, curve->context);
  return product;
}

/* a + factor*b */
static Poly plus(Curve *curve, Poly a, slong factor, Poly b) {
  Poly sum = constant(curve, 0);
  fmpq_mpoly_scalar_mul_si(sum, b, factor, curve->context);
  fmpq_mpoly_add(sum, sum, a, curve->context);
  return sum;
}

static Poly partial(Curve *curve, Poly a, slong variable) {
  Poly derivative = constant(curve, 0);
  fmpq_mpoly_derivative(derivative, a, variable, curve->context);
  return derivative;
}

static Poly without_t(Curve *curve, Poly a) {
  Poly rest = constant(curve, 0);
  fmpq_mpoly_get_coeff_vars_ui(rest, a, (slong[]){T}, (ulong[]){0}, 1, curve->context);
  return rest;
}

/* A false yes keeps a needless factor, or gives up; it never leads to a wrong proof. */
static bool vanishes(const Curve *curve, Poly a) {
  MPFR_DECL_INIT(sum, POINT_BITS);
  MPFR_DECL_INIT(term, POINT_BITS);
  MPFR_DECL_INIT(power, POINT_BITS);
  mpfr_exp_t largest = mpfr_get_emin();
  mpfr_set_zero(sum, 1);
  for (slong k = 0; k < fmpq_mpoly_length(a, curve->context); k++) {
    ulong exponents[VARIABLE_LIMIT] = {};
    fmpq_mpoly_get_term_exp_ui(exponents, a, k, curve->context);
    fmpz_get_mpfr(term, a->zpoly->coeffs + k, MPFR_RNDN);
    for (size_t v = 0; v < VARIABLE_LIMIT; v++)
      if (exponents[v]) {
        mpfr_pow_ui(power, curve->place + v, exponents[v], MPFR_RNDN);
        mpfr_mul(term, term, power, MPFR_RNDN);
      }
    largest = mpfr_zero_p(term) ? largest : MAX(largest, mpfr_get_exp(term));
    mpfr_add(sum, sum, term, MPFR_RNDN);
  }
  return mpfr_zero_p(sum) || mpfr_get_exp(sum) < largest - VANISHING_BITS;
}

/* The factors that the solution may be a root of, each once. */
static Poly relevant_part(Curve *curve, Poly a) {
  Poly part = constant(curve, 1);
  fmpq_mpoly_factor_t factors;
  fmpq_mpoly_factor_init(factors, curve->context);
  if (afford(curve, 20000 * length(curve, a) * words(a)) &&
      fmpq_mpoly_factor(factors, a, curve->context))
    for (slong k = 0; k < factors->num; k++)
      if (vanishes(curve, factors->poly + k))
        part = times(curve, part, factors->poly + k);
  fmpq_mpoly_factor_clear(factors, curve->context);
  return fmpq_mpoly_is_fmpq(part, curve->context) || ring_is_spent(curve->ring) ? nullptr : part;
}

static Poly resultant(Curve *curve, Poly a, Poly b, size_t variable) {
  double in_a = degree(curve, a, variable), in_b = degree(curve, b, variable), dense = 1;
  for (size_t v = 0; v < VARIABLE_LIMIT; v++)
    dense *= v == variable ? 1 : in_a * degree(curve, b, v) + in_b * degree(curve, a, v) + 1;
  double terms = fmin(dense, pow(length(curve, a), in_b) * pow(length(curve, b), in_a));
  Poly result = constant(curve, 0);
  bool found = in_a + in_b <= (double)DEGREE_LIMIT && terms <= (double)TERM_LIMIT &&
               afford(curve, terms * terms * (in_b * words(a) + in_a * words(b))) &&
               fmpq_mpoly_resultant(result, a, b, (slong)variable, curve->context);
  return found ? relevant_part(curve, result) : nullptr;
}

/* Each unknown goes out by its own equation, which later steps have kept in its place. */
static Poly eliminate(Curve *curve, Poly *equations, size_t count) {
  for (size_t k = count; k-- > 1;)
    for (size_t other = 0; other < k; other++) {
      if (degree(curve, equations[other], F + k) < 1)
        continue;
      if (degree(curve, equations[k], F + k) < 1)
        return nullptr;
      equations[other] = resultant(curve, equations[other], equations[k], F + k);
      if (!equations[other])
        return nullptr;
    }
  return equations[0];
}

/* weight * e^(cost t), to the order that matters. */
static Poly mark(Curve *curve, const Summand *summand) {
  Poly step = monomial(curve, summand->cost, T, 1), sum = times(curve, step, step);
  fmpq_mpoly_scalar_div_si(sum, sum, 2, curve->context);
  sum = plus(curve, plus(curve, sum, 1, step), 1, constant(curve, 1));
  return times(curve, sum, monomial(curve, summand->weight, Z, MAX(summand->size, 0)));
}

/* Moves to the solution at an unremarkable z. */
static bool settle(Curve *curve, const QuadraticSystem *system, double t) {
  SystemPoint point = point_new(curve->ring, system);
  mpfr_ptr step = reals_new(curve->ring, 2), growth = step + 1;
  mpfr_set_d(curve->place + Z, 0.371943, MPFR_RNDN);
  mpfr_set_d(curve->place + T, t, MPFR_RNDN);
  point_place(&point, curve->place + Z);
  for (size_t k = 0; k < system->summand_count; k++) {
    mpfr_mul_q(step, curve->place + T, system->summands[k].cost, MPFR_RNDN);
    mpfr_sqr(growth, step, MPFR_RNDN);
    mpfr_div_2ui(growth, growth, 1, MPFR_RNDN);
    mpfr_add(growth, growth, step, MPFR_RNDN);
    mpfr_fma(point.weights[k].real, point.weights[k].real, growth, point.weights[k].real,
             MPFR_RNDN);
  }
  bool solved = point_solve(&point);
  for (size_t k = 0; k < system->count; k++)
    mpfr_set(curve->place + F + k, point.values[k].real, MPFR_RNDN);
  return solved;
}

/* P_F times the derivative of `a` along the curve. */
static Poly along(Curve *curve, Poly a, slong variable) {
  Poly p = curve->equation;
  return plus(curve, times(curve, partial(curve, a, variable), partial(curve, p, F)), -1,
              times(curve, partial(curve, a, F), partial(curve, p, variable)));
}

static CurveFunction differentiate(Curve *curve, CurveFunction f, slong variable) {
  Poly bottom = partial(curve, curve->equation, F), top = along(curve, f.numerator, variable);
  if (f.power == 0)
    return (CurveFunction){top, 1};
  return (CurveFunction){plus(curve, times(curve, top, bottom), -(slong)f.power,
                              times(curve, f.numerator, along(curve, bottom, variable))),
                         f.power + 2};
}

/* a + factor*b */
static CurveFunction combine(Curve *curve, CurveFunction a, const fmpz_t factor, CurveFunction b) {
  Poly bottom = partial(curve, curve->equation, F), scaled = constant(curve, 0);
  if (!factor || fmpz_is_zero(factor))
    return a;
  a.power = fmpq_mpoly_is_zero(a.numerator, curve->context) ? 0 : a.power;
  fmpq_mpoly_scalar_mul_fmpz(scaled, b.numerator, factor, curve->context);
  for (; a.power < b.power; a.power++)
    a.numerator = times(curve, a.numerator, bottom);
  for (; b.power < a.power; b.power++)
    scaled = times(curve, scaled, bottom);
  return (CurveFunction){plus(curve, a.numerator, 1, scaled), a.power};
}

Curve *curve_new(Ring *ring, const QuadraticSystem *system) {
  if (system->count > UNKNOWN_LIMIT)
    return nullptr;
  Curve *curve = ARENA_NEW(ring->arena, Curve);
  *curve = (Curve){.ring = ring,
                   .polys = g_ptr_array_new_with_free_func(g_free),
                   .place = reals_new(ring, VARIABLE_LIMIT)};
  fmpq_mpoly_ctx_init(curve->context, VARIABLE_LIMIT, ORD_LEX);
  arena_own(ring->arena, curve, curve_free);
  Poly equations[UNKNOWN_LIMIT] = {};
  for (size_t k = 0; k < system->count; k++)
    equations[k] = monomial(curve, nullptr, F + k, 1);
  equations[0] =
      times(curve, equations[0], monomial(curve, nullptr, Z, quadratic_deduction(system)));
  for (const Summand *s = system->summands; s < system->summands + system->summand_count; s++) {
    if (labs(s->size) > SIZE_LIMIT)
      return nullptr;
    Poly product = mark(curve, s);
    for (size_t at = 0; at < s->degree; at++)
      product = times(curve, product, monomial(curve, nullptr, F + s->factors[at], 1));
    equations[s->unknown] = plus(curve, equations[s->unknown], -1, product);
  }
  curve->equation =
      settle(curve, system, 1.2347e-7) ? eliminate(curve, equations, system->count) : nullptr;
  if (!curve->equation || !settle(curve, system, 0))
    return nullptr;
  CurveFunction term = {monomial(curve, nullptr, F, 1), 0};
  for (size_t order = 0; order < ORDER_COUNT; order++) {
    term = order ? differentiate(curve, term, T) : term;
    curve->terms[order] = (CurveFunction){without_t(curve, term.numerator), term.power};
  }
  fmpq_mpoly_scalar_div_si(curve->terms[2].numerator, curve->terms[2].numerator, 2, curve->context);
  curve->equation = without_t(curve, curve->equation);
  curve->minimal = relevant_part(curve, curve->equation);
  return curve->minimal && !vanishes(curve, partial(curve, curve->equation, F)) ? curve : nullptr;
}

static Bivariate bivariate_of(const Curve *curve, Poly a) {
  long count = fmpq_mpoly_degree_si(a, F, curve->context) + 1;
  Bivariate result = {count, polynomials_new(curve->ring->arena, (size_t)count)};
  fmpq_t coefficient;
  fmpq_init(coefficient);
  for (slong k = 0; k < fmpq_mpoly_length(a, curve->context); k++) {
    slong exponents[VARIABLE_LIMIT] = {};
    fmpq_mpoly_get_term_exp_si(exponents, a, k, curve->context);
    fmpq_mpoly_get_term_coeff_fmpq(coefficient, a, k, curve->context);
    fmpq_poly_set_coeff_fmpq(result.by_f + exponents[F], exponents[Z], coefficient);
  }
  fmpq_clear(coefficient);
  return result;
}

CurveEquation curve_equation(Curve *curve) {
  CurveEquation equation = {.minimal = bivariate_of(curve, curve->minimal),
                            .bottom = bivariate_of(curve, partial(curve, curve->equation, F))};
  for (size_t k = 0; k < ORDER_COUNT; k++) {
    equation.numerators[k] = bivariate_of(curve, curve->terms[k].numerator);
    equation.powers[k] = curve->terms[k].power;
  }
  return equation;
}

const fmpq_poly_struct *curve_critical(Curve *curve) {
  Poly p = curve->minimal, result = constant(curve, 0);
  double in_f = degree(curve, p, F), size = 2 * in_f * degree(curve, p, Z);
  bool found = size <= (double)CRITICAL_DEGREE_LIMIT &&
               afford(curve, 100 * size * size * in_f * in_f * words(p)) &&
               fmpq_mpoly_resultant(result, p, partial(curve, p, F), F, curve->context);
  return found && length(curve, result) > 0 ? bivariate_of(curve, result).by_f : nullptr;
}

/* The sum of (den(n) * F_order[n] - num(n) * F_0[n]) z^n over the sizes that are known. */
static Poly exceptions(Curve *curve, const Coefficients *exact, int64_t last, size_t order,
                       const fmpz_poly_q_t ratio) {
  Poly sum = constant(curve, 0);
  mpq_ptr sides = arena_rationals(curve->ring->arena, 2);
  fmpz_t value;
  fmpz_init(value);
  for (int64_t n = 0; n <= last; n++) {
    for (size_t side = 0; side < 2; side++) {
      fmpz_t size = {n};
      fmpz_poly_evaluate_fmpz(value, side ? ratio->num : ratio->den, size);
      mpq_set_ui(sides + side, 0, 1);
      fmpz_get_mpz(mpq_numref(sides + side), value);
      mpq_mul(sides + side, sides + side, coefficients_at(exact, 0, n)[side ? 0 : order].exact);
    }
    mpq_sub(sides, sides, sides + 1);
    if (mpq_sgn(sides))
      sum = plus(curve, sum, 1, monomial(curve, sides, Z, n));
  }
  fmpz_clear(value);
  return sum;
}

bool curve_proves(Curve *curve, const Coefficients *exact, int64_t last, size_t order,
                  const fmpz_poly_q_t ratio) {
  CurveFunction sum = {constant(curve, 0), 0}, total = curve->terms[0];
  total.numerator = plus(curve, sum.numerator, -1, total.numerator);
  for (slong k = MAX(ratio->num->length, ratio->den->length); k-- > 0;) {
    sum = differentiate(curve, sum, Z);
    sum.numerator = times(curve, sum.numerator, monomial(curve, nullptr, Z, 1));
    sum = combine(curve, sum, fmpz_poly_get_coeff_ptr(ratio->den, k), curve->terms[order]);
    sum = combine(curve, sum, fmpz_poly_get_coeff_ptr(ratio->num, k), total);
  }
  sum = combine(curve, sum, (fmpz_t){-1},
                (CurveFunction){exceptions(curve, exact, last, order, ratio), 0});
  return !ring_is_spent(curve->ring) &&
         fmpq_mpoly_divides(constant(curve, 0), sum.numerator, curve->minimal, curve->context);
}
