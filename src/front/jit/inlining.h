/* The optimiser folds a private function that is called once into its caller, whatever its size.
 * A whole program can so become one function, which takes time quadratic in its length to compile.
 */
#ifndef MLA_FRONT_JIT_INLINING_H
#define MLA_FRONT_JIT_INLINING_H

#include <llvm-c/Core.h>

/* Renames and exports enough functions to prevent that. Small ones are inlined as before. One
 * that is too long already is not optimised at all. */
void inlining_bound(LLVMModuleRef module);

#endif
