/* files(PATTERN): one input in each file, as its bytes. */
#include "input/data/data.h"
#include "input/data/sheet.h"
#include "input/input.h"

#include <glob.h>
#include <string.h>

static int compare_paths(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The spec's own folder is no part of the pattern. */
GPtrArray *data_matching_files(const char *path, const char *pattern) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  if (!strpbrk(pattern, "*?[") || g_file_test(path, G_FILE_TEST_EXISTS)) {
    g_ptr_array_add(paths, g_strdup(path));
    return paths;
  }
  g_autoptr(GString) escaped = g_string_new(nullptr);
  for (const char *at = path; *at; at++) {
    if (strchr("*?[\\", *at) && strlen(at) > strlen(pattern))
      g_string_append_c(escaped, '\\');
    g_string_append_c(escaped, *at);
  }
  glob_t found = {};
  glob(escaped->str, GLOB_NOSORT, nullptr, &found);
  for (size_t k = 0; k < found.gl_pathc; k++)
    if (!g_file_test(found.gl_pathv[k], G_FILE_TEST_IS_DIR))
      g_ptr_array_add(paths, g_strdup(found.gl_pathv[k]));
  globfree(&found);
  g_ptr_array_sort(paths, compare_paths);
  return paths;
}

static bool append_file(GString *bytes, const char *path, Span mention, Diagnostics *diagnostics) {
  g_autoptr(GError) error = nullptr;
  g_autoptr(GMappedFile) file =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, &error) : nullptr;
  size_t length = file ? g_mapped_file_get_length(file) : 0;
  if (!file && g_file_test(path, G_FILE_TEST_IS_DIR))
    diagnose_error(diagnostics, mention, "'%s' is a folder; for its files, add /* to its name",
                   path);
  else if (!file)
    diagnose_error(diagnostics, mention, "cannot read '%s': %s", path,
                   error ? error->message : "there is no such file");
  else if (length > INPUT_LENGTH_LIMIT || bytes->len + length > SHEET_SIZE_LIMIT)
    diagnose_error(diagnostics, mention,
                   "'%s' passes the limit of 100 MB for a file, or of 2 GB for all", path);
  else
    return length == 0 ||
           g_string_append_len(bytes, g_mapped_file_get_contents(file), (gssize)length);
  return false;
}

/* An empty file is left out, as sizes start at 1. */
bool data_read_files(Data *data, Arena *arena, const Expr *expr, Diagnostics *diagnostics) {
  const Expr *pattern = expr->args[0];
  const char *path = span_resolve_path(arena, pattern->span, pattern->text);
  g_autoptr(GPtrArray) paths = data_matching_files(path, pattern->text);
  GString *bytes = g_string_new(nullptr);
  size_t *starts = ARENA_ARRAY(arena, size_t, paths->len + 1);
  const char **kept = ARENA_ARRAY(arena, const char *, paths->len);
  bool sound = true;
  for (guint k = 0; sound && k < paths->len; k++) {
    sound = append_file(bytes, paths->pdata[k], pattern->span, diagnostics);
    if (bytes->len > starts[data->row_count]) {
      kept[data->row_count] = arena_text(arena, paths->pdata[k]);
      starts[++data->row_count] = bytes->len;
    }
  }
  data->count = bytes->len;
  data->row_starts = starts;
  data->paths = kept;
  data->bytes = (const unsigned char *)arena_take_string(arena, bytes);
  if (sound && data->count == 0)
    diagnose_error(diagnostics, pattern->span,
                   paths->len ? "all files that match '%s' are empty" : "no file matches '%s'",
                   path);
  return sound && data->count;
}
