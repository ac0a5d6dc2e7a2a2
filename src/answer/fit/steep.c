#include "answer/fit/steep.h"

#include "answer/fit/portable.h"

#include <gsl/gsl_fit.h>

/* In powers of n, over the sizes within the given factor of the largest. n ln ln n leads n by more.
 */
constexpr double STEEPER = 0.012;
constexpr double LEAD_SPAN = 50;
constexpr int LEAD_SIZES = 16;

/* By rule: what choosing it adds to the cheapest way of finishing the run. The cost is a constant
 * plus these times the rules' counts. Null if the cost has a negative or a varying weight. */
static const double *extra_costs(Arena *arena, const Cost *cost) {
  const Kirchhoff *kirchhoff = cost->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  double *least = ARENA_ARRAY(arena, double, grammar->symbol_count);
  double *extras = ARENA_ARRAY(arena, double, grammar->rule_count);
  for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++)
    for (size_t s = 0; s < grammar->symbol_count; s++)
      least[s] += expr_value(part->coefficient, 1) * (double)part->symbol_weights[s];
  for (size_t s = 0; s < grammar->symbol_count; s++)
    if (least[s] < 0 || !cost_is_fixed(cost))
      return nullptr;
  for (size_t r = 0; r < grammar->rule_count; r++)
    least[grammar->rules[r].left] = INFINITY;
  /* Bound rules come in an order that finishes every symbol, so few passes follow the first. */
  for (bool has_fallen = true; has_fallen;) {
    has_fallen = false;
    for (size_t k = 0; k < kirchhoff->bound_count + kirchhoff->free_count; k++) {
      size_t r = k < kirchhoff->bound_count ? kirchhoff->bound_rules[k]
                                            : kirchhoff->free_rules[k - kirchhoff->bound_count];
      const Rule *rule = grammar->rules + r;
      double sum = 0;
      for (size_t j = 0; j < rule->length; j++)
        sum += least[rule->right[j]];
      has_fallen |= sum < least[rule->left];
      least[rule->left] = fmin(least[rule->left], sum);
      extras[r] = sum - least[rule->left];
    }
  }
  return extras;
}

/* How much steeper a count is than the cost, and the standard error of its own slope. */
typedef struct {
  double power, error;
} CountLead;

/* Without a form, it is the slope of the cost itself. */
static CountLead lead_of(const Training *training, const SparseForm *form, Series upper,
                         double cost_slope) {
  size_t count = MIN(upper.count, LEAD_SIZES);
  double x[LEAD_SIZES] = {}, y[LEAD_SIZES] = {}, mean = 0;
  for (size_t k = 0; k < count; k++) {
    const Point *point = upper.points + (k + 1) * upper.count / count - 1;
    const Cell *cell = training->cells[point->cell];
    mean = form ? sparse_mean(cell, &training->shape, form) : point->scale;
    x[k] = portable_log(fmax(point->n, 0.5));
    y[k] = portable_log(fmax(mean, 0.5 / (double)cell->runs));
  }
  double slope = 0, variance = 0, unused[4];
  gsl_fit_linear(x, 1, y, 1, count, unused, &slope, unused + 1, unused + 2, &variance, unused + 3);
  return (CountLead){mean > 0 ? slope - cost_slope : 0, sqrt(variance)};
}

/* Rules that lead to none of the others are struck out, until only those up to a cycle stay. */
static bool has_cycle(const Grammar *grammar, GPtrArray *rules) {
  for (guint before = 0; rules->len != before;) {
    before = rules->len;
    g_autofree bool *is_left = g_new0(bool, grammar->symbol_count);
    for (guint k = 0; k < rules->len; k++)
      is_left[((const Rule *)rules->pdata[k])->left] = true;
    for (guint k = rules->len; k-- > 0;) {
      const Rule *rule = rules->pdata[k];
      bool goes_on = false;
      for (size_t j = 0; j < rule->length; j++)
        goes_on |= is_left[rule->right[j]];
      if (!goes_on)
        g_ptr_array_remove_index_fast(rules, k);
    }
  }
  return rules->len > 0;
}

