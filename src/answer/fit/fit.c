/* Estimates a cost: which sizes to trust, the formulas of its mean and variance, and predictions.
 */
#include "answer/fit/fit.h"

#include "answer/fit/rare.h"
#include "answer/fit/wording.h"

#include <math.h>

/* The factor by which the largest size may pass the largest one that has a variance. */
constexpr double VARIANCE_REACH = 8;
/* A variance's formula takes this many degrees of freedom, over all sizes. */
constexpr double LEAST_FREEDOM = 30;
/* A declared basis misfits if a search is likelier by this logarithm, and ends up this share away
 * from it at ten times the largest size. */
constexpr double MISFIT_EVIDENCE = 6;
constexpr double MISFIT_SHARE = 0.02;
/* Shares of the value, between which a declared ripple may leave as much as its own height. */
constexpr double RIPPLE_TOLERANCE = 0.001;
constexpr double LARGEST_OVERTONE = 0.004;

struct Fitter {
  Arena *arena;
  const Training *training;
  Splitter splitter;
  Dictionary variances;
  Fitter **shorter;  /* by the number of sizes that they keep; each is made on first use */
  GHashTable *means; /* formulas by the weights of a fixed cost, as many lines share a count */
};

Fitter *fitter_new(Arena *arena, const Training *training, const FitOptions *options) {
  Fitter *fitter = ARENA_NEW(arena, Fitter);
  *fitter = (Fitter){arena,
                     training,
                     splitter_new(arena, training, options),
                     dictionary_new(arena, training, options->variance_basis),
                     ARENA_ARRAY(arena, Fitter *, training->cell_count),
                     arena_own(arena, g_hash_table_new(g_str_hash, g_str_equal),
                               (GDestroyNotify)g_hash_table_unref)};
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
    fitter->shorter[cell_count] = fitter_new(fitter->arena, training, fitter->splitter.options);
  }
  return fitter->shorter[cell_count];
}

/* A mean or a variance. */
typedef struct {
  Headline headline;
  FittedSum sum; /* that predicts it; it has no parts if nothing does */
  Series series;
} FittedMoment;

static FittedMoment without_formula(const char *reason) {
  return (FittedMoment){.headline.formula.reason = reason};
}

static FittedMoment searched_moment(Arena *arena, const Training *training, FittedSum sum,
                                    Series series) {
  if (!sum.count)
    return without_formula(arena_format(arena,
                                        "too few sizes: a search takes %d, and there are %zu",
                                        FIT_LEAST_SIZES, series.count));
  return (FittedMoment){headline_of(arena, training, sum, series, false), sum, series};
}

/* By what share the declared formula is off, if a search shows that it cannot be right; else 0. */
static double misfit_of(const Fit *declared, const Fit *searched) {
  if (!searched || (declared && !declared->posterior))
    return 0;
  if (!declared)
    return 1;
  if (searched->posterior &&
      searched->posterior->log_evidence < declared->posterior->log_evidence + MISFIT_EVIDENCE)
    return 0;
  double far = 10 * series_last(declared->series)->n;
  Interval found = fit_predict(searched, far);
  double own = fit_predict(declared, far).middle;
  double miss = fabs(own - found.middle) / fabs(found.middle);
  bool is_excluded = growth_compare(declared->fastest, searched->slowest) < 0 ||
                     growth_compare(declared->slowest, searched->fastest) > 0;
  return is_excluded || (miss > MISFIT_SHARE && (own < found.low || own > found.high))
             ? fmax(miss, 1e-3)
             : 0;
}

static void note_misfit(Formula *formula, Arena *arena, const char *basis, double share,
                        const char *where) {
  formula->misfits = true;
  formula->reason =
      arena_format(arena, "%s misfits: it is off by %s %s, so predictions do without it", basis,
                   percentage(arena, share), where);
}

static bool has_ripple(Basis basis) {
  for (size_t k = 0; k < basis.count; k++)
    if (growth_of(basis.functions[k]).oscillates)
      return true;
  return false;
}

/* As a share of the formula at n. */
static double ripple_amplitude(const Formula *formula, double n) {
  double squares = 0;
  for (const Term *term = formula->terms; term < formula->terms + formula->term_count; term++) {
    Growth growth = growth_of(term->basis);
    if (growth.oscillates)
      squares += pow(term->coefficient * pow(n, growth.power) * pow(log(n), growth.log_power), 2);
  }
  return sqrt(squares) / fabs(formula_value(formula, n));
}

