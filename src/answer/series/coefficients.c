#include "answer/series/coefficients.h"

#include "answer/series/constant.h"
#include "answer/series/recurrence.h"

constexpr int ORIGIN_WORK = 500000000;

struct Coefficients {
  Ring *ring;
  const QuadraticSystem *system;
  int64_t deduction; /* by which unknown 0 is ahead in `system` and in the rows */
  SystemPoint origin;
  Number **rows; /* by size, then by unknown and order */
  size_t count;
  Recurrence recurrence;
};

const Number *coefficients_at(const Coefficients *coefficients, size_t unknown, int64_t n) {
  return coefficients->rows[unknown ? n : n + coefficients->deduction] + unknown * ORDER_COUNT;
}

const SystemPoint *coefficients_origin(const Coefficients *coefficients) {
  return &coefficients->origin;
}

static bool find_origin(const SystemPoint *origin) {
  const QuadraticSystem *system = origin->system;
  g_autoptr(Arena) scratch = arena_new();
  Ring fine = {scratch, POINT_BITS, ORIGIN_WORK};
  SystemPoint point = point_at_origin(&fine, system);
  if (!point_solve(&point)) {
    origin->ring->work = ring_is_spent(&fine) ? -1 : origin->ring->work;
    return false;
  }
  for (size_t k = 0; k < system->count; k++)
    if (origin->ring->bits)
      number_set(origin->ring, &origin->values[k], &point.values[k]);
    else if (!constant_as_rational(origin->values[k].exact, point.values[k].real, RADIUS_BITS))
      return false;
  /* Newton's method also settles on a double root, where the words of size 0 are critical. */
  for (size_t k = 0; k < system->count; k++)
    if (mpfr_cmp_ui_2exp(point.jacobian[point.plan.pivots[k].diagonal].real, 1,
                         COEFFICIENT_BITS / 2) > 0)
      return false;
  return point_verify(origin);
}

/* Only the least size of unknown 0 is left wrong, and no product holds that unknown. */
static const QuadraticSystem *without_deduction(Arena *arena, const QuadraticSystem *given,
                                                int64_t deduction) {
  QuadraticSystem *system = ARENA_NEW(arena, QuadraticSystem);
  *system = *given;
  system->summands = ARENA_ARRAY(arena, Summand, given->summand_count);
  for (size_t k = 0; k < given->summand_count; k++) {
    system->summands[k] = given->summands[k];
    system->summands[k].size += given->summands[k].unknown ? 0 : deduction;
  }
  return system;
}

static const Number *marks_of(Ring *ring, const QuadraticSystem *system) {
  Number *marks = numbers_new(ring, system->summand_count * ORDER_COUNT);
  mpq_ptr mark = arena_rationals(ring->arena, 1);
  for (size_t k = 0; k < system->summand_count; k++) {
    mpq_set(mark, system->summands[k].weight);
    for (size_t order = 0; order < ORDER_COUNT; order++) {
      number_set_rational(ring, &marks[k * ORDER_COUNT + order], mark);
      mpq_mul(mark, mark, system->summands[k].cost);
      mpq_div_2exp(mark, mark, order);
    }
  }
  return marks;
}

Coefficients *coefficients_new(Ring *ring, const QuadraticSystem *system) {
  int64_t deduction = quadratic_deduction(system);
  system = without_deduction(ring->arena, system, deduction);
  Coefficients *all = ARENA_NEW(ring->arena, Coefficients);
  *all = (Coefficients){.ring = ring,
                        .system = system,
                        .deduction = deduction,
                        .origin = point_at_origin(ring, system)};
  Number *one = numbers_new(ring, ORDER_COUNT);
  number_set_integer(ring, one, 1);
  all->recurrence = (Recurrence){.system = system,
                                 .context = ring,
                                 .series = all,
                                 .spots = all->origin.plan.spots,
                                 .jacobian = all->origin.jacobian,
                                 .entry_count = all->origin.plan.entry_count,
                                 .zero = one + 1,
                                 .one = one,
                                 .marks = marks_of(ring, system),
                                 .inner = numbers_new(ring, system->summand_count * ORDER_COUNT),
                                 .sides = numbers_new(ring, system->count * ORDER_COUNT),
                                 .product = numbers_new(ring, ORDER_COUNT)};
  return find_origin(&all->origin) ? all : nullptr;
}

static void set(void *ring, void *a, const void *value) { number_set(ring, a, value); }

static void add_term(void *ring, void *sum, const void *a, const void *b, size_t order) {
  for (size_t j = 0; j <= order; j++)
    number_add_product(ring, sum, (const Number *)a + j, (const Number *)b + order - j);
}

static void *jet_at(const void *all, size_t unknown, int64_t n) {
  return ((const Coefficients *)all)->rows[n] + unknown * ORDER_COUNT;
}

/* The product of two factors at size n, from their positive sizes. */
static void convolve(const Coefficients *all, Number *sum, const size_t factors[2], int64_t n) {
  const QuadraticSystem *system = all->system;
  int64_t first = system->least[factors[0]], last = n - system->least[factors[1]];
  for (size_t order = 0; order < ORDER_COUNT; order++)
    number_set_integer(all->ring, sum + order, 0);
  if ((last - first) % system->period != 0)
    return;
  for (int64_t k = first ? first : system->period; k <= MIN(last, n - 1); k += system->period)
    for (size_t order = 0; order < ORDER_COUNT; order++)
      add_term(all->ring, sum + order, jet_at(all, factors[0], k), jet_at(all, factors[1], n - k),
               order);
}

static void add_size(Coefficients *all) {
  static const JetArithmetic jets = {&number_arithmetic, ORDER_COUNT, set, add_term, jet_at};
  const QuadraticSystem *system = all->system;
  int64_t n = (int64_t)all->count;
  Number *row = numbers_new(all->ring, system->count * ORDER_COUNT), *inner = all->recurrence.inner;
  *ARENA_PUSH(all->ring->arena, all->rows, all->count) = row;
  for (size_t k = 0; n == 0 && k < system->count; k++)
    number_set(all->ring, row + k * ORDER_COUNT, &all->origin.values[k]);
  for (size_t k = 0; k < system->summand_count; k++)
    if (system->summands[k].degree == 2)
      convolve(all, inner + k * ORDER_COUNT, system->summands[k].factors,
               n - system->summands[k].size);
  recurrence_step(&jets, &all->recurrence, n);
}

bool coefficients_reach(Coefficients *coefficients, int64_t n) {
  n += coefficients->deduction;
  while ((int64_t)coefficients->count <= n && !ring_is_spent(coefficients->ring))
    add_size(coefficients);
  return (int64_t)coefficients->count > n;
}
