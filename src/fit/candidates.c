#include "fit/candidates.h"

#include "expr/lower.h"

#include <math.h>

static const char *const MEAN_FUNCTIONS[] = {
    "1/n",       "1",         "ln(n)", "H(n)",      "ln(n)^2", "sqrt(n)", "n", "n*ln(n)",
    "n*ln(n)^2", "n*sqrt(n)", "n^2",   "n^2*ln(n)", "n^3",     "n^4",     NULL};
static const char *const VARIANCE_FUNCTIONS[] = {
    "1/n^2",       "1/n",     "1",         "ln(n)",     "ln(n)^2", "sqrt(n)",
    "n",           "n*ln(n)", "n*ln(n)^2", "n*sqrt(n)", "n^2",     "n^2*ln(n)",
    "n^2*ln(n)^2", "n^3",     "n^4",       "n^5",       "n^6",     NULL};
static const char *const NO_FUNCTIONS[] = {NULL};

/* A function that the user named is likelier to belong than one of ours. */
static const double DECLARED_PENALTY = 4, DEFAULT_PENALTY = 7;

/* Whole powers are the commonest terms, then those with one logarithm. */
static double rarity(const Expr *function, Growth growth) {
  double logs = fabs(growth.log_power);
  return (growth.power != floor(growth.power) ? 4 : 0) + (growth.power < 0 ? 2 : 0) +
         (growth.power > 3 ? 2 : 0) + (logs > 1 ? 4 : logs) +
         (logs > 0 && growth.power > 1 ? 4 : 0) + (expr_find(function, OP_HARMONIC) ? 0.5 : 0);
}

static gint compare_candidates(gconstpointer left, gconstpointer right, gpointer unused) {
  (void)unused;
  Growth a = ((const Candidate *)left)->growth, b = ((const Candidate *)right)->growth;
  int order = growth_compare(a, b);
  return order ? order : b.oscillates - a.oscillates;
}

static const Candidates *candidates_new(Arena *arena, const Training *training, const Basis *basis,
                                        const char *const *more) {
  Candidates *candidates = ARENA_NEW(arena, Candidates);
  size_t count = 0, cell_count = training->cell_count;
  for (; count < basis->count || *more; count++) {
    const Expr *function =
        count < basis->count ? basis->functions[count] : expr_parse(arena, *more++);
    Growth growth = growth_of(function);
    double penalty = (basis->count ? DECLARED_PENALTY : DEFAULT_PENALTY) + rarity(function, growth);
    g_assert(count < COLUMN_LIMIT);
    candidates->items[count] = (Candidate){function, growth, penalty, false};
  }
  g_qsort_with_data(candidates->items, (gint)count, sizeof(Candidate), compare_candidates, NULL);
  for (size_t j = 1; basis->count == 0 && j < count; j++)
    candidates->items[j].replaces_previous =
        growth_compare(candidates->items[j].growth, candidates->items[j - 1].growth) == 0;
  double *values = ARENA_ARRAY(arena, double, count *cell_count);
  for (size_t j = 0; j < count; j++)
    for (size_t i = 0; i < cell_count; i++)
      values[j * cell_count + i] =
          expr_value(candidates->items[j].function, (double)training->cells[i]->n);
  candidates->columns = (Columns){values, count, cell_count};
  return candidates;
}

static Recoverer *recoverer_for(Arena *arena, const Training *training, const Basis *basis) {
  int64_t *sizes = ARENA_ARRAY(arena, int64_t, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    sizes[i] = training->cells[i]->n;
  return recoverer_new(arena, sizes, training->cell_count, basis->functions, basis->count);
}

Dictionary dictionary_for_means(Arena *arena, const Training *training, const Basis *basis) {
  bool declared = basis->count > 0;
  return (Dictionary){
      candidates_new(arena, training, basis, declared ? NO_FUNCTIONS : MEAN_FUNCTIONS),
      recoverer_for(arena, training, basis), declared, 0.05};
}

Dictionary dictionary_for_variances(Arena *arena, const Training *training) {
  const Basis none = {0};
  return (Dictionary){candidates_new(arena, training, &none, VARIANCE_FUNCTIONS),
                      recoverer_for(arena, training, &none), false, 0.25};
}
