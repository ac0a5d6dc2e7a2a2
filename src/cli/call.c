/* Options and their values. */
#include "base/spelling.h"
#include "cli/command.h"

static void free_text(void *place) { g_free(*(char **)place); }
static void free_texts(void *place) { g_strfreev(*(char ***)place); }

/* The options' values are kept in the arena's memory, and freed with it. */
void call_add_options(Call *call, const GOptionEntry *entries) {
  g_option_context_add_main_entries(call->options, entries, nullptr);
  for (const GOptionEntry *entry = entries; entry->long_name; entry++)
    if (entry->arg != G_OPTION_ARG_NONE)
      arena_own(call->arena, entry->arg_data,
                entry->arg == G_OPTION_ARG_FILENAME_ARRAY ? free_texts : free_text);
}

char **call_parse_files(Call *call, const char *what, size_t most) {
  g_autoptr(GError) error = nullptr;
  const char *command = arena_text(call->arena, call->arguments[0]);
  if (!g_option_context_parse_strv(call->options, &call->arguments, &error)) {
    diagnose_error(call->diagnostics, NO_SPAN, "%s; see 'mla %s --help'", error->message, command);
    return nullptr;
  }
  char **files = call->arguments + 1;
  files += g_strcmp0(*files, "--") == 0;
  if (*files && g_strv_length(files) <= most)
    return files;
  diagnose_error(call->diagnostics, NO_SPAN, "'mla %s' takes one %s; see 'mla %s --help'", command,
                 what, command);
  return nullptr;
}

const char *call_parse(Call *call, const char *what) {
  char **files = call_parse_files(call, what, 1);
  return files ? *files : nullptr;
}

int call_choose(const Call *call, const char *option, const char *word,
                const char *const *choices) {
  Spelling spelling = spelling_start(word);
  for (int k = 0; choices[k]; k++) {
    if (g_str_equal(word, choices[k]))
      return k;
    spelling_offer(&spelling, choices[k]);
  }
  g_autofree char *all = g_strjoinv(", ", (char **)choices);
  diagnose_error(call->diagnostics, NO_SPAN, "%s takes one of %s, not '%s'%s", option, all, word,
                 spelling.hint);
  return -1;
}

void call_number(const Call *call, const char *option, const char *text, uint64_t least,
                 uint64_t most, uint64_t *value) {
  guint64 number = *value;
  if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &number, nullptr))
    diagnose_error(call->diagnostics, NO_SPAN,
                   "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                   ", not '%s'",
                   option, least, most, text);
  *value = number;
}
