/* Costs whose runs mislead: a rare and costly case, a bound that is reached, a chance repeat. The
 * true means and variances follow from the inputs' distributions. */
#include "base/diagnostics.h"
#include "tests/support/workspace.h"

#include <math.h>
#include <string.h>

#define PROGRAM(body)                                                                              \
  "program p = c \"\"\"\nvolatile long ticks;\nvoid tick(void) { ticks++; }\n"                     \
  "void work(long k) { for (long i = 0; i < k; i++) tick(); }\n"                                   \
  "void run(long n, long x) { " body " }\n\"\"\" { run = run(n, x); cost t = calls(tick) }\n"
#define SQUARE_IF_ONE PROGRAM("work(10); if (x == 1) work(n * n);")

/* Whatever the verdicts are. */
static json_t *report_of(const Workspace *workspace, const char *spec) {
  workspace_write(workspace, "spec.mla", spec);
  return workspace_json(workspace, "mla run spec.mla --json 2>warnings || test $? = 1");
}

static void assert_leader(json_t *report, const char *statistic, const char *basis,
                          double coefficient, double tolerance) {
  json_t *leader = value_at(json_object_get(value_at(report, "results/0"), statistic), "terms/0");
  g_assert_cmpstr(text_at(leader, "basis"), ==, basis);
  g_assert_cmpfloat_with_epsilon(number_at(leader, "coefficient") / coefficient, 1, tolerance);
}

/* The mean is n + 10, and the variance n^3 - n^2. */
static void test_chosen_sizes_end(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, SQUARE_IF_ONE
                             "input I { x = integer(1, n) }\nanalyze p { inputs = I; limit = 10^8\n"
                             "expect mean(t) = O(sqrt(n)); expect variance(t) = O(n) }");
  assert_leader(report, "mean", "n", 1, 0.15);
  assert_leader(report, "variance", "n^3", 1, 0.15);
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), ==, "fail");
  g_assert_cmpstr(text_at(report, "expectations/1/verdict"), ==, "fail");
  const char *warnings = workspace_read(workspace, "warnings");
  g_assert_nonnull(strstr(warnings, "too few runs meet a rare and costly case"));
}

/* A search that ends early once in m/n runs. Its mean passes for n, and tends to m. */
static void test_case_becomes_common(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(
      workspace,
      PROGRAM("work(x < n ? x : n);") "input I { x = integer(1, 10^6) }\n"
                                      "analyze p { inputs = I; sizes = 4..5000 times 1.4\n"
                                      "samples = 4000; expect mean(t) <= 10^6 }");
  g_assert_cmpstr(text_at(report, "results/0/mean/status"), ==, "unresolved");
  g_assert_nonnull(strstr(text_at(report, "results/0/mean/reason"), "more common"));
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), !=, "fail");
}

/* The mean is 2, and the variance n - 1. No branch is rare, only a long loop. */
static void test_given_sizes_outrun_samples(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report =
      report_of(workspace, PROGRAM("work(x);") "input I { x = 1 + n*(integer(1, n) == 1) }\n"
                                               "analyze p { inputs = I; sizes = 4..10^6 times 1.4\n"
                                               "samples = 8000; expect mean(t) >= 1.5\n"
                                               "expect variance(t) = O(1) }");
  assert_leader(report, "mean", "1", 2, 0.05);
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), !=, "fail");
  g_assert_cmpstr(text_at(report, "expectations/1/verdict"), ==, "fail");
}

/* At n = 10^6 no run meets the case, so p seems to cost 1 there, and not 3. */
static void test_ranking_passes_over_missed_case(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(
      workspace, PROGRAM("work(x);") "program q = c \"\"\"\nvoid tick(void) {}\n"
                                     "void run(long n, long x) { tick(); tick(); }\n\"\"\" { run = "
                                     "run(n, x); cost t = calls(tick) }\n"
                                     "input I { x = 1 + 2*n*(integer(1, n) == 1) }\n"
                                     "analyze p, q { inputs = I; costs = t; sizes = 4..10^6 times "
                                     "1.4; samples = 8000 }");
  json_t *ranking = value_at(report, "comparisons/0/rankings/0");
  g_assert_cmpfloat(number_at(ranking, "n"), <, 8000);
  g_assert_cmpstr(text_at(ranking, "subjects/0/subject"), ==, "q");
}

static void test_case_is_never_measured(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, SQUARE_IF_ONE
                             "input I { x = integer(1, 5000) }\n"
                             "analyze p { inputs = I; sizes = 4..2000 times 1.25; samples = 1000\n"
                             "expect mean(t) = O(n) }");
  g_assert_cmpstr(text_at(report, "results/0/mean/status"), ==, "unresolved");
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), ==, "undecided");
}

