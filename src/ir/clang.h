/* From a program's sources to one module of unoptimised IR with line information. */
#ifndef MLA_IR_CLANG_H
#define MLA_IR_CLANG_H

#include "ir/flags.h"
#include "jit/jit.h"

/* Clang leaves out static and inline functions that nothing calls, unless `keeps_unused`, which can
 * be slow. Returns NULL after showing the compiler's messages. The caller owns the module. */
LLVMModuleRef clang_compile(Arena *arena, Jit *jit, const IrOptions *options, const Flags *flags,
                            bool keeps_unused, Diagnostics *diagnostics);

#endif
