/* Generated inputs: values, distributions, determinism and faults. */
#include "tests/input/drawing.h"

#include "expr/lower.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

static void test_values_are_exact(void) {
  static const char *const cases[][2] = {
      {"each(i/10*10)", "1 2 3 4 5"},
      {"each(floor(0.29*100*i))", "29 58 87 116 145"},
      {"each(floor(0.6*n))", "3 3 3 3 3"},
      {"each(i/2)", "0.5 1. 1.5 2. 2.5"},
      {"each(n/i*i)", "5 5 5 5 5"},
      {"each(floor((i^3)^(1/3)))", "1 2 3 4 5"},
      {"each(floor(lg(i)))", "0 1 1 2 2"},
      {"each(floor(ln(10^(3*i))/ln(10)))", "3 6 9 12 15"},
      {"each(floor(ln(10^15 - 3 + i)/ln(10)))", "14 14 15 15 15"},
      {"each(floor(ln(integer(1, 1)*(997 + i))/ln(10)))", "2 2 3 3 3"},
      {"each(ceil(lg(integer(2^49, 2^49) + i - 2)))", "49 49 50 50 50"},
      {"each(floor(integer(i^3, i^3)^(1/3)))", "1 2 3 4 5"},
      {"each(ln(integer(997 + i, 997 + i))/ln(10) >= integer(3, 3))", "0 0 1 1 1"},
      {"each(round(sqrt(2)*sqrt(i^2/8)))", "1 1 2 2 3"},
      {"each(ln(10^i)/ln(10) % 1 + floor(ln(200*n)/ln(10)))", "3. 3. 3. 3. 3."},
      {"each((2 - i) % 3)", "1 0 2 1 0"},
      {"each(round((i - 3)/2))", "-1 -1 0 1 1"},
      {"each(2^(i - 2))", "0.5 1. 2. 4. 8."},
      {"each(3^39 + i, 2)", "4052555153018976268 4052555153018976269"},
      {"each(2^100 % 7 + i, n - 3)", "3 4"},
      {"each(i/10 + 0.2 == 0.3)", "1 0 0 0 0"},
      {"each(max(abs(i - 3), 1) + min(-i, -4))", "-2 -3 -3 -3 -3"},
      {"each(floor(0.29*integer(100, 100)), 1)", "29"},
      {"each(ceil(uniform(-1.5, -1.5)) + round(uniform(2.5, 2.5)), 1)", "2"},
      {"each(i, 0)", ""},
      {"reversed(each(i*i))", "25 16 9 4 1"},
      {"sorted(permutation)", "1 2 3 4 5"},
      {"sorted(shuffled(each(1.5 - i)))", "-3.5 -2.5 -1.5 -0.5 0.5"},
      {"ranks(each(10*abs(i - 3)))", "3 2 1 2 3"},
      {"ranks(each(0*sin(i)))", "1 1 1 1 1"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    Drawing *drawing = drawing_start(arena, cases[k][0], 5);
    for (uint64_t run = 0; run < 2; run++)
      g_assert_cmpstr(keys_text(arena, drawing_draw(drawing, run).parts), ==, cases[k][1]);
  }
}

/* With X for the variable. */
static const char *random_formula(Arena *arena, GRand *random, int depth) {
  static const char *const binary[] = {"+", "-", "*", "/", "%", "<", "==", ">="};
  static const char *const unary[] = {"floor", "ceil", "round", "abs", "-"};
  int choice = g_rand_int_range(random, 0, depth ? 12 : 2);
  if (choice < 2)
    return choice ? "X" : arena_format(arena, "%d", g_rand_int_range(random, 1, 12));
  const char *a = random_formula(arena, random, depth - 1);
  if (choice < 5)
    return arena_format(arena, "%s(%s)", unary[g_rand_int_range(random, 0, 5)], a);
  const char *op = binary[g_rand_int_range(random, 0, 8)];
  return arena_format(arena, "(%s) %s (%s)", a, op, random_formula(arena, random, depth - 1));
}

static const char *with_variable(Arena *arena, const char *formula, const char *variable) {
  GString *text = g_string_new(formula);
  g_string_replace(text, "X", variable, 0);
  return arena_take_string(arena, text);
}

static void test_arithmetic_agrees_with_gmp(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int compared = 0;
  for (int trial = 0; trial < 1000; trial++) {
    g_autoptr(Arena) arena = arena_new();
    const char *formula = random_formula(arena, random, 4);
    const Expr *reference = expr_parse(arena, with_variable(arena, formula, "n"));
    mpq_ptr values = arena_rationals(arena, 9);
    bool defined = reference != nullptr;
    for (int k = 0; defined && k < 9; k++)
      defined = expr_exact(values + k, reference, k + 1);
    if (!defined)
      continue;
    const char *key = with_variable(arena, formula, trial % 2 ? "i" : "integer(i, i)");
    Instance instance =
        drawing_draw(drawing_start(arena, arena_format(arena, "each(%s)", key), 9), 0);
    for (size_t k = 0; k < 9; k++)
      g_assert_cmpfloat(keys_at(instance.parts, k), ==, rational_value(values + k));
    compared++;
  }
  g_assert_cmpint(compared, >, 700);
}

static void assert_frequencies(const double *seen, const double *chances, size_t bins,
                               double total) {
  double statistic = 0;
  for (size_t k = 0; k < bins; k++)
    statistic += pow(seen[k] - total * chances[k], 2) / (total * chances[k]);
  g_assert_cmpfloat(gsl_cdf_chisq_Q(statistic, (double)bins - 1), >, 1e-4);
}

static double integer_cdf(double x) { return (x + 4) / 10; }
static double uniform_cdf(double x) { return gsl_cdf_flat_P(x, -4, 6); }
static double normal_cdf(double x) { return gsl_cdf_gaussian_P(x - 3, 2); }
static double narrow_chisq_cdf(double x) { return gsl_cdf_chisq_P(x, 1); }
static double wide_chisq_cdf(double x) { return gsl_cdf_chisq_P(x, 45); }
static double exponential_cdf(double x) { return gsl_cdf_exponential_P(x, 3); }
static double bernoulli_cdf(double x) { return x < 1 ? 0.84 : 1; }
static double geometric_cdf(double x) { return gsl_cdf_geometric_P((unsigned)x, 0.3); }
static double poisson_cdf(double x) { return gsl_cdf_poisson_P((unsigned)x, 25); }
static double zipf_cdf(double x, double exponent) {
  double below = 0, all = 0;
  for (int k = 1; k <= 12; k++) {
    all += pow(k, -exponent);
    below += k <= x ? pow(k, -exponent) : 0;
  }
  return below / all;
}
static double flat_zipf_cdf(double x) { return zipf_cdf(x, 0); }
static double plain_zipf_cdf(double x) { return zipf_cdf(x, 1); }
static double steep_zipf_cdf(double x) { return zipf_cdf(x, 2.5); }

static void test_distributions_have_their_laws(void) {
  static const struct {
    const char *text;
    double (*cdf)(double);
    KeyType type;
    double first_edge;
    size_t edges; /* one apart */
  } cases[] = {{"each(integer(-3, 6))", integer_cdf, KEYS_INTEGER, -3, 9},
               {"each(uniform(-4, 6))", uniform_cdf, KEYS_REAL, -3, 9},
               {"each(normal(3, 2))", normal_cdf, KEYS_REAL, -3, 13},
               {"each(chisq(1))", narrow_chisq_cdf, KEYS_REAL, 0.1, 10},
               {"each(chisq(45))", wide_chisq_cdf, KEYS_REAL, 30, 30},
               {"each(exponential(3))", exponential_cdf, KEYS_REAL, 1, 20},
               {"each(bernoulli(0.16))", bernoulli_cdf, KEYS_INTEGER, 0, 1},
               {"each(geometric(0.3))", geometric_cdf, KEYS_INTEGER, 1, 15},
               {"each(poisson(25))", poisson_cdf, KEYS_INTEGER, 12, 28},
               {"each(zipf(12, 0))", flat_zipf_cdf, KEYS_INTEGER, 1, 11},
               {"each(zipf(12, 1))", plain_zipf_cdf, KEYS_INTEGER, 1, 11},
               {"each(zipf(12, 2.5))", steep_zipf_cdf, KEYS_INTEGER, 1, 11}};
  constexpr int KEYS = 200000;
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    g_autoptr(Arena) arena = arena_new();
    const Keys *keys = drawing_draw(drawing_start(arena, cases[c].text, KEYS), 0).parts;
    g_assert_cmpint(keys->type, ==, cases[c].type);
    double seen[32] = {}, chances[32], below = 0, first = cases[c].first_edge;
    for (size_t k = 0; k < KEYS; k++)
      seen[(size_t)fmin(fmax(ceil(keys_at(keys, k) - first), 0), (double)cases[c].edges)]++;
    for (size_t k = 0; k <= cases[c].edges; k++) {
      chances[k] = (k < cases[c].edges ? cases[c].cdf(first + (double)k) : 1) - below;
      below += chances[k];
    }
    assert_frequencies(seen, chances, cases[c].edges + 1, KEYS);
  }
}