/* A declared basis is taken at its word, unless a search does far better. `whole` has that basis,
 * or is null if only counts have one. */
static FittedMoment declared_moment(Arena *arena, const Splitter *splitter, FittedSum sum,
                                    FittedMoment searched, const Dictionary *whole) {
  const Training *training = splitter->searched.training;
  Series series = searched.series;
  if (!sum.count) {
    size_t wanted = whole ? whole->basis.count + 1 : 0;
    searched.headline.formula = (Formula){
        .reason =
            series.count < wanted
                ? arena_format(arena, "too few sizes: this basis takes %zu, and there are %zu",
                               wanted, series.count)
                : "too few sizes, or no formula from the declared basis is positive"};
    return searched;
  }
  static const char far_off[] = "at ten times the largest size";
  FittedMoment moment = {headline_of(arena, training, sum, series, true), sum, series};
  Formula *formula = &moment.headline.formula;
  if (formula->status != FORMULA_FITTED || !searched.sum.count)
    return moment;
  for (const FittedPart *part = sum.parts; part < sum.parts + sum.count; part++) {
    if (!part->declared)
      continue;
    double share = misfit_of(part->fit, fit_series(arena, part->fit->series, &splitter->searched));
    if (share > 0)
      note_misfit(formula, arena,
                  arena_format(arena, "the basis declared for %s",
                               expr_text(arena, part->declared->count->expr)),
                  share, far_off);
  }
  if (whole && !formula->misfits && searched.sum.count == 1 &&
      expr_is_integer(searched.sum.parts->weight, 1)) {
    const Fit *together = sum.count == 1 && sum.parts->fit->series.points == series.points
                              ? sum.parts->fit
                              : fit_series(arena, series, whole);
    double share = misfit_of(together, searched.sum.parts->fit);
    if (share > 0)
      note_misfit(formula, arena, "the declared basis", share, far_off);
  }
  /* A ripple is no fault of a basis, unless that gives its shape, and leaves more than overtones.
   */
  if (whole && !formula->misfits && has_ripple(whole->basis) &&
      moment.headline.wobble > CLAMP(ripple_amplitude(formula, series_last(series)->n),
                                     RIPPLE_TOLERANCE, LARGEST_OVERTONE))
    note_misfit(formula, arena, "the declared basis", moment.headline.wobble,
                "at some of the larger sizes");
  if (formula->misfits) {
    Formula found = searched.headline.formula;
    formula->has_slowest = found.has_slowest;
    formula->has_fastest = found.has_fastest;
    formula->slowest = found.slowest;
    formula->fastest = found.fastest;
    moment = (FittedMoment){{.formula = *formula}, searched.sum, series};
  }
  return moment;
}

static FittedMoment mean_of(Arena *arena, Fitter *fitter, const Cost *cost, Series series) {
  Splitter *splitter = &fitter->splitter;
  const FitOptions *options = splitter->options;
  FittedMoment searched =
      searched_moment(arena, fitter->training, sum_searched(arena, splitter, cost, series), series);
  searched.series = series;
  if (!options->basis.count && !sum_has_declared_count(arena, splitter, cost))
    return searched;
  return declared_moment(arena, splitter, sum_declared(arena, splitter, cost, series), searched,
                         options->basis.count ? &splitter->declared : nullptr);
}

/* Why measured variances can bear no formula at all, or null. */
static const char *lack_of_evidence(Arena *arena, const Training *training, Series series,
                                    Series means) {
  /* In data, a few small sizes may happen to repeat. They say nothing of the large ones. */
  if (series.count < means.count &&
      (series.count < FIT_LEAST_SIZES ||
       (training->from_data && series_last(series)->n * VARIANCE_REACH < series_last(means)->n)))
    return training->exhaustive
               ? "this model keeps the variances of its declared costs only"
               : "a variance takes two runs of a size, and too few sizes have them";
  if (series.noise == NOISE_NONE || series.count < FIT_LEAST_SIZES)
    return nullptr;
  if (series.freedom < LEAST_FREEDOM)
    return arena_format(arena,
                        "too few runs: a variance takes %.0f beyond the first of each size, and "
                        "there are %.0f",
                        LEAST_FREEDOM, series.freedom);
  size_t varied = series.count;
  double freedom = 0;
  while (varied > 0 && series.points[varied - 1].run_variance == 0)
    freedom += series.points[--varied].freedom;
  if (varied + 2 > series.count || freedom < LEAST_FREEDOM / 3)
    return nullptr;
  return arena_format(arena,
                      "no run differed from the others from n = %.0f on, but at smaller sizes some "
                      "did, so they may only have become rare; more samples would tell",
                      series.points[varied].n);
}

