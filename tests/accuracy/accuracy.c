/* Leaves every setting to mla, and holds its answers against known ones: the leading term, its
 * coefficient, and the interval at ten times the largest size.
 *
 * Usage: accuracy [SEEDS [PROGRAM...]]. Without arguments it tests a few programs with one seed. */
#include "expr/growth.h"
#include "expr/lower.h"
#include "tests/support/workspace.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Their means have closed forms, so no long run is needed to know them. */
static const char *const QUICK_PROGRAMS[] = {"quicksort", "fibonacci", nullptr};
constexpr double COEFFICIENT_TOLERANCE = 0.01;
constexpr double EXPONENT_TOLERANCE = 0.01;
constexpr double LEAST_COVERAGE = 0.9;
constexpr double WIDEST_MEDIAN = 0.02;

/* The columns of cases.tsv. */
enum { PROGRAM, INPUT, LEADER, COEFFICIENT, MEAN };

typedef struct {
  Workspace *workspace;
  char **fields;
  double measured_size, measured_mean;
} Case;

typedef struct {
  int trials, right, wrong;      /* the others are unresolved, or off in the coefficient */
  int random, held, steady_lost; /* intervals: of random programs, and the others' misses */
  GArray *half_widths;
} Score;

static void write_spec(const Case *test, const char *settings) {
  workspace_write(test->workspace, "spec.mla",
                  arena_format(test->workspace->arena,
                               "program p = \"tests/accuracy/%s.c\" { run = run(keys, n) }\n"
                               "analyze p { inputs = %s; costs = calls(tick); %s }\n",
                               test->fields[PROGRAM], test->fields[INPUT], settings));
}

static double true_mean(Case *test, double n, bool is_random) {
  Arena *arena = test->workspace->arena;
  if (!g_str_equal(test->fields[MEAN], "-"))
    return expr_value(expr_parse(arena, test->fields[MEAN]), n);
  if (test->measured_size != n) {
    write_spec(test, arena_format(arena, "sizes = %.0f; samples = %d; limit = 10^12", n,
                                  is_random ? 4 : 1));
    test->measured_size = n;
    test->measured_mean = number_at(workspace_json(test->workspace, "mla run spec.mla --json"),
                                    "results/0/observed/0/mean");
  }
  return test->measured_mean;
}

static bool leads_rightly(const Case *test, json_t *leader) {
  Arena *arena = test->workspace->arena;
  Growth found = growth_of(expr_parse(arena, text_at(leader, "basis")));
  Growth known = growth_of(expr_parse(arena, test->fields[LEADER]));
  if (known.power != round(2 * known.power) / 2 &&
      fabs(found.power - known.power) < EXPONENT_TOLERANCE)
    found.power = known.power;
  if (fabs(found.rate - known.rate) < EXPONENT_TOLERANCE * known.rate)
    found.rate = known.rate;
  return growth_compare(found, known) == 0;
}

/* An exponential or a count of digits may hold a constant factor of its own. */
static double coefficient_of(const Case *test, json_t *leader) {

  const Expr *found = expr_parse(test->workspace->arena, text_at(leader, "basis"));
  const Expr *known = expr_parse(test->workspace->arena, test->fields[LEADER]);
  double n = growth_of(known).rate > 0 ? 30 : expr_find(found, OP_FLOOR) ? 1e150 : 0;
  return number_at(leader, "coefficient") *
         (n > 0 ? expr_value(found, n) / expr_value(known, n) : 1);
}

static void score_formula(Score *score, const Case *test, json_t *result) {
  json_t *leader = json_array_get(value_at(result, "mean/terms"), 0);
  double known = g_ascii_strtod(test->fields[COEFFICIENT], nullptr);
  double error = leader && known > 0 ? coefficient_of(test, leader) / known - 1 : 0;
  bool wrong = leader && !leads_rightly(test, leader);
  bool right = leader && !wrong && fabs(error) < COEFFICIENT_TOLERANCE;
  score->trials++;
  score->right += right;
  score->wrong += wrong;
  g_print("%-5s %+6.2f%%  ", right ? "right" : wrong ? "WRONG" : "short", 100 * error);
}

