/* Turns LLVM modules into code for this processor. All that differs between versions of LLVM is
 * kept here. No thread is started, so a process may fork once it has looked up its functions. */
#ifndef MLA_FRONT_JIT_JIT_H
#define MLA_FRONT_JIT_JIT_H

#include "base/diagnostics.h"

#include <llvm-c/Core.h>

typedef struct Jit Jit;
/* To be cast to the function's own type. */
typedef void (*JitFunction)(void);

/* The arena owns the JIT and its code. Here and below, a failure is reported at `place`, and gives
 * null or false. After one that LLVM cannot recover from, the process ends. */
[[nodiscard]] Jit *jit_new(Arena *arena, Diagnostics *diagnostics, Span place);
/* The context that its modules must belong to. */
LLVMContextRef jit_context(const Jit *jit);

/* Reads and verifies bitcode or textual IR for this kind of processor. The caller owns the module.
 */
LLVMModuleRef jit_read_module(Jit *jit, const char *name, const void *bytes, size_t size);
/* `index` is a parameter's number from 1, or this. */
#define JIT_WHOLE_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)
void jit_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
/* null if it is absent. */
LLVMAttributeRef jit_get_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                                   const char *name);
/* From a whole function or call. A name that this LLVM lacks does no harm. */
void jit_remove_attribute(LLVMValueRef value, const char *name);

/* Verifies the module and runs a pipeline on it, written as for `opt -passes`. */
bool jit_optimize(Jit *jit, LLVMModuleRef module, const char *passes);
/* In instructions. */
size_t jit_function_length(LLVMValueRef function);
void jit_print(LLVMModuleRef module, FILE *out);

/* Takes over the module, even on failure. Its code may call whatever this process has loaded. */
bool jit_add_module(Jit *jit, LLVMModuleRef module);
/* Lets the code call a function of ours. */
bool jit_define(Jit *jit, const char *name, JitFunction function);
JitFunction jit_lookup(Jit *jit, const char *name);
void *jit_lookup_data(Jit *jit, const char *name);

#endif
