#include "answer/fit/blend.h"

#include "answer/fit/expand.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* At each size: the groups, and one slot for the variance that they do not account for. */
constexpr int SLOTS = CELL_GROUPS + 1;

/* A term is shown if it is this many standard errors from zero. A leading one needs more. */
constexpr double SIGNIFICANT = 1.5;
constexpr double CLEARLY_SIGNIFICANT = 3;

/* What a blend is made from. */
typedef struct {
  Arena *arena;
  Blend blend;
  double **shifts; /* by term: how its coefficient moves with each slot of each size */
  size_t shift_count, slot_count;
  TermList *expansions; /* of weight * candidate, at ingredient * COLUMN_LIMIT + candidate */
} Mixer;

static size_t find_term(Mixer *mixer, const Expr *basis) {
  Blend *blend = &mixer->blend;
  for (size_t t = 0; t < blend->term_count; t++)
    if (expr_equal(blend->terms[t].basis, basis))
      return t;
  *ARENA_PUSH(mixer->arena, blend->terms, blend->term_count) =
      (Term){.basis = basis, .exact = arena_rationals(mixer->arena, 1)};
  *ARENA_PUSH(mixer->arena, mixer->shifts, mixer->shift_count) =
      g_new0(double, mixer->slot_count + 1);
  return blend->term_count - 1;
}

/* Adds a multiple of an expansion. `exact` is the multiple if it has no error, and `shifts` is
 * how it moves if it has. */
static void add_terms(Mixer *mixer, TermList expansion, double multiple, mpq_srcptr exact,
                      const double *shifts) {
  for (const Term *part = expansion.terms; part < expansion.terms + expansion.count; part++) {
    size_t t = find_term(mixer, part->basis);
    Term *term = mixer->blend.terms + t;
    term->coefficient += multiple * part->coefficient;
    mpq_ptr sum = term->exact && exact && part->exact ? arena_rationals(mixer->arena, 1) : nullptr;
    if (sum) {
      mpq_mul(sum, exact, part->exact);
      mpq_add(sum, sum, term->exact);
      term->coefficient = rational_value(sum);
    }
    term->exact = sum;
    for (size_t s = 0; shifts && s < mixer->slot_count; s++)
      mixer->shifts[t][s] += part->coefficient * shifts[s];
  }
}

/* A coefficient is linear in the values, so there is no need to fit again for each group. */
static double *coefficient_shifts(const Fit *fit, size_t column, size_t slot_count) {
  double *shifts = g_new0(double, slot_count + 1);
  const Columns *columns = &fit->candidates->columns;
  double scatter = fmax(fit->scatter, fit->misfit.scatter * sqrt(fit->misfit.persistence));
  for (size_t i = 0; i < fit->series.count; i++) {
    const Point *point = fit->series.points + i;
    double pull = 0, residual = point->value, *slots = shifts + point->cell * SLOTS;
    for (size_t j = 0; j < columns->count; j++) {
      if (!subset_has(fit->subset, j))
        continue;
      pull += fit->solution.covariance[column][j] * column_value(columns, j, point->cell);
      residual -= fit->solution.coefficients[j] * column_value(columns, j, point->cell);
    }
    pull /= point_variance(point, fit->scatter);
    for (size_t g = 0; point->deviations && g < CELL_GROUPS; g++)
      slots[g] = pull * point->deviations[g];
    double rest = point_variance(point, scatter) - (point->deviations ? point->noise : 0);
    /* The residual's sign is all that tells how this part moves with other counts. */
    slots[CELL_GROUPS] = pull * copysign(sqrt(fmax(rest, 0)), residual);
  }
  return shifts;
}

static void add_ingredient(Mixer *mixer, size_t index) {
  Ingredient ingredient = mixer->blend.ingredients[index];
  const Fit *fit = ingredient.fit;
  for (size_t j = 0; j < fit->candidates->columns.count; j++) {
    bool chosen = subset_has(fit->subset, j);
    if (!chosen && fit->rivalry[j][j] == 0)
      continue;
    TermList expansion =
        expand(mixer->arena, expr_combine(mixer->arena, OP_MULTIPLY, ingredient.weight,
                                          fit->candidates->items[j].function));
    mixer->expansions[index * COLUMN_LIMIT + j] = expansion;
    if (!chosen)
      continue;
    g_autofree double *shifts =
        fit->exact ? nullptr : coefficient_shifts(fit, j, mixer->slot_count);
    add_terms(mixer, expansion, fit->solution.coefficients[j],
              fit->exact ? fit->exact + j : nullptr, shifts);
  }
}

static double *covariance_at(const Blend *blend, size_t a, size_t b) {
  return blend->covariance + a * blend->stride + b;
}

