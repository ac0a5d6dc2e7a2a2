/* Writes a cost in the fitted counts, and holds the result against the cost's own observations. */
#include "fit/fit.h"

#include "fit/parts.h"
#include "fit/rare.h"

#include <inttypes.h>
#include <math.h>

/* Enough runs reject any formula. A declared basis is still let pass if it is within these shares
 * of the cost, and of the counts behind it. */
static const double COST_TOLERANCE = 0.001, COUNT_TOLERANCE = 0.005;
/* A formula that was searched for misfits beyond this share of the dictionary's limit. */
static const double SEARCH_TOLERANCE = 0.2;
/* A formula still holds at the sizes that its fit gave up, for as long as it is this close. */
static const double SMALL_SIZE_TOLERANCE = 0.01;
/* The factor by which the largest size may pass the largest one that has a variance. */
static const double VARIANCE_REACH = 8;
/* A count is taken to be fixed once so many runs have repeated the value of their size. */
enum { STEADY_RUNS = 1000 };
/* A variance's formula takes this many degrees of freedom, over all sizes. */
static const double LEAST_FREEDOM = 30;
/* The factor by which the variances of the largest sizes may, on average, differ from a formula. */
static const double VARIANCE_LEEWAY = 4;

struct Fitter {
  Arena *arena;
  const Training *training;
  Dictionary means, variances;
  const FitOptions *options;
  Splitter *splitter;
  Fitter **shorter; /* by the number of sizes that they keep; each is made on first use */
};

/* A formula for a series, and how well it does there. */
typedef struct {
  Blend blend;
  Series series; /* the points at which it is claimed to hold */
  /* It holds from `first` on: below the series, to within the share `small_error`. */
  double first, small_error;
  double *values;
  Misfit misfit;
  bool misfits;
  bool declared, overridden; /* by a `basis` or a `fit` statement; by the latter */
  const char *misfit_count;  /* says which count misfits the basis of its `fit` statement */
} Answer;

