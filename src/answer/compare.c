#include "answer/compare.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

constexpr int FEW_SIZES = 3;
constexpr double sizes_per_octave = 8;
constexpr double rounding = 1e-12;

void compare_sizes(double sizes[COMPARE_SIZE_COUNT]) {
  for (size_t k = 0; k < COMPARE_SIZE_COUNT; k++)
    sizes[k] = fmax(k ? sizes[k - 1] + 1 : 2, round(exp2((double)k / sizes_per_octave)));
}

static double margin_of(Prediction at) { return (at.high - at.low) / 2; }

/* How much dearer `a` is than `b`, and how far off that may be. */
typedef struct {
  double n, gap, margin;
} Difference;

static Difference difference(Prediction a, Prediction b) {
  return (Difference){a.n, a.mean - b.mean,
                      hypot(margin_of(a), margin_of(b)) + rounding * fabs(a.mean)};
}

static int sure_sign(Difference d) { return (d.gap > d.margin) - (d.gap < -d.margin); }

double observed_margin(Observation seen, bool exhaustive) {
  double runs = (double)seen.runs;
  return exhaustive ? 0
         : runs > 1 ? gsl_cdf_tdist_Qinv(0.025, runs - 1) * sqrt(seen.variance / runs)
                    : NAN;
}

static bool observed_at(const Contender *contender, int64_t n, Prediction *at) {
  for (size_t k = 0; k < contender->estimate->observed_count; k++) {
    Observation seen = contender->estimate->observed[k];
    if (seen.n != n || seen.misleads)
      continue;
    double margin = observed_margin(seen, contender->exhaustive);
    *at = (Prediction){.n = (double)n,
                       .mean = seen.mean,
                       .low = seen.mean - margin,
                       .high = seen.mean + margin,
                       .variance = seen.variance};
    return true;
  }
  return false;
}

static gint cheapest_first(gconstpointer left, gconstpointer right,
                           gpointer unused [[maybe_unused]]) {
  double a = ((const Standing *)left)->at.mean, b = ((const Standing *)right)->at.mean;
  return isnan(a) || isnan(b) ? (isnan(a) != 0) - (isnan(b) != 0) : (a > b) - (a < b);
}

static void add_ranking(Comparison *comparison, Arena *arena, Standing *standings, bool observed) {
  size_t count = comparison->subject_count;
  g_qsort_with_data(standings, (gint)count, sizeof(Standing), cheapest_first, nullptr);
  const Standing *base = standings;
  for (size_t k = 0; k < count; k++)
    base = g_strcmp0(standings[k].subject, comparison->baseline) == 0 ? &standings[k] : base;
  for (size_t k = 0; k < count; k++) {
    Standing *own = &standings[k];
    own->rank = isnan(own->at.mean)                                ? 0
                : k && !sure_sign(difference(own->at, own[-1].at)) ? own[-1].rank
                                                                   : k + 1;
    own->ratio = own->at.mean / base->at.mean;
    double margin = own == base ? 0
                                : hypot(margin_of(own->at), own->ratio * margin_of(base->at)) /
                                      fabs(base->at.mean);
    own->ratio_low = own->ratio - margin;
    own->ratio_high = own->ratio + margin;
  }
  *ARENA_PUSH(arena, comparison->rankings, comparison->ranking_count) =
      (Ranking){standings->at.n, observed, standings};
}

static void rank(Comparison *comparison, Arena *arena, const Contender *contenders) {
  size_t count = comparison->subject_count;
  const Estimate *first = contenders->estimate;
  /* So few sizes give no formula, so each is ranked. */
  bool ranks_all = first->observed_count <= FEW_SIZES;
  for (size_t step = 0; step < first->observed_count && (ranks_all || !comparison->ranking_count);
       step++) {
    int64_t n = first->observed[ranks_all ? step : first->observed_count - 1 - step].n;
    Standing *standings = ARENA_ARRAY(arena, Standing, count);
    bool shared = true;
    for (size_t k = 0; k < count; k++) {
      standings[k].subject = contenders[k].subject;
      shared = shared && observed_at(&contenders[k], n, &standings[k].at);
    }
    if (shared)
      add_ranking(comparison, arena, standings, true);
  }
  for (size_t size = 0; size < first->predicted_count; size++) {
    Standing *standings = ARENA_ARRAY(arena, Standing, count);
    for (size_t k = 0; k < count; k++)
      standings[k] = (Standing){.subject = contenders[k].subject,
                                .at = contenders[k].estimate->predicted[size]};
    add_ranking(comparison, arena, standings, false);
  }
}

static double first_size(const Contender *contender) {
  return contender->estimate->observed_count ? (double)contender->estimate->observed->n : 0;
}

/* By the formulas, and by the observations at the sizes where a formula says nothing. */
static GArray *differences(const Contender *a, const Contender *b) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(Difference));
  size_t seen = 0;
  bool was_known = false;
  for (size_t k = 0; k < COMPARE_SIZE_COUNT; k++) {
    Difference predicted = difference(a->curve[k], b->curve[k]);
    bool known = isfinite(predicted.gap + predicted.margin) &&
                 predicted.n >= fmax(first_size(a), first_size(b));
    for (;
         seen < a->estimate->observed_count && (double)a->estimate->observed[seen].n < predicted.n;
         seen++) {
      Prediction own, other;
      int64_t n = a->estimate->observed[seen].n;
      if (!was_known && observed_at(a, n, &own) && observed_at(b, n, &other))
        g_array_append_val(list, ((Difference[]){difference(own, other)}[0]));
    }
    if (known)
      g_array_append_val(list, predicted);
    was_known = known;
  }
  return list;
}

/* Where gap + share*margin is zero, between a difference and the next. */
static double root_after(const Difference *d, double share) {
  double here = d[0].gap + share * d[0].margin, there = d[1].gap + share * d[1].margin;
  double way = isfinite(here / (here - there)) ? CLAMP(here / (here - there), 0, 1)
               : share * d->gap < 0            ? 0
                                               : 1;
  return d[0].n + way * (d[1].n - d[0].n);
}

/* Only between sizes at which each of the two is surely the cheaper. */
static void cross(Comparison *comparison, Arena *arena, const Contender *a, const Contender *b) {
  g_autoptr(GArray) list = differences(a, b);
  const Difference *all = (const Difference *)list->data, *last_sure = nullptr;
  for (guint k = 0; k < list->len; k++) {
    int sign = sure_sign(all[k]);
    if (sign && last_sure && sign != sure_sign(*last_sure)) {
      const Difference *middle = last_sure;
      while (middle[1].gap * sign < 0)
        middle++;
      *ARENA_PUSH(arena, comparison->crossovers, comparison->crossover_count) = (Crossover){
          (sign > 0 ? a : b)->subject, (sign > 0 ? b : a)->subject, root_after(middle, 0),
          floor(root_after(last_sure, sign)), ceil(root_after(&all[k - 1], -sign))};
    }
    last_sure = sign ? &all[k] : last_sure;
  }
}

void compare(Comparison *comparison, Arena *arena, const Contender *contenders, size_t count) {
  comparison->subject_count = count;
  rank(comparison, arena, contenders);
  for (size_t a = 0; a < count; a++)
    for (size_t b = a + 1; b < count; b++)
      cross(comparison, arena, &contenders[a], &contenders[b]);
}
