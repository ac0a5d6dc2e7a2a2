/* The sorter's module and the entropy statement, against Wang's tables and a separate trial. */
#include "base/diagnostics.h"
#include "tests/support/workspace.h"

#include <math.h>

static json_t *report_of(const Workspace *workspace, const char *spec) {
  workspace_write(workspace, "spec.mla", spec);
  return workspace_json(workspace, "mla run spec.mla --json --save m");
}

static void test_papers_normal_input(void) {
  static const double means[] = {668.3, 668.9, 669.2, 714.3, 4307, 1562.97};
  static const double tolerances[] = {0.005, 0.005, 0.005, 0.02, 0.005, 0.01};
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(
      workspace,
      "import self_improving\nentropy gauss, flat { sizes = 200 }\n"
      "analyze optimal, nearly_optimal, pruned(0.8), pruned(0.4), last_pivot, random_pivot {\n"
      "  inputs = gauss; sizes = 200; samples = 1000 }");
  for (size_t k = 0; k < G_N_ELEMENTS(means); k++)
    g_assert_cmpfloat_with_epsilon(
        number_at(json_array_get(value_at(report, "results"), k), "observed/0/mean"), means[k],
        tolerances[k] * means[k]);
  g_assert_cmpfloat_with_epsilon(number_at(report, "entropy/0/estimate"), 388.61, 1.5);
  g_assert_cmpfloat_with_epsilon(number_at(report, "entropy/1/estimate"), 1057.09, 1.5);
  g_assert_cmpfloat_with_epsilon(sqrt(number_at(report, "entropy/0/mse_bound")), 2.22281, 1e-5);
  g_assert_cmpfloat_with_epsilon(number_at(report, "entropy/0/costs/0/ratio"), 668.3 / 388.7, 0.01);
  g_assert_true(json_equal(report, workspace_json(workspace, "mla query m --json")));
}

/* Each key is one of four values, whatever its position, and the buckets tell them apart. */
static void test_bound_on_known_entropy(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(
      workspace, "spec.mla",
      "input shared { value = integer(1, 4); keys = each(value) }\n"
      "entropy each(integer(1, 4)), shared { sizes = 30; samples = 300; accuracy = 1/2 }");
  constexpr int SEEDS = 10;
  double squares[2] = {};
  json_t *rows = nullptr;
  for (int seed = 1; seed <= SEEDS; seed++) {
    rows =
        value_at(workspace_json(workspace, arena_format(workspace->arena,
                                                        "mla run spec.mla --json --seed %d", seed)),
                 "entropy");
    for (size_t k = 0; k < 2; k++)
      squares[k] +=
          pow(number_at(json_array_get(rows, k), "estimate") - 30 * log(4), 2) / (double)SEEDS;
  }
  for (size_t k = 0; k < 2; k++) {
    json_t *row = json_array_get(rows, k);
    g_assert_cmpfloat(squares[k], <, fmin(number_at(row, "mse_bound"), 1));
    g_assert_true(json_is_true(value_at(row, "independent")) == (k == 0));
  }
  double samples = number_at(rows, "0/samples_needed");
  for (int fewer = 0; fewer <= 1; fewer++, samples--)
    g_assert_true((pow(30 * 29 / samples, 2) + 30 * pow(log(samples), 2) / samples > 0.25) ==
                  fewer);
  g_assert_cmpstr(workspace_output(workspace, "mla run spec.mla -j 1"), ==,
                  workspace_output(workspace, "mla run spec.mla -j 5"));
}

/* Inputs that are all the same have no entropy. */
static void test_data(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "same.txt", "1 2 3\n1 2 3\n1 2 3\n1 2 3\n1 2 3\n1 2 3\n");
  json_t *row = value_at(report_of(workspace, "entropy rows(\"same.txt\")"), "entropy/0");
  g_assert_cmpfloat(number_at(row, "estimate"), ==, 0);
  g_assert_cmpfloat(number_at(row, "samples"), ==, 3);
  g_assert_true(json_is_false(value_at(row, "independent")));
}

/* No sorter can beat lg 500! on keys in random order, unless it has seen them before. */
static void test_training_data_are_not_measured(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) column = g_string_new("key\n");
  for (int k = 0; k < 2000; k++)
    g_string_append_printf(column, "%u\n", g_rand_int(random));
  workspace_write(workspace, "keys.csv", column->str);
  json_t *observed =
      value_at(report_of(workspace, "import self_improving\nanalyze sparse(1) { inputs = "
                                    "column(\"keys.csv\", 1); sizes = 500 }"),
               "results/0/observed/0");
  g_assert_cmpfloat(number_at(observed, "runs"), ==, 2);
  g_assert_cmpfloat(number_at(observed, "mean"), >, lgamma(501) / log(2));
}

static void test_mistakes(void) {
  static const char *const cases[][2] = {
      {"entropy flat { sizes = 10^6 }", "passes a limit"},
      {"entropy each(2^60 + integer(1, 9))", "below 2^53"},
      {"entropy flat { samples = 1 }", "'samples' must be at least 2"},
      {"entropy all(permutation) { sizes = 4 }", "leave out all"},
      {"entropy column(\"examples/requests.csv\", 2) { sizes = 2000 }", "four inputs or more"},
      {"input a { x = 1 }\nentropy a", "no sequence named 'keys'"},
      {"analyze pruned(2) { sizes = 9 }", "epsilon must be above 0 and at most 1"},
      {"analyze optimal { sizes = 10^5 }", "would not fit"},
      {"analyze optimal { inputs = each(i, 2*n); sizes = 9 }", "exactly as many keys"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    workspace_refuses(workspace,
                      arena_format(workspace->arena, "import self_improving\n%s", cases[k][0]),
                      STATUS_MISTAKE, cases[k][1]);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/wang/papers-normal-input", test_papers_normal_input);
  g_test_add_func("/wang/bound-on-known-entropy", test_bound_on_known_entropy);
  g_test_add_func("/wang/data", test_data);
  g_test_add_func("/wang/training-data-are-not-measured", test_training_data_are_not_measured);
  g_test_add_func("/wang/mistakes", test_mistakes);
  return g_test_run();
}
