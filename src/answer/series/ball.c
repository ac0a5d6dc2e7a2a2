/* The sums of the series are the least solution of x = P(z, x), where P has no negative
 * coefficient. Inside the radius, the Jacobian J has a spectral radius below 1 there. */
#include "answer/series/ball.h"

#include <flint/fmpz_poly_factor.h>

constexpr int MARGIN_BITS = POINT_BITS - 56;
constexpr int STEP_LIMIT = 40;

typedef struct {
  const QuadraticSystem *system;
  const EliminationPlan *plan;
  arb_ptr weights, matrix, excess, spare; /* the matrix is J, and the excess P(z, x) - x */
} BallSystem;

static BallSystem balls_place(const SystemPoint *point, mpfr_srcptr z) {
  const QuadraticSystem *system = point->system;
  Arena *arena = point->ring->arena;
  BallSystem all = {system,
                    &point->plan,
                    balls_new(arena, system->summand_count),
                    balls_new(arena, point->plan.entry_count),
                    balls_new(arena, system->count),
                    balls_new(arena, 1)};
  fmpq_t weight;
  fmpq_init(weight);
  for (size_t k = 0; k < system->summand_count; k++) {
    arf_set_mpfr(arb_midref(all.weights + k), z);
    arb_pow_fmpz(all.weights + k, all.weights + k, (fmpz_t){system->summands[k].size}, POINT_BITS);
    fmpq_set_mpq(weight, system->summands[k].weight);
    arb_set_fmpq(all.spare, weight, POINT_BITS);
    arb_mul(all.weights + k, all.weights + k, all.spare, POINT_BITS);
  }
  fmpq_clear(weight);
  return all;
}

static void balls_linearize(const BallSystem *all, arb_srcptr x) {
  _arb_vec_zero(all->matrix, (slong)all->plan->entry_count);
  _arb_vec_neg(all->excess, x, (slong)all->system->count);
  const uint32_t *entries = all->plan->entries;
  for (size_t k = 0; k < all->system->summand_count; k++) {
    const Summand *s = &all->system->summands[k];
    arb_set(all->spare, all->weights + k);
    for (size_t at = 0; at < s->degree && at < 2; at++) {
      arb_ptr entry = all->matrix + *entries++;
      if (s->degree == 2)
        arb_addmul(entry, all->weights + k, x + s->factors[1 - at], POINT_BITS);
      else
        arb_add(entry, entry, all->weights + k, POINT_BITS);
      arb_mul(all->spare, all->spare, x + s->factors[at], POINT_BITS);
    }
    arb_add(all->excess + s->unknown, all->excess + s->unknown, all->spare, POINT_BITS);
  }
}

static void multiply([[maybe_unused]] void *context, void *a, const void *factor) {
  arb_mul(a, a, factor, POINT_BITS);
}

static void add_product([[maybe_unused]] void *context, void *sum, const void *a, const void *b) {
  arb_addmul(sum, a, b, POINT_BITS);
}

/* Leaves 1 - a where that is not surely positive. */
static bool sum_powers([[maybe_unused]] void *context, void *a) {
  arb_sub_ui(a, a, 1, POINT_BITS);
  arb_neg(a, a);
  if (!arb_is_positive(a))
    return false;
  arb_inv(a, a, POINT_BITS);
  return true;
}

/* Turns the excess into Newton's step. Returns the first pivot of I - J that is not surely
 * positive, or null. */
static arb_srcptr balls_step(const BallSystem *all) {
  static const Arithmetic balls = {sizeof(arb_struct), multiply, add_product, sum_powers};
  arb_srcptr pivot = elimination_factor(&balls, nullptr, all->plan, all->matrix);
  if (!pivot)
    elimination_substitute(&balls, nullptr, all->plan->spots, all->matrix, all->plan->entry_count,
                           all->excess);
  return pivot;
}

/* If P lowers `above`, the least solution lies under it. If P also contracts there, that solution
 * is the only one under it, and so lies over any `below` that P raises. */
