#include "answer/fit/series.h"

#include "answer/fit/rare.h"

#include <gsl/gsl_fit.h>
#include <math.h>

constexpr int FEW_GROUPS = 8; /* fewer give the direction of the noise, but not its size */
constexpr int SCATTER_BISECTIONS = 24;

constexpr double ROUNDING = 1e-14;
constexpr double LEAST_SLACK = 1e-4;
/* In standard deviations: a true formula is rejected once in 10,000 times. */
constexpr double REJECTION = 3.7;
/* Smoothed variances are themselves a little off. */
constexpr double NOISE_ALLOWANCE = 1.1;
/* A variance with this many degrees of freedom is well measured. */
constexpr double AMPLE_FREEDOM = 30;
/* The share by which precise values are taken to stray from a plain power of n. */
constexpr double TREND_SCATTER = 0.03;

/* A pool of neighbouring sizes is large enough with this much in it. */
typedef struct {
  double freedom;
  size_t varied_sizes;
} Pool;

static const Pool POOL_FOR_MEANS = {150, 3};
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

static double log_size(const Point *point) { return log(fmax(point->n, 0.5)); }

typedef struct {
  double slope, error;
} Trend;

/* The power of n that the variances or the values follow, where they are not zero. */
static Trend power_trend(Series series, bool of_variances) {
  g_autofree double *x = g_new(double, 3 * series.count + 1);
  double *y = x + series.count, *weights = y + series.count, intercept = 0, slope = 0, variance = 0,
         unused[3];
  size_t count = 0;
  for (const Point *point = series.points; point < series.points + series.count; point++) {
    double magnitude = of_variances ? point->run_variance : fabs(point->value);
    if (magnitude > 0) {
      x[count] = log_size(point);
      /* The logarithm of a variance from few runs is erratic, and too low by about 1/freedom. */
      weights[count] =
          of_variances ? fmin(point->freedom, AMPLE_FREEDOM)
                       : 1 / (point->noise / pow(point->scale, 2) + TREND_SCATTER * TREND_SCATTER);
      y[count++] = log(magnitude) + (of_variances ? 1 / point->freedom : 0);
    }
  }
  if (count >= 3)
    gsl_fit_wlinear(x, 1, weights, 1, y, 1, count, &intercept, &slope, unused, unused + 1,
                    &variance, unused + 2);
  return isfinite(slope) ? (Trend){slope, sqrt(variance)} : (Trend){};
}

double series_slope(Series series) { return power_trend(series, false).slope; }
double series_slope_error(Series series) { return power_trend(series, false).error; }

Series series_upper_half(Series series) {
  return series.count > 3 ? series_from(series, series.points[(series.count - 3) / 2].n) : series;
}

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

/* Pools the variances of a window, after carrying each to this size along the trend. So a size at
 * which no run differed, or with one run, still gets a positive variance. */
static double pooled_variance(Series series, size_t at, PoolWindow window, double trend) {
  const Point *own = series.points + at;
  double sum = 0, freedom = 0;
  for (const Point *point = series.points + window.first; point <= series.points + window.last;
       point++) {
    double weight = point->freedom;
    freedom += weight;
    if (point->run_variance > 0)
      sum += weight * point->run_variance * exp(trend * (log_size(own) - log_size(point)));
  }
  /* A well-measured variance may really stand out from its neighbours. */
  return fmax(sum / freedom, effective_freedom(own) >= AMPLE_FREEDOM ? own->run_variance / 2 : 0);
}

static void set_scales(Point *points, size_t count) {
  double smallest = INFINITY;
  for (size_t i = 0; i < count; i++)
    if (points[i].value != 0)
      smallest = fmin(smallest, fabs(points[i].value));
  for (size_t i = 0; i < count; i++)
    points[i].scale =
        fmax(fmax(fabs(points[i].value), sqrt(points[i].noise)), isfinite(smallest) ? smallest : 1);
}

static const double *rescaled(Arena *arena, const double *deviations, double variance) {
  double *scaled = ARENA_ARRAY(arena, double, CELL_GROUPS), squares = 0;
  for (size_t g = 0; g < CELL_GROUPS; g++)
    squares += deviations[g] * deviations[g];
  for (size_t g = 0; g < CELL_GROUPS; g++)
    scaled[g] = deviations[g] * sqrt(variance / squares);
  return scaled;
}

static Series series_of_means(Arena *arena, const Training *training, Point *points) {
  Series series = {points, training->cell_count, NOISE_NONE, 0};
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
  double trend = power_trend(series, true).slope;
  for (size_t i = 0; series.noise == NOISE_MEASURED && i < series.count; i++) {
    const Cell *cell = training->cells[i];
    PoolWindow window = pool_around(series, i, POOL_FOR_MEANS);
    points[i].noise = pooled_variance(series, i, window, trend) / (double)cell->runs;
    if (points[i].deviations && group_count(cell) < FEW_GROUPS)
      points[i].deviations = rescaled(arena, points[i].deviations, points[i].noise);
  }
  set_scales(points, series.count);
  return series;
}