static void test_variance_of_rare_runs(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, SQUARE_IF_ONE
                             "input I { x = integer(1, 1000) }\n"
                             "analyze p { inputs = I; sizes = 16..1024 times 2; samples = 40000 }");
  assert_leader(report, "variance", "n^4", 0.000999, 0.25);
}

static void test_two_runs_a_size(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, "import sorting\nanalyze insertion { costs = time\n"
                                        "sizes = 4..1024 times 2; samples = 2 }");
  g_assert_cmpstr(text_at(report, "results/0/variance/status"), ==, "unresolved");
}

static void test_bound_is_reached(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(
      workspace, "program p = c \"\"\"\nvoid tick(void) {}\nvoid run(long *keys, int n) {\n"
                 "char seen[501] = {0};\n"
                 "for (int k = 0; k < n; k++) if (!seen[keys[k]]) { seen[keys[k]] = 1; tick(); }\n"
                 "}\n\"\"\" { run = run(keys, n); cost t = calls(tick) }\n"
                 "analyze p { inputs = each(integer(1, 500)); sizes = 4..50000 times 1.26\n"
                 "samples = 32 }");
  g_assert_cmpstr(text_at(report, "results/0/mean/formula"), ==, "500");
}

static void test_last_regime(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(
      workspace, PROGRAM("work(n <= 200 ? n * n / 8 : 25 * n);") "input I { x = 1 }\n"
                                                                 "analyze p { inputs = I; sizes = "
                                                                 "2..7000 times 1.26; at = 10^6 }");
  g_assert_cmpstr(text_at(report, "results/0/mean/formula"), ==, "25*n");
  g_assert_cmpfloat(number_at(report, "results/0/predicted/0/high"), <, 1.01 * 25e6);
}

/* A pass for each byte of n is no linear cost, though the last step is long. */
static void test_staircase(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(
      workspace,
      PROGRAM("for (long m = n; m > 0; m /= 256) work(n);") "input I { x = 1 }\nanalyze p { inputs "
                                                            "= I; expect mean(t) = O(n) }");
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), !=, "pass");
}

/* Two of the files have one size and one cost. */
static void test_chance_repeat(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_assert_null(strstr(workspace_output(workspace, "mla run examples/parser.mla"), "MISFITS"));
}

static void test_sizes_past_a_distribution(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report =
      report_of(workspace, PROGRAM("work(1 + (x > 0));") "input I { x = zipf(n, 2) }\n"
                                                         "analyze p { inputs = I; samples = 20 }");
  g_assert_cmpstr(text_at(report, "results/0/mean/formula"), ==, "2");
}

static void test_long_run_is_given_up(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, PROGRAM("if (x == 1) work(n < 2000 ? n * n : n * n * n * "
                                                "n);") "input I { x = integer(1, n) }\nanalyze p { "
                                                       "inputs = I; samples = 4000; limit = 3*10^8 "
                                                       "}");
  assert_leader(report, "variance", "n^3", 1, 0.25);
  g_assert_nonnull(strstr(workspace_read(workspace, "warnings"), "that size is given up"));
}

static void test_endless_run_is_reported(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_refuses(
      workspace,
      PROGRAM("work(n + x); while (n > 1000) tick();") "input I { x = integer(1, n) }\n"
                                                       "analyze p { inputs = I; samples = 100; "
                                                       "limit = 10^8 }",
      STATUS_FAULT, "did not end ... at n = 1039");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/rare/chosen-sizes-end", test_chosen_sizes_end);
  g_test_add_func("/rare/given-sizes-outrun-samples", test_given_sizes_outrun_samples);
  g_test_add_func("/rare/ranking-passes-over-missed-case", test_ranking_passes_over_missed_case);
  g_test_add_func("/rare/case-is-never-measured", test_case_is_never_measured);
  g_test_add_func("/rare/variance-of-rare-runs", test_variance_of_rare_runs);
  g_test_add_func("/rare/case-becomes-common", test_case_becomes_common);
  g_test_add_func("/rare/two-runs-a-size", test_two_runs_a_size);
  g_test_add_func("/rare/bound-is-reached", test_bound_is_reached);
  g_test_add_func("/rare/last-regime", test_last_regime);
  g_test_add_func("/rare/staircase", test_staircase);
  g_test_add_func("/rare/chance-repeat", test_chance_repeat);
  g_test_add_func("/rare/sizes-past-a-distribution", test_sizes_past_a_distribution);
  g_test_add_func("/rare/long-run-is-given-up", test_long_run_is_given_up);
  g_test_add_func("/rare/endless-run-is-reported", test_endless_run_is_reported);
  return g_test_run();
}
