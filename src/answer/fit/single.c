#include "answer/fit/single.h"

#include "expr/lower.h"

#include <math.h>

/* Before it, no term of a formula has had room to take the lead. */
constexpr double SMALLEST_TELLING_SIZE = 16;

Dictionary dictionary_new(Arena *arena, const Training *training, Basis basis) {
  int64_t *sizes = ARENA_ARRAY(arena, int64_t, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    sizes[i] = training->cells[i]->n;
  return (Dictionary){
      training, basis,
      recoverer_new(arena, sizes, training->cell_count, basis.functions, basis.count)};
}

static bool recover(Fit *fit, Series series, const Dictionary *dictionary) {
  g_autofree mpq_srcptr *values = g_new0(mpq_srcptr, dictionary->training->cell_count);
  for (size_t i = 0; i < series.count; i++)
    values[series.points[i].cell] = series.points[i].exact;
  if (series.count < FIT_LEAST_SIZES - 1 ||
      !exact_recover(&fit->recovery, dictionary->recoverer, values))
    return false;
  Formula formula = {.terms = fit->recovery.terms, .term_count = fit->recovery.term_count};
  formula_sort(&formula);
  fit->terms = formula.terms;
  fit->term_count = formula.term_count;
  fit->slowest = fit->fastest =
      fit->term_count ? growth_of(fit->terms->basis) : (Growth){.rate = -INFINITY};
  fit->is_clear = fit->is_exact = true;
  return true;
}

const Fit *fit_exactly(Arena *arena, Series series, const Dictionary *dictionary) {
  Fit *fit = ARENA_NEW(arena, Fit);
  fit->series = series;
  return series.noise != NOISE_MEASURED && recover(fit, series_from(series, 1), dictionary)
             ? fit
             : nullptr;
}

/* The exponent gets the digits that it has earned, and the coefficient makes up for the rest. */
static Term fitted_leader(Arena *arena, const Hypothesis *leader) {
  const Design *design = leader->whitened->design;
  double top = design->rows[design->row_count - 1].n, exponent = hypothesis_exponent(leader);
  int decimals = (int)CLAMP(ceil(-log10(hypothesis_error(leader, 1) / 2)), 2, 6);
  const Column *plain = hypothesis_plain_power(leader);
  const Expr *basis =
      plain ? growth_function(arena, plain->growth)
      : leader->shape == SHAPE_POWER
          ? expr_parse(arena, arena_format(arena, "n^(%.*f)", decimals, exponent))
          : expr_parse(arena, arena_format(arena, "%.*f^n*n^(%g)", decimals, exp(exponent),
                                           design->columns[leader->response].growth.power));
  double coefficient = hypothesis_leading_value(leader, top) / expr_value(basis, top);
  return (Term){basis, coefficient, .standard_error = coefficient * hypothesis_error(leader, 0)};
}

static void set_terms(Fit *fit, Arena *arena) {
  const Hypothesis *leader = fit->range.leader;
  fit->terms = ARENA_ARRAY(arena, Term, leader->count);
  if (leader->shape == SHAPE_POWER || leader->shape == SHAPE_EXPONENTIAL)
    fit->terms[fit->term_count++] = fitted_leader(arena, leader);
  for (size_t k = 0; k < leader->count; k++) {
    const Column *column = fit->posterior->design->columns + leader->columns[k];
    double unit = leader->whitened->units[leader->columns[k]];
    if (column->kind == COLUMN_TERM)
      fit->terms[fit->term_count++] =
          (Term){column->declared ? column->declared : growth_function(arena, column->growth),
                 leader->coefficients[k] / unit,
                 .standard_error = k ? hypothesis_error(leader, k) / unit
                                     : posterior_leader_error(fit->posterior, leader)};
  }
}

/* The largest sizes, for as long as they are past the change and no run differs from another. */
static Series steady_end(const Fit *fit, const Training *training) {
  const Whitened *whitened = fit->range.leader->whitened;
  const Point *first = series_last(fit->series) + 1;
  double change = whitened->design->rows[whitened->first].n;
  while (first > fit->series.points && first[-1].n >= change && first[-1].exact &&
         (training->exhaustive || first[-1].run_variance == 0))
    first--;
  return series_from(fit->series, first > series_last(fit->series) ? INFINITY : first->n);
}

const Fit *fit_series(Arena *arena, Series series, const Dictionary *dictionary) {
  Basis basis = dictionary->basis;
  const Fit *exact = fit_exactly(arena, series, dictionary);
  if (exact && exact->recovery.convincing)
    return exact;
  /* Some common terms are undefined at n = 1. */
  Series fitted =
      basis.count ? series : series_from(series, series.count > FIT_LEAST_SIZES ? 2 : 0);
  if (fitted.count < (basis.count ? basis.count + 1 : FIT_LEAST_SIZES))
    return exact;
  const Posterior *posterior = posterior_new(arena, fitted, basis);
  if (!posterior)
    return exact;
  Fit *fit = ARENA_NEW(arena, Fit);
  GrowthRange range = posterior_growth(posterior);
  *fit = exact ? *exact
               : (Fit){series, .slowest = range.slowest, .fastest = range.fastest,
                       .is_clear = range.is_clear};
  fit->posterior = posterior;
  fit->range = range;
  if (exact)
    return fit;
  set_terms(fit, arena);
  if (!basis.count && series_last(series)->n < SMALLEST_TELLING_SIZE) {
    fit->is_clear = false;
    fit->slowest.rate = fit->slowest.rate > 0 ? fit->slowest.rate : -INFINITY;
    fit->fastest.rate = INFINITY;
  }
  /* A last step of a staircase is exact too, so the growth must be known beforehand. */
  Fit late = *fit;
  Series end = steady_end(fit, dictionary->training);
  if (fit->is_clear && end.count < series.count && recover(&late, end, dictionary) &&
      (late.term_count ? growth_compare(late.fastest, fit->fastest) == 0 : !fit->term_count))
    *fit = late;
  return fit;
}

Interval fit_predict(const Fit *fit, double n) {
  Formula formula = {FORMULA_FITTED, fit->terms, .term_count = fit->term_count};
  double value = formula_value(&formula, n);
  if (!fit->posterior) {
    /* An exact formula may have a few exceptions, which are then among the sizes that were run. */
    for (size_t i = 0; n < (double)fit->recovery.first && i < fit->series.count; i++)
      value = fit->series.points[i].n == n ? fit->series.points[i].value : value;
    return (Interval){value, value, value};
  }
  Interval interval = posterior_predict(fit->posterior, n);
  return fit->is_exact && n >= (double)fit->recovery.first
             ? (Interval){value, fmin(interval.low, value), fmax(interval.high, value)}
             : interval;
}
