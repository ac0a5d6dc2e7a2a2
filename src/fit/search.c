/* A formula's score is its chi-square plus a penalty for each term, and the lowest score wins. If
 * the observations reject the winner, the smallest sizes are set aside. If that does not help, the
 * points are allowed a scatter beyond their noise, so that a ripple which no candidate can follow
 * does not pull in false terms. */
#include "fit/search.h"

#include <math.h>

enum {
  DEFAULT_TERM_LIMIT = 4,
  DEFAULT_SIZES_NEEDED = 4,
  RIVAL_LIMIT = 24,
  TRIM_STEPS = 3,
};

/* All are differences of scores. A leading term that the data hardly show needs more evidence,
 * because it decides everything beyond them: the more so, the faster it outgrows them. */
static const double HIDDEN_LEADER_PENALTY = 8, PENALTY_PER_POWER = 10, CLEAR_GAIN = 16;
static const double RIVAL_WINDOW = 14, CAUTION_MARGIN = 6, GRAVE_MARGIN = 2;
/* Rivals weigh e^(-score/this). Likelihood alone would give 2, but a term that is too small to be
 * chosen is more often there than its penalty suggests. */
static const double RIVAL_TEMPERATURE = 4;
/* In powers of n: a leading term this much steeper than the observations is not believed. */
static const double OUTGROWTH_LIMIT = 1.5;
/* Small sizes are given up only for a formula that is then this close. */
static const double CLOSE_SCATTER = 0.01;
/* Shares of a leading coefficient: two standard errors beyond these raise a doubt. */
static const double VAGUE_LEADER = 0.15, UNKNOWN_LEADER = 1.0 / 3;

typedef struct {
  Subset subset;
  double score, penalty; /* the score includes the penalty */
} Entry;

/* The best subsets at one scatter, best first. */
typedef struct {
  const Candidates *candidates;
  Series series;
  double scatter;
  double slope; /* of the series at its largest sizes */
  Squares squares;
  Entry entries[RIVAL_LIMIT];
  size_t count;
  Misfit misfit; /* of the best */
} Ranking;

static double subset_penalty(const Candidates *candidates, Subset subset) {
  double penalty = 0;
  for (; subset; subset &= subset - 1)
    penalty += candidates->items[__builtin_ctz(subset)].penalty;
  return penalty;
}

static double score_to_beat(const Ranking *ranking) {
  if (ranking->count == RIVAL_LIMIT)
    return fmin(ranking->entries[RIVAL_LIMIT - 1].score, ranking->entries[0].score + RIVAL_WINDOW);
  return ranking->count ? ranking->entries[0].score + RIVAL_WINDOW : INFINITY;
}

static void enter(Ranking *ranking, Entry entry) {
  if (!(entry.score < score_to_beat(ranking)))
    return;
  size_t at = MIN(ranking->count, RIVAL_LIMIT - 1);
  ranking->count = at + 1;
  for (; at > 0 && ranking->entries[at - 1].score > entry.score; at--)
    ranking->entries[at] = ranking->entries[at - 1];
  ranking->entries[at] = entry;
}

/* By how many powers of n a function grows faster than the series was seen to. */
static double outgrowth(const Ranking *ranking, Growth growth) {
  return growth.power - fmax(ranking->slope, 0);
}

/* Infinite for a leading term that would turn the series' sign round. */
static double leader_penalty(const Ranking *ranking, const Trial *trial) {
  size_t leader = subset_last(trial->subset);
  Growth growth = ranking->candidates->items[leader].growth;
  if (growth.oscillates)
    return HIDDEN_LEADER_PENALTY;
  const Point *last = ranking->series.points + ranking->series.count - 1;
  double share = trial->last_coefficient *
                 column_value(ranking->candidates->columns, leader, last->cell) /
                 (last->value < 0 ? -last->scale : last->scale);
  if (share < 0)
    return INFINITY;
  if (growth_compare(growth, (Growth){0}) <= 0)
    return 0;
  double hidden = share > 3 || trial->last_gain < CLEAR_GAIN ? 1 : fmax(1 - 2 * share, 0);
  return hidden * HIDDEN_LEADER_PENALTY +
         PENALTY_PER_POWER * fmax(outgrowth(ranking, growth) - 1, 0);
}

