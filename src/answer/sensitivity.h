/* Which trained probabilities a mean depends on most, at the largest size. */
#ifndef MLA_ANSWER_SENSITIVITY_H
#define MLA_ANSWER_SENSITIVITY_H

#include "answer/fit/fit.h"

typedef struct {
  size_t rule;
  double probability, margin; /* the latter is half its 95% interval */
  /* Of the grammar's mean, as the unnamed rule gives way. With a marker, the mean size is held. */
  double derivative;
} Sensitivity;

typedef struct {
  int64_t n;
  Sensitivity *items; /* steepest first; none for a probability that is the same in every run */
  size_t count;
  const char *reason; /* why there are none, or null */
} Sensitivities;

/* The training has cells. `marker` may be null. */
Sensitivities sensitivities_of(Arena *arena, const Training *training, const Cost *cost,
                               const Cost *marker);

#endif
