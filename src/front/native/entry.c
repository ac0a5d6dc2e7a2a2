#include "front/native/entry.h"

#include "front/native/guess.h"
#include "front/native/walk.h"

typedef struct {
  Entries *entries;
  LLVMModuleRef module;
  LLVMContextRef context;
  const Catalog *catalog;
  const IrOptions *options;
  Diagnostics *diagnostics;
  LLVMBuilderRef instructions;
  Phase phase;
  LLVMValueRef slots;
} EntryBuilder;

const char *entry_symbol(Phase phase) {
  static const char *const symbols[PHASE_COUNT] = {[PHASE_CONSTRUCT] = "mla.construct",
                                                   [PHASE_PREPARE] = "mla.prepare",
                                                   [PHASE_SETUP] = "mla.setup",
                                                   [PHASE_RUN] = "mla.run"};
  return symbols[phase];
}

static bool can_resolve(const Catalog *catalog, const Node *call) {
  g_autoptr(Arena) scratch = arena_new();
  LLVMValueRef function = catalog_find(catalog, call->text, call->children.count, NO_SPAN,
                                       diagnostics_new(scratch, nullptr));
  if (!function || LLVMIsDeclaration(function))
    return false;
  Signature signature = function_signature(scratch, function);
  for (size_t k = 0; k < MIN(signature.count, call->children.count); k++) {
    const Node *argument = call->children.items[k];
    if (signature.parameters[k].kind == PARAMETER_FUNCTION && argument->kind == NODE_NAME &&
        !catalog_has(catalog, argument->text))
      return false;
  }
  return true;
}

bool entries_can_resolve(const Catalog *catalog, const IrOptions *options) {
  bool resolves = true;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    for (size_t k = 0; k < options->calls[phase].count; k++)
      resolves = resolves && can_resolve(catalog, options->calls[phase].items[k]);
  if (options->calls[PHASE_RUN].count == 0)
    resolves = guess_run(catalog).is_clear;
  return resolves;
}

static void begin(EntryBuilder *builder, Phase phase) {
  LLVMTypeRef pointer = LLVMPointerTypeInContext(builder->context, 0);
  LLVMValueRef function = LLVMAddFunction(
      builder->module, entry_symbol(phase),
      LLVMFunctionType(LLVMVoidTypeInContext(builder->context), &pointer, 1, false));
  LLVMPositionBuilderAtEnd(builder->instructions,
                           LLVMAppendBasicBlockInContext(builder->context, function, ""));
  builder->phase = phase;
  builder->slots = LLVMGetParam(function, 0);
}

