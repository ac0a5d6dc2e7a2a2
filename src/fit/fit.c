/* Writes a cost in the fitted counts, and holds the result against the cost's own observations. */
#include "fit/fit.h"

#include "fit/blend.h"
#include "fit/counts.h"

#include <inttypes.h>
#include <math.h>

/* Enough runs reject any formula. One from a declared basis misfits if it is further off than
 * this share of the values. */
static const double DECLARED_TOLERANCE = 0.001;

struct Fitter {
  Arena *arena;
  const Training *training;
  Dictionary means, variances;
  const Counts *counts;
  const Fit **fits; /* by count; each is made when a cost first needs it */
};

/* A formula for a series, and how well it does there. */
typedef struct {
  Blend blend;
  Series series; /* the points at which it is claimed to hold */
  double *values;
  Misfit misfit;
  bool misfits, declared;
} Answer;

Fitter *fitter_new(Arena *arena, const Training *training, const FitOptions *options) {
  Fitter *fitter = ARENA_NEW(arena, Fitter);
  *fitter = (Fitter){arena,
                     training,
                     dictionary_for_means(arena, training, &options->basis),
                     dictionary_for_variances(arena, training),
                     counts_choose(arena, training, options),
                     ARENA_ARRAY(arena, const Fit *, training->kirchhoff->free_count)};
  return fitter;
}

static const Fit *count_fit(Fitter *fitter, size_t index) {
  if (!fitter->fits[index]) {
    Count count = fitter->counts->items[index];
    Dictionary dictionary = count.declared ? dictionary_for_means(fitter->arena, fitter->training,
                                                                  &count.declared->basis)
                                           : fitter->means;
    Series series = series_of_count(fitter->arena, fitter->training, count.form);
    fitter->fits[index] = fit_search(fitter->arena, series, &dictionary);
  }
  return fitter->fits[index];
}

static void judge(Answer *answer, Arena *arena, Series series, double tolerance) {
  size_t parameters = 0;
  for (size_t t = 0; t < answer->blend.term_count; t++)
    parameters += answer->blend.terms[t].coefficient != 0 && !answer->blend.terms[t].exact;
  answer->series = series;
  answer->values = ARENA_ARRAY(arena, double, series.count);
  for (size_t i = 0; i < series.count; i++)
    answer->values[i] = blend_value(&answer->blend, series.points[i].n);
  answer->misfit = series_misfit(series, answer->values, MIN(parameters, series.count / 2));
  answer->misfits = answer->misfit.rejected && !(answer->misfit.scatter <= tolerance);
}

/* Small sizes that a fit has set aside are given up only if this series needs it. */
static Answer answer_from(Arena *arena, Blend blend, Series series, bool declared) {
  Answer answer = {.blend = blend, .series = series, .declared = declared};
  if (blend.doubt.level == DOUBT_GRAVE)
    return answer;
  double tolerance = declared && series.noise == NOISE_MEASURED ? DECLARED_TOLERANCE : 0, first = 0;
  for (size_t k = 0; k < blend.ingredient_count; k++)
    first = fmax(first, blend.ingredients[k].fit->series.points->n);
  judge(&answer, arena, series, tolerance);
  bool small_sizes_fit = true;
  for (size_t i = 0; i < series.count && series.points[i].n < first; i++)
    small_sizes_fit = small_sizes_fit && fabs(series.points[i].value - answer.values[i]) <=
                                             3 * sqrt(point_variance(series.points + i, tolerance));
  if (!small_sizes_fit)
    judge(&answer, arena, series_from(series, first), tolerance);
  return answer;
}

static Answer answer_directly(Arena *arena, Series series, const Dictionary *dictionary) {
  Ingredient *whole = ARENA_NEW(arena, Ingredient);
  *whole = (Ingredient){expr_integer(arena, 1), fit_search(arena, series, dictionary)};
  return answer_from(arena, blend_new(arena, whole, 1, expr_integer(arena, 0)), series,
                     dictionary->declared);
}

/* What the cost charges for each count, and last what it charges once. */
static const Expr **count_weights(Arena *arena, const Counts *counts, const Cost *cost) {
  const Expr **weights = ARENA_ARRAY(arena, const Expr *, counts->count + 1);
  g_autoptr(Arena) scratch = arena_new();
  weights[counts->count] = cost->constant;
  for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++) {
    Form recipe = counts_express(scratch, counts, part->form);
    for (size_t k = 0; k <= counts->count; k++) {
      if (mpq_sgn(recipe.weights + k) == 0)
        continue;
      const Expr *share = expr_combine(
          arena, OP_MULTIPLY, expr_number(arena, NO_SPAN, recipe.weights + k), part->coefficient);
      weights[k] = weights[k] ? expr_combine(arena, OP_ADD, weights[k], share) : share;
    }
  }
  return weights;
}

