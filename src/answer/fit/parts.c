#include "answer/fit/parts.h"

#include "answer/fit/expand.h"
#include "answer/fit/steep.h"

#include <math.h>

/* With a declared basis, the counts after so many are fitted as one. */
constexpr int APART_LIMIT = 16;
/* In powers of n. Counts that outgrow their cost by this much stand apart even if their own growth
 * is not clear. */
constexpr double FAR_STEEPER = 0.3;
constexpr double LARGEST_STEEP_SHARE = 0.9;
/* In standard errors: a merged leading coefficient below this has cancelled. */
constexpr double CLEARLY_LEFT = 3;

Splitter splitter_new(Arena *arena, const Training *training, const FitOptions *options) {
  return (Splitter){arena, options, dictionary_new(arena, training, (Basis){}),
                    .declared = dictionary_new(arena, training, options->basis),
                    .uses = rule_counts(arena, training->kirchhoff)};
}

static const Counts *counts_of(Splitter *splitter) {
  if (!splitter->counts) {
    splitter->counts = counts_choose(splitter->arena, splitter->searched.training, splitter->uses,
                                     splitter->options);
    splitter->exact = ARENA_ARRAY(splitter->arena, const Fit *, splitter->counts->count);
    splitter->is_tried = ARENA_ARRAY(splitter->arena, bool, splitter->counts->count);
  }
  return splitter->counts;
}

static void add_part(FittedSum *sum, Arena *arena, const Expr *weight, const Fit *fit) {
  *ARENA_PUSH(arena, sum->parts, sum->count) = (FittedPart){weight, fit, nullptr};
}

FittedSum sum_of_one(Arena *arena, const Fit *fit) {
  FittedSum sum = {.constant = expr_integer(arena, 0)};
  if (fit)
    add_part(&sum, arena, expr_integer(arena, 1), fit);
  return sum;
}

/* What the cost charges for each count, or null for nothing; and last what it charges once. */
static const Expr **count_weights(Arena *arena, const Counts *counts, const Cost *cost) {
  const Expr **weights = ARENA_ARRAY(arena, const Expr *, counts->count + 1);
  weights[counts->count] = cost->constant;
  for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++) {
    Form recipe = counts_express(arena, counts, part->form);
    for (size_t k = 0; k <= counts->count; k++) {
      if (mpq_sgn(recipe.weights + k) == 0)
        continue;
      const Expr *share = expr_combine(
          arena, OP_MULTIPLY, expr_number(arena, NO_SPAN, recipe.weights + k), part->coefficient);
      weights[k] = weights[k] ? expr_combine(arena, OP_ADD, weights[k], share) : share;
    }
  }
  for (size_t k = 0; k < counts->count; k++)
    weights[k] = weights[k] && expr_is_integer(weights[k], 0) ? nullptr : weights[k];
  return weights;
}

/* The sum of the counts that have a weight, and of the last weight if there is one. */
static Series series_of_sum(Arena *arena, const Splitter *splitter, const Expr *const *weights) {
  const Training *training = splitter->searched.training;
  const Counts *counts = splitter->counts;
  bool is_fixed = true;
  for (size_t k = 0; k <= counts->count; k++)
    is_fixed &= !weights[k] || weights[k]->kind == KIND_NUMBER;
  Form *forms = ARENA_ARRAY(arena, Form, training->cell_count);
  mpq_ptr weight = arena_rationals(arena, 1);
  for (size_t i = 0; i < training->cell_count; i++) {
    forms[i] = i && is_fixed ? forms[0] : form_new(arena, training->kirchhoff->free_count);
    for (size_t k = 0; !(i && is_fixed) && k <= counts->count; k++)
      if (!weights[k] || !expr_rational(weight, weights[k], training->cells[i]->n))
        continue;
      else if (k < counts->count)
        sparse_add(forms[i], weight, counts->items[k].form);
      else
        mpq_add(form_constant(forms[i]), form_constant(forms[i]), weight);
  }
  return series_of_cost(arena, training, nullptr, forms);
}

