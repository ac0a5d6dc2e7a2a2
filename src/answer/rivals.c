#include "answer/rivals.h"

#include "answer/fit/single.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

constexpr double tail = 0.025;
/* The sizes on each side that a difference takes its scale from, as it may pass through zero. */
constexpr size_t SCALE_REACH = 2;

/* A contender's runs of one size. */
typedef struct {
  const Cell *cell;
  Observation seen;
  Point point;
  double kept[CELL_KEPT];
} SizeRuns;

struct Rivals {
  Arena *arena;
  const Contender *contenders;
  size_t count;
  SizeRuns **runs;  /* by contender, then by cell; made on first use */
  GHashTable *fits; /* of the differences, by pair */
};

/* The sizes that two contenders share, ascending. */
typedef struct {
  const SizeRuns *a, *b;
} SharedSize;

typedef struct {
  SharedSize *sizes;
  size_t count;
} SharedSizes;

/* An estimate of a - factor*b at one size. */
typedef struct {
  double value, variance, freedom;
} PairedMean;

/* Where enough runs around a size all agree, the noise of sizes further off is not its own. */
static Observation observation_at(const Estimate *estimate, size_t index) {
  const Observation *all = estimate->observed;
  uint64_t agreeing = 0;
  for (size_t k = index; k < estimate->observed_count && all[k].variance == 0; k++)
    agreeing += all[k].runs - 1;
  for (size_t k = index; agreeing && k > 0 && all[k - 1].variance == 0; k--)
    agreeing += all[k - 1].runs - 1;
  Observation seen = all[index];
  seen.pooled_variance = agreeing < CELL_KEPT ? seen.pooled_variance : 0;
  return seen;
}

static bool borrows_variance(Observation seen) {
  return seen.pooled_variance > 0 && (seen.runs < FEW_RUNS || seen.variance == 0);
}

static double run_variance(Observation seen) {
  return borrows_variance(seen) ? seen.pooled_variance : seen.variance;
}

static double margin_of(double variance, double freedom) {
  return freedom > 0 ? gsl_cdf_tdist_Qinv(tail, freedom) * sqrt(variance) : NAN;
}

double observed_margin(const Estimate *estimate, size_t index, bool exhaustive) {
  Observation seen = observation_at(estimate, index);
  double runs = (double)seen.runs;
  return exhaustive ? 0
                    : margin_of(run_variance(seen) / runs,
                                borrows_variance(seen) ? fmax(runs - 1, FEW_RUNS) : runs - 1);
}

Prediction contender_observed(const Contender *contender, double n) {
  for (size_t k = 0; k < contender->estimate->observed_count; k++) {
    Observation seen = contender->estimate->observed[k];
    if ((double)seen.n == n && !seen.misleads) {
      double margin = observed_margin(contender->estimate, k, contender->training->exhaustive);
      return (Prediction){n, seen.mean, seen.mean - margin, seen.mean + margin, seen.variance};
    }
  }
  return (Prediction){n, NAN, NAN, NAN, NAN};
}

Rivals *rivals_new(Arena *arena, const Contender *contenders, size_t count) {
  Rivals *rivals = ARENA_NEW(arena, Rivals);
  *rivals = (Rivals){
      arena, contenders, count, ARENA_ARRAY(arena, SizeRuns *, count),
      arena_own(arena, g_hash_table_new(nullptr, nullptr), (GDestroyNotify)g_hash_table_unref)};
  return rivals;
}

static const SizeRuns *runs_of(Rivals *rivals, const Contender *contender) {
  SizeRuns **runs = &rivals->runs[contender - rivals->contenders];
  const Training *training = contender->training;
  if (*runs || !training->cell_count)
    return *runs;
  const Form *forms = cost_forms(rivals->arena, training, contender->cost);
  *runs = ARENA_ARRAY(rivals->arena, SizeRuns, training->cell_count);
  for (size_t k = 0; k < training->cell_count; k++) {
    SizeRuns *own = *runs + k;
    *own = (SizeRuns){training->cells[k],
                      observation_at(contender->estimate, k),
                      point_of_form(rivals->arena, training, k, forms[k], contender->cost),
                      {}};
    cell_kept_values(own->kept, own->cell, &training->shape, forms[k]);
  }
  return *runs;
}

static SharedSizes shared_sizes(Arena *arena, Rivals *rivals, const Contender *a,
                                const Contender *b) {
  const SizeRuns *left = runs_of(rivals, a), *right = runs_of(rivals, b);
  SharedSizes shared = {};
  for (size_t i = 0, j = 0; i < a->training->cell_count && j < b->training->cell_count;) {
    Observation own = left[i].seen, other = right[j].seen;
    if (own.n == other.n && !own.misleads && !other.misleads)
      *ARENA_PUSH(arena, shared.sizes, shared.count) = (SharedSize){left + i, right + j};
    i += own.n <= other.n;
    j += other.n <= own.n;
  }
  return shared;
}