/* By symbol: whether it can derive a terminal that costs something. */
static const bool *costly_symbols(Arena *arena, const Cost *cost) {
  const Grammar *grammar = cost->kirchhoff->grammar;
  bool *is_costly = ARENA_ARRAY(arena, bool, grammar->symbol_count);
  for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++)
    for (size_t s = 0; s < grammar->symbol_count; s++)
      is_costly[s] |= part->symbol_weights[s] != 0;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const Rule *rule = grammar->rules + grammar->rule_count; rule-- > grammar->rules;)
      for (size_t j = 0; j < rule->length && !is_costly[rule->left]; j++)
        has_grown |= is_costly[rule->left] = is_costly[rule->right[j]];
  }
  return is_costly;
}

/* `looping` holds the steep rules that lie on a cycle, or lead to one. */
static Form steep_calls(Arena *arena, const Training *training, const SparseForm *uses,
                        const Cost *cost, const GPtrArray *looping, const Cell *cell) {
  const Grammar *grammar = training->kirchhoff->grammar;
  const bool *is_costly = costly_symbols(arena, cost);
  double *expansions = ARENA_ARRAY(arena, double, grammar->symbol_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    expansions[grammar->rules[r].left] += sparse_mean(cell, &training->shape, uses + r);
  Form calls = {};
  for (guint k = 0; k < looping->len; k++) {
    const Rule *rule = looping->pdata[k];
    const SparseForm *count = uses + (rule - grammar->rules);
    /* The last symbol is what follows the calls. */
    for (size_t j = 0; j + 1 < rule->length; j++)
      if (is_costly[rule->right[j]] &&
          2 * sparse_mean(cell, &training->shape, count) < expansions[rule->right[j]]) {
        calls = calls.weights ? calls : form_new(arena, training->kirchhoff->free_count);
        sparse_add(calls, expr_integer(arena, 1)->number, count);
      }
  }
  return calls;
}

SteepPart steep_part(Arena *arena, const Training *training, const SparseForm *uses,
                     const Cost *cost, Series series) {
  const Grammar *grammar = training->kirchhoff->grammar;
  SteepPart part = {.form = form_new(arena, training->kirchhoff->free_count)};
  const double *extras = uses && !grammar->scheme ? extra_costs(arena, cost) : nullptr;
  if (!extras)
    return part;
  const Point *last = series_last(series);
  Series upper = series_from(
      series, fmin(last->n / LEAD_SPAN, series.points[series.count - MIN(series.count, 4)].n));
  /* The largest of m normal variates is about sqrt(2 ln m). */
  double chance = 2 + sqrt(2 * portable_log((double)training->kirchhoff->free_count + 1));
  CountLead own = lead_of(training, nullptr, upper, 0);
  /* A ripple can tilt the cost either way, and a count that is wrongly taken for steep does no
   * harm. */
  double slope = own.power - fmin(own.error, STEEPER);
  g_autoptr(GPtrArray) rising = g_ptr_array_new();
  mpq_ptr weight = arena_rationals(arena, 1);
  for (size_t r = 0; r < grammar->rule_count; r++) {
    CountLead lead = lead_of(training, uses + r, upper, slope);
    if (!(lead.power > STEEPER))
      continue;
    g_ptr_array_add(rising, (gpointer)(grammar->rules + r));
    if (extras[r] > 0 && lead.power > chance * lead.error) {
      mpq_set_d(weight, extras[r]);
      sparse_add(part.form, weight, uses + r);
      part.lead = fmax(part.lead, lead.power);
      part.share += extras[r] *
                    sparse_mean(training->cells[last->cell], &training->shape, uses + r) /
                    last->scale;
    }
  }
  part.has_loop = has_cycle(grammar, rising);
  for (guint k = rising->len; k-- > 0;) {
    CountLead lead =
        lead_of(training, uses + ((const Rule *)rising->pdata[k] - grammar->rules), upper, slope);
    if (!(lead.power > chance * lead.error))
      g_ptr_array_remove_index_fast(rising, k);
  }
  if (rising->len)
    part.calls = steep_calls(arena, training, uses, cost, rising, training->cells[last->cell]);
  return part;
}
