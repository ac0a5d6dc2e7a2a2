#include "front/native/ir.h"

#include "front/jit/inlining.h"
#include "front/native/clang.h"
#include "front/native/counters.h"
#include "front/native/entry.h"
#include "front/native/guess.h"
#include "front/native/host/hooks.h"
#include "front/native/imports.h"
#include "front/native/ranges.h"
#include "front/native/tidy.h"
#include "grammar/deduce.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

constexpr int INSTRUCTION_LIMIT = 2000000;
constexpr int FUNCTION_LIMIT = 20000;
/* Compiled code reaches its globals by offsets of 32 bits. */
constexpr int GLOBAL_BYTE_LIMIT = 1 << 30;

static const char globals_symbol[] = "mla.globals";

typedef struct {
  Subject base;
  Arena *arena;
  const IrOptions *options;
  const CompilerFlags *flags;
  Jit *jit;
  LLVMModuleRef module; /* until the JIT takes it */
  Entries entries;
  size_t argument_count; /* the values, less the keys for mla_draw */
  bool catches;
  Counters counters;
  const Deduction *deduction;
  bool optimized;
  const uint64_t *counted;
  Host *host;
} IrSubject;

static void release_module(void *subject) {
  g_clear_pointer(&((IrSubject *)subject)->module, LLVMDisposeModule);
}

/* Unused functions are compiled only if one of them may be wanted. */
static bool open_program(IrSubject *subject, Catalog *catalog, Diagnostics *diagnostics) {
  Arena *arena = subject->arena;
  const IrOptions *options = subject->options;
  subject->jit = jit_new(arena, diagnostics, options->declaration);
  arena_own(arena, subject, release_module);
  for (int keeps_unused = 0; subject->jit && keeps_unused <= 1; keeps_unused++) {
    release_module(subject);
    subject->module =
        clang_compile(arena, subject->jit, options, subject->flags, keeps_unused, diagnostics);
    if (!subject->module)
      break;
    *catalog = catalog_new(arena, subject->module);
    if (entries_can_resolve(catalog, options))
      break;
  }
  return subject->module != nullptr;
}

static uint64_t bytes_of(LLVMValueRef global) {
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(global)),
                           LLVMGlobalGetValueType(global));
}

static bool check_size(const IrSubject *subject, Diagnostics *diagnostics) {
  size_t functions = 0, instructions = 0;
  double bytes = 0;
  FOR_EACH_FUNCTION (function, subject->module) {
    functions++;
    instructions += jit_function_length(function);
  }
  FOR_EACH_GLOBAL (global, subject->module)
    bytes += LLVMIsDeclaration(global) ? 0 : (double)bytes_of(global);
  if (bytes > (double)GLOBAL_BYTE_LIMIT)
    diagnose_error(diagnostics, subject->options->declaration,
                   "a program's global variables may take 1 GB at most; use malloc for more");
  else if (functions > FUNCTION_LIMIT || instructions > INSTRUCTION_LIMIT)
    diagnose_error(
        diagnostics, subject->options->declaration,
        "a program may reach %d functions and %d instructions at most, but this has %zu and %zu",
        FUNCTION_LIMIT, INSTRUCTION_LIMIT, functions, instructions);
  else
    return true;
  return false;
}

static const char *compiler_of(Arena *arena, LLVMModuleRef module) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.ident"), length = 0;
  LLVMValueRef *names = ARENA_ARRAY(arena, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, "llvm.ident", names);
  const char *text = count ? LLVMGetMDString(LLVMGetOperand(names[0], 0), &length) : nullptr;
  return text ? arena_format(arena, "%.*s", (int)length, text) : "an unnamed compiler";
}

static const char *digest_of(Arena *arena, LLVMModuleRef module) {
  LLVMMemoryBufferRef code = LLVMWriteBitcodeToMemoryBuffer(module);
  char *digest = g_compute_checksum_for_data(
      G_CHECKSUM_SHA256, (const guchar *)LLVMGetBufferStart(code), LLVMGetBufferSize(code));
  LLVMDisposeMemoryBuffer(code);
  return arena_own(arena, digest, g_free);
}

