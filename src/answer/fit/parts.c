#include "answer/fit/parts.h"

#include "answer/fit/counts.h"

#include <math.h>

/* In powers of n. A count whose slope passes the sum's by the first is searched for faster growth,
 * and by the second it is taken to have it. */
constexpr double STEEPER = 0.04;
constexpr double FAR_STEEPER = 0.3;
/* One that is less steep by this grows more slowly. */
constexpr double SLOWER = 0.2;
/* In standard errors: a count is nearer to zero than this at sizes where its slope says nothing. */
constexpr double CLEARLY_SEEN = 3;

/* What is known of a count; each piece is made when a cost first needs it. */
typedef struct {
  Series series;
  const Fit *fit;
  bool is_inexact;
} Known;

struct Splitter {
  Arena *arena;
  const Dictionary *means;
  const Counts *counts;
  Known *known;
  Form spare; /* zero between uses; a new one for each of many counts would take long */
};

Splitter *splitter_new(Arena *arena, const Dictionary *means, const FitOptions *options) {
  Splitter *splitter = ARENA_NEW(arena, Splitter);
  const Counts *counts = counts_choose(arena, means->training, options);
  *splitter = (Splitter){arena, means, counts, ARENA_ARRAY(arena, Known, counts->count),
                         form_new(arena, means->training->kirchhoff->free_count)};
  return splitter;
}

static Series count_series(Splitter *splitter, size_t index) {
  Known *known = splitter->known + index;
  if (!known->series.points) {
    Count count = splitter->counts->items[index];
    count_add(splitter->spare, expr_integer(splitter->arena, 1)->number, count);
    known->series = series_of_count(splitter->arena, splitter->means->training, splitter->spare);
    count_add(splitter->spare, expr_integer(splitter->arena, -1)->number, count);
  }
  return known->series;
}

static const Fit *count_fit(Splitter *splitter, size_t index) {
  Known *known = splitter->known + index;
  if (!known->fit) {
    const CountBasis *declared = splitter->counts->items[index].declared;
    Dictionary dictionary =
        declared
            ? dictionary_for_means(splitter->arena, splitter->means->training, &declared->basis)
            : *splitter->means;
    known->fit = fit_search(splitter->arena, count_series(splitter, index), &dictionary);
  }
  return known->fit;
}

static bool stands_alone(Splitter *splitter, size_t index) {
  Known *known = splitter->known + index;
  if (splitter->means->declared || splitter->counts->items[index].declared)
    return true;
  if (!known->fit && !known->is_inexact) {
    Series series = count_series(splitter, index);
    Fit fit;
    known->is_inexact =
        series.noise == NOISE_MEASURED || series.count < FIT_LEAST_SIZES ||
        !fit_exactly(&fit, splitter->arena, series_from(series, 1), splitter->means);
    if (!known->is_inexact) {
      Fit *kept = ARENA_NEW(splitter->arena, Fit);
      *kept = fit;
      known->fit = kept;
    }
  }
  return !known->is_inexact;
}

/* What the cost charges for each count, or null for nothing; and last what it charges once. */
static const Expr **count_weights(Arena *arena, const Counts *counts, const Cost *cost) {
  const Expr **weights = ARENA_ARRAY(arena, const Expr *, counts->count + 1);
  g_autoptr(Arena) scratch = arena_new();
  weights[counts->count] = cost->constant;
  for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++) {
    Form recipe = counts_express(scratch, counts, part->form);
    for (size_t k = 0; k <= counts->count; k++) {
      if (mpq_sgn(recipe.weights + k) == 0)
        continue;
      const Expr *share = expr_combine(
          arena, OP_MULTIPLY, expr_number(arena, NO_SPAN, recipe.weights + k), part->coefficient);
      weights[k] = weights[k] ? expr_combine(arena, OP_ADD, weights[k], share) : share;
    }
  }
  for (size_t k = 0; k < counts->count; k++)
    if (weights[k] && weights[k]->op == OP_NUMBER && mpq_sgn(weights[k]->number) == 0)
      weights[k] = nullptr;
  return weights;
}

/* The sum of the counts that have a weight, of which there is at least one. `ceiling` is as in a
 * Dictionary. */
static Ingredient fit_sum(Splitter *splitter, const Expr *const *weights, const Cost *cost,
                          const Growth *ceiling) {
  const Training *training = splitter->means->training;
  const Counts *counts = splitter->counts;
  size_t members = 0, member = 0;
  for (size_t k = 0; k < counts->count; k++)
    if (weights[k]) {
      members++;
      member = k;
    }
  if (members == 1)
    return (Ingredient){weights[member], count_fit(splitter, member), nullptr};
  g_autoptr(Arena) scratch = arena_new();
  Form *forms = ARENA_ARRAY(scratch, Form, training->cell_count);
  mpq_ptr weight = arena_rationals(scratch, 1);
  for (size_t i = 0; i < training->cell_count; i++) {
    bool repeats = i > 0 && cost_is_fixed(cost);
    forms[i] = repeats ? forms[0] : form_new(scratch, training->kirchhoff->free_count);
    for (size_t k = 0; !repeats && k < counts->count; k++)
      if (weights[k] && expr_rational(weight, weights[k], training->cells[i]->n))
        count_add(forms[i], weight, counts->items[k]);
  }
  Series series = series_of_cost(splitter->arena, training, nullptr, forms);
  Dictionary dictionary = *splitter->means;
  dictionary.ceiling = ceiling;
  return (Ingredient){expr_integer(splitter->arena, 1),
                      fit_search(splitter->arena, series, &dictionary), nullptr};
}

