/* Schemes against the known profiles of tries and search trees, and against counts by hand. */
#include "tests/support/workspace.h"

#include <math.h>

#define TRIES "import tries\nanalyze trie_scheme { inputs = each(uniform(0, 1)); "
#define SEARCH_TREES                                                                               \
  "import trees\nencoding deep of build_bst {\n"                                                   \
  "  T[i] -> \"()\" | \"()\" T[i+1] | \"(\" T[i+1] \")\" | \"(\" T[i+1] \")\" T[i+1]\n"            \
  "  z = \"(\"\n}\nanalyze deep { "
#define BRACKETS                                                                                   \
  "import paths\nencoding nested of random_dyck {\n"                                               \
  "  S[i] -> \"\" | \"(\" S[i+1] \")\" S[i]; z = \"(\"\n}\nanalyze nested { "

static json_t *report_of(const Workspace *workspace, const char *spec) {
  workspace_write(workspace, "spec.mla", spec);
  return workspace_json(workspace, "mla run spec.mla --json --save model");
}

static double mean_at(json_t *profile, size_t depth) {
  return json_number_value(json_array_get(value_at(profile, "means"), depth));
}

static double trie_nodes(double n, size_t depth) {
  double q = ldexp(1, -(int)depth);
  return (1 - pow(1 - q, n) - n * q * pow(1 - q, n - 1)) / q;
}

static void assert_trie_profile(json_t *profile, double n, double tolerance) {
  for (size_t depth = 0; depth < 30; depth++)
    if (trie_nodes(n, depth) > n / 100 || depth < 5)
      g_assert_cmpfloat_with_epsilon(mean_at(profile, depth) / trie_nodes(n, depth), 1, tolerance);
}

static void test_tries(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, TRIES "sizes = 250, 1000; samples = 20000; at = 10^5\n"
                                              "costs = height; profile = nodes, path }");
  assert_trie_profile(value_at(report, "schemes/1/profiles/0"), 1000, 0.01);
  assert_trie_profile(value_at(report, "schemes/2/profiles/0"), 1e5, 0.01);
  g_assert_true(json_is_true(value_at(report, "schemes/1/profiles/0/conditioned")));
  g_assert_true(json_is_false(value_at(report, "schemes/2/profiles/0/conditioned")));
  g_assert_cmpfloat_with_epsilon(
      number_at(report, "schemes/2/profiles/1/total") / 1e5 / (log2(1e5) + 1.3327), 1, 0.001);
  /* No node lies below a depth if all keys differ in as many bits and one more. */
  double chance = 0;
  json_t *chances = value_at(report, "schemes/2/height/scheme/chances");
  for (size_t height = 0; height < 36; height++) {
    chance += json_number_value(json_array_get(chances, height));
    g_assert_cmpfloat_with_epsilon(chance, exp(-1e10 / ldexp(4, (int)height)), 0.04);
  }
}

static void test_search_trees(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, SEARCH_TREES "sizes = 250, 1000; samples = 8000\n"
                                                     "at = 10^5; profile = \"(\" }");
  double margin = number_at(report, "schemes/2/profiles/0/depth_margin");
  g_assert_cmpfloat(margin, <, 0.4);
  g_assert_cmpfloat_with_epsilon(number_at(report, "schemes/2/profiles/0/mean_depth"),
                                 2 * log(1e5) - 2.8456, margin);
}

/* The path length of a search tree is distributed as quicksort's comparisons are. */
static void test_true_variance(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  report_of(workspace, SEARCH_TREES "inputs = all(permutation); sizes = 7 }");
  json_t *report = workspace_json(workspace, "mla query model --json --cost 'depth*\"(\"'");
  double n = 7, first = 0, second = 0;
  for (int k = 1; k <= 7; k++) {
    first += 1.0 / k;
    second += 1.0 / (k * k);
  }
  g_assert_cmpfloat_with_epsilon(number_at(report, "results/0/observed/0/mean"),
                                 2 * (n + 1) * first - 4 * n, 1e-9);
  g_assert_cmpfloat_with_epsilon(
      number_at(report, "results/0/observed/0/variance"),
      7 * n * n - 4 * (n + 1) * (n + 1) * second - 2 * (n + 1) * first + 13 * n, 1e-9);
}

