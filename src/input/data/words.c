#include "input/data/words.h"

#include "input/data/data.h"

#include <string.h>

static bool check_replacement(const Expr *expr, Diagnostics *diagnostics) {
  glong from = g_utf8_strlen(expr->args[1]->text, -1), to = g_utf8_strlen(expr->args[2]->text, -1);
  if (from > 0 && (to <= 1 || to == from))
    return true;
  diagnose_error(diagnostics, span_join(expr->args[1]->span, expr->args[2]->span),
                 "replace changes single characters: give some, and then one for each, one for "
                 "all, or \"\" to delete them");
  return false;
}

static bool read_sheets(WordFiles *files, Arena *arena, Diagnostics *diagnostics) {
  const Expr *pattern = files->expr->args[0];
  const char *path = span_resolve_path(arena, pattern->span, pattern->text);
  g_autoptr(GPtrArray) paths = data_matching_files(path, pattern->text);
  size_t bytes = 0;
  for (guint k = 0; k < paths->len; k++) {
    Sheet *sheet = sheet_read(arena, paths->pdata[k], pattern->span, diagnostics);
    if (!sheet)
      return false;
    *ARENA_PUSH(arena, files->sheets, files->sheet_count) =
        arena_own(arena, sheet, (GDestroyNotify)sheet_free);
    bytes += sheet->length;
    if (bytes > SHEET_SIZE_LIMIT) {
      diagnose_error(diagnostics, pattern->span, "together these files pass the limit of 2 GB");
      return false;
    }
  }
  if (paths->len == 0)
    diagnose_error(diagnostics, pattern->span, "no file matches '%s'", path);
  return paths->len > 0;
}

const WordFiles *word_files_read(Arena *arena, const Expr *expr, Diagnostics *diagnostics) {
  WordFiles *files = ARENA_NEW(arena, WordFiles);
  for (files->expr = expr; files->expr->op == OP_REPLACE; files->expr = files->expr->args[0])
    files->replacement_count++;
  if (files->expr->op != OP_WORDS) {
    diagnose_error(diagnostics, files->expr->span, "replace(...) takes words(...)");
    return nullptr;
  }
  files->replacements = ARENA_ARRAY(arena, const Expr *, files->replacement_count);
  for (size_t k = files->replacement_count; k-- > 0; expr = expr->args[0]) {
    files->replacements[k] = expr;
    if (!check_replacement(expr, diagnostics))
      return nullptr;
  }
  return read_sheets(files, arena, diagnostics) ? files : nullptr;
}

gunichar word_files_replace(const WordFiles *files, gunichar character) {
  for (size_t k = 0; character && k < files->replacement_count; k++) {
    const char *from = files->replacements[k]->args[1]->text;
    const char *to = files->replacements[k]->args[2]->text;
    const char *found = g_utf8_strchr(from, -1, character);
    if (found && g_utf8_strlen(to, -1) > 1)
      to = g_utf8_offset_to_pointer(to, g_utf8_pointer_to_offset(from, found));
    character = found ? g_utf8_get_char(to) : character;
  }
  return character;
}

typedef struct {
  size_t start, end;
} Line;

static Line trimmed(const Sheet *sheet, Line line) {
  for (size_t width; line.start < line.end &&
                     (width = sheet_blank_at(sheet->text + line.start, line.end - line.start));)
    line.start += width;
  while (line.start < line.end) {
    if (g_ascii_isspace(sheet->text[line.end - 1]))
      line.end--;
    else if (line.end - line.start > 1 && sheet_blank_at(sheet->text + line.end - 2, 2) == 2)
      line.end -= 2;
    else
      break;
  }
  return line;
}

/* Moves on to the next line that is not empty. Start with a line of zeros. */
static bool next_line(const Sheet *sheet, Line *line) {
  line->start = line->end + strspn(sheet->text + line->end, "\r\n");
  line->end = line->start + strcspn(sheet->text + line->start, "\r\n");
  return line->end > line->start;
}

