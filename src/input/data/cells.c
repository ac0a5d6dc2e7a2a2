#include "input/data/cells.h"

#include "input/data/date.h"
#include "input/data/numeral.h"

typedef struct {
  Sheet *sheet;
  size_t first_cell;
} CellSource;

typedef struct {
  uint32_t cell, field; /* the field's number in its sheet */
} Landmark;

Cells *cells_new(size_t stride) {
  Cells *cells = g_new(Cells, 1);
  *cells = (Cells){.sources = g_array_new(FALSE, FALSE, sizeof(CellSource)),
                   .landmarks = g_array_new(FALSE, FALSE, sizeof(Landmark)),
                   .stride = stride,
                   .next_field = SIZE_MAX};
  return cells;
}

void cells_free(Cells *cells) {
  for (guint k = 0; k < cells->sources->len; k++)
    sheet_free(g_array_index(cells->sources, CellSource, k).sheet);
  g_array_unref(cells->sources);
  g_array_unref(cells->landmarks);
  g_free(cells->pool);
  g_free(cells);
}

void cells_add_sheet(Cells *cells, Sheet *sheet) {
  char if_point = sheet->separator == ';' ? '\0' : '.';
  char if_comma = (char)(sheet->separator == ';' ? ',' : sheet->separator == ',' ? '.' : '\0');
  bool is_first = cells->sources->len == 0;
  cells->mark_if_point = (char)(is_first || cells->mark_if_point == if_point ? if_point : '\0');
  cells->mark_if_comma = (char)(is_first || cells->mark_if_comma == if_comma ? if_comma : '\0');
  g_array_append_val(cells->sources, ((CellSource){sheet, cells->count}));
  cells->bytes += sheet->length;
  /* A field's NUL takes the place of the separator after it. */
  cells->pool = g_realloc(cells->pool, cells->pool_length + sheet->length + 1);
}

void cells_add(Cells *cells, const char *text, size_t length, size_t field) {
  if (field != cells->next_field)
    g_array_append_val(cells->landmarks, ((Landmark){(uint32_t)cells->count, (uint32_t)field}));
  cells->next_field = field + cells->stride;
  cells->count++;
  cells->empty_count += length == 0;
  char *copy = cells->pool + cells->pool_length;
  cells->pool_length += length + 1;
  copy[length] = '\0';
  memcpy(copy, text, length);
}

const char *cells_last(const Cells *cells) {
  const char *text = cells->pool + cells->pool_length - 1;
  while (text > cells->pool && text[-1])
    text--;
  return text;
}

void cells_drop_last(Cells *cells) {
  const char *text = cells_last(cells);
  cells->count--;
  cells->empty_count -= !*text;
  cells->pool_length = (size_t)(text - cells->pool);
  cells->next_field = SIZE_MAX;
  guint last = cells->landmarks->len - 1;
  if (g_array_index(cells->landmarks, Landmark, last).cell == cells->count)
    g_array_set_size(cells->landmarks, last);
}

const char *cells_text(const Cells *cells, size_t k) {
  const char *text = cells->pool;
  while (k-- > 0)
    text = cell_after(text);
  return text;
}

size_t cells_field(const Cells *cells, size_t k) {
  const Landmark *landmark = &g_array_index(cells->landmarks, Landmark, cells->landmarks->len - 1);
  while (landmark->cell > k)
    landmark--;
  return landmark->field + (k - landmark->cell) * cells->stride;
}

bool cells_refuse(const Cells *cells, size_t k, const char *format, ...) {
  const CellSource *source = &g_array_index(cells->sources, CellSource, cells->sources->len - 1);
  while (source->first_cell > k)
    source--;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *problem = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const char *text = cells_text(cells, k);
  diagnose_error(source->sheet->diagnostics, sheet_locate(source->sheet, cells_field(cells, k)),
                 *text ? "'%.60s' %s" : "%sthis cell %s", text, problem);
  return false;
}

bool cell_is_value(const char *text) {
  if (!strpbrk(text, "0123456789"))
    return false;
  bool has_letter = false;
  for (const char *at = text; *at && !has_letter; at++)
    has_letter = g_ascii_isalpha(*at);
  if (!has_letter)
    return !g_hostname_is_ip_address(text);
  Moment moment;
  if (numeral_fits(text, '.') || numeral_fits(text, ',') ||
      date_read(&moment, text, DATE_DAY_FIRST))
    return true;
  /* A date in a spelling, a language or a time zone that is not understood. */
  size_t digits = strspn(text, "0123456789");
  const char *colon = strchr(text, ':');
  bool has_clock = colon && colon > text && g_ascii_isdigit(colon[-1]) && g_ascii_isdigit(colon[1]);
  size_t length = strlen(text);
  bool ends_in_year = length > 5 && strchr(" -/", text[length - 5]) &&
                      strspn(text + length - 4, "0123456789") == 4 &&
                      (text[length - 4] == '1' || text[length - 4] == '2');
  return (digits > 0 && digits <= 4 && (has_clock || ends_in_year)) ||
         (length <= 40 && !strchr(text, '@') && date_is_mentioned(text));
}

bool cell_is_missing(const char *text) {
  static const char *const words[] = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"};
  for (size_t k = 0; k < G_N_ELEMENTS(words); k++)
    if (g_ascii_strcasecmp(text, words[k]) == 0)
      return true;
  return false;
}
