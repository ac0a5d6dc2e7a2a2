/* The fields that hold keys, as text, and their reading as numbers, dates or words. All cells are
 * read in one way, and none is dropped or guessed at. */
#ifndef MLA_INPUT_DATA_CELLS_H
#define MLA_INPUT_DATA_CELLS_H

#include "input/data/data.h"
#include "input/data/sheet.h"

#include <string.h>

typedef struct {
  size_t count, empty_count;
  char *pool; /* their texts, one after another, each with its NUL */
  size_t pool_length;
  GArray *sources;
  /* Cells are mostly `stride` fields apart, so only those that are not have their field noted. */
  GArray *landmarks;
  size_t stride, next_field;
  size_t bytes; /* of all the sheets */
  /* The decimal mark to assume where 1.234, or 1,234, could be read either way; 0 refuses. */
  char mark_if_point, mark_if_comma;
} Cells;

Cells *cells_new(size_t stride);
void cells_free(Cells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cells, cells_free)

/* Takes over the sheet that the next cells come from, and assumes the marks usual with its
 * separator. Together the sheets must be within SHEET_SIZE_LIMIT. */
void cells_add_sheet(Cells *cells, Sheet *sheet);
void cells_add(Cells *cells, const char *text, size_t length, size_t field);
const char *cells_last(const Cells *cells);
void cells_drop_last(Cells *cells);

static inline const char *cell_after(const char *text) { return text + strlen(text) + 1; }

/* These search, so they are for messages. */
const char *cells_text(const Cells *cells, size_t k);
size_t cells_field(const Cells *cells, size_t k);

/* Reports that cell k, which the message quotes first, has a problem. Returns false. */
bool cells_refuse(const Cells *cells, size_t k, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether the text looks like a number or a date, so that its letters would not give its order. */
bool cell_is_value(const char *text);
/* Whether it is one of the usual words for a missing value. */
bool cell_is_missing(const char *text);

/* Sets the keys of `data` from at least one cell, or reports why not. */
bool cells_interpret(const Cells *cells, Data *data, Arena *arena);

#endif