/* Random brackets are about sqrt(n) deep, which no form describes. */
static void test_unresolved(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, BRACKETS "sizes = 16, 64, 256; samples = 500\n"
                                                 "  profile = \"(\"; at = 8, 1024 }");
  g_assert_cmpstr(text_at(report, "schemes/3/profiles/0/status"), ==, "unresolved");
  g_assert_cmpstr(text_at(report, "schemes/4/profiles/0/status"), ==, "unresolved");
  report_of(workspace, BRACKETS "sizes = 100; samples = 1000 }");
  Outcome outcome = workspace_shell(workspace, "mla sample model --size 100");
  g_assert_cmpstr(outcome.out, ==, "");
  g_assert_nonnull(g_strrstr(outcome.err, "untuned words would be too shallow"));
}

#define EIGHTY_LETTERS                                                                             \
  "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"

/* The same nesting, by rules that call for each parser. A long rule calls for a table. */
static void test_parsers(void) {
  static const struct {
    const char *rules, *parser;
  } cases[] = {
      {"S[i] -> \"\" | \"(\" S[i+1] \")\" S[i]", "deterministic"},
      {"S[i] -> \"\" | S[i] \"(\" S[i+1] \")\"", "deterministic"},
      {"S[i] -> \"\" | \"(\" S[i+1] \")\" S[i] | \"" EIGHTY_LETTERS EIGHTY_LETTERS
           EIGHTY_LETTERS EIGHTY_LETTERS "\"",
       "deterministic"},
      {"S[i] -> \"\" | A[i] \"(\" S[i+1] \")\" S[i] A[i] | B[i] \"(\" S[i+1] \"]\"\n"
       "A[i] -> \"\"\nB[i] -> \"\"",
       "general"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "words", "(()(()()))()(())\n");
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    json_t *report = report_of(
        workspace, arena_format(workspace->arena,
                                "encoding e { %s }\nanalyze e { inputs = words(\"words\")\n"
                                "profile = \"(\"; costs = (depth - 3)^2*\")\"/2 }",
                                cases[k].rules));
    g_assert_nonnull(
        g_strrstr(workspace_output(workspace, "mla compile spec.mla"), cases[k].parser));
    for (size_t depth = 0; depth < 4; depth++)
      g_assert_cmpfloat(mean_at(value_at(report, "schemes/0/profiles/0"), depth), ==,
                        ((double[]){3, 3, 2, 0})[depth]);
    g_assert_cmpfloat(number_at(report, "results/0/observed/0/mean"), ==, (27 + 12 + 2) / 2.0);
  }
}

static void test_workers_and_models(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  TRIES "sizes = 20, 80; samples = 500; costs = path, height\n"
                        "profile = nodes; at = 100 }");
  const char *alone =
      workspace_output(workspace, "mla run spec.mla -j 1 --show probabilities --save model");
  g_assert_cmpstr(workspace_output(workspace, "mla run spec.mla -j 3 --show probabilities"), ==,
                  alone);
  g_assert_cmpstr(workspace_output(workspace, "mla query model --show probabilities"), ==, alone);
}

/* Sampled words are parsed again, which refuses any of another size or outside the language. */
static json_t *train_on_samples(const Workspace *workspace, const char *spec, int n, int count) {
  workspace_succeeds(
      workspace,
      arena_format(workspace->arena, "mla sample model --size %d --count %d >words", n, count));
  workspace_write(workspace, "again.mla", spec);
  json_t *report = workspace_json(workspace, "mla run again.mla --json");
  g_assert_cmpuint(json_array_size(value_at(report, "results/0/observed")), ==, 1);
  g_assert_cmpfloat(number_at(report, "results/0/observed/0/n"), ==, n);
  g_assert_cmpfloat(number_at(report, "results/0/observed/0/runs"), ==, count);
  return report;
}

