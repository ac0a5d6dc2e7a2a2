/* Sorting examples against Knuth's formula, and against a count by brute force. */
#include "expr/lower.h"
#include "tests/support/workspace.h"

#include <gsl/gsl_permutation.h>

static void test_insertion(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result =
      value_at(workspace_json(workspace, "mla run examples/insertion.mla --json"), "results/0");
  const Expr *printed = expr_parse(workspace->arena, text_at(result, "mean/formula"));
  const Expr *knuth = expr_parse(workspace->arena, "9/4*n^2 + 31/4*n - 3*H(n) - 6");
  for (int n = 10; n <= 100000; n *= 10)
    g_assert_cmpfloat_with_epsilon(expr_value(printed, n) / expr_value(knuth, n), 1, 0.005);
  g_assert_cmpstr(text_at(result, "variance/terms/0/basis"), ==, "n^3");
  g_assert_cmpfloat_with_epsilon(number_at(result, "variance/terms/0/coefficient"), 2.25, 0.0675);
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

static void test_shell(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *observed =
      value_at(workspace_run(workspace, "tests/answer/textbook/shell-sort.mla"), "0/observed");
  for (int n = 1; n <= 8; n++)
    g_assert_cmpfloat_with_epsilon(number_at(json_array_get(observed, (size_t)n - 1), "mean"),
                                   shell_moves(n), 1e-9);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/answer/sorts/insertion", test_insertion);
  g_test_add_func("/answer/sorts/shell", test_shell);
  return g_test_run();
}