static LLVMValueRef build_call(const EntryBuilder *builder, LLVMValueRef function,
                               LLVMValueRef *arguments, size_t count) {
  LLVMValueRef call = LLVMBuildCall2(builder->instructions, LLVMGlobalGetValueType(function),
                                     function, arguments, (unsigned)count, "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
  return call;
}

static gint by_priority(gconstpointer a, gconstpointer b) {
  uint64_t first = LLVMConstIntGetZExtValue(LLVMGetOperand(*(const LLVMValueRef *)a, 0));
  uint64_t second = LLVMConstIntGetZExtValue(LLVMGetOperand(*(const LLVMValueRef *)b, 0));
  return (first > second) - (first < second);
}

static void add_constructors(EntryBuilder *builder) {
  LLVMValueRef list = LLVMGetNamedGlobal(builder->module, "llvm.global_ctors");
  LLVMValueRef items = list ? LLVMGetInitializer(list) : nullptr;
  g_autoptr(GPtrArray) constructors = g_ptr_array_new();
  for (int k = 0; items && k < LLVMGetNumOperands(items); k++) {
    LLVMValueRef item = LLVMGetOperand(items, (unsigned)k);
    if (LLVMIsAConstantStruct(item) && LLVMIsAFunction(LLVMGetOperand(item, 1)))
      g_ptr_array_add(constructors, item);
  }
  if (constructors->len == 0)
    return;
  g_ptr_array_sort(constructors, by_priority);
  begin(builder, PHASE_CONSTRUCT);
  for (guint k = 0; k < constructors->len; k++) {
    LLVMValueRef function = LLVMGetOperand(constructors->pdata[k], 1);
    LLVMValueRef *zeros =
        ARENA_ARRAY(builder->catalog->arena, LLVMValueRef, LLVMCountParams(function));
    for (unsigned at = 0; at < LLVMCountParams(function); at++)
      zeros[at] = LLVMConstNull(LLVMTypeOf(LLVMGetParam(function, at)));
    build_call(builder, function, zeros, LLVMCountParams(function));
  }
  LLVMBuildRetVoid(builder->instructions);
}

/* Calls that name the same sequence share its array, so that each sees what the last one left. */
static size_t slot_for(const EntryBuilder *builder, const Node *node, HostArgument use) {
  Entries *entries = builder->entries;
  for (size_t k = 0; use.is_array && node->kind == NODE_NAME && k < entries->value_count; k++) {
    IrValue earlier = entries->values[k];
    if (!earlier.use.is_array || earlier.use.for_prepare != use.for_prepare ||
        earlier.node->kind != NODE_NAME || !g_str_equal(earlier.node->text, node->text))
      continue;
    if (earlier.use.element.size != use.element.size ||
        (earlier.use.element.kind >= ELEMENT_REAL || use.element.kind >= ELEMENT_REAL) >
            (earlier.use.element.kind == use.element.kind))
      diagnose_error(builder->diagnostics, node->span,
                     "'%s' is one array, but here it is of '%s' and earlier of '%s'", node->text,
                     element_name(use.element), element_name(earlier.use.element));
    return k;
  }
  *ARENA_PUSH(builder->catalog->arena, entries->values, entries->value_count) =
      (IrValue){node, use};
  return entries->value_count - 1;
}

static LLVMValueRef load_value(const EntryBuilder *builder, const Node *node, Parameter parameter,
                               LLVMTypeRef type) {
  bool is_array = parameter.kind != PARAMETER_NUMBER;
  Element element =
      parameter.kind == PARAMETER_POINTER ? builder->options->element : parameter.element;
  if (element.kind == ELEMENT_UNKNOWN) {
    diagnose_error(builder->diagnostics, node->span,
                   "the code does not tell what this parameter points to; say so in the program, "
                   "as in: element = \"int\"");
    return nullptr;
  }
  size_t slot =
      slot_for(builder, node,
               (HostArgument){element, is_array, builder->phase == PHASE_PREPARE, node->span});
  if (is_array && builder->phase == PHASE_RUN && builder->entries->checked == NO_INDEX)
    builder->entries->checked = slot;
  LLVMValueRef offset =
      LLVMConstInt(LLVMInt64TypeInContext(builder->context), slot * sizeof(ArgumentSlot), false);
  return LLVMBuildLoad2(builder->instructions, type,
                        LLVMBuildGEP2(builder->instructions,
                                      LLVMInt8TypeInContext(builder->context), builder->slots,
                                      &offset, 1, ""),
                        "");
}

static LLVMValueRef build_argument(const EntryBuilder *builder, const Node *node,
                                   Parameter parameter, LLVMTypeRef type) {
  bool is_name = node->kind == NODE_NAME;
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
      (is_name ? g_str_equal(node->text, "NULL")
               : node->kind == NODE_NUMBER && g_str_equal(node->text, "0")))
    return LLVMConstNull(type);
  if (is_name &&
      (parameter.kind == PARAMETER_FUNCTION ||
       (parameter.kind == PARAMETER_POINTER && catalog_has(builder->catalog, node->text))))
    return catalog_find(builder->catalog, node->text, ANY_ARITY, node->span, builder->diagnostics);
  if (node->kind == NODE_TEXT &&
      (parameter.kind == PARAMETER_POINTER ||
       (parameter.kind == PARAMETER_ARRAY && parameter.element.size == 1))) {
    LLVMValueRef text = LLVMBuildGlobalString(builder->instructions, node->text, "");
    LLVMSetGlobalConstant(text, false);
    return text;
  }
  if (parameter.kind != PARAMETER_UNFIT && parameter.kind != PARAMETER_FUNCTION)
    return load_value(builder, node, parameter, type);
  diagnose_error(builder->diagnostics, node->span, "%s",
                 parameter.kind == PARAMETER_FUNCTION
                     ? "this parameter takes the name of one of the program's functions"
                     : "this parameter is no number, array of numbers or string; add a function "
                       "that builds it from such, and call that");
  return nullptr;
}