static void test_sampling(void) {
  static const struct {
    int n, count;
    double depth;
  } cases[] = {{100, 8000, 7.96937453}, {500, 2000, 10.29708832}, {1000, 1000, 11.29780999}};
  g_autoptr(Workspace) workspace = workspace_new();
  report_of(workspace, TRIES "sizes = 100, 500; samples = 10000 }");
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    json_t *report = train_on_samples(
        workspace,
        "import tries\nanalyze trie_scheme { inputs = words(\"words\"); costs = path/n }",
        cases[k].n, cases[k].count);
    g_assert_cmpfloat_with_epsilon(number_at(report, "results/0/observed/0/mean") / cases[k].depth,
                                   1, 0.002);
  }
}

/* Only left edges count, so a node's depth is a number of records: H(k) - 1 for the kth last. */
#define LEFT_DEPTHS                                                                                \
  "import trees\nencoding left of build_bst {\n"                                                   \
  "  T[i] -> \"\" | \"(\" T[i+1] \")\" T[i]; z = \"(\"\n}\nanalyze left { profile = \"(\"; "

static double mean_left_depth(int n) {
  double sum = 0;
  for (int k = 2; k <= n; k++)
    sum += (double)(n + 1 - k) / k;
  return sum / n;
}

static void test_near_trained_sizes(void) {
  static const int sizes[] = {20, 50, 101, 200, 299, 301, 400};
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, LEFT_DEPTHS "sizes = 10, 30, 100, 300; samples = 2000\n"
                                                    "at = 20, 50, 101, 200, 299, 301, 400 }");
  for (size_t k = 0; k < G_N_ELEMENTS(sizes); k++) {
    json_t *profile =
        value_at(report, arena_format(workspace->arena, "schemes/%zu/profiles/0", 4 + k));
    g_assert_cmpstr(text_at(profile, "status"), ==,
                    sizes[k] < 300 ? "interpolated" : "extrapolated");
    g_assert_cmpfloat_with_epsilon(number_at(profile, "mean_depth") / mean_left_depth(sizes[k]), 1,
                                   0.02);
  }
  g_assert_cmpstr(workspace_output(workspace, "mla sample model --size 200 | wc -c"), ==, "401\n");
  g_assert_cmpstr(workspace_output(workspace, "mla sample model --size 9 | wc -c"), ==, "19\n");
  g_assert_nonnull(g_strrstr(workspace_shell(workspace, "mla sample model --size 5").err,
                             "(trained sizes: 10, 30, 100, 300): it is below all"));
  g_assert_nonnull(g_strrstr(workspace_shell(workspace, "mla sample spec.mla").err,
                             "no probabilities; train them"));
}

static void test_contradicted_height(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, LEFT_DEPTHS "sizes = 30, 100; samples = 500\n"
                                                    "costs = height; at = 101 }");
  g_assert_nonnull(g_strrstr(text_at(report, "schemes/1/height/caution"), "too small"));
  g_assert_null(json_object_get(value_at(report, "schemes/1/height"), "scheme"));
  g_assert_null(json_object_get(value_at(report, "schemes/2/height"), "scheme"));
  g_assert_nonnull(
      g_strrstr(workspace_output(workspace, "mla query model"), "contradict the scheme"));
  report = report_of(workspace, TRIES "sizes = 100; samples = 500; costs = height }");
  g_assert_null(json_object_get(value_at(report, "schemes/0/height"), "caution"));
  g_assert_nonnull(g_strrstr(workspace_shell(workspace, "mla sample model --size 1").err,
                             "no word of a size below 2"));
  report = report_of(workspace, SEARCH_TREES "sizes = 1000; samples = 10; costs = height }");
  g_assert_null(json_object_get(value_at(report, "schemes/0/height"), "scheme"));
}

