#include "answer/fit/series.h"

#include "answer/fit/portable.h"
#include "answer/fit/rare.h"

#include <math.h>

constexpr int FEW_GROUPS = 8; /* fewer give the direction of the noise, but not its size */

constexpr double ROUNDING = 1e-14;
/* A variance with this many degrees of freedom is well measured. */
constexpr double AMPLE_FREEDOM = 30;
/* A value is its own scale if its standard error is within this share of it. */
constexpr double PRECISE_SHARE = 0.05;

/* A pool of neighbouring sizes is large enough with this much in it. */
typedef struct {
  double freedom;
  size_t varied_sizes;
} Pool;

static const Pool POOL_FOR_MEANS = {50, 3};
static const Pool POOL_FOR_TRENDS = {150, 7};
/* A variance that sets its own weight is biased low, so these pools are wider. */
static const Pool POOL_FOR_VARIANCES = {1000, 7};

/* Adds up the form over each group, and returns the sum of all the magnitudes that went in. */
static double group_totals(double *totals, const Cell *cell, const CellShape *shape, Form form) {
  double magnitude = 0;
  for (size_t k = 0; k <= form.count; k++) {
    double weight = mpq_sgn(form.weights + k) ? mpq_get_d(form.weights + k) : 0;
    for (size_t g = 0; weight != 0 && g < CELL_GROUPS; g++) {
      double sum = (double)(k < form.count ? cell_sums(cell, shape, g)[k] : cell->weights[g]);
      totals[g] += weight * sum;
      magnitude += fabs(weight * sum);
    }
  }
  return magnitude;
}

static double mean_of_totals(const double *totals, const Cell *cell) {
  double sum = 0;
  for (size_t g = 0; g < CELL_GROUPS; g++)
    sum += totals[g];
  return sum / (double)cell_weight(cell);
}

static size_t group_count(const Cell *cell) {
  size_t count = 0;
  for (size_t g = 0; g < CELL_GROUPS; g++)
    count += cell->weights[g] > 0;
  return count;
}

/* The delete-a-group jackknife. Returns the variance of the mean. */
static double jackknife(double *deviations, const Cell *cell, const CellShape *shape, Form form) {
  double totals[CELL_GROUPS] = {};
  double magnitude = group_totals(totals, cell, shape, form), mean = mean_of_totals(totals, cell);
  double groups = (double)group_count(cell), weight = (double)cell_weight(cell), variance = 0;
  for (size_t g = 0; groups > 1 && g < CELL_GROUPS; g++) {
    double share = (double)cell->weights[g], surplus = totals[g] - share * mean;
    if (fabs(surplus) > ROUNDING * magnitude / groups)
      deviations[g] = surplus / (weight - share) * sqrt((groups - 1) / groups);
    variance += deviations[g] * deviations[g];
  }
  return groups > 1 ? variance : NAN;
}

Point point_of_form(Arena *arena, const Training *training, size_t cell, Form form,
                    const Cost *cost) {
  const Cell *counts = training->cells[cell];
  const CellShape *shape = &training->shape;
  double runs = (double)counts->runs;
  Point point = {.cell = cell, .n = (double)counts->n, .run_variance = NAN};
  if (!training->exhaustive) {
    double *deviations = ARENA_ARRAY(arena, double, CELL_GROUPS);
    point.run_variance = runs * jackknife(deviations, counts, shape, form);
    point.deviations = point.run_variance > 0 ? deviations : nullptr;
    point.freedom = (double)group_count(counts) - 1;
  }
  mpq_ptr mean = arena_rationals(arena, 2), exact = mean + 1;
  cell_mean(mean, counts, shape, form);
  point.exact = mean;
  point.value = rational_value(mean);
  bool has_variance = cell_covariance(exact, counts, shape, form, form) ||
                      (cost && cell_cost_variance(exact, counts, shape, cost));
  if (has_variance && (training->exhaustive || runs > 1)) {
    point.run_variance = rational_value(exact) * (training->exhaustive ? 1 : runs / (runs - 1));
    point.freedom = runs - 1;
  }
  if (training->exhaustive ? has_variance : point.run_variance == 0)
    point.exact_variance = exact;
  return point;
}

static double log_size(const Point *point) { return portable_log(fmax(point->n, 0.5)); }

/* A variance that is large beside the mean comes from few of the runs. */
static double effective_freedom(const Point *point) {
  if (!(point->run_variance > 0))
    return 0;
  return point->freedom * fmin(point->value * point->value / point->run_variance, 1);
}

