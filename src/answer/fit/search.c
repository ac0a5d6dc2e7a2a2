/* First the largest sizes measure how far the points scatter beyond their noise, so that a ripple
 * which no candidate can follow does not pull in false terms. By that one yardstick all formulas
 * are ranked. The rivals of the winner give its errors and the bounds on its growth. Last, the
 * search is made again without the largest sizes, to see if it would have foretold them. */
#include "answer/fit/search.h"

#include "answer/fit/challenge.h"
#include "answer/fit/expand.h"
#include "answer/fit/ranking.h"

#include <math.h>
#include <string.h>

constexpr int SPARE_SIZES = 5;
constexpr int SPARE_EXACT_SIZES = 4;

/* Differences of scores, within which another leading term raises a doubt. */
constexpr double CAUTION_MARGIN = 6;
constexpr double GRAVE_MARGIN = 2;
/* Rivals weigh e^(-score/this). Likelihood alone would give 2, but a term that is too small to be
 * chosen is more often there than its penalty suggests. */
constexpr double RIVAL_TEMPERATURE = 4;
/* In powers of n: a leading term this much steeper than the observations is not believed. */
constexpr double OUTGROWTH_LIMIT = 1.5;
/* A declared basis gives up small sizes only if it is then this close. */
constexpr double CLOSE_SCATTER = 0.01;
/* Shares of a leading coefficient: two standard errors beyond these raise a doubt. */
constexpr double VAGUE_LEADER = 0.15;
constexpr double UNKNOWN_LEADER = 1.0 / 3;
/* Ratios of sizes: the least that a formula must span, and the most that is withheld. */
constexpr double SHORTEST_SPAN = 16;
constexpr double WITHHELD_SPAN = 8;
/* Below this size lower terms rule, and only an exact formula shows the growth. */
constexpr double TELLING_SIZE = 16;
/* In standard deviations: what a withheld size may miss by, and the bounds of a free exponent. */
constexpr double WITHHELD_LEEWAY = 4;
constexpr double EXPONENT_LEEWAY = 3;
/* The overtones of a wave, which three sizes to the octave miss, as a share of its amplitude. */
constexpr double OVERTONES = 0.25;
/* Without noise, all of a formula's error is in the terms that it lacks, and that error grows. */
constexpr double LEAST_DRIFT = 2e-4;
/* The drift that a formula from the fewest sizes is taken to have. Each further size lessens it. */
constexpr double UNCHECKED_DRIFT = 0.08;

static size_t sizes_needed(const Dictionary *dictionary, Series series) {
  size_t needed =
      dictionary->declared ? dictionary->approximate->columns.count + 1 : FIT_LEAST_SIZES;
  return needed + (series.noise == NOISE_UNKNOWN);
}

static void set_one_start(FormulaRanking *ranking, Series series) {
  ranking->starts[0] = series;
  ranking->start_count = 1;
}

/* On a narrow range of sizes any basis would fit. So a declared one may give up the lowest third
 * of the range, on a logarithmic scale, and a search all but the shortest span. */
static void set_starts(FormulaRanking *ranking, const Dictionary *dictionary, Series series) {
  double first = fmax(series.points->n, 1), last = series_last(series)->n;
  double reach = fmax(cbrt(last / first), dictionary->declared ? 0 : last / first / SHORTEST_SPAN);
  set_one_start(ranking, series);
  for (int step = 1; step < START_LIMIT; step++) {
    Series rest = series_from(series, first * pow(reach, step / (double)(START_LIMIT - 1)));
    if (rest.count < ranking->starts[ranking->start_count - 1].count &&
        rest.count >= sizes_needed(dictionary, series) + SPARE_SIZES)
      ranking->starts[ranking->start_count++] = rest;
  }
}

/* The closest formula gives a first scatter, which then chooses the terms that measure it. Points
 * that err together count for less, so the result is larger than the residuals. */
