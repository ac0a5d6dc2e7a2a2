#include "report/document.h"

#include <string.h>

DocumentPart *document_new(Arena *arena, Prose title) {
  DocumentPart *document = ARENA_NEW(arena, DocumentPart);
  *document = (DocumentPart){.arena = arena, .kind = PART_DOCUMENT, .text = title};
  return document;
}

DocumentPart *document_add(DocumentPart *parent, DocumentPartKind kind, Prose text) {
  g_assert(kind != PART_ROW || text.count == strlen(parent->alignments));
  DocumentPart *part = document_new(parent->arena, prose_keep(parent->arena, text));
  part->kind = kind;
  bool is_sentence = kind >= PART_PARAGRAPH && kind <= PART_LISTING;
  if (!is_sentence || !prose_is_empty(text))
    *ARENA_PUSH(parent->arena, parent->parts, parent->count) = part;
  return part;
}

DocumentPart *document_add_field(DocumentPart *parent, Prose label, Prose value) {
  DocumentPart *field = document_add(parent, PART_FIELD, value);
  field->label = label;
  return field;
}

DocumentPart *document_add_table(DocumentPart *parent, const char *alignments, Prose headings) {
  g_assert(prose_is_empty(headings) || headings.count == strlen(alignments));
  DocumentPart *table = document_add(parent, PART_TABLE, headings);
  table->alignments = alignments;
  return table;
}

void gallery_add_drawing(DocumentPart *gallery, Drawing drawing, const char *caption) {
  if (drawing.body)
    document_add(gallery, PART_PLOT, PROSE_LIST(caption))->drawing = drawing;
}

void gallery_add_plot(DocumentPart *gallery, const Plot *plot, const char *caption) {
  gallery_add_drawing(gallery, plot_draw(gallery->arena, plot), caption);
}

TableCells table_cells(const DocumentPart *table) {
  TableCells cells = {.rows = ARENA_ARRAY(table->arena, Prose, table->count + 1),
                      .column_count = strlen(table->alignments),
                      .has_headings = !prose_is_empty(table->text)};
  if (cells.has_headings)
    cells.rows[cells.row_count++] = table->text;
  for (size_t k = 0; k < table->count; k++)
    cells.rows[cells.row_count++] = table->parts[k]->text;
  return cells;
}