static Series series_of_one(Arena *arena, const Splitter *splitter, size_t index) {
  const Expr **weights = ARENA_ARRAY(arena, const Expr *, splitter->counts->count + 1);
  weights[index] = expr_integer(arena, 1);
  return series_of_sum(arena, splitter, weights);
}

/* Each count may come from a family of its own. No parts, unless all are exact. */
static FittedSum sum_of_exact_counts(Arena *arena, Splitter *splitter, const Cost *cost) {
  const Counts *counts = counts_of(splitter);
  const Expr **weights = count_weights(arena, counts, cost);
  FittedSum sum = {.constant = weights[counts->count]};
  for (size_t k = counts->count; k-- > 0;) {
    if (weights[k] && !splitter->is_tried[k]) {
      splitter->is_tried[k] = true;
      splitter->exact[k] = fit_exactly(splitter->arena, series_of_one(splitter->arena, splitter, k),
                                       &splitter->searched);
    }
    const Fit *fit = splitter->exact[k];
    if (weights[k] && !(fit && (fit->recovery.convincing || fit->recovery.premature)))
      return (FittedSum){};
    if (weights[k])
      add_part(&sum, arena, weights[k], fit);
  }
  return sum;
}

/* The function of n that multiplies the whole cost, as in (a + 2*b)/n; or null. */
static const Expr *common_factor(const Cost *cost) {
  const Expr *factor = cost->part_count ? cost->parts->coefficient : nullptr;
  if (!factor || factor->kind == KIND_NUMBER || !expr_is_integer(cost->constant, 0))
    return nullptr;
  for (size_t k = 1; k < cost->part_count; k++) {
    const Expr *other = cost->parts[k].coefficient;
    if (!(fabs(expr_value(other, 37) * expr_value(factor, 101) /
                   (expr_value(other, 101) * expr_value(factor, 37)) -
               1) < 1e-12))
      return nullptr;
  }
  return factor;
}

static FittedSum sum_with_factor(Arena *arena, Splitter *splitter, const Cost *cost,
                                 const Expr *factor) {
  Cost plain = *cost;
  plain.parts = ARENA_ARRAY(arena, CostPart, cost->part_count);
  for (size_t k = 0; k < cost->part_count; k++) {
    mpq_ptr ratio = arena_rationals(arena, 2);
    plain.parts[k] = cost->parts[k];
    if (!expr_rational(ratio, cost->parts[k].coefficient, 37) ||
        !expr_rational(ratio + 1, factor, 37) || !op_exact(ratio, OP_DIVIDE, ratio, ratio + 1))
      return (FittedSum){};
    plain.parts[k].coefficient = expr_number(arena, NO_SPAN, ratio);
  }
  const Training *training = splitter->searched.training;
  FittedSum sum =
      sum_searched(arena, splitter, &plain,
                   series_of_cost(arena, training, &plain, cost_forms(arena, training, &plain)));
  for (size_t k = 0; k < sum.count; k++)
    sum.parts[k].weight = expr_combine(arena, OP_MULTIPLY, factor, sum.parts[k].weight);
  sum.constant = sum.count ? expr_combine(arena, OP_MULTIPLY, factor, sum.constant) : nullptr;
  return sum;
}

/* Whether the fit of the steep counts has anything to add to that of the whole cost. */
static bool tells_more(const Fit *fast, const Fit *whole, double steepest) {
  if (fast->is_clear && !whole->is_clear)
    return growth_compare(fast->fastest, whole->slowest) >= 0;
  return growth_compare(steepest < FAR_STEEPER ? fast->slowest : fast->fastest, whole->slowest) > 0;
}

