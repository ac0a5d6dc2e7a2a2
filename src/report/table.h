/* Text in columns, and figures as a reader wants them. */
#ifndef MLA_REPORT_TABLE_H
#define MLA_REPORT_TABLE_H

#include "expr/expr.h"

typedef struct {
  Arena *arena;
  const char *alignments; /* a letter for each column: l or r */
  const char **cells;     /* row by row */
  size_t count;
} Table;

/* Takes one text for each column. */
void table_add_row(Table *table, const char *const *cells);
void table_print(FILE *out, const Table *table, int indent);

/* With that many significant digits, or more if it is whole and not huge; "-" if there is none. */
const char *figure(Arena *arena, double value, int digits);
const char *whole_figure(Arena *arena, uint64_t value);
/* null stays null. */
const char *rational_text(Arena *arena, mpq_srcptr value);
/* A user's text, with nothing in it that a terminal would act on. */
const char *printable(Arena *arena, const char *text);

#endif