static void test_reals_do_not_tie(void) {
  static const char *const cases[] = {"uniform(0, 1)", "normal(0, 1)", "chisq(5)",
                                      "exponential(1)"};
  constexpr int KEYS = 300000;
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    g_autoptr(Arena) arena = arena_new();
    const char *text = arena_format(arena, "sorted(ranks(each(%s)))", cases[c]);
    g_assert_cmpint(drawing_draw(drawing_start(arena, text, KEYS), 0).parts->integers[KEYS - 1], ==,
                    KEYS);
  }
}

static void test_permutations_are_uniform(void) {
  static const char *const cases[] = {"permutation", "shuffled(each(i))",
                                      "ranks(each(normal(0, 1)))"};
  constexpr int ORDERS = 120;
  constexpr int RUNS = 60000;
  g_autoptr(Arena) arena = arena_new();
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    Drawing *drawing = drawing_start(arena, cases[c], 5);
    double seen[ORDERS] = {}, chances[ORDERS];
    for (size_t k = 0; k < ORDERS; k++)
      chances[k] = 1 / (double)ORDERS;
    for (uint64_t run = 0; run < RUNS; run++) {
      const int64_t *keys = drawing_draw(drawing, run).parts->integers;
      size_t code = 0;
      for (size_t k = 0; k < 5; k++) {
        code *= k + 1;
        for (size_t before = 0; before < k; before++)
          code += keys[before] > keys[k];
      }
      seen[code]++;
    }
    assert_frequencies(seen, chances, ORDERS, RUNS);
  }
}

