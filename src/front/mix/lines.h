/* Splits MIXAL text into labels, operations and the rest, whatever its columns are. */
#ifndef MLA_FRONT_MIX_LINES_H
#define MLA_FRONT_MIX_LINES_H

#include "front/mix/program.h"

typedef struct {
  size_t number;
  Span label;     /* may be empty */
  Span operation; /* empty if the label stands alone */
  Span rest;      /* from the end of the operation to that of the line */
} MixSourceLine;

/* The lines up to END that are no comments. Those with an unknown operation are reported, and
 * only their labels are kept. */
[[nodiscard]] MixSourceLine *mix_split_lines(Arena *arena, Span code, size_t *count,
                                             Diagnostics *diagnostics);

/* Takes the next run of characters other than blanks from `*text`. It is empty at the end. */
Span mix_take_token(Span *text);
char *mix_capitals(Arena *arena, Span span);

static inline bool span_is_empty(Span span) { return span.start == span.end; }
static inline const char *span_chars(Span span) { return span.source->text + span.start; }

#endif