static bool consider(const Trial *trial, void *context) {
  Ranking *ranking = context;
  size_t last = subset_last(trial->subset);
  if (ranking->candidates->items[last].replaces_previous && subset_has(trial->subset, last - 1))
    return false;
  double penalty = subset_penalty(ranking->candidates, trial->subset);
  double bar = score_to_beat(ranking), score = trial->chi_square + penalty;
  if (score < bar) {
    double more = leader_penalty(ranking, trial);
    enter(ranking, (Entry){trial->subset, score + more, penalty + more});
  }
  return squares_floor(&ranking->squares) + penalty < bar;
}

/* Where the residuals must also measure the scatter, more of them have to be left. */
static size_t term_limit(const Dictionary *dictionary, Series series, double scatter) {
  if (dictionary->declared)
    return series.count - 1;
  return MIN(scatter > 0 ? (series.count - 1) / 2 : series.count - 2, DEFAULT_TERM_LIMIT);
}

static void rank(Ranking *ranking, const Dictionary *dictionary, Series series, double scatter) {
  const Candidates *candidates = dictionary->approximate;
  *ranking = (Ranking){.candidates = candidates,
                       .series = series,
                       .scatter = scatter,
                       .slope = series_slope(series_upper_half(series))};
  squares_init(&ranking->squares, candidates->columns, series, scatter);
  squares_each_subset(&ranking->squares, term_limit(dictionary, series, scatter), consider,
                      ranking);
  /* Zero is an answer only for a difference: a count that was seen has a positive mean. */
  if (series_has_sign(series, -1) && series_has_sign(series, 1))
    enter(ranking, (Entry){0, squares_total(&ranking->squares), 0});
  ranking->count = MAX(ranking->count, 1);
  Solution solution;
  Subset best = ranking->entries[0].subset;
  squares_solve(&solution, &ranking->squares, best);
  g_autofree double *fitted = g_new(double, series.count);
  columns_combine(fitted, candidates->columns, solution.coefficients, series);
  ranking->misfit = series_misfit(series, fitted, subset_size(best));
}

/* The scatter comes from the closest formula, and then chooses the terms. */
static void rank_with_scatter(Ranking *ranking, const Dictionary *dictionary, Series series) {
  const double tiny = 1e-9;
  rank(ranking, dictionary, series, tiny);
  rank(ranking, dictionary, series, fmax(ranking->misfit.scatter, tiny));
  Misfit misfit = ranking->misfit;
  rank(ranking, dictionary, series, fmax(misfit.scatter * sqrt(misfit.persistence), tiny));
}

/* With one run a size, the noise is taken to grow like that power of the values which explains
 * the residuals best. */
static void rank_with_unknown_noise(Ranking *best, Arena *arena, const Dictionary *dictionary,
                                    Series series) {
  static const double powers[] = {0, 0.5, 0.75, 1};
  rank_with_scatter(best, dictionary, series);
  double slope = series_slope(series);
  const Point *last = series.points + series.count - 1;
  for (size_t k = 0; k < G_N_ELEMENTS(powers); k++) {
    Point *points = ARENA_ARRAY(arena, Point, series.count);
    for (size_t i = 0; i < series.count; i++) {
      points[i] = series.points[i];
      points[i].scale = last->scale * pow(fmax(points[i].n, 1) / last->n, slope * powers[k]);
    }
    Ranking other;
    rank_with_scatter(&other, dictionary, (Series){points, series.count, NOISE_UNKNOWN, 0});
    if (other.misfit.deviance + other.entries[0].penalty <
        best->misfit.deviance + best->entries[0].penalty)
      *best = other;
  }
}

static size_t sizes_needed(const Dictionary *dictionary, Series series) {
  size_t needed =
      dictionary->declared ? dictionary->approximate->columns.count + 1 : DEFAULT_SIZES_NEEDED;
  return needed + (series.noise == NOISE_UNKNOWN);
}

