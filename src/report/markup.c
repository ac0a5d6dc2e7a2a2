#include "report/markup.h"

#include <string.h>

void markup(GString *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_autofree char *valid = g_utf8_make_valid(escaped, -1);
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    /* GLib writes a control character as such a reference, which XML forbids all the same. */
    bool is_control = strncmp(at, "&#x", 3) == 0;
    at = is_control ? strchr(at, ';') : at;
    g_string_append_unichar(out, is_control || (character | 1) == 0xffff ? 0xfffd : character);
  }
}

const char *shortened(Arena *arena, const char *text, size_t most) {
  const char *valid = arena_own(arena, g_utf8_make_valid(text, -1), g_free);
  if (g_utf8_strlen(valid, -1) <= (glong)most)
    return valid;
  return arena_format(arena, "%.*s…",
                      (int)(g_utf8_offset_to_pointer(valid, (glong)most - 1) - valid), valid);
}
