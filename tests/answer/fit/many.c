/* Of hundreds of counts, some seem by chance to grow faster than the rest. */
#include "tests/support/workspace.h"

constexpr int RULES = 400;
constexpr int COSTS = 3;
constexpr int SEEDS = 10;

/* Every rule has three letters, so no count can outgrow the length of a word. */
static void test_chance_makes_no_growth(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  static const char *const tails[] = {"", "S", "S", "S S"};
  g_autoptr(GString) rules = g_string_new("encoding wide {\n");
  for (int r = 0; r < RULES; r++)
    g_string_append_printf(rules, "S -> 1/%d: \"%c%c.\" %s\n", RULES, 'a' + r % 23, 'a' + r / 23,
                           tails[r % 4]);
  g_string_append(rules, "cost one = \"a\"\n"
                         "cost four = \"b\" + \"f\" + \"j\" + \"n\"\n"
                         "cost six = \"a\" + \"c\" + \"e\" + \"g\" + \"i\" + \"k\"\n}\n");
  /* All rules are used equally often, and so many of their 1,200 letters are counted. */
  static const double letters[COSTS] = {41, 162, 245};
  workspace_write(workspace, "given.mla",
                  arena_format(workspace->arena, "%sanalyze wide", rules->str));
  g_string_append(rules, "analyze wide { inputs = words(\"words.txt\") }");
  int resolved = 0;
  for (int seed = 1; seed <= SEEDS; seed++) {
    workspace_output(workspace,
                     arena_format(workspace->arena,
                                  "mla sample given.mla --size 12..200 --count 10000 --seed %d "
                                  ">words.txt",
                                  seed));
    json_t *results = workspace_results(workspace, rules->str);
    for (size_t k = 0; k < COSTS; k++) {
      json_t *mean = value_at(json_array_get(results, k), "mean");
      if (g_str_equal(text_at(mean, "status"), "unresolved"))
        continue;
      resolved++;
      g_assert_cmpstr(text_at(mean, "terms/0/basis"), ==, "n");
      g_assert_cmpfloat_with_epsilon(number_at(mean, "terms/0/coefficient"),
                                     letters[k] / (3 * RULES), 0.003);
    }
  }
  g_assert_cmpint(resolved, >=, SEEDS * COSTS * 9 / 10);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/fit/many/chance-makes-no-growth", test_chance_makes_no_growth);
  return g_test_run();
}
