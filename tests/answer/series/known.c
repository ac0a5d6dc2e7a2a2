/* Grammars with given probabilities, against closed forms and independently computed values. */
#include "tests/support/workspace.h"

#include <math.h>

static json_t *run(const Workspace *workspace, const char *spec, const char *options) {
  workspace_write(
      workspace, "spec.mla",
      arena_format(workspace->arena, "import \"tests/answer/series/grammars.mla\"\n%s\n", spec));
  return workspace_json(workspace,
                        arena_format(workspace->arena, "mla run spec.mla --json %s", options));
}

static json_t *result_of(const Workspace *workspace, const char *spec) {
  return value_at(run(workspace, spec, "--show series"), "results/0");
}

static void assert_text(json_t *json, const char *path, const char *text) {
  g_assert_cmpstr(text_at(json, path), ==, text);
}

static void assert_near(json_t *json, const char *path, double value, double share) {
  g_assert_cmpfloat_with_epsilon(number_at(json, path), value, share * fabs(value));
}

static void test_exact(void) {
  static const struct {
    const char *name, *mean, *variance;
    int n;
    const char *mean_there, *variance_there;
  } cases[] = {
      {"trie", "10/7*n - 10/7", "30/49*n - 30/49", 10, "90/7", "270/49"},
      {"peaks", "(n + 2)/4", "(n^2 - 4)/(16*(n - 1))", 40, "21/2", "133/52"},
      {"cherries", "(n^2 - 1)/(8*(n - 2))", "(n^2 - 1)*(n - 3)*(n - 5)/(32*(n - 2)^2*(n - 4))", 41,
       "70/13", "7980/6253"},
      {"triple_pole", "n/3", "n*(n + 3)/18", 20, "20/3", "230/9"},
      {"forest", "3*n/(n + 2)", "2*n*(n - 1)*(2*n + 1)/((n + 2)^2*(n + 3))", 20, "30/11",
       "7790/2783"},
      {"ternary", "(n - 4)/9", "2*(n - 4)*(2*n + 1)/(81*(n - 2))", 61, "19/3", "1558/531"}};
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    /* Bounds from both sides hold the formulas against the closed forms up to n = 10^12. */
    json_t *result =
        result_of(workspace,
                  arena_format(workspace->arena,
                               "analyze %s { at = %d; expect mean(c) >= %s; expect mean(c) <= %s\n"
                               "expect variance(c) >= %s - 1e-9; expect variance(c) <= %s + 1e-9 }",
                               cases[k].name, cases[k].n, cases[k].mean, cases[k].mean,
                               cases[k].variance, cases[k].variance));
    assert_text(result, "mean/status", "exact");
    assert_text(result, "variance/status", "exact");
    assert_text(result, "predicted/0/exact_mean", cases[k].mean_there);
    assert_text(result, "predicted/0/exact_variance", cases[k].variance_there);
  }
}

static void test_asymptotic(void) {
  static const struct {
    const char *name, *error;
    double mean[2], variance, mean_at_100, variance_at_100;
  } cases[] = {{"coupled", "O(1/n)", {0.6, -1.395}, 0.264, 58.6227572287, 24.55724773414},
               {"unary_binary",
                "O(1/n)",
                {0.261203874963741, 0.13060193748},
                0.192976410667668,
                26.24966558364,
                19.39280073825},
               {"nested",
                "O(1/sqrt(n))",
                {0.6759782400673, 0.5},
                0.5430534189555,
                7.242872409089,
                47.54079926565},
               {"rna",
                "O(1/n)",
                {0.323441838634588, -0.4525649},
                0.0739296060949088,
                31.88054578404,
                7.46064936033}};
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    json_t *result = result_of(
        workspace, arena_format(workspace->arena, "analyze %s { at = 100 }", cases[k].name));
    assert_text(result, "mean/status", "asymptotic");
    assert_text(result, "mean/error", cases[k].error);
    assert_near(result, "mean/terms/0/coefficient", cases[k].mean[0], 1e-12);
    assert_near(result, "mean/terms/1/coefficient", cases[k].mean[1], 2e-7);
    assert_near(result, "variance/terms/0/coefficient", cases[k].variance, 1e-12);
    assert_near(result, "predicted/0/mean", cases[k].mean_at_100, 1e-11);
    assert_near(result, "predicted/0/variance", cases[k].variance_at_100, 1e-11);
  }
  json_t *result = result_of(workspace, "analyze unary_binary { terms = 5 }");
  assert_text(result, "mean/terms/0/exact", "2/7*sqrt(2) - 1/7");
  assert_text(result, "mean/error", "O(1/n^4)");
}

