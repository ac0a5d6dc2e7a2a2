/* Finds the exponent of a leader such as n^1.585 or 1.618^n, by Gauss-Newton steps. */
#include "answer/fit/ranking.h"

#include <math.h>

constexpr int NEWTON_STEPS = 6;
constexpr int MOST_DECIMALS = 6;

/* A power this near one of the fixed functions' is no other answer. */
constexpr double SAME_POWER = 0.03;
/* A series with a lesser slope is not tried as an exponential, nor is one that would overflow. */
constexpr double EXPONENTIAL_SLOPE = 2.5;
constexpr double LARGEST_EXPONENT = 300;
/* The powers of n that stand beside an exponential, as in 4^n/n^(3/2). */
static const double POWERS[] = {0, 1, 2, -0.5, -1, -1.5};
/* The scatter that points are weighed with until residuals have measured it. */
constexpr double FIRST_SCATTER = 0.003;
/* In standard errors: how far an exponent may move to lose a digit. */
constexpr double ROUNDING_LEEWAY = 1.5;

static bool is_new(const Dictionary *dictionary, FreeLeader free) {
  const Training *training = dictionary->training;
  if (free.exponential)
    return free.exponent > 1e-4 &&
           free.exponent * (double)training->cells[training->cell_count - 1]->n < LARGEST_EXPONENT;
  const Candidates *fixed = dictionary->approximate;
  for (size_t j = 0; j < fixed->columns.count; j++)
    if (fabs(fixed->items[j].growth.power - free.exponent) < SAME_POWER)
      return false;
  return free.exponent > 0 && free.exponent < 12;
}

Correction free_leader_correction(const FormulaRanking *ranking, const Solution *solution) {
  const Candidates *candidates = ranking->candidates;
  size_t own = subset_last(candidates->free), slope = subset_last(candidates->slope);
  /* The two columns are nearly parallel, and only their sum at the largest size is well known. */
  double last = series_last(ranking->starts[0])->n;
  double x = candidates->items[own].growth.rate > 0 ? last : log(last);
  double size = solution->coefficients[own] + solution->coefficients[slope] * x;
  return (Correction){solution->coefficients[slope] / size,
                      sqrt(solution->covariance[slope][slope]) / fabs(size)};
}

double free_leader_adjust(FreeLeader *free, const Dictionary *dictionary,
                          const FormulaRanking *ranking) {
  Correction correction = free_leader_correction(ranking, &ranking->solution);
  double error = correction.error;
  double step = fabs(free->exponent) / 3;
  free->exponent += CLAMP(correction.shift, -step, step);
  double shown = free->exponential ? exp(free->exponent) : free->exponent;
  double leeway = (free->exponential ? shown : 1) * error * ROUNDING_LEEWAY;
  for (free->decimals = free->exponential ? 0 : 2; free->decimals < MOST_DECIMALS; free->decimals++)
    if (fabs(remainder(shown, pow(10, -free->decimals))) <= leeway)
      break;
  shown -= remainder(shown, pow(10, -free->decimals));
  free->exponent = free->exponential ? log(shown) : shown;
  if (!is_new(dictionary, *free))
    *free = (FreeLeader){};
  return error;
}

/* Returns a score by which free leaders compare; it is infinite if this one comes to nothing. */
static double settle(FreeLeader *free, const Dictionary *dictionary, Series series, Series upper) {
  g_autoptr(Arena) scratch = arena_new();
  g_autofree FormulaRanking *ranking = g_new(FormulaRanking, 1);
  *ranking = (FormulaRanking){
      .only_free = true, .starts = {upper}, .start_count = 1, .scatter = FIRST_SCATTER};
  for (int step = 0; step < NEWTON_STEPS; step++) {
    if (!is_new(dictionary, *free))
      return INFINITY;
    free->decimals = MOST_DECIMALS;
    ranking->candidates = candidates_for(scratch, dictionary, series, *free);
    ranking_run(ranking);
    if (ranking->count == 0)
      return INFINITY;
    double before = free->exponent, error = free_leader_adjust(free, dictionary, ranking);
    ranking->scatter = ranking->misfit.scatter;
    if (step > 0 && fabs(free->exponent - before) < error)
      break;
  }
  return is_new(dictionary, *free) ? ranking->misfit.deviance + ranking->entries[0].penalty
                                   : INFINITY;
}

/* Between sizes that are whole octaves apart, where a ripple does not bend it; else NaN. */
static double octave_slope(Series series) {
  const Point *last = series_last(series);
  for (const Point *point = series.points; point < last; point++) {
    double octaves = log2(last->n / point->n);
    if (octaves > 0.5 && fabs(remainder(octaves, 1)) < 0.03)
      return log2(last->value / point->value) / octaves;
  }
  return NAN;
}

FreeLeader free_leader_find(const Dictionary *dictionary, Series series) {
  Series upper = series_upper_half(series);
  double slope = series_slope(upper), middle = upper.points[upper.count / 2].n;
  Series used = series.count > 12 ? series_from(series, series.points[series.count / 3].n) : series;
  FreeLeader best = {.exponent = upper.noise == NOISE_NONE ? octave_slope(upper) : NAN};
  best.exponent = isfinite(best.exponent) ? best.exponent : slope;
  double best_score = settle(&best, dictionary, series, used);
  for (size_t k = 0; slope > EXPONENTIAL_SLOPE && k < G_N_ELEMENTS(POWERS); k++) {
    FreeLeader free = {true, (slope - POWERS[k]) / middle, POWERS[k], 0};
    double score = settle(&free, dictionary, series, used);
    if (score < best_score) {
      best = free;
      best_score = score;
    }
  }
  return isfinite(best_score) ? best : (FreeLeader){};
}
