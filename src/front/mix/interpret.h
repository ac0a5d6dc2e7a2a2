/* Runs a loaded machine one instruction at a time. This handles whatever a program may do, and it
 * is what explains a fault. */
#ifndef MLA_FRONT_MIX_INTERPRET_H
#define MLA_FRONT_MIX_INTERPRET_H

#include "front/mix/flow.h"
#include "front/mix/machine.h"

/* Sets the count of every edge. */
RunOutcome mix_interpret(MixMachine *machine, MixFlow *flow, uint64_t step_limit, uint64_t *counts,
                         Fault *fault);

/* The same, but it adds the edges that the flow lacks. `counts`, of uint64_t, may be null. */
[[nodiscard]] bool mix_explore(MixMachine *machine, MixFlow *flow, uint64_t step_limit,
                               GArray *counts, Fault *fault);

/* Says that a run was at `statement` when it passed its limit. Returns false. */
bool mix_fault_endless(Fault *fault, const MixStatement *statement, uint64_t step_limit);

#endif