static bool is_resolved(const Answer *answer) { return answer->blend.doubt.level != DOUBT_GRAVE; }

static bool is_exact(const Answer *answer) {
  bool exact = true;
  for (size_t k = 0; k < answer->blend.ingredient_count; k++)
    exact = exact && answer->blend.ingredients[k].fit->exact;
  return exact;
}

static bool has_too_few_sizes(const Answer *answer) {
  return isinf(answer->blend.doubt.growth.rate) && !is_resolved(answer);
}

/* The counts can fail where the cost does not: their irregularities may cancel in it. */
static bool direct_is_better(const Answer *direct, const Answer *composed) {
  if (is_exact(direct) || composed->blend.cancels)
    return true;
  return is_resolved(direct) && is_resolved(composed) && composed->misfits &&
         (!direct->misfits || direct->misfit.scatter < composed->misfit.scatter / 2);
}

static Answer answer_mean(Fitter *fitter, Arena *arena, const Cost *cost, Series series) {
  const Counts *counts = fitter->counts;
  const Expr **weights = count_weights(arena, counts, cost);
  Ingredient *ingredients = ARENA_ARRAY(arena, Ingredient, counts->count);
  size_t count = 0;
  bool overridden = false;
  for (size_t k = 0; k < counts->count; k++)
    if (weights[k] && !(weights[k]->op == OP_NUMBER && mpq_sgn(weights[k]->number) == 0)) {
      ingredients[count++] = (Ingredient){weights[k], count_fit(fitter, k)};
      overridden = overridden || counts->items[k].declared;
    }
  Answer composed = answer_from(arena, blend_new(arena, ingredients, count, weights[counts->count]),
                                series, fitter->means.declared || overridden);
  bool settled = series.noise == NOISE_MEASURED ? !composed.misfits && !composed.blend.cancels
                                                : is_exact(&composed);
  if (settled || overridden || has_too_few_sizes(&composed))
    return composed;
  Answer direct = answer_directly(arena, series, &fitter->means);
  return direct_is_better(&direct, &composed) ? direct : composed;
}

/* As many as the standard error supports, and two digits at least. */
static int supported_decimals(const Term *term) {
  double magnitude = fabs(term->coefficient);
  double error = fmax(term->standard_error, 1e-6 * magnitude);
  return (int)fmax(ceil(-log10(error / 2)), 1 - floor(log10(magnitude)));
}

/* Errors of coefficients cancel between terms, and errors of rounding do not. So a term gets more
 * digits until rounding it moves the formula by less than the observations can show. */
static void set_decimals(Term *term, const Answer *answer) {
  double sensitivity = 0;
  for (size_t i = 0; i < answer->series.count; i++) {
    const Point *point = answer->series.points + i;
    double value = expr_value(term->basis, point->n);
    sensitivity += value * value / point_variance(point, fmax(answer->misfit.scatter, 1e-9));
  }
  term->decimals = supported_decimals(term);
  for (int most = term->decimals + 12; term->decimals < most; term->decimals++) {
    double unit = pow(10, -term->decimals), error = remainder(term->coefficient, unit);
    if (!(error * error * sensitivity > 1))
      break;
  }
}

static uint64_t total_runs(const Training *training) {
  uint64_t runs = 0;
  for (size_t i = 0; i < training->cell_count; i++)
    runs += training->cells[i]->runs;
  return runs;
}

/* The share of runs that may differ, at 95%, though none was seen to: the rule of three. */
static double unseen_share(const Training *training, const Answer *answer) {
  bool steady = answer->series.noise != NOISE_MEASURED && is_exact(answer);
  if (training->exhaustive || answer->blend.ingredient_count == 0 ||
      (!steady && answer->series.noise != NOISE_NONE))
    return 0;
  return fmin(3 / (double)total_runs(training), 1);
}

static G_GNUC_PRINTF(2, 3) void add_clause(GString *reason, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append(reason, reason->len ? "; " : "");
  g_string_append_vprintf(reason, format, arguments);
  va_end(arguments);
}

static const char *cautions(Arena *arena, const Answer *answer, Series whole) {
  GString *reason = g_string_new(NULL);
  if (answer->misfits)
    add_clause(reason,
               "the %s basis misfits: the observations are about %.2g%% off this formula, more "
               "than chance explains, so do not trust it beyond these sizes",
               answer->declared ? "declared" : "default", 100 * answer->misfit.scatter);
  if (answer->series.count < whole.count)
    add_clause(reason, "fitted from n = %.0f on, as smaller sizes do not follow it",
               answer->series.points->n);
  if (answer->blend.doubt.level != DOUBT_NONE)
    add_clause(reason, "%s", answer->blend.doubt.reason);
  const char *text = arena_take_string(arena, reason);
  return *text ? text : NULL;
}