Series series_of_count(Arena *arena, const Training *training, Form count) {
  Point *points = ARENA_ARRAY(arena, Point, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    points[i] = point_of_form(arena, training, i, count, nullptr);
  return series_of_means(arena, training, points);
}

Series series_of_cost(Arena *arena, const Training *training, const Cost *cost, const Form *forms) {
  Point *points = ARENA_ARRAY(arena, Point, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    points[i] = point_of_form(arena, training, i, forms[i], cost);
  return series_of_means(arena, training, points);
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
  double trend = power_trend(means, true).slope;
  for (size_t i = 0; i < means.count; i++) {
    double kurtosis = 0, varied = 0, freedom = means.points[i].freedom;
    if (freedom == 0)
      continue;
    PoolWindow window = pool_around(means, i, POOL_FOR_VARIANCES);
    for (size_t j = window.first; j <= window.last; j++) {
      kurtosis += kurtoses[j];
      varied += means.points[j].run_variance > 0;
    }
    double variance = pooled_variance(means, i, window, trend);
    /* Sizes at which no run differed show the event to be rarer than the others suggest. */
    kurtosis *= (double)(window.last - window.first + 1) / (varied * varied);
    points->noise = variance * variance * (2 / freedom + kurtosis / (freedom + 1));
    points++->scale = variance;
  }
}

Series series_of_variances(Arena *arena, const Training *training, Series means,
                           const Form *forms) {
  Point *points = ARENA_ARRAY(arena, Point, means.count);
  Series series = {points, 0, means.noise, means.freedom};
  for (const Point *mean = means.points; mean < means.points + means.count; mean++)
    if (!isnan(mean->run_variance))
      points[series.count++] = (Point){.cell = mean->cell,
                                       .n = mean->n,
                                       .value = mean->run_variance,
                                       .exact = mean->exact_variance};
  set_scales(points, series.count);
  if (series.noise == NOISE_MEASURED)
    set_variance_noise(points, training, means, forms);
  return series;
}

Series series_from(Series series, double n) {
  for (; series.count > 0 && series.points->n < n; series.count--)
    series.points++;
  return series;
}

double slack_share(double slack, double n) {
  return slack > 0 ? slack * (1 / n + 0.1) / n + LEAST_SLACK : 0;
}

Series series_with_slack(Arena *arena, Series series, double slack) {
  Point *points = ARENA_ARRAY(arena, Point, series.count);
  for (size_t i = 0; i < series.count; i++) {
    points[i] = series.points[i];
    points[i].slack = points[i].scale * slack_share(slack, fmax(points[i].n, 1));
  }
  series.points = points;
  return series;
}

bool series_has_sign(Series series, int sign) {
  for (size_t i = 0; i < series.count; i++)
    if (sign * series.points[i].value > 0)
      return true;
  return false;
}

double point_variance(const Point *point, double scatter) {
  double extra = fmax(scatter, 100 * ROUNDING) * point->scale;
  return point->noise + point->slack * point->slack + extra * extra;
}

static double chi_square(Series series, const double *fitted, double scatter) {
  double sum = 0;
  for (size_t i = 0; i < series.count; i++) {
    double residual = series.points[i].value - fitted[i];
    sum += residual * residual / point_variance(series.points + i, scatter);
  }
  return sum;
}

/* The scatter at which the residuals are as large as they should be. */
static double scatter_of(Series series, const double *fitted, double freedom) {
  double low = 0, high = 0;
  for (size_t i = 0; i < series.count; i++)
    high = hypot(high, (series.points[i].value - fitted[i]) / series.points[i].scale);
  high /= sqrt(freedom);
  for (int step = 0; step < SCATTER_BISECTIONS; step++) {
    double middle = (low + high) / 2;
    *(chi_square(series, fitted, middle) > freedom ? &low : &high) = middle;
  }
  return high;
}

/* Between each standardised residual and the next. */
static double serial_correlation(Series series, const double *fitted, double scatter) {
  double products = 0, squares = 0, previous = 0;
  for (size_t i = 0; i < series.count; i++) {
    const Point *point = series.points + i;
    double residual = (point->value - fitted[i]) / sqrt(point_variance(point, scatter));
    products += residual * previous;
    squares += residual * residual;
    previous = residual;
  }
  return squares > 0 ? products / squares : 0;
}

/* Paulson's normal approximation to the F distribution, which unlike GSL's cannot fail. */
static double f_deviate(double ratio, double upper_freedom, double lower_freedom) {
  double a = 2 / (9 * upper_freedom), b = 2 / (9 * lower_freedom), root = cbrt(ratio);
  return ((1 - b) * root - (1 - a)) / sqrt(a + b * root * root);
}

Misfit series_misfit(Series series, const double *fitted, size_t parameters) {
  double count = (double)series.count, freedom = fmax(count - (double)parameters, 1);
  double ratio = chi_square(series, fitted, 0) / freedom / NOISE_ALLOWANCE;
  Misfit misfit = {.rejected = !(ratio <= 1), .persistence = 1};
  if (series.noise == NOISE_MEASURED)
    misfit.rejected = !(f_deviate(ratio, freedom, series.freedom) < REJECTION);
  if (misfit.rejected) {
    misfit.scatter = scatter_of(series, fitted, freedom);
    double correlation = fmax(serial_correlation(series, fitted, misfit.scatter), 0);
    misfit.persistence = fmin((1 + correlation) / (1 - correlation), fmax(count / 6, 1));
    /* Without a measure of the noise, only a pattern in the residuals shows a misfit. */
    if (series.noise == NOISE_UNKNOWN)
      misfit.rejected = correlation * sqrt(count) > REJECTION;
  }
  misfit.deviance = chi_square(series, fitted, misfit.scatter);
  for (size_t i = 0; i < series.count; i++)
    misfit.deviance += log(point_variance(series.points + i, misfit.scatter));
  return misfit;
}
