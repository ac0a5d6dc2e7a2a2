/* Counts of C, C++ and LLVM IR programs. Each cost of a spec in cases/ is a count less its known
 * mean, so all must come to zero. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <math.h>
#include <string.h>

static void assert_all_zero(json_t *results) {
  g_assert_cmpuint(json_array_size(results), >, 0);
  for (size_t k = 0; k < json_array_size(results); k++) {
    json_t *result = json_array_get(results, k), *rows = value_at(result, "observed");
    g_assert_cmpuint(json_array_size(rows), >, 0);
    for (size_t at = 0; at < json_array_size(rows); at++) {
      json_t *row = json_array_get(rows, at);
      if (fabs(number_at(row, "mean")) > 1e-9)
        g_error("%s of %s is %g at n = %g", text_at(result, "cost"), text_at(result, "subject"),
                number_at(row, "mean"), number_at(row, "n"));
    }
  }
}

static void test_case(gconstpointer name) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *run = workspace_json(
      workspace,
      arena_format(workspace->arena, "mla run tests/front/native/cases/%s.mla --json --save model",
                   (const char *)name));
  assert_all_zero(value_at(run, "results"));
  g_assert_true(json_equal(run, workspace_json(workspace, "mla query model --json")));
}

static void test_query_without_source(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "program p = \"p.c\"\nanalyze p { sizes = 5, 9; samples = 2 }");
  workspace_output(
      workspace,
      "cp tests/accuracy/growth/selection.c p.c && mla run spec.mla --save model && rm p.c");
  assert_all_zero(
      value_at(workspace_json(workspace, "mla query model --json --cost 'calls(tick) - n*(n-1)/2' "
                                         "--cost 'source(\"tick()\") - n*(n-1)/2'"),
               "results"));
}

static void test_sampled_quicksort(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "program p = \"tests/accuracy/growth/quicksort.c\"\n"
                 "analyze p { sizes = 16..2048 times 2; samples = 4000; costs = calls(tick)\n"
                 "  basis = n*H(n), n, H(n) }");
  g_assert_cmpfloat_with_epsilon(number_at(results, "0/mean/terms/0/coefficient"), 2, 0.02);
}

static void test_derivation(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "program p = \"tests/accuracy/growth/maximum.c\" { z = line(6) }\n"
                  "analyze p { sizes = 2..8; samples = 9; costs = calls(tick) }");
  assert_contains(text_at(workspace_json(workspace, "mla run spec.mla --json --show derivation"),
                          "results/0/grammar/mean"),
                  "p7");
  assert_contains(
      workspace_output(workspace, "mla run tests/front/native/cases/library.mla --show derivation"),
      "formulas are derived for");
}

static void test_ir_files(void) {
  static const char *const builds[][2] = {
      {"-O0 -S", "a.ll"}, {"-O0 -g -c", "b.bc"}, {"-O2 -g -S", "c.ll"}, {"-O2 -c", "d.bc"}};
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_output(workspace,
                   "sed 's/^void tick.*/__attribute__((noinline)) void tick(void) "
                   "{ __asm__ volatile(\"\"); }/' tests/accuracy/growth/quicksort.c > p.c");
  g_autoptr(GString) spec = g_string_new(nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(builds); k++) {
    workspace_output(workspace, arena_format(workspace->arena, "%s -emit-llvm %s p.c -o %s",
                                             MLA_CLANG, builds[k][0], builds[k][1]));
    g_string_append_printf(spec,
                           "program p%zu = \"%s\" { run = run(keys, n); element = \"long\" }\n", k,
                           builds[k][1]);
  }
  g_string_append(spec, "analyze p0, p1, p2, p3 { inputs = all(permutation); sizes = 3, 6\n"
                        "  costs = calls(tick) - (2*(n + 1)*H(n) - 4*n) }\n"
                        "analyze p1 { sizes = 9; samples = 5; costs = line(7) - calls(tick) }");
  assert_all_zero(workspace_results(workspace, spec->str));
}

