/* Expressions: precedence, exact values, printing and growth. */
#include "expr/formula.h"
#include "expr/growth.h"
#include "expr/lower.h"

#include <math.h>

static void test_constants_fold_exactly(void) {
  static const char *const cases[][2] = {
      {"0.16", "4/25"},     {"1e6", "1000000"},        {"2.5e-3", "1/400"},
      {"-2^2", "-4"},       {"2^3^2", "512"},          {"2^-1", "1/2"},
      {"1 - 2 - 3", "-4"},  {"12/2/3", "2"},           {"-7 % 3", "2"},
      {"1 + 1 == 2", "1"},  {"H(4)", "25/12"},         {"H(3, 2)", "49/36"},
      {"sqrt(9/4)", "3/2"}, {"lg(1/8)", "-3"},         {"round(-2.5)", "-3"},
      {"ceil(lg(9))", "4"}, {"floor(0.29*100)", "29"}, {"min(1/3, 0.3)", "3/10"},
      {"8^(2/3)", "4"},     {"sqrt(2)", "sqrt(2)"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    g_assert_cmpstr(expr_text(arena, expr_parse(arena, cases[k][0])), ==, cases[k][1]);
}

static void test_undefined_constants_are_refused(void) {
  static const char *const cases[] = {"1/0",   "ln(0)",  "sqrt(-1)", "10^10^10", "1e99999",
                                      "5 % 0", "0^(-1)", "H(-1)",    "n/(2 - 2)"};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    g_assert_null(expr_parse(arena, cases[k]));
}

static void test_harmonic_numbers_match_their_sums(void) {
  double first = 0, second = 0;
  for (int n = 1; n <= 3000; n++) {
    first += 1.0 / n;
    second += 1.0 / n / n;
    g_assert_cmpfloat_with_epsilon(op_value(OP_HARMONIC, n, 1), first, 1e-12);
    g_assert_cmpfloat_with_epsilon(op_value(OP_HARMONIC, n, 2), second, 1e-12);
  }
}

static void assert_value(const char *text, int64_t n, int64_t wanted) {
  g_autoptr(Arena) arena = arena_new();
  const Expr *function = expr_parse(arena, text);
  mpq_ptr exact = arena_rationals(arena, 1);
  if (expr_value(function, (double)n) != (double)wanted || !expr_rational(exact, function, n) ||
      mpq_cmp_si(exact, wanted, 1) != 0)
    g_error("%s is %.17g at %" G_GINT64_FORMAT, text, expr_value(function, (double)n), n);
}

static void test_jumps_are_where_they_belong(void) {
  constexpr int64_t largest = 1000000000000000;
  g_autoptr(Arena) arena = arena_new();
  for (int base = 2; base <= 17; base++) {
    const char *log = arena_format(arena, "ln(n)/ln(%d)", base);
    for (int64_t k = 2, power = (int64_t)base * base; power <= largest; k++, power *= base)
      for (int off = -1; off <= 1; off++) {
        assert_value(arena_format(arena, "floor(%s)", log), power + off, k - (off < 0));
        assert_value(arena_format(arena, "ceil(%s)", log), power + off, k + (off > 0));
        assert_value(arena_format(arena, "round(%s + 1/2)", log), power + off, k + (off >= 0));
        assert_value(arena_format(arena, "%s %% 1 == 0", log), power + off, off == 0);
        assert_value(arena_format(arena, "%s < %d", log, (int)k), power + off, off < 0);
        assert_value(arena_format(arena, "floor(n^(1/%d))", (int)k), power + off, base - (off < 0));
      }
  }
  assert_value("floor(lg(n))", ((int64_t)1 << 49) - 1, 48);
  assert_value("floor(n^(1/3))", largest - 1, 99999);
  assert_value("floor(sqrt(n^2 - 1))", largest, largest - 1);
  assert_value("n^2 % 7", largest, 1);
  assert_value("floor(0.29*n)", 100, 29);
}

static const Expr *random_expression(Arena *arena, GRand *random, int depth) {
  static const Op binary[] = {OP_ADD,    OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE,
                              OP_MODULO, OP_POWER,    OP_LESS,     OP_MAX};
  if (depth == 0)
    return expr_parse(arena, (const char *[]){"n", "n", "2", "-3", "1/2",
                                              "-5/3"}[g_rand_int_range(random, 0, 6)]);
  const Expr *first = random_expression(arena, random, g_rand_int_range(random, 0, depth));
  if (g_rand_int_range(random, 0, 6) == 0)
    return expr_combine(arena, OP_NEGATE, first, nullptr);
  return expr_combine(arena, binary[g_rand_int_range(random, 0, G_N_ELEMENTS(binary))], first,
                      random_expression(arena, random, depth - 1));
}

static void test_printing_reads_back(void) {
  g_autoptr(Arena) arena = arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 2000; trial++) {
    const Expr *expr = random_expression(arena, random, 4);
    if (!isfinite(expr_value(expr, 7)))
      continue;
    const Expr *again = expr_parse(arena, expr_text(arena, expr));
    if (!again || !expr_equal(expr, again))
      g_error("%s does not read back", expr_text(arena, expr));
  }
}

static void test_growth_orders_functions(void) {
  static const char *const ascending[] = {
      "1/n",     "H(n, 2)", "ln(ln(n))",       "H(n)",    "ln(n)^2", "sqrt(n)", "n/ln(n)", "n",
      "n*lg(n)", "n^1.585", "(n + 1)*(n - 1)", "1.618^n", "2^n",     "n*2^n"};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 1; k < G_N_ELEMENTS(ascending); k++)
    g_assert_cmpint(growth_compare(growth_of(expr_parse(arena, ascending[k - 1])),
                                   growth_of(expr_parse(arena, ascending[k]))),
                    <, 0);
}

static void test_formulas_print_in_order(void) {
  g_autoptr(Arena) arena = arena_new();
  Term terms[] = {{.basis = expr_parse(arena, "1"),
                   .coefficient = -5.9412,
                   .standard_error = 0.3,
                   .exact = nullptr,
                   .decimals = 1},
                  {.basis = expr_parse(arena, "1/n"),
                   .coefficient = 1234,
                   .standard_error = 300,
                   .exact = nullptr,
                   .decimals = -2},
                  {.basis = expr_parse(arena, "n"),
                   .coefficient = 1,
                   .standard_error = 0,
                   .exact = expr_integer(arena, 1)->number,
                   .decimals = 0},
                  {.basis = expr_parse(arena, "n^2"),
                   .coefficient = 2.250312,
                   .standard_error = 0.002,
                   .exact = nullptr,
                   .decimals = 4}};
  Formula formula = {.status = FORMULA_FITTED, .terms = terms, .term_count = G_N_ELEMENTS(terms)};
  formula_sort(&formula);
  g_assert_cmpstr(formula_text(arena, &formula), ==, "2.2503*n^2 + n - 5.9 + 1200/n");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/expr/constants-fold-exactly", test_constants_fold_exactly);
  g_test_add_func("/expr/undefined-constants-are-refused", test_undefined_constants_are_refused);
  g_test_add_func("/expr/harmonic-numbers", test_harmonic_numbers_match_their_sums);
  g_test_add_func("/expr/jumps", test_jumps_are_where_they_belong);
  g_test_add_func("/expr/printing-reads-back", test_printing_reads_back);
  g_test_add_func("/expr/growth-orders-functions", test_growth_orders_functions);
  g_test_add_func("/expr/formulas-print-in-order", test_formulas_print_in_order);
  return g_test_run();
}
