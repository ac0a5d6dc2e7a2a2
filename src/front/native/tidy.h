/* Turns a linked module with its entry points into a closed program that is safe to count. */
#ifndef MLA_FRONT_NATIVE_TIDY_H
#define MLA_FRONT_NATIVE_TIDY_H

#include "front/jit/jit.h"

/* Keeps only what the entry points can reach, makes every call of the program's own functions
 * plain to see, and takes back the promises that counters would break. */
bool tidy_module(Jit *jit, LLVMModuleRef module);

/* Whether tidy_module made this function, to stand in for a library function's address. */
bool tidy_is_stand_in(LLVMValueRef function);

/* After the grammar is built: makes what the optimiser may assume never happens into a crash,
 * and lets hash-like products wrap around. */
void tidy_expose_crashes(LLVMModuleRef module);

#endif
