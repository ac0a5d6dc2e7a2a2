/* A data file, split into fields by libcsv.
 *
 * Fields are numbered through the whole file. Places are not tracked, which would slow reading
 * down: a message finds its field by scanning again. */
#ifndef MLA_INPUT_DATA_SHEET_H
#define MLA_INPUT_DATA_SHEET_H

#include "base/diagnostics.h"

constexpr int SHEET_SIZE_LIMIT = 2000000000; /* bytes, for one column(...) or rows(...) */

typedef struct {
  Arena *arena; /* for what must outlive the sheet */
  Diagnostics *diagnostics;
  const char *path;
  char *text; /* with a closing NUL, no other, and no byte-order mark */
  size_t length;
  char separator; /* NUL if a line is one field */
} Sheet;

/* Returns null after reporting at `mention` why it cannot. */
[[nodiscard]] Sheet *sheet_read(Arena *arena, const char *path, Span mention,
                                Diagnostics *diagnostics);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Blanks a Markdown code fence around the text, and a first line such as Excel's "sep=;". Returns
 * the separator that this line declares, or NUL. */
char sheet_unwrap(Sheet *sheet);

/* To be embedded first in the struct that holds a reader's own state. */
typedef struct SheetReader SheetReader;
struct SheetReader {
  /* `text` has no white space around it, and is not NUL-terminated. */
  void (*on_field)(SheetReader *reader, const char *text, size_t length);
  void (*on_row)(SheetReader *reader);
  size_t field; /* the number of the field being read, or of the next */
  bool done;    /* set it to be called no more */
};

/* Returns false after reporting a misplaced quote. */
bool sheet_scan(const Sheet *sheet, SheetReader *reader);
/* For trying a separator out: any quote is put up with. */
void sheet_skim(const Sheet *sheet, SheetReader *reader);

Span sheet_locate(const Sheet *sheet, size_t field);
/* The place of the bytes [start, end). It counts the lines before them, so it is for one message.
 */
Span sheet_span(const Sheet *sheet, size_t start, size_t end);
/* The bytes of the white space or no-break space that starts a text, or 0. */
size_t sheet_blank_at(const char *text, size_t length);

#endif