static bool scan_plain(const Sheet *sheet, WordReader *reader) {
  for (Line line = {}; next_line(sheet, &line);) {
    Line word = reader->blank_is_letter ? line : trimmed(sheet, line);
    if (word.end > word.start && (reader->hash_is_letter || sheet->text[word.start] != '#') &&
        !reader->on_word(reader, sheet, word.start, word.end))
      return false;
  }
  return true;
}

typedef enum { LINE_BLANK, LINE_COMMENT, LINE_TITLE, LINE_SEQUENCE, LINE_STRUCTURE } LineKind;

/* Cuts off what follows a blank, such as an energy. A structure may have letters for pseudoknots,
 * and a sequence may have signs for modified bases, so the majority decides. */
static LineKind classify(const Sheet *sheet, Line *line) {
  *line = trimmed(sheet, *line);
  const char *text = sheet->text;
  if (line->start == line->end)
    return LINE_BLANK;
  if (strchr("#;>", text[line->start]))
    return text[line->start] == '>' ? LINE_TITLE : LINE_COMMENT;
  size_t letters = 0, end = line->start;
  for (; end < line->end && !sheet_blank_at(text + end, line->end - end); end++)
    letters += g_ascii_isalpha(text[end]) != 0;
  line->end = end;
  return 2 * letters > end - line->start ? LINE_SEQUENCE : LINE_STRUCTURE;
}

/* By its name, or by a title, a sequence and a structure at its start. */
static bool is_dot_bracket(const Sheet *sheet) {
  g_autofree char *name = g_ascii_strdown(sheet->path, -1);
  if (g_str_has_suffix(name, ".dbn"))
    return true;
  LineKind wanted = LINE_TITLE;
  for (Line line = {}; next_line(sheet, &line);) {
    Line token = line;
    LineKind kind = classify(sheet, &token);
    if (kind < LINE_TITLE)
      continue;
    if (kind != wanted || kind == LINE_STRUCTURE)
      return kind == wanted;
    wanted++;
  }
  return false;
}

static bool refuse_record(const Sheet *sheet, Line line, const char *problem) {
  diagnose_error(sheet->diagnostics, sheet_span(sheet, line.start, line.end), "%s", problem);
  return false;
}

/* A sequence may take several lines, and may have several structures. */
static bool scan_dot_bracket(const Sheet *sheet, WordReader *reader) {
  static const char unfinished[] = "this sequence has no structure after it";
  Line waiting = {}; /* the start of a sequence that has no structure yet */
  size_t bases = 0;
  for (Line line = {}; next_line(sheet, &line);) {
    Line token = line;
    LineKind kind = classify(sheet, &token);
    size_t length = token.end - token.start;
    if (kind == LINE_TITLE && waiting.end)
      return refuse_record(sheet, waiting, unfinished);
    if (kind == LINE_TITLE) {
      bases = 0;
    } else if (kind == LINE_SEQUENCE) {
      bases = length + (waiting.end ? bases : 0);
      waiting = waiting.end ? waiting : token;
    } else if (kind == LINE_STRUCTURE) {
      if (bases && length != bases)
        return refuse_record(
            sheet, token,
            arena_format(sheet->arena,
                         "this structure has %zu characters, but its sequence has %zu; a "
                         "structure takes one line, and a blank sets off an energy",
                         length, bases));
      waiting = (Line){};
      if (!reader->on_word(reader, sheet, token.start, token.end))
        return false;
    }
  }
  return !waiting.end || refuse_record(sheet, waiting, unfinished);
}

bool word_files_scan(const WordFiles *files, WordReader *reader) {
  for (size_t k = 0; k < files->sheet_count; k++) {
    const Sheet *sheet = files->sheets[k];
    if (!(is_dot_bracket(sheet) ? scan_dot_bracket : scan_plain)(sheet, reader))
      return false;
  }
  return true;
}
