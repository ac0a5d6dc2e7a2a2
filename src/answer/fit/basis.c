/* Checks a declared basis against the sizes, before anything is run. */
#include "answer/fit/fit.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

constexpr int BASIS_LIMIT = 16;

/* Relative to a function's own size, less than this is rounding. */
constexpr double NEGLIGIBLE = 1e-9;

static Span place_of(const Basis *basis, size_t index) {
  Span own = basis->functions[index]->span;
  return own.source ? own : basis->span;
}

/* Also true of sin(2*pi*lg(n)) at powers of two, which rounding keeps from being zero. */
static bool vanishes(const Expr *function, double n, double value) {
  return value == 0 || (expr_find(function, OP_PI) &&
                        fabs(value) < NEGLIGIBLE * fabs(expr_value(function, n * 1.01)));
}

static bool tabulate(double *values, Arena *arena, const Basis *basis, size_t index,
                     const int64_t *sizes, size_t size_count, Diagnostics *diagnostics) {
  const Expr *function = basis->functions[index];
  bool always_zero = size_count > basis->count;
  for (size_t i = 0; i < size_count; i++) {
    double n = (double)sizes[i];
    values[i] = expr_value(function, n);
    if (!isfinite(values[i])) {
      diagnose_error(diagnostics, place_of(basis, index),
                     "the basis function `%s` is undefined or too large at n = %.0f",
                     expr_text(arena, function), n);
      return false;
    }
    always_zero = always_zero && vanishes(function, n, values[i]);
  }
  if (always_zero)
    diagnose_error(diagnostics, place_of(basis, index),
                   "the basis function `%s` is zero at every size; remove it or change the sizes",
                   expr_text(arena, function));
  return !always_zero;
}

/* Evens out the columns and then the rows, so that the largest sizes do not hide what the smallest
 * tell apart. Each row of `values` is a function. */
static void balance(gsl_matrix *values) {
  for (int pass = 0; pass < 2; pass++)
    for (size_t k = 0; k < (pass ? values->size2 : values->size1); k++) {
      gsl_vector_view line = pass ? gsl_matrix_column(values, k) : gsl_matrix_row(values, k);
      double largest = fmax(gsl_vector_max(&line.vector), -gsl_vector_min(&line.vector));
      gsl_vector_scale(&line.vector, 1 / fmax(largest, pass ? NEGLIGIBLE : DBL_MIN));
    }
}

/* Whether a function is a combination of the earlier ones that are flagged. */
static bool is_spanned(const gsl_matrix *values, const bool *flagged, size_t index) {
  g_autofree double *cells = g_new(double, values->size2 *(index + 1));
  size_t count = 0;
  for (size_t j = 0; j <= index; j++)
    count += j == index || flagged[j];
  gsl_matrix_view matrix = gsl_matrix_view_array(cells, values->size2, count);
  for (size_t j = 0, at = 0; j <= index; j++)
    if (j == index || flagged[j])
      gsl_matrix_set_col(&matrix.matrix, at++,
                         &(gsl_vector){values->size2, 1, .data = values->data + j * values->tda});
  double reflections[BASIS_LIMIT];
  gsl_linalg_QR_decomp(&matrix.matrix, &(gsl_vector){count, 1, .data = reflections});
  return fabs(gsl_matrix_get(&matrix.matrix, count - 1, count - 1)) < NEGLIGIBLE;
}

static void report_collinear(Arena *arena, const Basis *basis, size_t index,
                             const bool *independent, const gsl_matrix *values,
                             Diagnostics *diagnostics) {
  bool needed[BASIS_LIMIT];
  memcpy(needed, independent, sizeof needed);
  size_t left = 0;
  for (size_t j = 0; j < index; j++) {
    needed[j] = false;
    needed[j] = independent[j] && !is_spanned(values, needed, index);
    left += needed[j];
  }
  g_autoptr(GString) names = g_string_new(nullptr);
  for (size_t j = 0; j < index; j++)
    if (needed[j]) {
      left--;
      g_string_append_printf(names, "`%s`%s", expr_text(arena, basis->functions[j]),
                             left > 1 ? ", "
                             : left   ? " and "
                                      : "");
    }
  diagnose_error(diagnostics, place_of(basis, index),
                 "the basis function `%s` is collinear with %s at these sizes; remove one of them",
                 expr_text(arena, basis->functions[index]), names->str);
}

bool basis_check(const Basis *basis, const int64_t *sizes, size_t size_count,
                 Diagnostics *diagnostics) {
  if (basis->count > BASIS_LIMIT) {
    diagnose_error(diagnostics, basis->span, "a basis may have at most %d functions, not %zu",
                   BASIS_LIMIT, basis->count);
    return false;
  }
  g_autoptr(Arena) arena = arena_new();
  double *values = ARENA_ARRAY(arena, double, basis->count *size_count);
  bool sound = true;
  for (size_t j = 0; j < basis->count; j++)
    sound =
        tabulate(values + j * size_count, arena, basis, j, sizes, size_count, diagnostics) && sound;
  if (!sound || size_count <= basis->count)
    return sound;
  gsl_matrix_view matrix = gsl_matrix_view_array(values, basis->count, size_count);
  balance(&matrix.matrix);
  bool independent[BASIS_LIMIT] = {};
  for (size_t j = 0; j < basis->count; j++) {
    independent[j] = !is_spanned(&matrix.matrix, independent, j);
    sound &= independent[j];
    if (!independent[j])
      report_collinear(arena, basis, j, independent, &matrix.matrix, diagnostics);
  }
  return sound;
}
