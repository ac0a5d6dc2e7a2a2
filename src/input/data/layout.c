#include "input/data/layout.h"

#include "base/spelling.h"
#include "input/data/cells.h"
#include "input/data/numeral.h"

#include <string.h>

constexpr int SAMPLE_ROWS = 200;
constexpr int SAMPLE_FIELDS = 1000000;
constexpr int FIELD_LIMIT = 100000;
constexpr int LISTED_COLUMNS = 30;

typedef struct {
  const char **fields;
  size_t width;
  size_t filled; /* up to the last field that is not empty */
  size_t first_field;
} SheetRow;

/* The first rows, as one separator splits them. */
typedef struct {
  SheetReader reader;
  Arena *arena;
  char separator;
  SheetRow rows[SAMPLE_ROWS];
  size_t count, field_count;
  bool is_too_wide;
  size_t usual_width, usual_count; /* the commonest width above 1 */
  size_t usual_filled;
} FirstRows;

/* Empty fields wait for one that is not, so that empty rows take no memory. */
static void pad_row(FirstRows *sample, SheetRow *row, size_t count) {
  for (size_t stored = row->filled; stored < count;)
    *ARENA_PUSH(sample->arena, row->fields, stored) = "";
}

static void sample_field(SheetReader *reader, const char *text, size_t length) {
  FirstRows *sample = (FirstRows *)reader;
  SheetRow *row = &sample->rows[sample->count];
  sample->is_too_wide |= row->width == FIELD_LIMIT;
  if (row->width == FIELD_LIMIT)
    return;
  row->first_field = reader->field - row->width++;
  if (length == 0)
    return;
  pad_row(sample, row, row->width);
  row->filled = row->width;
  row->fields[row->width - 1] =
      arena_own(sample->arena, g_utf8_make_valid(text, (gssize)length), g_free);
}

static void sample_row(SheetReader *reader) {
  FirstRows *sample = (FirstRows *)reader;
  SheetRow *row = &sample->rows[sample->count];
  if (!row->filled) {
    *row = (SheetRow){};
    return;
  }
  pad_row(sample, row, row->width);
  sample->field_count += row->width;
  reader->done = ++sample->count == SAMPLE_ROWS || sample->field_count >= SAMPLE_FIELDS;
}

static FirstRows *take_sample(Arena *arena, Sheet *sheet, char separator) {
  FirstRows *sample = ARENA_NEW(arena, FirstRows);
  sample->reader = (SheetReader){.on_field = sample_field, .on_row = sample_row};
  sample->arena = arena;
  sample->separator = sheet->separator = separator;
  sample->usual_width = sample->usual_filled = 1;
  sheet_skim(sheet, &sample->reader);
  size_t most_filled_alike = 0;
  for (const SheetRow *row = sample->rows, *end = row + sample->count; row < end; row++) {
    size_t alike = 0, filled_alike = 0;
    for (const SheetRow *other = sample->rows; other < end; other++) {
      alike += other->width == row->width;
      filled_alike += other->filled == row->filled;
    }
    if (row->width > 1 && alike > sample->usual_count) {
      sample->usual_width = row->width;
      sample->usual_count = alike;
    }
    if (filled_alike >= most_filled_alike) {
      sample->usual_filled = row->filled;
      most_filled_alike = filled_alike;
    }
  }
  return sample;
}

/* Without letter case, white space, or the # that marks some headers as comments. */
static char *plain_name(const char *name) {
  g_autofree char *folded = g_utf8_casefold(name + (name[0] == '#' && name[1]), -1);
  char *plain = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC), *end = plain;
  for (const char *at = plain; *at; at++)
    if (!g_ascii_isspace(*at))
      *end++ = *at;
  *end = '\0';
  return plain;
}

/* Counts the fields with that name, and gives the last. Its exact spelling wins over others. */
static size_t find_name(const SheetRow *row, const char *name, size_t *column) {
  g_autofree char *wanted = plain_name(name);
  size_t exact = 0, similar = 0;
  for (size_t k = 0; k < row->filled; k++) {
    g_autofree char *plain = plain_name(row->fields[k]);
    bool is_exact = g_str_equal(row->fields[k], name), is_similar = g_str_equal(plain, wanted);
    *column = is_exact || (is_similar && !exact) ? k : *column;
    exact += is_exact;
    similar += is_similar;
  }
  return exact ? exact : similar;
}

/* The first row above any data that looks like a part of the table, not like a title. */
static const SheetRow *first_table_row(const FirstRows *sample) {
  const SheetRow *row = sample->rows;
  while (row->filled < sample->usual_filled && !numeral_fits(row->fields[0], '.') &&
         !numeral_fits(row->fields[0], ',') &&
         !(row->width == sample->usual_width && cell_is_value(row->fields[0]) && row->filled > 1))
    row++;
  return row;
}

/* A title or a note may hold the name too, so a row that spans the table is preferred. A match
 * below the first numbers of the table is data, not a name. */
