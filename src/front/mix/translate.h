/* Translates a program to one LLVM function that runs it and counts. Whatever depends on n is an
 * input of that function, so it serves all sizes. */
#ifndef MLA_FRONT_MIX_TRANSLATE_H
#define MLA_FRONT_MIX_TRANSLATE_H

#include "front/jit/jit.h"
#include "front/mix/machine.h"
#include "front/mix/strategy.h"

#define MIX_FUNCTION_NAME "mix_run"

typedef enum {
  MIX_EXIT_DONE,
  MIX_EXIT_GAVE_UP,
  MIX_EXIT_LONG_WORD,
  MIX_EXIT_ENDLESS,    /* the detail is the statement that it was at */
  MIX_EXIT_FIRST_GUARD /* plus the guard that failed; the detail is the value that it tested */
} MixExit;

/* The inputs that each line and each guard has. */
typedef struct {
  int64_t word, location;
} MixLineInput;
typedef struct {
  int64_t low, count;
} MixGuardInput;

/* Returns a MixExit. The counters must be zero. They and the registers mean something only when it
 * is done. The detail is then the length of the word, if it is traced. */
typedef int64_t (*MixFunction)(void *cells, const MixLineInput *lines, const MixGuardInput *guards,
                               uint64_t *counters, MixRegisters *registers, int64_t *detail,
                               uint64_t step_limit, int64_t n, MixMachine *machine);

/* Returns the optimised module, or null after a report. It is faster without `keep_registers`,
 * and then leaves the registers alone. */
LLVMModuleRef mix_translate(Jit *jit, const MixStrategy *strategy, bool keep_registers);

#endif
