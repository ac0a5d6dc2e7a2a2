#include "tests/support/messages.h"

#include <string.h>

static void close_stream(void *stream) { fclose(stream); }

Diagnostics *messages_catch(Arena *arena) {
  FILE *stream = tmpfile();
  g_assert(stream);
  return diagnostics_new(arena, arena_own(arena, stream, close_stream));
}

const char *messages_text(Arena *arena, Diagnostics *diagnostics) {
  long length = ftell(diagnostics->stream);
  g_assert(length >= 0 && fseek(diagnostics->stream, 0, SEEK_SET) == 0);
  char *text = ARENA_ARRAY(arena, char, (size_t)length + 1);
  g_assert_cmpuint(fread(text, 1, (size_t)length, diagnostics->stream), ==, (size_t)length);
  return text;
}

void assert_contains_at(const char *file, int line, const char *text, const char *part) {
  if (!text || !strstr(text, part))
    g_error("%s:%d: expected \"%s\" in:\n%s", file, line, part, text ? text : "(nothing)");
}
