#include "answer/question.h"

#include <math.h>

/* Keeps a marker's value in a run well within 128 bits. */
constexpr int MARKER_WEIGHT_LIMIT = 1000000;

/* Keeps the fourth power of a cost, which a variance's error has in it, within a double's range. */
constexpr double WEIGHT_LIMIT = 1e50;

static bool is_marker_weight(const Expr *expr, int64_t least) {
  int64_t value = 0;
  return expr_as_integer(expr, &value) && least <= value && value <= MARKER_WEIGHT_LIMIT;
}

static void check_marker(const Cost *marker, Diagnostics *diagnostics) {
  bool sound = marker->part_count > 0 && !expr_find(marker->expr, OP_DEPTH) &&
               !expr_find(marker->expr, OP_HEIGHT) &&
               is_marker_weight(marker->constant, -MARKER_WEIGHT_LIMIT);
  for (size_t k = 0; k < marker->part_count; k++)
    sound = sound && is_marker_weight(marker->parts[k].coefficient, 0);
  if (!sound)
    diagnose_error(diagnostics, marker->expr->span,
                   "a size marker is a sum of counts, each times a whole number from 0 to %d, and "
                   "a whole constant, as in line(10) + 1",
                   MARKER_WEIGHT_LIMIT);
}

static const Cost *bind(Arena *arena, const ModelSubject *subject, const Expr *expr,
                        Diagnostics *diagnostics) {
  return cost_bind(arena, subject->kirchhoff, subject->name, expr, diagnostics);
}

static Basis as_basis(Exprs functions) {
  return (Basis){functions.items, functions.count, functions.span};
}

static FitOptions bind_bases(Arena *arena, const ModelAnalysis *analysis,
                             const ModelSubject *subject, Diagnostics *diagnostics) {
  CountBasis *bases = ARENA_ARRAY(arena, CountBasis, subject->fits.count);
  for (size_t k = 0; k < subject->fits.count; k++) {
    CountSetting fit = subject->fits.items[k];
    bases[k] = (CountBasis){bind(arena, subject, fit.count, diagnostics), as_basis(fit.values)};
    if (bases[k].count && (!cost_is_fixed(bases[k].count) || !bases[k].count->part_count))
      diagnose_error(diagnostics, fit.count->span,
                     "'fit' takes a count, with no coefficient that depends on n");
  }
  return (FitOptions){.basis = as_basis(analysis->basis),
                      .variance_basis = as_basis(analysis->variance_basis),
                      .count_bases = bases,
                      .count_basis_count = subject->fits.count};
}

static const Cost *bind_profile(Arena *arena, const ModelSubject *subject, const Expr *expr,
                                Diagnostics *diagnostics) {
  if (!subject->kirchhoff->grammar->scheme) {
    diagnose_error(diagnostics, expr->span, "a profile needs a scheme, and '%s' is none",
                   subject->name);
    return nullptr;
  }
  const Cost *cost = bind(arena, subject, expr, diagnostics);
  if (cost && (expr_find(expr, OP_HEIGHT) || expr_value(cost->constant, M_PI) != 0))
    diagnose_error(diagnostics, expr->span,
                   "a profile is of counts alone: 'height' and constants have no depth");
  return cost;
}

const Question *question_bind(Arena *arena, const ModelAnalysis *analysis,
                              const ModelSubject *subject, Diagnostics *diagnostics) {
  size_t errors = diagnostics->error_count;
  Question *question = ARENA_NEW(arena, Question);
  question->costs = ARENA_ARRAY(arena, const Cost *, subject->costs.count);
  for (size_t k = 0; k < subject->costs.count; k++)
    question->costs[k] = bind(arena, subject, subject->costs.items[k].expr, diagnostics);
  question->expected = ARENA_ARRAY(arena, const Cost *, subject->expectations.count);
  for (size_t k = 0; k < subject->expectations.count; k++)
    question->expected[k] = bind(arena, subject, subject->expectations.items[k].cost, diagnostics);
  question->profiles = ARENA_ARRAY(arena, const Cost *, subject->profiles.count);
  for (size_t k = 0; k < subject->profiles.count; k++)
    question->profiles[k] =
        bind_profile(arena, subject, subject->profiles.items[k].expr, diagnostics);
  question->marker = subject->marker ? bind(arena, subject, subject->marker, diagnostics) : nullptr;
  if (question->marker)
    check_marker(question->marker, diagnostics);
  question->fit = bind_bases(arena, analysis, subject, diagnostics);

  size_t count = subject->assumptions.count;
  Assumption *assumptions = ARENA_ARRAY(arena, Assumption, count);
  for (size_t k = 0; k < count; k++) {
    CountSetting setting = subject->assumptions.items[k];
    assumptions[k] = (Assumption){bind(arena, subject, setting.count, diagnostics),
                                  setting.values.items[0], setting.values.span};
  }
  if (count && subject->kirchhoff->grammar->scheme)
    diagnose_error(diagnostics, assumptions->span,
                   "assumptions say nothing of depths, so a scheme must be trained");
  if (count && diagnostics->error_count == errors)
    question->profile = profile_solve(arena, subject->kirchhoff, assumptions, count,
                                      question->marker, analysis->span, diagnostics);
  return diagnostics->error_count == errors ? question : nullptr;
}

static bool is_in_range(Form form) {
  double largest = 0;
  bool is_zero = true;
  for (size_t k = 0; k <= form.count; k++)
    if (mpq_sgn(form.weights + k) != 0) {
      largest = fmax(largest, fabs(rational_value(form.weights + k)));
      is_zero = false;
    }
  return is_zero || (1 / WEIGHT_LIMIT <= largest && largest <= WEIGHT_LIMIT);
}

/* Where the sizes are not known yet, only a cost that is the same at all of them is judged. */
static bool check_defined(const Cost *cost, const int64_t *sizes, size_t count,
                          Diagnostics *diagnostics) {
  for (size_t k = 0; k < (cost_is_fixed(cost) ? 1 : count); k++) {
    g_autoptr(Arena) scratch = arena_new();
    Form form = cost_form(scratch, cost, count ? sizes[k] : 1);
    if (form.weights && is_in_range(form))
      continue;
    diagnose_error(
        diagnostics, cost->expr->span, "%s%s",
        form.weights ? "the largest coefficient of a cost must be from 10^-50 to 10^50, and is not"
                     : "this cost is undefined",
        count ? arena_format(scratch, " at n = %" G_GINT64_FORMAT, sizes[k]) : "");
    return false;
  }
  return true;
}

bool question_check_sizes(const Question *question, const ModelSubject *subject,
                          const int64_t *sizes, size_t count, Diagnostics *diagnostics) {
  const FitOptions *fit = &question->fit;
  if (subject->untrained)
    return true;
  count = question->profile ? 0 : count;
  bool sound = !count || !fit->basis.count || basis_check(&fit->basis, sizes, count, diagnostics);
  if (count && fit->variance_basis.count)
    sound &= basis_check(&fit->variance_basis, sizes, count, diagnostics);
  for (size_t k = 0; count && k < fit->count_basis_count; k++)
    sound &= basis_check(&fit->count_bases[k].basis, sizes, count, diagnostics);
  for (size_t k = 0; k < subject->costs.count; k++)
    sound &= check_defined(question->costs[k], sizes, count, diagnostics);
  for (size_t k = 0; k < subject->expectations.count; k++)
    sound &= check_defined(question->expected[k], sizes, count, diagnostics);
  return sound;
}
