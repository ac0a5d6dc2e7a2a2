/* Certificates must refuse what is false, and FFT values must equal those of the plain recurrence.
 */
#include "answer/series/ball.h"
#include "answer/series/far.h"

#include <math.h>

static mpq_srcptr fraction(Arena *arena, long numerator, unsigned long denominator) {
  mpq_ptr value = arena_rationals(arena, 1);
  mpq_set_si(value, numerator, denominator);
  mpq_canonicalize(value);
  return value;
}

static void add(Arena *arena, QuadraticSystem *system, Summand summand) {
  *ARENA_PUSH(arena, system->summands, system->summand_count) = summand;
}

/* T = z + T^2 has the radius 1/4, and the value 1/4 at z = 3/16. */
static void test_certificates(void) {
  g_autoptr(Arena) arena = arena_new();
  Ring ring = {arena, POINT_BITS, INT64_MAX};
  mpq_srcptr one = fraction(arena, 1, 1);
  QuadraticSystem system = {.count = 2};
  add(arena, &system, (Summand){0, one, one, 0, {1}, 1});
  add(arena, &system, (Summand){1, one, one, 1, {}, 0});
  add(arena, &system, (Summand){1, one, one, 0, {1, 1}, 2});
  mpfr_ptr low = reals_new(&ring, 2), high = low + 1;
  mpfr_set_d(low, 3.0 / 16, MPFR_RNDN);
  SystemPoint point = point_new(&ring, &system);
  point_place(&point, low);
  g_assert_true(point_solve(&point));
  arb_srcptr values = ball_values(&point, low);
  mpfr_set_d(high, 0.25, MPFR_RNDN);
  g_assert_true(values && arb_contains_mpfr(values, high) && arb_rel_accuracy_bits(values) > 800);
  mpfr_set_d(high, 0.25 + 1e-12, MPFR_RNDN);
  g_assert_nonnull(ball_radius(&point, values, low, high));
  mpfr_set_d(high, 0.25 - 1e-12, MPFR_RNDN);
  g_assert_null(ball_radius(&point, values, low, high));
  g_assert_null(ball_values(&point, high));
  /* The greater solution is not the sum of the series. */
  for (size_t k = 0; k < system.count; k++)
    mpfr_set_d(point.values[k].real, 0.75, MPFR_RNDN);
  g_assert_null(ball_values(&point, low));
}

/* With empty words, rules that add no size, a period, and a marker that subtracts. */
static void test_far(void) {
  constexpr int COUNT = 4;
  constexpr int LAST = 300;
  constexpr int ROUNDS = 12;
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int64_t round = 0; round < ROUNDS; round++) {
    g_autoptr(Arena) arena = arena_new();
    QuadraticSystem system = {.count = COUNT};
    int64_t period = 1 + round % 3, deduction = round % 2;
    add(arena, &system,
        (Summand){0, fraction(arena, 1, 1), fraction(arena, 5, 2), -deduction, {1}, 1});
    for (size_t k = 1; k < COUNT; k++)
      for (size_t rule = 0; rule < 4; rule++) {
        size_t degree = MIN(rule, 2), other = (size_t)g_rand_int_range(random, 1, COUNT);
        int64_t size = rule == 0 ? k == 1 : rule == 3 ? 1 : g_rand_int_range(random, 0, 3);
        add(arena, &system,
            (Summand){k,
                      fraction(arena, g_rand_int_range(random, 1, 5), 20),
                      fraction(arena, g_rand_int_range(random, 0, 4), 1),
                      size * period,
                      {1 + k % (COUNT - 1), other},
                      degree});
      }
    g_assert_true(quadratic_find_support(arena, &system));
    Ring ring = {arena, COEFFICIENT_BITS, INT64_MAX};
    Coefficients *near = coefficients_new(&ring, &system);
    g_assert_true(coefficients_reach(near, LAST));
    const double *far = far_values(&ring, &system, near, 1, LAST);
    for (int64_t n = system.least[0] + 10 * system.period; n <= LAST; n += system.period) {
      const Number *terms = coefficients_at(near, 0, n);
      long double total = mpfr_get_ld(terms->real, MPFR_RNDN);
      long double mean = mpfr_get_ld(terms[1].real, MPFR_RNDN) / total;
      double variance = (double)(2 * mpfr_get_ld(terms[2].real, MPFR_RNDN) / total - mean * mean);
      g_assert_cmpfloat_with_epsilon(far[2 * n], (double)mean, 1e-10 * (double)mean);
      g_assert_cmpfloat_with_epsilon(far[2 * n + 1], variance, 1e-10 * variance);
    }
  }
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/series/certificates", test_certificates);
  g_test_add_func("/series/far-values", test_far);
  return g_test_run();
}
