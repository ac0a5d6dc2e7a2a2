#include "answer/series/sized.h"

#include "answer/algebra/compact.h"
#include "answer/series/closed.h"
#include "answer/series/constant.h"
#include "answer/series/expansion.h"
#include "answer/series/far.h"
#include "answer/series/moments.h"
#include "answer/series/remainder.h"

#include <math.h>

/* Each stage has this much work, about a second's. */
constexpr int STAGE_WORK = 1000000000;
constexpr int SINGULARITY_STAGES = 4; /* which only systems of hundreds of equations need */
constexpr int TRAINED_SHARE = 10;
constexpr int TRAINED_UNKNOWN_LIMIT = 16;
/* An expansion is held against so many sizes in a row, from that many periods on. */
constexpr int CHECKED_COUNT = MODULUS_LIMIT;
constexpr int FIRST_CHECK = 96;
constexpr int LAST_CHECK = 25000;
constexpr int LATE_SIZE = 400;
constexpr int SERIES_TERMS = 10;
constexpr int TRAINED_DIGITS = 4;
constexpr int ROUNDED_DIGITS = 10;

constexpr double tolerance = 1e-13;
constexpr double rough_tolerance = 1e-4;

struct SizedMoments {
  Arena *arena;
  SizedQuestion question;
  const QuadraticSystem *system; /* null if nothing can be derived */
  Formula formulas[2];
  TotalProbability total;
  const char *reason;
  int64_t work; /* for each stage */
  /* By the remainder of n, if that matters: null where no large size occurs. */
  SizedMoments *parts[MODULUS_LIMIT];
  int64_t modulus, last_stray; /* no greater size has a remainder without a part */
  MomentTable *table;
  int64_t from[2]; /* of an exact formula */
  SingularExpansion expansion;
  bool was_expanded;
  bool is_late;      /* it is not even roughly right at LATE_SIZE */
  int64_t checked;   /* the last size that it was held against */
  int64_t confirmed; /* the size from which the expansion gives values, or 0 */
};

static Ring stage(const SizedMoments *sized, mpfr_prec_t bits) {
  return (Ring){sized->arena, bits, sized->work};
}

/* What all the terms leave open must be tiny, and unless `rough`, far below the last term that
 * is shown. */
static bool agrees_at(const SizedMoments *sized, const Formula shown[2], int64_t n, bool rough) {
  MPFR_DECL_INIT(mean, COEFFICIENT_BITS);
  MPFR_DECL_INIT(variance, COEFFICIENT_BITS);
  MPFR_DECL_INIT(gap, COEFFICIENT_BITS);
  bool is_far = n > sized->table->real_reach;
  if (!moments_read(sized->table, n, mean, variance))
    return false;
  double share = rough ? rough_tolerance : is_far ? FAR_AGREEMENT : tolerance;
  for (size_t k = 0; k < 2; k++) {
    expansion_value(gap, &sized->expansion, k, (double)n);
    mpfr_sub(gap, gap, k ? variance : mean, MPFR_RNDN);
    double allowed = share * fabs(mpfr_get_d(k ? variance : mean, MPFR_RNDN));
    const Term *last = shown[k].term_count ? &shown[k].terms[shown[k].term_count - 1] : nullptr;
    if (last && !rough)
      allowed = fmin(allowed, 1e-3 * fabs(last->coefficient * expr_value(last->basis, (double)n)));
    if (last && !(fabs(mpfr_get_d(gap, MPFR_RNDN)) <= allowed))
      return false;
  }
  return true;
}

static void confirm(SizedMoments *sized, const Formula shown[2]) {
  const QuadraticSystem *system = sized->system;
  for (int64_t count = FIRST_CHECK; !sized->confirmed; count += count / 2) {
    int64_t n = system->least[0] + count * system->period, k = 0;
    int64_t last = n + CHECKED_COUNT * system->period;
    if (!moments_reach(sized->table, last) &&
        (last > LAST_CHECK || !moments_reach_far(sized->table, last)))
      return;
    sized->checked = last;
    while (k < CHECKED_COUNT && agrees_at(sized, shown, n + k * system->period, false))
      k++;
    sized->confirmed = k == CHECKED_COUNT ? n : 0;
  }
  int64_t first = sized_round_up(sized, LATE_SIZE);
  for (int64_t k = 0;
       first < sized->confirmed && k < CHECKED_COUNT && first + k * system->period < sized->checked;
       k++)
    sized->is_late |= !agrees_at(sized, shown, first + k * system->period, true);
}

/* Another singularity just outside the radius makes a true expansion a poor one at small sizes,
 * which `late` tells unless it is 0. */
