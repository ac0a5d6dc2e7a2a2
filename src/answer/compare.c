#include "answer/compare.h"

#include "answer/fit/single.h"

#include <math.h>

/* So many crossings, each within this factor of the last, are an alternation. The factor is the
 * period of the slowest usual ripple, that of decimal digits. */
constexpr size_t ALTERNATING_CROSSINGS = 3;
constexpr double ripple_period = 10;

typedef struct {
  Comparison *comparison;
  Arena *arena, *scratch;
  Rivals *rivals;
  const Contender *baseline; /* or null */
} Contest;

typedef struct {
  const Contender *contender;
  Prediction at;
  double level; /* the mean, as the differences from its neighbours place it */
} Entrant;

static gint lowest_first(gconstpointer left, gconstpointer right,
                         gpointer unused [[maybe_unused]]) {
  double a = ((const Entrant *)left)->level, b = ((const Entrant *)right)->level;
  return isnan(a) || isnan(b) ? (isnan(a) != 0) - (isnan(b) != 0) : (a > b) - (a < b);
}

static Gap gap_between(const Contest *contest, Entrant a, Entrant b, bool observed) {
  return observed ? gap_observed(contest->rivals, a.contender, b.contender, a.at.n, 1)
                  : gap_predicted(contest->rivals, a.contender, b.contender, a.at, b.at);
}

/* a/b = near + (a - near*b)/b. An interval that only allows for rounding is none. */
static Gap ratio_from_gap(Gap gap, double near, Prediction a, Prediction b) {
  double middle = near + gap.middle / b.mean;
  if (gap.high - gap.low < 4 * GAP_ROUNDING * fabs(a.mean))
    return (Gap){middle, middle, middle};
  double low = near + (b.mean > 0 ? gap.low : gap.high) / b.mean;
  return (Gap){middle, a.mean >= 0 && b.mean > 0 && low < 0 ? 0 : low,
               near + (b.mean > 0 ? gap.high : gap.low) / b.mean};
}

/* Far out, intervals are wide and lopsided, so errors are added as logarithms where they can be. */
static Gap ratio_unpaired(Prediction a, Prediction b) {
  double ratio = a.mean / b.mean;
  if (!(a.low > 0 && b.low > 0))
    return ratio_from_gap(gap_unpaired(a, b, ratio), ratio, a, b);
  return (Gap){ratio, ratio / exp(hypot(log(a.mean / a.low), log(b.high / b.mean))),
               ratio * exp(hypot(log(a.high / a.mean), log(b.mean / b.low)))};
}

static Gap ratio_between(const Contest *contest, Entrant own, Entrant base, bool observed) {
  double ratio = own.at.mean / base.at.mean;
  if (own.contender == base.contender || !isfinite(ratio))
    return (Gap){ratio, ratio, ratio};
  if (observed) {
    /* The noise is that about the paired ratio, which the means alone may miss. */
    ratio += gap_observed(contest->rivals, own.contender, base.contender, own.at.n, ratio).middle /
             base.at.mean;
    return ratio_from_gap(
        gap_observed(contest->rivals, own.contender, base.contender, own.at.n, ratio), ratio,
        own.at, base.at);
  }
  Gap apart = ratio_unpaired(own.at, base.at);
  if (!predictions_overlap(own.at, base.at))
    return apart;
  Gap gap = gap_between(contest, own, base, false);
  double of_base = gap.middle / base.at.mean * (base.at.high - base.at.low) / 2;
  gap.low = gap.middle - hypot(gap.middle - gap.low, of_base);
  gap.high = gap.middle + hypot(gap.high - gap.middle, of_base);
  Gap paired = ratio_from_gap(gap, 1, own.at, base.at);
  return paired.high - paired.low < (apart.high - apart.low) / 2 ? paired : apart;
}

static void put_in_order(const Contest *contest, Entrant *entrants, bool observed) {
  size_t count = contest->comparison->subject_count;
  for (size_t k = 0; k < count; k++)
    entrants[k].level = entrants[k].at.mean;
  g_qsort_with_data(entrants, (gint)count, sizeof *entrants, lowest_first, nullptr);
  for (size_t k = 1; k < count && isfinite(entrants[k].level + entrants[k - 1].level); k++)
    entrants[k].level =
        entrants[k - 1].level + gap_between(contest, entrants[k], entrants[k - 1], observed).middle;
  g_qsort_with_data(entrants, (gint)count, sizeof *entrants, lowest_first, nullptr);
}

