/* From cells to keys: numbers if all are numbers, dates if all are dates, and words only if few
 * look like either. */
#include "input/data/cells.h"

#include "input/data/date.h"
#include "input/data/numeral.h"
#include "input/sort.h"

#include <math.h>
#include <string.h>

constexpr int WORDS_PER_VALUE =
    4; /* with fewer distinct words than this for each value, words are strays */
constexpr int SHORT_YEARS_SPAN = 50; /* two-digit years further apart leave the century open */
constexpr int JUDGED_LABELS = 4096;  /* evenly spread ones tell that ratio well enough */
constexpr int PREFIX_LIMIT = 128;    /* bytes of a word that are sorted by radix */

typedef enum { READ, UNSUITED, REFUSED } ReadingOutcome;

typedef struct {
  const Cells *cells;
  Data *data;
  Arena *arena;
  size_t stray;     /* the first cell that the reading which got furthest could not take */
  const char *kind; /* that reading's: "a number" or "a date" */
} CellInterpreter;

static ReadingOutcome unsuited(CellInterpreter *interpreter, size_t cell, const char *kind) {
  if (cell > interpreter->stray) {
    interpreter->stray = cell;
    interpreter->kind = kind;
  }
  return UNSUITED;
}

static bool is_exact_real(int64_t integer) {
  return (double)integer < 0x1p63 && (int64_t)(double)integer == integer;
}

/* Sets `*unfit` to the first cell, if any, whose number cannot be held exactly. */
static ReadingOutcome read_numerals(CellInterpreter *interpreter, char mark, size_t *unfit) {
  const Cells *cells = interpreter->cells;
  Data *data = interpreter->data;
  NumeralStyle style = numeral_style_of(cells->pool, mark);
  Numeral *values = (Numeral *)data->integers;
  data->is_real = false;
  *unfit = cells->count;
  const char *text = cells->pool;
  for (size_t k = 0, converted = 0; k < cells->count; k++, text = cell_after(text)) {
    NumeralKind kind = numeral_read(&values[k], text, &style);
    if (kind == NUMERAL_NONE)
      return unsuited(interpreter, k, "a number");
    if (kind == NUMERAL_OUT_OF_RANGE)
      *unfit = MIN(*unfit, k);
    bool is_real = kind == NUMERAL_REAL;
    if (is_real && !data->is_real && fabs(values[k].real) < 0x1p53 &&
        values[k].real == (double)(int64_t)values[k].real) {
      values[k].integer = (int64_t)values[k].real;
      is_real = false;
    }
    data->is_real |= is_real;
    for (; data->is_real && converted < k + !is_real; converted++) {
      *unfit = is_exact_real(values[converted].integer) ? *unfit : MIN(*unfit, converted);
      values[converted].real = (double)values[converted].integer;
    }
    converted += is_real;
  }
  return READ;
}

/* Fractions that all have three decimals, beside numbers with none, look like 1.234 beside 987. */
static bool points_look_like_thousands(const Cells *cells) {
  bool any_bare = false;
  const char *text = cells->pool;
  for (size_t k = 0; k < cells->count; k++, text = cell_after(text)) {
    const char *point = strchr(text, '.');
    if (point && strspn(point + 1, "0123456789") != 3)
      return false;
    any_bare |= !point;
  }
  return any_bare;
}

