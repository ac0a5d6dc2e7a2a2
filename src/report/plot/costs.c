/* Plots over n: a cost under its formula, rivals side by side, and probabilities. */
#include "report/plot/figures.h"
#include "report/wording.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

constexpr int RIVAL_LIMIT = 2 * PLOT_COLOURS;
constexpr int LEAST_BAND_RUNS = 4;
constexpr double near_reach = 1.25;
constexpr double far_reach = 10;
constexpr double untrained_reach = 100;
constexpr double wide_ratio = 30;
constexpr double rounding = 1e-9;

static Trace restyled(Trace trace, TraceKind kind, const char *label) {
  return (Trace){kind, trace.colour, label, trace.points, trace.count};
}

static double first_size(const Estimate *estimate) {
  return estimate->observed_count ? (double)estimate->observed->n : 1;
}

static double last_size(const Estimate *estimate) {
  size_t count = estimate->observed_count;
  return count ? (double)estimate->observed[count - 1].n : untrained_reach;
}

static double furthest_size(const Estimate *estimate) {
  double furthest = last_size(estimate);
  for (size_t k = 0; k < estimate->predicted_count; k++)
    furthest = fmax(furthest, estimate->predicted[k].n);
  return furthest;
}

/* Logarithmic if most of the sizes would crowd at the left. */
static Axis size_axis(const Training *training) {
  Cell *const *cells = training->cells;
  size_t count = training->cell_count;
  return (Axis){"n", cells[0]->n > 0 && cells[count / 2]->n < cells[count - 1]->n / 4, true};
}

static Trace observed_means(Arena *arena, const Estimate *estimate, int colour) {
  Trace trace = {.kind = TRACE_DOTS, .colour = colour};
  for (size_t k = 0; k < estimate->observed_count; k++)
    if (is_picked(k, estimate->observed_count))
      trace_add(&trace, arena,
                (PlotPoint){.x = (double)estimate->observed[k].n, .y = estimate->observed[k].mean});
  return trace;
}

static PlotPoint predicted_point(Prediction at) {
  return (PlotPoint){.x = at.n, .y = at.mean, .low = at.low, .high = at.high};
}

/* Sizes at which there is no word are bridged. */
static Trace curve_of(Arena *arena, const Estimate *estimate, const Prediction *curve, double from,
                      double to) {
  Trace trace = {.kind = TRACE_LINE};
  if (estimate->observed_count && estimate->fitted->n == from && isfinite(estimate->fitted->mean))
    trace_add(&trace, arena, predicted_point(*estimate->fitted));
  for (const Prediction *at = curve; at < curve + COMPARE_SIZE_COUNT && at->n <= to; at++)
    if (at->n >= from && isfinite(at->mean))
      trace_add(&trace, arena, predicted_point(*at));
  return trace;
}

/* Outcomes of unequal weight have no quartiles here, as a kept run does not keep its weight. */
static Trace spreads_of(Arena *arena, const Training *training, const Cost *cost) {
  Trace trace = {.kind = TRACE_BOXES, .colour = 1, .label = "quartiles and range"};
  for (size_t k = 0; !training->shape.unit && k < training->cell_count; k++) {
    const Cell *cell = training->cells[k];
    size_t count = cell->kept_count;
    if (count < 2 || !is_picked(k, training->cell_count))
      continue;
    g_autoptr(Arena) scratch = arena_new();
    double values[CELL_KEPT];
    cell_kept_values(values, cell, &training->shape, cost_form(scratch, cost, cell->n));
    gsl_sort(values, 1, count);
    PlotPoint point = {(double)cell->n, NAN, values[0], values[count - 1], NAN, NAN};
    if (cell_weight(cell) == cell->runs) {
      point.lower_quartile = gsl_stats_quantile_from_sorted_data(values, 1, count, 0.25);
      point.upper_quartile = gsl_stats_quantile_from_sorted_data(values, 1, count, 0.75);
    }
    trace_add(&trace, arena, point);
  }
  return trace;
}