/* At most the lowest third of the range goes, on a logarithmic scale: on a narrow range of sizes
 * any basis would fit. */
static Series trimmed(const Dictionary *dictionary, Series series, int step) {
  double first = fmax(series.points[0].n, 1), last = series.points[series.count - 1].n;
  Series rest = series_from(series, first * pow(last / first, step / (3 * (double)TRIM_STEPS)));
  return rest.count >= sizes_needed(dictionary, series) + 3 ? rest : series;
}

static void rank_with_known_noise(Ranking *best, const Dictionary *dictionary, Series series) {
  Series shortest = series;
  for (int step = 0; step <= TRIM_STEPS; step++) {
    Series rest = trimmed(dictionary, series, step);
    if (step > 0 && rest.count >= shortest.count)
      continue;
    shortest = step > 0 ? rest : series;
    if (series.noise != NOISE_MEASURED)
      continue;
    rank(best, dictionary, shortest, 0);
    if (!best->misfit.rejected)
      return;
  }
  rank_with_scatter(best, dictionary, series);
  if (shortest.count == series.count)
    return;
  Ranking other;
  rank_with_scatter(&other, dictionary, shortest);
  if (other.misfit.scatter < fmin(best->misfit.scatter / 2, CLOSE_SCATTER))
    *best = other;
}

/* Buckland, Burnham and Augustin's allowance for the choice of a model. Returns the variance of the
 * leading coefficient among the formulas that lead with the same function. */
static double weigh_rivals(Fit *fit, const Ranking *ranking) {
  size_t columns = ranking->squares.count;
  const Solution *best = &fit->solution;
  size_t leader = fit->subset ? subset_last(fit->subset) : 0;
  double total = 1, like_total = 1, like_variance = best->covariance[leader][leader];
  for (size_t k = 1; k < ranking->count; k++) {
    double margin = ranking->entries[k].score - ranking->entries[0].score;
    Solution rival;
    if (margin > RIVAL_WINDOW ||
        !squares_solve(&rival, &ranking->squares, ranking->entries[k].subset))
      continue;
    double weight = exp(-margin / RIVAL_TEMPERATURE);
    total += weight;
    if (ranking->entries[k].subset >> leader == 1) {
      double shift = rival.coefficients[leader] - best->coefficients[leader];
      like_total += weight;
      like_variance += weight * (rival.covariance[leader][leader] + shift * shift);
    }
    for (size_t a = 0; a < columns; a++)
      for (size_t b = 0; b < columns; b++)
        fit->rivalry[a][b] += weight * (rival.covariance[a][b] - best->covariance[a][b] +
                                        (rival.coefficients[a] - best->coefficients[a]) *
                                            (rival.coefficients[b] - best->coefficients[b]));
  }
  for (size_t a = 0; a < columns; a++)
    for (size_t b = 0; b < columns; b++)
      fit->rivalry[a][b] /= total;
  return like_variance / like_total;
}

/* Grave only where lower terms could make up for the leading one. */
static Doubt doubt_from_coefficient(Arena *arena, const Fit *fit, double variance, bool declared) {
  double margin = 2 * sqrt(variance) / fabs(fit->solution.coefficients[subset_last(fit->subset)]);
  /* A declared basis that misfits says nothing of the growth, and is reported as it is. */
  if (!(margin > VAGUE_LEADER) || (declared && fit->misfit.rejected))
    return (Doubt){0};
  bool grave = margin > UNKNOWN_LEADER && subset_size(fit->subset) > 1 && !declared;
  return (Doubt){grave ? DOUBT_GRAVE : DOUBT_CAUTION, fit_leader(fit)->growth,
                 arena_format(arena,
                              "the growth looks like %s, but its coefficient may be off by %.0f%%; "
                              "more samples at the larger sizes would settle it",
                              expr_text(arena, fit_leader(fit)->function), 100 * margin)};
}

