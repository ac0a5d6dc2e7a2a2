/* How much dearer one subject is than another. All see the same inputs, so the noise that those
 * bring cancels in a difference: run k of a size is the same for each, and in the same group. */
#ifndef MLA_ANSWER_RIVALS_H
#define MLA_ANSWER_RIVALS_H

#include "answer/fit/fit.h"

/* Predictions at ascending sizes, which all subjects of an analysis share. */
typedef struct {
  const Prediction *points;
  size_t count;
} CostCurve;

typedef struct {
  const char *subject;
  const Training *training;
  const Cost *cost;
  const Estimate *estimate;
  CostCurve curve;
} Contender;

/* Half the 95% interval of an observed mean; NaN if nothing measures its noise. */
double observed_margin(const Estimate *estimate, size_t index, bool exhaustive);
/* With its interval. The mean is NaN if that size was not run, or misleads. */
Prediction contender_observed(const Contender *contender, double n);

/* Remembers what was fitted for each pair. Below, `a` and `b` point into `contenders`. */
typedef struct Rivals Rivals;
Rivals *rivals_new(Arena *arena, const Contender *contenders, size_t count);

/* An estimate and its 95% interval; NaN where unknown. */
typedef struct {
  double middle, low, high;
} Gap;

/* Each end of an interval allows for this share of a's mean. */
constexpr double GAP_ROUNDING = 1e-12;

/* Of a - factor*b, for two predictions that are taken as independent. */
Gap gap_unpaired(Prediction a, Prediction b, double factor);
/* Of a - factor*b, from the runs of size n. */
Gap gap_observed(Rivals *rivals, const Contender *a, const Contender *b, double n, double factor);
/* Of a - b, given their predictions at one size. If those overlap, the difference is fitted. */
Gap gap_predicted(Rivals *rivals, const Contender *a, const Contender *b, Prediction at_a,
                  Prediction at_b);

static inline bool predictions_overlap(Prediction a, Prediction b) {
  return a.low <= b.high && b.low <= a.high;
}

/* 0 unless the whole interval has that sign. */
static inline int gap_sign(Gap gap) { return (gap.low > 0) - (gap.high < 0); }

#endif
