#include "answer/fit/squares.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

/* A unit column is collinear with others if less than this lies outside their span. */
constexpr double COLLINEAR = 1e-10;

typedef double Vector[COLUMN_LIMIT + 1];

void columns_combine(double *fitted, const Columns *columns, const double *coefficients,
                     Series series) {
  for (size_t i = 0; i < series.count; i++) {
    fitted[i] = 0;
    for (size_t j = 0; j < columns->count; j++)
      if (coefficients[j] != 0)
        fitted[i] += coefficients[j] * column_value(columns, j, series.points[i].cell);
  }
}

/* Leaves R in the upper triangle. */
static void decompose(gsl_matrix *matrix) {
  Vector reflections;
  gsl_vector_view view = gsl_vector_view_array(reflections, MIN(matrix->size1, matrix->size2));
  gsl_linalg_QR_decomp(matrix, &view.vector);
}

void squares_init(Squares *squares, const Columns *columns, Series series, double scatter) {
  size_t width = columns->count + 1;
  g_assert(series.count > 0 && columns->count <= COLUMN_LIMIT);
  g_autofree double *entries = g_new(double, series.count *width);
  for (size_t i = 0; i < series.count; i++) {
    const Point *point = series.points + i;
    double weight = 1 / sqrt(point_variance(point, scatter));
    for (size_t j = 0; j < columns->count; j++)
      entries[i * width + j] = weight * column_value(columns, j, point->cell);
    entries[i * width + columns->count] = weight * point->value;
  }
  gsl_matrix_view matrix = gsl_matrix_view_array(entries, series.count, width);
  *squares = (Squares){.count = columns->count, .rows = MIN(series.count, width)};
  for (size_t j = 0; j < columns->count; j++) {
    gsl_vector_view column = gsl_matrix_column(&matrix.matrix, j);
    double length = gsl_blas_dnrm2(&column.vector);
    squares->lengths[j] = length;
    for (size_t i = 0; i < series.count; i++)
      entries[i * width + j] = isnormal(length) ? entries[i * width + j] / length : 0;
  }
  decompose(&matrix.matrix);
  for (size_t j = 0; j < width; j++)
    for (size_t i = 0; i <= j && i < squares->rows; i++)
      squares->reduced[j][i] = entries[i * width + j];
}