/* Where both marks suit every cell, each cell with a point or a comma is ambiguous. */
static ReadingOutcome read_numbers(CellInterpreter *interpreter) {
  const Cells *cells = interpreter->cells;
  size_t unfit = 0, marked = 0;
  bool has_comma = memchr(cells->pool, ',', cells->pool_length) != nullptr;
  bool has_point = memchr(cells->pool, '.', cells->pool_length) != nullptr;
  char mark_if_point = cells->mark_if_point;
  if (has_point && !cells->mark_if_comma && points_look_like_thousands(cells))
    mark_if_point = '\0';
  bool is_plain = !has_comma && (mark_if_point == '.' || !has_point);
  bool comma_suits = !is_plain && read_numerals(interpreter, ',', &unfit) == READ;
  bool point_suits = read_numerals(interpreter, '.', &unfit) == READ;
  if (is_plain && !point_suits)
    comma_suits = read_numerals(interpreter, ',', &unfit) == READ;
  if (!point_suits && !comma_suits)
    return UNSUITED;
  char mark = point_suits ? '.' : ',';
  const char *text = cells->pool;
  for (; point_suits && comma_suits && marked < cells->count && !strpbrk(text, ".,"); marked++)
    text = cell_after(text);
  if (point_suits && comma_suits && marked < cells->count) {
    bool is_comma = strchr(text, ',') != nullptr;
    mark = (char)(is_comma || (has_comma && has_point) ? cells->mark_if_comma : mark_if_point);
  }
  if (!mark) {
    cells_refuse(cells, marked,
                 "is ambiguous: its mark may start the decimals or separate thousands; save the "
                 "file without thousands separators, or with other than three decimals");
    return REFUSED;
  }
  if (mark == ',')
    read_numerals(interpreter, ',', &unfit);
  if (unfit < cells->count)
    cells_refuse(cells, unfit,
                 "is out of range: whole numbers have 64 bits, or 53 among fractions, and other "
                 "numbers are doubles");
  return unfit < cells->count ? REFUSED : READ;
}

static ReadingOutcome read_moments(CellInterpreter *interpreter, DateOrder order, Moment *moments) {
  const Cells *cells = interpreter->cells;
  const char *text = cells->pool;
  for (size_t k = 0; k < cells->count; k++, text = cell_after(text))
    if (!date_read(&moments[k], text, order) || moments[k].has_day != moments[0].has_day)
      return unsuited(interpreter, k, "a date");
  return READ;
}

/* Ranks count from 0. Returns how many there are. */
static size_t rank_moments(int64_t *ranks, const Moment *moments, size_t count) {
  g_autofree SortItem *items = g_new(SortItem, 2 * count);
  for (size_t k = 0; k < count; k++)
    items[k] = (SortItem){moments[k].nanoseconds, (int64_t)k};
  sort_items(items, items + count, count);
  for (size_t k = 0; k < count; k++)
    items[k].key = moments[items[k].value].seconds;
  sort_items(items, items + count, count);
  int64_t rank = -1;
  for (size_t k = 0; k < count; k++) {
    rank += k == 0 || items[k].key != items[k - 1].key ||
            moments[items[k].value].nanoseconds != moments[items[k - 1].value].nanoseconds;
    ranks[items[k].value] = rank;
  }
  return (size_t)(rank + 1);
}

static bool check_moments(const Cells *cells, const Moment *moments) {
  int64_t earliest = INT64_MAX, latest = INT64_MIN;
  for (size_t k = 0; k < cells->count; k++) {
    if (moments[k].has_zone != moments[0].has_zone)
      return cells_refuse(cells, k, "cannot be ordered: only some of these times name their zone");
    if (!moments[k].has_short_year)
      continue;
    earliest = MIN(earliest, moments[k].seconds);
    latest = MAX(latest, moments[k].seconds);
    if (latest - earliest > (int64_t)SHORT_YEARS_SPAN * 366 * SECONDS_PER_DAY)
      return cells_refuse(cells, k, "leaves its century open; write years with four digits");
  }
  return true;
}

static void label_moments(CellInterpreter *interpreter, const Moment *moments, size_t distinct) {
  Data *data = interpreter->data;
  const char **labels = ARENA_ARRAY(interpreter->arena, const char *, distinct);
  char *next = ARENA_ARRAY(interpreter->arena, char, distinct *DATE_TEXT_SIZE);
  bool with_time = moments[0].has_zone;
  for (size_t k = 0; k < data->count && !with_time; k++)
    with_time = moments[k].seconds % SECONDS_PER_DAY || moments[k].nanoseconds;
  for (size_t k = 0; k < data->count; k++)
    if (!labels[data->integers[k]]) {
      labels[data->integers[k]] = next;
      next += date_write(next, moments[k], with_time) + 1;
    }
  data->labels = labels;
}

