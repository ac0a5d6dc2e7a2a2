/* rows(PATTERN): one input on each line of some files. */
#include "input/data/cells.h"

#include <string.h>

constexpr int TITLE_LINES = 10;
constexpr int TITLE_LENGTH = 1000;

typedef struct {
  SheetReader reader;
  Cells *cells;
  GArray *starts;   /* of each row, and of the next */
  bool skips_empty; /* between spaces there is no empty cell */
  bool has_warned;  /* of a title */
} RowsReader;

static void read_field(SheetReader *reader, const char *text, size_t length) {
  RowsReader *rows = (RowsReader *)reader;
  if (length || !rows->skips_empty)
    cells_add(rows->cells, text, length, reader->field);
}

/* Spreadsheets pad short rows with empty cells. */
static void read_row(SheetReader *reader) {
  RowsReader *rows = (RowsReader *)reader;
  Cells *cells = rows->cells;
  size_t start = g_array_index(rows->starts, size_t, rows->starts->len - 1);
  while (cells->count > start && !*cells_last(cells))
    cells_drop_last(cells);
  if (cells->count > start)
    g_array_append_val(rows->starts, cells->count);
}

/* Turns comments, and the brackets of a line that is a printed list, into spaces. */
static void blank_decorations(char *text) {
  for (char *line = text; *line; line += strspn(line, " \t\r\n")) {
    char *end = line + strcspn(line, "\r\n"), *last = end;
    while (last > line && (g_ascii_isspace(last[-1]) || last[-1] == ','))
      last--;
    if (line[0] == '#' && (line + 1 == end || line[1] == ' '))
      memset(line, ' ', (size_t)(end - line));
    else if (line[0] == '[' && last[-1] == ']')
      line[0] = last[-1] = ' ';
    line = end;
  }
}

/* It starts with a word, and is mostly words or else like "Exported: 2024-01-31". */
static bool is_title(const char *line, size_t length) {
  if (length > TITLE_LENGTH)
    return false;
  g_autofree char *text = g_utf8_make_valid(line, (gssize)length);
  g_auto(GStrv) pieces = g_strsplit_set(text, " \t,;\"", -1);
  size_t words = 0, values = 0;
  for (char **piece = pieces; *piece; piece++)
    if (g_unichar_isalpha(g_utf8_get_char(*piece)) && !cell_is_missing(*piece))
      words += g_str_has_suffix(*piece, ":") ? 2 : 1;
    else if (**piece && words == 0)
      return false;
    else
      values += cell_is_value(*piece);
  return words > values;
}

/* Only above rows without words can a title be told from keys. */
static void blank_title(RowsReader *rows, Sheet *sheet) {
  char *start = sheet->text + strspn(sheet->text, " \t\r\n"), *rest = start;
  for (int k = 0; k < TITLE_LINES && is_title(rest, strcspn(rest, "\r\n")); k++) {
    rest += strcspn(rest, "\r\n");
    /* Spreadsheets write an empty row as separators. */
    for (size_t gap; rest[gap = strspn(rest, " \t,;")] == '\r' || rest[gap] == '\n';)
      rest += gap + 1;
  }
  if (rest == start || !strpbrk(rest, "0123456789") ||
      rest[strspn(rest, "0123456789+-.,;:/eETZ \t\r\n\"")])
    return;
  size_t offset = (size_t)(start - sheet->text);
  if (!rows->has_warned)
    diagnose_warning(sheet->diagnostics, sheet_span(sheet, offset, offset + strcspn(start, "\r\n")),
                     "the words above the numbers are taken for a title, and left out");
  rows->has_warned = true;
  for (; start < rest; start++)
    *start = (char)(g_ascii_isspace(*start) ? *start : ' ');
}

/* What stands outside quotes. */
typedef struct {
  bool seen[256];
  bool space_between_digits, space_after_comma;
  bool comma_between_digits, comma_unlike_thousands;
} Marks;