/* A volatile store keeps the optimiser from dropping the work that only the result needs. */
static void keep_result(const EntryBuilder *builder, LLVMValueRef result) {
  if (LLVMGetTypeKind(LLVMTypeOf(result)) != LLVMVoidTypeKind)
    LLVMSetVolatile(LLVMBuildStore(builder->instructions, result,
                                   LLVMBuildAlloca(builder->instructions, LLVMTypeOf(result), "")),
                    true);
}

static void add_call(const EntryBuilder *builder, const Node *call) {
  const Catalog *catalog = builder->catalog;
  size_t count = call->children.count;
  LLVMValueRef function =
      catalog_find(catalog, call->text, count, call->span, builder->diagnostics);
  if (!function)
    return;
  Signature signature = function_signature(catalog->arena, function);
  if (signature.count != count) {
    diagnose_error(builder->diagnostics, call->span,
                   "this call has %zu argument%s, but the function is %s", count,
                   count == 1 ? "" : "s", catalog_describe(catalog, function));
    return;
  }
  unsigned first = signature.result_room != nullptr;
  LLVMValueRef *arguments = ARENA_ARRAY(catalog->arena, LLVMValueRef, first + count);
  if (first)
    arguments[0] = LLVMBuildAlloca(builder->instructions, signature.result_room, "");
  for (unsigned k = 0; k < count; k++) {
    LLVMTypeRef type = first + count == LLVMCountParams(function)
                           ? LLVMTypeOf(LLVMGetParam(function, first + k))
                           : LLVMVoidTypeInContext(builder->context);
    arguments[first + k] =
        build_argument(builder, call->children.items[k], signature.parameters[k], type);
    if (!arguments[first + k])
      return;
  }
  keep_result(builder, build_call(builder, function, arguments, first + count));
}

static Nodes guess_calls(const EntryBuilder *builder) {
  Arena *arena = builder->catalog->arena;
  IrGuesses guesses = guess_run(builder->catalog);
  const char *call = guesses.count ? guesses.items->call : "sort(keys, n)";
  /* A function named `run` was written for mla, and knows where the keys start. */
  bool doubts_origin = guesses.count && guesses.items->counts_from_one &&
                       builder->options->origin == 0 && !g_str_equal(guesses.items->name, "run");
  if (guesses.is_clear && !doubts_origin)
    return syntax_parse_list(arena, source_new(arena, "(default run)", call), builder->diagnostics);
  diagnose_error(builder->diagnostics, builder->options->declaration,
                 "say in a spec which function to run, as in: program NAME = \"FILE\" { run = %s }",
                 call);
  if (doubts_origin)
    diagnose_note(builder->diagnostics, NO_SPAN,
                  "its keys seem to be a[1..n]; if so, add: origin = 1");
  diagnose_note(builder->diagnostics, NO_SPAN, "'mla new FILE' drafts such a spec");
  catalog_note_functions(builder->catalog, builder->diagnostics);
  return (Nodes){};
}

bool entries_add(Entries *entries, LLVMModuleRef module, const Catalog *catalog,
                 const IrOptions *options, Diagnostics *diagnostics) {
  size_t errors = diagnostics->error_count;
  LLVMContextRef context = LLVMGetModuleContext(module);
  g_auto(LLVMBuilderRef) instructions = LLVMCreateBuilderInContext(context);
  *entries = (Entries){.checked = NO_INDEX};
  EntryBuilder builder = {entries,     module,       context, catalog, options,
                          diagnostics, instructions, 0,       nullptr};
  add_constructors(&builder);
  for (Phase phase = PHASE_PREPARE; phase < PHASE_COUNT; phase++) {
    Nodes calls = options->calls[phase];
    if (calls.count == 0 && phase == PHASE_RUN)
      calls = guess_calls(&builder);
    if (calls.count == 0)
      continue;
    begin(&builder, phase);
    for (size_t k = 0; k < calls.count; k++)
      add_call(&builder, calls.items[k]);
    LLVMBuildRetVoid(instructions);
  }
  if (options->check.source && entries->checked == NO_INDEX && diagnostics->error_count == errors)
    diagnose_error(diagnostics, options->check, "'run' is handed no array that could be checked");
  return diagnostics->error_count == errors;
}