/* In powers of n: how much steeper than the sum a count is at the larger sizes. Of many noisy
 * counts some look steep or flat by chance, and a sum of just those would show a false trend. */
typedef struct {
  double lead, chance;
} Lead;

static Lead lead_of(Splitter *splitter, size_t index, const Expr *weight, const Fit *sum) {
  Series upper = series_upper_half(count_series(splitter, index));
  /* The largest of m normal variates is about sqrt(2 ln m). */
  double deviations = 1 + sqrt(2 * log((double)splitter->counts->count));
  return (Lead){series_slope(upper) + growth_of(weight).power -
                    series_slope(series_upper_half(sum->series)),
                upper.noise == NOISE_MEASURED ? deviations * series_slope_error(upper) : 0};
}

static bool is_seen(Series series) {
  const Point *last = series_last(series);
  return fabs(last->value) > CLEARLY_SEEN * sqrt(last->noise);
}

static bool outgrows(Splitter *splitter, size_t index, const Expr *weight, const Fit *sum) {
  Lead lead = lead_of(splitter, index, weight, sum);
  if (!is_seen(count_series(splitter, index)) ||
      !(lead.lead > fmax(lead.chance, sum->doubt.level == DOUBT_NONE ? STEEPER : FAR_STEEPER)))
    return false;
  const Fit *fit = count_fit(splitter, index);
  if (!fit->bounded)
    return lead.lead > FAR_STEEPER;
  return growth_compare(growth_product(fit->slowest, growth_of(weight)), sum->slowest) > 0;
}

static bool keeps_up(Splitter *splitter, size_t index, const Expr *weight, const Fit *sum) {
  Lead lead = lead_of(splitter, index, weight, sum);
  return lead.lead > -fmax(lead.chance, SLOWER);
}

/* Many slower counts together can blur the leading term, or mimic a faster one. */
static bool is_blurred(const Fit *sum) {
  return sum->doubt.level != DOUBT_NONE || fit_leader_share(sum) < 0.5;
}

typedef bool Test(Splitter *splitter, size_t index, const Expr *weight, const Fit *sum);

/* Moves the weights of the counts that pass to `passed`, unless that is all or none of them. */
static bool divide(const Expr **passed, const Expr **weights, Splitter *splitter, Test *test,
                   const Fit *sum) {
  size_t count = splitter->counts->count, passes = 0, members = 0;
  for (size_t k = 0; k < count; k++)
    members += weights[k] != nullptr;
  for (size_t k = 0; k < count; k++) {
    passed[k] =
        members > 1 && weights[k] && test(splitter, k, weights[k], sum) ? weights[k] : nullptr;
    passes += passed[k] != nullptr;
  }
  bool divides = passes > 0 && passes < members;
  for (size_t k = 0; divides && k < count; k++)
    weights[k] = passed[k] ? nullptr : weights[k];
  return divides;
}

static void add_sums(Split *split, Splitter *splitter, const Expr **weights, const Cost *cost) {
  Ingredient sum = fit_sum(splitter, weights, cost, nullptr);
  g_autofree const Expr **faster = g_new0(const Expr *, splitter->counts->count);
  if (!sum.fit->exact && sum.fit->subset &&
      (divide(faster, weights, splitter, outgrows, sum.fit) ||
       (is_blurred(sum.fit) && divide(faster, weights, splitter, keeps_up, sum.fit)))) {
    Ingredient upper = fit_sum(splitter, faster, cost, nullptr);
    split->ingredients[split->count++] = upper;
    Growth ceiling = growth_product(upper.fit->fastest, growth_of(upper.weight));
    sum = fit_sum(splitter, weights, cost, upper.fit->bounded ? &ceiling : nullptr);
  }
  split->ingredients[split->count++] = sum;
}

Split splitter_split(Splitter *splitter, const Cost *cost) {
  size_t count = splitter->counts->count, rest_count = 0;
  const Expr **rest = count_weights(splitter->arena, splitter->counts, cost);
  Split parts = {ARENA_ARRAY(splitter->arena, Ingredient, count), 0, rest[count]};
  for (size_t k = 0; k < count; k++) {
    if (rest[k] && stands_alone(splitter, k)) {
      parts.ingredients[parts.count++] =
          (Ingredient){rest[k], count_fit(splitter, k), splitter->counts->items[k].declared};
      rest[k] = nullptr;
    }
    rest_count += rest[k] != nullptr;
  }
  if (rest_count > 0)
    add_sums(&parts, splitter, rest, cost);
  return parts;
}
