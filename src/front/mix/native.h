/* Runs a program as compiled code, where that can be done. */
#ifndef MLA_FRONT_MIX_NATIVE_H
#define MLA_FRONT_MIX_NATIVE_H

#include "front/mix/flow.h"
#include "front/mix/machine.h"

/* Longer programs would take longer to compile than most analyses take to interpret. */
constexpr int MIX_COMPILE_LIMIT = 2000;

typedef struct MixNative MixNative;

typedef enum {
  MIX_NATIVE_DONE,
  MIX_NATIVE_FAULTED,
  MIX_NATIVE_DECLINED, /* the run is one for the interpreter */
} MixNativeOutcome;

/* Compiles the flow as it is now; the result is of no use once that has gained an edge. Returns
 * null after a report. With `keep_registers`, a run leaves them in the machine. */
[[nodiscard]] MixNative *mix_native_new(Arena *arena, const MixFlow *flow, bool keep_registers,
                                        Diagnostics *diagnostics);
[[nodiscard]] bool mix_native_print(const MixFlow *flow, FILE *out, Diagnostics *diagnostics);

/* Loads the machine, whose layout is set, and runs it. Sets the count of every edge. */
MixNativeOutcome mix_native_run(MixNative *native, MixMachine *machine, const Run *run,
                                uint64_t *counts, Fault *fault);

#endif
