#include "answer/depth/outline.h"

#include <math.h>

/* By how much the scheme may miss the runs: in the mean height, as a share of it, and in the chance
 * of staying within any height. */
constexpr double HEIGHT_MISS_LIMIT = 0.02;
constexpr double CHANCE_MISS_LIMIT = 0.1;
/* What chance may add, in standard errors. */
constexpr double CHANCE_LEEWAY = 2;
static const char too_deep[] = "the words have too many levels to compute on";

static Heights heights_of(const double *chances, size_t count) {
  Heights heights = {chances, count, 0, 0};
  for (size_t k = 0; chances && k < count; k++)
    heights.mean += (double)k * chances[k];
  for (size_t k = 0; chances && k < count; k++)
    heights.variance += pow((double)k - heights.mean, 2) * chances[k];
  return heights;
}

static Heights observed_heights(Arena *arena, const Training *training, size_t cell) {
  const Levels *levels = &training->levels[cell];
  double *chances = ARENA_ARRAY(arena, double, levels->count);
  for (size_t k = 0; k < levels->count; k++)
    chances[k] = (double)levels_row(levels, k)[levels->width - 1] /
                 (double)cell_weight(training->cells[cell]);
  return heights_of(chances, levels->count);
}

static Heights computed_heights(Arena *arena, Layers counts) {
  return heights_of(scheme_heights(arena, layers_normalize(arena, counts)), counts.count);
}

/* Kolmogorov's. */
static double distance_between(Heights a, Heights b) {
  double gap = 0, widest = 0;
  for (size_t k = 0; k < MAX(a.count, b.count); k++) {
    gap += (k < a.count ? a.chances[k] : 0) - (k < b.count ? b.chances[k] : 0);
    widest = fmax(widest, fabs(gap));
  }
  return widest;
}

/* What chance may add to a mean over a cell's runs, for each unit of their deviation. */
static double leeway_of(const Training *training, size_t cell) {
  return training->exhaustive ? 0 : CHANCE_LEEWAY / sqrt((double)training->cells[cell]->runs);
}

/* Why a cell's runs do not bear out the heights that its own scheme has, or null. */
static const char *objection(Arena *arena, const Training *training, size_t cell,
                             Heights computed) {
  Heights seen = observed_heights(arena, training, cell);
  double leeway = leeway_of(training, cell), noise = leeway * sqrt(seen.variance);
  double gap = fabs(computed.mean - seen.mean), distance = distance_between(seen, computed);
  const char *fault = nullptr;
  if (gap - noise > HEIGHT_MISS_LIMIT * seen.mean)
    fault = arena_format(arena, "contradict the scheme, whose mean height is %.0f%% too %s",
                         100 * gap / seen.mean, computed.mean < seen.mean ? "small" : "large");
  else if (distance - leeway > CHANCE_MISS_LIMIT)
    fault = arena_format(
        arena, "contradict the scheme, whose chance of staying within a height is up to %.2f off",
        distance);
  else if (gap + noise > HEIGHT_MISS_LIMIT * seen.mean || distance > CHANCE_MISS_LIMIT ||
           !scheme_has_runs_enough(training, cell))
    fault = "are too few to bear out the scheme's height";
  return fault ? arena_format(arena, "the runs at n = %" G_GINT64_FORMAT " %s",
                              training->cells[cell]->n, fault)
               : nullptr;
}

/* Of heights at a size that was not trained. They are made by the rarest words, and of those a cell
 * has seen only so many. */
static const char *doubt_heights(Arena *arena, const Training *training, const Outline *outline,
                                 Heights computed) {
  const Extrapolation *source = &outline->source;
  const Cell *base = training->cells[source->cell];
  Heights own = computed_heights(arena, layers_observed(arena, training, source->cell));
  const char *reason = own.chances ? objection(arena, training, source->cell, own) : too_deep;
  if (reason)
    return reason;
  Heights seen = observed_heights(arena, training, source->cell);
  double tried = computed_heights(arena, source->trial).mean, miss = fabs(tried - seen.mean);
  double noise = leeway_of(training, source->cell) * sqrt(seen.variance);
  if (!(miss <= HEIGHT_MISS_LIMIT * seen.mean) ||
      fabs(own.mean - seen.mean) + source->reach * (miss + noise) >
          HEIGHT_MISS_LIMIT * computed.mean)
    return arena_format(arena,
                        "at the withheld n = %" G_GINT64_FORMAT
                        " the scheme's mean height is %.4g, and that of the runs %.4g +- %.2g, "
                        "which is too much doubt to go this far",
                        base->n, tried, seen.mean, noise);
  double runs = 30 * (double)outline->n / (double)base->n;
  return (double)base->runs >= runs
             ? nullptr
             : arena_format(arena, "a height this far off takes %.0f runs at n = %" G_GINT64_FORMAT,
                            ceil(runs), base->n);
}

static void add_heights(Arena *arena, const Training *training, Outline *outline) {
  const Extrapolation *source = &outline->source;
  if (source->is_trained)
    outline->observed = observed_heights(arena, training, source->cell);
  Heights computed = source->reason ? (Heights){} : computed_heights(arena, source->counts);
  if (!computed.chances)
    outline->height_reason = source->reason ? source->reason : too_deep;
  else if (source->is_trained)
    outline->height_caution = objection(arena, training, source->cell, computed);
  else
    outline->height_reason = doubt_heights(arena, training, outline, computed);
  if (!outline->height_reason && !outline->height_caution)
    outline->computed = computed;
}

static void add_outline(Outlines *outlines, Arena *arena, const OutlineRequest *request, int64_t n,
                        bool is_featured) {
  for (size_t k = 0; k < outlines->count; k++)
    if (outlines->items[k].n == n) {
      outlines->items[k].is_featured = true;
      return;
    }
  Outline *outline = ARENA_PUSH(arena, outlines->items, outlines->count);
  *outline = (Outline){.n = n,
                       .is_featured = is_featured,
                       .source = scheme_at(arena, request->training, request->marker, n),
                       .profiles = ARENA_ARRAY(arena, SizedProfile, outlines->profiles.count)};
  for (size_t k = 0; k < outlines->profiles.count; k++) {
    SizedProfile *sized = &outline->profiles[k];
    sized->error = extrapolation_error(arena, &outline->source, request->training, request->marker,
                                       request->profiles[k]);
    if (!sized->error.reason)
      sized->profile = layers_profile(arena, outline->source.counts, request->profiles[k], n);
  }
  if (outlines->has_heights)
    add_heights(arena, request->training, outline);
}

Outlines outlines_of(Arena *arena, const OutlineRequest *request) {
  const Training *training = request->training;
  Outlines outlines = {.profiles = request->subject->profiles};
  if (!training->levels)
    return (Outlines){};
  for (size_t k = 0; k < request->subject->costs.count; k++)
    outlines.has_heights |= expr_find(request->subject->costs.items[k].expr, OP_HEIGHT) != nullptr;
  for (size_t k = 0; k < training->cell_count; k++)
    add_outline(&outlines, arena, request, training->cells[k]->n, k + 1 == training->cell_count);
  for (size_t k = 0; k < request->at_count; k++)
    add_outline(&outlines, arena, request, (int64_t)request->at[k], true);
  return outlines;
}
