/* Estimates a cost: which sizes to trust, the formulas of its mean and variance, and predictions.
 */
#include "answer/fit/fit.h"

#include "answer/fit/answer.h"
#include "answer/fit/rare.h"

#include <math.h>

/* The factor by which the largest size may pass the largest one that has a variance. */
constexpr double VARIANCE_REACH = 8;
/* A variance's formula takes this many degrees of freedom, over all sizes. */
constexpr double LEAST_FREEDOM = 30;
/* The factor by which the variances of the largest sizes may, on average, differ from a formula. */
constexpr double VARIANCE_LEEWAY = 4;

struct Fitter {
  Arena *arena;
  const Training *training;
  Dictionary means, variances;
  const FitOptions *options;
  Splitter *splitter;
  Fitter **shorter; /* by the number of sizes that they keep; each is made on first use */
};

Fitter *fitter_new(Arena *arena, const Training *training, const FitOptions *options) {
  Fitter *fitter = ARENA_NEW(arena, Fitter);
  *fitter = (Fitter){arena,
                     training,
                     dictionary_for_means(arena, training, &options->basis),
                     dictionary_for_variances(arena, training),
                     options,
                     nullptr,
                     ARENA_ARRAY(arena, Fitter *, training->cell_count)};
  fitter->splitter = splitter_new(arena, &fitter->means, options);
  return fitter;
}

/* For the smallest sizes alone, of which there is at least one. */
static Fitter *shortened(Fitter *fitter, size_t cell_count) {
  if (cell_count == fitter->training->cell_count)
    return fitter;
  if (!fitter->shorter[cell_count]) {
    Training *training = ARENA_NEW(fitter->arena, Training);
    *training = *fitter->training;
    training->cell_count = cell_count;
    fitter->shorter[cell_count] = fitter_new(fitter->arena, training, fitter->options);
  }
  return fitter->shorter[cell_count];
}

/* Why measured variances can bear no formula at all, or null. */
static const char *lack_of_evidence(Arena *arena, Series series) {
  if (series.noise == NOISE_NONE || series.count < FIT_LEAST_SIZES)
    return nullptr;
  if (series.freedom < LEAST_FREEDOM)
    return arena_format(arena,
                        "too few runs: a variance takes %.0f beyond the first of each size, and "
                        "there are %.0f",
                        LEAST_FREEDOM, series.freedom);
  size_t varied = series.count;
  while (varied > 0 && series.points[varied - 1].value == 0)
    varied--;
  if (varied + 2 > series.count)
    return nullptr;
  return arena_format(arena,
                      "no run differed from the others from n = %.0f on, but at smaller sizes some "
                      "did, so they may only have become rare; more samples would tell",
                      series.points[varied].n);
}

/* A variance's error is in proportion to it, so least squares can pass over the large ones. Their
 * ratio to a true formula still averages 1, whatever the distribution. */
static const char *contradiction(Arena *arena, const Training *training, const Answer *answer) {
  if (answer->series.noise != NOISE_MEASURED || answer->series.count < FIT_LEAST_SIZES)
    return nullptr;
  Series upper = series_upper_half(answer->series);
  double sum = 0, freedom = 0;
  for (const Point *point = upper.points; point < upper.points + upper.count; point++) {
    double weight = fmin((double)training->cells[point->cell]->runs - 1, LEAST_FREEDOM);
    if (point->value > 0)
      sum += weight * point->value / fmax(blend_value(&answer->blend, point->n), 0);
    freedom += weight;
  }
  if (sum < VARIANCE_LEEWAY * freedom && sum > freedom / VARIANCE_LEEWAY)
    return nullptr;
  return arena_format(arena,
                      "the variances from n = %.0f on are too erratic for any formula; more "
                      "samples would settle it",
                      upper.points->n);
}