static double measure_scatter(FormulaRanking *ranking, Series series) {
  set_one_start(ranking, series);
  ranking->scatter = series.noise == NOISE_MEASURED ? 0 : 1e-9;
  ranking_run(ranking);
  if (ranking->misfit.scatter > 0) {
    ranking->scatter = ranking->misfit.scatter;
    ranking_run(ranking);
  }
  return ranking->misfit.scatter * sqrt(ranking->misfit.persistence);
}

/* With one run a size, the noise is taken to grow like that power of the values which explains
 * the residuals best. */
static Series with_likeliest_noise(FormulaRanking *ranking, Arena *arena, Series series) {
  static const double powers[] = {0, 0.5, 0.75, 1};
  measure_scatter(ranking, series);
  Series best = series;
  double slope = series_slope(series),
         lowest = ranking->misfit.deviance + ranking->entries->penalty;
  const Point *last = series_last(series);
  for (size_t k = 0; k < G_N_ELEMENTS(powers); k++) {
    Point *points = ARENA_ARRAY(arena, Point, series.count);
    for (size_t i = 0; i < series.count; i++) {
      points[i] = series.points[i];
      points[i].scale = last->scale * pow(fmax(points[i].n, 1) / last->n, slope * powers[k]);
    }
    Series other = {points, series.count, NOISE_UNKNOWN, 0};
    measure_scatter(ranking, other);
    if (ranking->misfit.deviance + ranking->entries->penalty < lowest) {
      lowest = ranking->misfit.deviance + ranking->entries->penalty;
      best = other;
    }
  }
  return best;
}

static void rank(FormulaRanking *ranking, Arena *arena, const Dictionary *dictionary,
                 Series series) {
  if (series.noise == NOISE_UNKNOWN)
    series = with_likeliest_noise(ranking, arena, series);
  set_starts(ranking, dictionary, series);
  Series shortest = ranking->starts[ranking->start_count - 1];
  Series middle = ranking->starts[(ranking->start_count - 1) / 2];
  double scatter = 0;
  bool keeps_all = false;
  if (series.noise == NOISE_UNKNOWN || dictionary->declared) {
    scatter = measure_scatter(ranking, series);
    keeps_all = dictionary->declared && !ranking->misfit.rejected;
  }
  if (series.noise != NOISE_UNKNOWN && !keeps_all) {
    double upper = measure_scatter(ranking, shortest);
    keeps_all = dictionary->declared && !(ranking->misfit.scatter < CLOSE_SCATTER);
    /* Few points are easily overfitted, and many may hold a change of regime. */
    if (!keeps_all)
      scatter = upper > 0 ? fmin(2 * upper, measure_scatter(ranking, middle)) : 0;
  }
  set_starts(ranking, dictionary, series);
  ranking->start_count = keeps_all ? 1 : ranking->start_count;
  ranking->scatter = scatter;
  ranking_run(ranking);
  if (ranking->misfit.scatter > scatter) {
    ranking->scatter = ranking->misfit.scatter * sqrt(ranking->misfit.persistence);
    ranking_run(ranking);
  }
}

/* Buckland, Burnham and Augustin's allowance for the choice of a model. Returns the variance of the
 * leading coefficient among the formulas that lead with the same function. */
static double weigh_rivals(Fit *fit, const FormulaRanking *ranking) {
  size_t columns = fit->candidates->columns.count;
  const Solution *best = &fit->solution;
  size_t leader = fit->subset ? subset_last(fit->subset) : 0;
  double total = 1, like_total = 1, like_variance = best->covariance[leader][leader];
  for (const Entry *entry = ranking->entries + 1; entry < ranking->entries + ranking->count;
       entry++) {
    double weight = exp((ranking->entries->score - entry->score) / RIVAL_TEMPERATURE);
    Solution rival;
    if (weight < 0.03 || !squares_solve(&rival, ranking->squares + entry->start, entry->subset))
      continue;
    total += weight;
    if (entry->subset >> leader == 1) {
      double shift = rival.coefficients[leader] - best->coefficients[leader];
      like_total += weight;
      like_variance += weight * (rival.covariance[leader][leader] + shift * shift);
    }
    for (size_t a = 0; a < columns; a++)
      for (size_t b = 0; subset_has(entry->subset | fit->subset, a) && b < columns; b++)
        fit->rivalry[a][b] += weight * (rival.covariance[a][b] - best->covariance[a][b] +
                                        (rival.coefficients[a] - best->coefficients[a]) *
                                            (rival.coefficients[b] - best->coefficients[b]));
  }
  for (size_t a = 0; a < columns; a++)
    for (size_t b = 0; b < columns; b++)
      fit->rivalry[a][b] /= total;
  return like_variance / like_total;
}

