/* A run starts in the interpreter. If it lasts about as long as compiling would, it starts again as
 * compiled code. Whenever that gives up, the interpreter goes further than before, and may find the
 * jumps that the code lacked. */
#include "front/mix/alone.h"

#include "front/mix/interpret.h"
#include "front/mix/native.h"

constexpr int FIRST_STEPS = 1000000;
constexpr int STEPS_PER_INSTRUCTION = 20000;
constexpr int GROWTH = 8;

typedef struct {
  MixFlow *flow;
  MixMachine *machine;
  GArray *counts; /* by edge */
  Diagnostics *diagnostics;
  Fault fault;
} Runner;

static uint64_t count_of(const Runner *runner, size_t e) {
  return g_array_index(runner->counts, uint64_t, e);
}

static uint64_t steps_taken(const Runner *runner) {
  uint64_t steps = runner->machine->stray_steps;
  for (size_t e = 0; e < runner->counts->len; e++)
    steps += count_of(runner, e);
  return steps;
}

static MixNativeOutcome run_compiled(Runner *runner, const Run *run) {
  g_autoptr(Arena) code = arena_new();
  MixNative *native = mix_native_new(code, runner->flow, true, runner->diagnostics);
  return native ? mix_native_run(native, runner->machine, run,
                                 &g_array_index(runner->counts, uint64_t, 0), &runner->fault)
                : MIX_NATIVE_DECLINED;
}

static bool run_to_end(Runner *runner, uint64_t step_limit, bool *compiled) {
  size_t length = mix_instruction_count(runner->flow->program), edges_tried = 0;
  Run run = {.step_limit = step_limit};
  uint64_t steps =
      length > MIX_COMPILE_LIMIT ? step_limit : FIRST_STEPS + STEPS_PER_INSTRUCTION * length;
  for (;; steps = steps > step_limit / GROWTH / GROWTH ? step_limit : steps * GROWTH) {
    steps = MIN(steps, step_limit);
    if (mix_machine_load(runner->machine, &run, &runner->fault) &&
        mix_explore(runner->machine, runner->flow, steps, runner->counts, &runner->fault))
      return true;
    if (steps == step_limit || steps_taken(runner) < steps)
      return false;
    if (edges_tried == runner->flow->edges->len)
      continue;
    edges_tried = runner->flow->edges->len;
    MixNativeOutcome outcome = run_compiled(runner, &run);
    *compiled = outcome != MIX_NATIVE_DECLINED;
    if (*compiled)
      return outcome == MIX_NATIVE_DONE;
  }
}

static void add_up(const Runner *runner, MixOutcome *outcome) {
  const MixFlow *flow = runner->flow;
  for (size_t e = 0; e < flow->edges->len; e++) {
    const MixEdge *edge = mix_edge(flow, e);
    outcome->counts[edge->from] += count_of(runner, e);
    outcome->time += count_of(runner, e) * mix_action_time(edge->action);
  }
  for (size_t s = 0; s < flow->program->statement_count; s++)
    if (flow->lines[s].counts_words)
      outcome->time += MIX_TIME_PER_MOVED_WORD * runner->machine->moved_words[s];
  outcome->time += runner->machine->stray_time;
  outcome->instructions = steps_taken(runner);
}

const MixOutcome *mix_run_alone(Arena *arena, const MixOptions *options, MixConnections connections,
                                uint64_t step_limit, Diagnostics *diagnostics) {
  const MixProgram *program = mix_parse(arena, options, diagnostics);
  MixFlow *flow = program ? mix_flow_new(arena, program, diagnostics) : nullptr;
  if (!flow)
    return nullptr;
  g_autoptr(GArray) counts = g_array_new(FALSE, TRUE, sizeof(uint64_t));
  Runner runner = {flow, mix_machine_new(arena, program), counts, diagnostics, {}};
  runner.machine->devices = mix_devices_new(arena, program->byte, connections);
  /* Compiled code expects arrays of about n cells, and here they may be of any size. */
  mix_machine_set_layout(runner.machine,
                         mix_assemble(arena, program, mix_memory_size(program->byte)));
  MixOutcome *outcome = ARENA_NEW(arena, MixOutcome);
  outcome->machine = runner.machine;
  outcome->counts = ARENA_ARRAY(arena, uint64_t, program->statement_count);
  outcome->ended = run_to_end(&runner, step_limit, &outcome->compiled);
  if (outcome->ended)
    add_up(&runner, outcome);
  else
    diagnose_fault(diagnostics, &runner.fault);
  return outcome;
}
