#include "train/extremes.h"

#include <float.h>
#include <math.h>

struct Watcher {
  Watches watches;
  size_t free_count;
  double **weights; /* by watch, with the constant last; null if it is not about an extreme */
};

double *extremes_new(Arena *arena, Watches watches) {
  double *extremes = ARENA_ARRAY(arena, double, watches.count + 1);
  for (size_t k = 0; k < watches.count; k++)
    if (statistic_is_extreme(watches.expectations[k].statistic))
      extremes[k] = watches.expectations[k].statistic == STATISTIC_MAX ? -DBL_MAX : DBL_MAX;
  return extremes;
}

static double further(const Expectation *expectation, double a, double b) {
  return expectation->statistic == STATISTIC_MAX ? fmax(a, b) : fmin(a, b);
}

void extremes_merge(double *extremes, Watches watches, const double *other) {
  for (size_t k = 0; k < watches.count; k++)
    extremes[k] = further(&watches.expectations[k], extremes[k], other[k]);
}

const Watcher *watcher_new(Arena *arena, Watches watches, int64_t n) {
  Watcher *watcher = ARENA_NEW(arena, Watcher);
  *watcher = (Watcher){.watches = watches, .weights = ARENA_ARRAY(arena, double *, watches.count)};
  for (size_t k = 0; k < watches.count; k++) {
    Form form = statistic_is_extreme(watches.expectations[k].statistic)
                    ? cost_form(arena, watches.costs[k], n)
                    : (Form){};
    if (!form.weights)
      continue;
    watcher->free_count = form.count;
    watcher->weights[k] = ARENA_ARRAY(arena, double, form.count + 1);
    for (size_t at = 0; at <= form.count; at++)
      watcher->weights[k][at] = rational_value(form.weights + at);
  }
  return watcher;
}

void watcher_add_run(const Watcher *watcher, const uint64_t *free_counts, double unit,
                     double *extremes) {
  for (size_t k = 0; k < watcher->watches.count; k++) {
    const double *weights = watcher->weights[k];
    if (!weights)
      continue;
    double value = weights[watcher->free_count];
    for (size_t at = 0; at < watcher->free_count; at++)
      value += weights[at] * ((double)free_counts[at] / unit);
    extremes[k] =
        further(&watcher->watches.expectations[k], extremes[k], CLAMP(value, -DBL_MAX, DBL_MAX));
  }
}
