/* The terms of one size depend on each other linearly, through what adds no size. The matrix is the
 * Jacobian at z = 0, which point_solve leaves eliminated. */
#include "answer/sample/tables.h"

#include "answer/series/point.h"

#include <inttypes.h>

constexpr int CELL_LIMIT = 30000000;
constexpr int ORIGIN_WORK = 1000000000;
constexpr int64_t slow_work_limit = 2000000000;
constexpr int64_t step_limit = 2000000000;

/* An entry of the eliminated matrix. */
typedef struct {
  MatrixSpot spot;
  ScaledDouble factor;
} Substitution;

typedef struct {
  Arena *scratch;
  const QuadraticSystem *system;
  SizeTables *tables;
  Substitution *steps;
  size_t step_count;
  RelaxedProduct **products; /* by summand */
  ScaledDouble *sides;
} TableFiller;

static ScaledDouble scaled_of(mpfr_srcptr real) {
  long exponent = 0;
  double fraction = mpfr_get_d_2exp(&exponent, real, MPFR_RNDN);
  return scaled_new(fraction, exponent);
}

/* Sets the weights and the terms of size 0, and lists the entries that change anything. */
static bool start(TableFiller *filler) {
  const QuadraticSystem *system = filler->system;
  g_autoptr(Arena) arena = arena_new();
  Ring ring = {arena, COEFFICIENT_BITS, ORIGIN_WORK};
  SystemPoint origin = point_at_origin(&ring, system);
  mpfr_ptr weight = reals_new(&ring, 1);
  if (!point_solve(&origin))
    return false;
  for (size_t k = 0; k < system->summand_count; k++) {
    mpfr_set_q(weight, system->summands[k].weight, MPFR_RNDN);
    filler->tables->weights[k] = scaled_of(weight);
  }
  for (size_t k = 0; k < origin.plan.entry_count; k++) {
    MatrixSpot spot = origin.plan.spots[k];
    if (mpfr_cmp_ui(origin.jacobian[k].real, spot.row == spot.column) != 0)
      *ARENA_PUSH(filler->scratch, filler->steps, filler->step_count) =
          (Substitution){spot, scaled_of(origin.jacobian[k].real)};
  }
  for (size_t k = 0; k < system->count; k++)
    if (system->least[k] == 0)
      terms_set(&filler->tables->unknowns[k], 0, scaled_of(origin.values[k].real));
  return true;
}

static void fill_size(const TableFiller *filler, int64_t n) {
  const QuadraticSystem *system = filler->system;
  ScaledDouble *sides = filler->sides;
  for (size_t k = 0; k < system->count; k++)
    sides[k] = SCALED_ZERO;
  for (size_t k = 0; k < system->summand_count; k++) {
    ScaledDouble *side = &sides[system->summands[k].unknown];
    *side = scaled_sum(*side, filler->products[k] ? product_term(filler->products[k], n)
                                                  : tables_share(filler->tables, system, k, n));
  }
  for (size_t k = 0; k < filler->step_count; k++) {
    MatrixSpot spot = filler->steps[k].spot;
    sides[spot.row] = scaled_sum(spot.row == spot.column ? SCALED_ZERO : sides[spot.row],
                                 scaled_product(filler->steps[k].factor, sides[spot.column]));
  }
  for (size_t k = 0; k < system->count; k++)
    terms_set(&filler->tables->unknowns[k], n, sides[k]);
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
  TableFiller filler = {.scratch = scratch,
                        .system = system,
                        .tables = tables,
                        .products = ARENA_ARRAY(scratch, RelaxedProduct *, system->summand_count),
                        .sides = ARENA_ARRAY(scratch, ScaledDouble, system->count)};
  if (!start(&filler))
    return fault_set(fault, STATUS_MISTAKE, NO_SPAN,
                     "the probability of this grammar's parts of size 0 cannot be found");
  Multiplier *multiplier = multiplier_new(scratch, horizon);
  for (size_t k = 0; k < system->summand_count; k++) {
    const Summand *s = &system->summands[k];
    if (s->degree == 2)
      filler.products[k] = product_new(scratch, multiplier, &tables->unknowns[s->factors[0]],
                                       &tables->unknowns[s->factors[1]]);
  }
  reach = step_limit / (int64_t)(system->summand_count + filler.step_count);
  for (int64_t n = 1; n <= horizon && horizon <= reach; n++) {
    fill_size(&filler, n);
    reach = multiplier_slow_work(multiplier) > slow_work_limit ? n : reach;
  }
  return horizon <= reach ||
         fault_set(fault, STATUS_MISTAKE, NO_SPAN,
                   "this grammar's words take too much work past a size of about %" PRId64, reach);
}

const SizeTables *tables_new(Arena *arena, const QuadraticSystem *system, int64_t horizon,
                             Fault *fault) {
  SizeTables *tables = ARENA_NEW(arena, SizeTables);
  return fill(arena, tables, system, horizon, fault) ? tables : nullptr;
}
