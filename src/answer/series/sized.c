#include "answer/series/sized.h"

#include "answer/algebra/compact.h"
#include "answer/series/closed.h"
#include "answer/series/constant.h"
#include "answer/series/expansion.h"
#include "answer/series/far.h"
#include "answer/series/remainder.h"

#include <math.h>

/* Each stage has this much work, about a second's. */
constexpr int STAGE_WORK = 1000000000;
constexpr int SINGULARITY_STAGES = 4; /* which only systems of hundreds of equations need */
constexpr int TRAINED_SHARE = 10;
constexpr int TRAINED_UNKNOWN_LIMIT = 16;
constexpr int EXACT_SIZE_LIMIT = 400;
/* An expansion is held against so many sizes in a row, from that many periods on. */
constexpr int CHECKED_COUNT = MODULUS_LIMIT;
constexpr int FIRST_CHECK = 96;
constexpr int LAST_CHECK = 25000;
constexpr int LATE_SIZE = 400;
constexpr int NEAR_SIZE = 1000; /* beyond it, doubles are tried before 160 bits */
constexpr int SERIES_TERMS = 10;
constexpr int TRAINED_DIGITS = 4;
constexpr int ROUNDED_DIGITS = 10;
constexpr int SOUND_BITS = 64; /* that a difference must keep, with what rounding has spoilt */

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
  Ring exact_ring, real_ring, fine_ring;
  Coefficients *exact, *real, *fine; /* the last only for values that cancel in the second */
  bool is_linear;                    /* the cost follows from the size */
  int64_t exact_reach, real_reach;   /* the last size that is known */
  const double *far;
  int64_t far_reach;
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

static bool reach(SizedMoments *sized, int64_t n) {
  while (sized->real_reach < MIN(n, SIZED_DIRECT_LIMIT) &&
         coefficients_reach(sized->real, sized->real_reach + 1))
    sized->real_reach++;
  return sized->real_reach >= n;
}

/* The largest magnitude of a summand's cost if they have both signs, and so can cancel; else 0. */
static double opposed_cost(const QuadraticSystem *system) {
  double least = 0, most = 0;
  for (size_t k = 0; k < system->summand_count; k++) {
    least = fmin(least, rational_value(system->summands[k].cost));
    most = fmax(most, rational_value(system->summands[k].cost));
  }
  return least < 0 && most > 0 ? fmax(most, -least) : 0;
}

/* From a size's coefficients, whose weight is not 0. Returns false if a value is lost in rounding,
 * and then makes it 0. */
static bool read_values(const SizedMoments *sized, const Number *terms, int64_t n, mpfr_ptr mean,
                        mpfr_ptr variance) {
  long spare = MIN(mpfr_get_prec(terms->real), RADIUS_BITS) - SOUND_BITS;
  MPFR_DECL_INIT(first, POINT_BITS);
  MPFR_DECL_INIT(second, POINT_BITS);
  MPFR_DECL_INIT(noise, COEFFICIENT_BITS);
  mpfr_div(first, terms[1].real, terms->real, MPFR_RNDN);
  mpfr_div(second, terms[2].real, terms->real, MPFR_RNDN);
  mpfr_mul_2ui(second, second, 1, MPFR_RNDN);
  mpfr_set(mean, first, MPFR_RNDN);
  mpfr_fms(variance, first, first, second, MPFR_RNDN);
  mpfr_neg(variance, variance, MPFR_RNDN);
  double opposed = opposed_cost(sized->system) * (double)(n + 1);
  mpfr_set_d(noise, opposed, MPFR_RNDN);
  mpfr_div_2si(noise, noise, spare, MPFR_RNDN);
  bool mean_is_lost = mpfr_cmpabs(mean, noise) < 0;
  mpfr_mul_d(noise, noise, opposed, MPFR_RNDN);
  mpfr_div_2si(second, second, spare, MPFR_RNDN);
  mpfr_max(noise, noise, second, MPFR_RNDN);
  bool variance_is_lost = mpfr_less_p(variance, noise);
  if (mean_is_lost)
    mpfr_set_zero(mean, 1);
  if (variance_is_lost || mpfr_zero_p(variance))
    mpfr_set_zero(variance, 1);
  return !mean_is_lost && !variance_is_lost;
}

