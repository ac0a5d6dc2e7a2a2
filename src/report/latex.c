/* A document as LaTeX, with nothing in a user's text that TeX would act on. */
#include "report/render.h"
#include "report/wording.h"

#include <string.h>

constexpr int ROWS_PER_TABULAR = 40; /* TeX cannot break one over pages */
constexpr int LINE_LETTERS = 76;     /* about so many of a table fit on a line */
constexpr int WRAPPED_LETTERS = 24;  /* a column with a longer cell may break its lines */

/* TeX stops at a character that its fonts lack, so this writes its number instead. */
static const char character_macro[] =
    "\\providecommand\\mlachar[2]{{\\def\\TextSymbolUnavailable##1{[U+#2]}%\n"
    "  \\ifdefined\\Umathchar#1\\else\\ifcsname "
    "u8:\\detokenize{#1}\\endcsname#1\\else[U+#2]\\fi\\fi}}\n";

typedef struct {
  GString *out;
  Arena *arena;
  bool needs_character_macro;
} LatexWriter;

static void write_text(LatexWriter *writer, const char *text, bool is_code) {
  GString *out = writer->out;
  for (const char *at = printable(writer->arena, text); *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    writer->needs_character_macro |= character > 0x7f;
    if (character > 0x7f)
      g_string_append_printf(out, "\\mlachar{%.*s}{%04X}", (int)(g_utf8_next_char(at) - at), at,
                             character);
    else if (strchr("\\{}^~|\"`", *at) || (is_code && strchr("<>_$", *at)))
      /* Only the typewriter font has all of ASCII in every encoding. */
      g_string_append_printf(out, "\\texttt{\\symbol{%d}}", *at);
    else if (strchr("<>", *at))
      g_string_append_printf(out, "${%c}$", *at);
    else if (strchr("#$%&_", *at))
      g_string_append_printf(out, "\\%c", *at);
    else if (strchr("[]*", *at) || (strchr("-',", *at) && at[1] == *at))
      g_string_append_printf(out, "{%c}", *at); /* no option of a command, and no ligature */
    else if (is_code && *at == ' ')
      g_string_append(out, "\\ ");
    else
      g_string_append_c(out, *at);
  }
}

static void write_prose(LatexWriter *writer, Prose prose, size_t start) {
  GString *out = writer->out;
  if (prose_is_empty(prose))
    return;
  switch (prose.kind) {
  case PROSE_TEXT:
  case PROSE_INTEGER:
    write_text(writer, prose_plain(writer->arena, prose), false);
    break;
  case PROSE_CODE:
    g_string_append(out, "\\texttt{");
    write_text(writer, prose.text, true);
    g_string_append_c(out, '}');
    break;
  case PROSE_FORMULA:
    /* Inline, because TeX breaks a long formula there and not in a display. */
    g_string_append_printf(out, "$%s$", expr_latex(writer->arena, prose.formula));
    break;
  case PROSE_PARTS:
    for (size_t k = 0; k < prose.count; k++)
      write_prose(writer, prose.parts[k], start);
    break;
  case PROSE_TAG:
  case PROSE_TAG_SURE:
  case PROSE_TAG_DOUBTFUL:
    bool is_first = out->len == start;
    g_string_append(out, is_first ? "" : " (");
    write_text(writer, prose.text, false);
    g_string_append(out, is_first ? "" : ")");
    break;
  }
}

static void write_between(LatexWriter *writer, const char *before, Prose prose, const char *after) {
  g_string_append(writer->out, before);
  write_prose(writer, prose, writer->out->len);
  g_string_append(writer->out, after);
}

/* If the table is too wide, its long columns of text share what the others leave of the line. */
static const char *column_types(Arena *arena, const char *alignments, TableCells cells) {
  size_t *widths = ARENA_ARRAY(arena, size_t, cells.column_count), fixed = 0, wrapped = 0;
  for (size_t k = 0; k < cells.column_count; k++) {
    for (const Prose *row = cells.rows; row < cells.rows + cells.row_count; row++)
      if (!prose_is_empty(row->parts[k]))
        widths[k] = MAX(widths[k], MIN(strlen(prose_plain(arena, row->parts[k])), LINE_LETTERS));
    bool may_wrap = alignments[k] == 'l' && widths[k] > WRAPPED_LETTERS;
    fixed += 2 + (may_wrap ? 0 : widths[k]);
    wrapped += may_wrap ? widths[k] : 0;
  }
  double rest = MAX(1 - (double)fixed / (double)LINE_LETTERS, 0.25);
  GString *types = g_string_new(nullptr);
  for (size_t k = 0; k < cells.column_count; k++)
    if (fixed + wrapped > LINE_LETTERS && alignments[k] == 'l' && widths[k] > WRAPPED_LETTERS)
      g_string_append_printf(types, "p{%.2f\\linewidth}",
                             rest * (double)widths[k] / (double)wrapped);
    else
      g_string_append_c(types, alignments[k]);
  return arena_take_string(arena, types);
}

