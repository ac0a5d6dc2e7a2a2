/* The largest or smallest cost of any run, which sums cannot give. */
#ifndef MLA_TRAIN_EXTREMES_H
#define MLA_TRAIN_EXTREMES_H

#include "grammar/cost.h"
#include "model/expectation.h"

/* Expectations and their costs. Those that are not about an extreme keep the value 0. */
typedef struct {
  const Expectation *expectations;
  const Cost *const *costs;
  size_t count;
} Watches;

/* The extremes of no runs. */
double *extremes_new(Arena *arena, Watches watches);
void extremes_merge(double *extremes, Watches watches, const double *other);

/* The watches at one size. */
typedef struct Watcher Watcher;
const Watcher *watcher_new(Arena *arena, Watches watches, int64_t n);
void watcher_add_run(const Watcher *watcher, const uint64_t *free_counts, double unit,
                     double *extremes);

#endif
