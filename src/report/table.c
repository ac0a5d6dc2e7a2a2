#include "report/table.h"

#include "expr/print.h"

#include <math.h>
#include <string.h>

constexpr int COLUMN_GAP = 3;
constexpr int TAB_WIDTH = 8;

void table_add_row(Table *table, const char *const *cells) {
  for (size_t k = 0; table->alignments[k]; k++)
    *ARENA_PUSH(table->arena, table->cells, table->count) = cells[k];
}

void table_print(FILE *out, const Table *table, int indent) {
  size_t columns = strlen(table->alignments);
  glong *widths = ARENA_ARRAY(table->arena, glong, columns);
  for (size_t k = 0; k < table->count; k++)
    widths[k % columns] = MAX(widths[k % columns], g_utf8_strlen(table->cells[k], -1));
  for (size_t row = 0; row < table->count; row += columns) {
    g_autoptr(GString) line = g_string_new(nullptr);
    for (size_t k = 0; k < columns; k++) {
      const char *cell = table->cells[row + k];
      int room = (int)(widths[k] - g_utf8_strlen(cell, -1));
      int before = table->alignments[k] == 'r' ? room : 0;
      g_string_append_printf(line, "%*s%s%*s", before + (k ? COLUMN_GAP : indent), "", cell,
                             room - before, "");
    }
    fprintf(out, "%s\n", g_strchomp(line->str));
  }
}

const char *figure(Arena *arena, double value, int digits) {
  double magnitude = fabs(value);
  if (!isfinite(value))
    return "-";
  if (magnitude < 1e9 && (value == round(value) || magnitude >= pow(10, digits - 1)))
    return arena_format(arena, "%.0f", value + 0.0);
  return arena_format(arena, "%#.*g", digits, value);
}

const char *whole_figure(Arena *arena, uint64_t value) {
  return arena_format(arena, "%" G_GUINT64_FORMAT, value);
}

const char *printable(Arena *arena, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *out = g_string_new(nullptr);
  size_t column = 0;
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    do
      g_string_append_unichar(out, character == '\t'              ? ' '
                                   : g_unichar_iscntrl(character) ? 0xfffd
                                                                  : character);
    while (++column % TAB_WIDTH && character == '\t');
  }
  return arena_take_string(arena, out);
}

const char *rational_text(Arena *arena, mpq_srcptr value) {
  return value ? expr_text(arena, expr_number(arena, NO_SPAN, value)) : nullptr;
}