static void score_interval(Score *score, Case *test, json_t *result) {
  json_t *at = value_at(result, "predicted/0");
  bool is_random = json_number_value(value_at(result, "observed/5/variance")) > 0;
  double truth = true_mean(test, number_at(at, "n"), is_random), rounding = 1e-12 * truth;
  bool given = json_is_number(json_object_get(at, "low"));
  double low = given ? number_at(at, "low") : NAN, high = given ? number_at(at, "high") : NAN;
  bool holds = low - rounding <= truth && truth <= high + rounding;
  score->random += is_random;
  score->held += is_random && holds;
  score->steady_lost += !is_random && !holds;
  double half_width = given ? (high - low) / 2 / truth : INFINITY;
  g_array_append_val(score->half_widths, half_width);
  g_print("%s %+6.2f%% +-%5.2f%% at %-9.0f ", holds ? "holds" : "MISS ",
          100 * ((low + high) / 2 / truth - 1), 100 * half_width, number_at(at, "n"));
}

static void try_seed(Score *score, Case *test, int seed) {
  Workspace *workspace = test->workspace;
  write_spec(test, "");
  Outcome run = workspace_succeeds(
      workspace, arena_format(workspace->arena,
                              "mla run spec.mla --seed %d --save spec.model --json >first", seed));
  json_t *observed = value_at(workspace_json(workspace, "cat first"), "results/0/observed");
  double largest = number_at(json_array_get(observed, json_array_size(observed) - 1), "n");
  const char *query =
      arena_format(workspace->arena, "mla query spec.model --json --at %.0f", 10 * largest);
  json_t *result = value_at(workspace_json(workspace, query), "results/0");
  g_print("# %-15s %2d %4.1f s  ", strrchr(test->fields[PROGRAM], '/') + 1, seed, run.cpu_seconds);
  score_formula(score, test, result);
  score_interval(score, test, result);
  const char *formula = json_string_value(json_object_get(value_at(result, "mean"), "formula"));
  g_print("%s\n", formula ? formula : text_at(result, "mean/reason"));
}

static void try_case(Score *score, Case *test, int seeds) {
  Score before = *score;
  for (int seed = 1; seed <= seeds; seed++)
    try_seed(score, test, seed);
  int misses = (score->random - score->held + score->steady_lost) -
               (before.random - before.held + before.steady_lost);
  g_print("# %-15s of %d: %d right, %d wrong, %d intervals hold\n",
          strrchr(test->fields[PROGRAM], '/') + 1, seeds, score->right - before.right,
          score->wrong - before.wrong, seeds - misses);
}

typedef struct {
  int seeds;
  const char *const *programs; /* none means all */
} Request;

static void test_accuracy(gconstpointer data) {
  const Request *request = data;
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GArray) half_widths = g_array_new(FALSE, FALSE, sizeof(double));
  Score score = {.half_widths = half_widths};
  g_auto(GStrv) rows = g_strsplit(workspace_read(workspace, "tests/accuracy/cases.tsv"), "\n", 0);
  for (char **row = rows + 1; **row; row++) {
    g_auto(GStrv) fields = g_strsplit(*row, "\t", 0);
    Case test = {.workspace = workspace, .fields = fields};
    if (!*request->programs || g_strv_contains(request->programs, strrchr(*fields, '/') + 1))
      try_case(&score, &test, request->seeds);
  }
  g_assert_cmpint(score.trials, >, 0);
  double median = gsl_stats_median(&g_array_index(half_widths, double, 0), 1, half_widths->len);
  g_print("# %d of %d right, %d with a wrong leading term\n"
          "# intervals: %d of %d hold for random programs, %d miss for the others; median "
          "half-width %.2f%%\n",
          score.right, score.trials, score.wrong, score.held, score.random, score.steady_lost,
          100 * median);
  g_assert_cmpint(score.wrong, ==, 0);
  g_assert_cmpfloat(score.right, >=, LEAST_COVERAGE * score.trials);
  g_assert_cmpfloat(score.held, >=, LEAST_COVERAGE * score.random);
  g_assert_cmpint(score.steady_lost, ==, 0);
  g_assert_cmpfloat(median, <, WIDEST_MEDIAN);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  Request request = {1, QUICK_PROGRAMS};
  if (count > 1)
    request = (Request){(int)g_ascii_strtoll(arguments[1], nullptr, 10),
                        (const char *const *)arguments + 2};
  g_test_add_data_func("/accuracy/known-programs", &request, test_accuracy);
  return g_test_run();
}