static void add_ranking(const Contest *contest, Entrant *entrants, bool observed) {
  Comparison *comparison = contest->comparison;
  size_t count = comparison->subject_count;
  put_in_order(contest, entrants, observed);
  Entrant base = *entrants;
  for (size_t k = 0; k < count; k++)
    base = contest->baseline && entrants[k].contender == contest->baseline ? entrants[k] : base;
  Standing *standings = ARENA_ARRAY(contest->arena, Standing, count);
  for (size_t k = 0; k < count; k++) {
    Entrant own = entrants[k];
    Gap ratio = ratio_between(contest, own, base, observed);
    bool ties = k && gap_sign(gap_between(contest, own, entrants[k - 1], observed)) <= 0;
    size_t rank = isnan(own.at.mean) ? 0 : ties ? standings[k - 1].rank : k + 1;
    standings[k] =
        (Standing){own.contender->subject, own.at, rank, ratio.middle, ratio.low, ratio.high};
  }
  *ARENA_PUSH(contest->arena, comparison->rankings, comparison->ranking_count) =
      (Ranking){entrants->at.n, observed, standings};
}

static void rank(const Contest *contest) {
  const Comparison *comparison = contest->comparison;
  const Contender *contenders = comparison->contenders;
  size_t count = comparison->subject_count;
  Entrant *entrants = ARENA_ARRAY(contest->scratch, Entrant, count);
  const Estimate *first = contenders->estimate;
  /* So few sizes give no formula, so each is ranked. */
  bool ranks_all = first->observed_count < FIT_LEAST_SIZES;
  for (size_t step = 0; step < first->observed_count && (ranks_all || !comparison->ranking_count);
       step++) {
    double n = (double)first->observed[ranks_all ? step : first->observed_count - 1 - step].n;
    bool shared = true;
    for (size_t k = 0; shared && k < count; k++) {
      entrants[k] = (Entrant){&contenders[k], .at = contender_observed(&contenders[k], n)};
      shared = !isnan(entrants[k].at.mean);
    }
    if (shared)
      add_ranking(contest, entrants, true);
  }
  for (size_t size = 0; size < first->predicted_count; size++) {
    for (size_t k = 0; k < count; k++)
      entrants[k] = (Entrant){&contenders[k], .at = contenders[k].estimate->predicted[size]};
    add_ranking(contest, entrants, false);
  }
}

/* Below the smallest size that was run, a prediction is no evidence. */
static bool is_predicted(const Contender *contender, size_t step) {
  Prediction at = contender->curve.points[step];
  const Estimate *estimate = contender->estimate;
  return isfinite(at.mean) && (!estimate->observed_count || at.n >= (double)estimate->observed->n);
}

static double mean_on_curve(const Contender *contender, size_t step) {
  Prediction at = contender->curve.points[step];
  return is_predicted(contender, step) ? at.mean : contender_observed(contender, at.n).mean;
}

static double close_reach(const Estimate *estimate) {
  size_t count = estimate->observed_count;
  double reach = count ? CURVE_REACH * (double)estimate->observed[count - 1].n : 0;
  for (size_t k = 0; k < estimate->predicted_count; k++)
    reach = fmax(reach, estimate->predicted[k].n);
  return reach;
}

/* What the runs say on each side of n, if both sides surely agree. Otherwise it has no sign. */
static Gap gap_around(const Contest *contest, const Contender *a, const Contender *b, double n) {
  const Observation *first = a->estimate->observed;
  size_t after = 0, count = a->estimate->observed_count;
  while (after < count && (double)first[after].n < n)
    after++;
  if (after == count)
    return (Gap){};
  size_t before = after > 0 && (double)first[after].n > n ? after - 1 : after;
  Gap below = gap_observed(contest->rivals, a, b, (double)first[before].n, 1);
  Gap above = gap_observed(contest->rivals, a, b, (double)first[after].n, 1);
  return gap_sign(below) == gap_sign(above) ? below : (Gap){};
}

/* A fit that smooths over a sudden change must not overrule the runs. Far out nearly all intervals
 * overlap, which is no reason to fit every difference. */
static Gap gap_on_curve(const Contest *contest, const Contender *a, const Contender *b,
                        size_t step) {
  Prediction own = a->curve.points[step], other = b->curve.points[step];
  if (!is_predicted(a, step) || !is_predicted(b, step))
    return gap_observed(contest->rivals, a, b, own.n, 1);
  Gap predicted = own.n <= fmin(close_reach(a->estimate), close_reach(b->estimate))
                      ? gap_predicted(contest->rivals, a, b, own, other)
                      : gap_unpaired(own, other, 1);
  if (MIN(a->estimate->mean.status, b->estimate->mean.status) >= FORMULA_CONJECTURED)
    return predicted;
  Gap seen = gap_around(contest, a, b, own.n);
  return gap_sign(seen) && gap_sign(seen) != gap_sign(predicted) ? seen : predicted;
}

