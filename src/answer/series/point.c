/* From below, Newton's method rises to the least solution of a system without negative
 * coefficients (Etessami and Yannakakis, 2009). So a Jacobian of spectral radius 1 or more on the
 * way shows that z lies beyond the singularity. */
#include "answer/series/point.h"

constexpr int ROUNDING_BITS = 24;
constexpr int TEMPORARIES = 4;
constexpr int CRITICAL_BITS = 400;

/* Whether the summand's derivative in that factor can be other than 0. */
static bool has_slope(const SystemPoint *point, const Summand *s, size_t at) {
  return at < s->degree &&
         (!point->is_origin ||
          (s->size == 0 && (s->degree == 1 || point->system->least[s->factors[1 - at]] == 0)));
}

static SystemPoint lay_out(Ring *ring, const QuadraticSystem *system, bool is_origin) {
  SystemPoint point = {.ring = ring, .system = system, .is_origin = is_origin};
  g_autofree MatrixSpot *spots = g_new(MatrixSpot, 2 * system->summand_count);
  size_t spot_count = 0;
  for (const Summand *s = system->summands; s < system->summands + system->summand_count; s++) {
    for (size_t at = 0; at < 2; at++)
      if (has_slope(&point, s, at))
        spots[spot_count++] = (MatrixSpot){(uint32_t)s->unknown, (uint32_t)s->factors[at]};
  }
  point.plan = elimination_plan(ring->arena, &ring->work, system->count, spots, spot_count);
  point.weights = numbers_new(ring, system->summand_count);
  point.values = numbers_new(ring, system->count);
  point.jacobian = numbers_new(ring, point.plan.entry_count);
  point.scratch = numbers_new(ring, TEMPORARIES + 2 * system->count);
  return point;
}

SystemPoint point_new(Ring *ring, const QuadraticSystem *system) {
  return lay_out(ring, system, false);
}

SystemPoint point_at_origin(Ring *ring, const QuadraticSystem *system) {
  SystemPoint point = lay_out(ring, system, true);
  for (size_t k = 0; k < system->summand_count; k++)
    if (system->summands[k].size == 0)
      number_set_rational(ring, &point.weights[k], system->summands[k].weight);
  return point;
}

void point_place(const SystemPoint *point, mpfr_srcptr z) {
  for (size_t k = 0; k < point->system->summand_count; k++) {
    const Summand *summand = &point->system->summands[k];
    mpfr_ptr weight = point->weights[k].real;
    mpfr_pow_si(weight, z, summand->size, MPFR_RNDN);
    mpfr_mul_q(weight, weight, summand->weight, MPFR_RNDN);
  }
}

/* Sets the Jacobian, not yet eliminated, and returns the right sides. */
static Number *linearize(const SystemPoint *point) {
  Ring *ring = point->ring;
  size_t count = point->system->count;
  Number *one = point->scratch, *slope = one + 1, *sides = one + TEMPORARIES;
  number_set_integer(ring, one, 1);
  for (size_t k = 0; k < point->plan.entry_count; k++)
    number_set_integer(ring, &point->jacobian[k], 0);
  for (size_t k = 0; k < count; k++)
    number_set_integer(ring, &sides[k], 0);
  ring->work -= (int64_t)(2 * point->plan.entry_count);
  const uint32_t *entry = point->plan.entries;
  for (size_t k = 0; k < point->system->summand_count; k++) {
    const Summand *s = &point->system->summands[k];
    const Number *factors[2];
    for (size_t at = 0; at < 2; at++)
      factors[at] = at < s->degree ? &point->values[s->factors[at]] : one;
    for (size_t at = 0; at < 2; at++)
      if (has_slope(point, s, at))
        number_add_product(ring, &point->jacobian[*entry++], &point->weights[k], factors[1 - at]);
    number_set_integer(ring, slope, 0);
    number_add_product(ring, slope, &point->weights[k], factors[0]);
    number_add_product(ring, &sides[s->unknown], slope, factors[1]);
  }
  return sides;
}

static bool eliminate(const SystemPoint *point) {
  return !elimination_factor(&number_arithmetic, point->ring, &point->plan, point->jacobian) &&
         !ring_is_spent(point->ring);
}

void point_substitute(const SystemPoint *point, Number *b) {
  elimination_substitute(&number_arithmetic, point->ring, point->plan.spots, point->jacobian,
                         point->plan.entry_count, b);
}

