/* Source texts, and places in them. Any stage can point at source by keeping a Span. */
#ifndef MLA_BASE_SOURCE_H
#define MLA_BASE_SOURCE_H

#include "base/arena.h"

#include <stdint.h>

constexpr int SOURCE_SIZE_LIMIT = 16 << 20;

/* `text` is valid UTF-8 with a closing NUL, no byte-order mark, and "\n" at every line end. */
typedef struct {
  const char *path;
  const char *text;
  size_t length;
  size_t lines_before; /* if it is only a piece of its file */
} Source;

/* Bytes [start, end) of a source. Without a source it is no place at all. */
typedef struct {
  const Source *source;
  size_t start, end;
} Span;

#define NO_SPAN ((Span){nullptr, 0, 0})

/* Both count from 1; the column counts characters. */
typedef struct {
  size_t line, column;
} Position;

/* Copies and cleans `text`. `path` only names it. */
Source *source_new(Arena *arena, const char *path, const char *text);
/* Replaces UTF-16 that has a byte-order mark by UTF-8. `*bytes` is from g_malloc, and has a closing
 * NUL. Returns whether it is text. */
bool source_decode(char **bytes, size_t *length);
/* Returns null, with the reason in `*problem`, if the file is unreadable, too long or no text. */
const Source *source_read(Arena *arena, const char *path, const char **problem);
Span source_whole(const Source *source);

Position span_position(Span span);
Span span_join(Span first, Span last);
/* Line `number` (from 1) of the text within `span`, or an empty span at its end. */
Span span_line(Span span, size_t number);
char *span_text(Arena *arena, Span span);
/* Resolves `path` against the folder of the file that holds `span`. */
char *span_resolve_path(Arena *arena, Span span, const char *path);

#endif
