/* What the parts of the page share. Texts that are passed in are plain, never markup. */
#ifndef MLA_REPORT_HTML_DOCUMENT_H
#define MLA_REPORT_HTML_DOCUMENT_H

#include "report/html/plot.h"
#include "report/page.h"

constexpr int DOCUMENT_BYTE_LIMIT = 3000000; /* past it, only answers are added */
constexpr int DOCUMENT_SIZE_LIMIT = 64;      /* sizes in a plot or a table */

typedef struct {
  GString *out;
  Arena *arena;
  const Results *results;
  Drawing *drawings; /* all that were shown */
  size_t drawing_count;
} Document;

static inline bool document_is_full(const Document *document) {
  return document->out->len > DOCUMENT_BYTE_LIMIT;
}

/* Whether an item is among DOCUMENT_SIZE_LIMIT even picks, which include the first and last. */
bool is_picked(size_t index, size_t count);

/* A part that unfolds. If nothing was written since it was opened, closing takes it away. */
typedef struct {
  size_t start, inside;
  const char *end;
} Fold;

Fold fold_open(Document *document, const char *summary);
/* The same for a grid of figures. */
Fold gallery_open(Document *document);
void fold_close(Document *document, Fold fold);

/* These four write nothing for null, an empty drawing, or a table of headings alone. */
void write_note(Document *document, const char *text);
void write_drawing(Document *document, Drawing drawing, const char *caption);
void write_plot(Document *document, const Plot *plot, const char *caption);
void write_table(Document *document, const Table *table);

/* Collects what the text report's functions print to `page`, and shows it as it is. */
typedef struct {
  Page page;
  char *text;
  size_t length;
} Quote;

void quote_open(const Document *document, Quote *quote);
void quote_close(Document *document, Quote *quote);

/* Figures, each within a gallery. */
void plot_cost(Document *document, const Study *study, const CostResult *cost);
void plot_comparison(Document *document, const Comparison *comparison);
/* The study has cells. */
void plot_probability(Document *document, const Study *study, const ProbabilityResult *result);
void plot_outlines(Document *document, const Study *study);
void plot_specimen(Document *document, const Study *study);
void draw_parse_tree(Document *document, const Study *study);

/* A term and its description, within a <dl>. */
void write_formula(Document *document, const char *label, const Formula *formula);
void write_study(Document *document, const Study *study);
void write_page(Document *document);

#endif
