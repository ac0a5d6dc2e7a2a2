/* With z = r*(1 - scale*v^q), F is a series in v over Q(r). At a branch point the scale is chosen
 * so that F = F(r) + v + ..., which makes v = -u/sqrt(scale). */
#include "answer/series/algebraic.h"

#include "answer/series/curve.h"
#include "answer/series/extension.h"

constexpr int EXTENSION_DEGREE_LIMIT = 24;
constexpr int SPARE_TERMS = 8;
constexpr int AGREED_BITS = 50;

struct Algebraic {
  Ring ring;
  Extension field;
  arb_srcptr radius;
  const fmpz_poly_struct *minimal;
  const fmpq_poly_struct *r, *one, *scale;
  long q;
  ExactLaurent series[SERIES_COUNT];
  bool has_series;
};

static Bivariate derivative_in_f(Arena *arena, Bivariate p) {
  Bivariate slope = {p.count - 1, polynomials_new(arena, (size_t)p.count)};
  for (long k = 1; k < p.count; k++)
    fmpq_poly_scalar_mul_si(slope.by_f + k - 1, p.by_f + k, k);
  return slope;
}

static Bivariate at_radius(const Algebraic *all, Bivariate p) {
  Bivariate there = {0, polynomials_new(all->ring.arena, (size_t)p.count)};
  for (long k = 0; k < p.count; k++) {
    fmpq_poly_rem(there.by_f + k, p.by_f + k, all->field.modulus);
    there.count = fmpq_poly_is_zero(there.by_f + k) ? there.count : k + 1;
  }
  return there;
}

/* F(r) is finite if P keeps its degree at r, and is then a multiple root, or F would be analytic.
 * Euclid's algorithm finds it. null unless there is just one, and that is double. */
static const fmpq_poly_struct *double_root(const Algebraic *all, Bivariate p) {
  const Extension *field = &all->field;
  Bivariate a = at_radius(all, p), b = derivative_in_f(all->ring.arena, a);
  if (a.count < p.count)
    return nullptr;
  fmpq_poly_struct *inverse = nullptr;
  while (b.count) {
    inverse = element_power(field, b.by_f + b.count - 1, -1);
    fmpq_poly_neg(inverse, inverse);
    for (; a.count >= b.count; a.count--) {
      const fmpq_poly_struct *factor = element_product(field, a.by_f + a.count - 1, inverse);
      for (long k = 0; k < b.count; k++)
        element_add_product(field, a.by_f + a.count - b.count + k, factor, b.by_f + k);
    }
    Bivariate rest = at_radius(all, a);
    a = b;
    b = rest;
  }
  return a.count == 2 ? element_product(field, a.by_f, inverse) : nullptr;
}

static ExactLaurent place_z(const Algebraic *all, long q) {
  const Extension *field = &all->field;
  return series_sum(field, series_monomial(field, all->r, 0), -1,
                    series_monomial(field, element_product(field, all->r, all->scale), q));
}

/* Sets the scale, and finds F by Newton's method. No terms if the branch point is not simple. */
static ExactLaurent branch(Algebraic *all, Bivariate p) {
  const Extension *field = &all->field;
  const fmpq_poly_struct *root = double_root(all, p);
  if (!root)
    return (ExactLaurent){};
  ExactLaurent top = series_monomial(field, root, 0);
  ExactLaurent f = series_sum(field, top, 1, series_monomial(field, all->one, 1));
  ExactLaurent by_z = series_substitute(field, p, place_z(all, 1), top);
  ExactLaurent by_f = series_substitute(field, p, series_monomial(field, all->r, 0), f);
  if (by_z.order != 1 || by_f.order != 2 || ring_is_spent(&all->ring))
    return (ExactLaurent){};
  fmpq_poly_struct *scale =
      element_product(field, by_f.terms, element_power(field, by_z.terms, -1));
  fmpq_poly_neg(scale, scale);
  all->scale = scale;
  ExactLaurent z = place_z(all, 2);
  Bivariate slope = derivative_in_f(all->ring.arena, p);
  while (!ring_is_spent(&all->ring)) {
    ExactLaurent step = series_quotient(field, series_substitute(field, p, z, f),
                                        series_substitute(field, slope, z, f));
    if (step.count == 0)
      return series_sum(field, f, -1, step);
    for (long k = 0; k < step.count && step.order + k < f.order + f.count; k++) {
      fmpq_poly_struct *term = f.terms + step.order + k - f.order;
      fmpq_poly_sub(term, term, step.terms + k);
    }
  }
  return (ExactLaurent){};
}