static bool add_counters(IrSubject *subject, RangeParsers *parsers, Diagnostics *diagnostics) {
  Arena *arena = subject->arena;
  g_autoptr(Arena) scratch = arena_new();
  const Flow *flow =
      flow_new(scratch, LLVMGetNamedFunction(subject->module, entry_symbol(PHASE_RUN)));
  FlowRules rules = rules_of_flow(arena, flow, subject->options);
  if (!ranges_finish(parsers, rules.grammar, diagnostics))
    return false;
  rules.grammar->compiler = compiler_of(arena, subject->module);
  const Kirchhoff *kirchhoff = kirchhoff_new(scratch, rules.grammar);
  if (kirchhoff->bound_count == 0) {
    diagnose_fault(diagnostics,
                   &(Fault){.status = STATUS_FAULT,
                            .span = subject->options->declaration,
                            .message = "this program cannot return: every path through it loops "
                                       "or recurses for ever, aborts or exits"});
    return false;
  }
  LLVMStripModuleDebugInfo(subject->module);
  subject->base.digest = digest_of(arena, subject->module);
  subject->counters = counters_insert(arena, flow, &rules, kirchhoff);
  subject->deduction =
      deduction_new(arena, kirchhoff, subject->counters.rules, subject->counters.count);
  subject->catches = flow->calls.catches;
  subject->base.grammar = rules.grammar;
  subject->base.summary =
      arena_format(arena, "LLVM IR from %s, %zu functions, %zu counters", rules.grammar->compiler,
                   flow->calls.count - 1, subject->counters.count - METER_COUNT);
  return true;
}

static bool optimize(IrSubject *subject) {
  if (subject->optimized)
    return true;
  subject->optimized = true;
  tidy_expose_crashes(subject->module);
  inlining_bound(subject->module);
  return imports_bind_hooks(subject->jit, subject->module) &&
         jit_optimize(subject->jit, subject->module, "default<O2>");
}

/* A run may leave one of C++'s standard streams with another format, state or buffer. */
static bool must_be_restored(LLVMValueRef global) {
  if (LLVMIsDeclaration(global))
    return LLVMTypeIsSized(LLVMGlobalGetValueType(global)) &&
           g_regex_match_simple("^_ZSt\\dw?c(in|out|err|log)$", symbol_of(global), 0, 0);
  return !LLVMIsGlobalConstant(global) && !g_str_equal(symbol_of(global), COUNTERS_SYMBOL);
}

/* Only now, so that the optimiser did not have to assume that their addresses are known. */
static size_t list_globals(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  g_autoptr(GPtrArray) fields = g_ptr_array_new();
  FOR_EACH_GLOBAL (global, module) {
    if (!must_be_restored(global))
      continue;
    g_ptr_array_add(fields, global);
    g_ptr_array_add(fields, LLVMConstInt(word, bytes_of(global), false));
  }
  size_t count = fields->len / 2;
  g_ptr_array_add(fields, LLVMConstNull(word));
  LLVMValueRef list =
      LLVMConstStructInContext(context, (LLVMValueRef *)fields->pdata, fields->len, false);
  LLVMSetInitializer(LLVMAddGlobal(module, LLVMTypeOf(list), globals_symbol), list);
  return count;
}

static bool load_program(IrSubject *subject, HostProgram *program) {
  program->global_count = list_globals(subject->module);
  bool has_phase[PHASE_COUNT];
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    has_phase[phase] = LLVMGetNamedFunction(subject->module, entry_symbol(phase)) != nullptr;
  if (!jit_add_module(subject->jit, g_steal_pointer(&subject->module)))
    return false;
  program->globals = jit_lookup_data(subject->jit, globals_symbol);
  if (!program->globals)
    return false;
  subject->counted = program->counters = jit_lookup_data(subject->jit, COUNTERS_SYMBOL);
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    if (has_phase[phase])
      program->phases[phase] =
          (void (*)(ArgumentSlot *slots))jit_lookup(subject->jit, entry_symbol(phase));
  return true;
}

static bool compile(Subject *base, Diagnostics *diagnostics) {
  IrSubject *subject = (IrSubject *)base;
  const IrOptions *options = subject->options;
  if (subject->host)
    return true;
  HostArgument *arguments = ARENA_ARRAY(subject->arena, HostArgument, subject->argument_count);
  for (size_t k = 0; k < subject->argument_count; k++)
    arguments[k] = subject->entries.values[k].use;
  HostProgram program = {.counter_count = subject->counters.count,
                         .arguments = arguments,
                         .argument_count = subject->argument_count,
                         .origin = options->origin,
                         .memory_limit = options->memory_limit,
                         .check = options->check,
                         .checked = subject->entries.checked,
                         .catches = subject->catches,
                         .word = base->word};
  if (!flags_load_libraries(subject->flags, options->flags_span, diagnostics) ||
      !imports_check_defined(subject->module, options->declaration, diagnostics) ||
      !optimize(subject) || !load_program(subject, &program))
    return false;
  subject->host = host_new(subject->arena, &program);
  if (!subject->host)
    diagnose_error(diagnostics, options->declaration,
                   "cannot reserve %zu MB for this program; lower its 'memory'",
                   options->memory_limit >> 20);
  return subject->host != nullptr;
}