/* A search under way. */
typedef struct {
  Arena *arena;
  const Dictionary *dictionary;
  Series series;
  FormulaRanking *ranking;
  FreeLeader free;
  double leader_variance;
} FormulaSearch;

static void choose_formula(Fit *fit, FormulaSearch *search) {
  const Dictionary *dictionary = search->dictionary;
  FormulaRanking *ranking = search->ranking;
  search->free =
      dictionary->declared ? (FreeLeader){} : free_leader_find(dictionary, search->series);
  ranking->declared = dictionary->declared;
  ranking->candidates = candidates_for(search->arena, dictionary, search->series, search->free);
  rank(ranking, search->arena, dictionary, search->series);
  if (ranking->entries->subset & ranking->candidates->free) {
    free_leader_adjust(&search->free, dictionary, ranking);
    ranking->candidates = candidates_for(search->arena, dictionary, search->series, search->free);
    ranking_run(ranking);
  }
  Entry best = ranking->entries[0];
  *fit = (Fit){.series = ranking->starts[best.start],
               .candidates = ranking->candidates,
               .subset = best.subset,
               .solution = ranking->solution,
               .misfit = ranking->misfit,
               .scatter = ranking->scatter};
  search->leader_variance = weigh_rivals(fit, ranking);
  /* The derivative is left out of the formula, and stays in its errors. */
  Solution shown;
  if (!(best.subset & fit->candidates->slope) ||
      !squares_solve(&shown, ranking->squares + best.start, best.subset & ~fit->candidates->slope))
    return;
  double *coefficients = fit->solution.coefficients;
  for (size_t a = 0; a < COLUMN_LIMIT; a++)
    for (size_t b = 0; b < COLUMN_LIMIT; b++)
      fit->rivalry[a][b] +=
          (shown.coefficients[a] - coefficients[a]) * (shown.coefficients[b] - coefficients[b]);
  memcpy(coefficients, shown.coefficients, sizeof shown.coefficients);
}

static double value_of(const Fit *fit, const Solution *solution, double n) {
  double value = 0;
  for (size_t j = 0; j < fit->candidates->columns.count; j++)
    if (solution->coefficients[j] != 0)
      value += solution->coefficients[j] * expr_value(fit->candidates->items[j].function, n);
  return value;
}

double fit_leader_share(const Fit *fit) {
  size_t leader = subset_last(fit->subset);
  const Point *last = series_last(fit->series);
  return fabs(fit->solution.coefficients[leader] *
              column_value(&fit->candidates->columns, leader, last->cell)) /
         last->scale;
}

double fit_allowance(const Fit *fit, double n, bool trained) {
  if (fit->exact || fit->series.count == 0)
    return 0;
  double waves = 0, beyond = fmax(log(n / series_last(fit->series)->n), 0);
  for (size_t j = 0; !trained && j < fit->candidates->columns.count; j++)
    if (subset_has(fit->subset, j) && fit->candidates->items[j].role == ROLE_WAVE) {
      /* The first factor of the product is the wave's amplitude. */
      const Expr *wave = fit->candidates->items[j].function;
      double amplitude = wave->op == OP_MULTIPLY ? expr_value(wave->args[0], n) : 1;
      waves = hypot(waves, fit->solution.coefficients[j] * amplitude);
    }
  if (fit->unchecked) {
    beyond = INFINITY;
    for (size_t i = 0; i < fit->series.count; i++)
      beyond = fmin(beyond, fabs(log(fmax(n, 1) / fit->series.points[i].n)));
  }
  double share = hypot(fit->drift * beyond, slack_share(fit->slack, n));
  return pow(hypot(OVERTONES * waves, share * value_of(fit, &fit->solution, n)), 2);
}