static const char *expansion_note(const SizedMoments *sized, int64_t late,
                                  const SingularExpansion *expansion) {
  const char *standing = sized->question.is_rounded ? nullptr : expansion_standing(expansion);
  if (!late)
    return standing;
  return arena_format(sized->arena,
                      "the values settle on it slowly, and confirm it from n = %" G_GINT64_FORMAT
                      "%s%s",
                      late, standing ? "; " : "", standing ? standing : "");
}

static bool fits_doubles(const Formula *formula) {
  for (size_t k = 0; k < formula->term_count; k++)
    if (!isnormal(formula->terms[k].coefficient))
      return false;
  return true;
}

static void expand(SizedMoments *sized) {
  if (sized->was_expanded)
    return;
  sized->was_expanded = true;
  sized->expansion.is_rounded = sized->question.is_rounded;
  Ring ring = stage(sized, POINT_BITS);
  ring.work *= sized->question.is_trained ? 1 : SINGULARITY_STAGES;
  if (!expansion_find(&sized->expansion, &ring, sized->system)) {
    sized->reason = ring_is_spent(&ring) ? "finding the singularity passes the budget of work"
                                         : "the singularity has roots nested more than 3 deep, or "
                                           "too slight a weight to be measured";
    return;
  }
  if (sized->expansion.certified)
    sized->expansion.algebraic =
        algebraic_new(stage(sized, POINT_BITS), sized->system, sized->expansion.certified,
                      sized->expansion.ramification, sized->question.terms);
  Formula shown[2];
  for (size_t k = 0; k < 2; k++)
    shown[k] = expansion_formula(sized->arena, &sized->expansion, k, sized->question.terms);
  if (!fits_doubles(&shown[0]) || !fits_doubles(&shown[1])) {
    sized->reason = "a constant of the expansion lies outside the range from 10^-308 to 10^308";
    return;
  }
  confirm(sized, shown);
  sized->reason =
      sized->confirmed ? "it falls faster than every power of n that was computed"
      : !sized->checked
          ? "the sizes at which to check the expansion lie beyond the budget of work"
          : arena_format(sized->arena,
                         "the values up to n = %" G_GINT64_FORMAT
                         ", where the budget of work ends, do not confirm the expansion; they may "
                         "oscillate, or settle only later",
                         sized->checked);
  for (size_t k = 0; sized->confirmed && k < 2; k++)
    if (sized->formulas[k].status == FORMULA_UNRESOLVED) {
      sized->formulas[k] = shown[k];
      if (sized->system->period > 1)
        sized->formulas[k].condition =
            prose_sizes(sized->arena, sized->system->least[0], sized->system->period);
      sized->formulas[k].reason =
          expansion_note(sized, sized->is_late ? sized->confirmed : 0, &sized->expansion);
    }
}

static void find_closed_forms(SizedMoments *sized, const QuadraticSystem *system) {
  if (!moments_reach_exact(sized->table, closed_last_size(system)) || system->greatest < INT64_MAX)
    return;
  Ring ring = stage(sized, POINT_BITS);
  closed_find(sized->formulas, sized->from, sized->arena, &ring, system, sized->table->exact,
              sized->table->is_linear);
  for (size_t k = 0; k < 2; k++)
    if (sized->formulas[k].status == FORMULA_EXACT)
      sized->formulas[k].condition = prose_sizes(sized->arena, sized->from[k], system->period);
}

static void check_consistency(SizedMoments *sized, const QuadraticSystem *system) {
  Ring ring = stage(sized, POINT_BITS);
  mpfr_srcptr total = total_probability(&ring, system);
  /* Rounding may tip a critical grammar over, by about the square root of a double's error. */
  bool rounded = sized->question.is_rounded;
  if (!total)
    sized->total.is_below_one = system->leaks;
  else if (rounded ? mpfr_cmp_d(total, 1 - 1e-6) > 0 : mpfr_cmp_ui(total, 1) == 0)
    sized->total.value = expr_integer(sized->arena, 1);
  else
    sized->total = (TotalProbability){
        constant_expr(sized->arena, total, rounded ? nullptr : algebraic_total(&ring, system)),
        true};
}

static SizedMoments *sized_start(Arena *arena, const SizedQuestion *question, int64_t work) {
  SizedMoments *sized = ARENA_NEW(arena, SizedMoments);
  *sized = (SizedMoments){.arena = arena, .question = *question, .work = work};
  sized->question.terms = question->terms ? question->terms : SIZED_DEFAULT_TERMS;
  return sized;
}

