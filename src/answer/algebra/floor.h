/* The probability-free part of a cost: what every run must pay, whichever way its branches go. */
#ifndef MLA_ANSWER_ALGEBRA_FLOOR_H
#define MLA_ANSWER_ALGEBRA_FLOOR_H

#include "expr/formula.h"
#include "grammar/cost.h"

typedef struct {
  /* a*n + b with a > 0, which no derivation costs less than if its marker is n. Else unresolved. */
  Formula least;
  bool is_all; /* no derivation costs more either, so the input does not matter */
} Floor;

/* `marker` may be null. */
Floor floor_of_cost(Arena *arena, const Cost *cost, const Cost *marker);

#endif
