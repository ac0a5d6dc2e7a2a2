/* Costs with factors such as ln(ln(n)) and 1/ln(n), which plainer terms follow closely. */
#include "tests/support/workspace.h"

static json_t *report_of(const Workspace *workspace, const char *body, const char *settings) {
  workspace_write(workspace, "spec.mla",
                  arena_format(workspace->arena,
                               "program p = c \"\"\"\nvoid tick(void) {}\n"
                               "void run(long *a, long n) { %s }\n\"\"\" { cost t = calls(tick) }\n"
                               "analyze p { costs = t; samples = 4; %s }\n",
                               body, settings));
  return workspace_json(workspace, "mla run spec.mla --json || test $? = 1");
}

/* n ln ln n, which passes for 0.08 n ln n + n. */
static void test_sieve_from_squares(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace,
                             "for (long p = 2; p * p <= n; p++) if (a[p - 1])\n"
                             "  for (long k = p * p; k <= n; k += p) { tick(); a[k - 1] = 0; }",
                             "sizes = 4..300000 times 1.26\n"
                             "expect mean(t) = O(n^2); expect mean(t) = O(n*ln(ln(n)))");
  g_assert_cmpstr(text_at(report, "results/0/mean/growth/leading"), ==, "n*ln(ln(n))");
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), ==, "pass");
  g_assert_cmpstr(text_at(report, "expectations/1/verdict"), ==, "pass");
}

/* n^2/(2 ln n), which passes for 0.06 n^2. */
static void test_trial_division(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report =
      report_of(workspace, "for (long m = 2; m <= n; m++) for (long d = 2; tick(), m % d; d++) {}",
                "sizes = 4..6000 times 1.26");
  g_assert_cmpstr(text_at(report, "results/0/mean/growth/leading"), ==, "n^2/ln(n)");
}

/* The squarefree numbers are as irregular, but have the density 6/pi^2. */
static void test_plain_growth_stands(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace,
                             "for (long d = 2; d * d <= n; d++)\n"
                             "  for (long k = d * d; k <= n; k += d * d) a[k - 1] = 0;\n"
                             "for (long k = 0; k < n; k++) if (a[k]) tick();",
                             "sizes = 4..300000 times 1.26");
  g_assert_cmpstr(text_at(report, "results/0/mean/terms/0/basis"), ==, "n");
  g_assert_cmpfloat_with_epsilon(number_at(report, "results/0/mean/terms/0/coefficient"),
                                 6 / (G_PI * G_PI), 0.001);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/slow/sieve-from-squares", test_sieve_from_squares);
  g_test_add_func("/slow/trial-division", test_trial_division);
  g_test_add_func("/slow/plain-growth-stands", test_plain_growth_stands);
  return g_test_run();
}