/* Where the line through two values at two sizes is zero, or the end that is nearer to that. */
static double root_between(double n, double value, double next_n, double next_value) {
  double way = value / (value - next_value);
  return n + (isnan(way) ? 0.5 : CLAMP(way, 0, 1)) * (next_n - n);
}

typedef struct {
  double n;
  Gap gap;
} GapAt;

/* The root between `at` and the next size, if the gap went on as it came. Where the gap bends one
 * way, the true root lies between this and that of the chord. */
static double root_ahead(const GapAt *at) {
  double slope = (at->gap.middle - at[-1].gap.middle) / (at->n - at[-1].n);
  return root_between(at->n, at->gap.middle, at[1].n, at->gap.middle + slope * (at[1].n - at->n));
}

/* Of the gaps from `start` on, that at `last` surely has `sign`, and that at `first` the other. */
static Crossover crossing_within(const GapAt *start, const GapAt *first, const GapAt *last,
                                 int sign) {
  const GapAt *middle = first;
  while (middle + 1 < last && middle[1].gap.middle * sign < 0)
    middle++;
  double n = root_between(middle->n, middle->gap.middle, middle[1].n, middle[1].gap.middle);
  double low = sign > 0 ? root_between(first->n, first->gap.high, first[1].n, first[1].gap.high)
                        : root_between(first->n, first->gap.low, first[1].n, first[1].gap.low);
  double high = sign > 0 ? root_between(last[-1].n, last[-1].gap.low, last->n, last->gap.low)
                         : root_between(last[-1].n, last[-1].gap.high, last->n, last->gap.high);
  double bend = middle > start ? root_ahead(middle) - n : 0;
  return (Crossover){.n = n,
                     .low = floor(fmax(fmin(low, n) + fmin(bend, 0), first->n)),
                     .high = ceil(fmin(fmax(high, n) + fmax(bend, 0), last->n))};
}

/* Two formulas that hold at every size say just where they cross, between two sizes of a curve. */
static void sharpen(Crossover *crossover, const Formula *before, const Formula *after, double low,
                    double high) {
  if (before->status < FORMULA_CONJECTURED || after->status < FORMULA_CONJECTURED ||
      !(formula_value(before, low) < formula_value(after, low)) ||
      !(formula_value(before, high) > formula_value(after, high)))
    return;
  while (high - low > 1) {
    double middle = floor((low + high) / 2);
    *(formula_value(before, middle) < formula_value(after, middle) ? &low : &high) = middle;
  }
  crossover->n = root_between(low, formula_value(before, low) - formula_value(after, low), high,
                              formula_value(before, high) - formula_value(after, high));
  crossover->low = low;
  crossover->high = high;
}

typedef struct {
  Crossover crossover;
  double sure_from; /* the size of the curve at which the new order is first sure */
} Crossing;

typedef struct {
  Crossing *items;
  size_t count;
  double sure_to; /* the last size at which either is surely the cheaper */
} Crossings;

/* Only between sizes at which each of the two is surely the cheaper. */
static Crossings crossings_of(const Contest *contest, const Contender *a, const Contender *b) {
  GapAt *gaps = ARENA_ARRAY(contest->scratch, GapAt, a->curve.count), *own = gaps, *sure = nullptr;
  Crossings found = {};
  for (size_t step = 0; step < a->curve.count; step++) {
    *own = (GapAt){a->curve.points[step].n, gap_on_curve(contest, a, b, step)};
    int sign = gap_sign(own->gap);
    if (sign && sure && sign != gap_sign(sure->gap)) {
      const Contender *before = sign > 0 ? a : b, *after = sign > 0 ? b : a;
      Crossover crossover = crossing_within(gaps, sure, own, sign);
      crossover.cheaper_before = before->subject;
      crossover.cheaper_after = after->subject;
      if (own == sure + 1)
        sharpen(&crossover, &before->estimate->mean, &after->estimate->mean, sure->n, own->n);
      *ARENA_PUSH(contest->scratch, found.items, found.count) = (Crossing){crossover, own->n};
    }
    sure = sign ? own : sure;
    own += isfinite(own->gap.high - own->gap.low);
  }
  found.sure_to = sure ? sure->n : 0;
  return found;
}

/* At size n, `winner` has surely become cheaper than `loser`, which was the cheapest. */
typedef struct {
  const Contender *loser, *winner;
  double n;
} Takeover;

typedef struct {
  Takeover *items;
  size_t count;
} Takeovers;

