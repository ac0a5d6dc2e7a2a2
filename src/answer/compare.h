/* Several subjects under one cost on one input: their order, their ratios, and where they cross. */
#ifndef MLA_ANSWER_COMPARE_H
#define MLA_ANSWER_COMPARE_H

#include "answer/rivals.h"

/* Intervals are at 95%. The rank and the ratio come from differences on the same inputs, so they
 * can be far surer than the means. */
typedef struct {
  const char *subject;
  Prediction at;
  size_t rank; /* from 1; shared by those that cannot be told apart; 0 if unknown */
  double ratio, ratio_low, ratio_high; /* to the baseline, or else to the cheapest */
} Standing;

typedef struct {
  double n;
  bool observed;
  Standing *standings; /* cheapest first */
} Ranking;

typedef struct {
  const char *cheaper_before, *cheaper_after;
  double n, low, high;
} Crossover;

/* Two subjects that trade places again and again, from `low` to `high`. */
typedef struct {
  const char *subjects[2];
  double low, high;
  const char *cheaper_after; /* null unless one of them is seen to stay ahead */
} Alternation;

typedef struct {
  const char *input, *cost, *baseline;
  const Contender *contenders;
  size_t subject_count;
  Ranking *rankings; /* at the largest size that all were run at, and at each size to predict */
  /* Only where the cheapest changes, or one is the baseline; by ascending size. */
  Crossover *crossovers;
  Alternation *alternations;
  size_t ranking_count, crossover_count, alternation_count;
} Comparison;

/* How far past the largest trained size a curve is followed closely. */
constexpr double CURVE_REACH = 10;
/* Crossovers are looked for up to this size. */
constexpr double CURVE_END = 1e12;

/* Fills in the findings, from the contenders and the baseline, which may be null. */
void compare(Comparison *comparison, Arena *arena);

#endif
