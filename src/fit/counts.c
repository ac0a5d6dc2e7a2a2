#include "fit/counts.h"

#include "fit/series.h"

#include <math.h>

/* A loop's body is run about as often as its jump back is taken, and tends to have the plainer
 * formula. So a rule goes before a nonterminal only if it is smaller by this factor. */
static const double RULE_HANDICAP = 1.5;

typedef struct {
  Form form;
  bool linear; /* in n, exactly: it can be fitted without error, however large it is */
  double size;
} Contender;

static Contender measure(const Training *training, Form form, double handicap) {
  Contender count = {form, true, 0};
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
    count.size += handicap * mean;
  }
  return count;
}

static gint compare_counts(gconstpointer left, gconstpointer right, gpointer unused) {
  (void)unused;
  const Contender *a = left, *b = right;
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

/* The counts of the rules and of the nonterminals that have a choice, in the order of preference.
 */
static size_t list_contenders(Contender *list, Arena *arena, const Training *training) {
  const Kirchhoff *kirchhoff = training->kirchhoff;
  RuleIndex index = grammar_index_left(arena, kirchhoff->grammar);
  mpq_srcptr one = expr_integer(arena, 1)->number;
  size_t count = 0;
  for (size_t s = 0; s < kirchhoff->grammar->symbol_count; s++) {
    if (index.first[s + 1] - index.first[s] < 2)
      continue;
    Form total = form_new(arena, kirchhoff->free_count);
    for (size_t k = index.first[s]; k < index.first[s + 1]; k++) {
      Form uses = kirchhoff_rule_form(arena, kirchhoff, index.rules[k]);
      form_add(total, one, uses);
      list[count++] = measure(training, uses, RULE_HANDICAP);
    }
    list[count++] = measure(training, total, 1);
  }
  g_qsort_with_data(list, (gint)count, sizeof *list, compare_counts, NULL);
  return count;
}

const Counts *counts_choose(Arena *arena, const Training *training, const FitOptions *options) {
  const Kirchhoff *kirchhoff = training->kirchhoff;
  size_t width = kirchhoff->free_count;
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
  Contender *list = ARENA_ARRAY(scratch, Contender, 2 * kirchhoff->grammar->rule_count);
  size_t listed = list_contenders(list, scratch, training);
  for (size_t k = 0; k < listed && counts->count < width; k++)
    add_if_independent(counts, arena, (Count){list[k].form, NULL});
  return counts;
}

Form counts_express(Arena *arena, const Counts *counts, Form form) {
  Form rest = form_copy(arena, form), recipe = form_new(arena, form.count);
  eliminate(rest, recipe, counts);
  mpq_set(form_constant(recipe), form_constant(rest));
  return recipe;
}
