/* Runs the end-to-end cases of one stage: as tests/STAGE/cases, each NAME.expected below
 * tests/STAGE. tests/README.md describes those files. */
#include "tests/support/workspace.h"

#include <string.h>

constexpr char SUFFIX[] = ".expected";
constexpr char WILDCARD[] = "[...]";
constexpr int STATUS_SKIP = 77;

/* A command, and what its file says of it. */
typedef struct {
  const char *command;
  const char *claims;  /* a jq program that prints those that fail; or empty */
  GPtrArray *printing; /* the lines that give its output and status */
  const char *rest;    /* all other lines after the command */
} Step;

static bool is_printing(const char *line) {
  return *line == '|' || *line == '!' || g_str_has_prefix(line, "exit ");
}

/* The line at `*at` with the indented lines that continue it, which it moves past. */
static const char *take_entry(Arena *arena, char *const *lines, size_t *at) {
  GString *entry = g_string_new(lines[(*at)++]);
  while (lines[*at] && *lines[*at] == ' ')
    g_string_append_printf(entry, "\n%s", lines[(*at)++]);
  return arena_take_string(arena, entry);
}

static Step take_step(Arena *arena, char *const *lines, size_t *at) {
  Step step = {take_entry(arena, lines, at) + strlen("$ "), "", g_ptr_array_new(), ""};
  while (lines[*at] && *lines[*at] != '$') {
    size_t number = *at + 1;
    char *line = lines[*at];
    const char *entry = take_entry(arena, lines, at);
    if (is_printing(line))
      g_ptr_array_add(step.printing, line);
    else if (*line == '?' || *line == '#' || !*line)
      step.rest = arena_format(arena, "%s%s\n", step.rest, entry);
    if (*line == '?')
      step.claims = arena_format(arena, "%s, check(%zu; %s\n)", step.claims, number, entry + 1);
  }
  return step;
}

/* The folders of saved inputs and of the standard library differ between runs, so they become
 * wildcards. */
static void add_lines(Arena *arena, GPtrArray *printing, char mark, const char *output) {
  g_autoptr(GRegex) folder =
      g_regex_new("(?<![^\\s\"])/[^\\s\"]*/(mla-\\w{6}|modules)(?=/)", G_REGEX_RAW, 0, nullptr);
  const char *text = arena_own(
      arena, g_regex_replace_literal(folder, output, -1, 0, WILDCARD, 0, nullptr), g_free);
  while (*text) {
    int length = (int)strcspn(text, "\n");
    g_ptr_array_add(printing,
                    arena_format(arena, "%c%s%.*s", mark, length ? " " : "", length, text));
    text += length + (text[length] == '\n');
  }
}

static bool matches(const char *expected, const char *actual) {
  const char *wildcard = strstr(expected, WILDCARD);
  if (!wildcard)
    return g_str_equal(expected, actual);
  size_t length = (size_t)(wildcard - expected);
  if (strncmp(expected, actual, length) != 0)
    return false;
  for (actual += length; !matches(wildcard + strlen(WILDCARD), actual); actual++)
    if (!*actual)
      return false;
  return true;
}

static void check_claims(const Workspace *workspace, const char *claims, const char *json) {
  workspace_write(workspace, ".output", json);
  workspace_write(workspace, ".claims",
                  arena_format(workspace->arena, "include \"claims\"; input | empty%s", claims));
  Outcome outcome = workspace_shell(workspace, "exec jq -nr -L tests/support -f .claims .output");
  if (outcome.status != 0 || *outcome.out) {
    g_printerr("%s: %s%s", g_test_get_path(), outcome.out, outcome.err);
    g_test_fail();
  }
}

/* Appends the step as it turned out, keeping the lines that still match. False if it skips. */
static bool run_step(const Workspace *workspace, const Step *step, GString *actual) {
  Outcome outcome = workspace_shell(workspace, step->command);
  if (outcome.status == STATUS_SKIP) {
    g_test_skip(g_strchomp(arena_text(workspace->arena, outcome.out)));
    return false;
  }
  g_autoptr(GPtrArray) printing = g_ptr_array_new();
  if (*step->claims)
    check_claims(workspace, step->claims, outcome.out);
  else
    add_lines(workspace->arena, printing, '|', outcome.out);
  add_lines(workspace->arena, printing, '!', outcome.err);
  if (outcome.status != 0)
    g_ptr_array_add(printing, arena_format(workspace->arena, "exit %d", outcome.status));

  g_string_append_printf(actual, "$ %s\n", step->command);
  for (size_t k = 0; k < printing->len; k++) {
    bool kept = k < step->printing->len && matches(step->printing->pdata[k], printing->pdata[k]);
    g_string_append_printf(actual, "%s\n", (char *)(kept ? step->printing : printing)->pdata[k]);
  }
  g_string_append(actual, step->rest);
  return true;
}