/* Several orders of day, month and year may suit, provided that they rank the dates alike. */
static ReadingOutcome read_dates(CellInterpreter *interpreter) {
  const Cells *cells = interpreter->cells;
  Data *data = interpreter->data;
  g_autofree Moment *moments = g_new(Moment, cells->count);
  g_autofree int64_t *other_ranks = g_new(int64_t, cells->count);
  size_t open = 0;
  for (DateOrder order = 0; order < DATE_ORDER_COUNT && open < cells->count; order++) {
    if (read_moments(interpreter, order, moments) != READ)
      continue;
    while (open < cells->count && !moments[open].is_open)
      open++;
    if (!data->labels && !check_moments(cells, moments))
      return REFUSED;
    if (!data->labels) {
      label_moments(interpreter, moments, rank_moments(data->integers, moments, cells->count));
      continue;
    }
    rank_moments(other_ranks, moments, cells->count);
    if (memcmp(other_ranks, data->integers, cells->count * sizeof *other_ranks) != 0) {
      cells_refuse(cells, open,
                   "is ambiguous: nothing here tells day, month and year apart; write dates as "
                   "2024-01-31");
      return REFUSED;
    }
  }
  return data->labels ? READ : UNSUITED;
}

/* Eight bytes as an integer that compares as they do. The last is 0 if the text has ended. */
static int64_t prefix_key(const char *text) {
  uint64_t key = 0;
  for (int k = 0; k < 8; k++, text += *text != '\0')
    key = key << 8 | (unsigned char)*text;
  return (int64_t)(key ^ UINT64_C(1) << 63);
}

static int compare_words(const void *a, const void *b) {
  return strcmp((const char *)(intptr_t)((const SortItem *)a)->key,
                (const char *)(intptr_t)((const SortItem *)b)->key);
}

/* The items' values index `words`, which are all alike in their first `depth` bytes. */
static void sort_words(SortItem *items, SortItem *spare, size_t count, const char **words,
                       size_t depth) {
  for (size_t k = 0; k < count; k++) {
    const char *rest = words[items[k].value] + depth;
    items[k].key = depth < PREFIX_LIMIT ? prefix_key(rest) : (intptr_t)rest;
  }
  if (depth == PREFIX_LIMIT) {
    qsort(items, count, sizeof *items, compare_words);
    return;
  }
  sort_items(items, spare, count);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && items[end].key == items[first].key)
      end++;
    if (end - first > 1 && (items[first].key & 0xff))
      sort_words(items + first, spare, end - first, words, depth + 8);
  }
}

static bool refuse_stray(const CellInterpreter *interpreter) {
  static const struct {
    const char *pattern, *message;
  } causes[] = {
      {"^(\\([\\d., ]+\\)|[\\d., ]+-)$",
       "may be a negative number, but in no known spelling; put a minus sign first"},
      {"^[-+]?inf(inity)?$", "is not finite; fill in a number or delete the row"},
      {"^#([a-z/0]+[!?]|#+)$", "is a spreadsheet's error; fill in a value or delete the row"}};
  const Cells *cells = interpreter->cells;
  size_t stray = interpreter->stray;
  const char *text = cells_text(cells, stray);
  if (cell_is_missing(text))
    return cells_refuse(cells, stray, "marks a missing value; fill it in or delete the row");
  for (size_t k = 0; k < G_N_ELEMENTS(causes); k++)
    if (g_regex_match_simple(causes[k].pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0))
      return cells_refuse(cells, stray, "%s", causes[k].message);
  if (stray > 0)
    return cells_refuse(cells, stray, "is not %s like those before it, such as '%.40s'",
                        interpreter->kind, cells_text(cells, stray - 1));
  return cells_refuse(cells, stray,
                      cell_is_value(text)
                          ? "is no number or date in a known spelling; write it as -1234.5 or "
                            "2024-01-31 09:30:00"
                          : "is text, but numbers or dates follow it; if it is a title or a unit, "
                            "delete its row");
}

