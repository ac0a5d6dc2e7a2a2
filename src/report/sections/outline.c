/* What is reported of a scheme by depth. */
#include "grammar/print.h"
#include "report/sections/parts.h"

#include <math.h>

/* Levels with less than this are left off the ends of a table. */
constexpr double VISIBLE = 5e-4;

static DocumentPart *add_section(DocumentPart *parent, Prose topic, const Study *study,
                                 const Outline *outline) {
  return SECTION(parent, topic, " of ", study->subject, " on ", study->input,
                 ", at n = ", outline->n);
}

/* Returns whether there was a reason. */
static bool add_unresolved(DocumentPart *section, const char *reason) {
  if (reason)
    PARAGRAPH(section, "unresolved: ", reason);
  return reason != nullptr;
}

/* A row for each depth, from the first to the last at which some column shows. The first heading is
 * that of the depth. */
static void add_columns(DocumentPart *section, Prose headings, const double *const *columns,
                        size_t stride, size_t count) {
  Arena *arena = section->arena;
  size_t first = count, end = 0, width = headings.count - 1;
  for (size_t depth = 0; depth < count; depth++)
    for (size_t k = 0; k < width; k++)
      if (fabs(columns[k][depth * stride]) >= VISIBLE) {
        first = MIN(first, depth);
        end = depth + 1;
      }
  DocumentPart *table = document_add_table(
      SECTION(section, ""), arena_own(arena, g_strnfill(width + 1, 'r'), g_free), headings);
  Prose *cells = ARENA_ARRAY(arena, Prose, width + 1);
  for (size_t depth = first; depth < end; depth++) {
    cells[0] = prose_count(depth);
    for (size_t k = 0; k < width; k++)
      cells[k + 1] = prose_text(arena_format(arena, "%.4f", columns[k][depth * stride]));
    document_add(table, PART_ROW, (Prose){PROSE_PARTS, .parts = cells, width + 1});
  }
}

static void add_profile(DocumentPart *parent, const Study *study, const Outline *outline,
                        size_t k) {
  Arena *arena = parent->arena;
  const SizedProfile *sized = &outline->profiles[k];
  const Extrapolation *source = &outline->source;
  DocumentPart *section = add_section(
      parent, PROSE(arena, "profile of ", study->outlines.profiles.items[k].name), study, outline);
  if (add_unresolved(section, sized->error.reason))
    return;
  Cell *const *cells = study->training->cells;
  double margin = sized->error.depth_margin;
  FIELD(section, "total", figure(arena, sized->profile.total, MEAN_DIGITS));
  FIELD(section, "mean depth", figure(arena, sized->profile.mean_depth, MEAN_DIGITS),
        margin >= VISIBLE ? arena_format(arena, " +- %.2g", margin) : "");
  if (source->is_trained)
    NOTE(section, "Observed in ", cells[source->cell]->runs, " runs, so conditioned on the size.");
  else
    NOTE(section,
         "Computed on the scheme, whose words have a mean size of n: not conditioned on the size. ",
         source->is_between ? "Interpolated below" : "Extrapolated from",
         " n = ", cells[source->cell]->n, " by the form '", source->form,
         "', which predicts that size from n = ", cells[source->trial_cell]->n,
         arena_format(arena, " within %.2f%%.", 100 * sized->error.miss));
  add_columns(section, PROSE_LIST("depth", "mean"), (const double *[]){sized->profile.means}, 1,
              sized->profile.count);
}

static void add_heights(DocumentPart *parent, const Study *study, const Outline *outline) {
  static const char *const names[] = {"observed", "scheme"};
  static const char *const notes[] = {"conditioned on the size", "not conditioned on the size"};
  Arena *arena = parent->arena;
  const Heights *both[] = {&outline->observed, &outline->computed};
  Prose headings[3] = {prose_text("height")};
  const double *columns[2];
  size_t width = 0, count = 0;
  DocumentPart *section =
      add_section(parent, prose_text("distribution of the height"), study, outline);
  DocumentPart *last = section;
  for (size_t k = 0; k < 2; k++) {
    if (!both[k]->chances)
      continue;
    last =
        FIELD(section, names[k], "mean ", figure(arena, both[k]->mean, MEAN_DIGITS), ", variance ",
              figure(arena, both[k]->variance, SPREAD_DIGITS), prose_tag(PROSE_TAG, notes[k]));
    columns[width++] = both[k]->chances;
    headings[width] = prose_text(names[k]);
    count = both[k]->count;
  }
  if (outline->height_caution)
    NOTE(last, outline->height_caution, "; go by the observed heights");
  add_unresolved(section, outline->height_reason);
  if (width)
    add_columns(section, (Prose){PROSE_PARTS, .parts = headings, width + 1}, columns, 1, count);
}

static void add_layers(DocumentPart *parent, const Study *study, const Outline *outline) {
  Arena *arena = parent->arena;
  DocumentPart *section = add_section(parent, prose_text("probabilities"), study, outline);
  if (add_unresolved(section, outline->source.reason))
    return;
  Layers layers = outline->source.probabilities;
  size_t width = layers.scheme->rule_count;
  Prose *headings = ARENA_ARRAY(arena, Prose, width + 1);
  const double **columns = ARENA_ARRAY(arena, const double *, width);
  headings[0] = prose_text("i");
  for (size_t r = 0; r < width; r++) {
    columns[r] = layers.values + r;
    headings[r + 1] = PROSE(arena, "rule ", r + 1);
    PARAGRAPH(section, headings[r + 1], ": ",
              prose_code(grammar_rule_text(arena, layers.scheme, &layers.scheme->rules[r])));
  }
  add_columns(section, (Prose){PROSE_PARTS, .parts = headings, width + 1}, columns, width,
              layers.count);
}

void add_outlines(DocumentPart *parent, const Study *study, unsigned details) {
  const Outlines *outlines = &study->outlines;
  for (const Outline *outline = outlines->items; outline < outlines->items + outlines->count;
       outline++) {
    if (!outline->is_featured && !(details & DETAIL_OBSERVED))
      continue;
    for (size_t k = 0; k < outlines->profiles.count; k++)
      add_profile(parent, study, outline, k);
    if (outlines->has_heights)
      add_heights(parent, study, outline);
    if (details & DETAIL_PROBABILITIES)
      add_layers(parent, study, outline);
  }
}
