#include "fit/parts.h"

#include "fit/counts.h"

#include <math.h>

/* In powers of n. A count whose slope passes the sum's by the first is searched for faster growth,
 * and by the second it is taken to have it. */
static const double STEEPER = 0.04, FAR_STEEPER = 0.3;
/* In standard errors: a count is nearer to zero than this at sizes where its slope says nothing. */
static const double CLEARLY_SEEN = 3;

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
};

Splitter *splitter_new(Arena *arena, const Dictionary *means, const FitOptions *options) {
  Splitter *splitter = ARENA_NEW(arena, Splitter);
  const Counts *counts = counts_choose(arena, means->training, options);
  *splitter = (Splitter){arena, means, counts, ARENA_ARRAY(arena, Known, counts->count)};
  return splitter;
}

static Series count_series(Splitter *splitter, size_t index) {
  Known *known = splitter->known + index;
  if (!known->series.points)
    known->series = series_of_count(splitter->arena, splitter->means->training,
                                    splitter->counts->items[index].form);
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

/* What the cost charges for each count, or NULL for nothing; and last what it charges once. */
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
      weights[k] = NULL;
  return weights;
}

/* The sum of the counts that have a weight, of which there is at least one. */
static Ingredient fit_sum(Splitter *splitter, const Expr *const *weights, const Cost *cost) {
  const Training *training = splitter->means->training;
  const Counts *counts = splitter->counts;
  size_t members = 0, member = 0;
  for (size_t k = 0; k < counts->count; k++)
    if (weights[k]) {
      members++;
      member = k;
    }
  if (members == 1)
    return (Ingredient){weights[member], count_fit(splitter, member), NULL};
  g_autoptr(Arena) scratch = arena_new();
  Form *forms = ARENA_ARRAY(scratch, Form, training->cell_count);
  mpq_ptr weight = arena_rationals(scratch, 1);
  for (size_t i = 0; i < training->cell_count; i++) {
    bool repeats = i > 0 && cost_is_fixed(cost);
    forms[i] = repeats ? forms[0] : form_new(scratch, training->kirchhoff->free_count);
    for (size_t k = 0; !repeats && k < counts->count; k++)
      if (weights[k] && expr_rational(weight, weights[k], training->cells[i]->n))
        form_add(forms[i], weight, counts->items[k].form);
  }
  Series series = series_of_cost(splitter->arena, training, NULL, forms);
  return (Ingredient){expr_integer(splitter->arena, 1),
                      fit_search(splitter->arena, series, splitter->means), NULL};
}

static bool outgrows(Splitter *splitter, size_t index, const Expr *weight, const Fit *sum) {
  Series upper = series_upper_half(count_series(splitter, index));
  const Point *last = series_last(upper);
  Growth factor = growth_of(weight);
  double lead = series_slope(upper) + factor.power - series_slope(series_upper_half(sum->series));
  if (!(lead > STEEPER) || !(fabs(last->value) > CLEARLY_SEEN * sqrt(last->noise)))
    return false;
  const Fit *fit = count_fit(splitter, index);
  if (!fit->bounded || sum->doubt.level != DOUBT_NONE)
    return lead > FAR_STEEPER;
  return growth_compare(growth_product(fit->slowest, factor), sum->fastest) > 0;
}

Split splitter_split(Splitter *splitter, const Cost *cost) {
  size_t count = splitter->counts->count, rest_count = 0, faster_count = 0;
  const Expr **rest = count_weights(splitter->arena, splitter->counts, cost);
  Split parts = {ARENA_ARRAY(splitter->arena, Ingredient, count), 0, rest[count]};
  for (size_t k = 0; k < count; k++) {
    if (rest[k] && stands_alone(splitter, k)) {
      parts.ingredients[parts.count++] =
          (Ingredient){rest[k], count_fit(splitter, k), splitter->counts->items[k].declared};
      rest[k] = NULL;
    }
    rest_count += rest[k] != NULL;
  }
  if (rest_count == 0)
    return parts;
  Ingredient sum = fit_sum(splitter, rest, cost);
  g_autofree const Expr **faster = g_new0(const Expr *, count);
  for (size_t k = 0; rest_count > 1 && !sum.fit->exact && sum.fit->subset && k < count; k++)
    if (rest[k] && outgrows(splitter, k, rest[k], sum.fit)) {
      faster[k] = g_steal_pointer(&rest[k]);
      faster_count++;
    }
  if (faster_count > 0 && faster_count < rest_count) {
    parts.ingredients[parts.count++] = fit_sum(splitter, faster, cost);
    sum = fit_sum(splitter, rest, cost);
  }
  parts.ingredients[parts.count++] = sum;
  return parts;
}