/* Grave only where lower terms could make up for the leading one. */
static Doubt doubt_from_coefficient(const Fit *fit, const FormulaSearch *search) {
  bool declared = search->dictionary->declared;
  double margin = 2 * sqrt(search->leader_variance) /
                  fabs(fit->solution.coefficients[subset_last(fit->subset)]);
  /* A declared basis that misfits says nothing of the growth, and is reported as it is. */
  if (!(margin > VAGUE_LEADER) || (declared && fit->misfit.rejected))
    return (Doubt){};
  bool grave = margin > UNKNOWN_LEADER && subset_size(fit->subset) > 1 && !declared;
  return (Doubt){
      grave ? DOUBT_GRAVE : DOUBT_CAUTION, fit_leader(fit)->growth,
      arena_format(search->arena,
                   "the growth looks like %s, but its coefficient may be off by %s%.0f%%; "
                   "more samples at the larger sizes would settle it",
                   function_text(search->arena, fit_leader(fit)->function),
                   margin > 1 ? "over " : "", 100 * fmin(margin, 1))};
}

static double round_size(double n) {
  double unit = pow(10, floor(log10(n)));
  return ceil(n / unit) * unit;
}

/* The first size at which two formulas are far enough apart for runs like the last ones to show. */
static double settling_size(const Fit *fit, const FormulaRanking *ranking, Entry rival) {
  const Point *last = series_last(fit->series);
  double noise = sqrt(point_variance(last, fit->scatter)) / last->scale, n = 2 * last->n;
  Solution other;
  squares_solve(&other, ranking->squares + rival.start, rival.subset);
  while (n < 1e15 && fabs(value_of(fit, &other, n) / value_of(fit, &fit->solution, n) - 1) <
                         WITHHELD_LEEWAY * noise)
    n *= 2;
  return round_size(n);
}

void fit_widen_bounds(Fit *fit, Growth low, Growth high) {
  fit->slowest = growth_compare(low, fit->slowest) < 0 ? low : fit->slowest;
  fit->fastest = growth_compare(high, fit->fastest) > 0 ? high : fit->fastest;
}

static void widen_bounds(Fit *fit, const FormulaRanking *ranking, Entry entry) {
  Growth low = fit->candidates->items[subset_last(entry.subset)].growth, high = low;
  Solution solution;
  if (entry.subset & fit->candidates->free &&
      squares_solve(&solution, ranking->squares + entry.start, entry.subset)) {
    Correction exponent = free_leader_correction(ranking, &solution);
    *(high.rate > 0 ? &low.rate : &low.power) += exponent.shift - EXPONENT_LEEWAY * exponent.error;
    *(high.rate > 0 ? &high.rate : &high.power) +=
        exponent.shift + EXPONENT_LEEWAY * exponent.error;
  }
  fit_widen_bounds(fit, low, high);
}

/* Also bounds the growth, by that of the formulas which the observations allow. */
static Doubt doubt_from_rivals(Fit *fit, const FormulaSearch *search) {
  const FormulaRanking *ranking = search->ranking;
  const Candidate *own = fit_leader(fit);
  Arena *arena = search->arena;
  Doubt doubt = {};
  fit->bounded = true;
  fit->slowest = fit->fastest = own->growth;
  for (const Entry *entry = ranking->entries; entry < ranking->entries + ranking->count; entry++) {
    double margin = entry->score - ranking->entries->score;
    if (margin > CAUTION_MARGIN || entry->subset == 0)
      continue;
    const Candidate *rival = &fit->candidates->items[subset_last(entry->subset)];
    widen_bounds(fit, ranking, *entry);
    if (doubt.level != DOUBT_NONE || growth_compare(rival->growth, own->growth) == 0)
      continue;
    double size = settling_size(fit, ranking, *entry);
    /* Without noise a score is no likelihood, and a free exponent can mimic any slow factor. */
    bool is_guess = fit->series.noise == NOISE_NONE ||
                    (fit->subset & fit->candidates->free &&
                     (rival->growth.log_power != 0 || rival->growth.log_log_power != 0));
    /* A formula keeps the benefit of the doubt only while it is the plainer one. */
    bool grave = margin < GRAVE_MARGIN || entry->penalty <= ranking->entries->penalty ||
                 (search->dictionary->of_means && is_guess);
    doubt.level = grave && !search->dictionary->declared ? DOUBT_GRAVE : DOUBT_CAUTION;
    doubt.reason = arena_format(
        arena,
        "the observations hardly tell growth like %s from %s; more samples%s would settle it",
        function_text(arena, own->function), function_text(arena, rival->function),
        size < 1e15 ? arena_format(arena, ", or sizes up to %.0f,", size) : "");
  }
  doubt.growth = fit->fastest;
  return doubt;
}

