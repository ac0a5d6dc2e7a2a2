#include "answer/fit/counts.h"

#include <math.h>

/* A loop's body is run about as often as its jump back is taken, and tends to have the plainer
 * formula. So a rule goes before a nonterminal only if it is smaller by this factor. */
constexpr double RULE_HANDICAP = 1.5;

/* A long row of early exits makes each count depend on all before it. Past so many weights, the
 * free rules themselves serve as the counts. */
constexpr int WEIGHT_LIMIT = 1000000;

static void push_weight(SparseForm *form, Arena *arena, size_t index, mpq_srcptr value) {
  mpq_ptr copy = arena_rationals(arena, 1);
  mpq_set(copy, value);
  *ARENA_PUSH(arena, form->weights, form->count) = (SparseWeight){index, copy};
}

/* Gives factor * dense, and leaves `dense` zero for its next use. */
static const SparseForm *take_sparse(Arena *arena, mpq_srcptr factor, Form dense) {
  SparseForm *form = ARENA_NEW(arena, SparseForm);
  for (size_t k = 0; k <= dense.count; k++)
    if (mpq_sgn(dense.weights + k) != 0) {
      mpq_mul(dense.weights + k, dense.weights + k, factor);
      push_weight(form, arena, k, dense.weights + k);
      mpq_set_ui(dense.weights + k, 0, 1);
    }
  return form;
}

void sparse_add(Form sum, mpq_srcptr factor, const SparseForm *form) {
  mpq_t product;
  mpq_init(product);
  for (size_t k = 0; k < form->count; k++) {
    mpq_ptr weight = sum.weights + form->weights[k].index;
    mpq_mul(product, factor, form->weights[k].value);
    mpq_add(weight, weight, product);
  }
  mpq_clear(product);
}

/* Over the groups of runs from `first` up to `end`. */
static double mean_of_groups(const Cell *cell, const CellShape *shape, const SparseForm *form,
                             size_t first, size_t end) {
  double total = 0;
  uint64_t weight = 0;
  for (size_t g = first; g < end; g++)
    weight += cell->weights[g];
  for (size_t k = 0; k < form->count; k++) {
    size_t index = form->weights[k].index;
    Wide sum = index < shape->free_count ? 0 : weight;
    for (size_t g = first; index < shape->free_count && g < end; g++)
      sum += cell_sums(cell, shape, g)[index];
    total += mpq_get_d(form->weights[k].value) * (double)sum;
  }
  return total / (double)weight;
}

double sparse_mean(const Cell *cell, const CellShape *shape, const SparseForm *form) {
  return mean_of_groups(cell, shape, form, 0, CELL_GROUPS);
}

bool sparse_is_steady(const Training *training, const SparseForm *form) {
  for (size_t i = 0; i < training->cell_count; i++) {
    double mean = sparse_mean(training->cells[i], &training->shape, form);
    for (size_t g = 0; g < CELL_GROUPS; g++)
      if (fabs(mean_of_groups(training->cells[i], &training->shape, form, g, g + 1) - mean) >
          1e-12 * fabs(mean))
        return false;
  }
  return true;
}

typedef struct {
  const SparseForm *form;
  bool linear; /* in n, exactly: it can be fitted without error, however large it is */
  double size;
} CountCandidate;