static void set_covariance(Mixer *mixer) {
  Blend *blend = &mixer->blend;
  blend->stride = blend->term_count;
  blend->covariance = ARENA_ARRAY(mixer->arena, double, blend->stride * blend->stride);
  for (size_t a = 0; a < blend->term_count; a++)
    for (size_t b = 0; b <= a; b++) {
      double sum = 0;
      for (size_t s = 0; s < mixer->slot_count; s++)
        sum += mixer->shifts[a][s] * mixer->shifts[b][s];
      *covariance_at(blend, a, b) = *covariance_at(blend, b, a) = sum;
    }
}

/* Sets a coefficient to zero, and moves the others as their covariance with it says. */
static void drop_term(Blend *blend, size_t dropped) {
  size_t last = blend->term_count - 1;
  double variance = *covariance_at(blend, dropped, dropped);
  for (size_t a = 0; variance > 0 && a <= last; a++) {
    double slope = *covariance_at(blend, a, dropped) / variance;
    if (a != dropped && blend->terms[a].coefficient != 0)
      blend->terms[a].coefficient -= slope * blend->terms[dropped].coefficient;
  }
  /* The errors stay as they were: the term may still be there. */
  blend->terms[dropped].coefficient = 0;
}

static double significance(const Blend *blend, size_t t) {
  return fabs(blend->terms[t].coefficient) / sqrt(*covariance_at(blend, t, t));
}

static size_t leading_term(const Blend *blend) {
  size_t leader = blend->term_count;
  Growth fastest = {.rate = -INFINITY};
  for (size_t t = 0; t < blend->term_count; t++) {
    Growth growth = growth_of(blend->terms[t].basis);
    int order = growth_compare(growth, fastest);
    if (blend->terms[t].coefficient != 0 && (order > 0 || (order == 0 && fastest.oscillates))) {
      leader = t;
      fastest = growth;
    }
  }
  return leader;
}

/* One fit has chosen its own terms, but those of several may cancel. */
static void drop_noise(Blend *blend) {
  size_t leader = leading_term(blend);
  if (leader >= blend->term_count)
    return;
  blend->growth = growth_of(blend->terms[leader].basis);
  if (blend->ingredient_count < 2)
    return;
  blend->cancels = significance(blend, leader) < CLEARLY_SIGNIFICANT;
  for (size_t t = 0; t < blend->term_count; t++)
    if (t != leader && blend->terms[t].coefficient != 0 && !blend->terms[t].exact &&
        significance(blend, t) < SIGNIFICANT)
      drop_term(blend, t);
}

static double rival_variance(const Fit *fit, const double *weights) {
  double variance = 0;
  size_t count = fit->candidates->columns.count;
  for (size_t a = 0; a < count; a++)
    for (size_t b = 0; weights[a] != 0 && b < count; b++)
      variance += weights[a] * fit->rivalry[a][b] * weights[b];
  return fmax(variance, 0);
}

/* A rival's ln(n) stands in for H(n). */
static bool are_alike(const Expr *a, const Expr *b) {
  if (expr_equal(a, b))
    return true;
  if (!expr_find(a, OP_HARMONIC) == !expr_find(b, OP_HARMONIC))
    return false;
  Growth first = growth_of(a), second = growth_of(b);
  return growth_compare(first, second) == 0 && first.log_power > 0;
}

static double standard_error(const Mixer *mixer, size_t t) {
  const Blend *blend = &mixer->blend;
  double variance = *covariance_at(blend, t, t);
  for (size_t k = 0; k < blend->ingredient_count; k++) {
    double weights[COLUMN_LIMIT] = {};
    for (size_t j = 0; j < COLUMN_LIMIT; j++) {
      TermList expansion = mixer->expansions[k * COLUMN_LIMIT + j];
      for (size_t part = 0; part < expansion.count; part++)
        if (are_alike(expansion.terms[part].basis, blend->terms[t].basis))
          weights[j] += expansion.terms[part].coefficient;
    }
    variance += rival_variance(blend->ingredients[k].fit, weights);
  }
  return sqrt(variance);
}

static Doubt gravest_doubt(const Ingredient *ingredients, size_t count) {
  Growth sure = {.rate = -INFINITY};
  for (const Ingredient *part = ingredients; part < ingredients + count; part++)
    if (part->fit->doubt.level == DOUBT_NONE && part->fit->subset) {
      Growth growth = growth_product(fit_leader(part->fit)->growth, growth_of(part->weight));
      sure = growth_compare(growth, sure) > 0 ? growth : sure;
    }
  Doubt gravest = {.growth = sure};
  for (const Ingredient *part = ingredients; part < ingredients + count; part++) {
    Doubt doubt = part->fit->doubt;
    doubt.growth = growth_product(doubt.growth, growth_of(part->weight));
    int order = growth_compare(doubt.growth, gravest.growth);
    if (doubt.level != DOUBT_NONE &&
        (order > 0 || (order == 0 && gravest.level != DOUBT_NONE && doubt.level > gravest.level)))
      gravest = doubt;
  }
  return gravest;
}