static void test_paper(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *trie = result_of(workspace, "analyze trie");
  assert_text(trie, "mean/formula", "10/7*n - 10/7");
  assert_text(trie, "variance/formula", "30/49*n - 30/49");
  g_assert_nonnull(
      strstr(text_at(trie, "grammar/singular_expansions"),
             "F_y = 1/7*sqrt(70)/u - 2 + 11/140*sqrt(70)*u + 3/224*sqrt(70)*u^3 + O(u^5)"));
  assert_text(trie, "grammar/mean", "(n - 1)/(p6 + p5 + p3 + p1)");
  json_t *dyck =
      result_of(workspace, "encoding d { T -> 1/3: \"(\" T \")\" T | \"\" }; analyze d { at = 7 }");
  g_assert_true(g_str_has_prefix(text_at(dyck, "series/probabilities"),
                                 "2/3 + 4/27*z^2 + 16/243*z^4 + 80/2187*z^6 + "));
  g_assert_true(g_str_has_prefix(text_at(dyck, "series/words"),
                                 "1 + z^2 + 2*z^4 + 5*z^6 + 14*z^8 + 42*z^10 + "));
  assert_text(dyck, "predicted/0/note", "this size has probability 0");
  g_assert_true(json_is_null(value_at(dyck, "predicted/0/mean")));
  assert_text(dyck, "grammar/total_probability", "1");
  assert_text(result_of(workspace, "encoding e { S -> 2/3: S S | \"a\" }; analyze e"),
              "grammar/total_probability", "1/2");
  assert_text(result_of(workspace, "encoding e { S -> 1/2: S S S | \"a\" }; analyze e"),
              "grammar/total_probability", "1/2*sqrt(5) - 1/2");
}

/* Words of even size are all a's, and those of odd size have none. */
static void test_remainders(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result = result_of(
      workspace, "encoding e { S -> 1/2: A | \"b\" B; A -> 1/2: \"aa\" A | \"\"\n"
                 "B -> 1/3: \"bb\" B | \"\"; cost c = \"a\" }\nanalyze e { at = 10^6, 10^6 + 1 }");
  assert_text(result, "mean/formula", "(n*(n % 2 == 0))");
  g_assert_cmpfloat(number_at(result, "predicted/0/mean"), ==, 1e6);
  g_assert_cmpfloat(number_at(result, "predicted/1/mean"), ==, 0);
}

/* The poles are 2% apart, and the nearer one belongs to words of a's alone. */
static void test_close_poles(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result =
      result_of(workspace, "encoding e { S -> 1/2: A | B; A -> 1/2: \"a\" A | \"\"\n"
                           "B -> 49/100: \"b\" B | \"\"; cost c = \"a\" }\nanalyze e { at = 500 }");
  assert_text(result, "mean/formula", "n");
  assert_text(result, "mean/status", "asymptotic");
  assert_near(result, "predicted/0/mean", 500 / (1 + 1.02 * pow(0.98, 500)), 1e-12);
}

/* A binary tree with n + 1 leaves has (n^2 + n)/(4n - 2) cherries on average. */
static void test_deduction(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result = result_of(workspace, "encoding e { N -> 1/4: \"caa\" | 1/2: \"a\" N | N N\n"
                                        "z = \"a\" - 1; cost c = \"c\" }\nanalyze e { at = 10 }");
  assert_text(result, "mean/formula", "1/4*n + 3/8 + 3/8/(2*n - 1)");
  assert_text(result, "predicted/0/exact_mean", "55/19");
  g_assert_nonnull(text_at(result, "grammar/singular_expansions"));
}

static void test_refusals(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result =
      result_of(workspace, "encoding e { S -> 1/2: \"a\" | \"bb\" }; analyze e { at = 2, 3 }");
  assert_text(result, "mean/status", "unresolved");
  assert_text(result, "predicted/0/exact_mean", "2");
  assert_text(result, "predicted/1/note", "this size has probability 0");
  result = result_of(workspace, "encoding e { S -> 1/2: S S | \"a\"; z = 0*\"a\" }; analyze e");
  g_assert_nonnull(strstr(text_at(result, "mean/reason"), "infinite"));
  workspace_refuses(workspace, "encoding e { S -> \"a\" }; analyze e { terms = 9 }", 2, "'terms'");
}

