/* Markers, bounds, sensitivities, rankings and expectations, against Knuth's analyses. */
#include "base/diagnostics.h"
#include "tests/support/workspace.h"

#include <math.h>

#define BARE(name) "program " #name " = \"stdlib/" #name ".mixal\"\n"
#define QUICK "sizes = 4..128 times 1.25; samples = 400"

static void test_markers(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results =
      workspace_results(workspace, BARE(insertion) BARE(heapsort) BARE(
                                       bubble) "analyze insertion, heapsort, bubble { " QUICK " }");
  g_assert_cmpstr(text_at(results, "0/lower_bound"), ==, "10*n - 9");
  g_assert_cmpstr(text_at(results, "2/marker_status"), ==, "none exists");
  g_assert_null(json_object_get(value_at(results, "2"), "lower_bound"));
  /* A declared marker is checked in each run, here of other inputs and sizes. */
  for (size_t k = 0; k < 2; k++) {
    json_t *result = json_array_get(results, k);
    g_assert_cmpstr(text_at(result, "marker_status"), ==, "found");
    g_assert_true(json_is_true(value_at(result, "grammar/conditioned")));
    workspace_results(
        workspace,
        arena_format(workspace->arena,
                     "program p = \"stdlib/%s.mixal\" { z = %s }\n"
                     "analyze p { inputs = each(integer(1, 3)); sizes = 2..60; samples = 20\n"
                     "expect min(time) >= %s }",
                     text_at(result, "subject"), text_at(result, "marker"),
                     text_at(result, "lower_bound")));
  }
}

/* The keys are shared out between two loops, so no one line counts them. */
static void test_marker_of_two_lines(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results =
      workspace_results(workspace, "program p = mix \"\"\"\n LD1 INPUT+1\n ENN2 0,1\n INC2 N+1\n"
                                   "1H DEC1 1\n J1P 1B\n2H DEC2 1\n J2P 2B\n\"\"\"\n"
                                   "analyze p { sizes = 5..12; samples = 50 }");
  g_assert_cmpstr(text_at(results, "0/marker"), ==, "line(6) + line(4) - 1");
  g_assert_cmpstr(text_at(results, "0/lower_bound"), ==, "2*n + 6");
  g_assert_true(json_is_true(value_at(results, "0/independent_of_input")));
}

/* The paper's equation (3), whose difference quotients the derivatives must match. */
static double insertion_mean(double n, double p5, double p9) {
  return (10 * n - 9 - n * p5 + (7 * n - 6) * p5 * p9) / (1 - p5 * (1 - p9));
}

static void test_sensitivities(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "import sorting\nanalyze insertion { sizes = 300; samples = 200; costs = time }");
  json_t *rows = value_at(workspace_json(workspace, "mla run spec.mla --json --show sensitivity"),
                          "results/0/sensitivity");
  g_assert_cmpuint(json_array_size(rows), ==, 2);
  g_assert_cmpstr(text_at(rows, "0/name"), ==, "p5");
  double p5 = number_at(rows, "0/estimate"), p9 = number_at(rows, "1/estimate"), step = 1e-9;
  double mean = insertion_mean(300, p5, p9);
  g_assert_cmpfloat_with_epsilon(number_at(rows, "0/derivative") * step /
                                     (insertion_mean(300, p5 + step, p9) - mean),
                                 1, 1e-3);
  g_assert_cmpfloat_with_epsilon(number_at(rows, "1/derivative") * step /
                                     (insertion_mean(300, p5, p9 + step) - mean),
                                 1, 1e-3);
}

/* One program takes 2n + 3 units, and the other 6 or 606 by its first key, so they meet at
 * n = 151.5. */
