/* A flow graph as a grammar. Each node is a nonterminal, with a rule for each edge that leaves it:
 * the node's terminal, then the routines that it calls, then where the edge leads.
 *
 * What no direct call explains hangs on the start symbol, as often as it happens: calls through
 * pointers, arrivals at gates, and the bytes of library functions. */
#ifndef MLA_FRONT_NATIVE_RULES_H
#define MLA_FRONT_NATIVE_RULES_H

#include "front/native/flow.h"
#include "front/native/places.h"

typedef struct {
  Grammar *grammar;
  size_t *edge_rules;
  size_t meter_rules[METER_COUNT]; /* NO_INDEX for a meter that nothing adds to */
} FlowRules;

FlowRules rules_of_flow(Arena *arena, const Flow *flow, const IrOptions *options);

#endif
