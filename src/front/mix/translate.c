#include "front/mix/translate.h"

#include "front/mix/burst.h"

static const unsigned char kernel_bitcode[] = {
#embed "front/mix/kernel.bc"
};

constexpr int SHORT_PROGRAM = 200; /* instructions */
static const char long_passes[] =
    "always-inline,function(sroa,early-cse,simplifycfg,instsimplify,simplifycfg,adce)";

static Value new_local(const Translator *t, size_t count, const char *name) {
  Value local = LLVMBuildAlloca(t->entry, LLVMArrayType(t->integer, (unsigned)count), name);
  for (size_t k = 0; k < count; k++)
    LLVMBuildStore(t->entry, constant(t, 0), element(t, t->entry, local, k));
  return local;
}

static Block new_exit(const Translator *t, const char *name, size_t exit, Value detail) {
  Block current = LLVMGetInsertBlock(t->builder), block = new_block(t, name);
  LLVMPositionBuilderAtEnd(t->builder, block);
  store(t, LLVMGetParam(t->function, DETAIL), 0, detail);
  LLVMBuildRet(t->builder, constant(t, (int64_t)exit));
  LLVMPositionBuilderAtEnd(t->builder, current);
  return block;
}

static void test_guard(const Translator *t, size_t s, size_t g) {
  const MixGuard *guard = g == MIX_NONE ? nullptr : &t->strategy->guards[g];
  if (!guard || guard->line != s)
    return;
  Value value = guarded_value(t, guard);
  require(t, passes_guard(t, g, value), new_exit(t, "outside", MIX_EXIT_FIRST_GUARD + g, value));
  if (!t->is_long)
    assume_guarded(t, value);
}

/* After a store into an instruction: a new address is followed, and anything else is not. */
static void follow_rewrite(const Translator *t, size_t s) {
  const MixLine *line = &t->flow->lines[s];
  Value word = CALL(t, "load", t->cells, t->byte, address_of(t, s));
  if (t->words[line->rewrites])
    store(t, t->words[line->rewrites], 0, word);
  if (line->instruction.field % 8 <= MIX_ADDRESS_FIELD)
    return;
  int64_t shape = mix_shape(t->flow->program->byte, t->flow->reference->words[line->rewrites]);
  require(t, equal(t, CALL(t, "shape", t->byte, word), constant(t, shape)), t->give_up);
}

static void execute(const Translator *t, size_t s) {
  const MixLine *line = &t->flow->lines[s];
  MixInstruction instruction = line->instruction;
  int64_t byte = t->flow->program->byte;
  test_guard(t, s, t->strategy->lines[s].guard);
  test_guard(t, s, t->strategy->lines[s].move_guard);
  /* LLVM cannot tell that an index register fits two bytes, and would test it as an address. */
  if (line->effect == MIX_COMPUTES && instruction.index && !instruction.address && !line->patched &&
      !line->address_varies)
    CALL(t, "assume_within", index_register(t, instruction.index), constant(t, byte * byte - 1));
  require(t, perform(t, s, nullptr), t->give_up);
  if (line->rewrites != MIX_NONE)
    follow_rewrite(t, s);
}

/* An edge that leads back also answers for the bounded loops within its span. */
static void test_limit(const Translator *t, size_t e) {
  const MixEdge *back = mix_edge(t->flow, e);
  for (size_t other = 0; other < t->flow->edges->len; other++) {
    const MixEdgePlan *plan = &t->strategy->edges[other];
    const MixEdge *edge = mix_edge(t->flow, other);
    if (other != e && !(plan->bounded && edge->from >= back->to && edge->to <= back->from))
      continue;
    Value rounds = LLVMBuildUDiv(invariant(t), LLVMGetParam(t->function, STEP_LIMIT),
                                 constant(t, (int64_t)plan->cycle_length), "");
    Value allowed = LLVMBuildAdd(invariant(t), rounds, constant(t, 1), "");
    require(t,
            LLVMBuildICmp(t->builder, LLVMIntULE, load(t, t->counters, plan->counter), allowed, ""),
            new_exit(t, "endless", MIX_EXIT_ENDLESS, constant(t, (int64_t)edge->from)));
  }
}

