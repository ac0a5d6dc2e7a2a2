/* Weighted least squares over every subset of a few columns.
 *
 * One QR decomposition shrinks the problem to as many rows as it has columns. After that a subset
 * costs the same however many sizes there are. */
#ifndef MLA_ANSWER_FIT_SQUARES_H
#define MLA_ANSWER_FIT_SQUARES_H

#include "answer/fit/series.h"

constexpr int COLUMN_LIMIT = 32;

/* Bit j stands for column j. */
typedef uint32_t Subset;
static inline bool subset_has(Subset subset, size_t column) { return subset >> column & 1; }
static inline size_t subset_size(Subset subset) { return (size_t)__builtin_popcount(subset); }
static inline Subset subset_below(size_t column) { return (Subset)((UINT64_C(1) << column) - 1); }
/* Of a subset that is not empty. */
static inline size_t subset_last(Subset subset) { return g_bit_storage(subset) - 1; }

/* The values of some functions, by cell. */
typedef struct {
  const double *values[COLUMN_LIMIT];
  size_t count;
} Columns;

static inline double column_value(const Columns *columns, size_t column, size_t cell) {
  return columns->values[column][cell];
}

/* Writes the combination's value at each point. */
void columns_combine(double *fitted, const Columns *columns, const double *coefficients,
                     Series series);

typedef struct {
  size_t count, rows;
  /* Each column at unit length, and after them the observations. */
  double reduced[COLUMN_LIMIT + 1][COLUMN_LIMIT + 1];
  double lengths[COLUMN_LIMIT];
} Squares;

/* Weighs each point of a series, which has some, by its variance under that scatter. */
void squares_init(Squares *squares, const Columns *columns, Series series, double scatter);

/* Both are zero for the columns outside the subset. */
typedef struct {
  double coefficients[COLUMN_LIMIT];
  double covariance[COLUMN_LIMIT][COLUMN_LIMIT];
} Solution;

/* False if the subset's columns are collinear. */
bool squares_solve(Solution *solution, const Squares *squares, Subset subset);

typedef struct {
  Subset subset;
  double chi_square;
  double last_coefficient;
  double last_gain; /* how much chi-square would rise without the last column */
} Trial;

/* Shows `visit` every subset of `forced` and 1 to `size_limit` of `allowed` that are not collinear,
 * but none that adds later columns to one for which it has returned false. A trial's last column
 * is the last of those allowed. */
void squares_each_subset(const Squares *squares, Subset forced, Subset allowed, size_t size_limit,
                         bool (*visit)(const Trial *trial, void *context), void *context);
/* The chi-square of no columns, and one that no subset goes below. */
double squares_total(const Squares *squares);
double squares_floor(const Squares *squares);

#endif
