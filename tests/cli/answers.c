/* Whole specs against answers from Knuth's analysis, the paper and enumeration. */
#include "expr/lower.h"
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <math.h>
#include <stdlib.h>

static json_t *find_result(json_t *results, const char *subject, const char *cost) {
  for (size_t k = 0; k < json_array_size(results); k++) {
    json_t *result = json_array_get(results, k);
    if (g_str_equal(text_at(result, "subject"), subject) &&
        g_str_equal(text_at(result, "cost"), cost))
      return result;
  }
  g_error("there is no %s of %s", cost, subject);
}

/* exact.tsv comes from an independent model of the three programs, run on all permutations. */
static void test_all_permutations(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "import sorting\n"
                 "analyze insertion, bubble, heapsort { inputs = all(permutation); sizes = 2..9 }");
  g_auto(GStrv) rows = g_strsplit(workspace_read(workspace, "tests/cli/exact.tsv"), "\n", -1);
  size_t checked = 0;
  for (char **row = rows + 1; *row && **row; row++, checked++) {
    g_auto(GStrv) fields = g_strsplit(*row, "\t", -1);
    json_t *observed = value_at(find_result(results, fields[0], fields[1]), "observed");
    json_t *size = json_array_get(observed, strtoul(fields[2], nullptr, 10) - 2);
    g_assert_cmpstr(text_at(size, "exact_mean"), ==, fields[3]);
    g_assert_cmpstr(text_at(size, "exact_variance"), ==, fields[4]);
  }
  g_assert_cmpuint(checked, ==, 48);
}

static void test_knuths_sixteen_keys(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "keys.txt",
                  "503 87 512 61 908 170 897 275 653 426 154 509 612 677 765 703\n");
  json_t *results = workspace_results(
      workspace, "import sorting\n"
                 "analyze insertion, bubble, heapsort { inputs = rows(\"keys.txt\") }");
  g_assert_cmpfloat(number_at(find_result(results, "insertion", "time"), "observed/0/mean"), ==,
                    514);
  g_assert_cmpfloat(number_at(find_result(results, "bubble", "time"), "observed/0/mean"), ==, 960);
  g_assert_cmpfloat(number_at(find_result(results, "heapsort", "time"), "observed/0/mean"), ==,
                    1068);
  g_assert_cmpstr(text_at(results, "0/mean/status"), ==, "unresolved");
  g_assert_true(json_is_null(value_at(results, "0/observed/0/variance")));
}

static void test_assumptions(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(workspace, "import sorting\n"
                                                 "analyze insertion {\n"
                                                 "  assume line(6) = (n^2 - n)/4\n"
                                                 "  assume line(9) - taken(9) = H(n) - 1\n"
                                                 "  assume line(10) = n - 1\n"
                                                 "  at = 4\n"
                                                 "}");
  g_assert_cmpstr(text_at(results, "0/mean/formula"), ==, "9/4*n^2 + 31/4*n - 3*H(n) - 6");
  g_assert_cmpstr(text_at(results, "0/mean/status"), ==, "exact");
  g_assert_cmpstr(text_at(results, "0/variance/status"), ==, "unresolved");
  g_assert_cmpfloat_with_epsilon(number_at(results, "0/predicted/0/mean"), 219.0 / 4, 1e-12);
  assert_contains(text_at(results, "0/grammar/mean"), "p5");
}

static void test_trained_formula(void) {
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

/* A search stops at a uniform place among n keys: (n + 1)/2 comparisons, with variance (n^2 -
 * 1)/12. */
static void test_parts_parameters_and_defaults(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "let gap = 2\n"
                 "input hit(step) { keys = each(step*i); target = step*integer(1, n) }\n"
                 "cost probes = 1000*time\n"
                 "cost twice = 2*probes\n"
                 "program search = mix \"\"\"\n"
                 "START LDA  K\n"
                 "      ENT1 1-N\n"
                 "2H    CMPA KEY+N,1\n"
                 "      JE   SUCCESS\n"
                 "      INC1 1\n"
                 "      J1NP 2B\n"
                 "\"\"\" { store \"KEY+1\" = keys; store \"K\" = target; cost probes = line(3) }\n"
                 "analyze search { inputs = hit(gap + 1); costs = twice }");
  g_assert_cmpstr(text_at(results, "0/input"), ==, "hit(gap + 1)");
  g_assert_cmpstr(text_at(results, "0/mean/terms/0/basis"), ==, "n");
  g_assert_cmpfloat_with_epsilon(number_at(results, "0/mean/terms/0/coefficient"), 1, 0.01);
  g_assert_cmpstr(text_at(results, "0/variance/terms/0/basis"), ==, "n^2");
  g_assert_cmpfloat_with_epsilon(number_at(results, "0/variance/terms/0/coefficient"), 1 / 3.0,
                                 0.01);
}

