/* The formula of one series: recovered exactly where that can be done, and else fitted. */
#ifndef MLA_ANSWER_FIT_SINGLE_H
#define MLA_ANSWER_FIT_SINGLE_H

#include "answer/fit/posterior.h"
#include "answer/recover/exact.h"

/* With fewer, a search gives no formula and no prediction. */
constexpr int FIT_LEAST_SIZES = 4;

/* The functions that a formula may use, for one training. */
typedef struct {
  const Training *training;
  Basis basis;
  Recoverer *recoverer;
} Dictionary;

Dictionary dictionary_new(Arena *arena, const Training *training, Basis basis);

typedef struct {
  Series series;
  Term *terms; /* the likeliest formula, whether or not its growth is clear */
  size_t term_count;
  Growth slowest, fastest; /* the rate is infinite where there is no bound */
  bool is_clear;
  bool is_exact;     /* the terms meet every value from recovery.first on */
  Recovery recovery; /* if so */
  /* Null for an exact formula with ample evidence. Otherwise null only without enough sizes. */
  const Posterior *posterior;
  GrowthRange range; /* of the posterior */
} Fit;

/* Null unless the values have no noise, and a formula meets all but the smallest. */
const Fit *fit_exactly(Arena *arena, Series series, const Dictionary *dictionary);
/* Null if there are too few sizes. */
const Fit *fit_series(Arena *arena, Series series, const Dictionary *dictionary);

Interval fit_predict(const Fit *fit, double n);

#endif
