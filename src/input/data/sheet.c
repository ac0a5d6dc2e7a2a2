#include "input/data/sheet.h"

#include <csv.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

constexpr int CHUNK = 1 << 14;

void sheet_free(Sheet *sheet) {
  g_free(sheet->text);
  g_free(sheet);
}

static Source *piece(Arena *arena, const Sheet *sheet, size_t start, size_t end) {
  g_autofree char *text = g_strndup(sheet->text + start, end - start);
  return source_new(arena, sheet->path, text);
}

Span sheet_span(const Sheet *sheet, size_t start, size_t end) {
  const char *text = sheet->text;
  size_t line = start;
  while (line > 0 && text[line - 1] != '\n' && text[line - 1] != '\r')
    line--;
  Source *source = piece(sheet->arena, sheet, line, end + strcspn(text + end, "\r\n"));
  size_t lines = 0;
  for (size_t at = 0; at < line; at++)
    lines += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
  source->lines_before = lines;
  /* A Source is cleaned text, so an offset into it is the length of a cleaned beginning. */
  g_autoptr(Arena) scratch = arena_new();
  size_t clean_start = MIN(piece(scratch, sheet, line, start)->length, source->length);
  return (Span){source, clean_start, MIN(clean_start + end - start, source->length)};
}

/* Returns what is wrong, or null. */
static const char *load(Sheet *sheet) {
  struct stat status;
  if (stat(sheet->path, &status) != 0)
    return g_strerror(errno);
  if (!S_ISREG(status.st_mode))
    return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file";
  if (status.st_size > SHEET_SIZE_LIMIT)
    return "it is longer than the limit of 2 GB";
  g_autoptr(GError) error = nullptr;
  if (!g_file_get_contents(sheet->path, &sheet->text, &sheet->length, &error))
    return arena_text(sheet->arena, error->message);
  if (!source_decode(&sheet->text, &sheet->length))
    return "it has NUL bytes or broken characters, so it is not text; save it as text or CSV in "
           "UTF-8";
  if (sheet->length > SHEET_SIZE_LIMIT)
    return "as UTF-8 it is longer than the limit of 2 GB";
  if (g_str_has_prefix(sheet->text, "\xef\xbb\xbf")) {
    sheet->length -= 3;
    memmove(sheet->text, sheet->text + 3, sheet->length + 1);
  }
  return nullptr;
}

Sheet *sheet_read(Arena *arena, const char *path, Span mention, Diagnostics *diagnostics) {
  g_autoptr(Sheet) sheet = g_new(Sheet, 1);
  *sheet = (Sheet){.arena = arena, .diagnostics = diagnostics, .path = arena_text(arena, path)};
  const char *problem = load(sheet);
  if (problem)
    diagnose_error(diagnostics, mention, "cannot read '%s': %s", path, problem);
  return problem ? nullptr : g_steal_pointer(&sheet);
}

static void blank_fence(Sheet *sheet) {
  char *first = sheet->text + strspn(sheet->text, " \t\r\n"), *end = sheet->text + sheet->length;
  if (!g_str_has_prefix(first, "```"))
    return;
  memset(first, ' ', strcspn(first, "\r\n"));
  while (end > first && g_ascii_isspace(end[-1]))
    end--;
  while (end > first && end[-1] == '`')
    *--end = ' ';
}

char sheet_unwrap(Sheet *sheet) {
  blank_fence(sheet);
  char *line = sheet->text + strspn(sheet->text, " \t\r\n");
  const char *word = line + (*line == '"');
  size_t length = strcspn(line, "\r\n");
  if (g_ascii_strncasecmp(word, "sep=", 4) != 0 || !word[4] || !strchr(",;\t|", word[4]) ||
      word + 5 + strspn(word + 5, ",;\t| \"") != line + length)
    return '\0';
  char separator = word[4];
  memset(line, ' ', length);
  return separator;
}

static bool is_no_break_space(const char *text) { return text[0] == '\xc2' && text[1] == '\xa0'; }

size_t sheet_blank_at(const char *text, size_t length) {
  return g_ascii_isspace(*text) ? 1 : length > 1 && is_no_break_space(text) ? 2 : 0;
}