/* Student's, for the fit whose errors are least well known. */
static double quantile_of(const Ingredient *ingredients, size_t count) {
  double freedom = 1e4;
  for (size_t k = 0; k < count; k++) {
    const Fit *fit = ingredients[k].fit;
    double spare = (double)fit->series.count - (double)subset_size(fit->subset);
    if (!fit->exact)
      freedom = fmin(freedom, fit->scatter > 0 ? spare : fit->series.freedom);
  }
  return gsl_cdf_tdist_Pinv(0.975, fmax(freedom, 1));
}

/* Exact parts may cancel, so it is the blend's own leader that stands for them. */
static void set_bounds(Blend *blend) {
  blend->has_fastest = true;
  blend->has_slowest = !blend->cancels;
  blend->slowest = blend->fastest = blend->growth;
  Growth sure = {.rate = -INFINITY};
  bool leader_is_exact = true;
  for (size_t k = 0; k < blend->ingredient_count; k++) {
    const Fit *fit = blend->ingredients[k].fit;
    Growth weight = growth_of(blend->ingredients[k].weight);
    if (!fit->subset && fit->doubt.level == DOUBT_NONE)
      continue;
    Growth own = growth_product(fit->subset ? fit_leader(fit)->growth : fit->doubt.growth, weight);
    bool leads = growth_compare(own, blend->growth) >= 0;
    leader_is_exact = leader_is_exact && (fit->exact || !leads);
    if (!fit->exact && !fit->bounded) {
      bool matters = leads || blend->doubt.level != DOUBT_NONE;
      blend->has_fastest = blend->has_fastest && !matters;
      continue;
    }
    Growth slowest = fit->exact ? own : growth_product(fit->slowest, weight);
    Growth fastest = fit->exact ? blend->growth : growth_product(fit->fastest, weight);
    sure = growth_compare(slowest, sure) > 0 ? slowest : sure;
    blend->fastest = growth_compare(fastest, blend->fastest) > 0 ? fastest : blend->fastest;
  }
  blend->has_slowest = blend->has_slowest && blend->has_fastest;
  if (!leader_is_exact && growth_compare(sure, blend->slowest) < 0)
    blend->slowest = sure;
}

Blend blend_new(Arena *arena, size_t cell_count, const Ingredient *ingredients, size_t count,
                const Expr *constant) {
  Mixer mixer = {.arena = arena,
                 .blend = {.ingredients = ingredients,
                           .ingredient_count = count,
                           .quantile = quantile_of(ingredients, count),
                           .doubt = gravest_doubt(ingredients, count)},
                 .slot_count = SLOTS * cell_count,
                 .expansions = ARENA_ARRAY(arena, TermList, count * COLUMN_LIMIT)};
  for (size_t k = 0; k < count; k++)
    add_ingredient(&mixer, k);
  add_terms(&mixer, expand(arena, constant), 1, expr_integer(arena, 1)->number, nullptr);
  set_covariance(&mixer);
  drop_noise(&mixer.blend);
  set_bounds(&mixer.blend);
  for (size_t t = 0; t < mixer.blend.term_count; t++) {
    Term *term = mixer.blend.terms + t;
    term->standard_error = standard_error(&mixer, t);
    /* What exact counts give is not the whole coefficient if a fitted one may hide more of it. */
    term->exact = term->standard_error > 0 ? nullptr : term->exact;
    g_free(mixer.shifts[t]);
  }
  return mixer.blend;
}

const Term *blend_leader(const Blend *blend) {
  size_t leader = leading_term(blend);
  return leader < blend->term_count ? blend->terms + leader : nullptr;
}

double blend_value(const Blend *blend, double n) {
  double sum = 0;
  for (const Term *term = blend->terms; term < blend->terms + blend->term_count; term++)
    if (term->coefficient != 0)
      sum += term->coefficient * expr_value(term->basis, n);
  return sum;
}

double blend_variance(const Blend *blend, double n, size_t cell) {
  g_autofree double *values = g_new(double, blend->term_count + 1);
  double variance = 0;
  for (size_t a = 0; a < blend->term_count; a++) {
    values[a] = *covariance_at(blend, a, a) > 0 ? expr_value(blend->terms[a].basis, n) : 0;
    for (size_t b = 0; b <= a; b++)
      variance += (a == b ? 1 : 2) * values[a] * values[b] * *covariance_at(blend, a, b);
  }
  for (size_t k = 0; k < blend->ingredient_count; k++) {
    const Fit *fit = blend->ingredients[k].fit;
    double weight = expr_value(blend->ingredients[k].weight, n), weights[COLUMN_LIMIT] = {};
    for (size_t j = 0; j < fit->candidates->columns.count; j++)
      if (fit->rivalry[j][j] != 0)
        weights[j] = weight * (cell == NO_CELL ? expr_value(fit->candidates->items[j].function, n)
                                               : column_value(&fit->candidates->columns, j, cell));
    variance +=
        rival_variance(fit, weights) + weight * weight * fit_allowance(fit, n, cell != NO_CELL);
  }
  return fmax(variance, 0);
}
