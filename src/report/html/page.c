#include "report/html/page.h"

#include "report/wording.h"

#include <string.h>

static const char page_style[] = {
#embed "report/html/page.css" suffix(, 0)
};

constexpr int BYTE_LIMIT = 3000000; /* past it, only answers are added */
constexpr int ROW_LIMIT = 2000;
constexpr int LISTING_LINE_LIMIT = 200;
constexpr int DISPLAY_LIMIT = 60; /* under one heading */
constexpr int CODE_LETTERS = 300;
constexpr int FORMULA_LETTERS = 3000;
constexpr int NATURAL_WIDTH = 460;

typedef struct {
  GString *out;
  Arena *arena;
  HtmlPage page;
} HtmlWriter;

static bool is_full(const HtmlWriter *writer) { return writer->out->len > BYTE_LIMIT; }

static void write_formula(HtmlWriter *writer, const Expr *formula) {
  const char *text = expr_text(writer->arena, formula);
  if (strlen(text) <= FORMULA_LETTERS)
    g_string_append(writer->out, expr_mathml(writer->arena, formula));
  else
    markup(writer->out, "<code>%s</code>", shortened(writer->arena, text, FORMULA_LETTERS));
}

static void write_prose(HtmlWriter *writer, Prose prose) {
  if (prose_is_empty(prose))
    return;
  switch (prose.kind) {
  case PROSE_TEXT:
  case PROSE_INTEGER:
    markup(writer->out, "%s", prose_plain(writer->arena, prose));
    break;
  case PROSE_CODE:
    markup(writer->out, "<code>%s</code>",
           shortened(writer->arena, printable(writer->arena, prose.text), CODE_LETTERS));
    break;
  case PROSE_FORMULA:
    write_formula(writer, prose.formula);
    break;
  case PROSE_PARTS:
    for (size_t k = 0; k < prose.count; k++)
      write_prose(writer, prose.parts[k]);
    break;
  case PROSE_TAG:
  case PROSE_TAG_SURE:
  case PROSE_TAG_DOUBTFUL:
    markup(writer->out, " <span class=\"tag %s\">%s</span>",
           prose.kind == PROSE_TAG        ? "c0"
           : prose.kind == PROSE_TAG_SURE ? "c2"
                                          : "c1",
           prose.text);
    break;
  }
}

static void write_between(HtmlWriter *writer, const char *before, Prose prose, const char *after) {
  g_string_append(writer->out, before);
  write_prose(writer, prose);
  g_string_append(writer->out, after);
}

static void write_left_out(HtmlWriter *writer, size_t count, size_t limit) {
  if (count > limit)
    markup(writer->out, "<p class=\"note\">%zu more lines are left out.</p>\n", count - limit);
}

static void write_listing(HtmlWriter *writer, Prose text) {
  g_auto(GStrv) lines = g_strsplit(g_strchomp(prose_plain(writer->arena, text)), "\n", -1);
  size_t count = g_strv_length(lines);
  g_string_append(writer->out, "<pre>");
  for (size_t k = 0; k < MIN(count, LISTING_LINE_LIMIT); k++)
    markup(writer->out, "%s\n", shortened(writer->arena, lines[k], CODE_LETTERS));
  g_string_append(writer->out, "</pre>\n");
  write_left_out(writer, count, LISTING_LINE_LIMIT);
}

static void write_table(HtmlWriter *writer, const DocumentPart *table) {
  static const char *const tags[2][2] = {{"<td>", "<td class=\"r\">"},
                                         {"<th>", "<th class=\"r\">"}};
  TableCells cells = table_cells(table);
  g_string_append(writer->out, "<div class=\"scroll\"><table>");
  for (size_t row = 0; row < MIN(cells.row_count, ROW_LIMIT); row++) {
    g_string_append(writer->out, "\n<tr>");
    for (size_t k = 0; k < cells.column_count; k++)
      write_between(writer, tags[row == 0 && cells.has_headings][table->alignments[k] == 'r'],
                    cells.rows[row].parts[k], "");
  }
  g_string_append(writer->out, "</table></div>\n");
  write_left_out(writer, cells.row_count, ROW_LIMIT);
}

static void write_plot(HtmlWriter *writer, const DocumentPart *plot) {
  *ARENA_PUSH(writer->arena, writer->page.drawings, writer->page.drawing_count) = plot->drawing;
  g_string_append(writer->out,
                  plot->drawing.width > NATURAL_WIDTH ? "<figure class=\"wide\">" : "<figure>");
  drawing_write(writer->out, &plot->drawing, false);
  write_between(writer, "<figcaption>", plot->text, "</figcaption></figure>\n");
}

/* An answer's own words come first on the page, and its evidence stays with the study. */
typedef enum : uint8_t { SHOW_WORDS = 1, SHOW_EVIDENCE = 2, SHOW_ALL = 3 } PartsShown;

static void write_parts(HtmlWriter *writer, const DocumentPart *parent, PartsShown shown);

static void write_inside(HtmlWriter *writer, const DocumentPart *part, PartsShown shown,
                         const char *end) {
  write_parts(writer, part, shown);
  g_string_append(writer->out, end);
}