/* The variance of the formula's value in a cell. */
static double variance_in(const Fit *fit, size_t cell) {
  const Columns *columns = &fit->candidates->columns;
  double variance = 0;
  for (size_t a = 0; a < columns->count; a++)
    for (size_t b = 0; b < columns->count; b++)
      variance += (fit->solution.covariance[a][b] + fit->rivalry[a][b]) *
                  column_value(columns, a, cell) * column_value(columns, b, cell);
  return fmax(variance, 0);
}

/* Sets the fit's drift, and returns the reason for a grave doubt or null. */
static const char *check_withheld(Fit *fit, const FormulaSearch *search) {
  Series kept = search->series;
  double last = series_last(kept)->n;
  double cut = last / fmin(WITHHELD_SPAN, pow(last / kept.points->n, 0.25));
  while (series_last(kept)->n > cut && kept.count > 1)
    kept.count--;
  if (kept.count < sizes_needed(search->dictionary, kept) + SPARE_SIZES)
    return nullptr;
  g_autoptr(Arena) scratch = arena_new();
  Fit *early = ARENA_NEW(scratch, Fit);
  choose_formula(early, &(FormulaSearch){.arena = scratch,
                                         .dictionary = search->dictionary,
                                         .series = kept,
                                         .ranking = ARENA_NEW(scratch, FormulaRanking)});
  const Point *edge = series_last(early->series);
  for (size_t i = kept.count; i < search->series.count; i++) {
    const Point *point = search->series.points + i;
    double miss = fabs(point->value - value_of(early, &early->solution, point->n));
    /* With one run a size, the fit has chosen scales of its own. */
    double scatter = early->scatter * edge->scale / series_last(kept)->scale;
    double spread = sqrt(variance_in(early, point->cell) + point_variance(point, scatter) +
                         fit_allowance(early, point->n, false));
    double leeway = WITHHELD_LEEWAY * spread / point->scale;
    /* A variance from few runs is skewed, but its cube root is nearly normal. */
    double excess =
        miss / point->scale - (search->dictionary->of_means ? leeway : pow(1 + leeway / 3, 3) - 1);
    if (excess > 0 || kept.noise == NOISE_NONE)
      fit->drift = fmax(fit->drift, miss / point->scale / fmax(log(point->n / edge->n), 1));
    if (excess > search->dictionary->scatter_limit / 2)
      return arena_format(search->arena,
                          "the behaviour changes near n = %.0f, where the formula of the smaller "
                          "sizes is %.0f%% off; sizes up to %.0f would settle it",
                          point->n, 100 * miss / point->scale,
                          round_size(SHORTEST_SPAN * WITHHELD_SPAN * point->n));
  }
  return nullptr;
}

