/* The growth of functions whose terms cancel, against known answers and against their values. */
#include "expr/asymptote.h"

#include "expr/lower.h"
#include "expr/print.h"

#include <math.h>
#include <mpfr.h>

static void test_known_growths(void) {
  static const char *const cases[][2] = {{"(n + 1)^2 - n^2", "n"},
                                         {"n^2*(ln(n + 1) - ln(n))", "n"},
                                         {"sqrt(n^2 + n) - n", "1"},
                                         {"sqrt(n^2 + n) - n - 1/2", "-1/n"},
                                         {"H(n) - ln(n)", "1"},
                                         {"H(n + 1) - H(n) - 1/n", "-1/n^2"},
                                         {"H(n, 2) - pi^2/6", "-1/n"},
                                         {"H(2*n) - H(n) - ln(2)", "-1/n"},
                                         {"ln(2*n) - ln(n)", "1"},
                                         {"(1 + 1/n)^n", "1"},
                                         {"(1 + 1/n)^n - exp(1)", "-1/n"},
                                         {"2^(n + 1) - 2*2^n + n", "n"},
                                         {"n^(1/ln(n))", "1"},
                                         {"lg(2^n)", "n"},
                                         {"lg(2^n) - n", "0"},
                                         {"lg(n^n)", "n*ln(n)"},
                                         {"(n + 1)^2 - n^2 - 2*n - 1", "0"},
                                         {"n - n", "0"},
                                         {"floor(1/n)", "0"},
                                         {"ceil(1/n)", "1"},
                                         {"floor(n/2)", "n"},
                                         {"4^ceil(ln(n)/ln(2))", "n^2"},
                                         {"10^floor(ln(n)/ln(10))", "n"},
                                         {"min(n^2, 1000*n)", "n"},
                                         {"max(1, 10^30 - n)", "1"},
                                         {"max(n, n^2) - n^2 + ln(n)", "ln(n)"},
                                         {"abs(5 - n) - n", "-1"},
                                         {"n*(2 + sin(n))", "n"},
                                         {"n + n % 2", "n"},
                                         {"n^2*sin(1/n)", "n"},
                                         {"(n < 10^20)*n^2 + n", "n"},
                                         {"(1 + 10^-30)*n^2 - n^2", "n^2"},
                                         {"n^lg(3) - 3^lg(n)", "0"},
                                         {"ln(n)^(1 + 1/n)*ln(lg(n))", "ln(n)*ln(ln(n))"},
                                         {"(n + 1)^30 - n^30", "n^29"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    Asymptote found = asymptote_of(expr_parse(arena, cases[k][0]));
    g_test_message("%s", cases[k][0]);
    g_assert_cmpint(found.status, ==, ASYMPTOTE_KNOWN);
    const char *text = expr_text(arena, growth_function(arena, found.growth));
    g_assert_cmpstr(arena_format(arena, "%s%s", found.sign < 0 ? "-" : "", text), ==, cases[k][1]);
  }
}

static void test_unknown_growths(void) {
  static const char *const cases[] = {
      "n^n",         "2^(n^2)",         "exp(sqrt(n))",     "n^ln(n)", "ln(ln(ln(n)))",
      "n*sin(n)",    "n^2*(n % 2) + 1", "n - 2*floor(n/2)", "(-2)^n",  "n^(2 + sin(n))",
      "sqrt(5 - n)", "1/(n - n)",       "ln(n % 2)"};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    if (asymptote_of(expr_parse(arena, cases[k])).status == ASYMPTOTE_KNOWN)
      g_test_fail_printf("%s has no growth in the scale", cases[k]);
}

/* At this size 2^ln(ln(n)) is over 200, and n^-20 is still far above the rounding errors. */
constexpr int FAR_BITS = 4000;
constexpr mpfr_prec_t PRECISION = 40 * (mpfr_prec_t)FAR_BITS;

static void evaluate(mpfr_ptr value, const Expr *expr, mpfr_srcptr n) {
  static int (*const unary[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
      [OP_LN] = mpfr_log, [OP_SQRT] = mpfr_sqrt, [OP_FLOOR] = mpfr_rint_floor, [OP_ABS] = mpfr_abs};
  static int (*const binary[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
      [OP_ADD] = mpfr_add,    [OP_SUBTRACT] = mpfr_sub, [OP_MULTIPLY] = mpfr_mul,
      [OP_DIVIDE] = mpfr_div, [OP_POWER] = mpfr_pow,    [OP_MIN] = mpfr_min,
      [OP_MAX] = mpfr_max};
  if (!expr->count) {
    if (expr->op == OP_N)
      mpfr_set(value, n, MPFR_RNDN);
    else
      mpfr_set_q(value, expr->number, MPFR_RNDN);
    return;
  }
  evaluate(value, expr->args[0], n);
  if (expr->count == 1) {
    unary[expr->op](value, value, MPFR_RNDN);
    return;
  }
  mpfr_t second;
  mpfr_init2(second, PRECISION);
  evaluate(second, expr->args[1], n);
  binary[expr->op](value, value, second, MPFR_RNDN);
  mpfr_clear(second);
}

/* With X for the variable. */
static const char *random_function(Arena *arena, GRand *random, int depth) {
  static const char *const leaves[] = {"X", "X", "(X + 2)", "(2*X - 1)", "3", "(1/X)"};
  static const char *const forms[] = {"(A + B)",   "(A - B)", "(A*B)",       "(A/B)",
                                      "(A^2)",     "sqrt(A)", "ln(A)",       "min(A, B)",
                                      "max(A, B)", "abs(A)",  "floor(A*X/7)"};
  if (depth == 0)
    return leaves[g_rand_int_range(random, 0, G_N_ELEMENTS(leaves))];
  GString *text = g_string_new(forms[g_rand_int_range(random, 0, G_N_ELEMENTS(forms))]);
  g_string_replace(text, "A", random_function(arena, random, depth - 1), 1);
  g_string_replace(text, "B", random_function(arena, random, g_rand_int_range(random, 0, depth)),
                   1);
  return arena_take_string(arena, text);
}

/* f(n + 1) - f(n), and the like, whose leading terms cancel. */
static const Expr *random_difference(Arena *arena, GRand *random) {
  static const char *const shifts[] = {"(n + 1)", "(n + sqrt(n))", "(2*n)", "(n + 1/n)"};
  const char *function = random_function(arena, random, 3);
  g_autoptr(GString) text = g_string_new(function);
  g_string_replace(text, "X", shifts[g_rand_int_range(random, 0, G_N_ELEMENTS(shifts))], 0);
  g_string_append_printf(text, " - %s", function);
  g_string_replace(text, "X", "n", 0);
  return expr_parse(arena, text->str);
}

static void test_growths_match_far_values(void) {
  constexpr int trials = 300;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  mpfr_t n, value;
  mpfr_inits2(PRECISION, n, value, (mpfr_ptr) nullptr);
  mpfr_ui_pow_ui(n, 2, FAR_BITS, MPFR_RNDN);
  mpfr_add_ui(n, n, 12345, MPFR_RNDN);
  double log_n = FAR_BITS * M_LN2;
  int known = 0;
  for (int trial = 0; trial < trials; trial++) {
    g_autoptr(Arena) arena = arena_new();
    const Expr *function = random_difference(arena, random);
    Asymptote found = function ? asymptote_of(function) : (Asymptote){};
    if (found.status == ASYMPTOTE_UNKNOWN)
      continue;
    known += found.status == ASYMPTOTE_KNOWN;
    evaluate(value, function, n);
    long exponent = 0;
    double digits = mpfr_get_d_2exp(&exponent, value, MPFR_RNDN);
    double size = log(fabs(digits)) + (double)exponent * M_LN2;
    Growth growth = found.growth;
    double excess = size - growth.power * log_n - growth.log_power * log(log_n) -
                    growth.log_log_power * log(log(log_n));
    /* Less than a factor of ln(n) is left for the constant. */
    bool agrees = found.status == ASYMPTOTE_AT_MOST ? excess < log(log_n)
                  : found.sign == 0 ? size < -20 * log_n
                                    : fabs(excess) < log(log_n) && digits * found.sign > 0;
    if (!agrees)
      g_error("%s is off by a factor of e^%g", expr_text(arena, function), excess);
  }
  g_assert_cmpint(known, >, trials * 2 / 3);
  mpfr_clears(n, value, (mpfr_ptr) nullptr);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/asymptote/known", test_known_growths);
  g_test_add_func("/asymptote/unknown", test_unknown_growths);
  g_test_add_func("/asymptote/far-values", test_growths_match_far_values);
  return g_test_run();
}
