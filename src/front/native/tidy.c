#include "front/native/tidy.h"

#include "front/native/entry.h"
#include "front/native/library.h"
#include "front/native/walk.h"

#include <llvm-c/Comdat.h>
#include <string.h>

static const char stand_in_prefix[] = "mla.via.";

static void make_private(LLVMValueRef global) {
  LLVMSetComdat(global, nullptr);
  LLVMSetSection(global, "");
  LLVMSetVisibility(global, LLVMDefaultVisibility);
  LLVMSetLinkage(global, LLVMInternalLinkage);
}

static bool is_entry(LLVMValueRef function) {
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    if (g_str_equal(symbol_of(function), entry_symbol(phase)))
      return true;
  return false;
}

static void close_globals(LLVMModuleRef module) {
  FOR_EACH_GLOBAL (global, module) {
    if (g_str_has_prefix(symbol_of(global), "llvm.")) {
      LLVMDeleteGlobal(global);
      continue;
    }
    if (g_str_equal(symbol_of(global), "__dso_handle"))
      LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
    /* A copy of a library's table or type must not pass for another one. */
    if (LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage) {
      LLVMSetInitializer(global, nullptr);
      LLVMSetLinkage(global, LLVMExternalLinkage);
    }
    if (!LLVMIsDeclaration(global)) {
      make_private(global);
      LLVMSetThreadLocal(global, false);
    }
  }
}

static void close_functions(LLVMModuleRef module) {
  FOR_EACH_IN (LLVMValueRef, alias, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias) {
    LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
    LLVMSetLinkage(alias, LLVMInternalLinkage);
  }
  FOR_EACH_FUNCTION (function, module) {
    if (!LLVMIsDeclaration(function) && !is_entry(function))
      make_private(function);
    if (g_str_has_prefix(symbol_of(function), "llvm.threadlocal.address"))
      FOR_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use), global = LLVMGetOperand(call, 0);
        if (LLVMIsAGlobalVariable(global) && LLVMIsThreadLocal(global))
          continue;
        LLVMReplaceAllUsesWith(call, global);
        LLVMInstructionEraseFromParent(call);
      }
  }
}

/* Calls through a pointer then pass through a function of the program's, where they are counted. */
static void add_stand_in(LLVMModuleRef module, LLVMValueRef function) {
  g_autoptr(GPtrArray) calls = g_ptr_array_new();
  FOR_EACH_USE (use, function)
    if (callee_of(LLVMGetUser(use)) == function)
      g_ptr_array_add(calls, LLVMGetUser(use));
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  g_autofree char *name = g_strconcat(stand_in_prefix, symbol_of(function), nullptr);
  LLVMValueRef stand_in = LLVMAddFunction(module, name, type);
  LLVMSetLinkage(stand_in, LLVMInternalLinkage);
  LLVMReplaceAllUsesWith(function, stand_in);
  for (guint k = 0; k < calls->len; k++)
    LLVMSetOperand(calls->pdata[k], (unsigned)LLVMGetNumOperands(calls->pdata[k]) - 1, function);

  LLVMContextRef context = LLVMGetModuleContext(module);
  g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, stand_in, ""));
  g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, LLVMCountParams(stand_in) + 1);
  LLVMGetParams(stand_in, arguments);
  LLVMValueRef result =
      LLVMBuildCall2(builder, type, function, arguments, LLVMCountParams(stand_in), "");
  if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(builder);
  else
    LLVMBuildRet(builder, result);
}

bool tidy_is_stand_in(LLVMValueRef function) {
  return g_str_has_prefix(symbol_of(function), stand_in_prefix);
}

/* Such a function is declared without its parameters, or takes them in a special way. */
static bool can_forward(LLVMValueRef function) {
  bool plain = !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) &&
               LLVMGetLinkage(function) != LLVMExternalWeakLinkage &&
               !g_str_has_prefix(symbol_of(function), "__cxa_");
  for (unsigned k = 1; k <= LLVMCountParams(function); k++)
    plain = plain && !jit_get_attribute(function, k, "sret") &&
            !jit_get_attribute(function, k, "byval");
  return plain;
}

/* A function that counts is not pure, and a call of it may be neither dropped nor merged. */
static void forget_purity(LLVMValueRef value) {
  static const char *const promises[] = {"memory",    "willreturn", "speculatable",
                                         "allockind", "builtin",    "mustprogress"};
  for (size_t k = 0; k < G_N_ELEMENTS(promises); k++)
    jit_remove_attribute(value, promises[k]);
}

