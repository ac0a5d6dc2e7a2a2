/* Runs a loaded machine one instruction at a time. This handles whatever a program may do, and it
 * is what explains a fault. */
#ifndef MLA_MIX_INTERPRET_H
#define MLA_MIX_INTERPRET_H

#include "mix/flow.h"
#include "mix/machine.h"

/* Sets the count of every edge. Without `counts`, it adds the edges that the flow lacks instead,
 * and so is never outside the grammar. */
RunOutcome mix_interpret(MixMachine *machine, MixFlow *flow, uint64_t step_limit, uint64_t *counts,
                         Fault *fault);

/* Says that a run was at `statement` when it passed its limit. Returns false. */
bool mix_fault_endless(Fault *fault, const MixStatement *statement, uint64_t step_limit);

#endif
