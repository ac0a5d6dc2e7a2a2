/* The standard library's encodings against known results. */
#include "tests/support/workspace.h"

#include <math.h>

static double observed(json_t *results, size_t cost, size_t size, const char *key) {
  g_autofree char *path = g_strdup_printf("%zu/observed/%zu/%s", cost, size, key);
  return number_at(results, path);
}

static void assert_exact(json_t *results, size_t cost, size_t size, double mean, double variance) {
  g_assert_cmpfloat_with_epsilon(observed(results, cost, size, "mean"), mean, 1e-9);
  g_assert_cmpfloat_with_epsilon(observed(results, cost, size, "variance"), variance, 1e-9);
}

/* Within four standard errors; those of the variance are a normal distribution's. */
static void assert_sampled(json_t *results, size_t cost, double mean, double variance) {
  double runs = observed(results, cost, 0, "runs");
  g_assert_cmpfloat_with_epsilon(observed(results, cost, 0, "mean"), mean,
                                 4 * sqrt(variance / runs));
  g_assert_cmpfloat_with_epsilon(observed(results, cost, 0, "variance"), variance,
                                 4 * variance * sqrt(2 / runs));
}

constexpr int TRIE_KEYS = 100;

typedef struct {
  double mean, variance;
} Moments;

/* A cost that adds `toll` at each node, over the binomial splits of the keys. */
static Moments trie_moments(double toll, Moments of_two) {
  Moments at[TRIE_KEYS + 1] = {[2] = of_two};
  for (int n = 3; n <= TRIE_KEYS; n++) {
    double chance = ldexp(1, -n), whole = 2 * chance, first = 0, second = 0;
    for (int k = 1; k < n; k++) {
      chance *= (double)(n - k + 1) / k;
      double sum = toll + at[k].mean + at[n - k].mean;
      first += chance * sum;
      second += chance * (sum * sum + at[k].variance + at[n - k].variance);
    }
    double mean = (first + whole * toll) / (1 - whole);
    second = (second + whole * toll * (toll + 2 * mean)) / (1 - whole);
    at[n] = (Moments){mean, second - mean * mean};
  }
  return at[TRIE_KEYS];
}

static void test_tries(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace,
      "import tries\n"
      "analyze trie, patricia { inputs = each(uniform(0, 1)); sizes = 100; samples = 20000 }");
  Moments nodes = trie_moments(1, (Moments){2, 2}), twigs = trie_moments(0, (Moments){1, 0});
  g_assert_cmpfloat_with_epsilon(nodes.variance, 0.8459 * (double)TRIE_KEYS, 0.1);
  assert_sampled(results, 0, nodes.mean, nodes.variance);
  assert_exact(results, 1, 0, TRIE_KEYS - 1, 0);
  assert_sampled(results, 2, twigs.mean, twigs.variance);
  workspace_refuses(workspace, "import tries\nanalyze trie", 3, "each(uniform(0, 1))");
  workspace_refuses(workspace, "import tries\nanalyze trie { inputs = each(1/2) }", 3,
                    "must differ");
}

static void test_search_trees(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "import trees\nanalyze bst { inputs = all(permutation); sizes = 4..7 }");
  for (size_t k = 0; k < 4; k++) {
    double gaps = (double)k + 5;
    assert_exact(results, 0, k, gaps / 3, 2 * gaps / 45);
    assert_exact(results, 1, k, gaps / 3, 8 * gaps / 45);
  }
}

static void test_runs(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "import runs\nanalyze runs { inputs = all(permutation); sizes = 2..7 }");
  for (size_t k = 0; k < 6; k++)
    assert_exact(results, 0, k, ((double)k + 3) / 2, ((double)k + 3) / 12);
}

static void test_paths(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(workspace, "import paths\n"
                                                 "analyze dyck { sizes = 20; samples = 20000 }\n"
                                                 "analyze motzkin { sizes = 6; samples = 20000 }");
  /* Narayana's numbers; and 5, 30, 15 and 1 paths with 0, 2, 4 and 6 level steps. */
  assert_sampled(results, 0, 21.0 / 2, 133.0 / 52);
  assert_sampled(results, 1, 126.0 / 51, 396.0 / 51 - pow(126.0 / 51, 2));
}

