/* Plots over n: a cost under its formula, rivals side by side, and probabilities. */
#include "report/plot/figures.h"
#include "report/wording.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

constexpr int RIVAL_LIMIT = 2 * PLOT_COLOURS;
constexpr int LEAST_BAND_RUNS = 4;
constexpr double near_reach = 1.25;
constexpr double untrained_reach = 100;
constexpr double wide_ratio = 30;
constexpr double visible_share = 0.02; /* of the height of a plot */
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
static Trace curve_of(Arena *arena, CostCurve curve, double from, double to) {
  Trace trace = {.kind = TRACE_LINE};
  for (const Prediction *at = curve.points; at < curve.points + curve.count && at->n <= to; at++)
    if (at->n >= from && isfinite(at->mean))
      trace_add(&trace, arena, predicted_point(*at));
  return trace;
}

/* The headline formula, from where it holds. Empty if the prediction would hide it anyway. */
static Trace formula_of(Arena *arena, const Estimate *estimate, Trace curve, bool is_log) {
  size_t first = 0;
  while (first < estimate->observed_count && !isfinite(estimate->fitted[first].mean))
    first++;
  Trace trace = {.kind = TRACE_LINE, .colour = 2};
  double height = 0, gap = 0;
  for (const PlotPoint *point = curve.points;
       first < estimate->observed_count && point < curve.points + curve.count; point++) {
    if (point->x < estimate->fitted[first].n)
      continue;
    double value = formula_value(&estimate->mean, point->x);
    trace_add(&trace, arena, (PlotPoint){.x = point->x, .y = value});
    height = fmax(height, fabs(point->y));
    gap = fmax(gap, fabs(value - point->y) / (is_log ? point->y : 1));
  }
  return gap > visible_share * (is_log ? log(wide_ratio) : height) ? trace : (Trace){};
}

static bool spans_widely(Trace means, Trace curve) {
  double low = INFINITY, high = 0;
  for (size_t k = 0; k < means.count + curve.count; k++) {
    double y = k < means.count ? means.points[k].y : curve.points[k - means.count].y;
    low = fmin(low, y);
    high = fmax(high, y);
  }
  return low > 0 && high > wide_ratio * low;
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
  double to = is_far ? fmax(CURVE_REACH * last_size(estimate), furthest_size(estimate) * near_reach)
                     : near_reach * last_size(estimate) + 1;
  Trace curve = curve_of(arena, cost->curve, first_size(estimate), to);
  Trace means = observed_means(arena, estimate, PLOT_INK);
  Trace spreads = is_far ? (Trace){} : spreads_of(arena, study->training, cost->cost);
  /* Chosen sizes grow by a factor, and would crowd into one corner of even axes. */
  bool is_log =
      is_far ? first_size(estimate) > 0 : means.count && size_axis(study->training).is_log;
  bool has_band = false;
  for (size_t k = 0; k < curve.count; k++)
    has_band |= curve.points[k].low < curve.points[k].high;
  Plot plot = {
      .title = study_title(
          arena, is_far ? arena_format(arena, "growth of %s", cost->name) : cost->name, study),
      .x = {"n", is_log, true},
      .y = {.label = cost->name, .is_log = is_log && spans_widely(means, curve)},
      .clips_bands = true};
  const char *label = study->given                                   ? "mean"
                      : estimate->mean.status >= FORMULA_CONJECTURED ? "formula"
                                                                     : "prediction";
  plot_add(&plot, arena, restyled(means, TRACE_SPAN, "trained range"));
  if (has_band)
    plot_add(&plot, arena, restyled(curve, TRACE_BAND, "95% interval"));
  plot_add(&plot, arena, spreads);
  plot_add(&plot, arena,
           restyled(formula_of(arena, estimate, curve, plot.y.is_log), TRACE_LINE, "formula"));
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
    is_relative &= !(estimate->fitted[k].mean <= 0);
  Trace dots = {.kind = TRACE_DOTS, .colour = 0}, zero = {.kind = TRACE_LINE, .colour = PLOT_INK};
  for (size_t k = 0; k < estimate->observed_count; k++) {
    Observation seen = estimate->observed[k];
    double fitted = estimate->fitted[k].mean, gap = seen.mean - fitted;
    double unit = is_relative ? fitted / 100 : 1;
    double margin = observed_margin(estimate, k, study->training->exhaustive);
    has_margins |= margin > 0;
    differs |= fabs(gap) > rounding * fabs(fitted) + rounding;
    if (isnan(gap) || !is_picked(k, estimate->observed_count))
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
                       ? "Strokes are the means' 95% intervals. If the formula leaves nothing out, "
                         "about 19 in 20 cross zero."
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
  Trace base_curve = curve_of(arena, base->curve, first_size(base->estimate), to);
  Trace base_dots = observed_means(arena, base->estimate, 0);
  plot_add(&means, arena, restyled(base_dots, TRACE_SPAN, nullptr));
  plot_add(&ratios, arena, restyled(base_dots, TRACE_SPAN, nullptr));
  for (size_t k = 0; k < count; k++) {
    Trace curve = curve_of(arena, rivals[k].curve, first_size(rivals[k].estimate), to);
    Trace dots = observed_means(arena, rivals[k].estimate, (int)k);
    add_rival(&means, arena, rivals[k].subject, curve, dots);
    Trace ratio_curve = divided(arena, curve, base_curve);
    Trace ratio_dots = divided(arena, dots, base_dots);
    add_rival(&ratios, arena, rivals[k].subject, ratio_curve, ratio_dots);
    ratios.y.is_log |= spans_widely(ratio_dots, ratio_curve);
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
