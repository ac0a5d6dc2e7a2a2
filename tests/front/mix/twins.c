#include "tests/front/mix/twins.h"

#include "front/mix/interpret.h"

#include <string.h>

static void compile(Twins *twins) {
  Trial *trial = twins->trial;
  twins->native =
      mix_native_new(trial->arena, twins->flow, twins->keep_registers, trial->diagnostics);
  g_assert(twins->native);
}

Twins *twins_new(Trial *trial, bool keep_registers) {
  Arena *arena = trial->arena;
  const MixProgram *program = mix_parse(arena, &trial->options, trial->diagnostics);
  Twins *twins = ARENA_NEW(arena, Twins);
  *twins = (Twins){.trial = trial,
                   .flow = mix_flow_new(arena, program, trial->diagnostics),
                   .interpreted = mix_machine_new(arena, program),
                   .compiled = mix_machine_new(arena, program),
                   .keep_registers = keep_registers};
  compile(twins);
  return twins;
}

static void assert_written_cells_match(const MixMachine *machine, const MixMachine *other) {
  for (size_t k = 0; k < machine->dirty_count; k++)
    for (int64_t cell = 0; cell < MIX_PAGE_CELLS; cell++) {
      int64_t address = (int64_t)machine->dirty_pages[k] * MIX_PAGE_CELLS + cell;
      g_assert_cmpint(mix_load(machine->cells, machine->byte, address), ==,
                      mix_load(other->cells, machine->byte, address));
    }
}

static void assert_same_state(const Twins *twins) {
  const MixMachine *expected = twins->interpreted, *actual = twins->compiled;
  if (twins->keep_registers)
    g_assert_true(memcmp(&expected->registers, &actual->registers, sizeof(MixRegisters)) == 0);
  assert_written_cells_match(expected, actual);
  assert_written_cells_match(actual, expected);
  for (size_t s = 0; s < twins->flow->program->statement_count; s++)
    if (twins->flow->lines[s].counts_words)
      g_assert_cmpuint(expected->moved_words[s], ==, actual->moved_words[s]);
}

static RunOutcome run_both(Twins *twins, const Run *run) {
  size_t edges = twins->flow->edges->len;
  g_autofree uint64_t *expected = g_new(uint64_t, edges + 1), *actual = g_new(uint64_t, edges + 1);
  Fault *fault = &twins->trial->fault, native_fault;
  RunOutcome outcome =
      mix_machine_load(twins->interpreted, run, fault)
          ? mix_interpret(twins->interpreted, twins->flow, run->step_limit, expected, fault)
          : RUN_FAULTED;
  MixNativeOutcome native =
      mix_native_run(twins->native, twins->compiled, run, actual, &native_fault);
  twins->ran_natively = native == MIX_NATIVE_DONE;
  if (native == MIX_NATIVE_FAULTED) {
    g_assert_cmpint(outcome, ==, RUN_FAULTED);
    g_assert_cmpstr(native_fault.message, ==, fault->message);
    g_assert_cmpuint(native_fault.span.start, ==, fault->span.start);
  } else if (native == MIX_NATIVE_DONE) {
    g_assert_cmpint(outcome, ==, RUN_DONE);
    for (size_t e = 0; e < edges; e++)
      g_assert_cmpuint(actual[e], ==, expected[e]);
    assert_same_state(twins);
  }
  return outcome;
}

bool twins_run(Twins *twins, int64_t n, const Keys *arguments) {
  Trial *trial = twins->trial;
  Run run = {.n = n, .arguments = arguments, .step_limit = trial->step_limit};
  const MixLayout *layout = mix_assemble(trial->arena, twins->flow->program, n);
  g_assert_cmpuint(layout->fault_count, ==, 0);
  mix_machine_set_layout(twins->interpreted, layout);
  mix_machine_set_layout(twins->compiled, layout);
  RunOutcome outcome = run_both(twins, &run);
  if (outcome != RUN_OUTSIDE_GRAMMAR)
    return outcome == RUN_DONE;
  g_assert_true(mix_machine_load(twins->interpreted, &run, &trial->fault));
  (void)mix_explore(twins->interpreted, twins->flow, run.step_limit, nullptr, &trial->fault);
  compile(twins);
  outcome = run_both(twins, &run);
  g_assert_cmpint(outcome, !=, RUN_OUTSIDE_GRAMMAR);
  return outcome == RUN_DONE;
}