/* Also gives the size from which on it holds. */
static Formula variance_formula(const Fitter *fitter, Series means, const Form *forms,
                                double *first) {
  Arena *arena = fitter->arena;
  const Training *training = fitter->training;
  Series series = series_of_variances(arena, training, means, forms);
  /* In data, a few small sizes may happen to repeat. They say nothing of the large ones. */
  if (series.count > 0 && series_last(series)->n * VARIANCE_REACH < series_last(means)->n)
    series.count = 0;
  const char *objection = lack_of_evidence(arena, series);
  if (objection)
    return (Formula){.reason = objection};
  Answer answer = answer_directly(arena, series, &fitter->variances);
  objection = contradiction(arena, training, &answer);
  if (objection && (answer_is_resolved(&answer) || answer.blend.has_fastest))
    return (Formula){.reason = objection};
  Formula formula = answer_formula(arena, training, &answer, series);
  *first = answer_first_predicted(&answer);
  if (answer_has_too_few_sizes(&answer) && series.count < means.count)
    formula.reason = training->exhaustive
                         ? "this model keeps the variances of its declared costs only"
                         : "a variance takes two runs of a size, and too few sizes have them";
  if (answer_is_resolved(&answer) && series.noise == NOISE_NONE && !training->exhaustive)
    formula.reason = steadiness_note(arena, training);
  return formula;
}

/* The share of runs that may differ, at 95%, though none was seen to: the rule of three. */
static double unseen_share(const Training *training, const Answer *answer) {
  bool steady = answer_is_exact(answer) || answer->series.noise == NOISE_NONE ||
                (answer->series.noise == NOISE_MEASURED && !blend_leader(&answer->blend));
  if (training->exhaustive || answer->blend.ingredient_count == 0 || !steady)
    return 0;
  double runs = 0;
  for (size_t i = 0; i < answer->series.count; i++)
    runs += (double)training->cells[answer->series.points[i].cell]->runs;
  return fmin(3 / runs, 1);
}

static Prediction predict(const Training *training, const Estimate *estimate, const Answer *answer,
                          double variance_first, double n, size_t cell) {
  double variance = n < variance_first ? NAN : formula_value(&estimate->variance, n);
  Prediction prediction = {n, NAN, NAN, NAN, variance < 0 ? 0 : variance};
  if (estimate->mean.status == FORMULA_UNRESOLVED || n < answer_first_predicted(answer))
    return prediction;
  double mean = formula_value(&estimate->mean, n);
  /* With one run a size, the scatter is the runs' own unless it shows a pattern. */
  double misfit = answer->misfit.rejected ? answer->misfit.scatter * mean : 0;
  double margin =
      answer->blend.quantile * sqrt(blend_variance(&answer->blend, n, cell) + misfit * misfit) +
      unseen_share(training, answer) * fmax(fabs(mean), 1);
  if (n < answer->series.points->n)
    margin += 2 * answer->small_error * fabs(mean);
  prediction.mean = mean;
  prediction.low =
      mean >= 0 && !series_has_sign(answer->series, -1) ? fmax(mean - margin, 0) : mean - margin;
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
  Observation observation = {.n = cell->n,
                             .runs = cell->runs,
                             .mean = point->value,
                             .variance = point->run_variance,
                             .rare_runs = rare_runs(training, point, form)};
  mpq_ptr exact = training->exhaustive ? arena_rationals(fitter->arena, 2) : nullptr;
  if (exact && is_rational_at(cost, cell->n, exact)) {
    cell_mean(exact, cell, &training->shape, form);
    observation.exact_mean = exact;
    if (cell_cost_variance(exact + 1, cell, &training->shape, cost))
      observation.exact_variance = exact + 1;
  }
  return observation;
}

