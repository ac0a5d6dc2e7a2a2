/* Mistakes in the declaration of an encoding. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

static const struct {
  const char *body, *message;
} mistakes[] = {
    {"", "an encoding needs rules"},
    {"S -> 1/2: \"a\" | 1/4: \"b\" S", "1:19: ... add up to 0.75, not 1; if one is left out"},
    {"S -> 3/4: \"a\" | 1/2: \"b\" S | \"c\"", "add up to 1.25, not 1"},
    {"S -> 1/pi: \"a\" | 0.68: \"b\" S", "add up to 0.998"},
    {"S -> 1/2: \"a\" | \"b\" S | \"c\"", "1:38: ... so this needs one too"},
    {"S -> 1/2: \"a\" | 1/2: T; T -> \"b\" | \"c\"", "so this needs one too"},
    {"S -> -1/2: \"a\" | 3/2: \"b\" S", "1:19: ... cannot be negative"},
    {"S -> 1/n: \"a\" | \"b\" S", "1:19: ... expected a number"},
    {"S -> \"a\" | T; T -> \"b\" T", "1:28: ... T derives no word"},
    {"S -> \"a\" Tree; Trees -> \"b\"", "1:23: ... 'Tree' has no rule ... Trees"},
    {"S -> letter", "'letter' has no rule; characters stand in quotes"},
    {"S -> \"\"", "these rules have no character"},
    {"n -> \"a\"", "n, y and z stand for"},
    {"S -> \"a\" as y | \"b\"", "1:26: ... n, y and z stand for"},
    {"S -> \"a\" as q | \"b\" as q", "1:37: ... 'q' already names something"},
    {"S -> \"a\" as S | \"b\"", "'S' already names something"},
    {"S -> \"a\" z; z = \"a\"", "'z' is set, so it cannot also stand in a rule"},
    {"S -> \"a\"; z = \"b\"", "matches nothing"},
    {"S -> \"a\" | \"b\" S; cost c = rule(T)", "matches nothing"},
    {"S -> \"a\"; check = sorted", "setting of an encoding"},
    {"block a = 1; S -> a", "blocks are lines of a program"},
    {"S -> ", "a name or a string in quotes"},
    {"S -> \"a\" | | \"b\"", "a name or a string in quotes"},
    {"S -> 1/2 \"a\"", "':' after a probability"},
    {"S -> \"a\" as", "1:26: error"},
    {"S -> \"a\" | \"b\" S", "needs its probabilities, or words"},
};

static void refuses(const Workspace *workspace, const char *body, const char *message) {
  workspace_refuses(
      workspace,
      arena_format(workspace->arena, "encoding e { %s }\nanalyze e%s", body,
                   g_str_equal(message, "matches nothing") ? " { inputs = words(\"a.txt\") }" : ""),
      2, message);
}

static void test_mistakes(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "a.txt", "a\n");
  for (size_t k = 0; k < G_N_ELEMENTS(mistakes); k++)
    refuses(workspace, mistakes[k].body, mistakes[k].message);
  workspace_refuses(workspace,
                    "encoding a { S -> \"a\" }\nencoding b of a { S -> \"a\" }\nanalyze b", 2,
                    "2:15: ... not from another encoding");
  workspace_refuses(workspace, "encoding b of a { S -> \"a\" }\nanalyze b", 2,
                    "'a' is declared before");
}

static void test_block_names(void) {
  static const char *const cases[][2] = {
      {"block S = 1; S -> S", "'S' already names a block or a rule"},
      {"block a = 1; block a = 2; S -> a", "'a' already names a block or a rule"},
      {"block z = 1; S -> z", "n, y and z stand for"},
      {"block a = 1; S -> \"a\"", "with blocks, words have no characters"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    workspace_refuses(workspace,
                      arena_format(workspace->arena,
                                   "import sorting\nencoding e of bubble { %s }\nanalyze e",
                                   cases[k][0]),
                      2, cases[k][1]);
}

static void test_limits(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) body = g_string_new("S -> \"");
  for (gunichar character = 0x4e00; character < 0x4e00 + 129; character++)
    g_string_append_unichar(body, character);
  refuses(workspace, g_string_append(body, "\"")->str, "128 blocks, or characters outside ASCII");
  g_string_assign(body, "S -> \"a\"");
  for (int k = 0; k < 10000; k++)
    g_string_append(body, " | \"a\"");
  refuses(workspace, body->str, "10000 rules");
  g_autofree char *letters = g_strnfill(100001, 'a');
  refuses(workspace, arena_format(workspace->arena, "S -> \"%s\"", letters), "100000 symbols");
}

static void test_layout_and_unreachable(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(
      workspace, "spec.mla",
      "encoding e {\n  S -> 1/4: \"a\" as stop # or\n     | \"b\" S\n  T -> \"c\"\n}\nanalyze e");
  assert_contains(workspace_succeeds(workspace, "mla compile spec.mla").err,
                  "4:3: warning: T cannot be reached from S");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/rules/mistakes", test_mistakes);
  g_test_add_func("/rules/block-names", test_block_names);
  g_test_add_func("/rules/limits", test_limits);
  g_test_add_func("/rules/layout-and-unreachable", test_layout_and_unreachable);
  return g_test_run();
}
