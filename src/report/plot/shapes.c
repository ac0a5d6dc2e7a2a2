/* Plots at one size: a scheme's profiles, heights and probabilities by depth, and a sample input.
 */
#include "grammar/print.h"
#include "report/plot/figures.h"
#include "report/wording.h"

#include <math.h>

constexpr int LAYER_RULE_LIMIT = 2 * PLOT_COLOURS;
constexpr int BAR_LIMIT = 150;
constexpr int DEPTH_LIMIT = 1000;
/* Depths with less than this share of the largest value are left off the ends. */
constexpr double visible = 1e-4;

static Trace by_depth(Arena *arena, const double *values, size_t count, Trace trace) {
  double largest = 0;
  for (size_t k = 0; k < count; k++)
    largest = fmax(largest, fabs(values[k]));
  size_t first = 0;
  while (count && fabs(values[count - 1]) <= visible * largest)
    count--;
  while (first < count && fabs(values[first]) <= visible * largest)
    first++;
  for (size_t k = first; k < count; k += 1 + (count - first) / DEPTH_LIMIT)
    trace_add(&trace, arena, (PlotPoint){.x = (double)k, .y = values[k]});
  trace.kind = trace.count > BAR_LIMIT ? TRACE_LINE : trace.kind;
  return trace;
}

static Plot plot_at(Arena *arena, const char *topic, const Study *study, int64_t n) {
  return (Plot){.title = study_title(arena,
                                     arena_format(arena, "%s at n = %s", topic,
                                                  figure(arena, (double)n, SIZE_DIGITS)),
                                     study),
                .x = {.label = "depth", .is_whole = true},
                .y = {.label = "probability"}};
}

static void plot_profile(DocumentPart *gallery, const Study *study, const Outline *outline,
                         size_t k) {
  Arena *arena = gallery->arena;
  const SizedProfile *sized = &outline->profiles[k];
  Plot plot =
      plot_at(arena, arena_format(arena, "profile of %s", study->outlines.profiles.items[k].name),
              study, outline->n);
  if (sized->error.reason)
    return;
  plot.y.label = study->outlines.profiles.items[k].name;
  bool is_trained = outline->source.is_trained;
  plot_add(&plot, arena,
           by_depth(arena, sized->profile.means, sized->profile.count,
                    (Trace){.kind = TRACE_BARS,
                            .colour = !is_trained,
                            .label = is_trained ? "observed mean" : "extrapolated mean"}));
  gallery_add_plot(gallery, &plot,
                   arena_format(arena, "The total is %s, and the mean depth %s.%s",
                                figure(arena, sized->profile.total, MEAN_DIGITS),
                                figure(arena, sized->profile.mean_depth, SPREAD_DIGITS),
                                is_trained
                                    ? ""
                                    : " Computed on the scheme, whose words have a mean size of "
                                      "n: not conditioned on the size."));
}

static void plot_heights(DocumentPart *gallery, const Study *study, const Outline *outline) {
  Arena *arena = gallery->arena;
  Heights observed = outline->observed, computed = outline->computed;
  Plot plot = plot_at(arena, "heights", study, outline->n);
  plot.x.label = "height";
  if (observed.chances)
    plot_add(&plot, arena,
             by_depth(arena, observed.chances, observed.count,
                      (Trace){.kind = TRACE_BARS, .label = "observed"}));
  if (computed.chances)
    plot_add(&plot, arena,
             by_depth(arena, computed.chances, computed.count,
                      (Trace){.kind = TRACE_LINE, .colour = 1, .label = "scheme"}));
  gallery_add_plot(gallery, &plot,
                   computed.chances ? "The scheme's chances are not conditioned on the size."
                                    : "The share of runs with each height.");
}

static void plot_layers(DocumentPart *gallery, const Study *study, const Outline *outline) {
  Arena *arena = gallery->arena;
  Layers layers = outline->source.probabilities;
  const Grammar *scheme = layers.scheme;
  Plot plot = plot_at(arena, "probabilities", study, outline->n);
  for (size_t r = 0; r < MIN(scheme->rule_count, LAYER_RULE_LIMIT); r++) {
    Trace trace = {TRACE_LINE, (int)r, grammar_rule_text(arena, scheme, &scheme->rules[r]), nullptr,
                   0};
    for (size_t depth = 0; depth < layers.count; depth += 1 + layers.count / DEPTH_LIMIT)
      trace_add(&trace, arena, (PlotPoint){.x = (double)depth, .y = layer(layers, depth)[r]});
    plot_add(&plot, arena, trace);
  }
  gallery_add_plot(gallery, &plot,
                   arena_format(arena, "Few runs reach the last depths, so those are rough.%s",
                                scheme->rule_count > LAYER_RULE_LIMIT
                                    ? " Only the first 12 rules are drawn."
                                    : ""));
}

void plot_outlines(DocumentPart *gallery, const Study *study) {
  const Outlines *outlines = &study->outlines;
  for (const Outline *outline = outlines->items; outline < outlines->items + outlines->count;
       outline++) {
    if (!outline->is_featured)
      continue;
    for (size_t k = 0; k < outlines->profiles.count; k++)
      plot_profile(gallery, study, outline, k);
    if (outlines->has_heights)
      plot_heights(gallery, study, outline);
    if (!outline->source.reason && outline->source.is_trained)
      plot_layers(gallery, study, outline);
  }
}

void plot_specimen(DocumentPart *gallery, const Study *study) {
  Arena *arena = gallery->arena;
  const Specimen *specimen = &study->training->specimen;
  for (const SpecimenPart *part = specimen->parts; part < specimen->parts + specimen->count;
       part++) {
    Plot plot = {.title = arena_format(arena, "sample of %s, n = %s", study->input,
                                       figure(arena, (double)specimen->n, SIZE_DIGITS)),
                 .x = {.label = "position", .is_whole = true},
                 .y = {.label = part->is_ranked ? arena_format(arena, "rank in %s", part->name)
                                                : part->name}};
    Trace dots = {.kind = TRACE_DOTS};
    for (size_t k = 0; k < part->count; k++)
      trace_add(&dots, arena, (PlotPoint){.x = (double)k + 1, .y = part->keys[k]});
    plot_add(&plot, arena, dots);
    gallery_add_plot(gallery, &plot,
                     arena_format(arena, "%s%s",
                                  part->count == SPECIMEN_KEY_LIMIT
                                      ? "The first 256 keys of one input."
                                      : "The keys of one input, in their order.",
                                  part->is_ranked ? " Of data, only the order is kept." : ""));
  }
}