static const SheetRow *find_header(const FirstRows *sample, const char *name) {
  const SheetRow *narrow = nullptr, *table = sample->count ? first_table_row(sample) : nullptr;
  size_t column = 0, data_rows = 0;
  for (const SheetRow *row = sample->rows; row < sample->rows + sample->count; row++) {
    bool has_name = find_name(row, name, &column) > 0;
    if (has_name && row->filled >= sample->usual_filled)
      return row;
    narrow = has_name && !narrow ? row : narrow;
    data_rows += row > table && row->filled >= sample->usual_filled;
    if (narrow && data_rows > 2)
      break;
  }
  return narrow;
}

/* Commas come last among equals, since they also stand inside numbers. */
static FirstRows *choose_separator(Arena *arena, Sheet *sheet, const char *name) {
  char declared = sheet_unwrap(sheet);
  if (declared)
    return take_sample(arena, sheet, declared);
  FirstRows *single = take_sample(arena, sheet, '\0'), *best = single;
  size_t best_score = 0;
  for (const char *separator = "\t;|,"; *separator; separator++) {
    FirstRows *sample = take_sample(arena, sheet, *separator);
    const SheetRow *header = name && sample->usual_count ? find_header(sample, name) : nullptr;
    bool splits_header = header && header->width > 1;
    size_t score = sample->usual_count + (splits_header ? SAMPLE_ROWS : 0);
    if (score > best_score && (splits_header || 2 * sample->usual_count >= sample->count)) {
      best = sample;
      best_score = score;
    }
  }
  if (name && best_score <= SAMPLE_ROWS && find_header(single, name))
    best = single;
  sheet->separator = best->separator;
  return best;
}

static void report_missing(const Sheet *sheet, const FirstRows *sample, const Expr *choice) {
  const SheetRow *header = first_table_row(sample);
  g_autoptr(GString) names = g_string_new(nullptr);
  Spelling spelling = spelling_start(choice->text);
  for (size_t k = 0; k < header->filled; k++) {
    spelling_offer(&spelling, header->fields[k]);
    if (k < LISTED_COLUMNS)
      g_string_append_printf(names, "%s'%.40s'", k ? ", " : "", header->fields[k]);
  }
  diagnose_error(sheet->diagnostics, choice->span, "'%s' has no column '%s'%s", sheet->path,
                 choice->text, spelling.hint);
  diagnose_note(
      sheet->diagnostics, sheet_locate(sheet, header->first_field), "its columns are %s%s%s",
      names->str, header->filled > LISTED_COLUMNS ? ", ..." : "",
      strstr(names->str, "\ufffd") ? "; they are not UTF-8, so save the file as UTF-8" : "");
}

static bool has_value(const SheetRow *row, size_t column) {
  return column < row->filled && cell_is_value(row->fields[column]);
}

/* Any other word might be a faulty value, such as "timeout", which must not vanish. */
static bool is_unit(const char *text) {
  if (cell_is_missing(text) || cell_is_value(text))
    return false;
  return g_regex_match_simple(
      "^([(\\[](?!(null|none|nan|n/?a|blank|empty|missing).$)[^\\d].{0,19}[)\\]]|"
      "([nuµμmckgt]?(s|secs?|bits?|bytes?|bps|hz|wh)|[kmgt]i?b|[nuµμmck][mgl]|[mk][vwj]|"
      "(nano|micro|milli)?seconds|min|minutes|h|hours|days|years|°[cf]|%|\\p{Sc}|usd|eur|gbp|"
      "count|pcs|units?|ops|cycles|utc|[ymd]{2,4}([-/.][ymd]{2,4}){2})(/\\pL{1,4})?)$",
      text, G_REGEX_CASELESS, 0);
}

/* As for a column without a unit, or in the rule of a Markdown table. */
static bool is_dashes(const char *text) { return strchr(text, '-') && !text[strspn(text, "-:")]; }

/* Units stand above values, and the other cells of their row are empty or a dash. In a single
 * column, a dash is a missing value. */
static bool is_units_row(const FirstRows *sample, const SheetRow *row) {
  if ((size_t)(row - sample->rows) + 1 >= sample->count)
    return false;
  bool is_above_value = false;
  for (size_t k = 0; k < row->filled; k++)
    if (is_unit(row->fields[k]) || (row->width > 1 && is_dashes(row->fields[k])))
      is_above_value |= has_value(row + 1, k);
    else if (*row->fields[k])
      return false;
  return is_above_value;
}

static const SheetRow *find_by_name(Layout *layout, const Sheet *sheet, const FirstRows *sample,
                                    const Expr *choice) {
  const SheetRow *header = find_header(sample, choice->text);
  if (!header) {
    report_missing(sheet, sample, choice);
    return nullptr;
  }
  if (find_name(header, choice->text, &layout->column) > 1) {
    diagnose_error(sheet->diagnostics, sheet_locate(sheet, header->first_field + layout->column),
                   "more than one column is called '%s'; choose one by its number", choice->text);
    return nullptr;
  }
  layout->first_row = (size_t)(header - sample->rows) + 1 + is_units_row(sample, header + 1);
  return header;
}