/* Workers are forked, so an address is the same in all. */
static Value pointer(const Translator *t, uintptr_t address) {
  return LLVMConstIntToPtr(constant(t, (int64_t)address), LLVMPointerTypeInContext(t->context, 0));
}

static void operate(const Translator *t, size_t s) {
  MixInstruction instruction = t->flow->lines[s].instruction;
  Value arguments[] = {LLVMGetParam(t->function, MACHINE),
                       t->cells,
                       constant(t, instruction.code),
                       constant(t, instruction.field),
                       indexed_address(t, s),
                       load(t, t->registers, SLOT(MixRegisters, x))};
  LLVMTypeRef types[G_N_ELEMENTS(arguments)];
  for (size_t k = 0; k < G_N_ELEMENTS(arguments); k++)
    types[k] = LLVMTypeOf(arguments[k]);
  Value done = LLVMBuildCall2(
      t->builder, LLVMFunctionType(t->integer, types, G_N_ELEMENTS(types), false),
      pointer(t, (uintptr_t)mix_machine_operate), arguments, G_N_ELEMENTS(arguments), "");
  require(t, equal(t, done, constant(t, true)), t->give_up);
}

static void trace(const Translator *t, size_t s) {
  uint8_t letter = mix_letter(t->flow, s);
  if (!letter)
    return;
  LLVMTypeRef byte = LLVMInt8TypeInContext(t->context);
  Value length = load(t, t->traced, 0);
  Value letters = pointer(t, (uintptr_t)t->flow->word->letters);
  LLVMBuildStore(t->builder, LLVMConstInt(byte, letter, false),
                 LLVMBuildGEP2(t->builder, byte, letters, &length, 1, ""));
  store(t, t->traced, 0, LLVMBuildNUWAdd(t->builder, length, constant(t, 1), ""));
}

static void pass_on_piece(const Translator *t) {
  Value length = load(t, t->traced, 0), word = pointer(t, (uintptr_t)t->flow->word);
  Block full = new_block(t, "piece");
  require(t, LLVMBuildICmp(t->builder, LLVMIntULE, length, constant(t, WORD_PIECE), ""), full);
  Block next = LLVMGetInsertBlock(t->builder);
  LLVMPositionBuilderAtEnd(t->builder, full);
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(t->context),
                                      (LLVMTypeRef[]){LLVMTypeOf(word), t->integer}, 2, false);
  LLVMBuildCall2(t->builder, type, pointer(t, (uintptr_t)word_pass_on), (Value[]){word, length}, 2,
                 "");
  store(t, t->traced, 0, constant(t, 0));
  LLVMBuildBr(t->builder, next);
  LLVMPositionBuilderAtEnd(t->builder, next);
}

/* Between two edges that lead back, each line adds a letter at most, which the slack holds. */
static void test_word(const Translator *t) {
  if (t->flow->word && t->flow->word->read_piece)
    pass_on_piece(t);
  else if (t->flow->word)
    require(
        t,
        LLVMBuildICmp(t->builder, LLVMIntULE, load(t, t->traced, 0), constant(t, WORD_LIMIT), ""),
        new_exit(t, "long_word", MIX_EXIT_LONG_WORD, constant(t, 0)));
}

static void follow_edge(const Translator *t, size_t e) {
  if (e == MIX_NONE) {
    LLVMBuildBr(t->builder, t->give_up);
    return;
  }
  count_edge(t, e, 1);
  if (t->strategy->edges[e].cycle_length && !t->strategy->edges[e].bounded)
    test_limit(t, e);
  if (t->strategy->edges[e].cycle_length)
    test_word(t);
  if (t->strategy->edges[e].cycle_length && !t->is_long && !t->flow->word)
    mix_add_bursts(t, e);
  LLVMBuildBr(t->builder, t->blocks[mix_edge(t->flow, e)->to]);
}

