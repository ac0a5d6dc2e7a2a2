#include "fit/counts.h"

#include "fit/series.h"

#include <math.h>

typedef struct {
  Form form;
  bool linear; /* in n, exactly: it can be fitted without error, however large it is */
  double size;
} RuleCount;

static RuleCount measure(const Training *training, Form form) {
  RuleCount count = {form, true, 0};
  double first = 0, slope = 0;
  for (size_t i = 0; i < training->cell_count; i++) {
    double mean = form_mean(training->cells[i], &training->shape, form);
    double step = (double)(training->cells[i]->n - training->cells[0]->n);
    if (i == 0)
      first = mean;
    else if (i == 1)
      slope = (mean - first) / step;
    else if (fabs(first + slope * step - mean) > 1e-12 * mean)
      count.linear = false;
    count.size += mean;
  }
  return count;
}

static gint compare_counts(gconstpointer left, gconstpointer right, gpointer unused) {
  (void)unused;
  const RuleCount *a = left, *b = right;
  if (a->linear != b->linear)
    return b->linear - a->linear;
  return (a->size > b->size) - (a->size < b->size);
}

/* Moves all that the counts can express from `rest` to `recipe`. */
static void eliminate(Form rest, Form recipe, const Counts *counts) {
  mpq_t factor;
  mpq_init(factor);
  for (size_t k = 0; k < counts->count; k++) {
    mpq_set(factor, rest.weights + counts->pivots[k]);
    if (mpq_sgn(factor) == 0)
      continue;
    form_add(recipe, factor, counts->recipes[k]);
    mpq_neg(factor, factor);
    form_add(rest, factor, counts->reduced[k]);
  }
  mpq_clear(factor);
}

static Form form_copy(Arena *arena, Form form) {
  Form copy = form_new(arena, form.count);
  for (size_t k = 0; k <= form.count; k++)
    if (mpq_sgn(form.weights + k) != 0)
      mpq_set(copy.weights + k, form.weights + k);
  return copy;
}

static void add_if_independent(Counts *counts, Arena *arena, Count count) {
  g_autoptr(Arena) scratch = arena_new();
  size_t width = count.form.count, pivot = 0, row = counts->count;
  Form rest = form_copy(scratch, count.form), recipe = form_new(scratch, width);
  eliminate(rest, recipe, counts);
  while (pivot < width && mpq_sgn(rest.weights + pivot) == 0)
    pivot++;
  if (pivot == width)
    return;
  /* rest = count - recipe, scaled to 1 at the pivot */
  mpq_ptr factor = arena_rationals(scratch, 1);
  mpq_inv(factor, rest.weights + pivot);
  counts->reduced[row] = form_new(arena, width);
  counts->recipes[row] = form_new(arena, width);
  form_add(counts->reduced[row], factor, rest);
  mpq_set(counts->recipes[row].weights + row, factor);
  mpq_neg(factor, factor);
  form_add(counts->recipes[row], factor, recipe);
  counts->pivots[row] = pivot;
  counts->items[counts->count++] = (Count){form_copy(arena, count.form), count.declared};
}

const Counts *counts_choose(Arena *arena, const Training *training, const FitOptions *options) {
  const Kirchhoff *kirchhoff = training->kirchhoff;
  size_t width = kirchhoff->free_count, rule_count = 0;
  g_autoptr(Arena) scratch = arena_new();
  Counts *counts = ARENA_NEW(arena, Counts);
  *counts = (Counts){.items = ARENA_ARRAY(arena, Count, width),
                     .reduced = ARENA_ARRAY(arena, Form, width),
                     .recipes = ARENA_ARRAY(arena, Form, width),
                     .pivots = ARENA_ARRAY(arena, size_t, width)};
  for (size_t k = 0; k < options->count_basis_count; k++) {
    const CountBasis *declared = options->count_bases + k;
    add_if_independent(counts, arena, (Count){cost_form(scratch, declared->count, 1), declared});
  }
  RuleCount *rules = ARENA_ARRAY(scratch, RuleCount, kirchhoff->grammar->rule_count);
  for (size_t r = 0; r < kirchhoff->grammar->rule_count; r++)
    if (kirchhoff->useful[r])
      rules[rule_count++] = measure(training, kirchhoff_rule_form(scratch, kirchhoff, r));
  g_qsort_with_data(rules, (gint)rule_count, sizeof *rules, compare_counts, NULL);
  for (size_t k = 0; k < rule_count && counts->count < width; k++)
    add_if_independent(counts, arena, (Count){rules[k].form, NULL});
  return counts;
}

Form counts_express(Arena *arena, const Counts *counts, Form form) {
  Form rest = form_copy(arena, form), recipe = form_new(arena, form.count);
  eliminate(rest, recipe, counts);
  mpq_set(form_constant(recipe), form_constant(rest));
  return recipe;
}
