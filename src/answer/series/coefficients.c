/* A coefficient is linear in those of the same size and order, through rules that add no size.
 * The matrix is always the Jacobian at z = 0, and the rest is found with those taken as zero. */
#include "answer/series/coefficients.h"

#include "answer/series/constant.h"

constexpr int ORIGIN_WORK = 500000000;

struct Coefficients {
  Ring *ring;
  const QuadraticSystem *system;
  int64_t deduction; /* by which unknown 0 is ahead in `system` and in the rows */
  SystemPoint origin;
  Number **rows; /* by size, then by unknown and order */
  size_t count;
  /* By summand and order: the terms of weight*e^(cost t), and of its factors' product. */
  Number *marks, *products;
  Number *sides;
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

Coefficients *coefficients_new(Ring *ring, const QuadraticSystem *system) {
  int64_t deduction = quadratic_deduction(system);
  system = without_deduction(ring->arena, system, deduction);
  Coefficients *coefficients = ARENA_NEW(ring->arena, Coefficients);
  *coefficients = (Coefficients){.ring = ring,
                                 .system = system,
                                 .deduction = deduction,
                                 .origin = point_at_origin(ring, system),
                                 .marks = numbers_new(ring, system->summand_count * ORDER_COUNT),
                                 .products = numbers_new(ring, system->summand_count * ORDER_COUNT),
                                 .sides = numbers_new(ring, system->count)};
  mpq_ptr mark = arena_rationals(ring->arena, 1);
  for (size_t k = 0; k < system->summand_count; k++) {
    mpq_set(mark, system->summands[k].weight);
    for (size_t order = 0; order < ORDER_COUNT; order++) {
      number_set_rational(ring, &coefficients->marks[k * ORDER_COUNT + order], mark);
      mpq_mul(mark, mark, system->summands[k].cost);
      mpq_div_2exp(mark, mark, order);
    }
  }
  return find_origin(&coefficients->origin) ? coefficients : nullptr;
}

/* The coefficient of z^n t^order in the product of a summand's factors. */
static void convolve(const Coefficients *all, Number *sum, const Summand *s, int64_t n,
                     size_t order) {
  const QuadraticSystem *system = all->system;
  number_set_integer(all->ring, sum, s->degree == 0 && n == 0 && order == 0);
  if (s->degree == 1 && n >= 0)
    number_set(all->ring, sum, coefficients_at(all, s->factors[0], n) + order);
  if (s->degree < 2)
    return;
  int64_t first = system->least[s->factors[0]], last = n - system->least[s->factors[1]];
  if ((last - first) % system->period != 0)
    return;
  for (int64_t k = first; k <= last; k += system->period) {
    const Number *a = coefficients_at(all, s->factors[0], k);
    const Number *b = coefficients_at(all, s->factors[1], n - k);
    for (size_t j = 0; j <= order; j++)
      number_add_product(all->ring, sum, a + j, b + order - j);
  }
}

/* Adds to the products what the coefficients that were just found contribute. */
static void complete_products(const Coefficients *all, int64_t n, size_t order) {
  for (size_t k = 0; k < all->system->summand_count; k++) {
    const Summand *s = &all->system->summands[k];
    Number *product = &all->products[k * ORDER_COUNT + order];
    if (s->size == 0 && (s->degree == 1 || n == 0))
      convolve(all, product, s, n, order);
    else if (s->size == 0 && s->degree == 2)
      for (size_t at = 0; at < 2; at++)
        number_add_product(all->ring, product, coefficients_at(all, s->factors[at], n) + order,
                           coefficients_at(all, s->factors[1 - at], 0));
  }
}

static void find_order(const Coefficients *all, int64_t n, size_t order) {
  const QuadraticSystem *system = all->system;
  Ring *ring = all->ring;
  for (size_t k = 0; k < system->count; k++)
    number_set_integer(ring, &all->sides[k], 0);
  for (size_t k = 0; k < system->summand_count; k++) {
    const Summand *s = &system->summands[k];
    Number *products = all->products + k * ORDER_COUNT;
    convolve(all, products + order, s, n - s->size, order);
    for (size_t j = 0; j <= order; j++)
      number_add_product(ring, &all->sides[s->unknown], all->marks + k * ORDER_COUNT + j,
                         products + order - j);
  }
  matrix_substitute(ring, &all->origin.plan, all->origin.jacobian, all->sides);
  const Number *found = n == 0 && order == 0 ? all->origin.values : all->sides;
  for (size_t k = 0; k < system->count; k++)
    number_set(ring, &all->rows[n][k * ORDER_COUNT + order], &found[k]);
  complete_products(all, n, order);
}

bool coefficients_reach(Coefficients *coefficients, int64_t n) {
  Ring *ring = coefficients->ring;
  n += coefficients->deduction;
  while ((int64_t)coefficients->count <= n && !ring_is_spent(ring)) {
    Number *row = numbers_new(ring, coefficients->system->count * ORDER_COUNT);
    *ARENA_PUSH(ring->arena, coefficients->rows, coefficients->count) = row;
    for (size_t order = 0; order < ORDER_COUNT; order++)
      find_order(coefficients, (int64_t)coefficients->count - 1, order);
  }
  return (int64_t)coefficients->count > n;
}