/* True if an expansion is still wanted. */
static bool derive_exactly(SizedMoments *sized, const QuadraticSystem *system) {
  const SizedQuestion *question = &sized->question;
  bool is_linear = form_follows(cost_form(sized->arena, question->cost, 0),
                                cost_form(sized->arena, question->marker, 0));
  sized->table = moments_new(sized->arena, system, is_linear, sized->work,
                             question->is_trained ? TRAINED_SHARE : 1, &sized->reason);
  if (!sized->table)
    return false;
  sized->system = system;
  find_closed_forms(sized, system);
  if (system->greatest < INT64_MAX)
    sized->reason =
        arena_format(sized->arena, "no word has a size above %" G_GINT64_FORMAT, system->greatest);
  return !sized->reason && sized->formulas[1].status != FORMULA_EXACT;
}

static void join_parts(SizedMoments *sized, size_t statistic) {
  const Formula *formulas[MODULUS_LIMIT] = {};
  int64_t from = sized->last_stray + 1, confirmed = 0;
  const SingularExpansion *weakest = nullptr;
  for (int64_t r = 0; r < sized->modulus; r++) {
    const SizedMoments *part = sized->parts[r];
    if (!part)
      continue;
    confirmed = MAX(confirmed, part->is_late ? part->confirmed : 0);
    formulas[r] = &part->formulas[statistic];
    if (formulas[r]->status == FORMULA_UNRESOLVED)
      sized->reason = part->reason;
    const SingularExpansion *own = &part->expansion;
    if (formulas[r]->status == FORMULA_ASYMPTOTIC &&
        (!weakest || (weakest->certified && !algebraic_has_series(own->algebraic))))
      weakest = own;
    if (part->from[statistic] > part->system->least[0])
      from = MAX(from, part->from[statistic]);
  }
  Formula *joined = &sized->formulas[statistic];
  if (joined->status == FORMULA_EXACT)
    return;
  *joined = remainder_join(sized->arena, formulas, sized->modulus);
  if (joined->status == FORMULA_EXACT) {
    from = MAX(from, sized->system->least[0]);
    joined->condition =
        PROSE(sized->arena, "for each ", size_statement(sized->arena, OP_IS_AT_LEAST, from),
              " that has a word");
  } else if (joined->status == FORMULA_ASYMPTOTIC) {
    joined->condition = prose_text("for the sizes that have a word");
    joined->reason = expansion_note(sized, confirmed, weakest);
  }
}

/* False if the systems are too large. */
static bool derive_by_remainder(SizedMoments *sized, int64_t modulus) {
  const QuadraticSystem *systems[MODULUS_LIMIT];
  bool too_large = false;
  for (int64_t r = 0; r < modulus; r++)
    systems[r] = remainder_system(sized->arena, sized->system, modulus, r, &too_large);
  if (too_large)
    return false;
  sized->modulus = modulus;
  sized->last_stray = -1;
  for (int64_t r = 0; r < modulus; r++) {
    if (systems[r] && systems[r]->greatest < INT64_MAX) {
      sized->last_stray = MAX(sized->last_stray, systems[r]->greatest);
    } else if (systems[r]) {
      SizedMoments *part = sized->parts[r] =
          sized_start(sized->arena, &sized->question, sized->work / modulus);
      if (derive_exactly(part, systems[r]))
        expand(part);
      part->system = systems[r];
    }
  }
  for (size_t k = 0; k < 2; k++)
    join_parts(sized, k);
  return true;
}

static void derive_formulas(SizedMoments *sized) {
  const SizedQuestion *question = &sized->question;
  const QuadraticSystem *system = quadratic_new(sized->arena, question->probabilities,
                                                question->cost, question->marker, &sized->reason);
  if (system && question->is_trained && system->count > TRAINED_UNKNOWN_LIMIT)
    sized->reason = "the trained grammar needs more than 16 equations of degree 2";
  if (!system || sized->reason)
    return;
  if (!question->is_trained)
    check_consistency(sized, system);
  if (!derive_exactly(sized, system))
    return;
  int64_t modulus = remainder_modulus(system);
  if (modulus == 0)
    sized->reason = "it may depend on the remainder of n by a modulus above 12";
  else if (modulus == system->period || !derive_by_remainder(sized, modulus))
    expand(sized); /* its check covers every remainder */
}

SizedMoments *sized_new(Arena *arena, const SizedQuestion *question) {
  SizedMoments *sized =
      sized_start(arena, question, STAGE_WORK / (question->is_trained ? TRAINED_SHARE : 1));
  derive_formulas(sized);
  for (size_t k = 0; k < 2; k++)
    if (sized->formulas[k].status == FORMULA_UNRESOLVED)
      sized->formulas[k].reason =
          sized->system && !question->is_trained
              ? arena_format(arena, "%s. Values at single sizes are still given, with 'at'",
                             sized->reason)
              : sized->reason;
  return sized;
}