static void follow_edge_if(const Translator *t, Value condition, size_t e) {
  Block yes = new_block(t, ""), no = new_block(t, "");
  LLVMBuildCondBr(t->builder, condition, yes, no);
  LLVMPositionBuilderAtEnd(t->builder, yes);
  follow_edge(t, e);
  LLVMPositionBuilderAtEnd(t->builder, no);
}

static void follow_jump(const Translator *t, size_t s) {
  const MixFlow *flow = t->flow;
  if (!flow->lines[s].computed) {
    follow_edge(t, edge_to(t, s, flow->lines[s].target, true));
    return;
  }
  Value address = indexed_address(t, s);
  for (size_t e = flow->first[s]; e < flow->first[s + 1]; e++) {
    const MixEdge *edge = mix_edge(flow, e);
    if (!edge->taken || !t->strategy->edges[e].compiled ||
        (edge->to == mix_exit(flow->program) && flow->program->must_halt))
      continue;
    Value location = edge->to == mix_exit(flow->program)
                         ? LLVMBuildAdd(t->builder, location_of(t, flow->program->last_instruction),
                                        constant(t, 1), "")
                         : location_of(t, edge->to);
    follow_edge_if(t, equal(t, address, location), e);
  }
  follow_edge(t, MIX_NONE);
}

static void translate_jump(const Translator *t, size_t s) {
  const MixLine *line = &t->flow->lines[s];
  Value is_passed = goes_on(t, s);
  if (line->effect == MIX_BRANCHES)
    follow_edge_if(t, is_passed, edge_to(t, s, line->next, false));
  follow_jump(t, s);
}

static void translate_line(const Translator *t, size_t s) {
  const MixLine *line = &t->flow->lines[s];
  LLVMPositionBuilderAtEnd(t->builder, t->blocks[s]);
  trace(t, s);
  switch (line->effect) {
  case MIX_INVALID:
    follow_edge(t, MIX_NONE);
    break;
  case MIX_HALTS:
    follow_edge(t, edge_to(t, s, mix_exit(t->flow->program), false));
    break;
  case MIX_JUMPS:
  case MIX_BRANCHES:
    translate_jump(t, s);
    break;
  case MIX_INPUTS:
  case MIX_OUTPUTS:
  case MIX_CONTROLS:
    operate(t, s);
    follow_edge(t, edge_to(t, s, line->next, false));
    break;
  case MIX_COMPUTES:
  case MIX_READS:
  case MIX_WRITES:
  case MIX_MOVES:
    execute(t, s);
    follow_edge(t, edge_to(t, s, line->next, false));
    break;
  }
}

static void finish(const Translator *t, bool keep_registers) {
  LLVMPositionBuilderAtEnd(t->builder, t->blocks[mix_exit(t->flow->program)]);
  test_word(t);
  store(t, LLVMGetParam(t->function, DETAIL), 0, load(t, t->traced, 0));
  for (size_t k = 0; !t->is_long && k < t->strategy->counter_count; k++)
    store(t, LLVMGetParam(t->function, COUNTERS), k, load(t, t->counters, k));
  for (size_t k = 0; keep_registers && k < REGISTER_SLOTS; k++)
    store(t, LLVMGetParam(t->function, REGISTERS), k, load(t, t->registers, k));
  LLVMBuildRet(t->builder, constant(t, MIX_EXIT_DONE));
  LLVMPositionBuilderAtEnd(t->builder, t->give_up);
  LLVMBuildRet(t->builder, constant(t, MIX_EXIT_GAVE_UP));
  LLVMBuildBr(t->entry, t->blocks[t->flow->reference->start]);
}