/* Real tries have the variance 0.846 n. Their grammar's is q/(1 - q)^2 n, with 1 - q near ln 2. */
static void test_trained(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(
      workspace, "spec.mla",
      "import \"stdlib/tries.mla\"\n"
      "analyze trie { inputs = each(uniform(0, 1)); sizes = 1000; samples = 500; costs = nodes }");
  json_t *trained =
      value_at(workspace_json(workspace, "mla run spec.mla --json"), "results/0/grammar/trained");
  assert_near(trained, "variance/terms/0/coefficient", 0.6387, 0.02);
  assert_near(trained, "values/0/mean", 1442.7, 0.01);
}

/* Each call splits its keys at random, so half of the n inner calls have nothing on the left. The
 * grammar takes them for independent, and so gives a binomial count. */
static void test_recursive_program(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "walk.c",
                  "void leaf(void) {}\nvoid bare(void) {}\n"
                  "void walk(const double *keys, long n) {\n"
                  "  if (n == 0) { leaf(); return; }\n"
                  "  long left = (long)(keys[0] * n);\n"
                  "  if (left == 0) bare();\n"
                  "  walk(keys + 1, left);\n"
                  "  walk(keys + 1 + left, n - 1 - left);\n}\n");
  workspace_write(
      workspace, "spec.mla",
      "program w = \"walk.c\" { run = walk(keys, n); cost c = calls(bare); z = calls(leaf) - 1 }\n"
      "analyze w { inputs = each(uniform(0, 1)); sizes = 400; samples = 200 }");
  json_t *trained =
      value_at(workspace_json(workspace, "mla run spec.mla --json"), "results/0/grammar/trained");
  assert_text(trained, "mean/status", "exact");
  assert_near(trained, "mean/terms/0/coefficient", 0.5, 0.01);
  assert_near(trained, "variance/terms/0/coefficient", 0.25, 0.001);
}

/* Two kinds of binary trees, whose singularities are too close for an expansion to show. Of the
 * trees with n leaves, the second kind has 2p*(4p*(1 - p))^(n - 1) times the weight of the first.
 */
static void test_far(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result = result_of(
      workspace, "encoding e { S -> 1/2: A | B; A -> 1/2: \"a\" | A A; B -> 501/1000: \"b\" | B B\n"
                 "cost c = \"a\" }\nanalyze e { at = 10^5 }");
  double n = 1e5, share = 1 / (1 + 1.002 * exp((n - 1) * log1p(-4e-6)));
  assert_text(result, "mean/status", "unresolved");
  assert_near(result, "predicted/0/mean", n * share, 1e-10);
  assert_near(result, "predicted/0/variance", n * n * share * (1 - share), 1e-10);
}

/* With weights a, b and c for level, up and end, the share of level steps is a/(a + 2*sqrt(b*c)).
 */
static void test_proofs(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result =
      result_of(workspace, "encoding e { M -> 3/10: \"\" | 1/2: \".\" M | \"(\" M \")\" M\n"
                           "cost c = \".\" }\nanalyze e");
  assert_text(result, "mean/terms/0/exact", "-10*sqrt(6) + 25");
  g_assert_nonnull(strstr(text_at(result, "mean/reason"), "each exact constant"));
  result = result_of(workspace, "analyze nested");
  g_assert_nonnull(strstr(text_at(result, "mean/reason"), "proved: the singularity;"));
  assert_text(result, "mean/formula", "0.675978240067*sqrt(n) + 0.500000000000");
}

/* Every nonterminal makes the trees of `unary_binary`, through others than itself. */
static void test_many_equations(void) {
  constexpr int COUNT = 120;
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) spec = g_string_new("encoding e {\n");
  for (int k = 0; k < COUNT; k++)
    g_string_append_printf(spec, "A%d -> 1/2: \"a\" | 1/4: \"u\" A%d | \"f\" A%d A%d\n", k,
                           (k + 1) % COUNT, (k + 2) % COUNT, k / 2 * 2);
  g_string_append(spec, "cost c = \"u\"; cost all = 2*length + 1 }\nanalyze e { at = 8 }");
  json_t *results = value_at(run(workspace, spec->str, ""), "results");
  assert_near(results, "0/mean/terms/0/coefficient", (2 * sqrt(2) - 1) / 7, 1e-12);
  assert_near(results, "0/variance/terms/0/coefficient", (18 * sqrt(2) - 16) / 49, 1e-12);
  assert_text(results, "0/predicted/0/exact_mean", "1337/603");
  g_assert_nonnull(strstr(text_at(results, "0/mean/reason"), "proved: the singularity"));
  assert_text(results, "1/mean/formula", "2*n + 1");
  assert_text(results, "1/variance/status", "exact");
}

