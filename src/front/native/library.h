/* What is known of the functions that a program calls but does not define. */
#ifndef MLA_FRONT_NATIVE_LIBRARY_H
#define MLA_FRONT_NATIVE_LIBRARY_H

#include "front/native/host/hooks.h"

#include <llvm-c/Core.h>

typedef struct {
  const Hook *hook;    /* or null */
  const char *refusal; /* why counts could not be kept across it, or null */
  bool costed;         /* it takes constant time, or is charged by the byte */
  bool may_escape;     /* it might throw or jump, or call what does */
  bool returns_twice;
  unsigned meters; /* that it adds to: bit k is Meter k */
} Import;

/* `function` is a declaration. */
Import library_describe(LLVMValueRef function);

/* The bytes that an instruction copies or sets, if it is such an intrinsic; else null. */
LLVMValueRef library_bytes_moved(LLVMValueRef instruction);

#endif
