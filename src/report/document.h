/* A report before it has a format: a tree of sections, sentences, tables and plots. What is added
 * here appears in the text, the LaTeX and the page alike.
 *
 *   DocumentPart *section = SECTION(study, "hot lines at n = ", n);
 *   DocumentPart *table = TABLE(section, "rl", "line", "mean count");
 *   ROW(table, line->number, formula_expr(arena, line->frequency));
 *
 * The macros take what PROSE takes: texts, integers, expressions and prose. All text is plain, and
 * each format escapes it. A document borrows its texts and expressions. */
#ifndef MLA_REPORT_DOCUMENT_H
#define MLA_REPORT_DOCUMENT_H

#include "expr/prose.h"
#include "report/plot/plot.h"

typedef enum : uint8_t {
  PART_DOCUMENT, /* only the page shows its title, and that of a study */
  PART_STUDY,    /* the sections on one subject and input */
  /* A section that the page shows first, but for its own sections, which stay with the study. */
  PART_ANSWER,
  PART_SECTION, /* without a title, it only sets its parts off */
  PART_TOPIC,   /* a small heading, right above its parts */
  PART_FIELD,   /* a label and a value; its parts are notes on the value */
  PART_PARAGRAPH,
  PART_NOTE,    /* a remark on what comes before it */
  PART_DISPLAY, /* a formula on a line of its own */
  PART_LISTING, /* lines of code */
  PART_TABLE,
  PART_ROW,
  PART_GALLERY, /* only the page shows plots */
  PART_PLOT,
} DocumentPartKind;

typedef struct DocumentPart DocumentPart;
struct DocumentPart {
  Arena *arena;
  DocumentPartKind kind;
  /* The title, sentence, value or caption. Its parts are a row's cells, or a table's headings,
   * which may be one empty text. */
  Prose text;
  Prose label;            /* PART_FIELD */
  const char *alignments; /* PART_TABLE: l or r for each column */
  Drawing drawing;        /* PART_PLOT */
  DocumentPart **parts;
  size_t count;
};

DocumentPart *document_new(Arena *arena, Prose title);

/* Each returns the new part. An empty sentence is left out. */
#define STUDY(parent, ...) document_add(parent, PART_STUDY, PROSE_LIST(__VA_ARGS__))
#define ANSWER(parent, ...) document_add(parent, PART_ANSWER, PROSE_LIST(__VA_ARGS__))
#define SECTION(parent, ...) document_add(parent, PART_SECTION, PROSE_LIST(__VA_ARGS__))
#define TOPIC(parent, ...) document_add(parent, PART_TOPIC, PROSE_LIST(__VA_ARGS__))
#define PARAGRAPH(parent, ...) document_add(parent, PART_PARAGRAPH, PROSE_LIST(__VA_ARGS__))
#define NOTE(parent, ...) document_add(parent, PART_NOTE, PROSE_LIST(__VA_ARGS__))
#define DISPLAY(parent, ...) document_add(parent, PART_DISPLAY, PROSE_LIST(__VA_ARGS__))
#define LISTING(parent, text) document_add(parent, PART_LISTING, PROSE_LIST(text))
#define GALLERY(parent) document_add(parent, PART_GALLERY, PROSE_LIST(""))
#define FIELD(parent, label, ...)                                                                  \
  document_add_field(parent, PROSE_OF(label), PROSE_LIST(__VA_ARGS__))
/* Each further argument is one heading, or one cell. */
#define TABLE(parent, alignments, ...)                                                             \
  document_add_table(parent, alignments, PROSE_LIST(__VA_ARGS__))
#define ROW(table, ...) document_add(table, PART_ROW, PROSE_LIST(__VA_ARGS__))

/* The texts are lists of parts, which these copy. */
DocumentPart *document_add(DocumentPart *parent, DocumentPartKind kind, Prose text);
DocumentPart *document_add_field(DocumentPart *parent, Prose label, Prose value);
DocumentPart *document_add_table(DocumentPart *parent, const char *alignments, Prose headings);

/* These add nothing if there is nothing to draw. */
void gallery_add_plot(DocumentPart *gallery, const Plot *plot, const char *caption);
void gallery_add_drawing(DocumentPart *gallery, Drawing drawing, const char *caption);

/* A table's rows as lists of cells, with the headings first if it has any. */
typedef struct {
  Prose *rows;
  size_t row_count, column_count;
  bool has_headings;
} TableCells;

TableCells table_cells(const DocumentPart *table);

#endif
