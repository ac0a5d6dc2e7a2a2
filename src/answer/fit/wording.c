/* Makes a Formula of an answer: its digits, its status and what has to be said beside it. */
#include "answer/fit/answer.h"

#include <inttypes.h>
#include <math.h>

/* A count is taken to be fixed once so many runs have repeated the value of their size. */
constexpr int STEADY_RUNS = 1000;

static const char *percentage(Arena *arena, double share) {
  return share < 0.1 ? arena_format(arena, "%.2g%%", 100 * share)
                     : arena_format(arena, "%.0f%%", 100 * share);
}

/* As many as the standard error supports, and two digits at least. */
static int supported_decimals(const Term *term) {
  double magnitude = fabs(term->coefficient);
  double error = fmax(term->standard_error, 1e-6 * magnitude);
  return (int)fmax(ceil(-log10(error / 2)), 1 - floor(log10(magnitude)));
}

/* The rise in chi-square that a change of 1 in a term's coefficient would cause. */
static double sensitivity_of(const Term *term, const Answer *answer) {
  double sensitivity = 0;
  for (size_t i = 0; i < answer->series.count; i++) {
    const Point *point = answer->series.points + i;
    double value = expr_value(term->basis, point->n);
    sensitivity += value * value / point_variance(point, fmax(answer->misfit.scatter, 1e-9));
  }
  return sensitivity;
}

/* Errors of coefficients cancel between terms, and errors of rounding do not. So a term gets more
 * digits until rounding it moves the formula by less than the observations can show. */
static void set_decimals(Term *term, double sensitivity) {
  term->decimals = supported_decimals(term);
  for (int most = term->decimals + 12; term->decimals < most; term->decimals++) {
    double unit = pow(10, -term->decimals), error = remainder(term->coefficient, unit);
    if (!(error * error * sensitivity > 1))
      break;
  }
}

static uint64_t total_runs(const Training *training) {
  uint64_t runs = 0;
  for (size_t i = 0; i < training->cell_count; i++)
    runs += training->cells[i]->runs;
  return runs;
}

const char *reasons_joined(Arena *arena, const char *first, const char *second) {
  return first && second ? arena_format(arena, "%s; %s", first, second) : first ? first : second;
}

static const char *cautions(Arena *arena, const Answer *answer) {
  const Ingredient *count = answer->misfit_count;
  const char *reason = nullptr;
  if (count)
    reason = arena_format(arena, "the basis declared for %s misfits it by about %s",
                          expr_text(arena, count->declared->count->expr),
                          percentage(arena, count->fit->misfit.scatter));
  else if (answer->misfits)
    reason = arena_format(arena,
                          "%s misfits: the observations are about %s off this formula, more "
                          "than chance explains, so it may not hold beyond these sizes",
                          answer->declared ? "the declared basis" : "the closest formula",
                          percentage(arena, answer->misfit.scatter));
  if (answer->first > 0)
    reason = reasons_joined(
        arena, reason,
        arena_format(arena, "fitted from n = %.0f on, as smaller sizes do not follow it",
                     answer->first));
  if (answer->blend.doubt.level != DOUBT_NONE)
    reason = reasons_joined(arena, reason, answer->blend.doubt.reason);
  Series few = answer_unchecked_sizes(answer);
  if (few.count)
    reason = reasons_joined(
        arena, reason,
        arena_format(
            arena,
            "%zu sizes are too few to check it, so it may not hold outside n = %.0f to %.0f; "
            "that takes %d",
            few.count, few.points->n, series_last(few)->n, FIT_CHECKED_SIZES));
  return reason;
}

const char *steadiness_note(Arena *arena, const Training *training) {
  return arena_format(
      arena, "none of %" PRIu64 " runs differed from the others of its size, but a rarer one may",
      total_runs(training));
}

static void conjecture(Formula *formula, Arena *arena, const Training *training,
                       const Answer *answer, Series whole) {
  if (training->from_data || !answer_is_convincing(answer) ||
      (!training->exhaustive && total_runs(training) < training->cell_count + STEADY_RUNS))
    return;
  const char *reason = answer->series.count < whole.count
                           ? arena_format(arena, "holds from n = %.0f on", answer->series.points->n)
                           : nullptr;
  if (formula->term_count)
    reason = reasons_joined(arena, reason, conjecture_scope(arena, answer->series));
  formula->status = FORMULA_CONJECTURED;
  formula->reason = reasons_joined(
      arena, reason, training->exhaustive ? nullptr : steadiness_note(arena, training));
}

static bool is_premature(const Answer *answer) {
  for (size_t k = 0; k < answer->blend.ingredient_count; k++)
    if (!answer->blend.ingredients[k].fit->premature)
      return false;
  return answer->blend.ingredient_count > 0;
}

static Formula withheld_as_premature(Arena *arena, const Training *training, Formula formula,
                                     Series series) {
  return (Formula){.terms = formula.terms,
                   .term_count = formula.term_count,
                   .reason = arena_format(
                       arena,
                       "from n = %.0f to %.0f it is %s, but at such small sizes a rounded "
                       "curve can pass for that; sizes up to %d would settle it%s",
                       series.points->n, series_last(series)->n, formula_text(arena, &formula),
                       EXACT_TELLING_SIZE, training->exhaustive ? ", and need no all(...)" : "")};
}

Formula answer_formula(Arena *arena, const Training *training, const Answer *answer, Series whole) {
  const Blend *blend = &answer->blend;
  bool misfits = answer->misfits || answer->misfit_count;
  /* A search has allowed for the misfit in its bounds, but a declared basis had no other choice. */
  bool telling = !misfits || !(answer->declared || answer_is_exact(answer));
  Formula formula = {.reason = blend->doubt.reason,
                     .has_slowest = telling && blend->has_slowest,
                     .has_fastest = telling && blend->has_fastest,
                     .slowest = blend->slowest,
                     .fastest = blend->fastest};
  if (!answer_is_resolved(answer))
    return formula;
  formula.status = FORMULA_FITTED;
  formula.terms = ARENA_ARRAY(arena, Term, blend->term_count);
  formula.reason = cautions(arena, answer);
  formula.misfits = misfits;
  for (size_t t = 0; t < answer->blend.term_count; t++) {
    Term term = answer->blend.terms[t];
    if (term.coefficient == 0)
      continue;
    if (!term.exact) {
      double sensitivity = sensitivity_of(&term, answer), size = fabs(term.coefficient);
      if (size < term.standard_error && size * size * sensitivity < 1 &&
          growth_compare(growth_of(term.basis), answer->blend.growth) < 0)
        continue;
      set_decimals(&term, sensitivity);
    }
    formula.terms[formula.term_count++] = term;
  }
  formula_sort(&formula);
  if (is_premature(answer))
    return withheld_as_premature(arena, training, formula, answer->series);
  conjecture(&formula, arena, training, answer, whole);
  return formula;
}