static Doubt doubt_from_rivals(Arena *arena, const Fit *fit, const Ranking *ranking,
                               bool declared) {
  const Candidate *own = fit_leader(fit);
  for (size_t k = 1; k < ranking->count; k++) {
    Entry entry = ranking->entries[k];
    double margin = entry.score - ranking->entries[0].score;
    if (margin > CAUTION_MARGIN || entry.subset == 0)
      continue;
    const Candidate *rival = &fit->candidates->items[subset_last(entry.subset)];
    int order = growth_compare(rival->growth, own->growth);
    if (order != 0)
      return (Doubt){margin < GRAVE_MARGIN && !declared ? DOUBT_GRAVE : DOUBT_CAUTION,
                     order > 0 ? rival->growth : own->growth,
                     arena_format(arena,
                                  "the observations hardly tell growth like %s from %s; more "
                                  "samples or a wider range of sizes would settle it",
                                  expr_text(arena, own->function),
                                  expr_text(arena, rival->function))};
  }
  return (Doubt){0};
}

static void raise_doubts(Fit *fit, Arena *arena, const Dictionary *dictionary,
                         const Ranking *ranking, double leader_variance) {
  fit->doubt = doubt_from_rivals(arena, fit, ranking, dictionary->declared);
  Doubt vague = doubt_from_coefficient(arena, fit, leader_variance, dictionary->declared);
  if (fit->doubt.level == DOUBT_NONE)
    fit->doubt = vague;
  fit->doubt.level = MAX(fit->doubt.level, vague.level);
  if (dictionary->declared)
    return;
  const Candidate *leader = fit_leader(fit);
  if (outgrowth(ranking, leader->growth) > OUTGROWTH_LIMIT)
    fit->doubt = (Doubt){DOUBT_GRAVE, leader->growth,
                         arena_format(arena,
                                      "the largest sizes bend upwards, which may be a ripple or "
                                      "the start of %s; larger sizes would settle it",
                                      expr_text(arena, leader->function))};
  if (fit->misfit.rejected && fit->misfit.scatter > dictionary->scatter_limit)
    fit->doubt = (Doubt){DOUBT_GRAVE, leader->growth,
                         arena_format(arena,
                                      "the default basis misfits by about %.0f%%; more and larger "
                                      "sizes may settle it, or for a mean a `basis` that suits it",
                                      100 * fit->misfit.scatter)};
  fit_probe_growth(fit, arena, ranking->entries[0].penalty);
}

static Doubt too_few_sizes(Arena *arena, const Dictionary *dictionary, Series series) {
  return (Doubt){
      DOUBT_GRAVE, (Growth){.rate = INFINITY},
      arena_format(arena, "too few sizes: %s takes at least %zu, and there %s %zu",
                   dictionary->declared ? "a fit to this basis" : "a search for a formula",
                   sizes_needed(dictionary, series), series.count == 1 ? "is" : "are",
                   series.count)};
}

const Fit *fit_search(Arena *arena, Series series, const Dictionary *dictionary) {
  Fit *fit = ARENA_NEW(arena, Fit);
  fit->candidates = dictionary->approximate;
  if (!dictionary->declared)
    series = series_from(series, 1); /* its logarithms need that */
  if (series.count < sizes_needed(dictionary, series)) {
    fit->doubt = too_few_sizes(arena, dictionary, series);
    return fit;
  }
  if (series.noise != NOISE_MEASURED && fit_exactly(fit, arena, series, dictionary))
    return fit;
  Ranking ranking;
  if (series.noise == NOISE_UNKNOWN)
    rank_with_unknown_noise(&ranking, arena, dictionary, series);
  else
    rank_with_known_noise(&ranking, dictionary, series);
  fit->series = ranking.series;
  fit->subset = ranking.entries[0].subset;
  fit->misfit = ranking.misfit;
  fit->scatter = ranking.scatter;
  squares_solve(&fit->solution, &ranking.squares, fit->subset);
  double leader_variance = weigh_rivals(fit, &ranking);
  if (fit->subset)
    raise_doubts(fit, arena, dictionary, &ranking, leader_variance);
  return fit;
}
