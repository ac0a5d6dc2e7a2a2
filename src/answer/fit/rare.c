#include "answer/fit/rare.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* Runs that show a distribution's bulk, and runs of a rare case that measure its share. */
constexpr int LEAST_KEPT = 8;
constexpr double ENOUGH_RUNS = 8;
constexpr int SHOWING_SIZES = 3;

/* The middle half of the runs lies within this share of a standard deviation, if rare runs make
 * the variance. Under a normal law it takes 1.35. */
constexpr double NARROW_BULK = 0.25;
/* A variance has clearly grown, or collapsed, if it changes by this factor. */
constexpr double CLEAR_CHANGE = 16;

/* A rising case counts if it changes a run's cost by this share, rises by this factor, and twice
 * the logarithm of the likelihood ratio for the rise reaches this. */
constexpr double TELLING_CHANGE = 0.05;
constexpr double LEAST_RISE = 4;
constexpr double RISE_EVIDENCE = 10;

typedef struct {
  double median, rare_runs;
} Bulk;

static Bulk bulk_of(const Training *training, const Point *point, Form form) {
  const Cell *cell = training->cells[point->cell];
  size_t count = cell->kept_count;
  if (training->exhaustive || count < LEAST_KEPT || !(point->run_variance > 0))
    return (Bulk){point->value, INFINITY};
  double values[CELL_KEPT];
  cell_kept_values(values, cell, &training->shape, form);
  gsl_sort(values, 1, count);
  double median = values[count / 2], width = values[count - 1 - count / 4] - values[count / 4];
  if (width > NARROW_BULK * sqrt(point->run_variance))
    return (Bulk){median, INFINITY};
  /* A share p of runs that add x moves the mean by p x, and the variance by about p x^2. */
  double share = pow(point->value - median, 2) / point->run_variance;
  return (Bulk){median, fmax(share * (double)cell->runs, 1)};
}

double rare_runs(const Training *training, const Point *point, Form form) {
  return bulk_of(training, point, form).rare_runs;
}

/* Under a heavy tail many runs move the mean, and yet one makes most of the variance. */
static bool one_group_dominates(const Point *point) {
  double largest = 0, sum = 0;
  for (size_t g = 0; point->deviations && g < CELL_GROUPS; g++) {
    double square = point->deviations[g] * point->deviations[g];
    largest = fmax(largest, square);
    sum += square;
  }
  return largest > sum / 2;
}

/* No run is further from the mean than the root of this. */
static double sum_of_squares(const Point *point) {
  return point->run_variance > 0 ? point->run_variance * point->freedom : 0;
}

static size_t count_sound(const Training *training, Series means, const Form *forms) {
  g_autofree bool *poor = g_new(bool, means.count + 2);
  double shown = 0; /* the largest variance that rare runs have made so far */
  for (size_t i = 0; i < means.count; i++) {
    const Point *point = means.points + i;
    double runs = rare_runs(training, point, forms[i]);
    poor[i] = isfinite(runs) ? runs < ENOUGH_RUNS || one_group_dominates(point)
                             : !(point->run_variance > shown / CLEAR_CHANGE);
    shown = isfinite(runs) ? fmax(shown, point->run_variance) : shown;
  }
  poor[means.count] = poor[means.count + 1] = false;
  size_t sound = 0;
  while (poor[sound])
    sound++;
  if (sound == means.count)
    return 0;
  /* One poor size among sound ones is chance. */
  while (sound < means.count &&
         !(poor[sound] && (poor[sound + 1] || poor[sound + 2] || sound + 1 == means.count)))
    sound++;
  return sound;
}

Horizon rare_horizon(const Training *training, Series means, const Form *forms) {
  Horizon none = {.sound = means.count};
  const Point *first = nullptr, *peak = nullptr;
  for (const Point *point = means.points; point < means.points + means.count; point++)
    if (sum_of_squares(point) > (peak ? sum_of_squares(peak) : 0)) {
      first = first ? first : point;
      peak = point;
    }
  if (!peak)
    return none;
  Bulk bulk = bulk_of(training, peak, forms[peak->cell]);
  double excess = sqrt(sum_of_squares(peak)), rise = sum_of_squares(peak) / sum_of_squares(first);
  /* A case that saves work, adds less than a usual run costs, or adds no more at larger sizes, can
   * hide little. */
  if (isinf(bulk.rare_runs) || (fabs(peak->value) < fabs(bulk.median)) ||
      excess <= fabs(bulk.median) || (peak > first && rise < CLEAR_CHANGE))
    return none;
  double power = peak > first ? log(rise) / 2 / log(peak->n / fmax(first->n, 0.5)) : 0;
  size_t sound = count_sound(training, means, forms), showing = 0;
  for (size_t i = 0; i < sound; i++)
    showing += isfinite(rare_runs(training, means.points + i, forms[i])) != 0;
  return (Horizon){sound, showing >= SHOWING_SIZES, excess, peak->n, power};
}

typedef struct {
  double cases, runs;
} Rate;

static double likelihood(Rate rate) {
  return rate.cases > 0 ? rate.cases * log(rate.cases / rate.runs) : 0;
}

/* Cases are Poisson counts, at one rate or at two. */
bool rare_case_rises(const Training *training, Series means, const Form *forms) {
  g_autofree Rate *rates = g_new(Rate, means.count);
  Rate all = {}, lower = {};
  for (size_t i = 0; i < means.count; i++) {
    const Point *point = means.points + i;
    Bulk bulk = bulk_of(training, point, forms[i]);
    double runs = (double)training->cells[point->cell]->runs;
    if (isinf(bulk.rare_runs) && point->run_variance > 0 && runs >= (double)LEAST_KEPT)
      return false;
    bool tells = isfinite(bulk.rare_runs) &&
                 sqrt(sum_of_squares(point) / bulk.rare_runs) >= TELLING_CHANGE * fabs(bulk.median);
    rates[i] = (Rate){tells ? bulk.rare_runs : 0, runs};
    all = (Rate){all.cases + rates[i].cases, all.runs + runs};
  }
  if (means.count < 2 || rates[means.count - 1].cases == 0 || rates[means.count - 2].cases == 0)
    return false;
  for (size_t i = 0; i + 1 < means.count; i++) {
    lower = (Rate){lower.cases + rates[i].cases, lower.runs + rates[i].runs};
    Rate upper = {all.cases - lower.cases, all.runs - lower.runs};
    if (upper.cases * lower.runs > LEAST_RISE * lower.cases * upper.runs &&
        2 * (likelihood(lower) + likelihood(upper) - likelihood(all)) > RISE_EVIDENCE)
      return true;
  }
  return false;
}