static void declare_function(Translator *t) {
  static const char *const names[PARAMETER_COUNT] = {
      "cells", "lines", "guards", "counters", "registers", "detail", "step_limit", "n", "machine"};
  for (Value kernel = LLVMGetFirstFunction(t->module); kernel; kernel = LLVMGetNextFunction(kernel))
    if (!LLVMIsDeclaration(kernel) && !jit_get_attribute(kernel, JIT_WHOLE_FUNCTION, "noinline")) {
      LLVMSetLinkage(kernel, LLVMInternalLinkage);
      jit_add_attribute(kernel, JIT_WHOLE_FUNCTION, "alwaysinline");
    }
  LLVMTypeRef types[PARAMETER_COUNT];
  for (unsigned k = 0; k < PARAMETER_COUNT; k++)
    types[k] = k == STEP_LIMIT || k == SIZE ? t->integer : LLVMPointerTypeInContext(t->context, 0);
  t->function = LLVMAddFunction(t->module, MIX_FUNCTION_NAME,
                                LLVMFunctionType(t->integer, types, PARAMETER_COUNT, false));
  jit_add_attribute(t->function, JIT_WHOLE_FUNCTION, "nounwind");
  for (unsigned k = 0; k < PARAMETER_COUNT; k++) {
    LLVMSetValueName2(LLVMGetParam(t->function, k), names[k], strlen(names[k]));
    if (k < STEP_LIMIT)
      jit_add_attribute(t->function, k + 1, "noalias");
  }
}

static void start(Translator *t, Arena *scratch) {
  const MixProgram *program = t->flow->program;
  LLVMPositionBuilderAtEnd(t->entry, new_block(t, "entry"));
  LLVMPositionBuilderAtEnd(t->builder, LLVMGetInsertBlock(t->entry));
  t->cells = LLVMGetParam(t->function, CELLS);
  t->byte = constant(t, program->byte);
  t->registers = new_local(t, REGISTER_SLOTS, "r");
  t->counters = t->is_long ? LLVMGetParam(t->function, COUNTERS)
                           : new_local(t, t->strategy->counter_count, "count");
  t->traced = new_local(t, 1, "traced");
  t->words = ARENA_ARRAY(scratch, Value, program->statement_count);
  t->blocks = ARENA_ARRAY(scratch, Block, program->statement_count);
  for (size_t s = 0; s < program->statement_count; s++) {
    if (program->statements[s].directive == MIX_INSTRUCTION)
      t->blocks[s] = new_block(t, arena_format(scratch, "line%zu", program->statements[s].line));
    if (t->flow->lines[s].patched) {
      t->words[s] = new_local(t, 1, "word");
      LLVMBuildStore(t->entry, line_input(t, s, SLOT(MixLineInput, word)), t->words[s]);
    }
  }
  t->blocks[mix_exit(program)] = new_block(t, "done");
  t->give_up = new_block(t, "give_up");
}

LLVMModuleRef mix_translate(Jit *jit, const MixStrategy *strategy, bool keep_registers) {
  LLVMContextRef context = jit_context(jit);
  LLVMModuleRef module = jit_read_module(jit, "kernel", kernel_bitcode, sizeof kernel_bitcode);
  if (!module)
    return nullptr;
  g_autoptr(Arena) scratch = arena_new();
  Translator translator = {.strategy = strategy,
                           .flow = strategy->flow,
                           .context = context,
                           .module = module,
                           .builder = LLVMCreateBuilderInContext(context),
                           .entry = LLVMCreateBuilderInContext(context),
                           .is_long =
                               mix_instruction_count(strategy->flow->program) > SHORT_PROGRAM,
                           .integer = LLVMInt64TypeInContext(context)};
  declare_function(&translator);
  start(&translator, scratch);
  for (size_t s = 0; s < mix_exit(strategy->flow->program); s++)
    if (translator.blocks[s])
      translate_line(&translator, s);
  finish(&translator, keep_registers);
  LLVMDisposeBuilder(translator.builder);
  LLVMDisposeBuilder(translator.entry);
  if (jit_optimize(jit, module, translator.is_long ? long_passes : "always-inline,default<O2>"))
    return module;
  LLVMDisposeModule(module);
  return nullptr;
}