static Marks find_marks(const char *text) {
  Marks marks = {};
  for (const char *at = text; *at; at++) {
    marks.seen[(unsigned char)*at] = true;
    const char *closing = *at == '"' ? strchr(at + 1, '"') : nullptr;
    at = closing ? closing : at;
    if (*at == ',' && at > text && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1])) {
      marks.comma_between_digits = true;
      marks.comma_unlike_thousands =
          marks.comma_unlike_thousands || strspn(at + 1, "0123456789") != 3;
    } else if (*at == ' ' && at > text) {
      const char *next = at + strspn(at, " ");
      marks.space_between_digits |= g_ascii_isdigit(at[-1]) && g_ascii_isdigit(next[*next == '-']);
      marks.space_after_comma |= at[-1] == ',' && g_ascii_isgraph(*next);
      at = next - 1;
    }
  }
  return marks;
}

/* Where spaces separate numbers, a comma is a decimal one. A space before a time does not count. */
static bool choose_separator(Sheet *sheet) {
  Marks marks = strpbrk(sheet->text, ";\t,") ? find_marks(sheet->text) : (Marks){};
  bool is_spaced = marks.space_between_digits && !marks.seen[':'];
  sheet->separator = (char)(marks.seen[';']                                              ? ';'
                            : marks.seen['\t'] && !is_spaced && !marks.space_after_comma ? '\t'
                            : marks.seen[','] && (!is_spaced || marks.space_after_comma) ? ','
                                                                                         : ' ');
  if (sheet->separator == ' ' && marks.seen['\t'])
    g_strdelimit(sheet->text, "\t", ' ');
  bool is_ambiguous = sheet->separator == ',' && marks.space_after_comma &&
                      marks.comma_between_digits && !marks.comma_unlike_thousands;
  if (is_ambiguous)
    diagnose_error(sheet->diagnostics, sheet_locate(sheet, 0),
                   "some commas here separate keys and others may separate thousands; put a space "
                   "after all of them or none");
  return !is_ambiguous;
}

static bool read_sheet(RowsReader *rows, Sheet *sheet, Span mention) {
  sheet->separator = sheet_unwrap(sheet);
  blank_decorations(sheet->text);
  blank_title(rows, sheet);
  bool is_clear = sheet->separator || choose_separator(sheet);
  cells_add_sheet(rows->cells, sheet);
  if (rows->cells->bytes > SHEET_SIZE_LIMIT) {
    diagnose_error(sheet->diagnostics, mention, "together these files pass the limit of 2 GB");
    return false;
  }
  rows->reader = (SheetReader){.on_field = read_field, .on_row = read_row};
  rows->skips_empty = sheet->separator == ' ';
  return is_clear && sheet_scan(sheet, &rows->reader);
}

bool data_read_rows(Data *data, Arena *arena, const Expr *expr, Diagnostics *diagnostics) {
  const Expr *file = expr->args[0];
  const char *path = span_resolve_path(arena, file->span, file->text);
  g_autoptr(GPtrArray) paths = data_matching_files(path, file->text);
  g_autoptr(Cells) cells = cells_new(1);
  RowsReader rows = {.cells = cells,
                     .starts = arena_own(arena, g_array_new(FALSE, FALSE, sizeof(size_t)),
                                         (GDestroyNotify)g_array_unref)};
  g_array_append_val(rows.starts, cells->count);
  for (guint k = 0; k < paths->len; k++) {
    Sheet *sheet = sheet_read(arena, paths->pdata[k], file->span, diagnostics);
    if (!sheet || !read_sheet(&rows, sheet, file->span))
      return false;
  }
  if (cells->count == 0) {
    diagnose_error(diagnostics, file->span,
                   paths->len ? "there are no keys in '%s'" : "no file matches '%s'", path);
    return false;
  }
  data->row_starts = &g_array_index(rows.starts, size_t, 0);
  data->row_count = rows.starts->len - 1;
  return cells_interpret(cells, data, arena);
}
