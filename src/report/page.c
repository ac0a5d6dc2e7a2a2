#include "report/page.h"

#include <string.h>

void print_wrapped(const Page *page, int indent, const char *text) {
  g_auto(GStrv) words = g_strsplit(printable(page->arena, text), " ", -1);
  int column = 0;
  for (char **word = words; *word; word++) {
    if (column && column + 1 + (int)strlen(*word) > LINE_WIDTH) {
      fputc('\n', page->out);
      column = 0;
    }
    column += fprintf(page->out, "%*s%s", column ? 1 : indent, "", *word);
  }
  fputc('\n', page->out);
}

const char *interval(Arena *arena, double low, double high, int digits) {
  return low < high ? arena_format(arena, "%s to %s", figure(arena, low, digits),
                                   figure(arena, high, digits))
                    : "-";
}

const char *study_title(Arena *arena, const char *topic, const Study *study) {
  return arena_format(arena, "%s%s%s%s%s", topic ? topic : "", topic ? " of " : "", study->subject,
                      study->given     ? ", by its "
                      : study->assumed ? ", by the "
                                       : " on ",
                      study->assumed ? "assumptions" : study->input);
}

const char *formula_with_error(Arena *arena, const Formula *formula) {
  const char *text = formula_text(arena, formula);
  return formula->error ? arena_format(arena, "%s + O(%s)", text, expr_text(arena, formula->error))
                        : text;
}

const char *uncosted_note(Arena *arena, const CostResult *cost) {
  g_autofree char *names = g_strjoinv(", ", (char **)cost->uncosted);
  return *names ? arena_format(arena, "This leaves out the work done inside: %s.", names) : nullptr;
}

const char *frequency_caveat(Arena *arena, const Study *study, const Formula *frequency) {
  const Training *training = study->training;
  if (frequency->status != FORMULA_UNRESOLVED)
    return frequency->misfits ? "misfits" : nullptr;
  return frequency->term_count ? arena_format(arena, "up to n = %" G_GINT64_FORMAT,
                                              training->cells[training->cell_count - 1]->n)
                               : "unresolved";
}
