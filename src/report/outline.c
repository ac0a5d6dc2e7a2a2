#include "report/outline.h"

#include "grammar/print.h"

#include <math.h>

/* Levels with less than this are left off the ends of a table. */
constexpr double VISIBLE = 5e-4;

static void print_title(const Page *page, const char *topic, const Study *study,
                        const Outline *outline) {
  const char *title = arena_format(page->arena, "%s of %s on %s, at n = %" G_GINT64_FORMAT, topic,
                                   study->subject, study->input, outline->n);
  fprintf(page->out, "\n%s\n", printable(page->arena, title));
}

/* Returns whether there was a reason. */
static bool print_unresolved(const Page *page, const char *reason) {
  if (reason)
    print_wrapped(page, 2, arena_format(page->arena, "unresolved: %s", reason));
  return reason != nullptr;
}

/* A row for each depth, from the first to the last at which some column shows. */
static void print_columns(const Page *page, const char *const *headings, size_t width,
                          const double *const *columns, size_t stride, size_t count) {
  Arena *arena = page->arena;
  size_t first = count, end = 0;
  for (size_t depth = 0; depth < count; depth++)
    for (size_t k = 0; k < width; k++)
      if (fabs(columns[k][depth * stride]) >= VISIBLE) {
        first = MIN(first, depth);
        end = depth + 1;
      }
  Table table = {.arena = arena,
                 .alignments = arena_own(arena, g_strnfill(width + 1, 'r'), g_free)};
  table_add_row(&table, headings);
  const char **cells = ARENA_ARRAY(arena, const char *, width + 1);
  for (size_t depth = first; depth < end; depth++) {
    cells[0] = whole_figure(arena, depth);
    for (size_t k = 0; k < width; k++)
      cells[k + 1] = arena_format(arena, "%.4f", columns[k][depth * stride]);
    table_add_row(&table, cells);
  }
  fputc('\n', page->out);
  table_print(page->out, &table, 4);
}

static void print_profile(const Page *page, const Study *study, const Outline *outline, size_t k) {
  Arena *arena = page->arena;
  const SizedProfile *sized = &outline->profiles[k];
  const Extrapolation *source = &outline->source;
  print_title(page, arena_format(arena, "profile of %s", study->outlines.profiles.items[k].name),
              study, outline);
  if (print_unresolved(page, sized->error.reason))
    return;
  Cell *const *cells = study->training->cells;
  double depth = sized->profile.mean_depth, margin = sized->error.depth_margin;
  fprintf(page->out, "  total       %s\n  mean depth  %s%s\n",
          figure(arena, sized->profile.total, MEAN_DIGITS), figure(arena, depth, MEAN_DIGITS),
          margin >= VISIBLE ? arena_format(arena, " +- %.2g", margin) : "");
  print_wrapped(
      page, 2,
      source->is_trained
          ? arena_format(arena,
                         "Observed in %" G_GUINT64_FORMAT " runs, so conditioned on the size.",
                         cells[source->cell]->runs)
          : arena_format(arena,
                         "Computed on the scheme, whose words have a mean size of n: not "
                         "conditioned on the size. %s n = %" G_GINT64_FORMAT
                         " by the form '%s', which predicts that size from n = %" G_GINT64_FORMAT
                         " within %.2f%%.",
                         source->is_between ? "Interpolated below" : "Extrapolated from",
                         cells[source->cell]->n, source->form, cells[source->trial_cell]->n,
                         100 * sized->error.miss));
  print_columns(page, (const char *[]){"depth", "mean"}, 1,
                (const double *[]){sized->profile.means}, 1, sized->profile.count);
}

static void print_heights(const Page *page, const Study *study, const Outline *outline) {
  static const char *const names[] = {"observed", "scheme"}, *const notes[] = {
                                                                 "conditioned on the size",
                                                                 "not conditioned on the size"};
  const Heights *both[] = {&outline->observed, &outline->computed};
  const char *headings[3] = {"height"};
  const double *columns[2];
  size_t width = 0, count = 0;
  print_title(page, "distribution of the height", study, outline);
  for (size_t k = 0; k < 2; k++) {
    if (!both[k]->chances)
      continue;
    fprintf(page->out, "  %-10smean %s, variance %s   (%s)\n", names[k],
            figure(page->arena, both[k]->mean, MEAN_DIGITS),
            figure(page->arena, both[k]->variance, SPREAD_DIGITS), notes[k]);
    columns[width++] = both[k]->chances;
    headings[width] = names[k];
    count = both[k]->count;
  }
  if (outline->height_caution)
    print_wrapped(
        page, 12,
        arena_format(page->arena, "%s; go by the observed heights", outline->height_caution));
  print_unresolved(page, outline->height_reason);
  if (width)
    print_columns(page, headings, width, columns, 1, count);
}

