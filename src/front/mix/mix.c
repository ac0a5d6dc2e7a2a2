#include "front/mix/mix.h"

#include "front/mix/interpret.h"
#include "front/mix/native.h"

typedef struct {
  Subject subject;
  Arena *arena;
  MixFlow *flow;
  MixMachine *machine;
  Arena *size_arena; /* owns the layout for the latest n */
  Arena *code_arena; /* owns `native` */
  MixNative *native; /* null until the current grammar is compiled */
} MixSubject;

static void forget_code(MixSubject *mix) {
  mix->native = nullptr;
  g_clear_pointer(&mix->code_arena, arena_free);
}

static void release_subject(void *subject) {
  forget_code(subject);
  g_clear_pointer(&((MixSubject *)subject)->size_arena, arena_free);
}

static bool choose_size(MixSubject *mix, int64_t n, Fault *fault) {
  if (!mix->size_arena || mix->machine->layout->n != n) {
    g_clear_pointer(&mix->size_arena, arena_free);
    mix->size_arena = arena_new();
    mix_machine_set_layout(mix->machine, mix_assemble(mix->size_arena, mix->flow->program, n));
  }
  const MixLayout *layout = mix->machine->layout;
  const MixProgram *program = layout->program;
  if (layout->fault_count > 0) {
    *fault = layout->faults[0];
    return false;
  }
  return layout->start == mix->flow->reference->start ||
         fault_set(fault, STATUS_MISTAKE, program->statements[mix_exit(program)].span,
                   "the line where the program starts must not depend on n");
}

static bool compile(Subject *subject, Diagnostics *diagnostics) {
  MixSubject *mix = (MixSubject *)subject;
  mix->flow->word = subject->word;
  mix->flow->line_letters = subject->line_letters;
  if (mix->native || mix_instruction_count(mix->flow->program) > MIX_COMPILE_LIMIT)
    return true;
  forget_code(mix);
  mix->code_arena = arena_new();
  mix->native = mix_native_new(mix->code_arena, mix->flow, false, diagnostics);
  return mix->native;
}

static RunOutcome count_edges(MixSubject *mix, const Run *run, uint64_t *counts, Fault *fault) {
  MixNativeOutcome outcome = mix->native
                                 ? mix_native_run(mix->native, mix->machine, run, counts, fault)
                                 : MIX_NATIVE_DECLINED;
  if (outcome == MIX_NATIVE_DONE)
    return RUN_DONE;
  if (outcome == MIX_NATIVE_FAULTED || !mix_machine_load(mix->machine, run, fault))
    return RUN_FAULTED;
  return mix_interpret(mix->machine, mix->flow, run->step_limit, counts, fault);
}

static RunOutcome run_subject(Subject *subject, const Run *run, uint64_t *counts, Fault *fault) {
  MixSubject *mix = (MixSubject *)subject;
  if (!choose_size(mix, run->n, fault))
    return RUN_FAULTED;
  RunOutcome outcome = count_edges(mix, run, counts, fault);
  if (outcome != RUN_DONE)
    return outcome;
  if (mix->flow->program->options->check_sorted &&
      !mix_machine_check_sorted(mix->machine, run, fault))
    return RUN_FAULTED;
  mix_complete_counts(mix->flow, mix->machine->moved_words, counts);
  return RUN_DONE;
}

static bool widen(Subject *subject, const Run *run, Fault *fault) {
  MixSubject *mix = (MixSubject *)subject;
  if (!choose_size(mix, run->n, fault) || !mix_machine_load(mix->machine, run, fault))
    return false;
  forget_code(mix);
  bool ended = mix_explore(mix->machine, mix->flow, run->step_limit, nullptr, fault);
  mix->flow->open = true;
  subject->grammar = mix_grammar(mix->arena, mix->flow);
  return ended;
}

static bool emit_llvm(Subject *subject, FILE *out, Diagnostics *diagnostics) {
  const MixFlow *flow = ((MixSubject *)subject)->flow;
  if (mix_instruction_count(flow->program) <= MIX_COMPILE_LIMIT)
    return mix_native_print(flow, out, diagnostics);
  diagnose_error(diagnostics, flow->program->options->declaration,
                 "a program of more than %d instructions is interpreted, so it has no LLVM IR",
                 MIX_COMPILE_LIMIT);
  return false;
}

static const char *summarize(Arena *arena, const MixProgram *program) {
  size_t count = mix_instruction_count(program);
  return arena_format(arena, "MIX, %zu instruction%s, byte size %d", count, count == 1 ? "" : "s",
                      program->options->byte);
}

Subject *mix_subject_new(Arena *arena, const MixOptions *options, Diagnostics *diagnostics) {
  static const SubjectMethods methods = {compile, run_subject, widen, emit_llvm};
  if (options->byte < MIX_SMALLEST_BYTE || options->byte > MIX_LARGEST_BYTE) {
    diagnose_error(diagnostics, options->declaration, "'byte' must be from %d to %d",
                   MIX_SMALLEST_BYTE, MIX_LARGEST_BYTE);
    return nullptr;
  }
  MixOptions *kept = ARENA_NEW(arena, MixOptions);
  *kept = *options;
  const MixProgram *program = mix_parse(arena, kept, diagnostics);
  MixFlow *flow = program ? mix_flow_new(arena, program, diagnostics) : nullptr;
  if (!flow)
    return nullptr;
  MixSubject *mix = arena_own(arena, ARENA_NEW(arena, MixSubject), release_subject);
  *mix = (MixSubject){.subject = {.methods = &methods,
                                  .grammar = mix_grammar(arena, flow),
                                  .summary = summarize(arena, program),
                                  .traces = true},
                      .arena = arena,
                      .flow = flow,
                      .machine = mix_machine_new(arena, program)};
  return &mix->subject;
}
