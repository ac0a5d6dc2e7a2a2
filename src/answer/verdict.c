#include "answer/verdict.h"

#include "expr/asymptote.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* The chance, over all sizes together, that sampling alone decides a verdict wrongly. */
constexpr double risk = 0.01;
constexpr double rounding = 1e-12;
/* A cost's variance is as uncertain as if its fourth moment were this many times its square; that
 * of an exponential distribution. */
constexpr double kurtosis = 9;
/* Where formulas of one growth are compared for good. */
constexpr double far_size = 1e12;

typedef struct {
  Arena *arena;
  const Expectation *expectation;
  Asymptote bound;
  Judgement judgement;
  int sign; /* 1 if the bound is from above, else -1 */
} Judge;

const char *verdict_name(Verdict verdict) {
  return (const char *[]){
      [VERDICT_PASS] = "pass", [VERDICT_UNDECIDED] = "undecided", [VERDICT_FAIL] = "fail"}[verdict];
}

/* The gravest finding stands; of equal ones, the first. */
static void find(Judge *judge, Verdict verdict, const char *reason) {
  if (verdict > judge->judgement.verdict || !judge->judgement.reason)
    judge->judgement = (Judgement){judge->judgement.text, verdict, reason};
}

/* A formula that is not an estimate grows as its leading term does, unless it has its own
 * bounds, as one that differs by the remainder of n has. */
static Formula with_growth(const Formula *formula) {
  Formula known = *formula;
  bool is_bounded = formula->has_fastest && formula->status != FORMULA_CONJECTURED;
  if (formula->status >= FORMULA_ASYMPTOTIC && formula->term_count && !is_bounded) {
    known.has_slowest = known.has_fastest = true;
    known.slowest = known.fastest = growth_of(formula->terms[0].basis);
  }
  return known;
}

/* Leaves the verdict undecided if it is not. */
static bool bound_is_known(Judge *judge) {
  if (judge->bound.status != ASYMPTOTE_KNOWN)
    find(
        judge, VERDICT_UNDECIDED,
        judge->bound.status == ASYMPTOTE_AT_MOST
            ? "the growth of the bound cannot be told, as it oscillates or its terms cancel too far"
            : "the growth of the bound cannot be told in powers of 2^n, n, ln(n) and ln(ln(n))");
  return judge->bound.status == ASYMPTOTE_KNOWN;
}

/* Of magnitudes. `sign` is 1 if the formula is to grow no faster than the bound, else -1. */
static void judge_growth(Judge *judge, const Formula *given, int sign) {
  Formula formula = with_growth(given);
  Growth bound = judge->bound.growth;
  bool is_zero = formula.status != FORMULA_UNRESOLVED && formula.term_count == 0;
  if (!is_zero && !bound_is_known(judge))
    return;
  bool has_near = sign > 0 ? formula.has_fastest : formula.has_slowest;
  bool has_far = sign > 0 ? formula.has_slowest : formula.has_fastest;
  Growth near = sign > 0 ? formula.fastest : formula.slowest;
  Growth far = sign > 0 ? formula.slowest : formula.fastest;
  const char *leader =
      formula.status == FORMULA_UNRESOLVED || formula.misfits || is_zero
          ? nullptr
          : arena_format(judge->arena, "%s grows like %s",
                         statistic_is_extreme(judge->expectation->statistic) ? "the mean already"
                                                                             : "it",
                         expr_text(judge->arena, formula.terms[0].basis));
  if (is_zero || (has_near && sign * growth_compare(near, bound) <= 0))
    find(judge, VERDICT_PASS,
         is_zero  ? "it is zero"
         : leader ? leader
                  : "every growth that fits is within it");
  else if (has_far && sign * growth_compare(far, bound) > 0)
    find(judge, VERDICT_FAIL, leader ? leader : "no growth that fits is within it");
  else
    find(judge, VERDICT_UNDECIDED, formula.reason ? formula.reason : "its growth is not certain");
}

/* Growth settles an inequality only between sides of one sign, and the other way round if they are
 * negative. Otherwise the signs do. */