static void test_library_costs(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace,
      "program p = c \"\"\"\n#include <stdio.h>\n#include <string.h>\n"
      "void run(char *text) {\n"
      "  for (size_t i = 0; i < strlen(text); i++) text[i]++;\n"
      "  if (!*text) perror(\"never\");\n"
      "  puts(text);\n  int (*print)(const char *, ...) = printf;\n  print(text);\n}\n\"\"\"\n"
      "analyze p { inputs = each(65); sizes = 10, 20, 30; costs = instructions, "
      "calls(strlen) }");
  /* The second difference of n^2, in steps of 10. */
  g_assert_cmpfloat(number_at(results, "0/observed/2/mean") -
                        2 * number_at(results, "0/observed/1/mean") +
                        number_at(results, "0/observed/0/mean"),
                    ==, 200);
  g_assert_cmpuint(json_array_size(value_at(results, "0/uncosted")), ==, 2);
  g_assert_cmpstr(text_at(results, "0/uncosted/1"), ==, "printf");
  g_assert_cmpstr(text_at(results, "0/uncosted/0"), ==, "puts");
  assert_contains(text_at(results, "0/compiler"), "clang");
  g_assert_cmpuint(json_array_size(value_at(results, "1/uncosted")), ==, 0);
  Outcome outcome = workspace_succeeds(workspace, "mla run spec.mla");
  assert_contains(outcome.out, "the work done inside: puts");
  g_assert_null(strstr(outcome.out, "BBB"));
  g_assert_null(strstr(outcome.err, "BBB"));
}

static void test_chance(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(
      workspace, "spec.mla",
      "program p = c \"\"\"\n#include <mla.h>\n#include <stdlib.h>\n#include <time.h>\n"
      "void a(void) {} void b(void) {} void c(void) {} void d(void) {}\n"
      "void run(int n) {\n"
      "  if (rand() & 1) a();\n  if (mla_random() >> 63) b();\n  if (time(0) & 1) c();\n"
      "  srand(1);\n  if (drand48() < 0.5) d();\n}\n\"\"\"\n"
      "analyze p { inputs = each(i); sizes = 4; samples = 4000\n"
      "  costs = calls(a), calls(b), calls(c), calls(d) }");
  json_t *one = workspace_json(workspace, "mla run spec.mla --json -j 1");
  g_assert_true(json_equal(one, workspace_json(workspace, "mla run spec.mla --json -j 3")));
  json_t *results = value_at(one, "results");
  g_assert_false(json_equal(
      results, value_at(workspace_json(workspace, "mla run spec.mla --json --seed 2"), "results")));
  for (size_t k = 0; k < 4; k++)
    g_assert_cmpfloat_with_epsilon(number_at(json_array_get(results, k), "observed/0/mean"), 0.5,
                                   0.04);
}

static void test_first_run(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = workspace_results(
      workspace, "program p = cpp \"\"\"\n#include <iostream>\n"
                 "void run(int *a, int n) { std::cout << std::cout.narrow('a', 0) << std::endl; }\n"
                 "\"\"\"\nanalyze p { sizes = 3; samples = 20 }");
  g_assert_cmpfloat(number_at(results, "0/observed/0/variance"), ==, 0);
}

static void test_leaks(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  assert_all_zero(workspace_results(
      workspace, "program p = c \"\"\"\n#include <stdlib.h>\nvoid *volatile lost;\n"
                 "void run(int *a, int n) { lost = malloc(1000); }\n\"\"\" { memory = 2^20 }\n"
                 "analyze p { sizes = 3; samples = 10^6; costs = allocated - 1000 }"));
}

int main(int count, char **arguments) {
  static const char *const cases[] = {"files",     "leftovers", "library", "quicksort",
                                      "selectors", "state",     "text",    "types"};
  g_test_init(&count, &arguments, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    g_autofree char *title = g_strconcat("/native/cases/", cases[k], nullptr);
    g_test_add_data_func(title, cases[k], test_case);
  }
  g_test_add_func("/native/query-without-source", test_query_without_source);
  g_test_add_func("/native/sampled-quicksort", test_sampled_quicksort);
  g_test_add_func("/native/derivation", test_derivation);
  g_test_add_func("/native/ir-files", test_ir_files);
  g_test_add_func("/native/library-costs", test_library_costs);
  g_test_add_func("/native/chance", test_chance);
  g_test_add_func("/native/first-run", test_first_run);
  g_test_add_func("/native/leaks", test_leaks);
  return g_test_run();
}
