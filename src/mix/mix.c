#include "mix/mix.h"

#include "mix/interpret.h"

typedef struct {
  Subject subject;
  Arena *arena;
  MixFlow *flow;
  MixMachine *machine;
  Arena *size_arena; /* owns the layout for the latest n */
} MixSubject;

static void release_subject(void *subject) {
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
  (void)subject;
  (void)diagnostics;
  return true;
}

static RunOutcome run_subject(Subject *subject, const Run *run, uint64_t *counts, Fault *fault) {
  MixSubject *mix = (MixSubject *)subject;
  if (!choose_size(mix, run->n, fault) || !mix_machine_load(mix->machine, run, fault))
    return RUN_FAULTED;
  RunOutcome outcome = mix_interpret(mix->machine, mix->flow, run->step_limit, counts, fault);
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
  RunOutcome outcome = mix_interpret(mix->machine, mix->flow, run->step_limit, NULL, fault);
  mix->flow->open = true;
  subject->grammar = mix_grammar(mix->arena, mix->flow);
  return outcome == RUN_DONE;
}

static bool emit_llvm(Subject *subject, FILE *out, Diagnostics *diagnostics) {
  (void)out;
  diagnose_error(diagnostics, ((MixSubject *)subject)->flow->program->options->declaration,
                 "this program is interpreted, so it has no LLVM IR");
  return false;
}

static const char *summarize(Arena *arena, const MixProgram *program) {
  size_t count = 0;
  for (size_t s = 0; s < program->statement_count; s++)
    count += program->statements[s].directive == MIX_INSTRUCTION;
  return arena_format(arena, "MIX, %zu instruction%s, byte size %d", count, count == 1 ? "" : "s",
                      program->options->byte);
}

Subject *mix_subject_new(Arena *arena, const MixOptions *options, Diagnostics *diagnostics) {
  static const SubjectMethods methods = {compile, run_subject, widen, emit_llvm};
  if (options->byte < MIX_SMALLEST_BYTE || options->byte > MIX_LARGEST_BYTE) {
    diagnose_error(diagnostics, options->declaration, "'byte' must be from %d to %d",
                   MIX_SMALLEST_BYTE, MIX_LARGEST_BYTE);
    return NULL;
  }
  MixOptions *kept = ARENA_NEW(arena, MixOptions);
  *kept = *options;
  const MixProgram *program = mix_parse(arena, kept, diagnostics);
  MixFlow *flow = program ? mix_flow_new(arena, program, diagnostics) : NULL;
  if (!flow)
    return NULL;
  MixSubject *mix = arena_own(arena, ARENA_NEW(arena, MixSubject), release_subject);
  *mix = (MixSubject){.subject = {&methods, mix_grammar(arena, flow), summarize(arena, program)},
                      .arena = arena,
                      .flow = flow,
                      .machine = mix_machine_new(arena, program)};
  return &mix->subject;
}
