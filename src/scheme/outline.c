#include "scheme/outline.h"

#include <math.h>

/* By how much the scheme may miss the runs: in the mean height, as a share of it, and in the chance
 * of staying within any height. */
static const double HEIGHT_MISS_LIMIT = 0.02, CHANCE_MISS_LIMIT = 0.1;
/* What chance may add, in standard errors. */
static const double CHANCE_LEEWAY = 3;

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

/* How a cell's runs contradict the heights that its own scheme has, or NULL. */
static const char *contradiction(Arena *arena, const Training *training, size_t cell,
                                 Heights computed) {
  if (!computed.chances)
    return NULL;
  Heights seen = observed_heights(arena, training, cell);
  int64_t n = training->cells[cell]->n;
  double leeway =
      training->exhaustive ? 0 : CHANCE_LEEWAY / sqrt((double)training->cells[cell]->runs);
  if (fabs(computed.mean - seen.mean) >
      HEIGHT_MISS_LIMIT * seen.mean + leeway * sqrt(seen.variance))
    return arena_format(arena,
                        "the runs at n = %" G_GINT64_FORMAT
                        " contradict the scheme, whose mean height is %.0f%% too %s",
                        n, 100 * fabs(computed.mean / seen.mean - 1),
                        computed.mean < seen.mean ? "small" : "large");
  double distance = distance_between(seen, computed);
  if (distance > CHANCE_MISS_LIMIT + leeway / 2)
    return arena_format(arena,
                        "the runs at n = %" G_GINT64_FORMAT
                        " contradict the scheme, whose chance of staying within a height is up "
                        "to %.2f off",
                        n, distance);
  return NULL;
}

/* A height is made by the rarest words, and of those a cell has seen only so many. */
static const char *doubt_heights(Arena *arena, const Training *training, const Outline *outline) {
  const Extrapolation *source = &outline->source;
  if (source->is_trained || source->reason)
    return source->reason;
  const Cell *base = training->cells[source->cell];
  const char *reason =
      contradiction(arena, training, source->cell,
                    computed_heights(arena, layers_observed(arena, training, source->cell)));
  if (reason)
    return reason;
  double seen = observed_heights(arena, training, source->cell).mean;
  double tried = computed_heights(arena, source->trial).mean;
  if (!(fabs(tried - seen) <= HEIGHT_MISS_LIMIT * seen))
    return arena_format(arena,
                        "at the withheld n = %" G_GINT64_FORMAT
                        " the scheme's mean height is %.4g, but that of the runs is %.4g",
                        base->n, tried, seen);
  double runs = 30 * (double)outline->n / (double)base->n;
  return (double)base->runs >= runs
             ? NULL
             : arena_format(arena, "a height this far off takes %.0f runs at n = %" G_GINT64_FORMAT,
                            ceil(runs), base->n);
}

static void add_heights(Arena *arena, const Training *training, Outline *outline) {
  if (outline->source.is_trained)
    outline->observed = observed_heights(arena, training, outline->source.cell);
  outline->height_reason = doubt_heights(arena, training, outline);
  if (outline->height_reason)
    return;
  outline->computed = computed_heights(arena, outline->source.counts);
  if (!outline->computed.chances)
    outline->height_reason = "the words have too many levels to compute on";
  if (outline->source.is_trained)
    outline->height_caution =
        contradiction(arena, training, outline->source.cell, outline->computed);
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
    sized->trust = extrapolation_trust(arena, &outline->source, request->training, request->marker,
                                       request->profiles[k]);
    if (!sized->trust.reason)
      sized->profile = layers_profile(arena, outline->source.counts, request->profiles[k], n);
  }
  if (outlines->has_heights)
    add_heights(arena, request->training, outline);
}

Outlines outlines_of(Arena *arena, const OutlineRequest *request) {
  const Training *training = request->training;
  Outlines outlines = {.profiles = request->subject->profiles};
  if (!training->levels)
    return (Outlines){0};
  for (size_t k = 0; k < request->subject->costs.count; k++)
    outlines.has_heights |= expr_find(request->subject->costs.items[k].expr, OP_HEIGHT) != NULL;
  for (size_t k = 0; k < training->cell_count; k++)
    add_outline(&outlines, arena, request, training->cells[k]->n, k + 1 == training->cell_count);
  for (size_t k = 0; k < request->at_count; k++)
    add_outline(&outlines, arena, request, (int64_t)request->at[k], true);
  return outlines;
}
