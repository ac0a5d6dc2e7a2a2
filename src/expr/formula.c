#include "expr/formula.h"

#include "expr/growth.h"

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

static gint compare_terms(gconstpointer left, gconstpointer right, gpointer unused) {
  (void)unused;
  const Expr *a = ((const Term *)left)->basis, *b = ((const Term *)right)->basis;
  Growth first = growth_of(a), second = growth_of(b);
  int order = growth_compare(second, first);
  if (order == 0)
    order = (a->kind == KIND_NUMBER) - (b->kind == KIND_NUMBER);
  return order ? order : first.oscillates - second.oscillates;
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

static const char *magnitude_text(Arena *arena, const Term *term) {
  if (term->exact) {
    mpq_ptr magnitude = arena_rationals(arena, 1);
    mpq_abs(magnitude, term->exact);
    return expr_text(arena, expr_number(arena, NO_SPAN, magnitude));
  }
  double magnitude = fabs(term->coefficient);
  int exponent = magnitude > 0 ? (int)floor(log10(magnitude)) : 0;
  int digits = CLAMP(exponent + 1 + term->decimals, 1, 17);
  if (exponent < -4 || (exponent > 6 && term->decimals < 0))
    return arena_format(arena, "%.*e", digits - 1, magnitude);
  double rounded = g_ascii_strtod(arena_format(arena, "%.*e", digits - 1, magnitude), nullptr);
  return arena_format(arena, "%.*f", MAX(digits - 1 - exponent, 0), rounded);
}

static void print_term(GString *out, Arena *arena, const Term *term) {
  const Expr *basis = term->basis;
  const char *magnitude = magnitude_text(arena, term);
  int64_t unit = 0;
  int product = op_info(OP_MULTIPLY)->precedence;
  if (expr_as_integer(basis, &unit) && unit == 1) {
    g_string_append(out, magnitude);
  } else if (basis->op == OP_DIVIDE && expr_as_integer(basis->args[0], &unit) && unit == 1) {
    g_string_append_printf(out, "%s/", magnitude);
    expr_print(out, basis->args[1], product + 1);
  } else {
    if (!term->exact || !g_str_equal(magnitude, "1"))
      g_string_append_printf(out, "%s*", magnitude);
    /* In 2*n % 3 the factor would go inside the remainder. */
    expr_print(out, basis, product + (expr_find(basis, OP_MODULO) != nullptr));
  }
}

char *formula_text(Arena *arena, const Formula *formula) {
  GString *out = g_string_new(formula->term_count ? "" : "0");
  for (size_t k = 0; k < formula->term_count; k++) {
    bool negative = formula->terms[k].coefficient < 0;
    g_string_append(out, k ? (negative ? " - " : " + ") : (negative ? "-" : ""));
    print_term(out, arena, &formula->terms[k]);
  }
  return arena_take_string(arena, out);
}
