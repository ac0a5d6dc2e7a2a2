/* Costs that no sum of a few smooth terms follows: steps, ripples and changes of behaviour. Each is
 * judged by its growth, and by its prediction against a value that is worked out here. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <math.h>

constexpr long FAR = 3'000'000'000;

static const char *spec_of(const Workspace *workspace, const char *body, const char *settings) {
  return arena_format(workspace->arena,
                      "program p = c \"\"\"\nvoid tick(void) {}\n"
                      "void run(long *a, long n) { %s }\n\"\"\" { cost t = calls(tick) }\n"
                      "analyze p { costs = t; budget = 0.02; at = %ld\n%s }\n",
                      body, FAR, settings);
}

static json_t *report_of(const Workspace *workspace, const char *body, const char *settings) {
  workspace_write(workspace, "spec.mla", spec_of(workspace, body, settings));
  return workspace_json(workspace, "mla run spec.mla --json || test $? = 1");
}

typedef struct {
  const char *name, *body, *leading;
  double (*truth)(double n);
} KnownShape;

static double after_switch(double n) { return n * 12; }
static double fixed_amount(double n) { return 300 * n - 300 * 299 / 2.0; }
static double doubled_room(double n) { return n + 7 * (exp2(ceil(log2(n / 7))) - 1); }
static double passes_by_digit(double n) { return n * (floor(log(n) / log(6)) + 1); }
static double small_square(double n) { return 200 * n + floor(n / 400) * floor(n / 400); }

static const KnownShape SHAPES[] = {
    {"late-switch", "for (long k = n < 700 ? n * n / 4 : 12 * n; k > 0; k--) tick();", "n",
     after_switch},
    {"fixed-amount",
     "for (long k = 1; k <= n; k++) for (long s = 0; s < k && s < 300; s++) tick();", "n",
     fixed_amount},
    {"doubled-room",
     "for (long used = 0, room = 7; used < n; used++, tick()) if (used == room) {\n"
     "  for (long k = 0; k < used; k++) tick();\n  room *= 2; }",
     "n", doubled_room},
    {"passes-by-digit", "for (long m = n; m; m /= 6) for (long k = 0; k < n; k++) tick();",
     "n*ln(n)", passes_by_digit},
    {"small-square",
     "for (long k = 0; k < 200 * n; k++) tick();\n"
     "for (long i = 0; i < n / 400; i++) for (long k = 0; k < n / 400; k++) tick();",
     "n^2", small_square},
};

static void test_shape(const void *data) {
  const KnownShape *shape = data;
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result = value_at(report_of(workspace, shape->body, ""), "results/0");
  g_assert_cmpstr(text_at(result, "mean/growth/leading"), ==, shape->leading);
  g_assert_cmpuint(json_array_size(value_at(result, "mean/terms")), <=, 3);
  double truth = shape->truth(FAR);
  g_assert_cmpfloat_with_epsilon(number_at(result, "predicted/0/mean"), truth, 0.05 * truth);
  g_assert_cmpfloat(number_at(result, "predicted/0/low"), <=, truth * (1 + 1e-9));
  g_assert_cmpfloat(number_at(result, "predicted/0/high"), >=, truth * (1 - 1e-9));
}

/* With 50 distinct keys, a partition that sends equal keys one way takes n^2/100 comparisons. */
static void test_repeated_keys(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  const char *spec =
      spec_of(workspace,
              "while (n > 1) { long low = 0, pivot = a[n - 1] % 50;\n"
              "  for (long k = 0; k < n; k++) if (k == n - 1 || (tick(), a[k] % 50 < pivot))\n"
              "    { long v = a[k]; a[k] = a[low]; a[low++] = v; }\n"
              "  run(a, low - 1); a += low; n -= low; }",
              "expect mean(t) = O(n*ln(n)); expect mean(t) = O(n^2)");
  workspace_write(workspace, "spec.mla", spec);
  json_t *report = workspace_json(workspace, "mla run spec.mla --budget 1 --json || test $? = 1");
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), ==, "fail");
  g_assert_cmpstr(text_at(report, "expectations/1/verdict"), ==, "pass");
  double truth = (double)FAR * FAR / 100;
  g_assert_cmpfloat_with_epsilon(number_at(report, "results/0/predicted/0/mean"), truth,
                                 0.02 * truth);
  g_assert_cmpfloat(number_at(report, "results/0/predicted/0/low"), <=, truth);
  g_assert_cmpfloat(number_at(report, "results/0/predicted/0/high"), >=, truth);
}

