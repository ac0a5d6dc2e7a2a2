/* Training on words that have several parses. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

/* Each "a" comes from X or from Y. */
static const char mixture[] = "encoding e {\n"
                              "  S -> X S as x | Y S as w | \"\"\n"
                              "  X -> \"a\" as xa | \"b\"\n"
                              "  Y -> \"a\" as ya\n"
                              "  cost letters = \"a\"\n  cost xs = rule(x)\n"
                              "}\n"
                              "analyze e { inputs = words(\"words.txt\"); costs = letters, xs }\n";

/* The same steps by hand, where the share of "a" is `share`. Returns the probability of X. */
static double settled_by_hand(double share) {
  double x = 0.5, a = 0.5;
  for (int round = 0; round < 1000; round++) {
    double by_x = share * x * a / (x * a + 1 - x);
    x = by_x + 1 - share;
    a = by_x / x;
  }
  return x;
}

static void assert_mixture(json_t *results) {
  g_assert_cmpfloat(number_at(results, "0/observed/0/mean"), ==, 2);
  g_assert_cmpfloat(number_at(results, "0/observed/0/variance"), ==, 7);
  g_assert_cmpfloat_with_epsilon(number_at(results, "1/observed/0/mean"), 5 * settled_by_hand(0.4),
                                 1e-5);
  g_assert_true(json_is_null(value_at(results, "1/observed/0/variance")));
  g_assert_cmpstr(text_at(results, "1/variance/status"), ==, "unresolved");
  assert_contains(text_at(results, "1/variance/reason"), "ambiguous");
}

static void test_mixture(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "words.txt", "aaaaa\nbbabb\nbbbbb\n");
  workspace_write(workspace, "spec.mla", mixture);
  assert_contains(workspace_succeeds(workspace, "mla compile spec.mla").err,
                  "the word \"a\" has more than one parse");
  assert_mixture(value_at(workspace_json(workspace, "mla run spec.mla --json --save m 2>/dev/null"),
                          "results"));
  assert_mixture(
      value_at(workspace_json(workspace, "mla query m --cost 'letters, xs' --json"), "results"));
  g_assert_cmpstr(workspace_succeeds(workspace, "mla run spec.mla --json -j 1").out, ==,
                  workspace_succeeds(workspace, "mla run spec.mla --json -j 3").out);
}

/* Only the word of 1200 letters has two parses, which is beyond the search. */
static void test_found_in_training(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autofree char *run = g_strnfill(1200, 'a');
  workspace_write(
      workspace, "writer.c",
      "#include <mla.h>\nvoid write_word(int *keys, int n) {\n"
      "  for (int k = 0; k < n; k++) mla_emit(k == 7 && keys[0] < keys[1] ? \"b\" : \"a\");\n}\n");
  workspace_write(workspace, "spec.mla",
                  arena_format(workspace->arena,
                               "program p = \"writer.c\" { run = write_word(keys, n) }\n"
                               "encoding e of p {\n  S -> T as free | \"%s\"\n"
                               "  T -> \"a\" T | \"b\" T | \"\"\n  cost frees = rule(free)\n}\n"
                               "analyze e { sizes = 1200; samples = 20; costs = frees }\n",
                               run));
  g_assert_cmpstr(workspace_succeeds(workspace, "mla compile spec.mla").err, ==, "");
  assert_contains(workspace_succeeds(workspace, "mla run spec.mla").err,
                  "a word of size 1200 has more than one parse");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/ambiguous/mixture", test_mixture);
  g_test_add_func("/ambiguous/found-in-training", test_found_in_training);
  return g_test_run();
}