static void test_crossover(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(
      workspace, "spec.mla",
      "program loop = mix \"\"\"\n ENT1 N\n1H DEC1 1\n J1P 1B\n LDA INPUT\n\"\"\"\n"
      "program coin = mix \"\"\"\n LD1 INPUT+1\n J1Z 2F\n1H DEC1 1\n J1P 1B\n2H NOP\n NOP\n "
      "NOP\n\"\"\"\n"
      "analyze loop, coin { inputs = each(300*bernoulli(1/2)); sizes = 4..64 times 1.25\n"
      "samples = 2000; baseline = coin; at = 3000 }");
  json_t *comparison =
      value_at(workspace_json(workspace, "mla run spec.mla --json"), "comparisons/0");
  g_assert_cmpuint(json_array_size(value_at(comparison, "crossovers")), ==, 1);
  g_assert_cmpstr(text_at(comparison, "crossovers/0/cheaper_after"), ==, "coin");
  g_assert_cmpfloat(number_at(comparison, "crossovers/0/low"), <=, 151.5);
  g_assert_cmpfloat(number_at(comparison, "crossovers/0/high"), >=, 151.5);
  g_assert_cmpfloat_with_epsilon(number_at(comparison, "crossovers/0/n"), 151.5, 5);
  g_assert_cmpstr(text_at(comparison, "rankings/0/subjects/0/subject"), ==, "loop");
  g_assert_cmpstr(text_at(comparison, "rankings/1/subjects/1/subject"), ==, "loop");
  g_assert_cmpfloat_with_epsilon(number_at(comparison, "rankings/1/subjects/1/ratio"), 6003.0 / 306,
                                 0.7);
}

static void test_equals_share_a_rank(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  BARE(insertion) "program twin = \"stdlib/insertion.mixal\"\n"
                                  "analyze insertion, twin { " QUICK " }");
  json_t *comparison =
      value_at(workspace_json(workspace, "mla run spec.mla --json"), "comparisons/0");
  g_assert_cmpfloat(number_at(comparison, "rankings/0/subjects/1/rank"), ==, 1);
  g_assert_cmpuint(json_array_size(value_at(comparison, "crossovers")), ==, 0);
}

typedef struct {
  const char *claim, *verdict;
} Case;

/* Also from the saved model, and with the status that a build would see. */
static void check_verdicts(const char *program, const char *settings, const Case *cases,
                           size_t count) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) spec = g_string_new(nullptr);
  g_string_printf(spec, "program p = %s\nanalyze p { %s\n", program, settings);
  bool passes = true;
  for (size_t k = 0; k < count; k++) {
    g_string_append_printf(spec, "expect %s\n", cases[k].claim);
    passes = passes && g_str_equal(cases[k].verdict, "pass");
  }
  workspace_write(workspace, "spec.mla", g_string_append(spec, "}")->str);
  Outcome run = workspace_shell(workspace, "mla run spec.mla --json --save m -j 3");
  g_assert_cmpstr(run.err, ==, "");
  g_assert_cmpint(run.status, ==, passes ? STATUS_DONE : STATUS_EXPECTATION);
  g_assert_cmpstr(workspace_shell(workspace, "mla query m --json").out, ==, run.out);
  json_auto_t *json = json_loads(run.out, 0, nullptr);
  for (size_t k = 0; k < count; k++) {
    json_t *row = json_array_get(value_at(json, "expectations"), k);
    g_assert_cmpstr(text_at(row, "text"), ==, cases[k].claim);
    if (!g_str_equal(text_at(row, "verdict"), cases[k].verdict))
      g_error("%s: %s, as %s", cases[k].claim, text_at(row, "verdict"), text_at(row, "reason"));
  }
}

#define CHECK_VERDICTS(program, settings, ...)                                                     \
  check_verdicts(program, settings, (Case[]){__VA_ARGS__}, G_N_ELEMENTS(((Case[]){__VA_ARGS__})))

