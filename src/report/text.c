/* A document for a terminal. Each level is indented, and a blank line comes before a section. */
#include "report/render.h"
#include "report/wording.h"

#include <string.h>

constexpr int LINE_WIDTH = 100;
constexpr int INDENT = 2;
constexpr int LABEL_WIDTH = 10;
constexpr int COLUMN_GAP = 3;

typedef struct {
  FILE *out;
  Arena *arena;
  bool has_started, needs_blank_line;
} TextWriter;

static const char *plain(const TextWriter *writer, Prose prose) {
  return printable(writer->arena, prose_is_empty(prose) ? "" : prose_plain(writer->arena, prose));
}

static void write_line(TextWriter *writer, int indent, const char *text) {
  fprintf(writer->out, "%s%*s%s\n", writer->has_started && writer->needs_blank_line ? "\n" : "",
          indent, "", text);
  writer->has_started = true;
  writer->needs_blank_line = false;
}

static void write_wrapped(TextWriter *writer, int indent, const char *text) {
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  g_autoptr(GString) line = g_string_new(words[0]);
  for (char **word = words + 1; *word; word++) {
    if ((size_t)indent + line->len + 1 + strlen(*word) > LINE_WIDTH) {
      write_line(writer, indent, line->str);
      g_string_assign(line, *word);
    } else {
      g_string_append_printf(line, " %s", *word);
    }
  }
  write_line(writer, indent, line->str);
}

static void write_listing(TextWriter *writer, int indent, Prose text) {
  g_auto(GStrv) lines = g_strsplit(g_strchomp(prose_plain(writer->arena, text)), "\n", -1);
  for (char **line = lines; *line; line++)
    write_line(writer, indent, printable(writer->arena, *line));
}

static void write_table(TextWriter *writer, int indent, const DocumentPart *table) {
  TableCells cells = table_cells(table);
  size_t columns = cells.column_count;
  const char **texts = ARENA_ARRAY(writer->arena, const char *, cells.row_count *columns);
  glong *widths = ARENA_ARRAY(writer->arena, glong, columns);
  for (size_t k = 0; k < cells.row_count * columns; k++) {
    texts[k] = plain(writer, cells.rows[k / columns].parts[k % columns]);
    widths[k % columns] = MAX(widths[k % columns], g_utf8_strlen(texts[k], -1));
  }
  for (size_t row = 0; row < cells.row_count; row++) {
    g_autoptr(GString) line = g_string_new(nullptr);
    for (size_t k = 0; k < columns; k++) {
      const char *text = texts[row * columns + k];
      int room = (int)(widths[k] - g_utf8_strlen(text, -1));
      int before = table->alignments[k] == 'r' ? room : 0;
      g_string_append_printf(line, "%*s%s%*s", before + (k ? COLUMN_GAP : indent), "", text,
                             room - before, "");
    }
    write_line(writer, 0, g_strchomp(line->str));
  }
}

/* The values of a section's fields stand one below the other. */
static int label_width(const TextWriter *writer, const DocumentPart *section) {
  int longest = 0;
  for (size_t k = 0; k < section->count; k++)
    longest = MAX(longest, (int)strlen(plain(writer, section->parts[k]->label)));
  return longest < LABEL_WIDTH ? LABEL_WIDTH : longest + INDENT;
}

static void write_parts(TextWriter *writer, int indent, const DocumentPart *parent);

static void write_part(TextWriter *writer, int indent, int width, const DocumentPart *part) {
  switch (part->kind) {
  case PART_DOCUMENT:
  case PART_STUDY:
    write_parts(writer, indent, part);
    break;
  case PART_ANSWER:
  case PART_SECTION:
  case PART_TOPIC:
    writer->needs_blank_line |= part->kind != PART_TOPIC;
    if (!prose_is_empty(part->text))
      write_line(writer, indent, plain(writer, part->text));
    write_parts(writer, indent + INDENT, part);
    break;
  case PART_FIELD:
    write_line(writer, indent,
               arena_format(writer->arena, "%-*s%s", width, plain(writer, part->label),
                            plain(writer, part->text)));
    write_parts(writer, indent + width, part);
    break;
  case PART_PARAGRAPH:
  case PART_NOTE:
    write_wrapped(writer, indent, plain(writer, part->text));
    break;
  case PART_DISPLAY:
    write_line(writer, indent, plain(writer, part->text));
    break;
  case PART_LISTING:
    write_listing(writer, indent, part->text);
    break;
  case PART_TABLE:
    write_table(writer, indent, part);
    break;
  case PART_ROW:
  case PART_GALLERY:
  case PART_PLOT:
    break;
  }
}

static void write_parts(TextWriter *writer, int indent, const DocumentPart *parent) {
  int width = label_width(writer, parent);
  for (size_t k = 0; k < parent->count; k++) {
    DocumentPartKind kind = parent->parts[k]->kind;
    /* A table stands apart from its neighbours, but for a note on it. */
    writer->needs_blank_line |=
        k &&
        (kind == PART_TABLE || (parent->parts[k - 1]->kind == PART_TABLE && kind != PART_NOTE));
    write_part(writer, indent, width, parent->parts[k]);
  }
}

void render_text(FILE *out, const DocumentPart *document) {
  write_parts(&(TextWriter){.out = out, .arena = document->arena}, 0, document);
}
