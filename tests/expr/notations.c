/* What the printer writes for LaTeX, and for the parts that only results have. */
#include "expr/formula.h"
#include "expr/lower.h"

#include <string.h>

static void test_latex(void) {
  static const char *const cases[][2] = {
      {"9/4*n^2 - 3*H(n)", "\\frac{9}{4}\\,{n}^{2} - 3\\,H_{n}"},
      {"-1/2*n - (n - 1)", "-\\frac{1}{2}\\,n - (n - 1)"},
      {"2*3^n*(1/3)", "2 \\cdot {3}^{n} \\cdot \\frac{1}{3}"},
      {"n*-2", "n\\,(-2)"},
      {"(-n)^2 - -n^2", "{(-n)}^{2} - -{n}^{2}"},
      {"(3/2)^n", "{\\left(\\frac{3}{2}\\right)}^{n}"},
      {"n^1.585", "{n}^{1.585}"},
      {"(n < 2)*(n % 3)", "[n < 2]\\,(n \\bmod 3)"},
  };
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    g_assert_cmpstr(expr_latex(arena, expr_parse(arena, cases[k][0])), ==, cases[k][1]);
}

static void test_rounded_coefficients(void) {
  g_autoptr(Arena) arena = arena_new();
  Term term = {.basis = expr_parse(arena, "lg(n/2)"), .coefficient = 2.5123e-7, .decimals = 8};
  const Expr *sum = formula_expr(arena, &(Formula){.terms = &term, .term_count = 1});
  g_assert_cmpstr(expr_text(arena, sum), ==, "2.5e-07*lg(n/2)");
  g_assert_cmpstr(expr_sympy(arena, sum), ==, "2.5e-07*log(n/2, 2)");
  g_assert_cmpstr(expr_latex(arena, sum), ==,
                  "2.5 \\cdot 10^{-7}\\,\\log_2\\left(\\frac{n}{2}\\right)");
  g_assert_cmpfloat(expr_value(sum, 4), ==, term.coefficient);
}

static void test_symbols(void) {
  static const char *const cases[][3] = {{"p12", "p_{12}", "p12"},
                                         {"F_yy", "F_{yy}", "Symbol('F_yy')"},
                                         {"go_on", "\\textit{go\\_on}", "Symbol('go_on')"},
                                         {"pi", "\\textit{pi}", "Symbol('pi')"},
                                         {"a'}", "\\textit{a\\_\\_}", "Symbol('a__')"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    g_assert_cmpstr(expr_latex(arena, expr_symbol(arena, cases[k][0])), ==, cases[k][1]);
    g_assert_cmpstr(expr_sympy(arena, expr_symbol(arena, cases[k][0])), ==, cases[k][2]);
  }
}

static void test_a_condition_is_no_iverson_bracket(void) {
  g_autoptr(Arena) arena = arena_new();
  g_assert_cmpstr(expr_latex(arena, size_statement(arena, OP_IS_AT_LEAST, 3)), ==, "n \\ge 3");
  g_assert_cmpstr(prose_plain(arena, prose_sizes(arena, 3, 1)), ==, "for n >= 3");
}

static void test_long_chains_need_no_deep_stack(void) {
  constexpr size_t count = 300000;
  g_autoptr(Arena) arena = arena_new();
  const Expr **terms = ARENA_ARRAY(arena, const Expr *, count), *p = expr_symbol(arena, "p");
  for (size_t k = 0; k < count; k++)
    terms[k] = p;
  const char *text = expr_text(arena, expr_chain(arena, OP_SUBTRACT, terms, count));
  g_assert_true(g_str_has_prefix(text, "p - p - p"));
  g_assert_cmpuint(strlen(text), ==, 4 * count - 3);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/notations/latex", test_latex);
  g_test_add_func("/notations/rounded-coefficients", test_rounded_coefficients);
  g_test_add_func("/notations/symbols", test_symbols);
  g_test_add_func("/notations/conditions", test_a_condition_is_no_iverson_bracket);
  g_test_add_func("/notations/long-chains", test_long_chains_need_no_deep_stack);
  return g_test_run();
}
