/* Guards against growth that the default basis lacks. A few of its functions can mimic n^1.585
 * over any range of sizes, so a good fit does not show that the leading term is right. */
#include "fit/search.h"

#include <math.h>

enum { NEWTON_STEPS = 8 };

/* The model is e^(exponent x), with x = ln n or n, and perhaps 1 and n. The second column is the
 * first one's derivative by the exponent. */
enum { MAIN, DERIVATIVE, CONSTANT, LINEAR, PROBE_COLUMNS };

/* The evidence that the free term, and each term beside it, needs. */
static const double FREE_PENALTY = 20, TERM_PENALTY = 7;
/* A probe that loses by less than this is worth a caution. */
static const double CLOSE_MARGIN = 3;
/* A power this near the formula's own is no other answer. */
static const double SAME_POWER = 0.03;

typedef struct {
  const Fit *fit;
  bool exponential;
  Subset lower_terms;
  double exponent, score;
} Probe;

static double abscissa(const Probe *probe, const Point *point) {
  return probe->exponential ? point->n : log(point->n);
}

static void tabulate(double *values, size_t cell_count, const Probe *probe) {
  Series series = probe->fit->series;
  double last = abscissa(probe, series.points + series.count - 1);
  for (const Point *point = series.points; point < series.points + series.count; point++) {
    double x = abscissa(probe, point) - last, main = exp(probe->exponent * x);
    values[MAIN * cell_count + point->cell] = main;
    values[DERIVATIVE * cell_count + point->cell] = x * main;
    values[CONSTANT * cell_count + point->cell] = 1;
    values[LINEAR * cell_count + point->cell] = point->n;
  }
}

/* Settles the exponent by Gauss-Newton, and scores the result. */
static void run_probe(Probe *probe) {
  const Fit *fit = probe->fit;
  size_t cell_count = fit->candidates->columns.cell_count;
  g_autofree double *values = g_new0(double, (PROBE_COLUMNS + 1) * cell_count);
  double *fitted = values + PROBE_COLUMNS * cell_count;
  Columns columns = {values, PROBE_COLUMNS, cell_count};
  Subset model = probe->lower_terms | 1 << MAIN;
  Squares squares;
  Solution solution;
  probe->score = INFINITY;
  for (int step = 0;; step++) {
    tabulate(values, cell_count, probe);
    squares_init(&squares, columns, fit->series, fit->scatter);
    if (!squares_solve(&solution, &squares, model | 1 << DERIVATIVE))
      return;
    double change = solution.coefficients[DERIVATIVE] / solution.coefficients[MAIN];
    double slope = solution.coefficients[DERIVATIVE];
    if (step == NEWTON_STEPS || slope * slope < solution.covariance[DERIVATIVE][DERIVATIVE] / 1e6)
      break;
    probe->exponent += CLAMP(change, -probe->exponent / 3, probe->exponent / 3);
  }
  double last = fit->series.points[fit->series.count - 1].value;
  if (!squares_solve(&solution, &squares, model) || !(solution.coefficients[MAIN] * last > 0))
    return;
  columns_combine(fitted, columns, solution.coefficients, fit->series);
  Misfit misfit = series_misfit(fit->series, fitted, subset_size(model) + 1);
  probe->score = (misfit.deviance - fit->misfit.deviance) / fmax(fit->misfit.persistence, 1) +
                 FREE_PENALTY + TERM_PENALTY * (double)subset_size(probe->lower_terms);
}

static Probe best_probe(const Fit *fit) {
  static const Subset lower_terms[] = {0, 1 << CONSTANT, 1 << LINEAR, 1 << CONSTANT | 1 << LINEAR};
  Series series = fit->series;
  Series upper = series_upper_half(series);
  double slope = series_slope(upper), middle = upper.points[upper.count / 2].n;
  Probe best = {.score = INFINITY};
  for (int exponential = 0; slope > SAME_POWER && exponential <= (slope > 2); exponential++)
    for (size_t k = 0; k < G_N_ELEMENTS(lower_terms); k++) {
      Probe probe = {fit, exponential, lower_terms[k], exponential ? slope / middle : slope, 0};
      if (subset_size(probe.lower_terms) + 4 > series.count)
        continue;
      run_probe(&probe);
      bool leads = exponential || probe.exponent > 1 || !subset_has(probe.lower_terms, LINEAR);
      if (leads && probe.score < best.score)
        best = probe;
    }
  return best;
}

void fit_probe_growth(Fit *fit, Arena *arena, double penalty) {
  Probe probe = best_probe(fit);
  Growth own = fit_leader(fit)->growth;
  bool wins = probe.score < penalty;
  if ((!wins && (!(probe.score < penalty + CLOSE_MARGIN) || fit->doubt.level != DOUBT_NONE)) ||
      (!probe.exponential && fabs(probe.exponent - own.power) < SAME_POWER))
    return;
  Growth growth =
      probe.exponential ? (Growth){.rate = probe.exponent} : (Growth){.power = probe.exponent};
  const char *function = probe.exponential ? arena_format(arena, "%.4g^n", exp(probe.exponent))
                                           : arena_format(arena, "n^%.3f", probe.exponent);
  fit->doubt =
      (Doubt){wins ? DOUBT_GRAVE : DOUBT_CAUTION, growth_compare(growth, own) > 0 ? growth : own,
              arena_format(arena,
                           "%s like %s; larger sizes would settle it, or for a mean a `basis` "
                           "with such a function",
                           wins ? "the default basis misfits: at these sizes the growth is more"
                                : "the growth may also be",
                           function)};
}
