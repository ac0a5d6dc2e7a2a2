/* Puts counters on the fewest edges: those outside a spanning tree of each routine's busiest ones.
 * Kirchhoff's law gives the rest. A routine that is only called directly, and not by itself, needs
 * no counter for its calls, so one without a branch needs none at all. */
#ifndef MLA_FRONT_NATIVE_COUNTERS_H
#define MLA_FRONT_NATIVE_COUNTERS_H

#include "front/native/rules.h"
#include "grammar/kirchhoff.h"

#define COUNTERS_SYMBOL "mla.counters"

typedef struct {
  size_t *rules; /* that each one counts; NO_INDEX for an unused meter */
  size_t count;  /* with the meters, which come first */
} Counters;

/* Changes the code, after which the flow graph no longer describes it. */
Counters counters_insert(Arena *arena, const Flow *flow, const FlowRules *rules,
                         const Kirchhoff *kirchhoff);

#endif
