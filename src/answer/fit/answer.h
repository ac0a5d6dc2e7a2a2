/* Puts the fits of a cost's counts together, and holds the result against the cost's own
 * observations. */
#ifndef MLA_ANSWER_FIT_ANSWER_H
#define MLA_ANSWER_FIT_ANSWER_H

#include "answer/fit/parts.h"

/* A formula for a series, and how well it does there. */
typedef struct {
  Blend blend;
  Series series; /* the points at which it is claimed to hold */
  /* It holds from `first` on: below the series, to within the share `small_error`. */
  double first, small_error;
  double *values;
  Misfit misfit;
  bool misfits;
  bool declared, overridden;      /* by a `basis` or a `fit` statement; by the latter */
  const Ingredient *misfit_count; /* one that misfits the basis of its `fit` statement, or null */
} Answer;

/* By one search, on the series as a whole. */
Answer answer_directly(Arena *arena, Series series, const Dictionary *dictionary);
/* From the parts of a cost, or directly where that does better. */
Answer answer_mean(Arena *arena, Split split, Series series, const Dictionary *means);

bool answer_is_resolved(const Answer *answer);
bool answer_is_exact(const Answer *answer);
bool answer_is_convincing(const Answer *answer);
bool answer_has_too_few_sizes(const Answer *answer);
/* The sizes of a fit that had too few of them to be checked; else there are none. */
Series answer_unchecked_sizes(const Answer *answer);
double answer_first_predicted(const Answer *answer);

/* `whole` is the series that the answer was sought for. */
Formula answer_formula(Arena *arena, const Training *training, const Answer *answer, Series whole);
/* For a formula's reason: that no run differed from the others. */
const char *steadiness_note(Arena *arena, const Training *training);
/* Either may be null. */
const char *reasons_joined(Arena *arena, const char *first, const char *second);

#endif
