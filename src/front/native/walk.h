/* Loops over LLVM's lists, and questions that all of this folder asks of an instruction. */
#ifndef MLA_FRONT_NATIVE_WALK_H
#define MLA_FRONT_NATIVE_WALK_H

#include "front/jit/jit.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
/* The current item may be removed. */
#define FOR_EACH_IN(Type, item, first, next)                                                       \
  for (Type item = first, item##_next = nullptr; item && (item##_next = next(item), true);         \
       item = item##_next)
// NOLINTEND(bugprone-macro-parentheses)
#define FOR_EACH_FUNCTION(item, module)                                                            \
  FOR_EACH_IN (LLVMValueRef, item, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_EACH_GLOBAL(item, module)                                                              \
  FOR_EACH_IN (LLVMValueRef, item, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_EACH_BLOCK(item, function)                                                             \
  FOR_EACH_IN (LLVMBasicBlockRef, item, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define FOR_EACH_INSTRUCTION(item, block)                                                          \
  FOR_EACH_IN (LLVMValueRef, item, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_EACH_USE(item, value)                                                                  \
  FOR_EACH_IN (LLVMUseRef, item, LLVMGetFirstUse(value), LLVMGetNextUse)

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMBuilderRef, LLVMDisposeBuilder, nullptr)

static inline const char *symbol_of(LLVMValueRef value) {
  size_t length = 0;
  return LLVMGetValueName2(value, &length);
}

static inline bool is_call(LLVMValueRef value) {
  return (LLVMIsACallInst(value) || LLVMIsAInvokeInst(value)) &&
         !LLVMIsAInlineAsm(LLVMGetCalledValue(value));
}

/* null unless it is a direct call. */
static inline LLVMValueRef callee_of(LLVMValueRef value) {
  return is_call(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : nullptr;
}

static inline bool calls_symbol(LLVMValueRef value, const char *prefix) {
  return callee_of(value) && g_str_has_prefix(symbol_of(callee_of(value)), prefix);
}

/* Whether anything but a direct call, or the unwinder, can reach the function. */
static inline bool address_is_taken(LLVMValueRef function) {
  FOR_EACH_USE (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAFunction(user) && !LLVMIsABlockAddress(user) &&
        !(is_call(user) && use == LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1)))
      return true;
  }
  return false;
}

/* Maps from LLVM's objects to indexes. */
constexpr size_t NO_INDEX = SIZE_MAX;

static inline GHashTable *index_new(Arena *arena) {
  return arena_own(arena, g_hash_table_new(nullptr, nullptr), (GDestroyNotify)g_hash_table_unref);
}

static inline void index_set(GHashTable *index, const void *key, size_t value) {
  g_hash_table_insert(index, (void *)key, GSIZE_TO_POINTER(value + 1));
}

static inline size_t index_get(GHashTable *index, const void *key) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(index, key)) - 1;
}

#endif
