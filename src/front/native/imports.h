/* What a closed program takes from outside itself. */
#ifndef MLA_FRONT_NATIVE_IMPORTS_H
#define MLA_FRONT_NATIVE_IMPORTS_H

#include "front/jit/jit.h"

/* Reports the imports that cannot be counted across. */
[[nodiscard]] bool imports_check_countable(LLVMModuleRef module, Span place,
                                           Diagnostics *diagnostics);
/* Reports those that this process does not have. */
[[nodiscard]] bool imports_check_defined(LLVMModuleRef module, Span place,
                                         Diagnostics *diagnostics);

/* Whether two runs on one input may differ. */
bool imports_have_chance(LLVMModuleRef module);

/* Points imports at their hooks, under names that tell the optimiser nothing. */
bool imports_bind_hooks(Jit *jit, LLVMModuleRef module);

#endif