Fitter *fitter_new(Arena *arena, const Training *training, const FitOptions *options) {
  Fitter *fitter = ARENA_NEW(arena, Fitter);
  *fitter = (Fitter){arena,
                     training,
                     dictionary_for_means(arena, training, &options->basis),
                     dictionary_for_variances(arena, training),
                     options,
                     NULL,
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

static const char *percentage(Arena *arena, double share) {
  return share < 0.1 ? arena_format(arena, "%.2g%%", 100 * share)
                     : arena_format(arena, "%.0f%%", 100 * share);
}

static size_t inexact_terms(const Blend *blend) {
  size_t count = 0;
  for (size_t t = 0; t < blend->term_count; t++)
    count += blend->terms[t].coefficient != 0 && !blend->terms[t].exact;
  return count;
}

static bool is_resolved(const Answer *answer) { return answer->blend.doubt.level != DOUBT_GRAVE; }

static size_t inexact_fits(const Answer *answer) {
  size_t count = 0;
  for (size_t k = 0; k < answer->blend.ingredient_count; k++)
    count += !answer->blend.ingredients[k].fit->exact;
  return count;
}

static bool is_exact(const Answer *answer) { return inexact_fits(answer) == 0; }

/* The sizes of a fit that had too few of them to be checked; else there are none. */
static Series unchecked_sizes(const Answer *answer) {
  for (size_t k = 0; k < answer->blend.ingredient_count; k++)
    if (answer->blend.ingredients[k].fit->unchecked)
      return answer->blend.ingredients[k].fit->series;
  return (Series){0};
}

/* Lower terms rule below the trained sizes, and a few sizes say next to nothing of those. */
static double first_predicted(const Answer *answer) {
  Series few = unchecked_sizes(answer);
  return few.count ? fmax(answer->first, few.points->n) : answer->first;
}

static void judge(Answer *answer, Arena *arena, Series series, double tolerance) {
  size_t parameters = inexact_terms(&answer->blend);
  answer->series = series;
  answer->values = ARENA_ARRAY(arena, double, series.count);
  for (size_t i = 0; i < series.count; i++)
    answer->values[i] = blend_value(&answer->blend, series.points[i].n);
  answer->misfit = series_misfit(series, answer->values, MIN(parameters, series.count / 2));
  answer->misfits = answer->misfit.rejected && !(answer->misfit.scatter <= tolerance);
}

/* Small sizes that a fit has set aside are given up only if this series needs it. */
static Answer answer_from(Arena *arena, Split split, Series series, const Dictionary *dictionary) {
  Blend blend = blend_new(arena, dictionary->training->cell_count, split.ingredients, split.count,
                          split.constant);
  Answer answer = {.blend = blend, .series = series};
  for (size_t k = 0; k < split.count; k++)
    answer.overridden = answer.overridden || split.ingredients[k].declared;
  answer.declared = dictionary->declared || answer.overridden;
  if (!is_resolved(&answer))
    return answer;
  double tolerance = answer.declared && series.noise == NOISE_MEASURED ? COST_TOLERANCE : 0;
  double allowed = tolerance, first = 0;
  if (!dictionary->declared && !is_exact(&answer)) {
    series = series_with_slack(arena, series, dictionary->slack);
    tolerance = answer.declared ? tolerance : SEARCH_TOLERANCE * dictionary->scatter_limit;
  }
  for (size_t k = 0; k < blend.ingredient_count; k++)
    first = fmax(first, blend.ingredients[k].fit->series.points->n);
  judge(&answer, arena, series, tolerance);
  bool small_sizes_fit = true;
  for (size_t i = 0; i < series.count && series.points[i].n < first; i++)
    small_sizes_fit = small_sizes_fit && fabs(series.points[i].value - answer.values[i]) <=
                                             3 * sqrt(point_variance(series.points + i, allowed));
  if (!small_sizes_fit)
    judge(&answer, arena, series_from(series, first), tolerance);
  answer.first = small_sizes_fit ? 0 : first;
  for (const Point *point = answer.series.points; !is_exact(&answer) && point > series.points;) {
    point--;
    double miss = fabs(point->value - blend_value(&blend, point->n));
    double chance = 2 * sqrt(point->noise);
    if (!(miss - chance <= SMALL_SIZE_TOLERANCE * point->scale))
      break;
    answer.first = point == series.points ? 0 : point->n;
    answer.small_error = fmax(answer.small_error, miss / point->scale);
  }
  return answer;
}

static Answer answer_directly(Arena *arena, Series series, const Dictionary *dictionary) {
  Ingredient *whole = ARENA_NEW(arena, Ingredient);
  *whole = (Ingredient){expr_integer(arena, 1), fit_search(arena, series, dictionary), NULL};
  return answer_from(arena, (Split){whole, 1, expr_integer(arena, 0)}, series, dictionary);
}

static bool is_convincing(const Answer *answer) {
  for (size_t k = 0; k < answer->blend.ingredient_count; k++)
    if (!answer->blend.ingredients[k].fit->convincing)
      return false;
  return is_resolved(answer) && !answer->misfits;
}

static bool has_too_few_sizes(const Answer *answer) {
  return isinf(answer->blend.doubt.growth.rate) && !is_resolved(answer);
}

/* How far the counts are off their formulas, each by its share of the cost at the largest size. */
static double count_scatter(const Blend *blend) {
  double scatter = 0, total = 0;
  for (size_t k = 0; k < blend->ingredient_count; k++) {
    const Fit *fit = blend->ingredients[k].fit;
    const Point *last = fit->series.points + fit->series.count - 1;
    double share = fabs(expr_value(blend->ingredients[k].weight, last->n)) * last->scale;
    scatter += fit->misfit.rejected ? share * fit->misfit.scatter : 0;
    total += share;
  }
  return total > 0 ? scatter / total : 0;
}

/* The counts can misfit where the cost does not, as their ripples may cancel in it. But only they
 * can show a small term that grows faster than the rest. */
static bool direct_is_better(const Answer *direct, const Answer *composed) {
  if (is_exact(direct) || composed->blend.cancels)
    return true;
  if (!is_resolved(direct) || !is_resolved(composed))
    return false;
  if (growth_compare(direct->blend.growth, composed->blend.growth) == 0 &&
      direct->blend.doubt.level <= composed->blend.doubt.level)
    return direct->misfit.scatter <= composed->misfit.scatter;
  return composed->misfits && direct->misfit.scatter < composed->misfit.scatter / 2;
}

static Answer answer_from_counts(Fitter *fitter, const Cost *cost, Series series) {
  Arena *arena = fitter->arena;
  Split split = splitter_split(fitter->splitter, cost);
  Answer answer = answer_from(arena, split, series, &fitter->means);
  for (const Ingredient *part = split.ingredients; part < split.ingredients + split.count; part++)
    if (part->declared && part->fit->misfit.rejected && part->fit->misfit.scatter > COST_TOLERANCE)
      answer.misfit_count = arena_format(arena, "the basis declared for %s misfits it by about %s",
                                         expr_text(arena, part->declared->count->expr),
                                         percentage(arena, part->fit->misfit.scatter));
  return answer;
}

static size_t fitted_exponents(const Blend *blend) {
  size_t count = 0;
  for (size_t k = 0; k < blend->ingredient_count; k++) {
    const Fit *fit = blend->ingredients[k].fit;
    count += (fit->subset & fit->candidates->free) != 0;
  }
  return count;
}

static Answer answer_mean(Fitter *fitter, const Cost *cost, Series series) {
  Answer composed = answer_from_counts(fitter, cost, series);
  /* Two fitted exponents are two guesses at one growth. */
  if (!composed.overridden && fitted_exponents(&composed.blend) > 1)
    return answer_directly(fitter->arena, series, &fitter->means);
  if (composed.overridden || has_too_few_sizes(&composed) || is_convincing(&composed))
    return composed;
  if (is_exact(&composed)) {
    Answer whole = answer_directly(fitter->arena, series, &fitter->means);
    return is_convincing(&whole) ? whole : composed;
  }
  if (!fitter->means.declared && series.noise == NOISE_MEASURED && !composed.blend.cancels &&
      !composed.misfits)
    return composed;
  double scatter = fitter->means.declared ? count_scatter(&composed.blend) : 0;
  bool sound = series.noise == NOISE_MEASURED && !composed.misfit.rejected && scatter == 0 &&
               !composed.blend.cancels;
  if (sound && inexact_fits(&composed) > 1)
    return composed;
  Answer direct = answer_directly(fitter->arena, series, &fitter->means);
  /* A cost that is one count and an exact part has the same noise, and may have fewer terms. */
  if (sound && inexact_terms(&direct.blend) >= inexact_terms(&composed.blend))
    return composed;
  Answer answer = direct_is_better(&direct, &composed) ? direct : composed;
  answer.misfits = answer.misfits || (answer.misfit.rejected && scatter > COUNT_TOLERANCE);
  return answer;
}

/* As many as the standard error supports, and two digits at least. */
static int supported_decimals(const Term *term) {
  double magnitude = fabs(term->coefficient);
  double error = fmax(term->standard_error, 1e-6 * magnitude);
  return (int)fmax(ceil(-log10(error / 2)), 1 - floor(log10(magnitude)));
}

/* The rise in chi-square that a change of 1 in a term's coefficient would cause. */
static double sensitivity_of(const Term *term, const Answer *answer) {
  double sensitivity = 0;
  for (size_t i = 0; i < answer->series.count; i++) {
    const Point *point = answer->series.points + i;
    double value = expr_value(term->basis, point->n);
    sensitivity += value * value / point_variance(point, fmax(answer->misfit.scatter, 1e-9));
  }
  return sensitivity;
}

/* Errors of coefficients cancel between terms, and errors of rounding do not. So a term gets more
 * digits until rounding it moves the formula by less than the observations can show. */
static void set_decimals(Term *term, double sensitivity) {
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
  bool steady = is_exact(answer) || answer->series.noise == NOISE_NONE ||
                (answer->series.noise == NOISE_MEASURED && !blend_leader(&answer->blend));
  if (training->exhaustive || answer->blend.ingredient_count == 0 || !steady)
    return 0;
  double runs = 0;
  for (size_t i = 0; i < answer->series.count; i++)
    runs += (double)training->cells[answer->series.points[i].cell]->runs;
  return fmin(3 / runs, 1);
}

static G_GNUC_PRINTF(2, 3) void add_clause(GString *reason, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append(reason, reason->len ? "; " : "");
  g_string_append_vprintf(reason, format, arguments);
  va_end(arguments);
}

static const char *cautions(Arena *arena, const Answer *answer) {
  GString *reason = g_string_new(NULL);
  if (answer->misfit_count)
    add_clause(reason, "%s", answer->misfit_count);
  else if (answer->misfits)
    add_clause(reason,
               "%s misfits: the observations are about %s off this formula, more "
               "than chance explains, so it may not hold beyond these sizes",
               answer->declared ? "the declared basis" : "the closest formula",
               percentage(arena, answer->misfit.scatter));
  if (answer->first > 0)
    add_clause(reason, "fitted from n = %.0f on, as smaller sizes do not follow it", answer->first);
  if (answer->blend.doubt.level != DOUBT_NONE)
    add_clause(reason, "%s", answer->blend.doubt.reason);
  Series few = unchecked_sizes(answer);
  if (few.count)
    add_clause(reason,
               "%zu sizes are too few to check it, so it may not hold outside n = %.0f to %.0f; "
               "that takes %d",
               few.count, few.points->n, series_last(few)->n, FIT_CHECKED_SIZES);
  const char *text = arena_take_string(arena, reason);
  return *text ? text : NULL;
}

static const char *steadiness(Arena *arena, const Training *training) {
  return arena_format(
      arena, "none of %" PRIu64 " runs differed from the others of its size, but a rarer one may",
      total_runs(training));
}

static void conjecture(Formula *formula, Arena *arena, const Training *training,
                       const Answer *answer, Series whole) {
  if (training->from_data || !is_convincing(answer) ||
      (!training->exhaustive && total_runs(training) < training->cell_count + STEADY_RUNS))
    return;
  GString *reason = g_string_new(NULL);
  if (answer->series.count < whole.count)
    add_clause(reason, "holds from n = %.0f on", answer->series.points->n);
  const char *scope = formula->term_count ? conjecture_scope(arena, answer->series) : NULL;
  if (scope)
    add_clause(reason, "%s", scope);
  if (!training->exhaustive)
    add_clause(reason, "%s", steadiness(arena, training));
  const char *text = arena_take_string(arena, reason);
  formula->status = FORMULA_CONJECTURED;
  formula->reason = *text ? text : NULL;
}

static Formula formula_of(Arena *arena, const Training *training, const Answer *answer,
                          Series whole) {
  const Blend *blend = &answer->blend;
  bool misfits = answer->misfits || answer->misfit_count;
  /* A search has allowed for the misfit in its bounds, but a declared basis had no other choice. */
  bool telling = !misfits || !(answer->declared || is_exact(answer));
  Formula formula = {.reason = blend->doubt.reason,
                     .has_slowest = telling && blend->has_slowest,
                     .has_fastest = telling && blend->has_fastest,
                     .slowest = blend->slowest,
                     .fastest = blend->fastest};
  if (!is_resolved(answer))
    return formula;
  formula.status = FORMULA_FITTED;
  formula.terms = ARENA_ARRAY(arena, Term, blend->term_count);
  formula.reason = cautions(arena, answer);
  formula.misfits = misfits;
  for (size_t t = 0; t < answer->blend.term_count; t++) {
    Term term = answer->blend.terms[t];
    if (term.coefficient == 0)
      continue;
    if (!term.exact) {
      double sensitivity = sensitivity_of(&term, answer), size = fabs(term.coefficient);
      if (size < term.standard_error && size * size * sensitivity < 1 &&
          growth_compare(growth_of(term.basis), answer->blend.growth) < 0)
        continue;
      set_decimals(&term, sensitivity);
    }
    formula.terms[formula.term_count++] = term;
  }
  formula_sort(&formula);
  conjecture(&formula, arena, training, answer, whole);
  return formula;
}

/* Why measured variances can bear no formula at all, or NULL. */
static const char *lack_of_evidence(Arena *arena, Series series) {
  if (series.noise == NOISE_NONE || series.count < FIT_LEAST_SIZES)
    return NULL;
  if (series.freedom < LEAST_FREEDOM)
    return arena_format(arena,
                        "too few runs: a variance takes %.0f beyond the first of each size, and "
                        "there are %.0f",
                        LEAST_FREEDOM, series.freedom);
  size_t varied = series.count;
  while (varied > 0 && series.points[varied - 1].value == 0)
    varied--;
  if (varied + 2 > series.count)
    return NULL;
  return arena_format(arena,
                      "no run differed from the others from n = %.0f on, but at smaller sizes some "
                      "did, so they may only have become rare; more samples would tell",
                      series.points[varied].n);
}

/* A variance's error is in proportion to it, so least squares can pass over the large ones. Their
 * ratio to a true formula still averages 1, whatever the distribution. */
static const char *contradiction(Arena *arena, const Training *training, const Answer *answer) {
  if (answer->series.noise != NOISE_MEASURED || answer->series.count < FIT_LEAST_SIZES)
    return NULL;
  Series upper = series_upper_half(answer->series);
  double sum = 0, freedom = 0;
  for (const Point *point = upper.points; point < upper.points + upper.count; point++) {
    double weight = fmin((double)training->cells[point->cell]->runs - 1, LEAST_FREEDOM);
    if (point->value > 0)
      sum += weight * point->value / fmax(blend_value(&answer->blend, point->n), 0);
    freedom += weight;
  }
  if (sum < VARIANCE_LEEWAY * freedom && sum > freedom / VARIANCE_LEEWAY)
    return NULL;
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
  if (objection && (is_resolved(&answer) || answer.blend.has_fastest))
    return (Formula){.reason = objection};
  Formula formula = formula_of(arena, training, &answer, series);
  *first = first_predicted(&answer);
  if (has_too_few_sizes(&answer) && series.count < means.count)
    formula.reason = training->exhaustive
                         ? "this model keeps the variances of its declared costs only"
                         : "a variance takes two runs of a size, and too few sizes have them";
  if (is_resolved(&answer) && series.noise == NOISE_NONE && !training->exhaustive)
    formula.reason = steadiness(arena, training);
  return formula;
}

static Prediction predict(const Training *training, const Estimate *estimate, const Answer *answer,
                          double variance_first, double n, size_t cell) {
  double variance = n < variance_first ? NAN : formula_value(&estimate->variance, n);
  Prediction prediction = {n, NAN, NAN, NAN, variance < 0 ? 0 : variance};
  if (estimate->mean.status == FORMULA_UNRESOLVED || n < first_predicted(answer))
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
  mpq_ptr exact = training->exhaustive ? arena_rationals(fitter->arena, 2) : NULL;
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
} Sample;

static Sample sample_of(Arena *arena, Fitter *fitter, const Cost *cost) {
  const Training *training = fitter->training;
  const Form *forms = forms_of(arena, training, cost);
  Series all = series_of_cost(arena, training, cost, forms);
  Horizon horizon = rare_horizon(training, all, forms);
  size_t sound = horizon.sound;
  if (sound == all.count)
    return (Sample){forms, all, all, sound, fitter, false};
  Fitter *shorter = shortened(fitter, MAX(sound, 1));
  return (Sample){forms, all,     series_of_cost(arena, shorter->training, cost, forms),
                  sound, shorter, horizon.is_measured};
}

static Formula with_horizon(Formula formula, const Sample *sample) {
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
  formula.reason =
      formula.reason ? arena_format(arena, "%s; %s", formula.reason, caution) : caution;
  return formula;
}

Formula fitter_mean(Fitter *fitter, const Cost *cost) {
  g_autoptr(Arena) scratch = arena_new();
  Sample sample = sample_of(scratch, fitter, cost);
  Answer mean = answer_mean(sample.fitter, cost, sample.series);
  return with_horizon(formula_of(fitter->arena, sample.fitter->training, &mean, sample.series),
                      &sample);
}

Estimate fitter_estimate(Fitter *fitter, const Cost *cost, const double *at, size_t at_count) {
  Arena *arena = fitter->arena;
  size_t cell_count = fitter->training->cell_count;
  g_autoptr(Arena) scratch = arena_new();
  Sample sample = sample_of(scratch, fitter, cost);
  const Training *training = sample.fitter->training;
  Answer mean = answer_mean(sample.fitter, cost, sample.series);
  double variance_first = 0;
  Formula variance = variance_formula(sample.fitter, sample.series, sample.forms, &variance_first);
  Estimate estimate = {.mean =
                           with_horizon(formula_of(arena, training, &mean, sample.series), &sample),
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
    estimate.mean.reason = steadiness(arena, training);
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