/* The first and last point of the pool around point `at`. */
typedef struct {
  size_t first, last;
} PoolWindow;

static PoolWindow pool_around(Series series, size_t at, Pool wanted) {
  PoolWindow window = {at, at};
  Pool pool = {};
  for (size_t next = at;;) {
    pool.freedom += effective_freedom(series.points + next);
    pool.varied_sizes += series.points[next].run_variance > 0;
    bool can_fall = window.first > 0, can_rise = window.last + 1 < series.count;
    if ((pool.freedom >= wanted.freedom && pool.varied_sizes >= wanted.varied_sizes) ||
        (!can_fall && !can_rise))
      return window;
    bool rises = can_rise && (!can_fall || window.last - at <= at - window.first);
    next = rises ? ++window.last : --window.first;
  }
}

/* The power of n that the variances or the values of a window follow, where they are not zero. */
static double power_trend(Series series, PoolWindow window, bool of_variances) {
  double total = 0, x = 0, y = 0, xx = 0, xy = 0;
  size_t count = 0;
  for (const Point *point = series.points + window.first; point <= series.points + window.last;
       point++) {
    double magnitude = of_variances ? point->run_variance : fabs(point->value);
    if (!(magnitude > 0))
      continue;
    /* The logarithm of a variance from few runs is erratic, and too low by about 1/freedom. */
    double weight = fmin(fmax(point->freedom, 1), AMPLE_FREEDOM), own = log_size(point);
    double level = portable_log(magnitude) + (of_variances ? 1 / point->freedom : 0);
    count++;
    total += weight;
    x += weight * own;
    y += weight * level;
    xx += weight * own * own;
    xy += weight * own * level;
  }
  double slope = (total * xy - x * y) / (total * xx - x * x);
  return count >= 3 && isfinite(slope) ? slope : 0;
}

/* Wide enough to show a trend, however close together the sizes are. */
static double trend_around(Series series, size_t at, bool of_variances) {
  PoolWindow window = pool_around(series, at, POOL_FOR_TRENDS);
  while (window.first > 0 && series.points[window.first].n * 8 > series.points[window.last].n)
    window.first--;
  while (window.last + 1 < series.count &&
         series.points[window.first].n * 8 > series.points[window.last].n)
    window.last++;
  return power_trend(series, window, of_variances);
}

/* By point. Sizes that are close together share one. */
static double *trends_of(Series series, bool of_variances) {
  double *trends = g_new(double, series.count);
  for (size_t i = 0, own = 0; i < series.count; i++) {
    own = series.points[i].n > 1.2 * series.points[own].n ? i : own;
    trends[i] = own == i ? trend_around(series, i, of_variances) : trends[own];
  }
  return trends;
}

static double carried(const Point *from, const Point *to, double trend) {
  return portable_pow(fmax(to->n, 0.5) / fmax(from->n, 0.5), trend);
}

/* Pools the variances of a window, after carrying each to this size along the trend. So a size at
 * which no run differed, or with one run, still gets a positive variance. */
static double pooled_variance(Series series, size_t at, PoolWindow window, double trend) {
  const Point *own = series.points + at;
  double sum = 0, freedom = 0, level = 0;
  for (size_t j = at - (at > 0); j <= at + 1 && j < series.count; j++)
    level = fmax(level, fmax(fabs(series.points[j].value), sqrt(series.points[j].run_variance)));
  /* Across a change of method the trend fails, but the spread stays in proportion to the mean. */
  double most = level > 0 ? 16 * level * level : INFINITY;
  for (const Point *point = series.points + window.first; point <= series.points + window.last;
       point++) {
    freedom += point->freedom;
    if (point->run_variance > 0)
      sum += point->freedom * point->run_variance *
             fmin(carried(point, own, trend), most / (point->value * point->value));
  }
  /* A well-measured variance may really stand out from its neighbours. */
  return fmax(sum / freedom, effective_freedom(own) >= AMPLE_FREEDOM ? own->run_variance / 2 : 0);
}

/* A noisy value that set its own scale would weigh more for being low. */
static double smoothed_size(Series series, size_t at, double trend, double least) {
  double sum = 0, total = 0, evidence = 0;
  for (size_t step = 0; step < 2 * series.count; step++) {
    size_t j = step % 2 ? at - (step + 1) / 2 : at + step / 2;
    if (j >= series.count)
      continue;
    const Point *point = series.points + j;
    double factor = carried(point, series.points + at, trend);
    double noise =
        fmax(point->noise, series.points[at].noise / (10 * factor * factor)) + least * least * 1e-6;
    sum += fabs(point->value) / (noise * factor);
    total += 1 / (noise * factor * factor);
    evidence += point->noise > 0 ? point->value * point->value / noise : INFINITY;
    if (step >= 2 && evidence * PRECISE_SHARE * PRECISE_SHARE >= 1)
      break;
  }
  return sum > 0 ? sum / total : least;
}

