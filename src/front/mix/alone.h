/* Runs a whole program once, with its devices and without a spec. */
#ifndef MLA_FRONT_MIX_ALONE_H
#define MLA_FRONT_MIX_ALONE_H

#include "front/mix/machine.h"

typedef struct {
  MixMachine *machine;
  /* The machine's state and the counts mean something only if the run has ended well. */
  bool ended;
  bool compiled;
  uint64_t time, instructions;
  uint64_t *counts; /* by statement */
} MixOutcome;

/* Reports a fault. Changes no file. Returns null after reporting the mistakes of a program that
 * cannot start. Whatever `options` points to must live as long as `arena`. */
[[nodiscard]] const MixOutcome *mix_run_alone(Arena *arena, const MixOptions *options,
                                              MixConnections connections, uint64_t step_limit,
                                              Diagnostics *diagnostics);

#endif
