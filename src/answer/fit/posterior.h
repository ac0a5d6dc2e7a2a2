/* What a series says of the function behind it: a mixture over formulas and kernels. Predictions,
 * the growth and the headline all come from it. */
#ifndef MLA_ANSWER_FIT_POSTERIOR_H
#define MLA_ANSWER_FIT_POSTERIOR_H

#include "answer/fit/evidence.h"

typedef struct {
  Hypothesis last;
  const Hypothesis *earlier; /* for the sizes before a change, if its kernel has one */
  double weight;             /* they sum to 1 */
} Component;

typedef struct {
  const Design *design;
  Component *components; /* heaviest first; there is at least one */
  size_t count;
  /* All but the lightest, with those of one kernel together, so that it is carried to a size once.
   */
  const Component **predictors;
  size_t predictor_count;
  double log_evidence;
} Posterior;

/* Null if nothing can explain the series, as with a basis that has the wrong sign. */
const Posterior *posterior_new(Arena *arena, Series series, Basis basis);

/* The median, and the central 95%. */
typedef struct {
  double middle, low, high;
} Interval;

Interval posterior_predict(const Posterior *posterior, double n);

typedef struct {
  Growth slowest, fastest; /* the rate is infinite where there is no bound */
  /* The likeliest formula with the likeliest leading term, and whether that term is clear. */
  const Hypothesis *leader;
  bool is_clear;
} GrowthRange;

GrowthRange posterior_growth(const Posterior *posterior);
/* The standard error of the leader's first coefficient, over all formulas that lead likewise. */
double posterior_leader_error(const Posterior *posterior, const Hypothesis *leader);
/* The size at which the rivals for the leading term would be told apart. */
double posterior_telling_size(const Posterior *posterior, GrowthRange range);
/* Whether sampling noise is more than all that the formulas leave out. */
bool posterior_lacks_runs(const Posterior *posterior);

/* The common power that a fitted exponent cannot be told from, and so stands for; or null. */
const Column *hypothesis_plain_power(const Hypothesis *hypothesis);
/* Of a hypothesis with a fitted exponent. */
double hypothesis_leading_value(const Hypothesis *hypothesis, double n);

#endif