/* Over the runs that both kept whole. The variance is that of one run. */
static PairedMean common_runs(SharedSize size, double factor) {
  const Cell *a = size.a->cell, *b = size.b->cell;
  double gaps[CELL_KEPT];
  size_t count = 0;
  for (size_t i = 0, j = 0; i < a->kept_count && j < b->kept_count;) {
    uint64_t own = a->kept_hashes[i], other = b->kept_hashes[j];
    if (own == other)
      gaps[count++] = size.a->kept[i] - factor * size.b->kept[j];
    i += own <= other;
    j += other <= own;
  }
  return (PairedMean){count ? gsl_stats_mean(gaps, 1, count) : NAN,
                      count > 1 ? gsl_stats_variance(gaps, 1, count) : 0, (double)count - 1};
}

static double unpaired_variance(SharedSize size, double factor) {
  return run_variance(size.a->seen) + factor * factor * run_variance(size.b->seen);
}

/* The variance of a - factor*b in one run. A size with few runs borrows from its neighbours the
 * share of the noise that pairing leaves. */
static PairedMean pooled_gap(SharedSizes shared, size_t at, double factor) {
  double shares = 0, freedom = 0;
  for (size_t step = 0; step < 2 * shared.count && freedom < FEW_RUNS; step++) {
    size_t k = step % 2 ? at - (step + 1) / 2 : at + step / 2;
    PairedMean common = k < shared.count ? common_runs(shared.sizes[k], factor) : (PairedMean){};
    if (common.freedom > 0) {
      shares += common.variance > 0
                    ? common.freedom * common.variance / unpaired_variance(shared.sizes[k], factor)
                    : 0;
      freedom += common.freedom;
    }
  }
  return (PairedMean){.variance = shares / freedom * unpaired_variance(shared.sizes[at], factor),
                      .freedom = freedom};
}

/* By the jackknife, for a size at which both have runs in every group. */
static double grouped_variance(SharedSize size, double factor) {
  const double *a = size.a->point.deviations, *b = size.b->point.deviations;
  double variance = 0;
  for (size_t g = 0; g < CELL_GROUPS; g++) {
    double deviation = (a ? a[g] : 0) - factor * (b ? b[g] : 0);
    variance += deviation * deviation;
  }
  return variance;
}

/* From all runs; but those that only one made bring their whole noise, so the common ones alone may
 * do better. They are too few to be trusted with a rare case. */
static PairedMean paired_mean(SharedSizes shared, size_t at, double factor) {
  SharedSize size = shared.sizes[at];
  Observation a = size.a->seen, b = size.b->seen;
  double fewer = (double)MIN(a.runs, b.runs), more = (double)MAX(a.runs, b.runs);
  PairedMean pooled = pooled_gap(shared, at, factor), common = common_runs(size, factor);
  PairedMean all = {a.mean - factor * b.mean, grouped_variance(size, factor), CELL_GROUPS - 1};
  if (fewer < CELL_GROUPS) {
    double lone = a.runs < b.runs ? run_variance(a) : factor * factor * run_variance(b);
    all.variance = pooled.variance / more + lone * (1 / fewer - 1 / more);
    all.freedom = pooled.freedom;
  }
  common = (PairedMean){common.value, pooled.variance / (common.freedom + 1), pooled.freedom};
  bool is_rare = isfinite(a.rare_runs) || isfinite(b.rare_runs);
  return fewer < more && !is_rare && common.variance < all.variance / 2 ? common : all;
}

static Gap widened(Gap gap, double mean) {
  return (Gap){gap.middle, gap.low - GAP_ROUNDING * fabs(mean),
               gap.high + GAP_ROUNDING * fabs(mean)};
}

Gap gap_unpaired(Prediction a, Prediction b, double factor) {
  double gap = a.mean - factor * b.mean;
  return widened((Gap){gap, gap - hypot(a.mean - a.low, factor * (b.high - b.mean)),
                       gap + hypot(a.high - a.mean, factor * (b.mean - b.low))},
                 a.mean);
}

Gap gap_observed(Rivals *rivals, const Contender *a, const Contender *b, double n, double factor) {
  g_autoptr(Arena) scratch = arena_new();
  SharedSizes shared = shared_sizes(scratch, rivals, a, b);
  for (size_t k = 0; !a->training->exhaustive && k < shared.count; k++) {
    if (shared.sizes[k].a->point.n != n)
      continue;
    PairedMean gap = paired_mean(shared, k, factor);
    double margin = margin_of(gap.variance, gap.freedom);
    if (isfinite(margin))
      return widened((Gap){gap.value, gap.value - margin, gap.value + margin},
                     shared.sizes[k].a->seen.mean);
  }
  return gap_unpaired(contender_observed(a, n), contender_observed(b, n), factor);
}