static void plot_means(DocumentPart *gallery, const Study *study, const CostResult *cost,
                       bool is_far) {
  Arena *arena = gallery->arena;
  const Estimate *estimate = &cost->estimate;
  double to = is_far ? fmax(far_reach * last_size(estimate), furthest_size(estimate) * near_reach)
                     : near_reach * last_size(estimate) + 1;
  Trace curve = curve_of(arena, estimate, cost->curve, first_size(estimate), to);
  Trace means = observed_means(arena, estimate, PLOT_INK);
  Trace spreads = is_far ? (Trace){} : spreads_of(arena, study->training, cost->cost);
  bool is_positive = true, has_band = false;
  for (size_t k = 0; k < means.count; k++)
    is_positive &= means.points[k].y > 0;
  for (size_t k = 0; k < curve.count; k++)
    has_band |= curve.points[k].low < curve.points[k].high;
  Plot plot = {
      .title = study_title(
          arena, is_far ? arena_format(arena, "growth of %s", cost->name) : cost->name, study),
      .x = {"n", is_far && first_size(estimate) > 0, true},
      .y = {.label = cost->name,
            .is_log = is_far && is_positive && curve.count &&
                      curve.points[curve.count - 1].y > wide_ratio * curve.points->y},
      .clips_bands = true};
  const char *label = estimate->mean.status == FORMULA_UNRESOLVED ? "prediction"
                      : study->given                              ? "mean"
                                                                  : "formula";
  plot_add(&plot, arena, restyled(means, TRACE_SPAN, "trained range"));
  if (has_band)
    plot_add(&plot, arena, restyled(curve, TRACE_BAND, "95% interval"));
  plot_add(&plot, arena, spreads);
  plot_add(&plot, arena, restyled(curve, TRACE_LINE, label));
  plot_add(&plot, arena, restyled(means, TRACE_DOTS, "observed mean"));
  gallery_add_plot(gallery, &plot,
                   !means.count ? "Nothing was run: the curve is computed."
                   : is_far     ? "Past the shaded range, the curve is an extrapolation."
                   : spreads.count
                       ? "Means are over all runs. Quartiles and range are of up to 64 runs "
                         "kept at each size, so the true extremes may lie further out."
                       : "Means are over all runs.");
}

static void plot_residuals(DocumentPart *gallery, const Study *study, const CostResult *cost) {
  Arena *arena = gallery->arena;
  const Estimate *estimate = &cost->estimate;
  bool is_relative = true, differs = false, has_margins = false;
  for (size_t k = 0; k < estimate->observed_count; k++)
    is_relative &= estimate->fitted[k].mean > 0;
  Trace dots = {.kind = TRACE_DOTS, .colour = 0}, zero = {.kind = TRACE_LINE, .colour = PLOT_INK};
  for (size_t k = 0; k < estimate->observed_count; k++) {
    Observation seen = estimate->observed[k];
    double fitted = estimate->fitted[k].mean, gap = seen.mean - fitted;
    double unit = is_relative ? fitted / 100 : 1;
    double margin = observed_margin(seen, study->training->exhaustive);
    has_margins |= margin > 0;
    differs |= fabs(gap) > rounding * fabs(fitted) + rounding;
    if (!is_picked(k, estimate->observed_count))
      continue;
    trace_add(&dots, arena,
              (PlotPoint){.x = (double)seen.n,
                          .y = gap / unit,
                          .low = (gap - margin) / unit,
                          .high = (gap + margin) / unit});
    trace_add(&zero, arena, (PlotPoint){.x = (double)seen.n});
  }
  if (!differs || estimate->mean.status == FORMULA_UNRESOLVED)
    return;
  Plot plot = {
      .title = study_title(arena, arena_format(arena, "residuals of %s", cost->name), study),
      .x = size_axis(study->training),
      .y = {.label = is_relative ? "observed mean − formula, in %" : "observed mean − formula"}};
  plot_add(&plot, arena, zero);
  plot_add(&plot, arena, dots);
  gallery_add_plot(gallery, &plot,
                   has_margins
                       ? "Strokes are the means' 95% intervals. With independent runs and a right "
                         "formula, about 19 in 20 cross zero."
                       : "How far each observed mean is from the formula.");
}

void plot_cost(DocumentPart *gallery, const Study *study, const CostResult *cost) {
  const Estimate *estimate = &cost->estimate;
  plot_means(gallery, study, cost, false);
  if (estimate->observed_count)
    plot_residuals(gallery, study, cost);
  if (furthest_size(estimate) > near_reach * last_size(estimate))
    plot_means(gallery, study, cost, true);
}

static Trace divided(Arena *arena, Trace trace, Trace base) {
  Trace ratios = {.kind = trace.kind, .colour = trace.colour, .label = trace.label};
  for (const PlotPoint *point = trace.points; point < trace.points + trace.count; point++) {
    const PlotPoint *match = base.points, *end = base.points + base.count;
    while (match < end && match->x != point->x)
      match++;
    if (match < end && match->y > 0)
      trace_add(&ratios, arena, (PlotPoint){.x = point->x, .y = point->y / match->y});
  }
  return ratios;
}