static Formula formula_of(Arena *arena, const Answer *answer, Series whole) {
  if (!is_resolved(answer))
    return (Formula){.status = FORMULA_UNRESOLVED, .reason = answer->blend.doubt.reason};
  Formula formula = {.status = FORMULA_FITTED,
                     .terms = ARENA_ARRAY(arena, Term, answer->blend.term_count),
                     .reason = cautions(arena, answer, whole),
                     .misfits = answer->misfits};
  for (size_t t = 0; t < answer->blend.term_count; t++) {
    Term term = answer->blend.terms[t];
    if (term.coefficient == 0)
      continue;
    if (!term.exact)
      set_decimals(&term, answer);
    formula.terms[formula.term_count++] = term;
  }
  formula_sort(&formula);
  return formula;
}

static Formula variance_formula(const Fitter *fitter, Series means, const Form *forms) {
  Arena *arena = fitter->arena;
  const Training *training = fitter->training;
  Series series = series_of_variances(arena, training, means, forms);
  Answer answer = answer_directly(arena, series, &fitter->variances);
  Formula formula = formula_of(arena, &answer, series);
  if (has_too_few_sizes(&answer) && series.count < means.count)
    formula.reason = training->exhaustive
                         ? "this model keeps the variances of its declared costs only"
                         : "a variance takes two runs of a size, and too few sizes have them";
  if (is_resolved(&answer) && series.noise == NOISE_NONE && !training->exhaustive)
    formula.reason = arena_format(
        arena, "no run of %" PRIu64 " differed from the others of its size, but a rarer one may",
        total_runs(training));
  return formula;
}

static Prediction predict(const Training *training, const Estimate *estimate, const Answer *answer,
                          double n, size_t cell) {
  double variance = formula_value(&estimate->variance, n);
  Prediction prediction = {n, NAN, NAN, NAN, variance < 0 ? 0 : variance};
  if (!is_resolved(answer))
    return prediction;
  double mean = formula_value(&estimate->mean, n);
  /* With one run a size, the scatter is the runs' own unless it shows a pattern. */
  double misfit = answer->misfit.rejected ? answer->misfit.scatter * mean : 0;
  double margin =
      answer->blend.quantile * sqrt(blend_variance(&answer->blend, n, cell) + misfit * misfit) +
      unseen_share(training, answer) * fmax(fabs(mean), 1);
  prediction.mean = mean;
  prediction.low = mean - margin;
  prediction.high = mean + margin;
  return prediction;
}

static bool is_rational_at(const Cost *cost, int64_t n, mpq_ptr spare) {
  bool rational = expr_exact(spare, cost->constant, n);
  for (size_t k = 0; k < cost->part_count; k++)
    rational = rational && expr_exact(spare, cost->parts[k].coefficient, n);
  return rational;
}

static Observation observe(const Fitter *fitter, const Cost *cost, const Point *point, Form form) {
  const Training *training = fitter->training;
  const Cell *cell = training->cells[point->cell];
  Observation observation = {cell->n, cell->runs, point->value, point->run_variance, NULL, NULL};
  mpq_ptr exact = training->exhaustive ? arena_rationals(fitter->arena, 2) : NULL;
  if (exact && is_rational_at(cost, cell->n, exact)) {
    cell_mean(exact, cell, &training->shape, form);
    observation.exact_mean = exact;
    if (cell_cost_variance(exact + 1, cell, &training->shape, cost))
      observation.exact_variance = exact + 1;
  }
  return observation;
}

Estimate fitter_estimate(Fitter *fitter, const Cost *cost, const double *at, size_t at_count) {
  Arena *arena = fitter->arena;
  const Training *training = fitter->training;
  size_t cell_count = training->cell_count;
  g_autoptr(Arena) scratch = arena_new();
  Form *forms = ARENA_ARRAY(scratch, Form, cell_count);
  for (size_t i = 0; i < cell_count; i++)
    forms[i] =
        i && cost_is_fixed(cost) ? forms[0] : cost_form(scratch, cost, training->cells[i]->n);
  Series series = series_of_cost(scratch, training, cost, forms);
  Answer mean = answer_mean(fitter, arena, cost, series);
  Estimate estimate = {.mean = formula_of(arena, &mean, series),
                       .variance = variance_formula(fitter, series, forms),
                       .observed = ARENA_ARRAY(arena, Observation, cell_count),
                       .fitted = ARENA_ARRAY(arena, Prediction, cell_count),
                       .observed_count = cell_count,
                       .predicted = ARENA_ARRAY(arena, Prediction, at_count),
                       .predicted_count = at_count};
  for (size_t i = 0; i < cell_count; i++) {
    estimate.observed[i] = observe(fitter, cost, series.points + i, forms[i]);
    estimate.fitted[i] = predict(training, &estimate, &mean, series.points[i].n, i);
  }
  for (size_t k = 0; k < at_count; k++)
    estimate.predicted[k] = predict(training, &estimate, &mean, at[k], NO_CELL);
  return estimate;
}