/* East Asian keyboards type the digits and signs from + to : as U+FF0B to U+FF1A. */
static bool is_full_width_value(const char *text, const char *end) {
  for (; text < end; text++)
    if (end - text >= 3 && text[0] == '\xef' && text[1] == '\xbc' &&
        (unsigned char)text[2] >= 0x8b && (unsigned char)text[2] <= 0x9a)
      text += 2;
    else if (!strchr("0123456789+-.,/: ", *text))
      return false;
  return true;
}

static void pass_field(void *bytes, size_t length, void *context) {
  SheetReader *reader = context;
  const char *text = length ? bytes : "", *end = text + length;
  while (text < end && sheet_blank_at(text, (size_t)(end - text)))
    text += *text == '\xc2' ? 2 : 1;
  while (text < end && (g_ascii_isspace(end[-1]) || (end - text > 1 && is_no_break_space(end - 2))))
    end -= end[-1] == '\xa0' ? 2 : 1;
  length = (size_t)(end - text);
  bool is_wide = length >= 3 && (*text == '\xef' || end[-3] == '\xef');
  char *narrow = is_wide && is_full_width_value(text, end)
                     ? g_utf8_normalize(text, (gssize)length, G_NORMALIZE_NFKC)
                     : nullptr;
  if (!reader->done)
    reader->on_field(reader, narrow ? narrow : text, narrow ? strlen(narrow) : length);
  if (narrow)
    g_free(narrow);
  reader->field++;
}

static void pass_row(int terminator [[maybe_unused]], void *context) {
  SheetReader *reader = context;
  if (!reader->done)
    reader->on_row(reader);
}

static struct csv_parser start_parser(const Sheet *sheet, unsigned char options) {
  struct csv_parser parser;
  csv_init(&parser, options);
  csv_set_delim(&parser, (unsigned char)sheet->separator);
  /* Its buffer for a field grows by this much at a time. */
  csv_set_blk_size(&parser, MAX(sheet->length / 16, 128));
  return parser;
}

static bool parse(const Sheet *sheet, SheetReader *reader, unsigned char options) {
  struct csv_parser parser = start_parser(sheet, options);
  bool sound = true;
  for (size_t at = 0; sound && !reader->done && at < sheet->length;) {
    size_t wanted = MIN(CHUNK, sheet->length - at);
    size_t parsed = csv_parse(&parser, sheet->text + at, wanted, pass_field, pass_row, reader);
    at += parsed;
    if (parsed == wanted)
      continue;
    /* A quote inside a field that began without one, as in 5" disk, can mean only itself. */
    sound = !parser.quoted && csv_error(&parser) == CSV_EPARSE;
    csv_set_opts(&parser, 0);
    if (sound)
      at += csv_parse(&parser, sheet->text + at, 1, pass_field, pass_row, reader);
    csv_set_opts(&parser, options);
  }
  sound = reader->done || (sound && csv_fini(&parser, pass_field, pass_row, reader) == 0);
  csv_free(&parser);
  return sound;
}

bool sheet_scan(const Sheet *sheet, SheetReader *reader) {
  bool sound = parse(sheet, reader, CSV_STRICT | CSV_STRICT_FINI);
  if (!sound)
    diagnose_error(sheet->diagnostics, sheet_locate(sheet, reader->field),
                   "this field opens a quote that does not close at its end; a quote inside quotes "
                   "is written twice");
  return sound;
}

void sheet_skim(const Sheet *sheet, SheetReader *reader) { parse(sheet, reader, 0); }

static void count_field(void *bytes [[maybe_unused]], size_t length [[maybe_unused]], void *count) {
  ++*(size_t *)count;
}

Span sheet_locate(const Sheet *sheet, size_t field) {
  struct csv_parser parser = start_parser(sheet, 0);
  size_t start = 0, at = 0, count = 0;
  while (at < sheet->length && count <= field) {
    /* Each byte ends at most one field, so a stretch this long cannot pass the one before. */
    size_t stretch = count < field ? MIN(field - count, sheet->length - at) : 1;
    bool is_before = count < field;
    csv_parse(&parser, sheet->text + at, stretch, count_field, nullptr, &count);
    at += stretch;
    start = is_before ? at : start;
  }
  csv_free(&parser);
  size_t end = count > field ? at - 1 : at;
  while (start < end && g_ascii_isspace(sheet->text[start]))
    start++;
  return sheet_span(sheet, start, end);
}