/* The tree's height steps up with each power of its width, and the cost stays n ln n. */
static void test_wide_tree(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace,
                             "for (long k = 1; k <= n; k++) for (long m = k; m; m /= 23)\n"
                             "  for (long key = a[k - 1] % 23; key >= 0; key--) tick();",
                             "expect mean(t) = O(n*ln(n)); expect mean(t) = O(n)");
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), ==, "pass");
  g_assert_cmpstr(text_at(report, "expectations/1/verdict"), ==, "fail");
}

/* The odd keys among the first n^(1/3) are nearly binomial, with the variance n^(1/3)/4. */
static void test_cube_root_variance(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report =
      report_of(workspace, "for (long k = 0; k * k * k < n; k++) if (a[k] % 2) tick();",
                "sizes = 30..30000 times 1.5; samples = 4000");
  g_assert_cmpstr(text_at(report, "results/0/variance/growth/leading"), ==, "n^(1/3)");
}

/* The records of a permutation number H(n), however much noise stands beside them. */
static void test_right_basis_fits(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report =
      report_of(workspace,
                "for (long k = 0, best = 0; k < n; k++) if (a[k] > best) best = a[k], tick();\n"
                "for (long k = a[0] < a[1] ? 20 : 0; k > 0; k--) tick();",
                "basis = H(n), 1");
  g_assert_false(json_is_true(value_at(report, "results/0/mean/misfits")));
  g_assert_cmpfloat_with_epsilon(number_at(report, "results/0/mean/terms/0/coefficient"), 1,
                                 4 * number_at(report, "results/0/mean/terms/0/stderr"));
}

/* A buffer is first emptied late, in large steps, and that count only seems to outgrow the cost. */
static void test_count_that_begins_late(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report =
      report_of(workspace,
                "for (long k = 0; k < 20 * n; k++) tick();\n"
                "for (long k = 32768; k < n; k += 16384) for (long j = 0; j < 16384; j++) tick();",
                "sizes = 4..300000 times 1.3; samples = 2; expect mean(t) = O(n)");
  g_assert_cmpstr(text_at(report, "results/0/mean/growth/at_least"), ==, "n");
  g_assert_cmpstr(text_at(report, "expectations/0/verdict"), !=, "fail");
}

static void test_falling_count_stays_positive(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = report_of(workspace, "for (long k = n; k < 5000 + a[0] % 9; k++) tick();",
                             "sizes = 100..4000 by 300; samples = 10");
  g_assert_cmpfloat(number_at(report, "results/0/predicted/0/low"), >=, 0);
}

static void test_late_failure_ends_the_sizes(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  spec_of(workspace,
                          "if (n > 9000) __builtin_trap();\n"
                          "for (long k = 0; k < n * n; k++) tick();",
                          ""));
  Outcome outcome = workspace_succeeds(workspace, "mla run spec.mla --budget 1");
  assert_contains(outcome.err, "warning");
  assert_contains(outcome.out, "mean      n^2 ");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(SHAPES); k++) {
    g_autofree char *path = g_strconcat("/shapes/", SHAPES[k].name, nullptr);
    g_test_add_data_func(path, &SHAPES[k], test_shape);
  }
  g_test_add_func("/shapes/repeated-keys", test_repeated_keys);
  g_test_add_func("/shapes/wide-tree", test_wide_tree);
  g_test_add_func("/shapes/cube-root-variance", test_cube_root_variance);
  g_test_add_func("/shapes/right-basis-fits", test_right_basis_fits);
  g_test_add_func("/shapes/count-that-begins-late", test_count_that_begins_late);
  g_test_add_func("/shapes/falling-count-stays-positive", test_falling_count_stays_positive);
  g_test_add_func("/shapes/late-failure-ends-the-sizes", test_late_failure_ends_the_sizes);
  return g_test_run();
}