static void add_rival(Plot *plot, Arena *arena, const char *name, Trace curve, Trace dots) {
  curve.colour = dots.colour;
  plot_add(plot, arena, restyled(curve.count ? curve : dots, TRACE_LINE, name));
  plot_add(plot, arena, dots);
}

void plot_comparison(DocumentPart *gallery, const Comparison *comparison) {
  Arena *arena = gallery->arena;
  const Contender *rivals = comparison->contenders, *base = rivals;
  size_t count = MIN(comparison->subject_count, RIVAL_LIMIT);
  double from = INFINITY, to = 0;
  for (size_t k = 0; k < comparison->subject_count; k++) {
    from = fmin(from, first_size(rivals[k].estimate));
    to = fmax(to, near_reach * furthest_size(rivals[k].estimate));
    base = g_strcmp0(rivals[k].subject, comparison->baseline) == 0 ? &rivals[k] : base;
  }
  Trace crossings = {.kind = TRACE_RULES, .colour = PLOT_INK, .label = "crossover"};
  for (size_t k = 0; k < comparison->crossover_count; k++) {
    trace_add(&crossings, arena, (PlotPoint){.x = comparison->crossovers[k].n});
    to = fmax(to, 2 * comparison->crossovers[k].n);
  }
  Axis sizes = {"n", from > 0 && to > wide_ratio * from, true};
  const char *title = arena_format(arena, "%s on %s", comparison->cost, comparison->input);
  Plot means = {
      .title = title, .x = sizes, .y = {.label = comparison->cost, .is_log = sizes.is_log}};
  Plot ratios = {.title = arena_format(arena, "ratios of %s", title),
                 .x = sizes,
                 .y = {.label = arena_format(arena, "ratio to %s", base->subject)}};
  Trace base_curve = curve_of(arena, base->estimate, base->curve, from, to);
  Trace base_dots = observed_means(arena, base->estimate, 0);
  plot_add(&means, arena, restyled(base_dots, TRACE_SPAN, nullptr));
  plot_add(&ratios, arena, restyled(base_dots, TRACE_SPAN, nullptr));
  for (size_t k = 0; k < count; k++) {
    Trace curve = curve_of(arena, rivals[k].estimate, rivals[k].curve, from, to);
    Trace dots = observed_means(arena, rivals[k].estimate, (int)k);
    add_rival(&means, arena, rivals[k].subject, curve, dots);
    add_rival(&ratios, arena, rivals[k].subject, divided(arena, curve, base_curve),
              divided(arena, dots, base_dots));
  }
  plot_add(&means, arena, crossings);
  plot_add(&ratios, arena, crossings);
  gallery_add_plot(
      gallery, &means,
      arena_format(arena, "Dots are observed means. A line is predicted, or else joins them.%s",
                   count < comparison->subject_count ? " Only the first 12 are drawn." : ""));
  gallery_add_plot(gallery, &ratios, "A line past the shaded range is an extrapolation.");
}

void plot_probability(DocumentPart *gallery, const Study *study, const ProbabilityResult *result) {
  Arena *arena = gallery->arena;
  size_t count = study->training->cell_count;
  Trace wide = {.kind = TRACE_BAND, .colour = PLOT_INK, .label = "99% interval"};
  Trace narrow = {.kind = TRACE_BAND, .label = "95% interval"}, estimates = {.kind = TRACE_LINE};
  for (size_t k = 0; k < count; k++) {
    Probability p = result->trained[k];
    if (!is_picked(k, count))
      continue;
    trace_add(&estimates, arena, (PlotPoint){.x = (double)p.n, .y = p.estimate});
    /* So few runs allow any value, and that band would hide all else. */
    if (study->training->cells[k]->runs < LEAST_BAND_RUNS)
      continue;
    trace_add(&wide, arena, (PlotPoint){.x = (double)p.n, .low = p.low99, .high = p.high99});
    trace_add(&narrow, arena, (PlotPoint){.x = (double)p.n, .low = p.low95, .high = p.high95});
  }
  Plot plot = {.title = study_title(arena, result->name, study),
               .x = size_axis(study->training),
               .y = {.label = "probability"}};
  if (!study->training->exhaustive && wide.count) {
    plot_add(&plot, arena, wide);
    plot_add(&plot, arena, narrow);
  }
  plot_add(&plot, arena, estimates);
  plot_add(&plot, arena, restyled(estimates, TRACE_DOTS, "estimate"));
  gallery_add_plot(gallery, &plot,
                   arena_format(arena, "The chance of %s%s%s", shortened(arena, result->rule, 100),
                                result->source ? ", at: " : ".",
                                result->source ? shortened(arena, result->source, 100) : ""));
}
