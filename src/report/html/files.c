/* Where a page and its plots go. Only what mla wrote is ever replaced. */
#include "base/file.h"
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/sections/sections.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define SIGNATURE "<!-- Made by mla. -->\n"
static const char page_start[] = "<!DOCTYPE html>\n" SIGNATURE, plot_start[] = SIGNATURE;

static const char *file_problem(const char *path, const char *start) {
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return nullptr;
  char found[sizeof page_start] = "";
  FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : nullptr;
  bool is_ours = file && (fread(found, 1, strlen(start), file) == 0 || g_str_equal(found, start));
  if (file)
    fclose(file);
  return is_ours ? nullptr : "it exists and is no report of mla's, so it is left alone";
}

static const char *folder_problem(const char *folder) {
  g_autofree char *inside = g_strconcat(folder, "/.", nullptr);
  return access(inside, W_OK | X_OK) == 0 ? nullptr : g_strerror(errno);
}

/* Whether a file or folder of that name could be made. */
static const char *place_problem(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  if (!*path)
    return "the name is empty";
  return access(path, F_OK) != 0 && errno != ENOENT ? g_strerror(errno) : folder_problem(folder);
}

static bool complain(Diagnostics *diagnostics, const char *path, const char *problem) {
  if (problem)
    diagnose_error(diagnostics, NO_SPAN, "cannot write '%s': %s", path, problem);
  return problem != nullptr;
}

void html_check_targets(const HtmlTargets *targets, Diagnostics *diagnostics) {
  const char *page = targets->page, *folder = targets->plot_folder;
  if (page && !complain(diagnostics, page, place_problem(page)))
    complain(diagnostics, page, file_problem(page, page_start));
  if (!folder)
    return;
  g_autofree char *plain = *folder ? g_canonicalize_filename(folder, nullptr) : g_strdup("");
  complain(diagnostics, folder,
           g_file_test(plain, G_FILE_TEST_EXISTS) ? folder_problem(plain) : place_problem(plain));
}

static bool save(const char *path, const char *start, const char *rest, Diagnostics *diagnostics) {
  if (complain(diagnostics, path, file_problem(path, start)))
    return false;
  g_autofree char *text = g_strconcat(start, rest, nullptr);
  return !complain(diagnostics, path, file_replace(path, text, strlen(text)));
}

/* Only letters and digits of the title reach the name, so it cannot lead out of the folder. */
static char *plot_name(Arena *arena, const char *title, GHashTable *taken) {
  constexpr int NAME_LIMIT = 100;
  g_autoptr(GString) stem = g_string_new(nullptr);
  for (const char *at = title; *at && stem->len < NAME_LIMIT; at++)
    if (g_ascii_isalnum(*at))
      g_string_append_printf(stem, "%s%c", stem->len && !g_ascii_isalnum(at[-1]) ? "-" : "",
                             g_ascii_tolower(*at));
  char *name = arena_format(arena, "%s.svg", stem->str);
  for (int copy = 2; !g_hash_table_add(taken, name); copy++)
    name = arena_format(arena, "%s_%d.svg", stem->str, copy);
  return name;
}

static void save_plots(Arena *arena, const HtmlPage *page, const char *folder,
                       Diagnostics *diagnostics) {
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  bool sound = !complain(diagnostics, folder,
                         g_mkdir_with_parents(folder, 0777) ? g_strerror(errno) : nullptr);
  for (size_t k = 0; sound && k < page->drawing_count; k++) {
    const Drawing *drawing = &page->drawings[k];
    g_autofree char *path =
        g_build_filename(folder, plot_name(arena, drawing->title, taken), nullptr);
    g_autoptr(GString) text = g_string_new(nullptr);
    drawing_write(text, drawing, true);
    sound = save(path, plot_start, text->str, diagnostics);
  }
}

void html_save(const HtmlTargets *targets, const Results *results, Diagnostics *diagnostics) {
  g_autoptr(Arena) scratch = arena_new();
  HtmlPage page = html_page(document_of(scratch, results, details_with_page(results->details)));
  if (targets->page)
    save(targets->page, page_start, page.text, diagnostics);
  if (targets->plot_folder)
    save_plots(scratch, &page, targets->plot_folder, diagnostics);
}