static void write_part(HtmlWriter *writer, const DocumentPart *part) {
  bool has_title = !prose_is_empty(part->text);
  switch (part->kind) {
  case PART_DOCUMENT:
  case PART_STUDY:
  case PART_ROW:
    break;
  case PART_ANSWER:
    write_between(writer, "<h3>", part->text, "</h3>\n");
    write_parts(writer, part, SHOW_EVIDENCE);
    break;
  case PART_SECTION:
    if (has_title)
      write_between(writer, "<details><summary>", part->text, "</summary>\n");
    write_inside(writer, part, SHOW_ALL, has_title ? "</details>\n" : "");
    break;
  case PART_TOPIC:
    write_between(writer, "<h4>", part->text, "</h4>\n");
    write_parts(writer, part, SHOW_ALL);
    break;
  case PART_FIELD:
    write_between(writer, "<dt>", part->label, "");
    write_between(writer, "<dd><div class=\"formula\">", part->text, "</div>\n");
    write_parts(writer, part, SHOW_ALL);
    break;
  case PART_PARAGRAPH:
  case PART_NOTE:
    write_between(writer,
                  part->kind == PART_NOTE ? "<p class=\"formula note\">" : "<p class=\"formula\">",
                  part->text, "</p>\n");
    break;
  case PART_DISPLAY:
    write_between(writer, "<div class=\"formula\">", part->text, "</div>\n");
    break;
  case PART_LISTING:
    write_listing(writer, part->text);
    break;
  case PART_TABLE:
    write_table(writer, part);
    break;
  case PART_GALLERY:
    g_string_append(writer->out, part->count ? "<div class=\"plots\">\n" : "");
    write_inside(writer, part, SHOW_ALL, part->count ? "</div>\n" : "");
    break;
  case PART_PLOT:
    write_plot(writer, part);
    break;
  }
}

static bool is_evidence(DocumentPartKind kind) {
  return kind == PART_ANSWER || kind == PART_SECTION || kind == PART_TABLE || kind == PART_PLOT ||
         kind == PART_GALLERY;
}

static void write_parts(HtmlWriter *writer, const DocumentPart *parent, PartsShown shown) {
  size_t displays = 0;
  bool is_in_list = false;
  for (size_t k = 0; k < parent->count; k++) {
    DocumentPartKind kind = parent->parts[k]->kind;
    if (is_evidence(kind) ? !(shown & SHOW_EVIDENCE) || is_full(writer) : !(shown & SHOW_WORDS))
      continue;
    if (is_in_list != (kind == PART_FIELD))
      g_string_append(writer->out, is_in_list ? "</dl>\n" : "<dl>");
    is_in_list = kind == PART_FIELD;
    if (kind != PART_DISPLAY || ++displays <= DISPLAY_LIMIT)
      write_part(writer, parent->parts[k]);
  }
  g_string_append(writer->out, is_in_list ? "</dl>\n" : "");
  write_left_out(writer, displays, DISPLAY_LIMIT);
}

static void write_answers(HtmlWriter *writer, const DocumentPart *part) {
  if (part->kind == PART_ANSWER) {
    write_between(writer, "<div class=\"answer\"><h3>", part->text, "</h3>");
    write_inside(writer, part, SHOW_WORDS, "</div>\n");
  }
  for (size_t k = 0; part->kind <= PART_STUDY && k < part->count; k++)
    write_answers(writer, part->parts[k]);
}

static void write_body(HtmlWriter *writer, const DocumentPart *document) {
  DocumentPart **parts = document->parts, **end = parts + document->count;
  size_t studies = 0;
  g_string_append(writer->out, "<div class=\"answers\">\n");
  write_answers(writer, document);
  g_string_append(writer->out, "</div>\n");
  for (DocumentPart **part = parts; part < end; part++) {
    studies += (*part)->kind == PART_STUDY;
    if ((*part)->kind == PART_SECTION)
      write_between(writer, "<h2>", (*part)->text, "</h2>\n");
    if ((*part)->kind != PART_STUDY)
      write_parts(writer, *part, (*part)->kind == PART_ANSWER ? SHOW_EVIDENCE : SHOW_ALL);
  }
  g_string_append(writer->out, studies ? "<h2>the evidence</h2>\n" : "");
  for (DocumentPart **part = parts; part < end && !is_full(writer); part++)
    if ((*part)->kind == PART_STUDY) {
      markup(writer->out, "<details class=\"study\"%s>", studies == 1 ? " open" : "");
      write_between(writer, "<summary>", (*part)->text, "</summary>\n");
      write_inside(writer, *part, SHOW_ALL, "</details>\n");
    }
  if (is_full(writer))
    g_string_append(
        writer->out,
        "<p class=\"note\">The page has reached its limit of 3 MB, so further evidence "
        "is left out. 'mla query' makes a page for one --subject, --input or --cost.</p>\n");
  for (DocumentPart **part = parts; part < end; part++)
    if ((*part)->kind == PART_NOTE)
      write_between(writer, "<footer>", (*part)->text, "</footer>\n");
}

HtmlPage html_page(const DocumentPart *document) {
  HtmlWriter writer = {.out = g_string_new(nullptr), .arena = document->arena};
  write_between(&writer,
                "<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
                document->text, "</title>\n");
  g_string_append_printf(writer.out, "<style>\n%s%s</style></head>\n", plot_style, page_style);
  write_between(&writer, "<body><h1>", document->text, "</h1>\n");
  write_body(&writer, document);
  g_string_append(writer.out, "</body></html>\n");
  writer.page.text = arena_take_string(writer.arena, writer.out);
  return writer.page;
}