static void test_modules_and_overrides(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "library/mine.mla",
                  "import sorting\nlet step = 1\ninput line_up = each(step*i)\n"
                  "analyze heapsort\n");
  workspace_write(workspace, "spec.mla",
                  "import mine\nanalyze insertion { inputs = line_up; sizes = 16; costs = time }");
  json_t *rising = workspace_json(workspace, "MLA_PATH=library mla run spec.mla --json");
  g_assert_cmpuint(json_array_size(value_at(rising, "results")), ==, 1);
  g_assert_cmpfloat(number_at(rising, "results/0/observed/0/mean"), ==, 151);
  json_t *falling =
      workspace_json(workspace, "MLA_PATH=library mla run spec.mla --json --set step=-1");
  g_assert_cmpfloat(number_at(falling, "results/0/observed/0/mean"), ==, 1186);
}

static void test_workers_do_not_matter(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "import sorting, distributions\n"
                  "analyze bubble, heapsort { inputs = rp, gd; sizes = 5..80 by 5; samples = 77 }");
  const char *one = workspace_output(workspace, "mla run spec.mla --json -j 1 --save one.model");
  g_assert_cmpstr(workspace_output(workspace, "mla run spec.mla --json -j5 --save five.model"), ==,
                  one);
  g_assert_cmpstr(workspace_read(workspace, "five.model"), ==,
                  workspace_read(workspace, "one.model"));
  g_assert_cmpstr(workspace_output(workspace, "mla run spec.mla --json --seed 2"), !=, one);
}

/* With this many branches, only the declared costs keep their products. */
static void test_variance_with_many_branches(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) program = g_string_new(" LDA INPUT+1\n");
  for (int k = 0; k < 140; k++)
    g_string_append(program, " DECA 1\n JANP *+2\n NOP\n");
  workspace_write(workspace, "ladder.mixal", program->str);
  workspace_write(workspace, "spec.mla",
                  "program ladder = \"ladder.mixal\"\n"
                  "analyze ladder { inputs = all(each(integer(1, n), 1)); sizes = 5, 101\n"
                  "                 costs = op(\"NOP\") }");
  workspace_output(workspace, "mla run spec.mla --save ladder.model");
  json_t *saved = workspace_json(workspace, "mla query ladder.model --json");
  g_assert_cmpstr(text_at(saved, "results/0/observed/1/exact_mean"), ==, "50");
  g_assert_cmpstr(text_at(saved, "results/0/observed/1/exact_variance"), ==, "850");
}

/* Heapsort doubles an index, which overflows well before the keys fill the memory. */
static void test_chosen_sizes_fit_the_machine(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *answer = workspace_json(workspace, "mla run stdlib/heapsort.mixal --json");
  g_assert_cmpstr(text_at(answer, "results/0/mean/terms/0/basis"), ==, "n*ln(n)");
  g_assert_cmpfloat_with_epsilon(number_at(answer, "results/0/mean/terms/0/coefficient"),
                                 16 / G_LN2, 0.002 * 16 / G_LN2);
}

static void test_precision(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "import sorting\nanalyze insertion { sizes = 8, 16; precision = 0.001 }");
  json_t *row = value_at(results, "0/observed/1");
  double error = sqrt(number_at(row, "variance") / number_at(row, "runs")) / number_at(row, "mean");
  g_assert_cmpfloat(1.96 * error, <, 0.001);
  g_assert_cmpfloat(1.96 * error, >, 0.0005);
}

/* Bubble sort's comparisons have no closed form, and at these sizes look like n^2*ln(n). */
static void test_tiny_sizes_show_no_growth(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "import sorting\nanalyze bubble { inputs = all(permutation); sizes = 2..8\n"
                 "costs = op(\"CMP*\") }");
  g_assert_cmpstr(text_at(results, "0/mean/status"), ==, "unresolved");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/answers/all-permutations", test_all_permutations);
  g_test_add_func("/answers/knuths-sixteen-keys", test_knuths_sixteen_keys);
  g_test_add_func("/answers/assumptions", test_assumptions);
  g_test_add_func("/answers/trained-formula", test_trained_formula);
  g_test_add_func("/answers/parts-parameters-and-defaults", test_parts_parameters_and_defaults);
  g_test_add_func("/answers/modules-and-overrides", test_modules_and_overrides);
  g_test_add_func("/answers/workers-do-not-matter", test_workers_do_not_matter);
  g_test_add_func("/answers/variance-with-many-branches", test_variance_with_many_branches);
  g_test_add_func("/answers/chosen-sizes-fit-the-machine", test_chosen_sizes_fit_the_machine);
  g_test_add_func("/answers/precision", test_precision);
  g_test_add_func("/answers/tiny-sizes-show-no-growth", test_tiny_sizes_show_no_growth);
  return g_test_run();
}