static void test_certain_height(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "even.c",
                  "#include <mla.h>\nvoid even(int n) {\n  if (!n) return;\n"
                  "  mla_emit(\"(\"); even(n / 2); mla_emit(\")\"); even(n - 1 - n / 2);\n}\n");
  json_t *report = report_of(
      workspace, "program even = \"even.c\" { run = even(n) }\n"
                 "encoding e of even { T[i] -> \"\" | \"(\" T[i+1] \")\" T[i+1]; z = \"(\" }\n"
                 "analyze e { sizes = 15, 63, 127; samples = 40; costs = height; at = 100 }");
  g_assert_cmpfloat(number_at(report, "schemes/3/height/scheme/mean"), ==, 7);
  g_assert_cmpfloat(number_at(report, "schemes/3/height/scheme/variance"), ==, 0);
}

static void test_saved_model(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = workspace_json(workspace, "mla query tests/models/scheme.model --json");
  g_assert_cmpstr(text_at(report, "results/0/observed/0/exact_mean"), ==, "29/6");
  g_assert_cmpfloat(mean_at(value_at(report, "schemes/0/profiles/0"), 1), ==, 1.5);
  /* Of the 24 orders of four keys, 8 make a chain. */
  g_assert_cmpfloat(number_at(report, "schemes/0/height/observed/chances/4"), ==, 8.0 / 24);
}

static void test_mistakes(void) {
  static const char *const cases[][2] = {
      {"encoding e { S[i] -> \"a\" | \"b\" S }\nanalyze e", "every symbol has an index"},
      {"encoding e { S -> \"a\" | \"b\" S[i+1] }\nanalyze e", "S takes none"},
      {"encoding e { S[i] -> \"a\" | \"b\" S[i+2] }\nanalyze e", "is i or i+1"},
      {"encoding e { S[0] -> \"a\" }\nanalyze e", "is one name"},
      {"encoding e { S[i] -> 1/2: \"a\" | \"b\" S[i+1] }\nanalyze e", "cannot be given"},
      {"encoding e { S[i] -> \"a\" | S[i+1] S[i+1] }\nanalyze e { inputs = words(\"words\") }",
       "unambiguous rules"},
      {TRIES "costs = 2^depth*nodes }", "degree 2 at most"},
      {TRIES "costs = nodes + depth }", "must multiply a count"},
      {TRIES "costs = depth*height }", "has no depth"},
      {TRIES "profile = height }", "counts alone"},
      {TRIES "basis = depth }", "only stand in a cost"},
      {"import trees\nanalyze bst { costs = depth*leaves }", "needs a scheme"},
      {"import trees\nanalyze bst { profile = leaves }", "needs a scheme"},
      {"import tries\nanalyze trie_scheme { assume nodes = 2*n }", "must be trained"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "words", "aaa\n");
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    workspace_refuses(workspace, cases[k][0], 2, cases[k][1]);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/schemes/tries", test_tries);
  g_test_add_func("/schemes/search-trees", test_search_trees);
  g_test_add_func("/schemes/true-variance", test_true_variance);
  g_test_add_func("/schemes/unresolved", test_unresolved);
  g_test_add_func("/schemes/parsers", test_parsers);
  g_test_add_func("/schemes/workers-and-models", test_workers_and_models);
  g_test_add_func("/schemes/sampling", test_sampling);
  g_test_add_func("/schemes/near-trained-sizes", test_near_trained_sizes);
  g_test_add_func("/schemes/contradicted-height", test_contradicted_height);
  g_test_add_func("/schemes/certain-height", test_certain_height);
  g_test_add_func("/schemes/saved-model", test_saved_model);
  g_test_add_func("/schemes/mistakes", test_mistakes);
  return g_test_run();
}
