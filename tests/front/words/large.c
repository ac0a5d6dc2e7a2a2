/* Encodings that are too long to keep as files. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

static void test_huge_counts(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) spec = g_string_new("encoding e { S -> \"a\" A0 | \"b\"\n");
  for (int k = 0; k < 60; k++)
    g_string_append_printf(spec, "A%d -> A%d A%d\n", k, k + 1, k + 1);
  g_string_append(spec, "A60 -> \"\" }\nanalyze e { inputs = words(\"words\") }");
  workspace_write(workspace, "words", "a\n");
  workspace_refuses(workspace, spec->str, 3, "words:1:1 ... more than 2^40 times");
  g_string_replace(spec, "A35 -> A36 A36", "A35 -> \"\"; z = 10^6*rule(A35)", 1);
  workspace_refuses(workspace, spec->str, 2, "words:1:1 ... a size above 10^15");
}

/* Only the word of 1200 letters has two parses, which is beyond the search. */
static void test_ambiguity_found_in_training(void) {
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

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/front/words/large/huge-counts", test_huge_counts);
  g_test_add_func("/front/words/large/ambiguity-found-in-training",
                  test_ambiguity_found_in_training);
  return g_test_run();
}
