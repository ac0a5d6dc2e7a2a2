/* Checks a declared basis against the sizes, before anything is run. */
#include "answer/fit/fit.h"
#include "answer/fit/squares.h"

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

static bool tabulate(double *values, Arena *arena, const Basis *basis, size_t index, Series sizes,
                     Diagnostics *diagnostics) {
  const Expr *function = basis->functions[index];
  bool always_zero = sizes.count > basis->count;
  for (size_t i = 0; i < sizes.count; i++) {
    double n = sizes.points[i].n;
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

/* Evens out the rows, so that the largest sizes do not hide what the smallest tell apart. */
static void balance(Point *points, size_t count, const Columns *columns) {
  for (size_t j = 0; j < columns->count; j++) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
      largest = fmax(largest, fabs(column_value(columns, j, i)));
    for (size_t i = 0; i < count; i++)
      points[i].scale = fmax(points[i].scale, fabs(column_value(columns, j, i)) / largest);
  }
  for (size_t i = 0; i < count; i++)
    points[i].scale = fmax(points[i].scale, NEGLIGIBLE);
}

static void report_collinear(Arena *arena, const Basis *basis, size_t index, Subset earlier,
                             const Squares *squares, Diagnostics *diagnostics) {
  Subset own = (Subset)1 << index;
  Solution solution;
  for (size_t j = 0; j < index; j++) {
    Subset fewer = earlier & ~((Subset)1 << j);
    if (!squares_solve(&solution, squares, fewer | own))
      earlier = fewer;
  }
  g_autoptr(GString) names = g_string_new(nullptr);
  for (size_t j = 0; j < index; j++)
    if (subset_has(earlier, j))
      g_string_append_printf(names, "%s`%s`",
                             names->len == 0             ? ""
                             : j == subset_last(earlier) ? " and "
                                                         : ", ",
                             expr_text(arena, basis->functions[j]));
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
  Point *points = ARENA_ARRAY(arena, Point, size_count);
  for (size_t i = 0; i < size_count; i++)
    points[i] = (Point){.cell = i, .n = (double)sizes[i]};
  Series series = {.points = points, .count = size_count};
  double *values = ARENA_ARRAY(arena, double, basis->count *size_count);
  bool sound = true;
  for (size_t j = 0; j < basis->count; j++)
    sound = tabulate(values + j * size_count, arena, basis, j, series, diagnostics) && sound;
  if (!sound || size_count <= basis->count)
    return sound;
  Columns columns = {.count = basis->count};
  for (size_t j = 0; j < basis->count; j++)
    columns.values[j] = values + j * size_count;
  balance(points, size_count, &columns);
  Squares squares;
  squares_init(&squares, &columns, series, 1);
  Subset independent = 0;
  Solution solution;
  for (size_t j = 0; j < basis->count; j++)
    if (squares_solve(&solution, &squares, independent | (Subset)1 << j))
      independent |= (Subset)1 << j;
    else
      report_collinear(arena, basis, j, independent, &squares, diagnostics);
  return subset_size(independent) == basis->count;
}