/* The cheapest at a step of the curves, but for `other`; null if none is known. */
static const Contender *cheapest_but(const Comparison *comparison, const Contender *other,
                                     size_t step) {
  const Contender *cheapest = nullptr;
  double least = INFINITY;
  for (size_t k = 0; k < comparison->subject_count; k++) {
    const Contender *own = &comparison->contenders[k];
    double mean = mean_on_curve(own, step);
    if (own != other && mean < least) {
      cheapest = own;
      least = mean;
    }
  }
  return cheapest;
}

static Takeovers takeovers_of(const Contest *contest) {
  const Comparison *comparison = contest->comparison;
  Takeovers found = {};
  const Contender *leader = nullptr;
  for (size_t step = 0; step < comparison->contenders->curve.count; step++) {
    leader = leader ? leader : cheapest_but(comparison, nullptr, step);
    const Contender *rival = cheapest_but(comparison, leader, step);
    if (rival && gap_sign(gap_on_curve(contest, rival, leader, step)) < 0) {
      *ARENA_PUSH(contest->scratch, found.items, found.count) =
          (Takeover){leader, rival, rival->curve.points[step].n};
      leader = rival;
    }
  }
  return found;
}

/* Whether one of the two took the lead from the other, at a size from `from` and below `to`. */
static bool lead_changes(Takeovers takeovers, const Contender *a, const Contender *b, double from,
                         double to) {
  for (const Takeover *own = takeovers.items; own < takeovers.items + takeovers.count; own++)
    if (MIN(own->loser, own->winner) == a && MAX(own->loser, own->winner) == b && own->n >= from &&
        own->n < to)
      return true;
  return false;
}

/* `a` comes before `b` among the contenders. */
static void cross(const Contest *contest, Takeovers takeovers, const Contender *a,
                  const Contender *b) {
  Comparison *comparison = contest->comparison;
  bool has_baseline = a == contest->baseline || b == contest->baseline;
  if (!has_baseline && !lead_changes(takeovers, a, b, 0, INFINITY))
    return;
  Crossings all = crossings_of(contest, a, b);
  for (size_t first = 0, end = 0; first < all.count; first = end) {
    for (end = first + 1; end < all.count && all.items[end].crossover.n <=
                                                 ripple_period * all.items[end - 1].crossover.n;)
      end++;
    end = end - first < ALTERNATING_CROSSINGS ? first + 1 : end;
    if (!has_baseline && !lead_changes(takeovers, a, b, all.items[first].sure_from,
                                       end < all.count ? all.items[end].sure_from : INFINITY))
      continue;
    Crossover last = all.items[end - 1].crossover;
    if (end == first + 1)
      *ARENA_PUSH(contest->arena, comparison->crossovers, comparison->crossover_count) = last;
    else
      *ARENA_PUSH(contest->arena, comparison->alternations, comparison->alternation_count) =
          (Alternation){{a->subject, b->subject},
                        all.items[first].crossover.low,
                        last.high,
                        all.sure_to > ripple_period * last.high ? last.cheaper_after : nullptr};
  }
}

static gint earliest_crossover(gconstpointer left, gconstpointer right,
                               gpointer unused [[maybe_unused]]) {
  double a = ((const Crossover *)left)->n, b = ((const Crossover *)right)->n;
  return (a > b) - (a < b);
}

static gint earliest_alternation(gconstpointer left, gconstpointer right,
                                 gpointer unused [[maybe_unused]]) {
  double a = ((const Alternation *)left)->low, b = ((const Alternation *)right)->low;
  return (a > b) - (a < b);
}

void compare(Comparison *comparison, Arena *arena) {
  g_autoptr(Arena) scratch = arena_new();
  const Contender *contenders = comparison->contenders;
  size_t count = comparison->subject_count;
  Contest contest = {comparison, arena, scratch, rivals_new(scratch, contenders, count), nullptr};
  for (size_t k = 0; k < count; k++)
    if (g_strcmp0(contenders[k].subject, comparison->baseline) == 0)
      contest.baseline = &contenders[k];
  rank(&contest);
  Takeovers takeovers = takeovers_of(&contest);
  for (size_t a = 0; a < count; a++)
    for (size_t b = a + 1; b < count; b++)
      cross(&contest, takeovers, &contenders[a], &contenders[b]);
  g_qsort_with_data(comparison->crossovers, (gint)comparison->crossover_count, sizeof(Crossover),
                    earliest_crossover, nullptr);
  g_qsort_with_data(comparison->alternations, (gint)comparison->alternation_count,
                    sizeof(Alternation), earliest_alternation, nullptr);
}
