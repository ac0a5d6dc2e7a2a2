/* The MIXAL examples against their known averages. */
#include "tests/support/workspace.h"

#include <gsl/gsl_permutation.h>
#include <math.h>

static double harmonic(int n) { return n ? harmonic(n - 1) + 1.0 / n : 0; }
static double maximum_changes(int n) { return harmonic(n) - 1; }
static double sequential_hit(int n) { return (n + 1) / 2.0; }
static double sequential_miss(int n) { return n + 1; }
static double selection_comparisons(int n) { return n * (n - 1) / 2.0; }
static double selection_changes(int n) { return (n + 1) * harmonic(n) - 2 * n; }

/* The internal path length of a balanced tree, counting nodes. */
static double binary_hits(int n) { return n ? binary_hits(n - 1) + floor(log2(n)) + 1 : 0; }
static double binary_misses(int n) { return binary_hits(n) + n; }

static void assert_means(json_t *result, double (*mean)(int n)) {
  json_t *observed = value_at(result, "observed");
  g_assert_cmpuint(json_array_size(observed), >=, 8);
  for (size_t k = 0; k < json_array_size(observed); k++) {
    json_t *size = json_array_get(observed, k);
    g_assert_cmpfloat_with_epsilon(number_at(size, "mean"), mean((int)number_at(size, "n")), 1e-9);
  }
}

typedef struct {
  const char *name;
  double (*means[2])(int n); /* of each result */
} Theory;

static void test_closed_form(gconstpointer data) {
  const Theory *theory = data;
  g_autoptr(Workspace) workspace = workspace_new();
  const char *command =
      arena_format(workspace->arena, "mla run --json examples/%s.mla", theory->name);
  json_t *results = value_at(workspace_json(workspace, command), "results");
  for (size_t k = 0; k < G_N_ELEMENTS(theory->means) && theory->means[k]; k++) {
    assert_means(json_array_get(results, k), theory->means[k]);
    g_assert_cmpstr(text_at(json_array_get(results, k), "mean/status"), ==, "conjectured");
  }
}

/* Each pass moves a key once for every inversion that it removes. */
static int sort_chains(size_t *keys, int n, int gap) {
  int swaps = 0;
  for (int sweep = 0; sweep < n; sweep++)
    for (int k = gap; k < n; k++)
      if (keys[k - gap] > keys[k]) {
        size_t larger = keys[k - gap];
        keys[k - gap] = keys[k];
        keys[k] = larger;
        swaps++;
      }
  return swaps;
}

static double shell_moves(int n) {
  gsl_permutation *permutation = gsl_permutation_calloc((size_t)n);
  double moves = 0, count = 0;
  do {
    g_autofree size_t *keys = g_memdup2(permutation->data, (size_t)n * sizeof *keys);
    moves += sort_chains(keys, n, 4);
    moves += sort_chains(keys, n, 1);
    count++;
  } while (gsl_permutation_next(permutation) == GSL_SUCCESS);
  gsl_permutation_free(permutation);
  return moves / count;
}

static void test_shell_sort(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "import \"examples/shell_sort.mla\"\n"
                 "analyze shell_sort { inputs = all(permutation); sizes = 1..8 }");
  assert_means(value_at(results, "0"), shell_moves);
}

int main(int count, char **arguments) {
  static const Theory theories[] = {{"maximum", {maximum_changes}},
                                    {"sequential_search", {sequential_hit, sequential_miss}},
                                    {"binary_search", {binary_hits, binary_misses}},
                                    {"selection_sort", {selection_comparisons, selection_changes}}};
  g_test_init(&count, &arguments, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(theories); k++) {
    g_autofree char *title = g_strconcat("/textbook/", theories[k].name, nullptr);
    g_test_add_data_func(title, &theories[k], test_closed_form);
  }
  g_test_add_func("/textbook/shell_sort", test_shell_sort);
  return g_test_run();
}