/* A header shows by a word above a value. */
static bool is_header(const SheetRow *row, const SheetRow *next, size_t column) {
  if (has_value(row, 0) || has_value(row, column) ||
      (column < row->width && column > 0 && cell_is_missing(row->fields[column])))
    return false;
  for (size_t k = 0; k < row->filled; k++)
    if (!has_value(row, k) && !cell_is_missing(row->fields[k]) && has_value(next, k))
      return true;
  return false;
}

/* In a single column, a title is no narrower than the table. It shows as phrases above a header,
 * below which there are only values. */
static const SheetRow *below_phrases(const FirstRows *sample) {
  const SheetRow *end = sample->rows + sample->count, *values = end;
  while (values > sample->rows && has_value(values - 1, 0))
    values--;
  if (values == sample->rows || end - values < values - sample->rows - 1)
    return sample->rows;
  const SheetRow *header = values - 1;
  header -= header > sample->rows && is_units_row(sample, header);
  for (const SheetRow *row = sample->rows; row < header; row++)
    if (!strpbrk(row->fields[0], " :") || g_ascii_isdigit(row->fields[0][0]))
      return sample->rows;
  return cell_is_missing(header->fields[0]) ? sample->rows : header;
}

static bool all_have_spaced_digits(const SheetRow *row, const SheetRow *end) {
  for (; row < end; row++)
    if (!strchr(row->fields[0], ' ') || row->fields[0][strspn(row->fields[0], "0123456789+-. ")])
      return false;
  return true;
}

static const SheetRow *find_by_number(Layout *layout, const Sheet *sheet, const FirstRows *sample,
                                      const Expr *choice) {
  const SheetRow *first = first_table_row(sample), *last = &sample->rows[sample->count - 1];
  if (first == sample->rows && sample->usual_filled == 1)
    first = below_phrases(sample);
  int64_t number = 0;
  if (!expr_as_integer(choice, &number) || number < 1 || (size_t)number > sample->usual_width) {
    diagnose_error(sheet->diagnostics, choice->span, "the columns of '%s' are numbered 1 to %zu",
                   sheet->path, sample->usual_width);
    return nullptr;
  }
  layout->column = (size_t)number - 1;
  bool has_units = is_units_row(sample, first + 1);
  bool has_header = first < last && is_header(first, first + 1 + has_units, layout->column);
  layout->first_row = (size_t)(first - sample->rows) + (has_header ? 1u + has_units : 0);
  if (!has_header && first > sample->rows && first[-1].width == 1 && sample->separator == ',' &&
      sample->usual_width == 2 && first[-1].fields[0][0] != '#') {
    diagnose_error(sheet->diagnostics, sheet_locate(sheet, first[-1].first_field),
                   "this may be a title above two columns, or the name of one column with decimal "
                   "commas; choose the column by name, or delete the title");
    return nullptr;
  }
  const SheetRow *data = sample->rows + layout->first_row;
  if (sample->usual_width == 1 && all_have_spaced_digits(data, last + 1)) {
    diagnose_error(sheet->diagnostics, sheet_locate(sheet, data->first_field),
                   "these spaces may separate columns or thousands; separate columns by commas or "
                   "tabs, or choose the one column by name");
    return nullptr;
  }
  if (!has_header && !has_value(first, layout->column) && !has_value(last, layout->column))
    diagnose_warning(sheet->diagnostics, sheet_locate(sheet, first->first_field),
                     "this row is read as data; if it is a header, choose the column by name");
  return first;
}

/* Some number, in any column, that only one mark can read. */
static char shown_mark(const FirstRows *sample, size_t first_row) {
  bool point = false, comma = false;
  for (const SheetRow *row = sample->rows + first_row; row < sample->rows + sample->count; row++)
    for (size_t k = 0; k < MIN(row->filled, LISTED_COLUMNS); k++) {
      bool by_point = numeral_fits(row->fields[k], '.'),
           by_comma = numeral_fits(row->fields[k], ',');
      point |= by_point && !by_comma;
      comma |= by_comma && !by_point;
    }
  return (char)(point == comma ? '\0' : point ? '.' : ',');
}

bool layout_find(Layout *layout, Sheet *sheet, const Expr *choice) {
  g_autoptr(Arena) arena = arena_new();
  const char *name = choice->op == OP_TEXT ? choice->text : nullptr;
  const FirstRows *sample = choose_separator(arena, sheet, name);
  if (sample->count == 0) {
    diagnose_error(sheet->diagnostics, choice->span, "'%s' is empty", sheet->path);
    return false;
  }
  if (sample->is_too_wide) {
    diagnose_error(sheet->diagnostics, choice->span,
                   "'%s' has more columns than the limit of %d; rows(...) reads long lines",
                   sheet->path, FIELD_LIMIT);
    return false;
  }
  const SheetRow *top = (name ? find_by_name : find_by_number)(layout, sheet, sample, choice);
  if (!top)
    return false;
  layout->narrowest = MAX(MIN(top->filled, sample->usual_width), layout->column + 1);
  layout->widest = MAX(top->width, sample->usual_width);
  layout->named = top->width;
  layout->mark = shown_mark(sample, layout->first_row);
  return true;
}