/* Gamma(1/q) / Gamma(a), where the two differ by a whole number. */
static void gamma_ratio(fmpq_t ratio, long numerator, long q) {
  fmpq_one(ratio);
  for (long k = 1; k < numerator; k += q) {
    fmpq_mul_si(ratio, ratio, q);
    fmpq_div_fmpz(ratio, ratio, (fmpz_t){k});
  }
  for (long k = numerator; k < 1; k += q) {
    fmpq_mul_si(ratio, ratio, k);
    fmpq_div_fmpz(ratio, ratio, (fmpz_t){q});
  }
}

/* n * r^n * [z^n] as a series in n^(-1/q), but for a factor that all series share. */
static ExactLaurent transfer_exactly(const Algebraic *all, ExactLaurent singular) {
  const Extension *field = &all->field;
  ExactLaurent result = series_zeros(field, singular.order, singular.count);
  fmpq_poly_struct *stirling = polynomials_new(all->ring.arena, 2), *part = stirling + 1;
  const fmpq_poly_struct *inverse = element_power(field, all->scale, -1);
  fmpq_t a;
  fmpq_init(a);
  for (long k = 0, q = all->q; k < singular.count; k++) {
    long power = singular.order + k, steps = (power + 1) / q;
    if ((power + 1) % q)
      continue;
    fmpq_poly_struct *term =
        element_product(field, singular.terms + k,
                        element_power(field, steps < 0 ? all->scale : inverse, labs(steps)));
    gamma_ratio(a, -power, q);
    fmpq_poly_scalar_mul_fmpq(term, term, a);
    stirling_series(stirling, -power, q, (result.count - k + q - 1) / q);
    for (long j = 0; k + j * q < result.count; j++) {
      fmpq_poly_get_coeff_fmpq(a, stirling, j);
      fmpq_poly_scalar_mul_fmpq(part, term, a);
      fmpq_poly_add(result.terms + k + j * q, result.terms + k + j * q, part);
    }
  }
  fmpq_clear(a);
  return series_trim(result);
}

static bool find_series(Algebraic *all, const CurveEquation *equation) {
  const Extension *field = &all->field;
  Bivariate p = equation->minimal;
  ExactLaurent *series = all->series, z = place_z(all, 1), f;
  if (p.count == 2) {
    ExactLaurent bottom = series_substitute(field, (Bivariate){1, p.by_f + 1}, z, z);
    f = series_quotient(field, series_substitute(field, (Bivariate){1, p.by_f}, z, z),
                        series_sum(field, bottom, -2, bottom));
  } else {
    f = branch(all, p);
    z = place_z(all, 2);
  }
  if (f.count == 0)
    return false;
  ExactLaurent bottom = series_substitute(field, equation->bottom, z, f), statistics[ORDER_COUNT];
  for (size_t k = 0; k < ORDER_COUNT; k++) {
    series[k] = series_substitute(field, equation->numerators[k], z, f);
    for (ulong power = 0; power < equation->powers[k]; power++)
      series[k] = series_quotient(field, series[k], bottom);
    series[k] = k == 2 ? series_sum(field, series[k], 1, series[k]) : series[k];
    statistics[k] = transfer_exactly(all, series[k]);
  }
  ExactLaurent mean = series[SERIES_MEAN] = series_quotient(field, statistics[1], statistics[0]);
  series[SERIES_VARIANCE] = series_sum(field, series_quotient(field, statistics[2], statistics[0]),
                                       -1, series_product(field, mean, mean));
  series[2] = series_sum(field, series[2], -1, series[1]);
  return !ring_is_spent(&all->ring);
}

