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
  double scale; /* positive; scatter that the noise does not explain is a multiple of this */
  double slack; /* how far a formula may be off here for the terms that it leaves out */
  /* What leaving out each group does to `value`, so that the squares sum to its variance. Groups
   * match between the series of a training. null if they say nothing. */
  const double *deviations;
} Point;

typedef struct {
  const Point *points; /* by ascending size */
  size_t count;
  Noise noise;
  double freedom; /* the degrees of freedom behind the measured noise */
} Series;

/* The mean of a form in one cell, before any smoothing. The variance is exact where `cost`, which
 * may be null, or the cell's products give it; otherwise it comes from the groups. */
Point point_of_form(Arena *arena, const Training *training, size_t cell, Form form,
                    const Cost *cost);

Series series_of_count(Arena *arena, const Training *training, Form count);
/* `forms` holds the cost at each cell's size. */
Series series_of_cost(Arena *arena, const Training *training, const Cost *cost, const Form *forms);
/* The run variances of that series, at the sizes that have one. */
Series series_of_variances(Arena *arena, const Training *training, Series means, const Form *forms);
/* Without the sizes below `n`. */
Series series_from(Series series, double n);

/* A formula that was searched for is asymptotic, and so is let off by `slack` (1/n^2 + 0.1/n) of
 * each value, and at any size by a little. */
double slack_share(double slack, double n);
Series series_with_slack(Arena *arena, Series series, double slack);

static inline const Point *series_last(Series series) { return series.points + series.count - 1; }
Series series_upper_half(Series series);
/* True if some value is positive, for a sign of 1, or negative, for -1. */
bool series_has_sign(Series series, int sign);
/* The slope of ln|value| against ln n. */
double series_slope(Series series);
double series_slope_error(Series series);

/* How far a series lies from a formula. */
typedef struct {
  bool rejected;  /* the residuals are more than noise */
  double scatter; /* their typical size beyond the noise, as a multiple of each point's scale */
  /* Neighbouring residuals agree, so this many of them say as much as one independent one. */
  double persistence;
  double deviance; /* -2 ln(likelihood), allowing for the scatter */
} Misfit;

/* `fitted` holds the values of a formula with that many free parameters. */
Misfit series_misfit(Series series, const double *fitted, size_t parameters);
/* The variance of a point about the formula. */
double point_variance(const Point *point, double scatter);

#endif