Formula sized_formula(const SizedMoments *sized, size_t statistic) {
  Formula formula = sized->formulas[statistic];
  if (!sized->question.is_rounded)
    return formula;
  int digits = sized->question.is_trained ? TRAINED_DIGITS : ROUNDED_DIGITS;
  formula.terms = ARENA_ARRAY(sized->arena, Term, formula.term_count);
  for (size_t k = 0; k < formula.term_count; k++) {
    const Term *term = &sized->formulas[statistic].terms[k];
    formula.terms[k] = (Term){.basis = term->basis,
                              .coefficient = term->coefficient,
                              .decimals = digits - 1 - (int)floor(log10(fabs(term->coefficient)))};
  }
  return formula;
}

static double derived_value(const SizedMoments *sized, size_t statistic, int64_t n) {
  if (sized->modulus && !sized->parts[n % sized->modulus])
    return NAN;
  sized = sized->modulus ? sized->parts[n % sized->modulus] : sized;
  const Formula *formula = &sized->formulas[statistic];
  if (formula->status == FORMULA_EXACT)
    return n >= sized->from[statistic] ? formula_value(formula, (double)n) : NAN;
  if (formula->status == FORMULA_UNRESOLVED || n < sized->confirmed)
    return NAN;
  MPFR_DECL_INIT(value, COEFFICIENT_BITS);
  expansion_value(value, &sized->expansion, statistic, (double)n);
  return mpfr_get_d(value, MPFR_RNDN);
}

/* False if the size has no word. */
static bool find_value(SizedMoments *sized, SizedValue *value, bool insist) {
  int64_t n = value->n;
  if (!quadratic_admits(sized->system, n) ||
      (sized->modulus && n > sized->last_stray && !sized->parts[n % sized->modulus]))
    return false;
  value->mean = derived_value(sized, 0, n);
  value->variance = derived_value(sized, 1, n);
  return moments_improve(sized->table, value, insist);
}

SizedValue sized_at(SizedMoments *sized, int64_t n, bool insist) {
  SizedValue value = {.n = n, .mean = NAN, .variance = NAN, .note = sized->reason};
  if (!sized->system)
    return value;
  value.note = nullptr;
  value.impossible = !find_value(sized, &value, insist);
  if (sized->question.is_rounded)
    value.probability = value.exact_mean = value.exact_variance = nullptr;
  if (value.impossible)
    return (SizedValue){.n = n,
                        .mean = NAN,
                        .variance = NAN,
                        .note = "this size has probability 0",
                        .impossible = true};
  if (isnan(value.mean + value.variance))
    value.note = moments_shortfall(sized->table, n);
  return value;
}

int64_t sized_round_up(const SizedMoments *sized, int64_t n) {
  return sized->system ? quadratic_round_up(sized->system, n) : n;
}

ConfirmedExpansions sized_expansions(SizedMoments *sized) {
  if (!sized->system || sized->system->greatest < INT64_MAX ||
      remainder_modulus(sized->system) != sized->system->period)
    return (ConfirmedExpansions){};
  expand(sized);
  if (!sized->confirmed)
    return (ConfirmedExpansions){};
  return (ConfirmedExpansions){
      expansion_equations(sized->arena, &sized->expansion, sized->question.terms + 2),
      expansion_note(sized, 0, &sized->expansion)};
}

TotalProbability sized_total(const SizedMoments *sized) { return sized->total; }

const Expr *series_start(Arena *arena, mpq_srcptr weights, const Cost *marker) {
  g_autoptr(Arena) scratch = arena_new();
  const char *reason = nullptr;
  const QuadraticSystem *system = quadratic_new(scratch, weights, nullptr, marker, &reason);
  Ring ring = {scratch, EXACT_BITS, STAGE_WORK / TRAINED_SHARE};
  Coefficients *exact = system ? coefficients_new(&ring, system) : nullptr;
  if (!exact)
    return nullptr;
  Formula series = {};
  const Expr *z = expr_symbol(scratch, "z");
  int64_t n = system->least[0];
  for (; series.term_count < SERIES_TERMS && n <= system->greatest && coefficients_reach(exact, n);
       n += system->period) {
    mpq_srcptr weight = coefficients_at(exact, 0, n)->exact;
    if (mpq_sgn(weight))
      *ARENA_PUSH(scratch, series.terms, series.term_count) =
          (Term){.basis = compact_power(scratch, z, expr_integer(scratch, n)),
                 .coefficient = 1,
                 .exact = weight};
  }
  const Expr *error =
      n > system->greatest ? nullptr : expr_written(scratch, OP_POWER, z, expr_integer(scratch, n));
  return expr_copy(arena, sum_with_error(scratch, formula_expr(scratch, &series), error));
}
