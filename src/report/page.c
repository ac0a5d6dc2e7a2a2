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

const char *study_heading(Arena *arena, const char *topic, const Study *study) {
  return study->given
             ? arena_format(arena, "%s of %s, by its given probabilities", topic, study->subject)
         : study->assumed
             ? arena_format(arena, "%s of %s, by the assumptions", topic, study->subject)
             : arena_format(arena, "%s of %s on %s", topic, study->subject, study->input);
}
