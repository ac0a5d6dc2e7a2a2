/* Signs in a function's unoptimised code of what its parameters mean. None of them is proof. */
#ifndef MLA_FRONT_NATIVE_HINTS_H
#define MLA_FRONT_NATIVE_HINTS_H

#include "front/native/debug.h"

typedef struct {
  bool is_helper;       /* a function other than main calls it */
  bool prints, divides; /* the second as a search does to halve a range */
  bool counts_from_one; /* it indexes an array with i while i <= n, or with 1 and never 0 */
  bool excludes_end;    /* it tests a range as in `high - low < 2` */
  size_t reach;         /* its instructions, and those of the functions that it calls */
} CodeHints;

CodeHints hints_of(LLVMValueRef function);
/* In lower case; "" where the code does not tell. */
const char **hints_parameter_names(Arena *arena, LLVMValueRef function, size_t count);

#endif
