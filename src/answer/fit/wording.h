/* Makes a Formula of a fitted sum: its terms and digits, its status, and what is said beside it. */
#ifndef MLA_ANSWER_FIT_WORDING_H
#define MLA_ANSWER_FIT_WORDING_H

#include "answer/fit/parts.h"

typedef struct {
  Formula formula;
  double wobble; /* the share that the larger sizes are off it by, beyond their noise */
  double first;  /* the size from which it follows the observations */
} Headline;

/* `series` holds the values of the whole sum, which has parts. */
Headline headline_of(Arena *arena, const Training *training, FittedSum sum, Series series,
                     bool is_declared);

/* That no run differed, and how many there were. */
const char *steadiness_note(Arena *arena, const Training *training);
/* Either may be null. */
const char *reasons_joined(Arena *arena, const char *first, const char *second);
const char *percentage(Arena *arena, double share);

#endif
