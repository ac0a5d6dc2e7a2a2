#include "front/native/flags.h"

#include <dlfcn.h>
#include <string.h>

/* Each takes a value, joined to it or as the next word. The first five take a path. */
static const char *const valued[] = {"-I",       "-L", "-isystem", "-iquote",
                                     "-include", "-D", "-U",       "-l"};
constexpr int PATH_FLAGS = 5;

static const char passed[] = "^(-std=.*|-ansi|-w|-pedantic(-errors)?|-W[a-z][a-z0-9=+#-]*|"
                             "-m(arch=.*|(no-)?(avx|sse|ssse|bmi|fma|popcnt|lzcnt|aes|pclmul).*)|"
                             "-f(no-)?(wrapv|strict-aliasing|(un)?signed-char|fast-math|math-errno|"
                             "exceptions|rtti|builtin|common|gnu89-inline|ms-extensions))$";
/* mla decides these itself, and these libraries are always there. */
static const char ignored[] =
    "^(-O.*|-g.*|-c|-pipe|-pthread|-f(PIC|pic|PIE|pie)|-l(m|c|rt|dl|pthread|"
    "stdc\\+\\+))$";

static GPtrArray *list_new(Arena *arena) {
  return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

/* Returns the number of words that the flag takes up, or 0 if it is refused. */
static size_t take_flag(CompilerFlags *flags, Arena *arena, char *const *words, Span place) {
  if (g_regex_match_simple(ignored, *words, 0, 0))
    return 1;
  if (g_regex_match_simple(passed, *words, 0, 0)) {
    g_ptr_array_add(flags->compiler, arena_text(arena, *words));
    return 1;
  }
  for (size_t k = 0; k < G_N_ELEMENTS(valued); k++) {
    bool stands_alone = g_str_equal(*words, valued[k]);
    if (!g_str_has_prefix(*words, valued[k]) || (stands_alone && !words[1]))
      continue;
    const char *value = stands_alone ? words[1] : *words + strlen(valued[k]);
    /* Clang would read further flags from the file after an @, or take this for another flag. */
    if (*value == '@' || *value == '-')
      return 0;
    char *copy = k < PATH_FLAGS ? span_resolve_path(arena, place, value) : arena_text(arena, value);
    if (valued[k][1] == 'l' || valued[k][1] == 'L')
      g_ptr_array_add(valued[k][1] == 'l' ? flags->libraries : flags->library_folders, copy);
    else
      g_ptr_array_add(flags->compiler,
                      arena_format(arena, "%s%s%s", valued[k],
                                   k < PATH_FLAGS && !g_path_is_absolute(copy) ? "./" : "", copy));
    return 1 + stands_alone;
  }
  return 0;
}

const CompilerFlags *flags_parse(Arena *arena, const IrOptions *options, Diagnostics *diagnostics) {
  CompilerFlags *flags = ARENA_NEW(arena, CompilerFlags);
  *flags = (CompilerFlags){list_new(arena), list_new(arena), list_new(arena)};
  g_auto(GStrv) words = nullptr;
  g_autoptr(GError) error = nullptr;
  if (options->flags && !g_shell_parse_argv(options->flags, nullptr, &words, &error) &&
      error->code != G_SHELL_ERROR_EMPTY_STRING) {
    diagnose_error(diagnostics, options->flags_span, "a quote in these flags is not closed");
    return nullptr;
  }
  for (size_t at = 0, taken = 0; words && words[at]; at += taken) {
    taken = take_flag(flags, arena, words + at, options->flags_span);
    if (!taken) {
      diagnose_error(diagnostics, options->flags_span,
                     "the flag '%s' is not allowed; these are: -I, -D, -U, -include, -std, -W, -l, "
                     "-L, and the -f and -m flags that change the meaning of code",
                     words[at]);
      return nullptr;
    }
  }
  return flags;
}

static bool load_library(const CompilerFlags *flags, const char *name) {
  g_autofree char *file = g_strdup_printf("lib%s.so", name);
  for (guint k = 0; k < flags->library_folders->len; k++) {
    g_autofree char *path = g_build_filename(flags->library_folders->pdata[k], file, nullptr);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  }
  return dlopen(file, RTLD_NOW | RTLD_GLOBAL);
}

bool flags_load_libraries(const CompilerFlags *flags, Span place, Diagnostics *diagnostics) {
  for (guint k = 0; k < flags->libraries->len; k++)
    if (!load_library(flags, flags->libraries->pdata[k])) {
      diagnose_error(diagnostics, place, "cannot load a library: %s", dlerror());
      return false;
    }
  return true;
}