/* Why nothing at all can be said of the growth, or null. */
static const char *objection(Fit *fit, const FormulaSearch *search) {
  Arena *arena = search->arena;
  const Candidate *leader = fit_leader(fit);
  double last = series_last(fit->series)->n,
         outgrowth = ranking_outgrowth(search->ranking, leader->growth);
  if (last < TELLING_SIZE)
    return arena_format(arena,
                        "no exact formula was found, and sizes up to %.0f are too small to show "
                        "the growth; samples at sizes up to 1000 would settle it",
                        last);
  const char *change = check_withheld(fit, search);
  if (change)
    return change;
  if (fit->misfit.rejected && fit->misfit.scatter > search->dictionary->scatter_limit)
    return arena_format(arena, "the observations are about %.0f%% off the closest formula; %s",
                        100 * fit->misfit.scatter,
                        fit->series.noise == NOISE_UNKNOWN
                            ? "with one run a size, that may be the inputs' own scatter, which "
                              "several inputs of each size would measure"
                            : "more and larger sizes may settle it, or for a mean a `basis` that "
                              "suits it");
  if (outgrowth > OUTGROWTH_LIMIT)
    return arena_format(arena,
                        "the largest sizes bend upwards, which may be a ripple or the start of %s; "
                        "sizes up to %.0f would settle it",
                        function_text(arena, leader->function), round_size(SHORTEST_SPAN * last));
  return nullptr;
}

static void raise_doubts(Fit *fit, const FormulaSearch *search) {
  fit->doubt = doubt_from_rivals(fit, search);
  Doubt vague = doubt_from_coefficient(fit, search);
  if (fit->doubt.level == DOUBT_NONE)
    fit->doubt = vague;
  fit->doubt.level = MAX(fit->doubt.level, vague.level);
  const char *reason = search->dictionary->declared ? nullptr : objection(fit, search);
  if (reason)
    fit->doubt = (Doubt){DOUBT_GRAVE, fit->fastest, reason};
  fit->bounded = !reason;
  if (fit->doubt.level != DOUBT_GRAVE && !search->dictionary->declared &&
      fit_is_challenged(fit, search->ranking, search->dictionary))
    fit->doubt = (Doubt){
        DOUBT_GRAVE, fit->fastest,
        arena_format(search->arena,
                     "the closest formula grows like %s, but others with slow factors, "
                     "such as ln(ln(n)) or 1/ln(n), fit as well and lead "
                     "otherwise; %s may settle it",
                     function_text(search->arena, fit_leader(fit)->function),
                     search->dictionary->of_means ? "far larger sizes, or a `basis` that suits it,"
                                                  : "more samples")};
}

static Doubt too_few_sizes(Arena *arena, const Dictionary *dictionary, Series series) {
  return (Doubt){
      DOUBT_GRAVE, (Growth){.rate = INFINITY},
      arena_format(arena, "too few sizes: %s takes at least %zu, and there %s %zu",
                   dictionary->declared ? "a fit to this basis" : "a search for a formula",
                   sizes_needed(dictionary, series), series.count == 1 ? "is" : "are",
                   series.count)};
}

/* The largest sizes at which no run differed from the others. */
static Series steady_end(Series series) {
  size_t first = series.count;
  while (first > 0 && (series.noise == NOISE_NONE || series.points[first - 1].run_variance == 0))
    first--;
  return (Series){series.points + first, series.count - first, NOISE_NONE, 0};
}

static bool meets(const Fit *fit, const Point *point) {
  return fabs(value_of(fit, &fit->solution, point->n) - point->value) <= 1e-12 * point->scale;
}

/* A cost that has reached its bound, or its last regime, may follow a formula exactly from there.
 * Without noise that takes a longer span, as a slow staircase is level for long. */
static bool fit_end_exactly(Fit *fit, Arena *arena, Series series, const Dictionary *dictionary) {
  Series steady = steady_end(series);
  double span = series.noise == NOISE_NONE ? SHORTEST_SPAN : sqrt(SHORTEST_SPAN);
  double from = series_last(series)->n / span;
  if (steady.count <= SPARE_EXACT_SIZES || steady.points->n > from)
    return false;
  Series end = steady;
  for (; end.count > SPARE_EXACT_SIZES + 2 && end.points[1].n <= from; end.count--)
    end.points++;
  if (!fit_exactly(fit, arena, end, dictionary) || fit->series.count < end.count ||
      end.count < subset_size(fit->subset) + SPARE_EXACT_SIZES)
    return false;
  for (; end.points > steady.points && meets(fit, end.points - 1); end.count++)
    end.points--;
  bool found = fit_exactly(fit, arena, end, dictionary) && fit->subset;
  fit->convincing = false;
  return found;
}

