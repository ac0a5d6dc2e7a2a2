/* The functions that a counted run can reach, and the calls that may not return to their caller. */
#ifndef MLA_FRONT_NATIVE_CALLS_H
#define MLA_FRONT_NATIVE_CALLS_H

#include "base/arena.h"

#include <llvm-c/Core.h>

typedef struct {
  LLVMValueRef function;
  bool called_from_outside; /* through a pointer, or by a library */
  bool heads_recursion;     /* every cycle of direct calls has one such function */
  bool may_escape;          /* it may be left by an exception or a longjmp */
  bool exposed;             /* a run may go on after it was so left; else that is a fault anyway */
} Routine;

typedef struct {
  Routine *routines; /* the first is the entry of `run` */
  size_t count;
  GHashTable *index; /* by function */
  bool catches;      /* some function may go on after an exception */
} CallGraph;

CallGraph call_graph_new(Arena *arena, LLVMValueRef entry);

/* The routine that an instruction calls directly, or NO_INDEX. */
size_t call_graph_callee(const CallGraph *graph, LLVMValueRef instruction);
bool call_may_escape(const CallGraph *graph, LLVMValueRef instruction);
bool call_returns_twice(LLVMValueRef instruction);

#endif
