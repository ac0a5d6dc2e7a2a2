/* Judges an expectation. It passes only on evidence, and fails only on evidence against it. */
#ifndef MLA_ANSWER_VERDICT_H
#define MLA_ANSWER_VERDICT_H

#include "answer/fit/fit.h"
#include "model/expectation.h"

typedef enum { VERDICT_PASS, VERDICT_UNDECIDED, VERDICT_FAIL } Verdict;

typedef struct {
  const char *text;
  Verdict verdict;
  const char *reason;
} Judgement;

typedef struct {
  const Estimate *estimate; /* of the expectation's cost */
  bool exhaustive;
  const double *extremes;      /* at each observed size, if the statistic is one */
  const char *const *uncosted; /* library functions that the cost leaves out; ends with null */
  /* For a grammar with given probabilities: its true values at many sizes. Else null. */
  const Prediction *survey;
  size_t survey_count;
} Evidence;

Judgement judge_expectation(Arena *arena, const Expectation *expectation, Evidence evidence);
const char *verdict_name(Verdict verdict);

#endif