static void test_expectations(void) {
  const char *insertion = "\"stdlib/insertion.mixal\"";
  CHECK_VERDICTS(insertion, "sizes = 4..400 times 1.25; samples = 1000",
                 {"mean(time) = O(n^2)", "pass"}, {"mean(time) = O(n^3)", "pass"},
                 {"variance(time) = O(n^3)", "pass"}, {"mean(time) <= 3*n^2 + 10*n", "pass"},
                 {"mean(time) > 2*n^2", "pass"}, {"max(time) <= 9*n^2", "pass"});
  CHECK_VERDICTS(insertion, "sizes = 4..400 times 1.25; samples = 1000",
                 {"mean(time) = O(n*ln(n))", "fail"}, {"mean(time) <= 2*n^2", "fail"},
                 {"mean(time) <= 10^6*n", "fail"}, {"max(time) <= 10^6*n", "fail"},
                 {"mean(time) <= 9/4*n^2 + 31/4*n - 3*H(n) - 6", "undecided"});
  /* Line 6 is run about n^2/4 times, and line 10 n times. */
  CHECK_VERDICTS(insertion, "sizes = 8..400 times 1.25; samples = 200",
                 {"mean(line(10) - line(6)) <= 0", "pass"}, {"mean(time) >= 5 - n^3", "pass"},
                 {"mean(line(10) - line(6)) >= 0 - n^3", "pass"},
                 {"mean(line(10) - line(6)) >= 0 - 10^6*n", "fail"},
                 {"mean(line(10) - line(6) + 10^6) >= 1", "fail"});
  CHECK_VERDICTS(insertion, "sizes = 10, 20; samples = 50", {"mean(time) = O(n^2)", "undecided"});
  /* Knuth's worst and best cases, which enumeration must meet exactly. */
  CHECK_VERDICTS(insertion, "inputs = all(permutation); sizes = 2..7",
                 {"max(time) <= 9*n*(n - 1)/2 + 7*n - 6", "pass"},
                 {"max(time) < 9*n*(n - 1)/2 + 7*n - 6", "fail"}, {"min(time) >= 10*n - 9", "pass"},
                 {"min(time) > 10*n - 9", "fail"});
  CHECK_VERDICTS(
      insertion,
      "assume line(6) = (n^2 - n)/4; assume line(9) - taken(9) = H(n) - 1; assume line(10) = n - 1",
      {"mean(time) = O(n^2)", "pass"}, {"mean(time) <= 2*n^2 + 10^6", "fail"},
      {"variance(time) = O(n^9)", "undecided"}, {"max(time) <= n^9", "undecided"});
}

static void test_unknown_library_work(void) {
  CHECK_VERDICTS("c \"\"\"\n#include <stdlib.h>\nstatic int order(const void *a, const void *b) { "
                 "return 0; }\n"
                 "void run(int *a, int n) { for (int k = 0; k < n; k++) qsort(a, 1, sizeof *a, "
                 "order); }\n\"\"\"",
                 "sizes = 4..40; samples = 50", {"mean(instructions) = O(n)", "undecided"},
                 {"mean(calls(qsort)) = O(n)", "pass"});
}

static void test_mistakes(void) {
  static const Case cases[] = {
      {"expect time = O(n)", "expected mean, variance, max or min"},
      {"expect mean(time) = n", "expected mean, variance, max or min"},
      {"expect mean(time) == n", "expected mean, variance, max or min"},
      {"expect max(time) = O(n)", "only hold a maximum against a bound"},
      {"expect mean(line(99)) = O(n)", "matches nothing"},
      {"expect mean(time) <= time", "expected a function of n"},
      {"sizes = 8; costs = 10^51*time", "must be from 10^-50 to 10^50"},
      {"sizes = 8..512 times 2; costs = time/2^n", "and is not at n = 256"},
      {"sizes = 8; precision = 10^-6", "samples of 'insertion' on permutation, and the limit is"},
      {"baseline = insertoin", "did you mean 'insertion'?"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    workspace_refuses(
        workspace,
        arena_format(workspace->arena, BARE(insertion) "analyze insertion { %s }", cases[k].claim),
        STATUS_MISTAKE, cases[k].verdict);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/findings/markers", test_markers);
  g_test_add_func("/findings/marker-of-two-lines", test_marker_of_two_lines);
  g_test_add_func("/findings/sensitivities", test_sensitivities);
  g_test_add_func("/findings/crossover", test_crossover);
  g_test_add_func("/findings/equals-share-a-rank", test_equals_share_a_rank);
  g_test_add_func("/findings/expectations", test_expectations);
  g_test_add_func("/findings/unknown-library-work", test_unknown_library_work);
  g_test_add_func("/findings/mistakes", test_mistakes);
  return g_test_run();
}
