/* Runs the examples in the README and in docs/, each page in a folder of its own.
 *
 *   ```LANGUAGE file=NAME   is written to that file
 *   ```mla                  must compile
 *   ```console              has commands after "$ ", each followed by all that it prints; a last
 *                           line of "..." stands for the rest
 *
 * With MLA_REWRITE_DOCS set, the output in the pages is replaced instead of compared. */
#include "tests/support/workspace.h"

#include <string.h>

typedef struct {
  Workspace *workspace;
  GString *actual; /* the page, with what its commands printed */
} Page;

static void append_output(const Page *page, const char *command, char *const *expected,
                          size_t count) {
  const char *bootstrap = "./bootstrap";
  bool bootstraps = g_str_has_prefix(command, bootstrap);
  Outcome outcome = workspace_shell(page->workspace,
                                    arena_format(page->workspace->arena, "exec 2>&1; %s%s",
                                                 bootstraps ? "mla" : "",
                                                 command + (bootstraps ? strlen(bootstrap) : 0)));
  bool shortened = count > 0 && g_str_equal(expected[count - 1], "...");
  g_auto(GStrv) lines = g_strsplit(outcome.out, "\n", -1);
  for (size_t k = 0; lines[k] && lines[k + 1] && (!shortened || k + 1 < count); k++)
    g_string_append_printf(page->actual, "%s\n", lines[k]);
  if (shortened)
    g_string_append(page->actual, "...\n");
}

static void run_console(const Page *page, char *const *lines, size_t count) {
  for (size_t at = 0, end = 0; at < count; at = end) {
    g_assert_true(g_str_has_prefix(lines[at], "$ "));
    for (end = at + 1; end < count && !g_str_has_prefix(lines[end], "$ ");)
      end++;
    g_string_append_printf(page->actual, "%s\n", lines[at]);
    append_output(page, lines[at] + 2, lines + at + 1, end - at - 1);
  }
}

static void run_block(const Page *page, const char *label, char *const *lines, size_t count) {
  if (g_str_equal(label, "console")) {
    run_console(page, lines, count);
    return;
  }
  size_t start = page->actual->len;
  for (size_t k = 0; k < count; k++)
    g_string_append_printf(page->actual, "%s\n", lines[k]);
  const char *file = strstr(label, " file=");
  if (file) {
    workspace_write(page->workspace, file + strlen(" file="), page->actual->str + start);
  } else if (g_str_equal(label, "mla")) {
    workspace_write(page->workspace, "example.mla", page->actual->str + start);
    workspace_output(page->workspace, "mla compile example.mla");
  }
}

static void test_page(gconstpointer path) {
  g_autofree char *text = nullptr;
  g_assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) actual = g_string_new(nullptr);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (size_t at = 0; lines[at] && lines[at + 1]; at++) {
    g_string_append_printf(actual, "%s\n", lines[at]);
    if (!g_str_has_prefix(lines[at], "```"))
      continue;
    size_t count = 0;
    while (lines[at + 1 + count] && !g_str_equal(lines[at + 1 + count], "```"))
      count++;
    g_assert_nonnull(lines[at + 1 + count]);
    run_block(&(Page){workspace, actual}, lines[at] + 3, lines + at + 1, count);
    g_string_append(actual, "```\n");
    at += count + 1;
  }
  if (g_getenv("MLA_REWRITE_DOCS")) {
    g_assert_true(g_file_set_contents(path, actual->str, -1, nullptr));
    return;
  }
  workspace_write(workspace, "written.md", text);
  workspace_write(workspace, "actual.md", actual->str);
  workspace_output(workspace, "diff written.md actual.md >&2");
}

static void add_page(const char *folder, const char *name) {
  g_autofree char *title = g_strconcat("/cli/docs/", name, nullptr);
  g_test_add_data_func_full(title, g_test_build_filename(G_TEST_DIST, folder, name, nullptr),
                            test_page, g_free);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  add_page(".", "README.md");
  g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "docs", nullptr);
  g_autoptr(GDir) pages = g_dir_open(folder, 0, nullptr);
  g_assert_nonnull(pages);
  for (const char *name; (name = g_dir_read_name(pages));)
    if (g_str_has_suffix(name, ".md"))
      add_page("docs", name);
  return g_test_run();
}