/* False if the size has no word. */
static bool real_values(const SizedMoments *sized, int64_t n, mpfr_ptr mean, mpfr_ptr variance) {
  const Number *terms = coefficients_at(sized->real, 0, n);
  if (!mpfr_zero_p(terms->real))
    read_values(sized, terms, n, mean, variance);
  return !mpfr_zero_p(terms->real);
}

/* The mean's rise for each unit of size, among the last sizes that are known. */
static double mean_slope(const SizedMoments *sized) {
  MPFR_DECL_INIT(mean, COEFFICIENT_BITS);
  MPFR_DECL_INIT(variance, COEFFICIENT_BITS);
  for (int64_t n = sized->real_reach; n > 0; n--)
    if (real_values(sized, n, mean, variance))
      return mpfr_get_d(mean, MPFR_RNDN) / (double)n;
  return 0;
}

static int64_t last_far_size(const SizedMoments *sized) {
  return MIN(far_limit(sized->system) / (sized->question.is_trained ? TRAINED_SHARE : 1),
             SIZED_DIRECT_LIMIT);
}

/* Goes well past n, so that ever larger sizes do not each start again. */
static bool reach_far(SizedMoments *sized, int64_t n) {
  int64_t limit = last_far_size(sized);
  if (n <= sized->far_reach || n > limit)
    return sized->far && n <= limit;
  reach(sized, sized_round_up(sized, FIRST_CHECK));
  Ring ring = stage(sized, COEFFICIENT_BITS);
  sized->far_reach = MIN(MAX(n + n / 8, 4 * sized->far_reach), limit);
  sized->far = sized->real_reach < 0 ? nullptr
                                     : far_values(&ring, sized->system, sized->real,
                                                  mean_slope(sized), sized->far_reach);
  return sized->far != nullptr;
}

/* What all the terms leave open must be tiny, and unless `rough`, far below the last term that
 * is shown. */
static bool agrees_at(const SizedMoments *sized, const Formula shown[2], int64_t n, bool rough) {
  MPFR_DECL_INIT(mean, COEFFICIENT_BITS);
  MPFR_DECL_INIT(variance, COEFFICIENT_BITS);
  MPFR_DECL_INIT(gap, COEFFICIENT_BITS);
  bool is_far = n > sized->real_reach;
  if (is_far) {
    mpfr_set_d(mean, sized->far[2 * n], MPFR_RNDN);
    mpfr_set_d(variance, sized->far[2 * n + 1], MPFR_RNDN);
  } else if (!real_values(sized, n, mean, variance)) {
    return false;
  }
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
    if (!reach(sized, last) && (last > LAST_CHECK || !reach_far(sized, last)))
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
  int64_t last = closed_last_size(system);
  sized->exact = coefficients_new(&sized->exact_ring, system);
  while (sized->exact && sized->exact_reach < MIN(last, EXACT_SIZE_LIMIT) &&
         coefficients_reach(sized->exact, sized->exact_reach + 1))
    sized->exact_reach++;
  if (sized->exact_reach < last || system->greatest < INT64_MAX)
    return;
  Ring ring = stage(sized, POINT_BITS);
  closed_find(sized->formulas, sized->from, sized->arena, &ring, system, sized->exact,
              sized->is_linear);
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
  *sized = (SizedMoments){
      .arena = arena, .question = *question, .work = work, .exact_reach = -1, .real_reach = -1};
  sized->question.terms = question->terms ? question->terms : SIZED_DEFAULT_TERMS;
  sized->exact_ring = stage(sized, EXACT_BITS);
  sized->real_ring = stage(sized, COEFFICIENT_BITS);
  sized->real_ring.work *= 2;
  sized->fine_ring = stage(sized, POINT_BITS);
  sized->fine_ring.work *= 2;
  return sized;
}

