#include "front/native/hints.h"

#include "front/native/walk.h"

static bool is_helper(LLVMValueRef function) {
  FOR_EACH_USE (use, function) {
    LLVMValueRef call = LLVMIsAInstruction(LLVMGetUser(use));
    LLVMValueRef caller = call ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)) : function;
    if (caller != function && !g_str_has_prefix(symbol_of(caller), "main"))
      return true;
  }
  return false;
}

static bool is_number(LLVMValueRef value, uint64_t number) {
  return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
         LLVMConstIntGetZExtValue(value) == number;
}

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

/* The local variable that a value was just read from, or null. */
static LLVMValueRef variable_of(LLVMValueRef value) {
  value = LLVMIsACastInst(value) ? LLVMGetOperand(value, 0) : value;
  return LLVMIsALoadInst(value) ? LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) : nullptr;
}

static bool reads_parameter(LLVMValueRef value) {
  LLVMValueRef variable = variable_of(value);
  FOR_EACH_IN (LLVMUseRef, use, variable ? LLVMGetFirstUse(variable) : nullptr, LLVMGetNextUse)
    if (LLVMIsAStoreInst(LLVMGetUser(use)) && LLVMIsAArgument(LLVMGetOperand(LLVMGetUser(use), 0)))
      return true;
  return false;
}

/* The index in `parameter[index]`, or null. */
static LLVMValueRef subscript_of(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 2 &&
                 reads_parameter(LLVMGetOperand(value, 0))
             ? LLVMGetOperand(value, 1)
             : nullptr;
}

static bool is_subscript(LLVMValueRef variable) {
  FOR_EACH_USE (read, variable)
    FOR_EACH_USE (use, LLVMGetUser(read)) {
      LLVMValueRef user = LLVMGetUser(use);
      LLVMUseRef next = LLVMIsACastInst(user) ? LLVMGetFirstUse(user) : use;
      LLVMValueRef subscript = next ? subscript_of(LLVMGetUser(next)) : nullptr;
      if (subscript && variable_of(subscript) == variable)
        return true;
    }
  return false;
}

static void note_comparison(CodeHints *hints, LLVMValueRef comparison) {
  LLVMIntPredicate test = LLVMGetICmpPredicate(comparison);
  LLVMValueRef left = LLVMGetOperand(comparison, 0), right = LLVMGetOperand(comparison, 1);
  bool at_most = test == LLVMIntSLE || test == LLVMIntULE;
  bool parts_above = at_most || test == LLVMIntSGT || test == LLVMIntUGT;
  hints->counts_from_one |=
      at_most && reads_parameter(right) && variable_of(left) && is_subscript(variable_of(left));
  hints->excludes_end |= has_opcode(left, LLVMSub) && reads_parameter(LLVMGetOperand(left, 0)) &&
                         reads_parameter(LLVMGetOperand(left, 1)) &&
                         is_number(right, parts_above ? 1 : 2);
  hints->excludes_end |= has_opcode(left, LLVMAdd) && reads_parameter(LLVMGetOperand(left, 0)) &&
                         is_number(LLVMGetOperand(left, 1), 1) && reads_parameter(right) &&
                         !parts_above;
}

CodeHints hints_of(LLVMValueRef function) {
  CodeHints hints = {.is_helper = is_helper(function), .reach = jit_function_length(function)};
  bool uses_zero = false, uses_one = false;
  g_autoptr(GHashTable) callees = g_hash_table_new(nullptr, nullptr);
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block) {
      LLVMValueRef callee = callee_of(instruction), subscript = subscript_of(instruction);
      LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
      if (callee && g_hash_table_add(callees, callee))
        hints.reach += jit_function_length(callee);
      hints.prints |= calls_symbol(instruction, "printf") || calls_symbol(instruction, "put") ||
                      calls_symbol(instruction, "_ZNSolsE");
      hints.divides |=
          opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMAShr || opcode == LLVMLShr;
      uses_zero |= subscript && is_number(subscript, 0);
      uses_one |= subscript && is_number(subscript, 1);
      if (opcode == LLVMICmp)
        note_comparison(&hints, instruction);
    }
  hints.counts_from_one = !uses_zero && (hints.counts_from_one || uses_one);
  return hints;
}

static void add_declared_variables(GPtrArray *variables, LLVMValueRef instruction) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
  FOR_EACH_IN (LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord)
    if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare)
      g_ptr_array_add(variables,
                      LLVMMetadataAsValue(context, LLVMDbgVariableRecordGetVariable(record)));
}

/* Compilers declare the parameters first, and in order. */
const char **hints_parameter_names(Arena *arena, LLVMValueRef function, size_t count) {
  g_autoptr(GPtrArray) variables = g_ptr_array_new();
  FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
    add_declared_variables(variables, instruction);
  const char **names = ARENA_ARRAY(arena, const char *, count);
  for (size_t k = 0; k < count; k++) {
    unsigned length = 0;
    LLVMValueRef name = k < variables->len ? LLVMGetOperand(variables->pdata[k], 1) : nullptr;
    const char *text = name ? LLVMGetMDString(name, &length) : nullptr;
    names[k] = text ? arena_own(arena, g_ascii_strdown(text, length), g_free) : "";
  }
  return names;
}
