#include "answer/fit/answer.h"

#include <math.h>

/* Enough runs reject any formula. A declared basis is still let pass if it is within these shares
 * of the cost, and of the counts behind it. */
constexpr double COST_TOLERANCE = 0.001;
constexpr double COUNT_TOLERANCE = 0.005;
/* A formula still holds at the sizes that its fit gave up, for as long as it is this close. */
constexpr double SMALL_SIZE_TOLERANCE = 0.01;

static size_t inexact_terms(const Blend *blend) {
  size_t count = 0;
  for (size_t t = 0; t < blend->term_count; t++)
    count += blend->terms[t].coefficient != 0 && !blend->terms[t].exact;
  return count;
}

bool answer_is_resolved(const Answer *answer) { return answer->blend.doubt.level != DOUBT_GRAVE; }

static size_t inexact_fits(const Answer *answer) {
  size_t count = 0;
  for (size_t k = 0; k < answer->blend.ingredient_count; k++)
    count += !answer->blend.ingredients[k].fit->exact;
  return count;
}

bool answer_is_exact(const Answer *answer) { return inexact_fits(answer) == 0; }

Series answer_unchecked_sizes(const Answer *answer) {
  for (size_t k = 0; k < answer->blend.ingredient_count; k++)
    if (answer->blend.ingredients[k].fit->unchecked)
      return answer->blend.ingredients[k].fit->series;
  return (Series){};
}

/* Lower terms rule below the trained sizes, and a few sizes say next to nothing of those. */
double answer_first_predicted(const Answer *answer) {
  Series few = answer_unchecked_sizes(answer);
  return few.count ? fmax(answer->first, few.points->n) : answer->first;
}

static void judge(Answer *answer, Arena *arena, Series series, double tolerance) {
  size_t parameters = inexact_terms(&answer->blend);
  answer->series = series;
  answer->values = ARENA_ARRAY(arena, double, series.count);
  for (size_t i = 0; i < series.count; i++)
    answer->values[i] = blend_value(&answer->blend, series.points[i].n);
  answer->misfit = series_misfit(series, answer->values, MIN(parameters, series.count / 2));
  answer->misfits = answer->misfit.rejected && !(answer->misfit.scatter <= tolerance);
}

/* Small sizes that a fit has set aside are given up only if this series needs it. */
static Answer answer_from(Arena *arena, Split split, Series series, const Dictionary *dictionary) {
  Blend blend = blend_new(arena, dictionary->training->cell_count, split.ingredients, split.count,
                          split.constant);
  Answer answer = {.blend = blend, .series = series};
  for (size_t k = 0; k < split.count; k++)
    answer.overridden = answer.overridden || split.ingredients[k].declared;
  answer.declared = dictionary->declared || answer.overridden;
  if (!answer_is_resolved(&answer))
    return answer;
  double tolerance = answer.declared && series.noise == NOISE_MEASURED ? COST_TOLERANCE : 0;
  double allowed = tolerance, first = 0;
  if (!dictionary->declared && !answer_is_exact(&answer)) {
    series = series_with_slack(arena, series, dictionary->slack);
    tolerance = answer.declared ? tolerance : dictionary->tolerance;
  }
  for (size_t k = 0; k < blend.ingredient_count; k++)
    first = fmax(first, blend.ingredients[k].fit->series.points->n);
  judge(&answer, arena, series, tolerance);
  bool small_sizes_fit = true;
  for (size_t i = 0; i < series.count && series.points[i].n < first; i++)
    small_sizes_fit = small_sizes_fit && fabs(series.points[i].value - answer.values[i]) <=
                                             3 * sqrt(point_variance(series.points + i, allowed));
  if (!small_sizes_fit)
    judge(&answer, arena, series_from(series, first), tolerance);
  answer.first = small_sizes_fit ? 0 : first;
  for (const Point *point = answer.series.points;
       !answer_is_exact(&answer) && point > series.points;) {
    point--;
    double miss = fabs(point->value - blend_value(&blend, point->n));
    double chance = 2 * sqrt(point->noise);
    if (!(miss - chance <= SMALL_SIZE_TOLERANCE * point->scale))
      break;
    answer.first = point == series.points ? 0 : point->n;
    answer.small_error = fmax(answer.small_error, miss / point->scale);
  }
  return answer;
}

Answer answer_directly(Arena *arena, Series series, const Dictionary *dictionary) {
  Ingredient *whole = ARENA_NEW(arena, Ingredient);
  *whole = (Ingredient){expr_integer(arena, 1), fit_search(arena, series, dictionary), nullptr};
  return answer_from(arena, (Split){whole, 1, expr_integer(arena, 0)}, series, dictionary);
}