/* Accents compare alike whether or not they were saved as characters of their own. */
static const char *keep_word(GStringChunk *store, const char *text) {
  if (g_str_is_ascii(text))
    return text;
  g_autofree char *composed =
      g_utf8_validate(text, -1, nullptr) ? g_utf8_normalize(text, -1, G_NORMALIZE_NFC) : nullptr;
  return composed ? g_string_chunk_insert(store, composed) : nullptr;
}

static bool are_mostly_words(const char *const *labels, size_t count) {
  size_t words = 0, values = 0;
  for (size_t k = 0; k < count; k += count / JUDGED_LABELS + 1)
    if (cell_is_value(labels[k]))
      values++;
    else
      words += !cell_is_missing(labels[k]);
  return words > WORDS_PER_VALUE * values;
}

/* Spares sorting a long column of values only to refuse the few words in it. */
static bool has_few_words(const Cells *cells) {
  g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
  size_t words = 0;
  const char *text = cells->pool;
  for (size_t k = 0; k < cells->count && words <= JUDGED_LABELS; k++, text = cell_after(text))
    if (!cell_is_value(text))
      words += !cell_is_missing(text);
    else if (g_hash_table_size(values) < JUDGED_LABELS / WORDS_PER_VALUE)
      g_hash_table_add(values, (gpointer)text);
  return words <= WORDS_PER_VALUE * (size_t)g_hash_table_size(values);
}

static bool read_words(CellInterpreter *interpreter) {
  const Cells *cells = interpreter->cells;
  size_t count = cells->count, distinct = 0;
  GStringChunk *store = arena_own(interpreter->arena, g_string_chunk_new(1 << 16),
                                  (GDestroyNotify)g_string_chunk_free);
  g_autofree const char **words = g_new(const char *, count);
  g_autofree SortItem *items = g_new(SortItem, 2 * count);
  const char *text = cells->pool;
  for (size_t k = 0; k < count; k++, text = cell_after(text)) {
    words[k] = keep_word(store, text);
    if (!words[k])
      return cells_refuse(cells, k, "is not UTF-8; save the file as UTF-8");
    items[k].value = (int64_t)k;
  }
  sort_words(items, items + count, count, words, 0);
  const char **labels = ARENA_ARRAY(interpreter->arena, const char *, count);
  for (size_t k = 0; k < count; k++) {
    const char *word = words[items[k].value];
    if (distinct == 0 || strcmp(word, labels[distinct - 1]) != 0)
      labels[distinct++] = g_string_chunk_insert(store, word);
    interpreter->data->integers[items[k].value] = (int64_t)distinct - 1;
  }
  interpreter->data->labels = labels;
  return are_mostly_words(labels, distinct) || refuse_stray(interpreter);
}

bool cells_interpret(const Cells *cells, Data *data, Arena *arena) {
  const char *text = cells->pool;
  for (size_t k = 0; cells->empty_count; k++, text = cell_after(text))
    if (!*text)
      return cells_refuse(cells, k, "is empty; fill it in or delete the row");
  CellInterpreter interpreter = {.cells = cells, .data = data, .arena = arena};
  data->count = cells->count;
  data->integers = ARENA_ARRAY(arena, int64_t, cells->count);
  ReadingOutcome verdict = read_numbers(&interpreter);
  if (verdict != UNSUITED)
    return verdict == READ;
  data->is_real = false;
  verdict = read_dates(&interpreter);
  if (verdict != UNSUITED)
    return verdict == READ;
  return has_few_words(cells) ? refuse_stray(&interpreter) : read_words(&interpreter);
}