static void print_layers(const Page *page, const Study *study, const Outline *outline) {
  print_title(page, "probabilities", study, outline);
  if (print_unresolved(page, outline->source.reason))
    return;
  Layers layers = outline->source.probabilities;
  size_t width = layers.scheme->rule_count;
  const char **headings = ARENA_ARRAY(page->arena, const char *, width + 1);
  const double **columns = ARENA_ARRAY(page->arena, const double *, width);
  headings[0] = "i";
  for (size_t r = 0; r < width; r++) {
    columns[r] = layers.values + r;
    headings[r + 1] = arena_format(page->arena, "rule %zu", r + 1);
    fprintf(page->out, "  %s: %s\n", headings[r + 1],
            printable(page->arena,
                      grammar_rule_text(page->arena, layers.scheme, &layers.scheme->rules[r])));
  }
  print_columns(page, headings, width, columns, width, layers.count);
}

void print_outlines(const Page *page, const Study *study) {
  const Outlines *outlines = &study->outlines;
  for (size_t at = 0; at < outlines->count; at++) {
    const Outline *outline = &outlines->items[at];
    if (!outline->is_featured && !(page->details & DETAIL_OBSERVED))
      continue;
    for (size_t k = 0; k < outlines->profiles.count; k++)
      print_profile(page, study, outline, k);
    if (outlines->has_heights)
      print_heights(page, study, outline);
    if (page->details & DETAIL_PROBABILITIES)
      print_layers(page, study, outline);
  }
}

static json_t *reals_json(const double *values, size_t count) {
  json_t *array = json_array();
  for (size_t k = 0; k < count; k++)
    json_array_append_new(array, number(values[k]));
  return array;
}

static json_t *profile_json(const char *name, const Outline *outline, const SizedProfile *sized) {
  if (sized->error.reason)
    return json_pack("{ss ss ss}", "cost", name, "status", "unresolved", "reason",
                     sized->error.reason);
  bool is_trained = outline->source.is_trained;
  DepthProfile profile = sized->profile;
  return json_pack("{ss ss sb so so so* so* so}", "cost", name, "status",
                   is_trained                   ? "observed"
                   : outline->source.is_between ? "interpolated"
                                                : "extrapolated",
                   "conditioned", is_trained, "total", number(profile.total), "mean_depth",
                   number(profile.mean_depth), "depth_margin",
                   is_trained ? nullptr : number(sized->error.depth_margin), "miss",
                   is_trained ? nullptr : number(sized->error.miss), "means",
                   reals_json(profile.means, profile.count));
}

static json_t *heights_json(Heights heights, bool is_conditioned) {
  return heights.chances ? json_pack("{sb so so so}", "conditioned", is_conditioned, "mean",
                                     number(heights.mean), "variance", number(heights.variance),
                                     "chances", reals_json(heights.chances, heights.count))
                         : nullptr;
}

static json_t *outline_json(const Study *study, const Outline *outline, unsigned details) {
  const Outlines *outlines = &study->outlines;
  const Extrapolation *source = &outline->source;
  json_t *profiles = json_array();
  json_t *layers = details & DETAIL_PROBABILITIES && !source->reason ? json_array() : nullptr;
  for (size_t k = 0; k < outlines->profiles.count; k++)
    json_array_append_new(
        profiles, profile_json(outlines->profiles.items[k].name, outline, &outline->profiles[k]));
  for (size_t depth = 0; layers && depth < source->probabilities.count; depth++)
    json_array_append_new(
        layers, reals_json(layer(source->probabilities, depth), source->counts.scheme->rule_count));
  json_t *height =
      outlines->has_heights
          ? json_pack("{so* so* ss* ss*}", "observed", heights_json(outline->observed, true),
                      "scheme", heights_json(outline->computed, false), "reason",
                      outline->height_reason, "caution", outline->height_caution)
          : nullptr;
  return json_pack("{ss ss sI ss* ss* so so* so*}", "subject", study->subject, "input",
                   study->input, "n", (json_int_t)outline->n, "form",
                   source->reason ? nullptr : source->form, "reason", source->reason, "profiles",
                   profiles, "height", height, "probabilities", layers);
}

json_t *outlines_json(const Results *results) {
  json_t *array = nullptr;
  for (const Study *study = results->studies; study < results->studies + results->study_count;
       study++)
    for (size_t k = 0; k < study->outlines.count; k++) {
      array = array ? array : json_array();
      json_array_append_new(array,
                            outline_json(study, &study->outlines.items[k], results->details));
    }
  return array;
}
