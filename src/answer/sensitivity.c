/* Let V(X) be the mean cost of all that X derives, and V(r) that of rule r's right side. Moving
 * probability from X's unnamed rule u to r changes the mean by (uses of X) * (V(r) - V(u)). */
#include "answer/sensitivity.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

constexpr int NONTERMINAL_LIMIT = 1500;
constexpr int LEAST_RUNS = 8;

/* The grammar as trained at one size. */
typedef struct {
  Arena *arena;
  const Grammar *grammar;
  double *rule_means, *symbol_means;
  size_t *rows; /* by symbol, for the nonterminals that were used */
  size_t row_count;
  gsl_matrix *system; /* decomposed */
  gsl_permutation *order;
} Trained;

static void find_means(Trained *trained, const Training *training, const Cell *cell) {
  const Grammar *grammar = trained->grammar;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    g_autoptr(Arena) scratch = arena_new();
    mpq_ptr mean = arena_rationals(scratch, 1);
    if (training->kirchhoff->useful[r])
      cell_mean(mean, cell, &training->shape, kirchhoff_rule_form(scratch, training->kirchhoff, r));
    size_t left = grammar->rules[r].left;
    if (mpq_sgn(mean) && trained->symbol_means[left] == 0)
      trained->rows[left] = trained->row_count++;
    trained->symbol_means[left] += trained->rule_means[r] = rational_value(mean);
  }
}

static double probability_of(const Trained *trained, size_t rule) {
  return trained->rule_means[rule] / trained->symbol_means[trained->grammar->rules[rule].left];
}

static void decompose(Trained *trained) {
  const Grammar *grammar = trained->grammar;
  trained->system =
      arena_own(trained->arena, gsl_matrix_alloc(trained->row_count, trained->row_count),
                (GDestroyNotify)gsl_matrix_free);
  trained->order = arena_own(trained->arena, gsl_permutation_alloc(trained->row_count),
                             (GDestroyNotify)gsl_permutation_free);
  gsl_matrix_set_identity(trained->system);
  for (size_t r = 0; r < grammar->rule_count; r++)
    for (size_t k = 0; trained->rule_means[r] > 0 && k < grammar->rules[r].length; k++)
      if (!grammar->symbols[grammar->rules[r].right[k]].terminal)
        *gsl_matrix_ptr(trained->system, trained->rows[grammar->rules[r].left],
                        trained->rows[grammar->rules[r].right[k]]) -= probability_of(trained, r);
  int sign = 0;
  gsl_linalg_LU_decomp(trained->system, trained->order, &sign);
}

static double rule_value(const Rule *rule, const double *values) {
  double sum = 0;
  for (size_t k = 0; k < rule->length; k++)
    sum += values[rule->right[k]];
  return sum;
}

/* V, by symbol; the cost's constant is left out. */
static const double *symbol_values(const Trained *trained, const Cost *cost, int64_t n) {
  const Grammar *grammar = trained->grammar;
  double *values = ARENA_ARRAY(trained->arena, double, grammar->symbol_count);
  for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++)
    for (size_t s = 0; s < grammar->symbol_count; s++)
      values[s] += expr_value(part->coefficient, (double)n) * (double)part->symbol_weights[s];
  double *own = ARENA_ARRAY(trained->arena, double, trained->row_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    if (trained->rule_means[r] > 0)
      own[trained->rows[grammar->rules[r].left]] +=
          probability_of(trained, r) * rule_value(&grammar->rules[r], values);
  gsl_vector_view solution = gsl_vector_view_array(own, trained->row_count);
  gsl_linalg_LU_svx(trained->system, trained->order, &solution.vector);
  for (size_t s = 0; s < grammar->symbol_count; s++)
    if (trained->symbol_means[s] > 0)
      values[s] = own[trained->rows[s]];
  return values;
}

/* The rule that gives way: the unnamed one or, if that was never used, the likeliest other. */
static size_t yielding_rule(const Trained *trained, RuleIndex index, size_t rule) {
  size_t left = trained->grammar->rules[rule].left, best = rule;
  for (size_t k = index.first[left]; k < index.first[left + 1]; k++) {
    size_t other = index.rules[k];
    if (trained->rule_means[other] > 0 && !trained->grammar->rules[other].probability)
      return other;
    if (other != rule && (best == rule || trained->rule_means[other] > trained->rule_means[best]))
      best = other;
  }
  return best;
}

static gint steepest_first(gconstpointer left, gconstpointer right,
                           gpointer unused [[maybe_unused]]) {
  double a = fabs(((const Sensitivity *)left)->derivative),
         b = fabs(((const Sensitivity *)right)->derivative);
  return (a < b) - (a > b);
}

Sensitivities sensitivities_of(Arena *arena, const Training *training, const Cost *cost,
                               const Cost *marker) {
  g_autoptr(Arena) scratch = arena_new();
  const Grammar *grammar = training->kirchhoff->grammar;
  size_t last = training->cell_count - 1;
  while (last && training->cells[last]->runs < LEAST_RUNS &&
         training->cells[0]->runs >= LEAST_RUNS && !training->exhaustive)
    last--;
  Sensitivities result = {.n = training->cells[last]->n};
  if (training->kirchhoff->bound_count > NONTERMINAL_LIMIT) {
    result.reason =
        arena_format(arena, "the grammar has more than %d nonterminals", NONTERMINAL_LIMIT);
    return result;
  }
  Trained trained = {.arena = scratch,
                     .grammar = grammar,
                     .rule_means = ARENA_ARRAY(scratch, double, grammar->rule_count),
                     .symbol_means = ARENA_ARRAY(scratch, double, grammar->symbol_count),
                     .rows = ARENA_ARRAY(scratch, size_t, grammar->symbol_count)};
  find_means(&trained, training, training->cells[last]);
  decompose(&trained);
  const double *costs = symbol_values(&trained, cost, result.n);
  const double *sizes = marker ? symbol_values(&trained, marker, result.n) : nullptr;
  RuleIndex index = grammar_index_left(scratch, grammar);
  for (size_t r = 0; r < grammar->rule_count; r++) {
    const Rule *rule = &grammar->rules[r],
               *other = &grammar->rules[yielding_rule(&trained, index, r)];
    if (!rule->probability || !(probability_of(&trained, r) > 0 && probability_of(&trained, r) < 1))
      continue;
    Form uses = kirchhoff_rule_form(scratch, training->kirchhoff, r);
    Form other_uses =
        kirchhoff_rule_form(scratch, training->kirchhoff, (size_t)(other - grammar->rules));
    mpq_ptr spread = arena_rationals(scratch, 2);
    if (training->cells[last]->runs > 1 &&
        cell_covariance(spread, training->cells[last], &training->shape, uses, uses) &&
        cell_covariance(spread + 1, training->cells[last], &training->shape, other_uses,
                        other_uses) &&
        !mpq_sgn(spread) && !mpq_sgn(spread + 1))
      continue;
    double change = rule_value(rule, costs) - rule_value(other, costs);
    if (sizes && sizes[0] > 0)
      change -= costs[0] / sizes[0] * (rule_value(rule, sizes) - rule_value(other, sizes));
    Probability p = fit_probability(scratch, training, r)[last];
    *ARENA_PUSH(arena, result.items, result.count) = (Sensitivity){
        r, p.estimate, (p.high95 - p.low95) / 2, trained.symbol_means[rule->left] * change};
  }
  g_qsort_with_data(result.items, (gint)result.count, sizeof(Sensitivity), steepest_first, nullptr);
  if (result.count == 0)
    result.reason = "no branch depends on the input";
  return result;
}