static const Fit *fit_form(Arena *arena, const Splitter *splitter, Form form) {
  const Training *training = splitter->searched.training;
  Form *forms = ARENA_ARRAY(arena, Form, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    forms[i] = form;
  return fit_series(arena, series_of_cost(arena, training, nullptr, forms), &splitter->searched);
}

static FittedSum with_steep_counts_apart(Arena *arena, const Splitter *splitter, const Cost *cost,
                                         const Fit *whole) {
  SteepPart steep =
      steep_part(arena, splitter->searched.training, splitter->uses, cost, whole->series);
  FittedSum sum = sum_of_one(arena, whole);
  const Fit *calls =
      steep.calls.weights && steep.share <= 0 ? fit_form(arena, splitter, steep.calls) : nullptr;
  if (calls && growth_compare(calls->slowest, whole->fastest) > 0)
    sum.looming = calls;
  if (steep.share <= 0 || steep.share > LARGEST_STEEP_SHARE ||
      (!steep.has_loop && steep.lead < FAR_STEEPER))
    return sum;
  const Fit *fast = steep.has_loop ? fit_form(arena, splitter, steep.form) : nullptr;
  if (steep.has_loop && !(fast && tells_more(fast, whole, steep.lead)))
    return sum;
  Form rest = cost_form(arena, cost, 1);
  form_add(rest, expr_integer(arena, -1)->number, steep.form);
  const Fit *slow = fit_form(arena, splitter, rest);
  if (slow && fast) {
    sum.parts->fit = fast;
    add_part(&sum, arena, sum.parts->weight, slow);
  } else {
    sum.settled = slow;
  }
  return sum;
}

/* A sum of powers is read more easily, and measured better, apart from a smaller noisy rest. */
static FittedSum with_steady_counts_apart(Arena *arena, Splitter *splitter, const Cost *cost,
                                          FittedSum whole) {
  const Training *training = splitter->searched.training;
  const Counts *counts = counts_of(splitter);
  const Expr **rest = count_weights(arena, counts, cost);
  const Expr **steady = ARENA_ARRAY(arena, const Expr *, counts->count + 1);
  for (size_t k = 0; k <= counts->count; k++)
    if (rest[k] && (k == counts->count || sparse_is_steady(training, counts->items[k].form)))
      steady[k] = g_steal_pointer(&rest[k]);
  Series noisy = series_of_sum(arena, splitter, rest), series = whole.parts->fit->series;
  if (series_last(noisy)->scale > series_last(series)->scale / 2)
    return whole;
  const Fit *exact =
      fit_exactly(arena, series_of_sum(arena, splitter, steady), &splitter->searched);
  bool is_plain =
      exact && exact->recovery.convincing && (double)exact->recovery.first <= series.points->n;
  for (size_t k = 0; is_plain && k < exact->term_count; k++)
    is_plain = exact->terms[k].basis->depth <= 2 && !expr_find(exact->terms[k].basis, OP_MODULO);
  const Fit *fit = is_plain ? fit_series(arena, noisy, &splitter->searched) : nullptr;
  if (!fit || !fit->is_clear || growth_compare(fit->fastest, exact->fastest) >= 0)
    return whole;
  FittedSum sum = sum_of_one(arena, exact);
  add_part(&sum, arena, sum.parts->weight, fit);
  return sum;
}

FittedSum sum_searched(Arena *arena, Splitter *splitter, const Cost *cost, Series series) {
  const Fit *exact = fit_exactly(arena, series, &splitter->searched);
  if (exact && (exact->recovery.convincing || exact->recovery.premature))
    return sum_of_one(arena, fit_series(arena, series, &splitter->searched));
  FittedSum sum =
      series.noise == NOISE_MEASURED ? (FittedSum){} : sum_of_exact_counts(arena, splitter, cost);
  bool is_convincing = false;
  for (size_t k = 0; k < sum.count; k++)
    is_convincing |= sum.parts[k].fit->recovery.convincing;
  if (is_convincing)
    return sum;
  const Expr *factor = common_factor(cost);
  sum = factor ? sum_with_factor(arena, splitter, cost, factor) : (FittedSum){};
  if (sum.count)
    return sum;
  const Fit *whole = fit_series(arena, series, &splitter->searched);
  if (!whole || !whole->posterior || whole->posterior->design->is_signed)
    return sum_of_one(arena, whole);
  sum = with_steep_counts_apart(arena, splitter, cost, whole);
  return sum.count == 1 && !sum.settled && !sum.looming && series.noise == NOISE_MEASURED &&
                 !whole->is_exact
             ? with_steady_counts_apart(arena, splitter, cost, sum)
             : sum;
}

/* Of a formula from the larger half of a series. */
static double squared_miss(const Formula *formula, Series series) {
  Formula known = *formula;
  known.status = FORMULA_FITTED;
  series = series_upper_half(series);
  double sum = 0;
  for (const Point *point = series.points; point < series.points + series.count; point++) {
    double miss = formula_value(&known, point->n) - point->value;
    sum += miss * miss / (point->noise + 1e-8 * point->scale * point->scale);
  }
  return sum / (double)series.count;
}

bool sum_has_declared_count(Arena *arena, Splitter *splitter, const Cost *cost) {
  if (!splitter->options->count_basis_count)
    return false;
  const Counts *counts = counts_of(splitter);
  const Expr **weights = count_weights(arena, counts, cost);
  for (size_t k = 0; k < counts->count; k++)
    if (weights[k] && counts->items[k].declared)
      return true;
  return false;
}

FittedSum sum_declared(Arena *arena, Splitter *splitter, const Cost *cost, Series series) {
  const Counts *counts = counts_of(splitter);
  const Expr **weights = count_weights(arena, counts, cost);
  FittedSum sum = {.constant = g_steal_pointer(&weights[counts->count])};
  bool is_overridden = false, has_rest = false, is_whole = true;
  for (size_t k = 0; k < counts->count; k++) {
    const CountBasis *own = counts->items[k].declared;
    if (!weights[k] || !(own || (splitter->declared.basis.count && sum.count < APART_LIMIT))) {
      has_rest |= weights[k] != nullptr;
      continue;
    }
    Dictionary dictionary =
        own ? dictionary_new(arena, splitter->declared.training, own->basis) : splitter->declared;
    const Fit *fit = fit_series(arena, series_of_one(arena, splitter, k), &dictionary);
    add_part(&sum, arena, g_steal_pointer(&weights[k]), fit);
    sum.parts[sum.count - 1].declared = own;
    is_overridden |= own != nullptr;
    is_whole &= fit != nullptr;
  }
  if (has_rest) {
    const Fit *fit =
        fit_series(arena, series_of_sum(arena, splitter, weights), &splitter->declared);
    add_part(&sum, arena, expr_integer(arena, 1), fit);
    is_whole &= fit != nullptr;
  }
  if (is_overridden || (is_whole && sum.count && (sum_is_exact(sum) || common_factor(cost))))
    return is_whole ? sum : (FittedSum){};
  /* Counts can cancel in a cost, and their ripples too. Then the basis suits only the whole. */
  FittedSum whole = sum_of_one(arena, fit_series(arena, series, &splitter->declared));
  if (!is_whole || !sum.count || !whole.count || sum_is_exact(whole))
    return whole;
  Formula apart = sum_formula(arena, sum), together = sum_formula(arena, whole);
  bool cancels = !apart.term_count ||
                 fabs(apart.terms->coefficient) < CLEARLY_LEFT * apart.terms->standard_error;
  return cancels || squared_miss(&apart, series) > 2 * squared_miss(&together, series) + 1 ? whole
                                                                                           : sum;
}

/* The parts' errors add up as their runs are correlated, but are never taken to cancel. */
Interval sum_predict(FittedSum sum, double n) {
  g_autofree Interval *own = g_new(Interval, sum.count);
  double middle = expr_value(sum.constant, n), below = 0, above = 0;
  for (size_t p = 0; p < sum.count; p++) {
    double weight = expr_value(sum.parts[p].weight, n);
    Interval part = fit_predict(sum.parts[p].fit, n);
    middle += weight * part.middle;
    own[p] = (Interval){weight, fabs(weight * (part.middle - (weight < 0 ? part.high : part.low))),
                        fabs(weight * (part.middle - (weight < 0 ? part.low : part.high)))};
    for (size_t q = 0; q <= p && own[p].high + own[p].low > 0; q++) {
      double times =
          q == p
              ? 1
              : 2 * fmax(copysign(1, weight * own[q].middle) *
                             series_correlation(sum.parts[p].fit->series, sum.parts[q].fit->series),
                         0);
      below += times * own[p].low * own[q].low;
      above += times * own[p].high * own[q].high;
    }
  }
  return (Interval){middle, middle - sqrt(below), middle + sqrt(above)};
}

static void add_term(Formula *formula, Arena *arena, Term factor, const Expr *function) {
  TermList list = expand(arena, function);
  for (const Term *term = list.terms; term < list.terms + list.count; term++) {
    Term *own = formula->terms;
    while (own < formula->terms + formula->term_count && !expr_equal(own->basis, term->basis))
      own++;
    if (own == formula->terms + formula->term_count) {
      own = ARENA_PUSH(arena, formula->terms, formula->term_count);
      *own = (Term){expr_copy(arena, term->basis), .exact = arena_rationals(arena, 1)};
    }
    own->coefficient += factor.coefficient * term->coefficient;
    own->standard_error = hypot(own->standard_error, factor.standard_error * term->coefficient);
    mpq_ptr exact = own->exact && factor.exact && term->exact ? arena_rationals(arena, 1) : nullptr;
    if (exact) {
      mpq_mul(exact, factor.exact, term->exact);
      mpq_add(exact, exact, own->exact);
      own->coefficient = rational_value(exact);
    }
    own->exact = exact;
  }
}

static Growth faster(Growth a, Growth b) { return growth_compare(a, b) >= 0 ? a : b; }

bool sum_is_exact(FittedSum sum) {
  for (size_t k = 0; k < sum.count; k++)
    if (!sum.parts[k].fit->is_exact)
      return false;
  return true;
}

Formula sum_formula(Arena *arena, FittedSum sum) {
  Formula all = {};
  add_term(&all, arena, (Term){.coefficient = 1, .exact = expr_integer(arena, 1)->number},
           sum.constant);
  Growth slowest = {.rate = -INFINITY}, fastest = slowest, clear = slowest, unclear = slowest;
  for (const FittedPart *part = sum.parts; part < sum.parts + sum.count; part++) {
    const Fit *fit = part->fit;
    for (const Term *term = fit->terms; term < fit->terms + fit->term_count; term++)
      add_term(&all, arena, *term, expr_combine(arena, OP_MULTIPLY, part->weight, term->basis));
    Growth weight = growth_of(part->weight), most = growth_product(fit->fastest, weight);
    if (!fit->is_exact) {
      slowest = faster(slowest, growth_product(fit->slowest, weight));
      fastest = faster(fastest, most);
      *(fit->is_clear ? &clear : &unclear) = faster(fit->is_clear ? clear : unclear, most);
    }
  }
  Formula formula = {.terms = all.terms};
  for (size_t k = 0; k < all.term_count; k++)
    if (all.terms[k].coefficient != 0)
      formula.terms[formula.term_count++] = all.terms[k];
  formula_sort(&formula);
  /* Exact parts may cancel, so only what is left of them counts. */
  if (formula.term_count && (sum_is_exact(sum) || formula.terms->standard_error == 0)) {
    Growth leader = growth_of(formula.terms->basis);
    slowest = faster(slowest, leader);
    fastest = faster(fastest, leader);
    clear = faster(clear, leader);
  }
  formula.status = growth_compare(unclear, clear) <= 0 ? FORMULA_FITTED : FORMULA_UNRESOLVED;
  formula.slowest = slowest;
  formula.fastest = fastest;
  formula.has_slowest = isfinite(slowest.rate);
  formula.has_fastest = isfinite(fastest.rate);
  return formula;
}