static CountCandidate measure(const Training *training, const SparseForm *form, double handicap) {
  CountCandidate count = {form, true, 0};
  double first = 0, slope = 0;
  for (size_t i = 0; i < training->cell_count; i++) {
    double mean = sparse_mean(training->cells[i], &training->shape, form);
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
  const CountCandidate *a = left, *b = right;
  if (a->linear != b->linear)
    return b->linear - a->linear;
  return (a->size > b->size) - (a->size < b->size);
}

/* Moves all that the counts can express from `rest` to `recipe`. */
static void eliminate(Form rest, Form recipe, const Counts *counts) {
  mpq_t factor;
  mpq_init(factor);
  for (size_t k = 0; k < counts->count; k++) {
    mpq_set(factor, rest.weights + counts->reduced[k]->weights->index);
    if (mpq_sgn(factor) == 0)
      continue;
    sparse_add(recipe, factor, counts->recipes[k]);
    mpq_neg(factor, factor);
    sparse_add(rest, factor, counts->reduced[k]);
  }
  mpq_clear(factor);
}

/* A choice under way. Its two forms are zero between steps. */
typedef struct {
  Arena *arena, *scratch;
  Counts *counts;
  Form rest, recipe;
  mpq_srcptr one;
  const SparseForm *uses;
} Chooser;

static void add_if_independent(const Chooser *chooser, Count count) {
  Counts *counts = chooser->counts;
  Form rest = chooser->rest, recipe = chooser->recipe;
  size_t pivot = 0, row = counts->count;
  sparse_add(rest, chooser->one, count.form);
  eliminate(rest, recipe, counts);
  while (pivot < rest.count && mpq_sgn(rest.weights + pivot) == 0)
    pivot++;
  if (pivot == rest.count) {
    mpq_set_ui(form_constant(rest), 0, 1);
    for (size_t k = 0; k < row; k++)
      if (mpq_sgn(recipe.weights + k) != 0)
        mpq_set_ui(recipe.weights + k, 0, 1);
    return;
  }
  /* rest = count - recipe, scaled to 1 at the pivot */
  mpq_ptr factor = arena_rationals(chooser->scratch, 1);
  mpq_inv(factor, rest.weights + pivot);
  counts->reduced[row] = take_sparse(chooser->arena, factor, rest);
  mpq_set_si(recipe.weights + row, -1, 1);
  mpq_neg(factor, factor);
  counts->recipes[row] = take_sparse(chooser->arena, factor, recipe);
  sparse_add(rest, chooser->one, count.form);
  counts->items[counts->count++] =
      (Count){take_sparse(chooser->arena, chooser->one, rest), count.declared};
}

/* Notes that a rule is used so many times: its left side is expanded, and its right side due. */
static void use_rule(mpq_ptr due, const Rule *rule, mpq_srcptr times) {
  for (size_t k = 0; k < rule->length; k++)
    mpq_add(due + rule->right[k], due + rule->right[k], times);
  mpq_sub(due + rule->left, due + rule->left, times);
}

/* Bound rules finish what one use of a free rule leaves due, which gives its weights in theirs;
 * what the start symbol leaves due gives their constants. */
const SparseForm *rule_counts(Arena *arena, const Kirchhoff *kirchhoff) {
  mpq_srcptr one = expr_integer(arena, 1)->number;
  const Grammar *grammar = kirchhoff->grammar;
  SparseForm *forms = ARENA_ARRAY(arena, SparseForm, grammar->rule_count);
  mpq_ptr due = arena_rationals(arena, grammar->symbol_count), times = arena_rationals(arena, 1);
  size_t weights = 0;
  for (size_t k = 0; k <= kirchhoff->free_count; k++) {
    if (k < kirchhoff->free_count) {
      push_weight(forms + kirchhoff->free_rules[k], arena, k, one);
      use_rule(due, grammar->rules + kirchhoff->free_rules[k], one);
    } else {
      mpq_set(due, one);
    }
    for (size_t b = kirchhoff->bound_count; b-- > 0;) {
      size_t r = kirchhoff->bound_rules[b];
      if (mpq_sgn(due + grammar->rules[r].left) == 0)
        continue;
      if (++weights > WEIGHT_LIMIT)
        return nullptr;
      mpq_set(times, due + grammar->rules[r].left);
      push_weight(forms + r, arena, k, times);
      use_rule(due, grammar->rules + r, times);
    }
  }
  return forms;
}

/* The counts of the rules and of the nonterminals that have a choice, in the order of preference.
 */
static size_t list_contenders(CountCandidate *list, const Chooser *chooser,
                              const Training *training) {
  const Grammar *grammar = training->kirchhoff->grammar;
  RuleIndex index = grammar_index_left(chooser->scratch, grammar);
  const SparseForm *uses = chooser->uses;
  size_t count = 0;
  for (size_t s = 0; uses && s < grammar->symbol_count; s++) {
    if (index.first[s + 1] - index.first[s] < 2)
      continue;
    for (size_t k = index.first[s]; k < index.first[s + 1]; k++) {
      sparse_add(chooser->rest, chooser->one, uses + index.rules[k]);
      list[count++] = measure(training, uses + index.rules[k], RULE_HANDICAP);
    }
    list[count++] =
        measure(training, take_sparse(chooser->scratch, chooser->one, chooser->rest), 1);
  }
  g_qsort_with_data(list, (gint)count, sizeof *list, compare_counts, nullptr);
  return count;
}

static void add_declared(const Chooser *chooser, const FitOptions *options) {
  for (size_t k = 0; k < options->count_basis_count; k++) {
    const CountBasis *declared = options->count_bases + k;
    form_add(chooser->rest, chooser->one, cost_form(chooser->scratch, declared->count, 1));
    add_if_independent(
        chooser, (Count){take_sparse(chooser->scratch, chooser->one, chooser->rest), declared});
  }
}

static void add_smallest(const Chooser *chooser, const Training *training) {
  const Counts *counts = chooser->counts;
  CountCandidate *list =
      ARENA_ARRAY(chooser->scratch, CountCandidate, 2 * training->kirchhoff->grammar->rule_count);
  size_t listed = list_contenders(list, chooser, training), weights = 0;
  for (size_t k = 0; k < listed && counts->count < chooser->rest.count && weights <= WEIGHT_LIMIT;
       k++) {
    size_t row = counts->count;
    add_if_independent(chooser, (Count){list[k].form, nullptr});
    weights += row < counts->count ? counts->reduced[row]->count + counts->recipes[row]->count : 0;
  }
}

static void add_free_rules(const Chooser *chooser) {
  for (size_t k = 0; chooser->counts->count < chooser->rest.count; k++) {
    SparseForm form = {&(SparseWeight){k, chooser->one}, 1};
    add_if_independent(chooser, (Count){&form, nullptr});
  }
}

const Counts *counts_choose(Arena *arena, const Training *training, const SparseForm *uses,
                            const FitOptions *options) {
  size_t width = training->kirchhoff->free_count;
  g_autoptr(Arena) scratch = arena_new();
  Counts *counts = ARENA_NEW(arena, Counts);
  *counts = (Counts){.items = ARENA_ARRAY(arena, Count, width),
                     .reduced = ARENA_ARRAY(arena, const SparseForm *, width),
                     .recipes = ARENA_ARRAY(arena, const SparseForm *, width)};
  Chooser chooser = {arena,
                     scratch,
                     counts,
                     form_new(scratch, width),
                     form_new(scratch, width),
                     expr_integer(scratch, 1)->number,
                     uses};
  add_declared(&chooser, options);
  size_t declared = counts->count;
  add_smallest(&chooser, training);
  if (counts->count < width) {
    counts->count = declared;
    add_free_rules(&chooser);
  }
  return counts;
}

Form counts_express(Arena *arena, const Counts *counts, Form form) {
  Form rest = form_new(arena, form.count), recipe = form_new(arena, form.count);
  form_add(rest, expr_integer(arena, 1)->number, form);
  eliminate(rest, recipe, counts);
  mpq_set(form_constant(recipe), form_constant(rest));
  return recipe;
}
