/* column(FILE, NAME or NUMBER): one column of a table. */
#include "input/data/cells.h"
#include "input/data/layout.h"

#include <math.h>
#include <string.h>

constexpr int FEWEST_SUMMANDS = 4; /* fewer add up to the next value by chance */
constexpr int MOST_TOTALS = 4;     /* more rows that start with "mean" are data with that label */

typedef struct {
  SheetReader reader;
  const Sheet *sheet;
  Layout layout;
  Cells *cells;
  size_t row;           /* of those that are not empty */
  size_t width, filled; /* of this row so far */
  size_t kept;          /* cells of finished rows */
  size_t gap;           /* the field of the first empty cell in a table of one column, or 0 */
  size_t totals;        /* the last rows so far that sum up the others */
  bool is_total, is_note;
} ColumnReader;

static bool names_a_total(const char *text, size_t length) {
  static const char *const words[] = {"total",   "totals", "grand total", "sum",
                                      "average", "mean",   "avg",         "median",
                                      "summe",   "gesamt", "totale",      "totaal"};
  length -= text[length - 1] == ':';
  for (size_t k = 0; k < G_N_ELEMENTS(words); k++)
    if (length > 0 && (*text | 0x20) == *words[k] && strlen(words[k]) == length &&
        g_ascii_strncasecmp(text, words[k], length) == 0)
      return true;
  return false;
}

/* Such as "# comment", "Source: ...", or the Ctrl-Z that ends a DOS file. */
static bool is_note(const char *text, size_t length) {
  return (*text == '#' && (length == 1 || !g_ascii_isdigit(text[1]))) || *text == '\x1a' ||
         g_strstr_len(text, (gssize)length, ": ");
}

static void read_field(SheetReader *reader, const char *text, size_t length) {
  ColumnReader *column = (ColumnReader *)reader;
  if (column->width++ == column->layout.column)
    cells_add(column->cells, text, length, reader->field);
  if (length && !column->filled && column->layout.named > 1) {
    column->is_total = *text > '9' && names_a_total(text, length);
    column->is_note = (*text < '0' || *text > '9') && is_note(text, length);
  }
  column->filled = length ? column->width : column->filled;
}

static void check_width(ColumnReader *column) {
  const Layout *layout = &column->layout;
  bool is_wide = column->width > layout->widest || column->filled > layout->named;
  if (!is_wide && column->width >= layout->narrowest)
    return;
  column->reader.done = true;
  diagnose_error(column->sheet->diagnostics,
                 sheet_locate(column->sheet, column->reader.field - column->width),
                 "this row has %zu field%s, but the table has %zu%s", column->width,
                 column->width == 1 ? "" : "s", is_wide ? layout->named : layout->narrowest,
                 is_wide ? "; a value with the separator in it needs quotes" : "");
}

static void read_row(SheetReader *reader) {
  ColumnReader *column = (ColumnReader *)reader;
  Cells *cells = column->cells;
  if (column->filled && column->row++ >= column->layout.first_row &&
      !(column->is_note && column->width == 1)) {
    check_width(column);
    column->kept = cells->count;
    column->totals = column->is_total ? column->totals + 1 : 0;
  } else if (cells->count > column->kept) {
    cells_drop_last(cells);
    if (column->kept && !column->gap && column->layout.widest == 1)
      column->gap = reader->field - 1;
  }
  column->width = column->filled = 0;
}

static double value_at(const Data *data, size_t k) {
  return data->is_real ? data->reals[k] : (double)data->integers[k];
}

/* A total shows by its value even without a label, or with one in another language. A value that
 * only doubles the largest before it may well be data. */
static void check_for_total(Data *data, const ColumnReader *column) {
  if (data->labels || data->count <= FEWEST_SUMMANDS)
    return;
  double sum = 0, largest = 0, last = value_at(data, data->count - 1);
  for (size_t k = 0; k + 1 < data->count; k++) {
    sum += value_at(data, k);
    largest = MAX(largest, fabs(value_at(data, k)));
  }
  if (!(fabs(sum - last) < 1e-9 * fabs(last)))
    return;
  bool stands_out = fabs(last) > 2 * largest;
  diagnose_warning(column->sheet->diagnostics,
                   sheet_locate(column->sheet, cells_field(column->cells, data->count - 1)),
                   "this last value is the sum of the others%s",
                   stands_out ? ", so it is left out" : "; if it is a total, delete its row");
  data->count -= stands_out;
}

static void drop_named_totals(const ColumnReader *column) {
  Cells *cells = column->cells;
  if (!column->totals || column->totals > MOST_TOTALS || column->totals >= cells->count)
    return;
  size_t field = cells_field(cells, cells->count - column->totals) - column->layout.column;
  diagnose_warning(column->sheet->diagnostics, sheet_locate(column->sheet, field),
                   column->totals == 1
                       ? "this last row sums up the others, so it is left out"
                       : "the rows from here on sum up the others, so they are left out");
  for (size_t k = 0; k < column->totals; k++)
    cells_drop_last(cells);
}

bool data_read_column(Data *data, Arena *arena, const Expr *expr, Diagnostics *diagnostics) {
  const Expr *file = expr->args[0];
  const char *path = span_resolve_path(arena, file->span, file->text);
  g_autoptr(Sheet) sheet = sheet_read(arena, path, file->span, diagnostics);
  ColumnReader column = {.reader = {read_field, read_row, 0, false}, .sheet = sheet};
  if (!sheet || !layout_find(&column.layout, sheet, expr->args[1]))
    return false;
  g_autoptr(Cells) cells = column.cells = cells_new(column.layout.named);
  cells_add_sheet(cells, g_steal_pointer(&sheet));
  if (column.layout.mark)
    cells->mark_if_point = cells->mark_if_comma = column.layout.mark;
  if (!sheet_scan(column.sheet, &column.reader) || column.reader.done)
    return false;
  drop_named_totals(&column);
  if (column.gap && cells->count && column.gap < cells_field(cells, cells->count - 1))
    diagnose_warning(diagnostics, sheet_locate(column.sheet, column.gap),
                     "this row is empty or its value is missing; all such rows are left out");
  if (cells->count == 0)
    diagnose_error(diagnostics, expr->span, "'%s' has a header but no data", path);
  if (cells->count == 0 || !cells_interpret(cells, data, arena))
    return false;
  check_for_total(data, &column);
  return true;
}
