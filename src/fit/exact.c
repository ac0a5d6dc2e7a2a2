/* Formulas that meet noiseless values exactly, such as n - 1. */
#include "fit/search.h"

#include <math.h>

enum {
  TERM_LIMIT = 6,
  SPARE_POINTS = 2,
  IRREGULAR_POINTS = 2, /* the smallest sizes are often special cases */
  DENOMINATOR_LIMIT = 100000,
};

/* Relative errors: of least squares in doubles, and of a sum with the right coefficients. */
static const double SOLVED = 1e-11, MET = 1e-14;

typedef struct {
  Fit *fit;
  const Squares *squares;
  mpq_ptr rationals;
  size_t size;
  bool found;
} Attempt;

/* The first convergent of the continued fraction that is near enough. */
static bool rationalize(mpq_ptr rational, double value, double tolerance) {
  double numerators[2] = {0, 1}, denominators[2] = {1, 0};
  for (double rest = value;;) {
    double whole = round(rest);
    double numerator = whole * numerators[1] + numerators[0];
    double denominator = whole * denominators[1] + denominators[0];
    if (!(fabs(denominator) <= (double)DENOMINATOR_LIMIT) || !isfinite(numerator))
      return false;
    if (fabs(value - numerator / denominator) <= tolerance) {
      mpz_set_d(mpq_numref(rational), numerator);
      mpz_set_d(mpq_denref(rational), denominator);
      mpq_canonicalize(rational);
      return true;
    }
    numerators[0] = numerators[1];
    denominators[0] = denominators[1];
    numerators[1] = numerator;
    denominators[1] = denominator;
    rest = 1 / (rest - whole);
  }
}

static bool meets_every_point(const Fit *fit) {
  Columns columns = fit->candidates->columns;
  for (size_t i = 0; i < fit->series.count; i++) {
    const Point *point = fit->series.points + i;
    double sum = 0, magnitude = 0;
    for (size_t j = 0; j < columns.count; j++) {
      double term = fit->solution.coefficients[j] * column_value(columns, j, point->cell);
      sum += term;
      magnitude += fabs(term);
    }
    if (!(fabs(sum - point->value) <= MET * magnitude))
      return false;
  }
  return true;
}

static bool confirm(Attempt *attempt, Subset subset) {
  Fit *fit = attempt->fit;
  Solution solution;
  if (!squares_solve(&solution, attempt->squares, subset))
    return false;
  for (size_t j = 0; j < attempt->squares->count; j++) {
    double tolerance = SOLVED * sqrt(solution.covariance[j][j]);
    if (!rationalize(attempt->rationals + j, solution.coefficients[j], tolerance))
      return false;
    fit->solution.coefficients[j] = rational_value(attempt->rationals + j);
  }
  fit->subset = subset;
  return meets_every_point(fit);
}

static bool try_subset(const Trial *trial, void *context) {
  Attempt *attempt = context;
  if (!attempt->found && subset_size(trial->subset) == attempt->size &&
      trial->chi_square <= SOLVED * SOLVED * (double)attempt->fit->series.count)
    attempt->found = confirm(attempt, trial->subset);
  return !attempt->found;
}

static bool meet(Fit *fit, mpq_ptr rationals, size_t spare) {
  Squares squares;
  squares_init(&squares, fit->candidates->columns, fit->series, 1);
  if (squares_floor(&squares) > SOLVED * SOLVED * (double)fit->series.count)
    return false;
  Attempt attempt = {fit, &squares, rationals, 0, false};
  attempt.found = confirm(&attempt, 0);
  size_t size_limit = MIN(fit->series.count - spare, TERM_LIMIT);
  for (attempt.size = 1; !attempt.found && attempt.size <= size_limit; attempt.size++)
    squares_each_subset(&squares, attempt.size, try_subset, &attempt);
  return attempt.found;
}

bool fit_exactly(Fit *fit, Arena *arena, Series series, const Candidates *candidates) {
  mpq_ptr rationals = arena_rationals(arena, candidates->columns.count);
  for (size_t dropped = 0; dropped <= IRREGULAR_POINTS; dropped++) {
    /* Each point that is set aside takes two more to make up for it. */
    size_t spare = SPARE_POINTS + 2 * dropped;
    if (dropped + spare > series.count)
      break;
    Fit exact = {.series = series_from(series, series.points[dropped].n),
                 .candidates = candidates,
                 .exact = rationals};
    if (meet(&exact, rationals, spare)) {
      *fit = exact;
      return true;
    }
  }
  return false;
}