static void judge_far_sizes(Judge *judge, const Formula *formula, const Estimate *estimate) {
  if (!bound_is_known(judge))
    return;
  int bound_sign = judge->bound.sign;
  if (formula->status == FORMULA_UNRESOLVED) {
    size_t count = formula == &estimate->mean ? estimate->observed_count : 0;
    if (bound_sign < 0 || (count && estimate->observed[count - 1].mean < 0))
      find(judge, VERDICT_UNDECIDED, formula->reason);
    else
      judge_growth(judge, formula, judge->sign);
    return;
  }
  int own_sign = !formula->term_count ? 0 : formula->terms->coefficient < 0 ? -1 : 1;
  if (own_sign == bound_sign)
    judge_growth(judge, formula, judge->sign * own_sign);
  else
    find(judge, judge->sign * (bound_sign - own_sign) > 0 ? VERDICT_PASS : VERDICT_FAIL,
         arena_format(judge->arena, "at large sizes it is %s, and the bound is not",
                      (const char *[]){"negative", "zero", "positive"}[own_sign + 1]));
}

static bool holds(const Judge *judge, double value, double bound) {
  Claim claim = judge->expectation->claim;
  double slack = judge->sign * (bound - value), noise = rounding * fabs(bound);
  return claim == CLAIM_BELOW || claim == CLAIM_ABOVE ? slack > noise : slack >= -noise;
}

static void judge_value(Judge *judge, const char *what, double n, double value, double low,
                        double high) {
  double bound = NAN;
  if (!expr_nearest(&bound, judge->expectation->bound, n))
    bound = expr_value(judge->expectation->bound, n);
  if (holds(judge, judge->sign > 0 ? high : low, bound))
    return;
  bool refuted =
      isfinite(bound) && !isnan(low) && !holds(judge, judge->sign > 0 ? low : high, bound);
  find(judge, refuted ? VERDICT_FAIL : VERDICT_UNDECIDED,
       isnan(value) ? arena_format(judge->arena, "at n = %.0f there is no estimate", n)
                    : arena_format(judge->arena, "at n = %.0f %s %.8g%s, and the bound is %.8g", n,
                                   what, value, refuted ? "" : ", too uncertain to tell", bound));
}

/* Half the width of an observed figure's interval. `unseen` is how far off a run might be though
 * none differed. */
static double margin(const Judge *judge, Evidence evidence, Observation seen, double unseen) {
  if (evidence.exhaustive)
    return 0;
  bool of_mean = judge->expectation->statistic == STATISTIC_MEAN;
  double runs = (double)seen.runs, tail = risk / (double)evidence.estimate->observed_count;
  if (seen.misleads || (seen.runs < 2 && seen.pooled_variance == 0))
    return NAN;
  if (of_mean && seen.runs < FEW_RUNS && seen.pooled_variance > 0)
    return gsl_cdf_tdist_Qinv(tail, FEW_RUNS) * sqrt(seen.pooled_variance / runs);
  if (seen.variance == 0)
    return -log(tail) / runs * (of_mean ? unseen : unseen * unseen);
  double error = of_mean ? sqrt(seen.variance / runs)
                         : seen.variance * sqrt(fmax((kurtosis - 1) / runs, 1 / seen.rare_runs));
  /* Rare runs that fell short of their share understate the error as well. */
  double quantile = gsl_cdf_tdist_Qinv(tail, runs - 1), skew = quantile / sqrt(seen.rare_runs) / 2;
  return quantile * error * (skew + hypot(skew, 1));
}

static void judge_observed(Judge *judge, Evidence evidence) {
  const Estimate *estimate = evidence.estimate;
  Statistic statistic = judge->expectation->statistic;
  double furthest = 0; /* that a run can have been from the mean, at the last size that varied */
  for (size_t k = 0; k < estimate->observed_count; k++) {
    Observation seen = estimate->observed[k];
    Prediction fitted = estimate->fitted[k];
    double n = (double)seen.n, value = statistic == STATISTIC_MEAN ? seen.mean : seen.variance;
    double half = margin(judge, evidence, seen, furthest);
    furthest = seen.variance > 0 ? sqrt(seen.variance * (double)seen.runs) : furthest;
    if (statistic_is_extreme(statistic))
      judge_value(judge, "a run cost", n, evidence.extremes[k], evidence.extremes[k],
                  evidence.extremes[k]);
    else if (statistic == STATISTIC_MEAN && isnan(half))
      judge_value(judge, "it is fitted as", n, fitted.mean, fitted.low, fitted.high);
    else if (!isnan(value) &&
             (statistic == STATISTIC_MEAN || evidence.exhaustive || seen.runs >= FEW_RUNS))
      judge_value(judge, "it is", n, value, value - half, value + half);
  }
}

