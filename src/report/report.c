#include "report/report.h"

#include "report/render.h"
#include "report/sections/sections.h"

/* What is printed is the same with and without a page. */
static const DocumentPart *printed_document(Arena *arena, const Results *results) {
  return document_of(arena, results, results->details & ~(unsigned)DETAIL_PAGE);
}

void report_text(FILE *out, const Results *results) {
  g_autoptr(Arena) scratch = arena_new();
  render_text(out, printed_document(scratch, results));
}

void report_latex(FILE *out, const Results *results) {
  g_autoptr(Arena) scratch = arena_new();
  render_latex(out, printed_document(scratch, results));
}