static RunOutcome run(Subject *base, const Run *run, uint64_t *counts, Fault *fault) {
  const IrSubject *subject = (IrSubject *)base;
  if (!host_run(subject->host, run, fault))
    return RUN_FAULTED;
  if (deduction_apply(subject->deduction, subject->counted, counts))
    return RUN_DONE;
  fault_set(fault, STATUS_FAULT, NO_SPAN,
            "the counts of this run do not add up: the program must have undefined behaviour, such "
            "as a write outside an array or a signed overflow");
  return RUN_FAULTED;
}

static bool emit_llvm(Subject *base, FILE *out, Diagnostics *diagnostics [[maybe_unused]]) {
  IrSubject *subject = (IrSubject *)base;
  if (!optimize(subject))
    return false;
  jit_print(subject->module, out);
  return true;
}

static const SubjectMethods methods = {.compile = compile, .run = run, .emit_llvm = emit_llvm};

static void ask_for_drawn_keys(IrSubject *subject) {
  subject->argument_count = subject->entries.value_count;
  if (!LLVMGetNamedFunction(subject->module, "mla_draw_keys"))
    return;
  subject->base.draws = true;
  Node *keys = ARENA_NEW(subject->arena, Node);
  *keys = (Node){.kind = NODE_NAME, .span = subject->options->declaration, .text = "keys"};
  *ARENA_PUSH(subject->arena, subject->entries.values, subject->entries.value_count) =
      (IrValue){keys, {.is_array = true}};
}

Subject *ir_subject_new(Arena *arena, const IrOptions *options, Diagnostics *diagnostics) {
  IrSubject *subject = ARENA_NEW(arena, IrSubject);
  *subject = (IrSubject){.base.methods = &methods,
                         .arena = arena,
                         .options = options,
                         .flags = flags_parse(arena, options, diagnostics)};
  if (!subject->flags)
    return nullptr;
  g_autoptr(Arena) scratch = arena_new();
  RangeParsers *parsers = ranges_start(scratch, options, subject->flags);
  Catalog catalog;
  Span place = options->declaration;
  if (!open_program(subject, &catalog, diagnostics) ||
      !entries_add(&subject->entries, subject->module, &catalog, options, diagnostics) ||
      !tidy_module(subject->jit, subject->module) || !check_size(subject, diagnostics) ||
      !imports_check_countable(subject->module, place, diagnostics) ||
      (!subject->flags->libraries->len &&
       !imports_check_defined(subject->module, place, diagnostics)) ||
      !add_counters(subject, parsers, diagnostics))
    return nullptr;
  subject->base.has_chance = imports_have_chance(subject->module);
  subject->base.emits = LLVMGetNamedFunction(subject->module, EMIT_SYMBOL) != nullptr;
  ask_for_drawn_keys(subject);
  return &subject->base;
}

const IrValue *ir_subject_values(const Subject *subject, size_t *count) {
  const Entries *entries = &((const IrSubject *)subject)->entries;
  *count = entries->value_count;
  return entries->values;
}

IrGuesses ir_suggest_calls(Arena *arena, const IrOptions *options, Diagnostics *diagnostics) {
  IrSubject *subject = ARENA_NEW(arena, IrSubject);
  *subject = (IrSubject){
      .arena = arena, .options = options, .flags = flags_parse(arena, options, diagnostics)};
  Catalog catalog;
  if (!subject->flags || !open_program(subject, &catalog, diagnostics))
    return (IrGuesses){};
  IrGuesses guesses = guess_run(&catalog);
  if (guesses.count == 0) {
    diagnose_error(
        diagnostics, options->declaration,
        "no function takes just numbers, or arrays and their size; add one that builds "
        "what yours needs, such as: void run(int *keys, int n) { sort(keys, keys + n); }");
    catalog_note_functions(&catalog, diagnostics);
  }
  return guesses;
}

IrLanguage ir_language_of(const char *text, bool is_file) {
  g_autofree char *name = g_ascii_strdown(text, -1);
  if (is_file ? g_str_has_suffix(name, ".c") : g_str_equal(name, "c"))
    return IR_C;
  return g_str_has_suffix(name, ".ll") || g_str_has_suffix(name, ".bc") ? IR_LLVM : IR_CXX;
}
