/* What a grammar itself says of a cost, under its given probabilities or its trained ones. */
#ifndef MLA_ANSWER_NUMERIC_H
#define MLA_ANSWER_NUMERIC_H

#include "answer/fit/fit.h"
#include "answer/series/sized.h"

constexpr int NUMERIC_SMALL_SIZES = 8;
constexpr int NUMERIC_TRAINED_RULE_LIMIT = 400;

typedef struct {
  SizedMoments *sized;
  bool is_trained; /* at the size of `values`, the largest that was run */
  Formula mean, variance;
  SizedValue *values; /* if given: one for each size asked for */
  size_t value_count;
  /* The rest is filled in by the caller or on request. */
  ConfirmedExpansions expansions;
  const Expr *series, *counting_series;
  SizedValue *small;
  size_t small_count;
} Numeric;

/* By rule. Irrational ones are rounded; those of a nonterminal that no run used are all 0. */
mpq_srcptr given_probabilities(Arena *arena, const Grammar *grammar);
mpq_srcptr trained_probabilities(Arena *arena, const Training *training, const Cell *cell);

Numeric *numeric_given(Arena *arena, const Cost *cost, const Cost *marker, size_t terms);
/* null for a program without recursion, whose symbolic derivation says it all. */
Numeric *numeric_trained(Arena *arena, const Training *training, const Cost *cost,
                         const Cost *marker, size_t terms);

/* Of a given grammar. The first `asked` sizes get all the work they need, and become `values`. */
Estimate numeric_estimate(Arena *arena, Numeric *numeric, const double *at, size_t asked,
                          size_t count);
/* Values to hold a bound against: those asked for, every small size, and ever sparser ones. */
const Prediction *numeric_survey(Arena *arena, const Numeric *numeric, size_t *count);
/* Of a given grammar. */
void numeric_add_series(Arena *arena, Numeric *numeric, const Cost *marker);

#endif
