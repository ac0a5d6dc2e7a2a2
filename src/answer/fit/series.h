/* What is fitted: one value at each size, and how noisy it is. */
#ifndef MLA_ANSWER_FIT_SERIES_H
#define MLA_ANSWER_FIT_SERIES_H

#include "model/training.h"

typedef enum {
  NOISE_MEASURED, /* by the spread of the runs */
  NOISE_NONE,     /* the training is exhaustive, or no run differed from the others of its size */
  NOISE_UNKNOWN,  /* there is one run a size, but for a few */
} Noise;

typedef struct {
  size_t cell;
  double n, value;
  mpq_srcptr exact, exact_variance; /* `value`; the variance over the runs, or null */
  double run_variance;              /* NaN for one run */
  double freedom;                   /* the degrees of freedom behind it */
  double noise; /* the variance of `value`, smoothed over nearby sizes; 0 unless measured */
  double scale; /* positive: the size of the value, smoothed where it is noisy or crosses zero */
  /* What leaving out each group does to `value`, so that the squares sum to its variance. Groups
   * match between the series of a training. null if they say nothing. */
  const double *deviations;
} Point;

typedef struct {
  const Point *points; /* by ascending size */
  size_t count;
  Noise noise;
  double freedom; /* the degrees of freedom behind the measured noise */
  bool is_variance;
  bool is_difference; /* it may turn negative, whatever it has been so far */
} Series;

/* The mean of a form in one cell, before any smoothing. The variance is exact where `cost`, which
 * may be null, or the cell's products give it; otherwise it comes from the groups. */
Point point_of_form(Arena *arena, const Training *training, size_t cell, Form form,
                    const Cost *cost);

/* The cost at each cell's size. */
const Form *cost_forms(Arena *arena, const Training *training, const Cost *cost);
/* `cost` may be null. */
Series series_of_cost(Arena *arena, const Training *training, const Cost *cost, const Form *forms);
/* The run variances of that series, at the sizes that have one. */
Series series_of_variances(Arena *arena, const Training *training, Series means, const Form *forms);
/* Without the sizes below `n`. */
Series series_from(Series series, double n);

static inline const Point *series_last(Series series) { return series.points + series.count - 1; }
Series series_upper_half(Series series);
/* True if some value is positive, for a sign of 1, or negative, for -1. */
bool series_has_sign(Series series, int sign);
/* Between the sampling errors of two series of one training, at the larger sizes. */
double series_correlation(Series a, Series b);

/* The power of n that the work of a run grows by at the largest sizes; at least 1, for its input.
 */
double training_work_power(const Training *training);

#endif
