#include "answer/series/moments.h"

#include "answer/series/closed.h"
#include "answer/series/far.h"

#include <math.h>

constexpr int EXACT_SIZE_LIMIT = 400;
constexpr int NEAR_SIZE = 1000; /* beyond it, doubles are tried before 160 bits */
constexpr int SOUND_BITS = 64;  /* that a difference must keep, with what rounding has spoilt */
constexpr int SLOPE_SIZE = 96;  /* at which the mean's slope is measured */

MomentTable *moments_new(Arena *arena, const QuadraticSystem *system, bool is_linear, int64_t work,
                         int64_t share, const char **reason) {
  MomentTable *table = ARENA_NEW(arena, MomentTable);
  *table = (MomentTable){.system = system,
                         .is_linear = is_linear,
                         .work = work,
                         .exact_ring = {arena, EXACT_BITS, work},
                         .real_ring = {arena, COEFFICIENT_BITS, 2 * work},
                         .fine_ring = {arena, POINT_BITS, 2 * work},
                         .exact_reach = -1,
                         .real_reach = -1,
                         .far_limit = MIN(far_limit(system) / share, SIZED_DIRECT_LIMIT)};
  table->real = coefficients_new(&table->real_ring, system);
  if (!table->real) {
    *reason =
        ring_is_spent(&table->real_ring)
            ? "the rules that add nothing to the size pass the budget of work"
            : "rules that add nothing to the size can repeat so often that the mean is infinite";
    return nullptr;
  }
  table->exact = coefficients_new(&table->exact_ring, system);
  return table;
}

bool moments_reach_exact(MomentTable *table, int64_t n) {
  while (table->exact && table->exact_reach < MIN(n, EXACT_SIZE_LIMIT) &&
         coefficients_reach(table->exact, table->exact_reach + 1))
    table->exact_reach++;
  return table->exact_reach >= n;
}

bool moments_reach(MomentTable *table, int64_t n) {
  while (table->real_reach < MIN(n, SIZED_DIRECT_LIMIT) &&
         coefficients_reach(table->real, table->real_reach + 1))
    table->real_reach++;
  return table->real_reach >= n;
}

/* The largest magnitude of a summand's cost if they have both signs, and so can cancel; else 0. */
static double opposed_cost(const QuadraticSystem *system) {
  double least = 0, most = 0;
  for (size_t k = 0; k < system->summand_count; k++) {
    least = fmin(least, rational_value(system->summands[k].cost));
    most = fmax(most, rational_value(system->summands[k].cost));
  }
  return least < 0 && most > 0 ? fmax(most, -least) : 0;
}

/* From a size's coefficients, whose weight is not 0. Returns false if a value is lost in rounding,
 * and then makes it 0. */
static bool read_values(const MomentTable *table, const Number *terms, int64_t n, mpfr_ptr mean,
                        mpfr_ptr variance) {
  long spare = MIN(mpfr_get_prec(terms->real), RADIUS_BITS) - SOUND_BITS;
  MPFR_DECL_INIT(first, POINT_BITS);
  MPFR_DECL_INIT(second, POINT_BITS);
  MPFR_DECL_INIT(noise, COEFFICIENT_BITS);
  mpfr_div(first, terms[1].real, terms->real, MPFR_RNDN);
  mpfr_div(second, terms[2].real, terms->real, MPFR_RNDN);
  mpfr_mul_2ui(second, second, 1, MPFR_RNDN);
  mpfr_set(mean, first, MPFR_RNDN);
  mpfr_fms(variance, first, first, second, MPFR_RNDN);
  mpfr_neg(variance, variance, MPFR_RNDN);
  double opposed = opposed_cost(table->system) * (double)(n + 1);
  mpfr_set_d(noise, opposed, MPFR_RNDN);
  mpfr_div_2si(noise, noise, spare, MPFR_RNDN);
  bool mean_is_lost = mpfr_cmpabs(mean, noise) < 0;
  mpfr_mul_d(noise, noise, opposed, MPFR_RNDN);
  mpfr_div_2si(second, second, spare, MPFR_RNDN);
  mpfr_max(noise, noise, second, MPFR_RNDN);
  bool variance_is_lost = mpfr_less_p(variance, noise);
  if (mean_is_lost)
    mpfr_set_zero(mean, 1);
  if (variance_is_lost || mpfr_zero_p(variance))
    mpfr_set_zero(variance, 1);
  return !mean_is_lost && !variance_is_lost;
}

bool moments_read(const MomentTable *table, int64_t n, mpfr_ptr mean, mpfr_ptr variance) {
  if (n > table->real_reach) {
    mpfr_set_d(mean, table->far[2 * n], MPFR_RNDN);
    mpfr_set_d(variance, table->far[2 * n + 1], MPFR_RNDN);
    return true;
  }
  const Number *terms = coefficients_at(table->real, 0, n);
  if (!mpfr_zero_p(terms->real))
    read_values(table, terms, n, mean, variance);
  return !mpfr_zero_p(terms->real);
}