static void set_gap_scales(Point *points, size_t count) {
  for (size_t i = 0; i < count; i++) {
    double logs = 0, terms = 0;
    size_t reach = MIN(SCALE_REACH, MIN(i, count - 1 - i) + 1);
    for (size_t j = i - MIN(i, reach); j <= i + reach && j < count; j++) {
      double size = hypot(points[j].value, sqrt(points[j].noise));
      logs += size > 0 ? log(size) : 0;
      terms += size > 0;
    }
    points[i].scale = fmax(terms > 0 ? exp(logs / terms) : 1, fabs(points[i].value));
  }
}

/* Of sign*(a - b). */
static Series gap_series(Arena *arena, SharedSizes shared, bool exhaustive, int sign) {
  Point *points = ARENA_ARRAY(arena, Point, shared.count);
  Series series = {points, shared.count, .noise = NOISE_NONE};
  for (size_t k = 0; k < shared.count; k++) {
    const Point *a = &shared.sizes[k].a->point, *b = &shared.sizes[k].b->point;
    PairedMean gap =
        exhaustive ? (PairedMean){a->value - b->value, 0, 0} : paired_mean(shared, k, 1);
    mpq_ptr exact = arena_rationals(arena, 1);
    mpq_sub(exact, (sign > 0 ? a : b)->exact, (sign > 0 ? b : a)->exact);
    if (gap.value != a->value - b->value)
      mpq_set_d(exact, sign * gap.value);
    double noise = sqrt(gap.variance) > GAP_ROUNDING * fabs(a->value) ? gap.variance : 0;
    points[k] = (Point){.cell = a->cell,
                        .n = a->n,
                        .value = rational_value(exact),
                        .exact = exact,
                        .run_variance = isnan(gap.variance) ? NAN : noise,
                        .freedom = gap.freedom,
                        .noise = noise};
    series.freedom += gap.freedom;
    series.noise = noise > 0             ? NOISE_MEASURED
                   : isnan(gap.variance) ? MAX(series.noise, NOISE_UNKNOWN)
                                         : series.noise;
  }
  set_gap_scales(points, shared.count);
  return series;
}

/* The fit is of sign*(a - b), and null if there is none. */
typedef struct {
  const Fit *fit;
  int sign;
} GapFit;

static GapFit fit_gap(Rivals *rivals, const Contender *a, const Contender *b) {
  Arena *arena = rivals->arena;
  SharedSizes shared = shared_sizes(arena, rivals, a, b);
  if (shared.count < FIT_LEAST_SIZES)
    return (GapFit){};
  /* A series that is never negative would be taken to stay so, and could not cross later. */
  Series series = gap_series(arena, shared, a->training->exhaustive, 1);
  int sign = series_has_sign(series, -1) ? 1 : -1;
  if (sign < 0)
    series = gap_series(arena, shared, a->training->exhaustive, sign);
  Dictionary *dictionary = ARENA_NEW(arena, Dictionary);
  *dictionary = dictionary_new(arena, a->training, (Basis){});
  return (GapFit){fit_series(arena, series, dictionary), sign};
}

static Gap fitted_gap(Rivals *rivals, const Contender *a, const Contender *b, double n) {
  const Contender *first = MIN(a, b), *second = MAX(a, b);
  void *key = GSIZE_TO_POINTER((size_t)(first - rivals->contenders) * rivals->count +
                               (size_t)(second - rivals->contenders));
  GapFit *known = g_hash_table_lookup(rivals->fits, key);
  if (!known) {
    known = ARENA_NEW(rivals->arena, GapFit);
    *known = fit_gap(rivals, first, second);
    g_hash_table_insert(rivals->fits, key, known);
  }
  Interval gap = known->fit ? fit_predict(known->fit, n) : (Interval){NAN, NAN, NAN};
  return (known->sign > 0) == (a == first) ? (Gap){gap.middle, gap.low, gap.high}
                                           : (Gap){-gap.middle, -gap.high, -gap.low};
}

Gap gap_predicted(Rivals *rivals, const Contender *a, const Contender *b, Prediction at_a,
                  Prediction at_b) {
  Gap apart = gap_unpaired(at_a, at_b, 1);
  if (!predictions_overlap(at_a, at_b) || (at_a.low == at_a.high && at_b.low == at_b.high))
    return apart;
  Gap paired = widened(fitted_gap(rivals, a, b, at_a.n), at_a.mean);
  return paired.high - paired.low < apart.high - apart.low ? paired : apart;
}