Algebraic *algebraic_new(Ring ring, const QuadraticSystem *system, arb_srcptr radius, long q,
                         size_t terms) {
  Algebraic *all = ARENA_NEW(ring.arena, Algebraic);
  *all = (Algebraic){.ring = ring, .radius = radius, .q = q};
  Curve *curve = curve_new(&all->ring, system);
  const fmpq_poly_struct *critical = curve ? curve_critical(curve) : nullptr;
  all->minimal = critical ? ball_isolate(ring.arena, radius, critical) : nullptr;
  if (!all->minimal)
    return nullptr;
  fmpq_poly_struct *modulus = polynomials_new(ring.arena, 3), *r = modulus + 1, *one = modulus + 2;
  fmpq_poly_set_fmpz_poly(modulus, all->minimal);
  fmpq_poly_set_coeff_si(r, 1, 1);
  fmpq_poly_rem(r, r, modulus);
  fmpq_poly_one(one);
  all->field = (Extension){&all->ring, modulus, 2 * (long)terms + SPARE_TERMS};
  all->r = r;
  all->one = all->scale = one;
  CurveEquation equation = curve_equation(curve);
  all->has_series = fmpq_poly_degree(modulus) <= EXTENSION_DEGREE_LIMIT &&
                    q == (equation.minimal.count == 2 ? 1 : 2) && find_series(all, &equation);
  return all;
}

bool algebraic_has_series(const Algebraic *algebraic) { return algebraic && algebraic->has_series; }

const fmpz_poly_struct *algebraic_radius(const Algebraic *algebraic) {
  return algebraic ? algebraic->minimal : nullptr;
}

const fmpz_poly_struct *algebraic_term(Algebraic *all, size_t series, long power,
                                       mpfr_srcptr value) {
  if (!algebraic_has_series(all))
    return nullptr;
  const Extension *field = &all->field;
  ExactLaurent known = all->series[series];
  if (power < known.order || power >= known.order + known.count)
    return nullptr;
  /* Its square lies in the field, even where a power of v brings in the root of the scale. */
  const fmpq_poly_struct *square = element_power(field, known.terms + (power - known.order), 2);
  if (series < SERIES_MEAN)
    square = element_product(field, square, element_power(field, all->scale, -power));
  arb_ptr ball = balls_new(all->ring.arena, 2), measured = ball + 1;
  _arb_fmpz_poly_evaluate_arb(ball, square->coeffs, square->length, all->radius, POINT_BITS);
  arb_div_fmpz(ball, ball, square->den, POINT_BITS);
  arb_sqrt(ball, ball, POINT_BITS);
  arb_mul_si(ball, ball, mpfr_sgn(value), POINT_BITS);
  arf_set_mpfr(arb_midref(measured), value);
  mag_set_ui_2exp_si(arb_radref(measured), 1, mpfr_get_exp(value) - AGREED_BITS);
  if (ring_is_spent(&all->ring) || !arb_contains(measured, ball))
    return nullptr;
  fmpq_poly_struct *eliminant = element_eliminant(field, square);
  fmpq_poly_struct *x_squared = polynomials_new(all->ring.arena, 1);
  fmpq_poly_set_coeff_si(x_squared, 2, 1);
  fmpq_poly_compose(eliminant, eliminant, x_squared);
  return ball_isolate(all->ring.arena, ball, eliminant);
}

const fmpz_poly_struct *algebraic_total(Ring *ring, const QuadraticSystem *system) {
  SystemPoint point = point_new(ring, system);
  mpfr_ptr one = reals_new(ring, 1);
  mpfr_set_ui(one, 1, MPFR_RNDN);
  point_place(&point, one);
  Curve *curve = curve_new(ring, system);
  arb_srcptr total = curve && point_solve(&point) ? ball_values(&point, one) : nullptr;
  if (!total)
    return nullptr;
  Bivariate p = curve_equation(curve).minimal;
  fmpq_poly_struct *eliminant = polynomials_new(ring->arena, 1);
  fmpq_t sum;
  fmpq_init(sum);
  for (long k = 0; k < p.count; k++) {
    fmpq_poly_evaluate_fmpz(sum, p.by_f + k, (fmpz_t){1});
    fmpq_poly_set_coeff_fmpq(eliminant, k, sum);
  }
  fmpq_clear(sum);
  return ball_isolate(ring->arena, total, eliminant);
}