/* A formula that is true of every size can be held against the bound at each. */
static void judge_formula(Judge *judge, const Formula *formula, double first) {
  const char *what = statistic_is_extreme(judge->expectation->statistic)
                         ? "the formula of the mean already gives"
                         : "its formula gives";
  for (int step = 0; first * pow(1.05, step) < far_size; step++) {
    double n = fmax(first + step, floor(first * pow(1.05, step))),
           value = formula_value(formula, n);
    if (isfinite(value))
      judge_value(judge, what, n, value, value, value);
  }
}

static void judge_bound(Judge *judge, Evidence evidence, const Formula *formula) {
  const Estimate *estimate = evidence.estimate;
  Statistic statistic = judge->expectation->statistic;
  size_t count = estimate->observed_count;
  if (count)
    find(judge, VERDICT_PASS,
         arena_format(judge->arena, "%s from n = %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                      statistic_is_extreme(statistic) ? "no run broke it," : "it holds",
                      estimate->observed[0].n, estimate->observed[count - 1].n));
  else if (statistic != STATISTIC_MEAN)
    find(judge, VERDICT_UNDECIDED, "assumptions give only the mean");
  judge_observed(judge, evidence);
  for (size_t k = 0; statistic == STATISTIC_MEAN && k < estimate->predicted_count; k++) {
    Prediction at = estimate->predicted[k];
    bool is_exact = formula->status >= FORMULA_CONJECTURED;
    judge_value(judge, "it is predicted as", at.n, at.mean, is_exact ? at.mean : at.low,
                is_exact ? at.mean : at.high);
  }
  if (formula->status >= FORMULA_CONJECTURED)
    judge_formula(judge, formula, count ? (double)estimate->observed[count - 1].n : 2);
  /* An extreme is only ever a claim about the runs, but a mean that outgrows the bound refutes it.
   */
  Judge growth = *judge;
  judge_far_sizes(&growth, formula, estimate);
  if (!statistic_is_extreme(statistic) || growth.judgement.verdict == VERDICT_FAIL)
    judge->judgement = growth.judgement;
}

/* A formula of a given grammar may have exceptions, so its values are judged in its place. */
static void judge_survey(Judge *judge, Evidence evidence, const Formula *formula) {
  Statistic statistic = judge->expectation->statistic;
  if (statistic_is_extreme(statistic)) {
    find(judge, VERDICT_UNDECIDED, "given probabilities give only the mean and the variance");
    return;
  }
  find(judge, VERDICT_PASS, "it holds at every size tried");
  for (const Prediction *at = evidence.survey; at < evidence.survey + evidence.survey_count; at++) {
    double value = statistic == STATISTIC_MEAN ? at->mean : at->variance;
    judge_value(judge, "it is", at->n, value, value, value);
  }
  if (formula->status != FORMULA_UNRESOLVED)
    judge_far_sizes(judge, formula, evidence.estimate);
}

Judgement judge_expectation(Arena *arena, const Expectation *expectation, Evidence evidence) {
  Judge judge = {arena,
                 expectation,
                 asymptote_of(expectation->bound),
                 {.text = expectation->text},
                 expectation->claim >= CLAIM_AT_LEAST ? -1 : 1};
  const Formula *formula = expectation->statistic == STATISTIC_VARIANCE
                               ? &evidence.estimate->variance
                               : &evidence.estimate->mean;
  if (expectation->claim == CLAIM_ORDER)
    judge_growth(&judge, formula, 1);
  else if (evidence.survey)
    judge_survey(&judge, evidence, formula);
  else
    judge_bound(&judge, evidence, formula);
  if (*evidence.uncosted)
    find(&judge, VERDICT_UNDECIDED,
         arena_format(arena, "the cost leaves out the work done inside %s", *evidence.uncosted));
  return judge.judgement;
}