static void set_scales(Point *points, Series series) {
  double least = INFINITY;
  for (size_t i = 0; i < series.count; i++)
    least = points[i].value != 0 ? fmin(least, fabs(points[i].value)) : least;
  bool crosses = series_has_sign(series, -1) && series_has_sign(series, 1);
  g_autofree double *trends = trends_of(series, false);
  for (size_t i = 0; i < series.count; i++)
    points[i].scale = !crosses && sqrt(points[i].noise) < PRECISE_SHARE * fabs(points[i].value)
                          ? fabs(points[i].value)
                          : smoothed_size(series, i, trends[i], isfinite(least) ? least : 1);
}

/* Whether many runs agree at this size and those below it, whatever they did at others. A count
 * of 0 may only be rare. */
static bool is_steady(Series series, size_t at) {
  double freedom = 0;
  for (size_t j = at + 1;
       j > 0 && freedom < AMPLE_FREEDOM && !(series.points[j - 1].run_variance > 0); j--)
    freedom += series.points[j - 1].freedom;
  return freedom >= AMPLE_FREEDOM && series.points[at].value != 0;
}

static Series series_of_means(const Training *training, Point *points) {
  Series series = {points, training->cell_count, .noise = NOISE_NONE};
  for (size_t i = 0; !training->exhaustive && i < series.count; i++) {
    series.freedom += points[i].freedom;
    if (points[i].run_variance > 0)
      series.noise = NOISE_MEASURED;
  }
  /* In data a size or two may repeat by chance, which neither measures noise nor rules it out. */
  if (!training->exhaustive && series.freedom < fmin((double)series.count / 2, FEW_GROUPS))
    series.noise = NOISE_UNKNOWN;
  for (size_t i = 0; series.noise == NOISE_UNKNOWN && i < series.count; i++)
    points[i].deviations = nullptr;
  g_autofree double *trends = trends_of(series, true);
  for (size_t i = 0; series.noise == NOISE_MEASURED && i < series.count; i++)
    points[i].noise =
        is_steady(series, i)
            ? 0
            : pooled_variance(series, i, pool_around(series, i, POOL_FOR_MEANS), trends[i]) /
                  (double)training->cells[i]->runs;
  set_scales(points, series);
  return series;
}