static const Form *forms_of(Arena *arena, const Training *training, const Cost *cost) {
  Form *forms = ARENA_ARRAY(arena, Form, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    forms[i] = i && cost_is_fixed(cost) ? forms[0] : cost_form(arena, cost, training->cells[i]->n);
  return forms;
}

/* A cost at the sizes whose runs can be trusted. If there are none, the first stands in. */
typedef struct {
  const Form *forms;
  Series all, series;
  size_t sound;
  Fitter *fitter;
  bool shows_case; /* those sizes have measured the rare case that the others miss */
  bool case_rises;
} TrustedSeries;

static TrustedSeries sample_of(Arena *arena, Fitter *fitter, const Cost *cost) {
  const Training *training = fitter->training;
  const Form *forms = forms_of(arena, training, cost);
  Series all = series_of_cost(arena, training, cost, forms);
  Horizon horizon = rare_horizon(training, all, forms);
  size_t sound = horizon.sound;
  if (sound == all.count)
    return (TrustedSeries){forms,
                           all,
                           all,
                           sound,
                           fitter,
                           false,
                           !fitter->means.declared && rare_case_rises(training, all, forms)};
  Fitter *shorter = shortened(fitter, MAX(sound, 1));
  return (TrustedSeries){forms, all,     series_of_cost(arena, shorter->training, cost, forms),
                         sound, shorter, horizon.is_measured,
                         false};
}

static Answer sample_mean(const TrustedSeries *sample, const Cost *cost) {
  Fitter *fitter = sample->fitter;
  return answer_mean(fitter->arena, splitter_split(fitter->splitter, cost), sample->series,
                     &fitter->means);
}

static Formula with_horizon(Formula formula, const TrustedSeries *sample) {
  if (sample->case_rises)
    return (Formula){.reason = "a case that few runs meet, such as an early exit, becomes more "
                               "common as n grows, and will change the formula; sizes at which "
                               "most runs meet it would settle it"};
  if (sample->sound == sample->all.count)
    return formula;
  Arena *arena = sample->fitter->arena;
  const char *caution = arena_format(arena,
                                     "from n = %.0f on, too few runs meet a rare and costly case, "
                                     "so those sizes are left out; they need more samples",
                                     sample->all.points[sample->sound].n);
  /* Sizes too small to have shown the case say nothing of a growth that it may decide. */
  if (!sample->shows_case)
    return (Formula){.reason = caution};
  formula.reason = reasons_joined(arena, formula.reason, caution);
  return formula;
}

Formula fitter_mean(Fitter *fitter, const Cost *cost) {
  g_autoptr(Arena) scratch = arena_new();
  TrustedSeries sample = sample_of(scratch, fitter, cost);
  Answer mean = sample_mean(&sample, cost);
  return with_horizon(answer_formula(fitter->arena, sample.fitter->training, &mean, sample.series),
                      &sample);
}

Estimate fitter_estimate(Fitter *fitter, const Cost *cost, const double *at, size_t at_count) {
  Arena *arena = fitter->arena;
  size_t cell_count = fitter->training->cell_count;
  g_autoptr(Arena) scratch = arena_new();
  TrustedSeries sample = sample_of(scratch, fitter, cost);
  const Training *training = sample.fitter->training;
  Answer mean = sample_mean(&sample, cost);
  double variance_first = 0;
  Formula variance = variance_formula(sample.fitter, sample.series, sample.forms, &variance_first);
  Estimate estimate = {
      .mean = with_horizon(answer_formula(arena, training, &mean, sample.series), &sample),
      .variance = with_horizon(variance, &sample),
      .observed = ARENA_ARRAY(arena, Observation, cell_count),
      .fitted = ARENA_ARRAY(arena, Prediction, cell_count),
      .observed_count = cell_count,
      .predicted = ARENA_ARRAY(arena, Prediction, at_count),
      .predicted_count = at_count};
  /* Rivals bound the growth only as far as the noise is known, and rare runs leave it vague. */
  size_t last = sample.series.count - 1;
  if (mean.blend.doubt.level != DOUBT_NONE && sample.series.count > 0 &&
      isfinite(rare_runs(training, sample.series.points + last, sample.forms[last])))
    estimate.mean.has_fastest = false;
  if (!estimate.mean.reason && estimate.mean.term_count == 0 && unseen_share(training, &mean) > 0)
    estimate.mean.reason = steadiness_note(arena, training);
  for (size_t i = 0; i < cell_count; i++) {
    const Point *point = sample.all.points + i;
    estimate.observed[i] = observe(fitter, cost, point, sample.forms[i]);
    estimate.observed[i].misleads = i >= sample.sound;
    estimate.fitted[i] = predict(training, &estimate, &mean, variance_first, point->n,
                                 i < sample.sound ? i : NO_CELL);
  }
  for (size_t k = 0; k < at_count; k++)
    estimate.predicted[k] = predict(training, &estimate, &mean, variance_first, at[k], NO_CELL);
  return estimate;
}