static void write_row(LatexWriter *writer, Prose row) {
  for (size_t k = 0; k < row.count; k++)
    write_between(writer, k ? " & " : "", row.parts[k], k + 1 < row.count ? "" : " \\\\\n");
}

static void write_table(LatexWriter *writer, const DocumentPart *table) {
  TableCells cells = table_cells(table);
  const char *types = column_types(writer->arena, table->alignments, cells);
  for (size_t first = cells.has_headings; first < cells.row_count; first += ROWS_PER_TABULAR) {
    g_string_append_printf(writer->out, "\\begin{flushleft}\\footnotesize\\begin{tabular}{%s}\n",
                           types);
    if (cells.has_headings) {
      write_row(writer, cells.rows[0]);
      g_string_append(writer->out, "\\hline\n");
    }
    for (size_t k = first; k < MIN(first + ROWS_PER_TABULAR, cells.row_count); k++)
      write_row(writer, cells.rows[k]);
    g_string_append(writer->out, "\\end{tabular}\\end{flushleft}\n");
  }
}

static void write_listing(LatexWriter *writer, Prose text) {
  g_auto(GStrv) lines = g_strsplit(prose_plain(writer->arena, text), "\n", -1);
  for (char **line = lines; *line; line++)
    write_between(writer, "\\noindent", prose_code(*line), "\\par\n");
}

static void write_parts(LatexWriter *writer, const DocumentPart *parent, bool is_nested);

static void write_part(LatexWriter *writer, const DocumentPart *part, bool is_nested) {
  switch (part->kind) {
  case PART_DOCUMENT:
  case PART_STUDY:
    write_parts(writer, part, false);
    break;
  case PART_ANSWER:
  case PART_SECTION:
    if (!prose_is_empty(part->text))
      write_between(writer, is_nested ? "\n\\subsubsection*{" : "\n\\subsection*{", part->text,
                    "}\n");
    write_parts(writer, part, true);
    break;
  case PART_TOPIC:
    write_between(writer, "\\smallskip\\noindent\\emph{", part->text, "}\\par\\nopagebreak\n");
    write_parts(writer, part, true);
    break;
  case PART_FIELD:
    write_between(writer, "\\item[{", part->label, "}] ");
    write_between(writer, "", part->text, "\\par\n");
    write_parts(writer, part, true);
    break;
  case PART_PARAGRAPH:
  case PART_NOTE:
    write_between(writer, "\\noindent ", part->text, "\\par\n");
    break;
  case PART_DISPLAY:
    write_between(writer, "\\begin{flushleft}\\everymath{\\displaystyle}", part->text,
                  "\\end{flushleft}\n");
    break;
  case PART_LISTING:
    write_listing(writer, part->text);
    break;
  case PART_TABLE:
    write_table(writer, part);
    break;
  case PART_ROW:
  case PART_GALLERY:
  case PART_PLOT:
    break;
  }
}

static void write_parts(LatexWriter *writer, const DocumentPart *parent, bool is_nested) {
  for (size_t k = 0; k < parent->count; k++) {
    bool is_field = parent->parts[k]->kind == PART_FIELD;
    if (is_field && (k == 0 || parent->parts[k - 1]->kind != PART_FIELD))
      g_string_append(writer->out, "\\begin{description}\\raggedright\n");
    write_part(writer, parent->parts[k], is_nested);
    if (is_field && (k + 1 == parent->count || parent->parts[k + 1]->kind != PART_FIELD))
      g_string_append(writer->out, "\\end{description}\n");
  }
}

void render_latex(FILE *out, const DocumentPart *document) {
  g_autoptr(GString) body = g_string_new(nullptr);
  LatexWriter writer = {.out = body, .arena = document->arena};
  write_parts(&writer, document, false);
  fprintf(out, "%% Made by mla. It needs no package.\n%s%s",
          writer.needs_character_macro ? character_macro : "", body->str);
}
