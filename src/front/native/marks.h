/* What each piece of a program adds to each selector. */
#ifndef MLA_FRONT_NATIVE_MARKS_H
#define MLA_FRONT_NATIVE_MARKS_H

#include "front/native/flow.h"
#include "front/native/places.h"

void marks_add(Grammar *grammar, const Flow *flow, CodePlaces *places,
               const size_t *routine_terminals, const size_t *node_terminals);

/* Whether a number of bytes to copy is charged to its node, as opposed to a meter. */
static inline bool marks_fixed_bytes(LLVMValueRef bytes) {
  return LLVMIsAConstantInt(bytes) && LLVMConstIntGetZExtValue(bytes) <= UINT32_MAX;
}

#endif