/* True if an expansion is still wanted. */
static bool derive_exactly(SizedMoments *sized, const QuadraticSystem *system) {
  sized->real = coefficients_new(&sized->real_ring, system);
  if (!sized->real) {
    sized->reason =
        ring_is_spent(&sized->real_ring)
            ? "the rules that add nothing to the size pass the budget of work"
            : "rules that add nothing to the size can repeat so often that the mean is infinite";
    return false;
  }
  sized->system = system;
  sized->is_linear = form_follows(cost_form(sized->arena, sized->question.cost, 0),
                                  cost_form(sized->arena, sized->question.marker, 0));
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

/* Sets the values at a size that has been reached and has a word, unless rounding hides them. What
 * cancels even in the fine ring is taken for 0. */
static void read_near(SizedMoments *sized, SizedValue *value, bool insist) {
  int64_t n = value->n;
  MPFR_DECL_INIT(mean, COEFFICIENT_BITS);
  MPFR_DECL_INIT(variance, COEFFICIENT_BITS);
  if (!read_values(sized, coefficients_at(sized->real, 0, n), n, mean, variance) &&
      !sized->is_linear) {
    if (isnan(value->mean) && !mpfr_zero_p(mean))
      value->mean = mpfr_get_d(mean, MPFR_RNDN);
    if (!insist || !isnan(value->mean + value->variance))
      return;
    sized->fine = sized->fine ? sized->fine : coefficients_new(&sized->fine_ring, sized->system);
    if (!sized->fine || !coefficients_reach(sized->fine, n))
      return;
    read_values(sized, coefficients_at(sized->fine, 0, n), n, mean, variance);
  }
  value->mean = mpfr_get_d(mean, MPFR_RNDN);
  value->variance = mpfr_get_d(variance, MPFR_RNDN);
}

/* False if the size has no word. */
static bool find_value(SizedMoments *sized, SizedValue *value, bool insist) {
  int64_t n = value->n;
  if (!quadratic_admits(sized->system, n) ||
      (sized->modulus && n > sized->last_stray && !sized->parts[n % sized->modulus]))
    return false;
  if (n <= sized->exact_reach) {
    const Number *terms = coefficients_at(sized->exact, 0, n);
    if (mpq_sgn(terms->exact) == 0)
      return false;
    mpq_ptr statistics = arena_rationals(sized->arena, 2);
    closed_values(statistics, terms);
    *value = (SizedValue){n,
                          rational_value(statistics),
                          rational_value(statistics + 1),
                          nullptr,
                          false,
                          terms->exact,
                          statistics,
                          statistics + 1};
    return true;
  }
  double mean = derived_value(sized, 0, n), variance = derived_value(sized, 1, n);
  if (insist && isnan(mean + variance) && n > MAX(sized->real_reach, NEAR_SIZE))
    reach_far(sized, n);
  if (sized->far && n <= sized->far_reach) {
    mean = isnan(mean) ? sized->far[2 * n] : mean;
    variance = isnan(variance) ? sized->far[2 * n + 1] : variance;
  }
  bool wanted = insist && isnan(mean + variance) && n <= SIZED_DIRECT_LIMIT;
  value->mean = mean;
  value->variance = variance;
  if (n > sized->real_reach && !(wanted && reach(sized, n)))
    return true;
  bool has_word = !mpfr_zero_p(coefficients_at(sized->real, 0, n)->real);
  if (has_word)
    read_near(sized, value, insist);
  else
    value->mean = value->variance = NAN;
  return has_word;
}

static const char *shortfall(const SizedMoments *sized, int64_t n) {
  if (n > SIZED_DIRECT_LIMIT)
    return "without a formula, sizes go up to 100000";
  if (n <= sized->real_reach)
    return "a value is 0 or nearly so, and telling which passes the budget of work";
  if (sized->far && n <= sized->far_reach)
    return arena_format(sized->arena,
                        "rounding hides this size's values, or it has probability 0; more digits "
                        "reach n = %" G_GINT64_FORMAT,
                        sized->real_reach);
  return arena_format(sized->arena, "the budget of work ends by n = %" G_GINT64_FORMAT,
                      MAX(sized->real_reach, n > last_far_size(sized) ? last_far_size(sized) : 0));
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
    value.note = "this size has probability 0";
  else if (isnan(value.mean + value.variance))
    value.note = shortfall(sized, n);
  return value;
}

int64_t sized_round_up(const SizedMoments *sized, int64_t n) {
  if (!sized->system)
    return n;
  int64_t least = sized->system->least[0], period = sized->system->period;
  return least + (MAX(n - least, 0) + period - 1) / period * period;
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