static bool may_count(LLVMValueRef function) {
  if (!function || !LLVMIsDeclaration(function))
    return true;
  Import import = LLVMGetIntrinsicID(function) ? (Import){} : library_describe(function);
  return import.hook || import.may_escape;
}

static void relax(LLVMValueRef function) {
  if (may_count(function))
    forget_purity(function);
  /* Code from clang -O0 is marked so as to stay slow. */
  if (jit_get_attribute(function, JIT_WHOLE_FUNCTION, "optnone")) {
    jit_remove_attribute(function, "optnone");
    jit_remove_attribute(function, "noinline");
  }
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (is_call(instruction) && may_count(callee_of(instruction)))
        forget_purity(instruction);
}

bool tidy_module(Jit *jit, LLVMModuleRef module) {
  close_globals(module);
  close_functions(module);
  if (!jit_optimize(jit, module, "globaldce"))
    return false;
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function) && address_is_taken(function) && can_forward(function))
      add_stand_in(module, function);
    relax(function);
  }
  return true;
}

/* Takes whether a divisor is zero. The optimiser would otherwise assume that it is not. */
static LLVMValueRef add_divisor_check(LLVMModuleRef module, LLVMBuilderRef builder) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef nothing = LLVMVoidTypeInContext(context), truth = LLVMInt1TypeInContext(context);
  LLVMValueRef stop =
      LLVMAddFunction(module, ZERO_DIVISOR_SYMBOL, LLVMFunctionType(nothing, nullptr, 0, false));
  jit_add_attribute(stop, JIT_WHOLE_FUNCTION, "noreturn");
  jit_add_attribute(stop, JIT_WHOLE_FUNCTION, "nounwind");
  jit_add_attribute(stop, JIT_WHOLE_FUNCTION, "cold");
  LLVMValueRef check =
      LLVMAddFunction(module, "mla.check_divisor", LLVMFunctionType(nothing, &truth, 1, false));
  LLVMSetLinkage(check, LLVMInternalLinkage);
  jit_add_attribute(check, JIT_WHOLE_FUNCTION, "alwaysinline");
  LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(context, check, ""),
                    zero = LLVMAppendBasicBlockInContext(context, check, ""),
                    sound = LLVMAppendBasicBlockInContext(context, check, "");
  LLVMPositionBuilderAtEnd(builder, start);
  LLVMBuildCondBr(builder, LLVMGetParam(check, 0), zero, sound);
  LLVMPositionBuilderAtEnd(builder, zero);
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(stop), stop, nullptr, 0, "");
  LLVMBuildUnreachable(builder);
  LLVMPositionBuilderAtEnd(builder, sound);
  LLVMBuildRetVoid(builder);
  return check;
}

static bool is_odd_constant(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
         LLVMConstIntGetZExtValue(value) % 2;
}

static void define_arithmetic(LLVMBuilderRef builder, LLVMValueRef check,
                              LLVMValueRef instruction) {
  if (!LLVMIsABinaryOperator(instruction) ||
      LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
    return;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMValueRef left = LLVMGetOperand(instruction, 0), right = LLVMGetOperand(instruction, 1);
  LLVMPositionBuilderBefore(builder, instruction);
  if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem) {
    LLVMValueRef is_zero = LLVMBuildIsNull(builder, right, "");
    if (!LLVMIsNull(is_zero))
      LLVMBuildCall2(builder, LLVMGlobalGetValueType(check), check, &is_zero, 1, "");
  }
  /* Hash functions and generators count on a product with an odd constant to wrap around. Letting
   * all arithmetic wrap would slow every loop over an int. */
  if (opcode == LLVMMul && (is_odd_constant(left) || is_odd_constant(right))) {
    LLVMReplaceAllUsesWith(instruction, LLVMBuildMul(builder, left, right, ""));
    LLVMInstructionEraseFromParent(instruction);
  }
}

void tidy_expose_crashes(LLVMModuleRef module) {
  g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  LLVMValueRef trap = LLVMGetIntrinsicDeclaration(
      module, LLVMLookupIntrinsicID("llvm.trap", strlen("llvm.trap")), nullptr, 0);
  LLVMValueRef check = add_divisor_check(module, builder);
  FOR_EACH_FUNCTION (function, module) {
    FOR_EACH_BLOCK (block, function)
      FOR_EACH_INSTRUCTION (instruction, block)
        define_arithmetic(builder, check, instruction);
    if (!LLVMIsDeclaration(function))
      jit_add_attribute(function, JIT_WHOLE_FUNCTION, "null_pointer_is_valid");
    FOR_EACH_BLOCK (block, function)
      if (LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block))) {
        LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(block));
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(trap), trap, nullptr, 0, "");
      }
  }
}
