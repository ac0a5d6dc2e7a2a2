#include "expr/formula.h"

#include <math.h>

const char *formula_status_name(FormulaStatus status) {
  static const char *const names[] = {[FORMULA_UNRESOLVED] = "unresolved",
                                      [FORMULA_FITTED] = "fitted",
                                      [FORMULA_ASYMPTOTIC] = "asymptotic",
                                      [FORMULA_CONJECTURED] = "conjectured",
                                      [FORMULA_EXACT] = "exact"};
  return names[status];
}

const char *formula_standing(const Formula *formula) {
  return formula->is_frozen && formula->status != FORMULA_UNRESOLVED
             ? "only if those probabilities held at every size"
             : formula_status_name(formula->status);
}

static gint compare_terms(gconstpointer left, gconstpointer right,
                          gpointer unused [[maybe_unused]]) {
  return growth_order(((const Term *)left)->basis, ((const Term *)right)->basis);
}

void formula_sort(Formula *formula) {
  /* GLib's sort is stable, so equally fast terms keep their order. */
  g_qsort_with_data(formula->terms, (gint)formula->term_count, sizeof(Term), compare_terms,
                    nullptr);
}

double formula_value(const Formula *formula, double n) {
  double sum = formula->status == FORMULA_UNRESOLVED ? NAN : 0;
  for (size_t k = 0; k < formula->term_count; k++)
    sum += formula->terms[k].coefficient * expr_value(formula->terms[k].basis, n);
  return sum;
}

static const char *rounded_digits(Arena *arena, double magnitude, int decimals) {
  int exponent = magnitude > 0 ? (int)floor(log10(magnitude)) : 0;
  int digits = CLAMP(exponent + 1 + decimals, 1, 17);
  const char *scientific = arena_format(arena, "%.*e", digits - 1, magnitude);
  if (exponent < -4 || (exponent > 6 && decimals < 0))
    return scientific;
  return arena_format(arena, "%.*f", MAX(digits - 1 - exponent, 0),
                      g_ascii_strtod(scientific, nullptr));
}

static const Expr *magnitude_of(Arena *arena, const Term *term) {
  mpq_ptr magnitude = arena_rationals(arena, 1);
  if (term->exact) {
    mpq_abs(magnitude, term->exact);
    return expr_number(arena, NO_SPAN, magnitude);
  }
  if (isfinite(term->coefficient))
    mpq_set_d(magnitude, fabs(term->coefficient));
  return expr_rounded(arena, magnitude,
                      rounded_digits(arena, fabs(term->coefficient), term->decimals));
}

static bool is_product(const Expr *expr) {
  return expr->op == OP_MULTIPLY || expr->op == OP_DIVIDE;
}

/* Puts a factor, or a minus sign if it is null, on the first factor, where it needs no brackets. */
static const Expr *prefixed(Arena *arena, const Expr *factor, const Expr *expr) {
  if (is_product(expr))
    return expr_written(arena, expr->op, prefixed(arena, factor, expr->args[0]), expr->args[1]);
  if (factor)
    return expr_written(arena, OP_MULTIPLY, factor, expr);
  return expr->op == OP_NUMBER && !expr->text ? expr_combine(arena, OP_NEGATE, expr, nullptr)
                                              : expr_written(arena, OP_NEGATE, expr, nullptr);
}

/* Without its sign. */
static const Expr *term_expr(Arena *arena, const Term *term) {
  const Expr *basis = term->basis, *magnitude = magnitude_of(arena, term);
  if (expr_is_integer(basis, 1))
    return magnitude;
  if (basis->op == OP_DIVIDE && expr_is_integer(basis->args[0], 1))
    return expr_written(arena, OP_DIVIDE, magnitude, basis->args[1]);
  /* In 2*n % 3 the factor would go inside the remainder. */
  if (basis->op == OP_ADD || basis->op == OP_SUBTRACT || basis->op == OP_MODULO ||
      op_is_relation(basis->op) || (is_product(basis) && expr_find(basis, OP_MODULO)))
    basis = expr_written(arena, OP_BRACKETS, basis, nullptr);
  return term->exact && expr_is_integer(magnitude, 1) ? basis : prefixed(arena, magnitude, basis);
}

const Expr *sum_with_term(Arena *arena, const Expr *sum, bool is_negative, const Expr *term) {
  if (sum)
    return expr_written(arena, is_negative ? OP_SUBTRACT : OP_ADD, sum, term);
  return is_negative ? prefixed(arena, nullptr, term) : term;
}

const Expr *sum_with_error(Arena *arena, const Expr *sum, const Expr *error) {
  return error ? sum_with_term(arena, sum, false, expr_written(arena, OP_ORDER, error, nullptr))
               : sum;
}

const Expr *formula_expr(Arena *arena, const Formula *formula) {
  const Expr *sum = nullptr;
  for (const Term *term = formula->terms; term < formula->terms + formula->term_count; term++)
    sum = sum_with_term(arena, sum, term->coefficient < 0, term_expr(arena, term));
  return sum ? sum : expr_integer(arena, 0);
}

char *formula_text(Arena *arena, const Formula *formula) {
  return expr_text(arena, formula_expr(arena, formula));
}

Prose formula_remarks(Arena *arena, const Formula *formula) {
  return prose_clauses(arena, formula->condition, prose_text(formula->reason));
}

FormulaGrowth formula_growth(Arena *arena, const Formula *formula) {
  const Expr *leader = formula->term_count ? formula->terms->basis : expr_integer(arena, 0);
  bool is_bounded = formula->has_slowest && formula->has_fastest;
  /* A fitted exponent lies within narrow bounds of its own, and stands for them. */
  bool is_fitted_exponent = is_bounded && formula->term_count &&
                            growth_compare(formula->slowest, growth_of(leader)) < 0 &&
                            growth_compare(growth_of(leader), formula->fastest) < 0 &&
                            formula->fastest.power - formula->slowest.power < 0.2;
  if (formula->status != FORMULA_UNRESOLVED && !formula->misfits &&
      (!is_bounded || is_fitted_exponent ||
       growth_compare(formula->slowest, formula->fastest) == 0)) {
    /* A staircase or H(n) grows as a plainer function does. */
    const Expr *plain = formula->term_count && growth_of(leader).rate == 0
                            ? growth_function(arena, growth_of(leader))
                            : leader;
    return (FormulaGrowth){plain, plain, plain};
  }
  FormulaGrowth growth = {
      formula->has_slowest ? growth_function(arena, formula->slowest) : expr_integer(arena, 0),
      formula->has_fastest ? growth_function(arena, formula->fastest) : nullptr, nullptr};
  growth.leading =
      is_bounded && expr_equal(growth.at_least, growth.at_most) ? growth.at_most : nullptr;
  return growth;
}
