/* Several subjects under one cost on one input: their order, their ratios, and where they cross. */
#ifndef MLA_ANSWER_COMPARE_H
#define MLA_ANSWER_COMPARE_H

#include "answer/fit/fit.h"

typedef struct {
  const char *subject;
  const Estimate *estimate;
  const Prediction *curve; /* at the sizes that compare_sizes gives */
  bool exhaustive;
} Contender;

/* Intervals are at 95%, and take the subjects as independent. */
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

typedef struct {
  const char *input, *cost, *baseline;
  const Contender *contenders;
  size_t subject_count;
  Ranking *rankings; /* at the largest size that all were run at, and at each size to predict */
  Crossover *crossovers;
  size_t ranking_count, crossover_count;
} Comparison;

/* Half the 95% interval of an observed mean; NaN for one sampled run. */
double observed_margin(Observation seen, bool exhaustive);

/* The sizes at which crossings are looked for, ascending. */
constexpr int COMPARE_SIZE_COUNT = 320;
void compare_sizes(double sizes[COMPARE_SIZE_COUNT]);

/* Fills in all but the names. `comparison->baseline` may be null. */
void compare(Comparison *comparison, Arena *arena, const Contender *contenders, size_t count);

#endif