/* The mean's rise for each unit of size, among the last sizes that are known. */
static double mean_slope(const MomentTable *table) {
  MPFR_DECL_INIT(mean, COEFFICIENT_BITS);
  MPFR_DECL_INIT(variance, COEFFICIENT_BITS);
  for (int64_t n = table->real_reach; n > 0; n--)
    if (moments_read(table, n, mean, variance))
      return mpfr_get_d(mean, MPFR_RNDN) / (double)n;
  return 0;
}

/* Goes well past n, so that ever larger sizes do not each start again. */
bool moments_reach_far(MomentTable *table, int64_t n) {
  int64_t limit = table->far_limit;
  if (n <= table->far_reach || n > limit)
    return table->far && n <= limit;
  moments_reach(table, quadratic_round_up(table->system, SLOPE_SIZE));
  Ring ring = {table->real_ring.arena, COEFFICIENT_BITS, table->work};
  table->far_reach = MIN(MAX(n + n / 8, 4 * table->far_reach), limit);
  table->far = table->real_reach < 0 ? nullptr
                                     : far_values(&ring, table->system, table->real,
                                                  mean_slope(table), table->far_reach);
  return table->far != nullptr;
}

/* Sets the values at a size that has been reached and has a word, unless rounding hides them. What
 * cancels even in the fine ring is taken for 0. */
static void read_near(MomentTable *table, SizedValue *value, bool insist) {
  int64_t n = value->n;
  MPFR_DECL_INIT(mean, COEFFICIENT_BITS);
  MPFR_DECL_INIT(variance, COEFFICIENT_BITS);
  if (!read_values(table, coefficients_at(table->real, 0, n), n, mean, variance) &&
      !table->is_linear) {
    if (isnan(value->mean) && !mpfr_zero_p(mean))
      value->mean = mpfr_get_d(mean, MPFR_RNDN);
    if (!insist || !isnan(value->mean + value->variance))
      return;
    table->fine = table->fine ? table->fine : coefficients_new(&table->fine_ring, table->system);
    if (!table->fine || !coefficients_reach(table->fine, n))
      return;
    read_values(table, coefficients_at(table->fine, 0, n), n, mean, variance);
  }
  value->mean = mpfr_get_d(mean, MPFR_RNDN);
  value->variance = mpfr_get_d(variance, MPFR_RNDN);
}

bool moments_improve(MomentTable *table, SizedValue *value, bool insist) {
  int64_t n = value->n;
  if (n <= table->exact_reach) {
    const Number *terms = coefficients_at(table->exact, 0, n);
    if (mpq_sgn(terms->exact) == 0)
      return false;
    mpq_ptr statistics = arena_rationals(table->real_ring.arena, 2);
    closed_values(statistics, terms);
    *value = (SizedValue){n,
                          rational_value(statistics),
                          rational_value(statistics + 1),
                          nullptr,
                          false,
                          terms->exact,
                          statistics,
                          statistics + 1};
    return true;
  }
  double mean = value->mean, variance = value->variance;
  if (insist && isnan(mean + variance) && n > MAX(table->real_reach, NEAR_SIZE))
    moments_reach_far(table, n);
  if (table->far && n <= table->far_reach) {
    mean = isnan(mean) ? table->far[2 * n] : mean;
    variance = isnan(variance) ? table->far[2 * n + 1] : variance;
  }
  bool wanted = insist && isnan(mean + variance) && n <= SIZED_DIRECT_LIMIT;
  value->mean = mean;
  value->variance = variance;
  if (n > table->real_reach && !(wanted && moments_reach(table, n)))
    return true;
  bool has_word = !mpfr_zero_p(coefficients_at(table->real, 0, n)->real);
  if (has_word)
    read_near(table, value, insist);

  return has_word;
}

const char *moments_shortfall(const MomentTable *table, int64_t n) {
  if (n > SIZED_DIRECT_LIMIT)
    return "without a formula, sizes go up to 100000";
  if (n <= table->real_reach)
    return "a value is 0 or nearly so, and telling which passes the budget of work";
  if (table->far && n <= table->far_reach)
    return arena_format(table->real_ring.arena,
                        "rounding hides this size's values, or it has probability 0; more digits "
                        "reach n = %" G_GINT64_FORMAT,
                        table->real_reach);
  return arena_format(table->real_ring.arena, "the budget of work ends by n = %" G_GINT64_FORMAT,
                      MAX(table->real_reach, n > table->far_limit ? table->far_limit : 0));
}