bool point_verify(const SystemPoint *point) {
  if (ring_is_spent(point->ring))
    return false;
  const Number *sides = linearize(point);
  for (size_t k = 0; point->ring->bits == EXACT_BITS && k < point->system->count; k++)
    if (!mpq_equal(sides[k].exact, point->values[k].exact))
      return false;
  return eliminate(point);
}

static bool is_below(mpfr_srcptr small, mpfr_srcptr large, long bits) {
  return mpfr_zero_p(small) ||
         (!mpfr_zero_p(large) && mpfr_get_exp(small) < mpfr_get_exp(large) - bits);
}

bool point_solve(const SystemPoint *point) {
  Ring *ring = point->ring;
  size_t count = point->system->count;
  while (!ring_is_spent(ring)) {
    Number *step = linearize(point);
    bool settled = true;
    for (size_t k = 0; k < count; k++) {
      mpfr_sub(step[k].real, step[k].real, point->values[k].real, MPFR_RNDN);
      settled &= is_below(step[k].real, point->values[k].real, ring->bits - ROUNDING_BITS);
    }
    if (!eliminate(point))
      return false;
    if (settled)
      return true;
    point_substitute(point, step);
    for (size_t k = 0; k < count; k++)
      mpfr_add(point->values[k].real, point->values[k].real, step[k].real, MPFR_RNDN);
  }
  return false;
}

/* A summand is the product of e^(mark t) and its factors. Its term in t^order is added to
 * terms[order], but for the part that the Jacobian stands for. */
static void add_slope(const SystemPoint *point, size_t index, bool by_size, size_t order) {
  const Summand *s = &point->system->summands[index];
  Number *first = point->scratch + TEMPORARIES;
  mpfr_ptr mark = point->scratch->real, value = point->scratch[1].real;
  mpfr_ptr slope = point->scratch[2].real, curve = point->scratch[3].real;
  if (by_size)
    mpfr_set_si(mark, s->size, MPFR_RNDN);
  else
    mpfr_set_q(mark, s->cost, MPFR_RNDN);
  mpfr_set(value, point->weights[index].real, MPFR_RNDN);
  mpfr_mul(slope, value, mark, MPFR_RNDN);
  mpfr_mul(curve, slope, mark, MPFR_RNDN);
  mpfr_div_2ui(curve, curve, 1, MPFR_RNDN);
  for (size_t at = 0; at < s->degree; at++) {
    mpfr_srcptr factor = point->values[s->factors[at]].real, rise = first[s->factors[at]].real;
    mpfr_fmma(curve, curve, factor, slope, rise, MPFR_RNDN);
    mpfr_mul(slope, slope, factor, MPFR_RNDN);
    if (order == 2)
      mpfr_fma(slope, value, rise, slope, MPFR_RNDN);
    mpfr_mul(value, value, factor, MPFR_RNDN);
  }
  mpfr_ptr sum = first[(order - 1) * point->system->count + s->unknown].real;
  mpfr_add(sum, sum, order == 1 ? slope : curve, MPFR_RNDN);
  point->ring->work -= point->ring->bits / 2;
}

const Number *point_slopes(const SystemPoint *point, bool by_size) {
  size_t count = point->system->count;
  Number *slopes = point->scratch + TEMPORARIES;
  for (size_t k = 0; k < 2 * count; k++)
    number_set_integer(point->ring, &slopes[k], 0);
  for (size_t order = 1; order < ORDER_COUNT; order++) {
    for (size_t k = 0; k < point->system->summand_count; k++)
      add_slope(point, k, by_size, order);
    point_substitute(point, slopes + (order - 1) * count);
  }
  return slopes;
}

/* F'/F'', summed over the unknowns: it falls to 0 like the distance to the singularity. */
static void measure_distance(mpfr_ptr distance, mpfr_ptr sum, const SystemPoint *point) {
  const Number *slopes = point_slopes(point, true);
  mpfr_set_zero(distance, 1);
  mpfr_set_zero(sum, 1);
  for (size_t k = 0; k < point->system->count; k++) {
    mpfr_add(distance, distance, slopes[k].real, MPFR_RNDN);
    mpfr_add(sum, sum, slopes[point->system->count + k].real, MPFR_RNDN);
  }
  mpfr_div(distance, distance, sum, MPFR_RNDN);
}