static FittedMoment variance_of(Arena *arena, Fitter *fitter, Series means, const Form *forms) {
  const Training *training = fitter->training;
  Series series = series_of_variances(arena, training, means, forms);
  const char *objection = lack_of_evidence(arena, training, series, means);
  if (objection)
    return without_formula(objection);
  FittedMoment moment = searched_moment(
      arena, training, sum_of_one(arena, fit_series(arena, series, &fitter->splitter.searched)),
      series);
  moment.series = series;
  if (fitter->variances.basis.count)
    moment = declared_moment(arena, &fitter->splitter,
                             sum_of_one(arena, fit_series(arena, series, &fitter->variances)),
                             moment, &fitter->variances);
  Formula *formula = &moment.headline.formula;
  /* Small sizes make a mean premature, as it may be rounded. A variance is not. */
  if (formula->status == FORMULA_UNRESOLVED && moment.sum.count && sum_is_exact(moment.sum))
    moment.headline = headline_of(arena, training, moment.sum, series, true);
  if (formula->status != FORMULA_UNRESOLVED && series.noise == NOISE_NONE && !training->exhaustive)
    formula->reason = steadiness_note(arena, training);
  return moment;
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

static TrustedSeries trusted_series(Arena *arena, Fitter *fitter, const Cost *cost) {
  const Training *training = fitter->training;
  const Form *forms = cost_forms(arena, training, cost);
  Series all = series_of_cost(arena, training, cost, forms);
  Horizon horizon = rare_horizon(training, all, forms);
  TrustedSeries trusted = {forms, all, all, horizon.sound, fitter, horizon.is_measured, false};
  if (horizon.sound < all.count) {
    trusted.fitter = shortened(fitter, MAX(horizon.sound, 1));
    trusted.series = series_of_cost(arena, trusted.fitter->training, cost, forms);
  } else if (!fitter->splitter.options->basis.count) {
    trusted.case_rises = rare_case_rises(training, all, forms);
  }
  return trusted;
}

/* Also moves the formula out of the scratch arena. */
static Formula with_horizon(Formula formula, const TrustedSeries *trusted) {
  Arena *arena = trusted->fitter->arena;
  if (trusted->case_rises)
    return (Formula){.reason = "a case that few runs meet, such as an early exit, becomes more "
                               "common as n grows, and will change the formula; sizes at which "
                               "most runs meet it would settle it"};
  const char *caution =
      trusted->sound == trusted->all.count
          ? nullptr
          : arena_format(arena,
                         "from n = %.0f on, too few runs meet a rare and costly case, so those "
                         "sizes are left out; they need more samples",
                         trusted->all.points[trusted->sound].n);
  /* Sizes too small to have shown the case say nothing of a growth that it may decide. */
  if (caution && !trusted->shows_case)
    return (Formula){.reason = caution};
  formula.reason = reasons_joined(arena, arena_text(arena, formula.reason), caution);
  const Term *terms = formula.terms;
  formula.terms = ARENA_ARRAY(arena, Term, formula.term_count);
  for (size_t k = 0; k < formula.term_count; k++) {
    formula.terms[k] = terms[k];
    formula.terms[k].basis = expr_copy(arena, terms[k].basis);
    formula.terms[k].exact =
        terms[k].exact ? expr_number(arena, NO_SPAN, terms[k].exact)->number : nullptr;
  }
  return formula;
}

static char *key_of(Arena *arena, Form form) {
  GString *key = g_string_new(nullptr);
  for (size_t k = 0; k <= form.count; k++)
    if (mpq_sgn(form.weights + k))
      g_string_append_printf(key, "%zu:%a ", k, mpq_get_d(form.weights + k));
  return arena_take_string(arena, key);
}

Formula fitter_count(Fitter *fitter, const Cost *count) {
  g_autoptr(Arena) scratch = arena_new();
  char *key = key_of(scratch, cost_form(scratch, count, 1));
  Formula *formula = g_hash_table_lookup(fitter->means, key);
  if (!formula) {
    TrustedSeries trusted = trusted_series(scratch, fitter, count);
    formula = ARENA_NEW(fitter->arena, Formula);
    *formula = with_horizon(
        mean_of(scratch, trusted.fitter, count, trusted.series).headline.formula, &trusted);
    g_hash_table_insert(fitter->means, arena_text(fitter->arena, key), formula);
  }
  return *formula;
}

/* The share of runs that may differ, at 95%, though none was seen to: the rule of three. */
static double unseen_share(const Training *training, const TrustedSeries *trusted,
                           const Cost *cost) {
  if (training->exhaustive || trusted->series.noise != NOISE_NONE ||
      (cost_is_fixed(cost) && form_is_constant(*trusted->forms)))
    return 0;
  return fmin(3 / (trusted->series.freedom + (double)trusted->series.count), 1);
}

static Interval moment_at(const FittedMoment *moment, double n, double unseen) {
  if (!moment->sum.count)
    return (Interval){NAN, NAN, NAN};
  Interval own = sum_predict(moment->sum, n);
  double margin = unseen * fmax(fabs(own.middle), 1);
  double least =
      moment->series.is_difference || series_has_sign(moment->series, -1) ? -INFINITY : 0;
  return isnan(own.middle) ? own
                           : (Interval){fmax(own.middle, least), fmax(own.low - margin, least),
                                        fmax(own.high + margin, least)};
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
                             .pooled_variance = point->noise * (double)cell->runs,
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

static bool lacks_runs(FittedSum sum) {
  for (size_t k = 0; k < sum.count; k++)
    if (sum.parts[k].fit->posterior && posterior_lacks_runs(sum.parts[k].fit->posterior))
      return true;
  return false;
}

Estimate fitter_estimate(Fitter *fitter, const Cost *cost, const double *at, size_t at_count) {
  Arena *arena = fitter->arena;
  size_t cell_count = fitter->training->cell_count;
  g_autoptr(Arena) scratch = arena_new();
  TrustedSeries trusted = trusted_series(scratch, fitter, cost);
  FittedMoment mean = mean_of(scratch, trusted.fitter, cost, trusted.series);
  FittedMoment variance = variance_of(scratch, trusted.fitter, trusted.series, trusted.forms);
  Estimate estimate = {.mean = with_horizon(mean.headline.formula, &trusted),
                       .variance = with_horizon(variance.headline.formula, &trusted),
                       .observed = ARENA_ARRAY(arena, Observation, cell_count),
                       .fitted = ARENA_ARRAY(arena, Prediction, cell_count),
                       .observed_count = cell_count,
                       .predicted = ARENA_ARRAY(arena, Prediction, at_count),
                       .predicted_count = at_count,
                       .lacks_runs = trusted.sound < cell_count || lacks_runs(mean.sum)};
  /* Sizes that miss a case still say what it costs at least. */
  if (trusted.sound < FIT_LEAST_SIZES && trusted.sound < cell_count)
    mean = mean_of(scratch, fitter, cost, trusted.all);
  double unseen = unseen_share(fitter->training, &trusted, cost);
  if (!estimate.mean.reason && estimate.mean.term_count == 0 && unseen > 0)
    estimate.mean.reason = steadiness_note(arena, fitter->training);
  for (size_t i = 0; i < cell_count; i++) {
    double n = trusted.all.points[i].n;
    Observation *seen = estimate.observed + i;
    *seen = observe(fitter, cost, trusted.all.points + i, trusted.forms[i]);
    seen->misleads = i >= trusted.sound;
    double value = n < mean.headline.first ? NAN : formula_value(&estimate.mean, n);
    Interval interval = seen->misleads || trusted.all.noise == NOISE_UNKNOWN
                            ? moment_at(&mean, n, unseen)
                            : (Interval){value, value, value};
    estimate.fitted[i] =
        (Prediction){n, value, interval.low, interval.high,
                     n < variance.headline.first ? NAN : formula_value(&estimate.variance, n)};
  }
  for (size_t k = 0; k < at_count; k++) {
    Interval interval = moment_at(&mean, at[k], unseen);
    estimate.predicted[k] = (Prediction){at[k], interval.middle, interval.low, interval.high,
                                         moment_at(&variance, at[k], 0).middle};
  }
  return estimate;
}
