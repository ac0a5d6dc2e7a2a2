#include "front/native/imports.h"

#include "front/native/host/demangle.h"
#include "front/native/library.h"
#include "front/native/walk.h"

#include <dlfcn.h>
#include <string.h>

bool imports_check_countable(LLVMModuleRef module, Span place, Diagnostics *diagnostics) {
  g_autoptr(Arena) scratch = arena_new();
  size_t errors = diagnostics->error_count;
  FOR_EACH_FUNCTION (function, module) {
    const char *refusal =
        LLVMIsDeclaration(function) ? library_describe(function).refusal : nullptr;
    if (refusal)
      diagnose_error(diagnostics, place, "this program calls %s, but %s",
                     demangle(scratch, symbol_of(function)), refusal);
  }
  FOR_EACH_GLOBAL (global, module)
    if (LLVMIsDeclaration(global) && LLVMIsThreadLocal(global))
      diagnose_error(
          diagnostics, place,
          "this program uses a library's thread-local variable, %s, which compiled code cannot "
          "reach; std::call_once does so, and a static variable can take its place",
          demangle(scratch, symbol_of(global)));
  return diagnostics->error_count == errors;
}

static void check_defined(LLVMValueRef global, Span place, Diagnostics *diagnostics) {
  const char *symbol = symbol_of(global);
  if (!LLVMIsDeclaration(global) || g_str_has_prefix(symbol, "llvm.") || hook_find(symbol) ||
      LLVMGetLinkage(global) == LLVMExternalWeakLinkage || dlsym(RTLD_DEFAULT, symbol))
    return;
  g_autoptr(Arena) scratch = arena_new();
  diagnose_error(diagnostics, place,
                 "'%s' is used but not defined; list the file that defines it here, or name its "
                 "library with flags = \"-lNAME\"",
                 demangle(scratch, symbol));
}

bool imports_check_defined(LLVMModuleRef module, Span place, Diagnostics *diagnostics) {
  size_t errors = diagnostics->error_count;
  FOR_EACH_FUNCTION (function, module)
    check_defined(function, place, diagnostics);
  FOR_EACH_GLOBAL (global, module)
    check_defined(global, place, diagnostics);
  return diagnostics->error_count == errors;
}

static const Hook *hook_of(LLVMValueRef function) {
  return LLVMIsDeclaration(function) ? hook_find(symbol_of(function)) : nullptr;
}

bool imports_have_chance(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module)
    if (hook_of(function) && hook_of(function)->traits & HOOK_CHANCE)
      return true;
  return false;
}

bool imports_bind_hooks(Jit *jit, LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    const Hook *hook = hook_of(function);
    if (!hook)
      continue;
    g_autofree char *name = g_strconcat("mla.hook.", symbol_of(function), nullptr);
    LLVMSetValueName2(function, name, strlen(name));
    if (!jit_define(jit, name, hook->function))
      return false;
  }
  return true;
}
