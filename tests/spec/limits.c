/* Specs that pass a limit on their size, and so are too long to keep as files. */
#include "base/diagnostics.h"
#include "tests/support/workspace.h"

static void test_doubling_names(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) spec = g_string_new("cost c0 = 1\n");
  for (int k = 1; k < 80; k++)
    g_string_append_printf(spec, "cost c%d = c%d + c%d\n", k, k - 1, k - 1);
  workspace_refuses(workspace, spec->str, STATUS_MISTAKE, "too large once its names are written");
}

/* `piece`, with each @ as its number, `count` times between `head` and `tail`. */
static const char *repeated(Arena *arena, const char *head, const char *piece, int count,
                            const char *tail) {
  GString *text = g_string_new(head);
  for (int k = 1; k <= count; k++)
    for (const char *at = piece; *at; at++)
      if (*at == '@')
        g_string_append_printf(text, "%d", k);
      else
        g_string_append_c(text, *at);
  return arena_take_string(arena, g_string_append(text, tail));
}

static void test_statements(void) {
  static const struct {
    const char *head, *piece;
    int count;
    const char *tail, *message;
  } cases[] = {{"", ";", 1000001, "", "1000000 names, numbers, strings and signs at most"},
               {"basis b = ", "n,", 10000, "1", "a list may have 10000 items at most"},
               {"let a = n", "+n", 900,
                "\nlet b = a+a+a+a+a+a+a+a+a\nlet c = b+b+b+b+b\n"
                "basis d = c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c",
                "the limit is 2000000 terms"},
               {"import sorting\nanalyze insertion, bubble { inputs = ", "each(@), ", 5000,
                "permutation }", "10000 pairs of a program and an input at most"},
               /* Warnings leave room for an error. */
               {"encoding e { S -> \"a\"\n", "T@ -> \"b\"\n", 40, "}\nanalyze e\nanalyze f",
                "further warnings are left out ... no program or encoding 'f'"}};
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    workspace_refuses(
        workspace,
        repeated(workspace->arena, cases[k].head, cases[k].piece, cases[k].count, cases[k].tail),
        STATUS_MISTAKE, cases[k].message);
  workspace_write(workspace, "wide.csv", repeated(workspace->arena, "", "1,", 100000, "1"));
  workspace_refuses(workspace, "entropy column(\"wide.csv\", 1)", STATUS_MISTAKE,
                    "more columns than the limit of 100000");
}

static void refuses_rules(const Workspace *workspace, const char *rules, const char *message) {
  workspace_refuses(workspace,
                    arena_format(workspace->arena, "encoding e { %s }\nanalyze e", rules),
                    STATUS_MISTAKE, message);
}

static void test_rules(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) body = g_string_new("S -> \"");
  for (gunichar character = 0x4e00; character < 0x4e00 + 129; character++)
    g_string_append_unichar(body, character);
  refuses_rules(workspace, g_string_append(body, "\"")->str,
                "128 blocks, or characters outside ASCII");
  g_string_assign(body, "S -> \"a\"");
  for (int k = 0; k < 10000; k++)
    g_string_append(body, " | \"a\"");
  refuses_rules(workspace, body->str, "10000 rules");
  g_autofree char *letters = g_strnfill(100001, 'a');
  refuses_rules(workspace, arena_format(workspace->arena, "S -> \"%s\"", letters),
                "100000 symbols");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/spec/limits/doubling-names", test_doubling_names);
  g_test_add_func("/spec/limits/statements", test_statements);
  g_test_add_func("/spec/limits/rules", test_rules);
  return g_test_run();
}
