/* From counts to formulas: a cost's mean and its true variance as functions of n. */
#ifndef MLA_ANSWER_FIT_FIT_H
#define MLA_ANSWER_FIT_FIT_H

#include "expr/formula.h"
#include "model/training.h"

typedef struct {
  const Expr **functions;
  size_t count; /* 0 leaves the choice to the search */
  Span span;
} Basis;

/* `fit line(6) = n^2, n, 1`: the basis for one count. Its cost is fixed. */
typedef struct {
  const Cost *count;
  Basis basis;
} CountBasis;

typedef struct {
  Basis basis, variance_basis;
  const CountBasis *count_bases;
  size_t count_basis_count;
} FitOptions;

/* With fewer runs, a size borrows the variance of its neighbours. */
constexpr int FEW_RUNS = 16;

/* A figure that does not exist, such as the variance of one run, is NaN. */
typedef struct {
  int64_t n;
  uint64_t runs;
  double mean, variance;
  double pooled_variance; /* with that of nearby sizes, for a size with few runs; or 0 */
  double rare_runs;       /* that make the variance, if they are a small minority; else infinity */
  bool misleads; /* too few runs met a rare, costly case, so the fit has left this size out */
  mpq_srcptr exact_mean, exact_variance; /* if exhaustive and the cost is rational; else null */
} Observation;

typedef struct {
  double n;
  double mean, low, high; /* low and high bound the mean at 95% */
  double variance;
} Prediction;

typedef struct {
  Formula mean, variance;
  Observation *observed; /* one for each cell */
  Prediction *fitted;    /* likewise: the formulas' values there, where they hold */
  size_t observed_count;
  Prediction *predicted; /* one for each size asked for */
  size_t predicted_count;
  bool lacks_runs; /* more runs would tell more about the mean than larger sizes would */
} Estimate;

/* Reports functions that are undefined at one of the sizes or collinear, and a basis that is too
 * long to search. Too few sizes are no mistake: they leave the formula unresolved. */
[[nodiscard]] bool basis_check(const Basis *basis, const int64_t *sizes, size_t size_count,
                               Diagnostics *diagnostics);

/* Holds the fitted counts of one training, which all its costs share. The bases have passed
 * basis_check, and the arguments must live as long as the arena. */
typedef struct Fitter Fitter;
Fitter *fitter_new(Arena *arena, const Training *training, const FitOptions *options);

/* The cost is defined at every trained size. The result lives in the fitter's arena, and does not
 * depend on which costs were estimated before. */
Estimate fitter_estimate(Fitter *fitter, const Cost *cost, const double *at, size_t at_count);
/* Only the mean's formula, of a cost that is fixed. An unresolved one has terms if they meet all
 * the values, and only the sizes are too small for a conjecture. */
Formula fitter_count(Fitter *fitter, const Cost *count);

/* A rule's trained probability at one size. Without a use of its left side, all are NaN. */
typedef struct {
  int64_t n;
  double estimate;
  double low95, high95, low99, high99; /* these take the run as the unit */
  /* The paper's, from the Fisher information. It takes the uses of a rule as independent, which
   * within a run they are not, so it is only shown for comparison. */
  double fisher_low95, fisher_high95;
} Probability;

/* One for each cell. */
const Probability *fit_probability(Arena *arena, const Training *training, size_t rule);

#endif