/* A word of b's has 3/2^(n + 1) times the probability of one of a's. */
static void test_tiny_values(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *json = run(workspace,
                     "encoding e { S -> 1/2: A | B; A -> 1/2: \"a\" A | \"\"\n"
                     "B -> 1/4: \"b\" B | \"\"; cost a = \"a\"; cost b = \"b\" }\n"
                     "analyze e { at = 400 }",
                     "");
  double share = ldexp(3, -401);
  assert_near(json, "results/0/predicted/0/variance", 400 * 400 * share, 1e-12);
  assert_near(json, "results/1/predicted/0/mean", 400 * share, 1e-12);
}

/* The words with c's pass through a weight of 10^-150, and still are the likelier ones. */
static void test_tiny_weights(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result = result_of(
      workspace, "encoding e { S -> 1/2: \"x\" A | B; A -> 1/10^150: C | \"e\"\n"
                 "C -> 1/2: \"c\" C | \"\"; B -> 4999/10000: \"b\" B | \"\"\n"
                 "z = 500*\"x\" + \"b\" + \"c\"; cost c = \"c\" }\nanalyze e { at = 2000 }");
  double odds = ldexp(1e-150, 499) / (0.5001 * exp(2000 * log1p(-2e-4)));
  assert_near(result, "predicted/0/mean", 1500 * odds / (1 + odds), 1e-10);
}

static void test_range_of_doubles(void) {
  static const char *const factors[] = {"10^90", "10^(-90)"};
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(factors); k++) {
    json_t *result = result_of(workspace, arena_format(workspace->arena,
                                                       "analyze unary_binary { costs = %s*(%s*c) }",
                                                       factors[k], factors[k]));
    assert_text(result, "variance/status", "unresolved");
    g_assert_nonnull(strstr(text_at(result, "variance/reason"), "to 10^100 in magnitude"));
  }
}

/* Of the words of three letters, aba and bba have two derivations, and so twice the probability of
 * aab, baa, abb, bab and bbb. */
static void test_ambiguous(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result =
      result_of(workspace, "encoding e { S -> 1/4: \"a\" S | 1/4: S \"a\" | 1/4: \"b\" S | \"b\"\n"
                           "cost c = \"a\" }\nanalyze e { at = 3 }");
  assert_text(result, "predicted/0/exact_mean", "4/3");
  assert_text(result, "predicted/0/exact_variance", "4/9");
}

static void test_ranking(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *json = run(workspace, "analyze coupled, rna { at = 1000 }", "");
  assert_text(json, "comparisons/0/rankings/0/subjects/0/subject", "rna");
  workspace_write(
      workspace, "spec.mla",
      "import \"tests/answer/series/grammars.mla\"\nanalyze rna { expect variance(c) <= n/14 }");
  Outcome outcome = workspace_shell(workspace, "mla run spec.mla --json");
  g_assert_nonnull(strstr(outcome.out, "\"verdict\": \"fail\""));
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/singular/exact", test_exact);
  g_test_add_func("/singular/asymptotic", test_asymptotic);
  g_test_add_func("/singular/paper", test_paper);
  g_test_add_func("/singular/remainders", test_remainders);
  g_test_add_func("/singular/close-poles", test_close_poles);
  g_test_add_func("/singular/deduction", test_deduction);
  g_test_add_func("/singular/refusals", test_refusals);
  g_test_add_func("/singular/trained", test_trained);
  g_test_add_func("/singular/recursive-program", test_recursive_program);
  g_test_add_func("/singular/far", test_far);
  g_test_add_func("/singular/proofs", test_proofs);
  g_test_add_func("/singular/many-equations", test_many_equations);
  g_test_add_func("/singular/tiny-values", test_tiny_values);
  g_test_add_func("/singular/tiny-weights", test_tiny_weights);
  g_test_add_func("/singular/range-of-doubles", test_range_of_doubles);
  g_test_add_func("/singular/ambiguous", test_ambiguous);
  g_test_add_func("/singular/ranking", test_ranking);
  return g_test_run();
}
