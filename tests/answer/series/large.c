/* A large system of equations, against the closed forms of a small one. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <math.h>

static void assert_near(json_t *json, const char *path, double value, double share) {
  g_assert_cmpfloat_with_epsilon(number_at(json, path), value, share * fabs(value));
}

/* Every nonterminal makes the trees of `unary_binary`, through others than itself. */
static void test_many_equations(void) {
  constexpr int COUNT = 120;
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) spec = g_string_new("encoding e {\n");
  for (int k = 0; k < COUNT; k++)
    g_string_append_printf(spec, "A%d -> 1/2: \"a\" | 1/4: \"u\" A%d | \"f\" A%d A%d\n", k,
                           (k + 1) % COUNT, (k + 2) % COUNT, k / 2 * 2);
  g_string_append(spec, "cost c = \"u\"; cost all = 2*length + 1 }\nanalyze e { at = 8 }");
  json_t *results = workspace_results(workspace, spec->str);
  assert_near(results, "0/mean/terms/0/coefficient", (2 * sqrt(2) - 1) / 7, 1e-12);
  assert_near(results, "0/variance/terms/0/coefficient", (18 * sqrt(2) - 16) / 49, 1e-12);
  g_assert_cmpstr(text_at(results, "0/predicted/0/exact_mean"), ==, "1337/603");
  assert_contains(text_at(results, "0/mean/reason"), "proved: the singularity");
  g_assert_cmpstr(text_at(results, "1/mean/formula"), ==, "2*n + 1");
  g_assert_cmpstr(text_at(results, "1/variance/status"), ==, "exact");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/answer/series/large/many-equations", test_many_equations);
  return g_test_run();
}