const Form *cost_forms(Arena *arena, const Training *training, const Cost *cost) {
  Form *forms = ARENA_ARRAY(arena, Form, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    forms[i] = i && cost_is_fixed(cost) ? forms[0] : cost_form(arena, cost, training->cells[i]->n);
  return forms;
}

static bool subtracts(const Cost *cost, double n) {
  bool is_negative = cost->constant->kind != KIND_NUMBER && expr_value(cost->constant, 1e3 * n) < 0;
  for (size_t k = 0; k < cost->part_count; k++)
    is_negative |= expr_value(cost->parts[k].coefficient, 1e3 * n) < 0;
  return is_negative;
}

Series series_of_cost(Arena *arena, const Training *training, const Cost *cost, const Form *forms) {
  Point *points = ARENA_ARRAY(arena, Point, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    points[i] = point_of_form(arena, training, i, forms[i], cost);
  Series series = series_of_means(training, points);
  series.is_difference = cost && series.count && subtracts(cost, series_last(series)->n);
  return series;
}

/* From the kept runs, and never below the normal law's, because few runs understate it. */
static double excess_kurtosis(const Training *training, const Point *point, Form form) {
  const Cell *cell = training->cells[point->cell];
  double values[CELL_KEPT], second = 0, fourth = 0;
  cell_kept_values(values, cell, &training->shape, form);
  for (size_t run = 0; run < cell->kept_count; run++) {
    double square = (values[run] - point->value) * (values[run] - point->value);
    second += square;
    fourth += square * square;
  }
  /* The kept runs may have missed what makes the variance, or hold too much of it. */
  double rare = rare_runs(training, point, form);
  if (isfinite(rare))
    return (double)cell->runs / fmax(rare, 2);
  if (second < point->run_variance * (double)cell->kept_count / 10)
    return (double)cell->runs / 2;
  return second > 0 ? fmax(fourth * (double)cell->kept_count / (second * second) - 3, 0) : 0;
}

/* The variance of a sample variance is sigma^4 (2/(runs - 1) + excess kurtosis/runs). */
static void set_variance_noise(Point *points, const Training *training, Series means,
                               const Form *forms) {
  g_autofree double *kurtoses = g_new0(double, means.count);
  for (size_t i = 0; i < means.count; i++)
    if (means.points[i].run_variance > 0)
      kurtoses[i] = excess_kurtosis(training, means.points + i, forms[i]);
  g_autofree double *trends = trends_of(means, true);
  for (size_t i = 0; i < means.count; i++) {
    double kurtosis = 0, varied = 0, freedom = means.points[i].freedom;
    if (freedom == 0)
      continue;
    PoolWindow window = pool_around(means, i, POOL_FOR_VARIANCES);
    for (size_t j = window.first; j <= window.last; j++) {
      kurtosis += kurtoses[j];
      varied += means.points[j].run_variance > 0;
    }
    double variance = pooled_variance(means, i, window, trends[i]);
    /* Sizes at which no run differed show the event to be rarer than the others suggest. */
    kurtosis *= (double)(window.last - window.first + 1) / (varied * varied);
    /* From a few runs it is far from normal, and must not pass for a change of behaviour. */
    points++->noise =
        variance * variance * (2 / freedom + kurtosis / (freedom + 1)) * (1 + FEW_GROUPS / freedom);
  }
}

Series series_of_variances(Arena *arena, const Training *training, Series means,
                           const Form *forms) {
  Point *points = ARENA_ARRAY(arena, Point, means.count);
  Series series = {points, 0, means.noise, means.freedom, .is_variance = true};
  for (const Point *mean = means.points; mean < means.points + means.count; mean++)
    if (!isnan(mean->run_variance))
      points[series.count++] = (Point){.cell = mean->cell,
                                       .n = mean->n,
                                       .value = mean->run_variance,
                                       .exact = mean->exact_variance,
                                       .run_variance = mean->run_variance,
                                       .freedom = mean->freedom};
  if (series.noise == NOISE_MEASURED)
    set_variance_noise(points, training, means, forms);
  set_scales(points, series);
  /* A variance from few runs is skewed, and its cube root is close to normal (Wilson and Hilferty).
   * So a chance large one does not pass for growth. */
  for (Point *point = points; series.noise == NOISE_MEASURED && point < points + series.count;
       point++) {
    double noise = point->noise / (point->scale * point->scale);
    double root = portable_pow(point->value / point->scale, 1.0 / 3);
    if (noise > PRECISE_SHARE * PRECISE_SHARE)
      point->value = point->scale * fmax(3 * root - 2 + fmin(noise, 2 / point->freedom) / 3, 0);
  }
  return series;
}

Series series_from(Series series, double n) {
  for (; series.count > 0 && series.points->n < n; series.count--)
    series.points++;
  return series;
}

Series series_upper_half(Series series) {
  return series.count > 3 ? series_from(series, series.points[(series.count - 3) / 2].n) : series;
}

bool series_has_sign(Series series, int sign) {
  for (size_t i = 0; i < series.count; i++)
    if (sign * series.points[i].value > 0)
      return true;
  return false;
}

double series_correlation(Series a, Series b) {
  double sum = 0, total = 0;
  for (size_t i = a.count / 2; a.count == b.count && i < a.count; i++) {
    const double *x = a.points[i].deviations, *y = b.points[i].deviations;
    double xx = 0, xy = 0, yy = 0, weight = fmin(a.points[i].freedom, CELL_GROUPS);
    for (size_t g = 0; x && y && g < CELL_GROUPS; g++) {
      xx += x[g] * x[g];
      xy += x[g] * y[g];
      yy += y[g] * y[g];
    }
    sum += xx * yy > 0 ? weight * xy / sqrt(xx * yy) : 0;
    total += xx * yy > 0 ? weight : 0;
  }
  return total > 0 ? sum / total : 0;
}

double training_work_power(const Training *training) {
  const Cell *cells[] = {training->cells[training->cell_count * 3 / 4 - (training->cell_count > 1)],
                         training->cells[training->cell_count - 1]};
  double work[2] = {};
  for (size_t i = 0; i < 2; i++)
    for (size_t k = 0; k < CELL_GROUPS * training->shape.free_count; k++)
      work[i] +=
          (double)cell_sums(cells[i], &training->shape, 0)[k] / (double)cell_weight(cells[i]);
  return fmax(log(work[1] / work[0]) / log((double)cells[1]->n / (double)cells[0]->n), 1);
}