/* True if the sizes just before an exact end have its leading term too, but less of it. */
static bool is_stair(const Fit *end, const FormulaSearch *search) {
  Series before = search->series;
  size_t count = before.count - end->series.count;
  if (before.noise != NOISE_NONE || count <= SPARE_EXACT_SIZES)
    return false;
  before.count = MIN(count, SPARE_EXACT_SIZES + 2);
  before.points += count - before.count;
  g_autofree Fit *step = g_new(Fit, 1);
  return fit_exactly(step, search->arena, before, search->dictionary) && step->subset &&
         growth_compare(fit_leader(step)->growth, fit_leader(end)->growth) == 0 &&
         step->solution.coefficients[subset_last(step->subset)] <
             end->solution.coefficients[subset_last(end->subset)];
}

/* Noisy sizes keep their formula if it is sure, holds at all of them, and grows as the steady ones
 * do. The last step of a staircase is no formula for the next. */
static void prefer_exact_end(Fit *fit, const FormulaSearch *search) {
  g_autofree Fit *end = g_new(Fit, 1);
  if (!fit_end_exactly(end, search->arena, search->series, search->dictionary))
    return;
  bool agrees =
      fit->subset && growth_compare(fit_leader(fit)->growth, fit_leader(end)->growth) == 0;
  if (!is_stair(end, search)) {
    if (!agrees || search->series.noise == NOISE_NONE || fit->doubt.level != DOUBT_NONE ||
        fit->series.count < search->series.count)
      *fit = *end;
  } else if (agrees) {
    fit->bounded = false;
    fit->doubt =
        (Doubt){DOUBT_GRAVE, fit->fastest,
                arena_format(search->arena,
                             "the multiple of %s steps up near n = %.0f, and may do so again, as a "
                             "rounded logarithm does; far larger sizes would settle it",
                             function_text(search->arena, fit_leader(end)->function),
                             end->series.points->n)};
  }
}

const Fit *fit_search(Arena *arena, Series series, const Dictionary *dictionary) {
  Fit *fit = ARENA_NEW(arena, Fit);
  fit->candidates = dictionary->approximate;
  if (!dictionary->declared)
    series = series_from(series, 1); /* its logarithms need that */
  if (series.count >= sizes_needed(dictionary, series) && series.noise != NOISE_MEASURED &&
      fit_exactly(fit, arena, series, dictionary))
    return fit;
  if (!dictionary->declared)
    series = series_with_slack(arena, series_from(series, 2), dictionary->slack);
  if (series.count < sizes_needed(dictionary, series)) {
    fit->doubt = too_few_sizes(arena, dictionary, series);
    return fit;
  }
  g_autofree FormulaRanking *ranking = g_new0(FormulaRanking, 1);
  FormulaSearch search = {
      .arena = arena, .dictionary = dictionary, .series = series, .ranking = ranking};
  choose_formula(fit, &search);
  fit->slack = dictionary->slack;
  fit->drift = series.noise == NOISE_NONE && !dictionary->declared ? LEAST_DRIFT : 0;
  fit->unchecked = !dictionary->declared && fit->subset && series.count < FIT_CHECKED_SIZES;
  if (fit->unchecked)
    fit->drift = UNCHECKED_DRIFT * (double)(FIT_CHECKED_SIZES - series.count) /
                 (FIT_CHECKED_SIZES - FIT_LEAST_SIZES);
  if (fit->subset)
    raise_doubts(fit, &search);
  else if (ranking->count == 0)
    fit->doubt = (Doubt){.level = DOUBT_GRAVE,
                         .reason = "no function of the basis follows the observations"};
  if (!dictionary->declared && dictionary->of_means)
    prefer_exact_end(fit, &search);
  return fit;
}