/* In four sums, so that no addition waits for the one before. */
static inline double dot(const double *a, const double *b, size_t count) {
  double sums[4] = {};
  size_t i = 0;
  for (; i + 4 <= count; i += 4)
    for (size_t k = 0; k < 4; k++)
      sums[k] += a[i + k] * b[i + k];
  for (; i < count; i++)
    sums[0] += a[i] * b[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

bool squares_solve(Solution *solution, const Squares *squares, Subset subset) {
  size_t chosen[COLUMN_LIMIT + 1], size = 0;
  for (size_t j = 0; j < squares->count; j++)
    if (subset_has(subset, j))
      chosen[size++] = j;
  memset(solution, 0, sizeof *solution);
  if (size == 0 || size > squares->rows)
    return size == 0;
  chosen[size] = squares->count;
  Vector r[COLUMN_LIMIT + 1], inverse[COLUMN_LIMIT], projection;
  for (size_t i = 0; i < squares->rows; i++)
    for (size_t k = 0; k <= size; k++)
      r[i][k] = squares->reduced[chosen[k]][i];
  gsl_matrix_view whole =
      gsl_matrix_view_array_with_tda((double *)r, squares->rows, size + 1, COLUMN_LIMIT + 1);
  decompose(&whole.matrix);
  for (size_t k = 0; k < size; k++) {
    if (!(fabs(r[k][k]) > COLLINEAR / 2))
      return false;
    projection[k] = r[k][size];
  }
  gsl_matrix_view triangle = gsl_matrix_submatrix(&whole.matrix, 0, 0, size, size);
  gsl_matrix_view inverted =
      gsl_matrix_view_array_with_tda((double *)inverse, size, size, COLUMN_LIMIT + 1);
  gsl_matrix_set_identity(&inverted.matrix);
  gsl_blas_dtrsm(CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, 1, &triangle.matrix,
                 &inverted.matrix);
  for (size_t a = 0; a < size; a++) {
    double length = squares->lengths[chosen[a]];
    solution->coefficients[chosen[a]] = dot(inverse[a], projection, size) / length;
    for (size_t b = 0; b < size; b++)
      solution->covariance[chosen[a]][chosen[b]] =
          dot(inverse[a], inverse[b], size) / length / squares->lengths[chosen[b]];
  }
  return true;
}

typedef struct {
  const Squares *squares;
  size_t size_limit;
  bool (*visit)(const Trial *trial, void *context);
  void *context;
} SubsetWalk;

/* Takes the direction of `axis` out of `vector`, and returns the multiple that was taken. */
static double remove_axis(double *rest, const double *vector, const double *axis, double square,
                          size_t rows) {
  double multiple = dot(vector, axis, rows) / square;
  for (size_t i = 0; i < rows; i++)
    rest[i] = vector[i] - multiple * axis[i];
  return multiple;
}

/* Takes column `axis` out of those in `later`, which may be in place. */
static void remove_column(Vector *rests, const Vector *vectors, size_t axis, double square,
                          Subset later, size_t rows) {
  for (; later; later &= later - 1) {
    size_t j = (size_t)__builtin_ctz(later);
    remove_axis(rests[j], vectors[j], vectors[axis], square, rows);
  }
}

/* Modified Gram-Schmidt, shared along the tree of subsets. `vectors` holds what the subset leaves
 * of the open columns, and of the observations. */
static void extend(const SubsetWalk *walk, Subset subset, Subset open, const Vector *vectors) {
  size_t count = walk->squares->count, rows = walk->squares->rows;
  Vector rests[COLUMN_LIMIT + 1];
  while (open) {
    size_t j = (size_t)__builtin_ctz(open);
    open &= open - 1;
    double square = dot(vectors[j], vectors[j], rows);
    if (!(square > COLLINEAR * COLLINEAR))
      continue;
    double multiple = remove_axis(rests[count], vectors[count], vectors[j], square, rows);
    Trial trial = {subset | (Subset)1 << j, dot(rests[count], rests[count], rows),
                   multiple / walk->squares->lengths[j], multiple * multiple * square};
    if (!walk->visit(&trial, walk->context) || subset_size(trial.subset) == walk->size_limit)
      continue;
    remove_column(rests, vectors, j, square, open, rows);
    extend(walk, trial.subset, open, (const Vector *)rests);
  }
}

void squares_each_subset(const Squares *squares, Subset forced, Subset allowed, size_t size_limit,
                         bool (*visit)(const Trial *trial, void *context), void *context) {
  size_t count = squares->count, rows = squares->rows;
  Vector rests[COLUMN_LIMIT + 1];
  memcpy(rests, squares->reduced, sizeof rests);
  for (Subset open = forced; open;) {
    size_t j = (size_t)__builtin_ctz(open);
    open &= open - 1;
    double square = dot(rests[j], rests[j], rows);
    if (!(square > COLLINEAR * COLLINEAR))
      return;
    remove_column(rests, (const Vector *)rests, j, square, open | allowed, rows);
    remove_axis(rests[count], rests[count], rests[j], square, rows);
  }
  SubsetWalk walk = {squares, size_limit + subset_size(forced), visit, context};
  if (size_limit > 0)
    extend(&walk, forced, allowed, (const Vector *)rests);
}

double squares_total(const Squares *squares) {
  const double *observations = squares->reduced[squares->count];
  return dot(observations, observations, squares->rows);
}

double squares_floor(const Squares *squares) {
  double outside = squares->reduced[squares->count][squares->count];
  return outside * outside;
}
