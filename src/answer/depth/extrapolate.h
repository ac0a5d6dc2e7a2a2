/* A scheme's probabilities at a size that was not trained. */
#ifndef MLA_ANSWER_DEPTH_EXTRAPOLATE_H
#define MLA_ANSWER_DEPTH_EXTRAPOLATE_H

#include "answer/depth/scheme.h"

typedef struct {
  const char *reason; /* why there is no answer; else null */
  Layers probabilities, counts;
  bool is_trained; /* if so, the rest is unset */
  bool is_between; /* it was grown from `trial_cell`, and corrected by the trial's error */
  size_t cell;     /* of the size that was trained, or grown from, or that is next above */
  const char *form;
  /* The trial of that form: the counts of `cell`, predicted from the smaller `trial_cell`. */
  size_t trial_cell;
  Layers trial;
  double reach; /* the multiple of the trial's error that it may have, by distances in ln n */
} Extrapolation;

/* Whether a cell can be gone by. */
bool scheme_has_runs_enough(const Training *training, size_t cell);
Extrapolation scheme_at(Arena *arena, const Training *training, const Cost *marker, int64_t n);

/* How far the trial bears out one cost's profile. */
typedef struct {
  const char *reason;  /* why it does not; else null */
  double miss;         /* the trial's errors at all depths, as a share of the total */
  double depth_margin; /* of the extrapolated mean depth */
} ExtrapolationError;

ExtrapolationError extrapolation_error(Arena *arena, const Extrapolation *extrapolation,
                                       const Training *training, const Cost *marker,
                                       const Cost *cost);

#endif