/* The text of a case as it turned out, or null if it is skipped. */
static const char *run_steps(const Workspace *workspace, const char *text) {
  g_auto(GStrv) lines = g_strsplit(g_strchomp(arena_text(workspace->arena, text)), "\n", -1);
  g_autoptr(GString) actual = g_string_new(nullptr);
  size_t at = 0;
  for (; lines[at] && *lines[at] != '$'; at++)
    if (*lines[at] == '#' || !*lines[at])
      g_string_append_printf(actual, "%s\n", lines[at]);
  g_assert_nonnull(lines[at]);
  while (lines[at]) {
    Step step = take_step(workspace->arena, lines, &at);
    g_autoptr(GPtrArray) printing = step.printing;
    if (!run_step(workspace, &step, actual))
      return nullptr;
  }
  return arena_text(workspace->arena, actual->str);
}

static const char *stem_of(Arena *arena, const char *name) {
  return arena_format(arena, "%.*s", (int)strcspn(name, "."), name);
}

/* Copies the files of the folder, but for those named after another case. */
static void copy_files(const Workspace *workspace, const char *folder, const char *name) {
  Arena *arena = workspace->arena;
  g_autoptr(GDir) files = g_dir_open(folder, 0, nullptr);
  for (const char *file; (file = g_dir_read_name(files));) {
    const char *stem = stem_of(arena, file);
    if (!g_str_equal(stem, name) &&
        g_file_test(arena_format(arena, "%s/%s%s", folder, stem, SUFFIX), G_FILE_TEST_EXISTS))
      continue;
    g_autofree char *bytes = nullptr;
    size_t length = 0;
    if (g_file_get_contents(arena_format(arena, "%s/%s", folder, file), &bytes, &length, nullptr))
      g_assert_true(g_file_set_contents_full(arena_format(arena, "%s/%s", workspace->folder, file),
                                             bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                             nullptr));
  }
}

static void test_case(gconstpointer path) {
  g_autoptr(Workspace) workspace = workspace_new();
  Arena *arena = workspace->arena;
  g_autofree char *folder = g_path_get_dirname(path), *file = g_path_get_basename(path);
  const char *name = stem_of(arena, file);
  copy_files(workspace, folder, name);
  const char *expected = workspace_read(workspace, file);
  const char *actual =
      run_steps(workspace, *expected ? expected : arena_format(arena, "$ mla run %s.mla", name));
  if (!actual || g_str_equal(actual, expected))
    return;
  if (g_getenv("MLA_REWRITE_CASES")) {
    g_assert_true(g_file_set_contents(path, actual, -1, nullptr));
    return;
  }
  workspace_write(workspace, ".actual", actual);
  g_printerr("%s", workspace_shell(workspace, arena_format(arena, "diff -u %s .actual", file)).out);
  g_test_fail();
}

/* `title` is the folder's path from tests/. */
static void add_cases(const char *title) {
  g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "tests", title, nullptr);
  g_autoptr(GDir) entries = g_dir_open(folder, 0, nullptr);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *inner = g_strconcat(title, "/", name, nullptr);
    if (g_str_has_suffix(name, SUFFIX)) {
      inner[strlen(inner) - strlen(SUFFIX)] = '\0';
      g_test_add_data_func_full(inner, g_build_filename(folder, name, nullptr), test_case, g_free);
    } else {
      add_cases(inner);
    }
  }
}

int main(int count, char **arguments) {
  g_autofree char *program = g_canonicalize_filename(arguments[0], nullptr);
  g_autofree char *folder = g_path_get_dirname(program);
  g_test_init(&count, &arguments, nullptr);
  g_test_set_nonfatal_assertions();
  add_cases(strrchr(folder, '/'));
  return g_test_run();
}
