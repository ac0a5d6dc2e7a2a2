/* The standard library's encodings against known results. */
#include "tests/support/workspace.h"

#include <math.h>

static double observed(json_t *results, size_t cost, size_t size, const char *key) {
  g_autofree char *path = g_strdup_printf("%zu/observed/%zu/%s", cost, size, key);
  return number_at(results, path);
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
  json_t *results = workspace_run(workspace, "tests/stdlib/modules/tries-of-100-keys.mla");
  Moments nodes = trie_moments(1, (Moments){2, 2}), twigs = trie_moments(0, (Moments){1, 0});
  g_assert_cmpfloat_with_epsilon(nodes.variance, 0.8459 * (double)TRIE_KEYS, 0.1);
  assert_sampled(results, 0, nodes.mean, nodes.variance);
  g_assert_cmpfloat_with_epsilon(observed(results, 1, 0, "mean"), TRIE_KEYS - 1, 1e-9);
  g_assert_cmpfloat_with_epsilon(observed(results, 1, 0, "variance"), 0, 1e-9);
  assert_sampled(results, 2, twigs.mean, twigs.variance);
}

static void test_paths(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_run(workspace, "tests/stdlib/modules/paths-sampled.mla");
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
  workspace_output(workspace, "cp tests/stdlib/modules/rna-all-strings.mla .");
  json_t *results = workspace_run(workspace, "rna-all-strings.mla");
  for (size_t k = 0; k < G_N_ELEMENTS(structures); k++)
    g_assert_cmpfloat(observed(results, 0, k, "runs"), ==, structures[k]);
  g_assert_cmpfloat(number_at(results, "0/skipped/7/words"), ==, 6561 - 82);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/stdlib/encodings/tries", test_tries);
  g_test_add_func("/stdlib/encodings/paths", test_paths);
  g_test_add_func("/stdlib/encodings/rna", test_rna);
  return g_test_run();
}
