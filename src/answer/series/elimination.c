#include "answer/series/elimination.h"

constexpr int CELL_WORK = 4;
constexpr int UPDATE_WORK = 50;

typedef struct {
  Arena *scratch;
  size_t count;
  uint32_t *cells; /* by row and column: first whether there is an entry, and in the end which */
  size_t *in_row, *in_column; /* the entries off the diagonal, among the unknowns that are left */
  bool *is_gone;
  MatrixSpot *below, *beside; /* by pivot; its diagonal comes first among those beside it */
  size_t below_count, beside_count, update_count;
} EliminationPlanner;

static uint32_t *cell_at(const EliminationPlanner *planner, MatrixSpot spot) {
  return &planner->cells[spot.row * planner->count + spot.column];
}

static void fill_in(const EliminationPlanner *planner, MatrixSpot spot) {
  if (spot.row == spot.column || *cell_at(planner, spot))
    return;
  *cell_at(planner, spot) = 1;
  planner->in_row[spot.row]++;
  planner->in_column[spot.column]++;
}

/* The unknown whose elimination takes the fewest products (Markowitz's rule). */
static uint32_t choose_pivot(const EliminationPlanner *planner) {
  size_t best = 0, least = SIZE_MAX;
  for (size_t k = planner->count; least && k-- > 0;)
    if (!planner->is_gone[k] && planner->in_row[k] * planner->in_column[k] < least) {
      least = planner->in_row[k] * planner->in_column[k];
      best = k;
    }
  return (uint32_t)best;
}

/* Its `beside` and `diagonal` still count from the last entry backwards. */
static Pivot plan_pivot(EliminationPlanner *planner, int64_t *work) {
  uint32_t unknown = choose_pivot(planner);
  Pivot pivot = {.below = planner->below_count, .diagonal = planner->beside_count};
  size_t updates = planner->in_row[unknown] * planner->in_column[unknown];
  planner->is_gone[unknown] = true;
  *ARENA_PUSH(planner->scratch, planner->beside, planner->beside_count) =
      (MatrixSpot){unknown, unknown};
  for (uint32_t k = 0; k < planner->count; k++) {
    MatrixSpot beside = {unknown, k}, below = {k, unknown};
    if (planner->in_row[unknown] && !planner->is_gone[k] && *cell_at(planner, beside)) {
      *ARENA_PUSH(planner->scratch, planner->beside, planner->beside_count) = beside;
      planner->in_column[k]--;
    }
    if (planner->in_column[unknown] && !planner->is_gone[k] && *cell_at(planner, below)) {
      *ARENA_PUSH(planner->scratch, planner->below, planner->below_count) = below;
      planner->in_row[k]--;
    }
  }
  pivot.below_end = planner->below_count;
  pivot.beside = planner->beside_count - 1;
  for (size_t i = pivot.below; i < pivot.below_end; i++)
    for (size_t j = pivot.beside; j > pivot.diagonal; j--)
      fill_in(planner, (MatrixSpot){planner->below[i].row, planner->beside[j].column});
  planner->update_count += updates;
  *work -= (int64_t)(planner->count * CELL_WORK + updates * UPDATE_WORK);
  return pivot;
}

static void number_entries(const EliminationPlanner *planner, Arena *arena, EliminationPlan *plan) {
  plan->entry_count = planner->below_count + planner->beside_count;
  size_t last = plan->entry_count - 1;
  MatrixSpot *spots = plan->spots = ARENA_ARRAY(arena, MatrixSpot, plan->entry_count);
  for (size_t k = 0; k < planner->below_count; k++)
    spots[k] = planner->below[k];
  for (size_t k = 0; k < planner->beside_count; k++)
    spots[last - k] = planner->beside[k];
  for (size_t k = 0; k < plan->entry_count; k++)
    *cell_at(planner, spots[k]) = (uint32_t)k;
  uint32_t *update = plan->updates = ARENA_ARRAY(arena, uint32_t, planner->update_count);
  for (Pivot *pivot = plan->pivots; pivot < plan->pivots + plan->pivot_count; pivot++) {
    pivot->beside = last - pivot->beside;
    pivot->diagonal = last - pivot->diagonal;
    for (size_t i = pivot->below; i < pivot->below_end; i++)
      for (size_t j = pivot->beside; j < pivot->diagonal; j++)
        *update++ = *cell_at(planner, (MatrixSpot){spots[i].row, spots[j].column});
  }
}

EliminationPlan elimination_plan(Arena *arena, int64_t *work, size_t count, const MatrixSpot *spots,
                                 size_t spot_count) {
  g_autoptr(Arena) scratch = arena_new();
  EliminationPlanner planner = {.scratch = scratch,
                                .count = count,

                                .cells = ARENA_ARRAY(scratch, uint32_t, count *count),
                                .in_row = ARENA_ARRAY(scratch, size_t, count),
                                .in_column = ARENA_ARRAY(scratch, size_t, count),
                                .is_gone = ARENA_ARRAY(scratch, bool, count)};
  EliminationPlan plan = {.pivots = ARENA_ARRAY(arena, Pivot, count),
                          .entries = ARENA_ARRAY(arena, uint32_t, spot_count)};
  for (size_t k = 0; k < spot_count; k++)
    fill_in(&planner, spots[k]);
  for (; plan.pivot_count < count && *work >= 0; plan.pivot_count++)
    plan.pivots[plan.pivot_count] = plan_pivot(&planner, work);
  if (*work < 0)
    return (EliminationPlan){};
  number_entries(&planner, arena, &plan);
  for (size_t k = 0; k < spot_count; k++)
    plan.entries[k] = *cell_at(&planner, spots[k]);
  return plan;
}

const void *elimination_factor(const Arithmetic *arithmetic, void *context,
                               const EliminationPlan *plan, void *matrix) {
  const uint32_t *update = plan->updates;
  for (size_t k = 0; k < plan->pivot_count; k++) {
    Pivot pivot = plan->pivots[k];
    void *diagonal = arithmetic_at(arithmetic, matrix, pivot.diagonal);
    if (!arithmetic->sum_powers(context, diagonal))
      return diagonal;
    for (size_t i = pivot.below; i < pivot.below_end; i++) {
      void *below = arithmetic_at(arithmetic, matrix, i);
      arithmetic->multiply(context, below, diagonal);
      for (size_t j = pivot.beside; j < pivot.diagonal; j++)
        arithmetic->add_product(context, arithmetic_at(arithmetic, matrix, *update++), below,
                                arithmetic_at(arithmetic, matrix, j));
    }
  }
  return nullptr;
}