static int compare_reals(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void test_sorting_agrees_with_qsort(void) {
  static const char *const keys[] = {"integer(1, 20)", "normal(0, 1)", "2^integer(0, 50) - i % 3",
                                     "1024*integer(-2^53, 2^53 - 1)", "exp(uniform(-500, 500))"};
  for (size_t c = 0; c < G_N_ELEMENTS(keys); c++)
    for (size_t n = 1; n < 50000; n = 4 * n + 1) {
      g_autoptr(Arena) arena = arena_new();
      const char *text =
          arena_format(arena, "input x { a = each(%s); b = sorted(a); c = ranks(a) }", keys[c]);
      const Keys *parts = drawing_draw(drawing_start(arena, text, (int64_t)n), 0).parts;
      double *expected = ARENA_ARRAY(arena, double, n);
      for (size_t k = 0; k < n; k++)
        expected[k] = keys_at(&parts[0], k);
      qsort(expected, n, sizeof *expected, compare_reals);
      for (size_t k = 0, distinct = 0; k < n; k++) {
        g_assert_cmpfloat(keys_at(&parts[1], k), ==, expected[k]);
        if (k == 0 || expected[k] != expected[distinct - 1])
          expected[distinct++] = expected[k];
      }
      for (size_t k = 0; k < n; k++)
        g_assert_cmpfloat(expected[parts[2].integers[k] - 1], ==, keys_at(&parts[0], k));
    }
}

static void test_runs_depend_only_on_their_name(void) {
  g_autoptr(Arena) arena = arena_new();
  const char *text = "shuffled(each(normal(0, 1) + zipf(i, 1)*poisson(30)))", *first[10];
  Drawing *drawing = drawing_start(arena, text, 7);
  g_assert_cmpint(input_origin(drawing->input), ==, ORIGIN_RANDOM);
  g_assert_cmpuint(drawing_runs(drawing, 7), ==, UINT64_MAX);
  for (uint64_t run = 0; run < 10; run++)
    first[run] = keys_text(arena, drawing_draw(drawing, run).parts);
  g_assert_cmpstr(first[0], !=, first[1]);
  g_assert_cmpuint(drawing_draw(drawing, 0).seed, !=, drawing_draw(drawing, 1).seed);

  drawing = drawing_open(arena, "shuffled(each(normal(0.0, 2/2) + (zipf(i,1) * poisson(30))))");
  g_assert_true(drawing_prepare(drawing, 7, 1, "ranks(keys), n"));
  for (uint64_t k = 0; k < 10; k++) {
    Instance instance = drawing_draw(drawing, k * 7 % 10);
    g_assert_cmpstr(keys_text(arena, instance.parts), ==, first[k * 7 % 10]);
    g_assert_cmpuint(instance.group, ==, k * 7 % 10 % 4);
  }
  g_assert_true(drawing_prepare(drawing, 7, 1 + (UINT64_C(1) << 32), nullptr));
  g_assert_cmpstr(keys_text(arena, drawing_draw(drawing, 0).parts), !=, first[0]);
}

static void test_parts_and_arguments_see_one_draw(void) {
  g_autoptr(Arena) arena = arena_new();
  Drawing *drawing = drawing_open(arena, "input x { t = integer(1, 99); keys = each(t + i) }");
  g_assert_true(drawing_prepare(drawing, 3, 1, "reversed(keys), 2*t, n, ranks(keys), keys"));
  for (uint64_t run = 0; run < 20; run++) {
    Instance instance = drawing_draw(drawing, run);
    int64_t t = instance.parts[0].integers[0];
    g_assert_true(instance.parts[0].single && !instance.parts[1].single);
    g_assert_cmpint(instance.arguments[0].integers[0], ==, t + 3);
    g_assert_cmpint(instance.arguments[1].integers[0], ==, 2 * t);
    g_assert_cmpstr(keys_text(arena, &instance.arguments[2]), ==, "3");
    g_assert_cmpstr(keys_text(arena, &instance.arguments[3]), ==, "1 2 3");
    g_assert_cmpint(instance.arguments[4].integers[0], ==, t + 1);
  }
  g_assert_false(drawing_prepare(drawing, 3, 1, "shuffled(keys)"));
  assert_contains(drawing->fault.message, "'shuffled' belongs in the input");
  g_assert_false(drawing_prepare(drawing, 3, 1, "\"word\""));
  assert_contains(drawing->fault.message, "but this is a string");
}

static void test_faults_are_located(void) {
  static const char *const cases[][2] = {
      {"each(1/(i - 3))", ":2:6: error: this value is undefined or too large (at i = 3, n = 70)"},
      {"each(i % (i - 1))", "undefined"},
      {"each(ln(n - 70))", "undefined or too large (at n = 70)"},
      {"each(0*ln(normal(0, 1)))", ":2:8: error: this value is undefined"},
      {"each(exp(100*i))", "too large (at i = 8,"},
      {"each(2^i)", "does not fit in 64 bits (at i = 63,"},
      {"each(2^(i - 1))", "does not fit in 64 bits (at i = 64,"},
      {"each(2^n + i)", "does not fit"},
      {"each(10^30)", "does not fit"},
      {"each(integer(1, 2^62)*4)", "does not fit"},
      {"each(floor(uniform(0, 1e30)))", "does not fit"},
      {"each(geometric(1e-30))", "does not fit"},
      {"each(normal(1e308, 1e308))", "too large"},
      {"each(integer(i, 5))",
       "integer needs a lowest value that is at most its highest, but has 6"},
      {"each(integer(1, n/4))", ":2:17: error: expected a whole number, but this is 17.5"},
      {"each(uniform(1, 0))", "uniform needs"},
      {"each(normal(0, normal(0, 1)))", "normal needs a deviation of at least 0"},
      {"each(chisq(0))", "chisq needs"},
      {"each(exponential(-1))", "exponential needs"},
      {"each(bernoulli(1.5))", "bernoulli needs"},
      {"each(geometric(0))", "geometric needs"},
      {"each(poisson(1e10))", "poisson needs"},
      {"each(zipf(2.5, 1))", "zipf needs"},
      {"each(i, n/3)", "expected a whole number"},
      {"each(i, -1)", "a sequence has 0 to 100000000 keys, not -1"},
      {"each(i, n^5)", "a sequence has 0 to"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    assert_contains(drawing_error(drawing_open(arena, cases[k][0]), 70), cases[k][1]);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/input/generators/exact", test_values_are_exact);
  g_test_add_func("/input/generators/arithmetic", test_arithmetic_agrees_with_gmp);
  g_test_add_func("/input/generators/laws", test_distributions_have_their_laws);
  g_test_add_func("/input/generators/ties", test_reals_do_not_tie);
  g_test_add_func("/input/generators/permutations", test_permutations_are_uniform);
  g_test_add_func("/input/generators/sorting", test_sorting_agrees_with_qsort);
  g_test_add_func("/input/generators/determinism", test_runs_depend_only_on_their_name);
  g_test_add_func("/input/generators/parts", test_parts_and_arguments_see_one_draw);
  g_test_add_func("/input/generators/faults", test_faults_are_located);
  return g_test_run();
}
