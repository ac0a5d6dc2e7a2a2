#include "answer/sample/tables.h"

#include "answer/series/point.h"
#include "answer/series/recurrence.h"

#include <inttypes.h>

constexpr int CELL_LIMIT = 30000000;
constexpr int ORIGIN_WORK = 1000000000;
constexpr int64_t slow_work_limit = 2000000000;
constexpr int64_t step_limit = 2000000000;

static inline void multiply([[maybe_unused]] void *context, void *a, const void *factor) {
  ScaledDouble *number = a, product = scaled_product(*number, *(const ScaledDouble *)factor);
  *number = scaled_new(product.fraction, product.exponent);
}

static inline void add_product([[maybe_unused]] void *context, void *sum, const void *a,
                               const void *b) {
  ScaledDouble *number = sum,
               product = scaled_product(*(const ScaledDouble *)a, *(const ScaledDouble *)b);
  if (product.fraction != 0)
    *number = scaled_sum(*number, product);
}

static inline void set([[maybe_unused]] void *context, void *a, const void *value) {
  *(ScaledDouble *)a = *(const ScaledDouble *)value;
}

static inline void add_term([[maybe_unused]] void *context, void *sum, const void *a, const void *b,
                            [[maybe_unused]] size_t order) {
  add_product(nullptr, sum, a, b);
}

static inline void *jet_at(const void *series, size_t unknown, int64_t n) {
  return ((const ScaledSeries *)series)[unknown].terms + n;
}

static const Arithmetic scaled_doubles = {sizeof(ScaledDouble), multiply, add_product, nullptr};
static const JetArithmetic jets = {&scaled_doubles, 1, set, add_term, jet_at};

static ScaledDouble scaled_of(mpfr_srcptr real) {
  long exponent = 0;
  double fraction = mpfr_get_d_2exp(&exponent, real, MPFR_RNDN);
  return scaled_new(fraction, exponent);
}

/* Sets the weights and the terms of size 0. Of the Jacobian it keeps what changes anything. */
static bool start(Recurrence *recurrence, Arena *arena, const SizeTables *tables,
                  const QuadraticSystem *system) {
  static const ScaledDouble zero = {0, ZERO_EXPONENT}, one = {1, 0};
  g_autoptr(Arena) scratch = arena_new();
  Ring ring = {scratch, COEFFICIENT_BITS, ORIGIN_WORK};
  SystemPoint origin = point_at_origin(&ring, system);
  mpfr_ptr weight = reals_new(&ring, 1);
  if (!point_solve(&origin))
    return false;
  for (size_t k = 0; k < system->summand_count; k++) {
    mpfr_set_q(weight, system->summands[k].weight, MPFR_RNDN);
    tables->weights[k] = scaled_of(weight);
  }
  for (size_t k = 0; k < system->count; k++) {
    tables->unknowns[k].terms[0] = system->least[k] ? zero : scaled_of(origin.values[k].real);
    terms_note(&tables->unknowns[k], 0);
  }
  MatrixSpot *spots = ARENA_ARRAY(arena, MatrixSpot, origin.plan.entry_count);
  ScaledDouble *jacobian = ARENA_ARRAY(arena, ScaledDouble, origin.plan.entry_count);
  size_t count = 0;
  for (size_t k = 0; k < origin.plan.entry_count; k++) {
    spots[count] = origin.plan.spots[k];
    jacobian[count] = scaled_of(origin.jacobian[k].real);
    count += mpfr_cmp_ui(origin.jacobian[k].real, spots[count].row == spots[count].column) != 0;
  }
  *recurrence = (Recurrence){.system = system,
                             .series = tables->unknowns,
                             .spots = spots,
                             .jacobian = jacobian,
                             .entry_count = count,
                             .zero = &zero,
                             .one = &one,
                             .marks = tables->weights,
                             .inner = ARENA_ARRAY(arena, ScaledDouble, system->summand_count),
                             .sides = ARENA_ARRAY(arena, ScaledDouble, system->count),
                             .product = ARENA_NEW(arena, ScaledDouble)};
  return true;
}

/* Returns the greatest size within the limits of work, which may be more than the horizon. */
static int64_t fill_sizes(Recurrence recurrence, Arena *arena, const SizeTables *tables,
                          int64_t horizon) {
  const QuadraticSystem *system = recurrence.system;
  Multiplier *multiplier = multiplier_new(arena, horizon);
  RelaxedProduct **products = ARENA_ARRAY(arena, RelaxedProduct *, system->summand_count);
  for (size_t k = 0; k < system->summand_count; k++) {
    const Summand *s = &system->summands[k];
    if (s->degree == 2)
      products[k] = product_new(arena, multiplier, &tables->unknowns[s->factors[0]],
                                &tables->unknowns[s->factors[1]]);
  }
  ScaledDouble *inner = recurrence.inner;
  int64_t reach = step_limit / (int64_t)(system->summand_count + recurrence.entry_count);
  for (int64_t n = 1; n <= horizon && horizon <= reach; n++) {
    for (size_t k = 0; k < system->summand_count; k++)
      if (products[k])
        inner[k] = product_term(products[k], n);
    recurrence_step(&jets, &recurrence, n);
    for (size_t k = 0; k < system->count; k++)
      terms_note(&tables->unknowns[k], n);
    reach = multiplier_slow_work(multiplier) > slow_work_limit ? n : reach;
  }
  return reach;
}

static bool fill(Arena *arena, SizeTables *tables, const QuadraticSystem *system, int64_t horizon,
                 Fault *fault) {
  if (system->count > QUADRATIC_UNKNOWN_LIMIT)
    return fault_set(fault, STATUS_MISTAKE, NO_SPAN,
                     "words of a given size take %d equations at most, and this grammar needs %zu",
                     QUADRATIC_UNKNOWN_LIMIT, system->count);
  int64_t reach = CELL_LIMIT / (int64_t)(system->count + 2);
  if (horizon > reach)
    return fault_set(fault, STATUS_MISTAKE, NO_SPAN,
                     "this grammar's words can be drawn up to a size of about %" PRId64, reach);
  g_autoptr(Arena) scratch = arena_new();
  *tables = (SizeTables){ARENA_ARRAY(arena, ScaledSeries, system->count),
                         ARENA_ARRAY(arena, ScaledDouble, system->summand_count)};
  for (size_t k = 0; k < system->count; k++)
    tables->unknowns[k] = terms_new(arena, horizon);
  Recurrence recurrence;
  if (!start(&recurrence, scratch, tables, system))
    return fault_set(fault, STATUS_MISTAKE, NO_SPAN,
                     "the probability of this grammar's parts of size 0 cannot be found");
  reach = fill_sizes(recurrence, scratch, tables, horizon);
  return horizon <= reach ||
         fault_set(fault, STATUS_MISTAKE, NO_SPAN,
                   "this grammar's words take too much work past a size of about %" PRId64, reach);
}

const SizeTables *tables_new(Arena *arena, const QuadraticSystem *system, int64_t horizon,
                             Fault *fault) {
  SizeTables *tables = ARENA_NEW(arena, SizeTables);
  return fill(arena, tables, system, horizon, fault) ? tables : nullptr;
}
