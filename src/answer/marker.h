/* Searches for a size marker: counts that, with a constant, add up to n in every run. */
#ifndef MLA_ANSWER_MARKER_H
#define MLA_ANSWER_MARKER_H

#include "model/training.h"

typedef enum {
  MARKER_UNSOUGHT, /* there are no runs, or too few sizes */
  MARKER_DECLARED,
  MARKER_FOUND,
  MARKER_NOT_FOUND,  /* among sums of up to three counts */
  MARKER_IMPOSSIBLE, /* no weights on the rules at all would do */
} MarkerStatus;

/* `*marker` is set only if one is found. */
MarkerStatus marker_search(Arena *arena, const Training *training, const Cost **marker);

#endif