/* Of all strings of dots and brackets, Waterman's 1, 1, 2, 4, 8, 17, 37, 82 are structures. */
static void test_rna(void) {
  static const double structures[] = {1, 1, 2, 4, 8, 17, 37, 82};
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) all = g_string_new(nullptr);
  for (size_t n = 1, count = 3; n <= G_N_ELEMENTS(structures); n++, count *= 3)
    for (size_t code = 0; code < count; code++) {
      for (size_t k = 0, rest = code; k < n; k++, rest /= 3)
        g_string_append_c(all, ".()"[rest % 3]);
      g_string_append_c(all, '\n');
    }
  workspace_write(workspace, "all.txt", all->str);
  workspace_write(workspace, "leaf.txt", "(((..((...))..((.((....))))(...))))..\n");
  json_t *results =
      workspace_results(workspace, "import rna\nanalyze rna { inputs = words(\"all.txt\"), "
                                   "words(\"leaf.txt\"); invalid = skip }");
  for (size_t k = 0; k < G_N_ELEMENTS(structures); k++)
    g_assert_cmpfloat(observed(results, 0, k, "runs"), ==, structures[k]);
  g_assert_cmpfloat(number_at(results, "0/skipped/7/words"), ==, 6561 - 82);
  g_assert_cmpfloat(observed(results, 3, 0, "mean"), ==, 10);
  g_assert_cmpfloat(observed(results, 4, 0, "mean"), ==, 3);
  g_assert_cmpfloat(observed(results, 5, 0, "mean"), ==, 5);
}

/* The rule counts, and the paper's equation (6) with its two slips mended. */
static void check_bubble(const Workspace *workspace, const char *settings, double runs,
                         const double *counts, double time) {
  json_t *results = workspace_results(
      workspace,
      arena_format(workspace->arena,
                   "import sorting\nanalyze bubble_passes { %s; costs = time, rule(q1), rule(q2), "
                   "rule(q3), rule(q4), rule(q5), rule(q6), rule(q7), rule(q8), rule(q9) }",
                   settings));
  double c[10], n = observed(results, 0, 0, "n");
  for (size_t r = 1; r <= 9; r++) {
    c[r] = observed(results, r, 0, "mean");
    g_assert_cmpfloat_with_epsilon(c[r] * runs, counts[r - 1], 1e-9);
  }
  double clean = c[3] + c[4] + c[5] + c[6], swaps = c[7] + c[8] + c[9];
  double q1 = c[1], q3 = c[3] / clean, q5 = c[5] / clean, q8 = c[8] / swaps, q9 = c[9] / swaps;
  g_assert_cmpfloat_with_epsilon(
      1 + 8 * n + (q1 * (1 - q3) + (n - 1) * q5) * (8 + 7 * q8 + 7 * q9) / ((1 - q3) * q9), time,
      1e-9);
  g_assert_cmpfloat_with_epsilon(observed(results, 0, 0, "mean"), time, 1e-9);
}

static void test_bubble(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "knuth.txt",
                  "503 87 512 61 908 170 897 275 653 426 154 509 612 677 765 703\n");
  check_bubble(workspace, "inputs = rows(\"knuth.txt\")", 1,
               (double[]){1, 0, 1, 1, 7, 7, 27, 33, 8}, 960);
  check_bubble(workspace, "inputs = all(permutation); sizes = 5", 120,
               (double[]){119, 1, 120, 119, 194, 167, 257, 287, 313}, 1997.0 / 15);
  json_t *results = workspace_results(
      workspace, "import sorting\nanalyze bubble, bubble_passes { sizes = 30, 200; samples = 50 }");
  for (size_t cost = 0; cost < 3; cost++)
    g_assert_true(json_equal(json_object_get(json_array_get(results, cost), "observed"),
                             json_object_get(json_array_get(results, cost + 3), "observed")));
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/library/tries", test_tries);
  g_test_add_func("/library/search-trees", test_search_trees);
  g_test_add_func("/library/runs", test_runs);
  g_test_add_func("/library/paths", test_paths);
  g_test_add_func("/library/rna", test_rna);
  g_test_add_func("/library/bubble", test_bubble);
  return g_test_run();
}
