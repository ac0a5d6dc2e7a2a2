#include "base/source.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>

Source *source_new(Arena *arena, const char *path, const char *text) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (g_str_has_prefix(text, byte_order_mark))
    text += strlen(byte_order_mark);
  /* A stray byte in a comment does no harm; anywhere else its replacement is an error. */
  char *clean = arena_own(arena, g_utf8_make_valid(text, -1), g_free);
  size_t length = 0;
  for (const char *at = clean; *at; at++)
    if (at[0] != '\r' || at[1] != '\n')
      clean[length++] = (char)(*at == '\r' ? '\n' : *at);
  clean[length] = '\0';

  Source *source = ARENA_NEW(arena, Source);
  *source = (Source){arena_text(arena, path), clean, length, 0};
  return source;
}

bool source_decode(char **bytes, size_t *length) {
  if (g_str_has_prefix(*bytes, "\xff\xfe") || g_str_has_prefix(*bytes, "\xfe\xff")) {
    g_autofree char *wide = *bytes;
    *bytes = g_convert(wide, (gssize)*length, "UTF-8", "UTF-16", nullptr, length, nullptr);
  }
  return *bytes && !memchr(*bytes, '\0', *length);
}

const Source *source_read(Arena *arena, const char *path, const char **problem) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    *problem = g_strerror(errno);
    return nullptr;
  }
  GString *content = g_string_new(nullptr);
  file_read_rest(content, file, SOURCE_SIZE_LIMIT);
  size_t length = content->len;
  g_autofree char *bytes = g_string_free(content, FALSE);
  *problem = nullptr;
  if (ferror(file))
    *problem = g_strerror(errno);
  else if (length > SOURCE_SIZE_LIMIT)
    *problem = arena_format(arena, "it is longer than the limit of %d MB", SOURCE_SIZE_LIMIT >> 20);
  else if (!source_decode(&bytes, &length))
    *problem = "it has NUL bytes or broken characters, so it is not UTF-8 text";
  fclose(file);
  return *problem ? nullptr : source_new(arena, path, bytes);
}

Span source_whole(const Source *source) { return (Span){source, 0, source->length}; }

Position span_position(Span span) {
  const char *text = span.source->text;
  size_t line = span.source->lines_before + 1, line_start = 0;
  for (size_t at = 0; at < span.start; at++)
    if (text[at] == '\n') {
      line++;
      line_start = at + 1;
    }
  glong before = g_utf8_strlen(text + line_start, (gssize)(span.start - line_start));
  return (Position){line, (size_t)before + 1};
}

Span span_join(Span first, Span last) { return (Span){first.source, first.start, last.end}; }

Span span_line(Span span, size_t number) {
  const char *text = span.source->text;
  size_t start = span.start;
  for (; number > 1 && start < span.end; start++)
    number -= text[start] == '\n';
  size_t end = start + strcspn(text + start, "\n");
  return (Span){span.source, start, MIN(end, span.end)};
}

char *span_text(Arena *arena, Span span) {
  return arena_own(arena, g_strndup(span.source->text + span.start, span.end - span.start), g_free);
}

char *span_resolve_path(Arena *arena, Span span, const char *path) {
  g_autofree char *folder = g_path_get_dirname(span.source ? span.source->path : ".");
  if (g_path_is_absolute(path) || g_str_equal(folder, "."))
    return arena_text(arena, path);
  return arena_own(arena, g_build_filename(folder, path, nullptr), g_free);
}
