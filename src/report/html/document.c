#include "report/html/document.h"

#include "report/html/mathml.h"

#include <stdlib.h>
#include <string.h>

constexpr int QUOTE_LINE_LIMIT = 200;
constexpr int QUOTE_WIDTH_LIMIT = 300;
constexpr int NATURAL_WIDTH = 460;

bool is_picked(size_t index, size_t count) {
  size_t steps = DOCUMENT_SIZE_LIMIT - 1;
  return index == 0 || index * steps / (count - 1) != (index - 1) * steps / (count - 1);
}

Fold fold_open(Document *document, const char *summary) {
  size_t start = document->out->len;
  markup(document->out, "<details><summary>%s</summary>\n", summary);
  return (Fold){start, document->out->len, "</details>\n"};
}

Fold gallery_open(Document *document) {
  size_t start = document->out->len;
  g_string_append(document->out, "<div class=\"plots\">\n");
  return (Fold){start, document->out->len, "</div>\n"};
}

void fold_close(Document *document, Fold fold) {
  if (document->out->len == fold.inside)
    g_string_truncate(document->out, fold.start);
  else
    g_string_append(document->out, fold.end);
}

void write_note(Document *document, const char *text) {
  if (text)
    markup(document->out, "<p class=\"note\">%s</p>\n", text);
}

void write_drawing(Document *document, Drawing drawing, const char *caption) {
  if (!drawing.body || document_is_full(document))
    return;
  *ARENA_PUSH(document->arena, document->drawings, document->drawing_count) = drawing;
  g_string_append(document->out,
                  drawing.width > NATURAL_WIDTH ? "<figure class=\"wide\">" : "<figure>");
  drawing_write(document->out, &drawing, false);
  markup(document->out, "<figcaption>%s</figcaption></figure>\n", caption);
}

void write_plot(Document *document, const Plot *plot, const char *caption) {
  write_drawing(document, plot_draw(document->arena, plot), caption);
}

void write_table(Document *document, const Table *table) {
  size_t columns = strlen(table->alignments);
  if (columns == 0 || table->count <= columns)
    return;
  g_string_append(document->out, "<div class=\"scroll\"><table>");
  for (size_t k = 0; k < table->count; k++) {
    const char *tag = k < columns ? "th" : "td";
    g_string_append_printf(document->out, "%s<%s%s>", k % columns ? "" : "\n<tr>", tag,
                           table->alignments[k % columns] == 'r' ? " class=\"r\"" : "");
    markup(document->out, "%s", table->cells[k]);
  }
  g_string_append(document->out, "</table></div>\n");
}

void quote_open(const Document *document, Quote *quote) {
  quote->page = (Page){.out = open_memstream(&quote->text, &quote->length),
                       .arena = document->arena,
                       .details = document->results->details};
}

void quote_close(Document *document, Quote *quote) {
  fclose(quote->page.out);
  g_auto(GStrv) lines = g_strsplit(g_strchomp(quote->text) + strspn(quote->text, "\n"), "\n", -1);
  free(quote->text);
  size_t count = g_strv_length(lines);
  g_string_append(document->out, count ? "<pre>" : "");
  for (size_t k = 0; k < MIN(count, QUOTE_LINE_LIMIT); k++)
    markup(document->out, "%s\n", shortened(document->arena, lines[k], QUOTE_WIDTH_LIMIT));
  g_string_append(document->out, count ? "</pre>\n" : "");
  if (count > QUOTE_LINE_LIMIT)
    write_note(document, arena_format(document->arena, "%zu more lines are left out.",
                                      count - QUOTE_LINE_LIMIT));
}

void write_formula(Document *document, const char *label, const Formula *formula) {
  Arena *arena = document->arena;
  markup(document->out, "<dt>%s<dd><div class=\"formula\">", label);
  if (formula->status != FORMULA_UNRESOLVED)
    mathml_write(document->out, formula_with_error(arena, formula));
  bool is_doubtful = formula->misfits || formula->status == FORMULA_UNRESOLVED;
  markup(document->out, " <span class=\"tag %s\">%s%s</span></div>",
         is_doubtful                                               ? "c1"
         : formula->status == FORMULA_EXACT && !formula->is_frozen ? "c2"
                                                                   : "c0",
         formula_standing(formula), formula->misfits ? ", but it misfits" : "");
  write_note(document, formula->reason);
  Quote quote;
  quote_open(document, &quote);
  print_constants(&quote.page, formula);
  quote_close(document, &quote);
}
