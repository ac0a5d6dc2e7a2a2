/* Makes a Fit of an exactly recovered formula. */
#include "answer/fit/search.h"

#include <flint/ulong_extras.h>

static_assert((int)EXACT_TERM_LIMIT <= (int)COLUMN_LIMIT);

static gint compare_terms(gconstpointer left, gconstpointer right, gpointer unused) {
  (void)unused;
  return growth_compare(growth_of(((const Term *)left)->basis),
                        growth_of(((const Term *)right)->basis));
}

bool fit_exactly(Fit *fit, Arena *arena, Series series, const Dictionary *dictionary) {
  size_t cell_count = dictionary->training->cell_count;
  g_autofree mpq_srcptr *values = g_new0(mpq_srcptr, cell_count);
  for (size_t i = 0; i < series.count; i++)
    values[series.points[i].cell] = series.points[i].exact;
  Recovery recovery;
  if (!exact_recover(&recovery, dictionary->exact, values))
    return false;
  size_t count = recovery.term_count;
  g_qsort_with_data(recovery.terms, (gint)count, sizeof(Term), compare_terms, nullptr);
  Candidates *candidates = ARENA_NEW(arena, Candidates);
  double *columns = ARENA_ARRAY(arena, double, count *cell_count);
  mpq_ptr coefficients = arena_rationals(arena, count + 1);
  candidates->columns.count = count;
  *fit = (Fit){.series = series_from(series, (double)recovery.first),
               .candidates = candidates,
               .subset = ((Subset)1 << count) - 1,
               .exact = coefficients,
               .convincing = recovery.convincing || recovery.premature,
               .premature = recovery.premature && dictionary->of_means && !dictionary->declared};
  for (size_t j = 0; j < count; j++) {
    const Term *term = recovery.terms + j;
    candidates->items[j] = (Candidate){.function = term->basis, .growth = growth_of(term->basis)};
    candidates->columns.values[j] = columns + j * cell_count;
    fit->solution.coefficients[j] = term->coefficient;
    mpq_set(coefficients + j, term->exact);
    for (const Point *point = series.points; point < series.points + series.count; point++)
      columns[j * cell_count + point->cell] = expr_value(term->basis, point->n);
  }
  return true;
}

const char *conjecture_scope(Arena *arena, Series series) {
  ulong first = (ulong)series.points->n, step = 0;
  bool powers_of_two = true;
  for (size_t i = 0; i < series.count; i++) {
    ulong n = (ulong)series.points[i].n;
    step = n_gcd(step, n - first);
    powers_of_two = powers_of_two && (n & (n - 1)) == 0;
  }
  if (step < 2 && !powers_of_two)
    return nullptr;
  const char *kind = powers_of_two ? "powers of two"
                     : first % step == 0
                         ? arena_format(arena, "multiples of %lu", step)
                         : arena_format(arena, "n %% %lu = %lu", step, first % step);
  return arena_format(arena, "for %s, as no other size was tried", kind);
}
