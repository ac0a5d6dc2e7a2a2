/* Trained probabilities and their intervals.
 *
 * A probability is the ratio of two totals: c uses of the rule in m uses of its left side. Uses
 * within a run are not independent, so its standard error comes from the variance of c - p m
 * between runs. */
#include "answer/fit/fit.h"
#include "answer/fit/series.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

typedef struct {
  double estimate, error, runs, freedom;
} CountRatio;

static void set_interval(double *low, double *high, CountRatio ratio, double level) {
  double p = ratio.estimate;
  if (isnan(ratio.error)) {
    *low = 0;
    *high = 1;
  } else if (ratio.error == 0) {
    /* Every run had this ratio. So large a share of runs could have any other and not be seen. */
    double unseen = 1 - pow((1 - level) / 2, 1 / ratio.runs);
    *low = p * (1 - unseen);
    *high = p + (1 - p) * unseen;
  } else {
    /* Wilson's interval, for as many independent trials as would give this error. */
    double t = gsl_cdf_tdist_Pinv((1 + level) / 2, ratio.freedom);
    double k = t * t * ratio.error * ratio.error / (p * (1 - p));
    double centre = (p + k / 2) / (1 + k), margin = sqrt(k * p * (1 - p) + k * k / 4) / (1 + k);
    *low = fmax(centre - margin, 0);
    *high = fmin(centre + margin, 1);
  }
}

static Probability probability_at(const Training *training, size_t index, Form uses, Form chances,
                                  bool certain) {
  const Cell *cell = training->cells[index];
  g_autoptr(Arena) scratch = arena_new();
  mpq_ptr c = arena_rationals(scratch, 3), m = c + 1, ratio = c + 2;
  cell_total(c, cell, &training->shape, CELL_GROUPS, uses);
  cell_total(m, cell, &training->shape, CELL_GROUPS, chances);
  if (mpq_sgn(m) == 0)
    return (Probability){cell->n, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
  mpq_div(ratio, c, m);
  double p = rational_value(ratio), total = rational_value(m);
  Probability result = {cell->n, p, p, p, p, p, p, p};
  if (training->exhaustive)
    return result;
  double fisher = gsl_cdf_ugaussian_Pinv(0.975) * sqrt(p / total);
  result.fisher_low95 = fmax(p - fisher, 0);
  result.fisher_high95 = fmin(p + fisher, 1);
  if (certain)
    return result;
  Form surplus = form_new(scratch, uses.count);
  form_add(surplus, ratio, chances);
  form_add(surplus, expr_integer(scratch, -1)->number, uses);
  double runs = (double)cell->runs;
  double variance = point_of_form(scratch, training, index, surplus, nullptr).run_variance;
  CountRatio sample = {p, sqrt(runs * variance) / total, runs,
                       (training->shape.tracked ? fmin(runs, CELL_GROUPS) : runs) - 1};
  set_interval(&result.low95, &result.high95, sample, 0.95);
  set_interval(&result.low99, &result.high99, sample, 0.99);
  return result;
}

const Probability *fit_probability(Arena *arena, const Training *training, size_t rule) {
  const Kirchhoff *kirchhoff = training->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  g_autoptr(Arena) scratch = arena_new();
  int64_t *alternatives = ARENA_ARRAY(scratch, int64_t, grammar->rule_count), choices = 0;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    alternatives[r] = kirchhoff->useful[r] && grammar->rules[r].left == grammar->rules[rule].left;
    choices += alternatives[r];
  }
  Form uses = kirchhoff_rule_form(scratch, kirchhoff, rule);
  Form chances = kirchhoff_rules_form(scratch, kirchhoff, alternatives);
  bool certain = choices == 1 || !kirchhoff->useful[rule];
  Probability *probabilities = ARENA_ARRAY(arena, Probability, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    probabilities[i] = probability_at(training, i, uses, chances, certain);
  return probabilities;
}
