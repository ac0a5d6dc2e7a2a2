/* Where instructions stand in the user's own files, which become the grammar's listings. */
#ifndef MLA_FRONT_NATIVE_PLACES_H
#define MLA_FRONT_NATIVE_PLACES_H

#include "front/native/ir.h"
#include "grammar/grammar.h"

#include <llvm-c/Core.h>

typedef struct {
  size_t listing;
  size_t line, column; /* from 1, and in bytes; line 0 is nowhere */
} CodePlace;

typedef struct CodePlaces CodePlaces;

/* Lists the program's C and C++ sources, in their order. Other files follow as they are met. */
CodePlaces *places_new(Arena *arena, Grammar *grammar, const IrOptions *options);

/* Of a function or an instruction. Nowhere for one in a system header, or at a closing brace, where
 * a compiler puts what belongs to no statement. */
CodePlace places_find(CodePlaces *places, LLVMValueRef value);

#endif