static bool try_point(SystemPoint *known, SystemPoint *trial, mpfr_srcptr z) {
  for (size_t k = 0; k < known->system->count; k++)
    number_set(known->ring, &trial->values[k], &known->values[k]);
  point_place(trial, z);
  if (!point_solve(trial))
    return false;
  SystemPoint former = *known;
  *known = *trial;
  *trial = former;
  return true;
}

/* Secants of the distance aim at the singularity, and each step stops short of that by a share of
 * 2^-daring. Bisection takes over where they point outside the bracket. */
bool singularity_estimate(Singularity *singularity, Ring *ring, const QuadraticSystem *system,
                          long bits) {
  mpfr_ptr low = reals_new(ring, 7), high = low + 1, z = low + 2, gap = low + 3;
  mpfr_ptr distance = low + 4, former = low + 5, spare = low + 6;
  SystemPoint known = point_new(ring, system), trial = point_new(ring, system);
  mpfr_set_inf(high, 1);
  mpfr_set_nan(distance);
  mpfr_set_nan(gap);
  for (long daring = 1; system->greatest == INT64_MAX && !ring_is_spent(ring);) {
    mpfr_sub(spare, high, low, MPFR_RNDN);
    if (mpfr_number_p(high) && is_below(spare, low, bits)) {
      *singularity = (Singularity){low, known};
      return true;
    }
    bool aimed = mpfr_regular_p(gap) && mpfr_sgn(gap) > 0 && mpfr_less_p(gap, spare) &&
                 (mpfr_number_p(high) || mpfr_less_p(gap, low));
    if (aimed && is_below(gap, low, bits + 2)) {
      mpfr_mul_2si(z, low, -bits - 2, MPFR_RNDN);
    } else if (aimed) {
      long room = bits + 8 + mpfr_get_exp(gap) - mpfr_get_exp(low);
      mpfr_mul_2si(z, gap, -MIN(daring, room), MPFR_RNDN);
      mpfr_sub(z, gap, z, MPFR_RNDN);
    } else if (mpfr_number_p(high)) {
      mpfr_mul_d(z, spare, 0.49, MPFR_RNDN); /* not 1/2, which would hit simple fractions */
    } else {
      mpfr_add_d(z, low, 0.49, MPFR_RNDN);
    }
    mpfr_add(z, low, z, MPFR_RNDN);
    if (!try_point(&known, &trial, z)) {
      mpfr_set(high, z, MPFR_RNDN);
      mpfr_sub(spare, high, low, MPFR_RNDN);
      daring = MAX(daring / 2, 1);
      continue;
    }
    mpfr_swap(former, distance);
    measure_distance(distance, spare, &known);
    mpfr_sub(gap, z, low, MPFR_RNDN);
    mpfr_sub(spare, former, distance, MPFR_RNDN);
    mpfr_div(gap, gap, spare, MPFR_RNDN);
    mpfr_mul(gap, gap, distance, MPFR_RNDN);
    mpfr_set(low, z, MPFR_RNDN);
    daring += aimed ? daring / 8 + 1 : 0;
  }
  return false;
}

bool singularity_find(Singularity *singularity, Ring *ring, const QuadraticSystem *system) {
  return singularity_estimate(singularity, ring, system, RADIUS_BITS);
}

/* A branching process dies out surely unless its mean matrix has a spectral radius above 1. */
mpfr_srcptr total_probability(Ring *ring, const QuadraticSystem *system) {
  SystemPoint point = point_new(ring, system);
  mpfr_ptr one = reals_new(ring, 2), loss = one + 1;
  mpfr_set_ui(one, 1, MPFR_RNDN);
  point_place(&point, one);
  for (size_t k = 0; k < system->count; k++)
    number_set_integer(ring, &point.values[k], 1);
  for (size_t k = 0; k < system->summand_count; k++) {
    mpfr_div_2ui(loss, point.weights[k].real, CRITICAL_BITS, MPFR_RNDN);
    mpfr_sub(point.weights[k].real, point.weights[k].real, loss, MPFR_RNDN);
  }
  if (!system->leaks && point_verify(&point))
    return one;
  point = point_new(ring, system);
  point_place(&point, one);
  return point_solve(&point) ? point.values->real : nullptr;
}