arb_srcptr ball_values(const SystemPoint *point, mpfr_srcptr z) {
  size_t count = point->system->count;
  BallSystem all = balls_place(point, z);
  Number *margins = numbers_new(point->ring, count);
  for (size_t k = 0; k < count; k++)
    mpfr_div_2ui(margins[k].real, point->values[k].real, MARGIN_BITS, MPFR_RNDN);
  point_substitute(point, margins);
  arb_ptr below = balls_new(point->ring->arena, 2 * count), above = below + count;
  MPFR_DECL_INIT(bound, POINT_BITS);
  bool proved = true;
  for (arb_ptr x = below; x <= above; x += count) {
    for (size_t k = 0; k < count; k++) {
      (x == below ? mpfr_sub : mpfr_add)(bound, point->values[k].real, margins[k].real, MPFR_RNDN);
      arf_set_mpfr(arb_midref(x + k), bound);
    }
    balls_linearize(&all, x);
    for (size_t k = 0; k < count; k++)
      proved &= x == below ? arb_is_positive(all.excess + k) && arb_is_positive(x + k)
                           : arb_is_negative(all.excess + k) && arb_gt(x + k, below + k);
  }
  for (size_t k = 0; k < count; k++)
    arb_union(below + k, below + k, above + k, POINT_BITS);
  return proved && !balls_step(&all) ? below : nullptr;
}

/* Were `high` inside the radius, Newton's steps from below would stay below the solution, and
 * every pivot would be positive. */
arb_srcptr ball_radius(const SystemPoint *point, arb_srcptr values, mpfr_srcptr low,
                       mpfr_srcptr high) {
  size_t count = point->system->count;
  BallSystem all = balls_place(point, high);
  arb_ptr x = balls_new(point->ring->arena, count + 1), radius = x + count;
  /* Unknown 0 stays out: it is in no product, and may fall with z if the marker subtracts. */
  for (size_t k = 1; k < count; k++)
    arb_get_lbound_arf(arb_midref(x + k), values + k, POINT_BITS);
  arb_srcptr pivot = nullptr;
  for (size_t step = 0; !pivot && step < STEP_LIMIT; step++) {
    balls_linearize(&all, x);
    pivot = balls_step(&all);
    for (size_t k = 1; !pivot && k < count; k++) {
      arb_add(all.spare, x + k, all.excess + k, POINT_BITS);
      arb_get_lbound_arf(arb_midref(radius), all.spare, POINT_BITS);
      arf_max(arb_midref(x + k), arb_midref(x + k), arb_midref(radius));
    }
  }
  arb_set_interval_mpfr(radius, low, high, POINT_BITS);
  return pivot && arb_is_nonpositive(pivot) ? radius : nullptr;
}

static void release_polynomial(gpointer polynomial) { fmpz_poly_clear(polynomial); }

static bool may_vanish(const fmpz_poly_t polynomial, arb_srcptr ball) {
  arb_t value;
  arb_init(value);
  arb_fmpz_poly_evaluate_arb(value, polynomial, ball, POINT_BITS);
  bool may = arb_contains_zero(value);
  arb_clear(value);
  return may;
}

const fmpz_poly_struct *ball_isolate(Arena *arena, arb_srcptr ball, const fmpq_poly_t eliminant) {
  fmpz_poly_struct *minimal = ARENA_NEW(arena, fmpz_poly_struct);
  fmpz_poly_init(minimal);
  arena_own(arena, minimal, release_polynomial);
  fmpq_poly_get_numerator(minimal, eliminant);
  fmpz_poly_factor_t factors;
  fmpz_poly_factor_init(factors);
  fmpz_poly_factor(factors, minimal);
  size_t found = 0;
  for (fmpz_poly_struct *factor = factors->p; factor < factors->p + factors->num; factor++)
    if (may_vanish(factor, ball)) {
      fmpz_poly_primitive_part(minimal, factor);
      fmpz_poly_derivative(factor, factor);
      found += may_vanish(factor, ball) ? 2 : 1;
    }
  fmpz_poly_factor_clear(factors);
  return found == 1 ? minimal : nullptr;
}