bool answer_is_convincing(const Answer *answer) {
  for (size_t k = 0; k < answer->blend.ingredient_count; k++)
    if (!answer->blend.ingredients[k].fit->convincing)
      return false;
  return answer_is_resolved(answer) && !answer->misfits;
}

bool answer_has_too_few_sizes(const Answer *answer) {
  return isinf(answer->blend.doubt.growth.rate) && !answer_is_resolved(answer);
}

/* How far the counts are off their formulas, each by its share of the cost at the largest size. */
static double count_scatter(const Blend *blend) {
  double scatter = 0, total = 0;
  for (size_t k = 0; k < blend->ingredient_count; k++) {
    const Fit *fit = blend->ingredients[k].fit;
    const Point *last = fit->series.points + fit->series.count - 1;
    double share = fabs(expr_value(blend->ingredients[k].weight, last->n)) * last->scale;
    scatter += fit->misfit.rejected ? share * fit->misfit.scatter : 0;
    total += share;
  }
  return total > 0 ? scatter / total : 0;
}

/* The counts can misfit where the cost does not, as their ripples may cancel in it. But only they
 * can show a small term that grows faster than the rest. */
static bool direct_is_better(const Answer *direct, const Answer *composed) {
  if (answer_is_exact(direct) || composed->blend.cancels)
    return true;
  if (!answer_is_resolved(direct) || !answer_is_resolved(composed))
    return false;
  if (growth_compare(direct->blend.growth, composed->blend.growth) == 0 &&
      direct->blend.doubt.level <= composed->blend.doubt.level)
    return direct->misfit.scatter <= composed->misfit.scatter;
  return composed->misfits && direct->misfit.scatter < composed->misfit.scatter / 2;
}

/* A search refuses such a leading term, but a difference of two searches can have one. */
static bool turns_sign(const Blend *blend, Series series) {
  for (const Term *term = blend->terms; term < blend->terms + blend->term_count; term++)
    if (!term->exact && term->coefficient != 0 && !growth_of(term->basis).oscillates &&
        growth_compare(growth_of(term->basis), blend->growth) == 0)
      return !series_has_sign(series, term->coefficient < 0 ? -1 : 1);
  return false;
}

static Answer answer_from_counts(Arena *arena, Split split, Series series,
                                 const Dictionary *means) {
  Answer answer = answer_from(arena, split, series, means);
  answer.blend.cancels |= inexact_fits(&answer) > 1 && turns_sign(&answer.blend, series);
  for (const Ingredient *part = split.ingredients; part < split.ingredients + split.count; part++)
    if (part->declared && part->fit->misfit.rejected && part->fit->misfit.scatter > COST_TOLERANCE)
      answer.misfit_count = part;
  return answer;
}

static size_t fitted_exponents(const Blend *blend) {
  size_t count = 0;
  for (size_t k = 0; k < blend->ingredient_count; k++) {
    const Fit *fit = blend->ingredients[k].fit;
    count += (fit->subset & fit->candidates->free) != 0;
  }
  return count;
}

Answer answer_mean(Arena *arena, Split split, Series series, const Dictionary *means) {
  Answer composed = answer_from_counts(arena, split, series, means);
  /* Two fitted exponents are two guesses at one growth. */
  if (!composed.overridden && fitted_exponents(&composed.blend) > 1)
    return answer_directly(arena, series, means);
  if (composed.overridden || answer_has_too_few_sizes(&composed) || answer_is_convincing(&composed))
    return composed;
  if (answer_is_exact(&composed)) {
    Answer whole = answer_directly(arena, series, means);
    return answer_is_convincing(&whole) ? whole : composed;
  }
  if (!means->declared && series.noise == NOISE_MEASURED && !composed.blend.cancels &&
      !composed.misfits)
    return composed;
  double scatter = means->declared ? count_scatter(&composed.blend) : 0;
  bool sound = series.noise == NOISE_MEASURED && !composed.misfit.rejected && scatter == 0 &&
               !composed.blend.cancels;
  if (sound && inexact_fits(&composed) > 1)
    return composed;
  Answer direct = answer_directly(arena, series, means);
  /* A cost that is one count and an exact part has the same noise, and may have fewer terms. */
  if (sound && inexact_terms(&direct.blend) >= inexact_terms(&composed.blend))
    return composed;
  Answer answer = direct_is_better(&direct, &composed) ? direct : composed;
  answer.misfits = answer.misfits || (answer.misfit.rejected && scatter > COUNT_TOLERANCE);
  return answer;
}
