#include "front/jit/inlining.h"

#include "front/jit/jit.h"

#include <string.h>

constexpr int MOST_FOLDED_INSTRUCTIONS = 2000;
constexpr int MOST_OPTIMIZED_INSTRUCTIONS = 20000;

/* null unless the function is private and used once. */
static LLVMValueRef only_user(LLVMValueRef function) {
  LLVMUseRef use = LLVMGetFirstUse(function);
  return LLVMGetLinkage(function) == LLVMInternalLinkage && use && !LLVMGetNextUse(use) &&
                 LLVMIsAInstruction(LLVMGetUser(use))
             ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use)))
             : nullptr;
}

/* Under its own name, the function could pass for one of the C library's. */
static void export(LLVMValueRef function) {
  size_t length = 0;
  g_autofree char *name = g_strconcat("mla.apart.", LLVMGetValueName2(function, &length), nullptr);
  LLVMSetValueName2(function, name, strlen(name));
  LLVMSetLinkage(function, LLVMExternalLinkage);
}

static void leave_unoptimized(LLVMValueRef function) {
  static const char *const conflicting[] = {"alwaysinline", "optsize", "minsize", "optdebug"};
  for (size_t k = 0; k < G_N_ELEMENTS(conflicting); k++)
    jit_remove_attribute(function, conflicting[k]);
  jit_add_attribute(function, JIT_WHOLE_FUNCTION, "optnone");
  jit_add_attribute(function, JIT_WHOLE_FUNCTION, "noinline");
}

typedef struct InliningNode {
  struct InliningNode *user;
  LLVMValueRef function;
  size_t folded;  /* instructions of other functions */
  size_t waiting; /* functions that only this one uses, and that are not yet settled */
} InliningNode;

static void fold_or_export(const InliningNode *node) {
  size_t folded = node->user->folded + node->folded + jit_function_length(node->function);
  if (folded <= MOST_FOLDED_INSTRUCTIONS)
    node->user->folded = folded;
  else
    export(node->function);
}

void inlining_bound(LLVMModuleRef module) {
  g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) index = g_hash_table_new(nullptr, nullptr);
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    if (jit_function_length(function) > MOST_OPTIMIZED_INSTRUCTIONS)
      leave_unoptimized(function);
    InliningNode *node = g_memdup2(&(InliningNode){.function = function}, sizeof(InliningNode));
    g_ptr_array_add(nodes, node);
    g_hash_table_insert(index, function, node);
  }
  for (guint k = 0; k < nodes->len; k++) {
    InliningNode *node = nodes->pdata[k];
    node->user = g_hash_table_lookup(index, only_user(node->function));
    if (node->user)
      node->user->waiting++;
  }
  /* From the leaves up, as the optimiser goes. */
  for (guint k = 0; k < nodes->len; k++)
    for (InliningNode *node = nodes->pdata[k]; node->user && !node->waiting;
         node = g_steal_pointer(&node->user)) {
      fold_or_export(node);
      node->user->waiting--;
    }
}
