#include "front/mix/native.h"

#include "front/mix/interpret.h"
#include "front/mix/translate.h"
#include "grammar/deduce.h"

#include <string.h>

constexpr int WINDOW_MARGIN = 16; /* cells to spare at each end */
constexpr int QUICK_STEPS = 1 << 24;

static_assert((int)MIX_COMPILE_LIMIT < (int)WORD_SLACK);

/* A window starts as a guess. If a run writes outside, it is moved or grown, and the run starts
 * again. So a run pays for clearing little more than it writes. */
typedef struct {
  MixRange cells;
  bool guessed;
} WriteWindow;

struct MixNative {
  const MixStrategy *strategy;
  MixFunction function;
  bool prepared; /* for this n: */
  int64_t n;
  bool serves; /* its layout has all that the code takes for granted */
  MixLineInput *lines;
  MixGuardInput *guards;
  WriteWindow *windows; /* by guard */
  int64_t *fixed_writes;
  size_t fixed_write_count;
  uint64_t *counters;
  const Deduction *deduction;
  uint64_t *rule_counts;
};

static LLVMModuleRef translate(Arena *arena, const MixStrategy *strategy, bool keep_registers,
                               Diagnostics *diagnostics, Jit **jit) {
  *jit = jit_new(arena, diagnostics, strategy->flow->program->options->declaration);
  return *jit ? mix_translate(*jit, strategy, keep_registers) : nullptr;
}

/* The words of a MOVE are counted apart, so here it moves none. */
static void plan_deduction(Arena *arena, MixNative *native) {
  const MixStrategy *strategy = native->strategy;
  g_autoptr(Arena) scratch = arena_new();
  const Grammar *grammar = mix_grammar(scratch, strategy->flow);
  bool *allowed = ARENA_ARRAY(scratch, bool, grammar->rule_count);
  size_t *counted = ARENA_ARRAY(arena, size_t, strategy->counter_count);
  for (size_t r = 0; r < grammar->rule_count; r++) {
    bool is_edge = r < strategy->flow->edges->len;
    allowed[r] = is_edge ? strategy->edges[r].compiled : grammar->rules[r].length == 0;
    if (is_edge && strategy->edges[r].counter != MIX_NONE)
      counted[strategy->edges[r].counter] = r;
  }
  native->deduction = deduction_new(arena, kirchhoff_among(scratch, grammar, allowed), counted,
                                    strategy->counter_count);
  native->rule_counts = ARENA_ARRAY(arena, uint64_t, grammar->rule_count);
}

MixNative *mix_native_new(Arena *arena, const MixFlow *flow, bool keep_registers,
                          Diagnostics *diagnostics) {
  const MixStrategy *strategy = mix_strategy_new(arena, flow);
  size_t count = flow->program->statement_count;
  Jit *jit = nullptr;
  LLVMModuleRef module = translate(arena, strategy, keep_registers, diagnostics, &jit);
  if (!module || !jit_add_module(jit, module))
    return nullptr;
  MixNative *native = ARENA_NEW(arena, MixNative);
  *native = (MixNative){.strategy = strategy,
                        .function = (MixFunction)jit_lookup(jit, MIX_FUNCTION_NAME),
                        .lines = ARENA_ARRAY(arena, MixLineInput, count),
                        .guards = ARENA_ARRAY(arena, MixGuardInput, strategy->guard_count),
                        .windows = ARENA_ARRAY(arena, WriteWindow, strategy->guard_count),
                        .fixed_writes = ARENA_ARRAY(arena, int64_t, count),
                        .counters = ARENA_ARRAY(arena, uint64_t, strategy->counter_count)};
  plan_deduction(arena, native);
  return native->function ? native : nullptr;
}

bool mix_native_print(const MixFlow *flow, FILE *out, Diagnostics *diagnostics) {
  g_autoptr(Arena) scratch = arena_new();
  Jit *jit = nullptr;
  LLVMModuleRef module =
      translate(scratch, mix_strategy_new(scratch, flow), false, diagnostics, &jit);
  if (!module)
    return false;
  jit_print(module, out);
  LLVMDisposeModule(module);
  return true;
}

static bool serves_line(MixNative *native, const MixLayout *layout, size_t s) {
  const MixFlow *flow = native->strategy->flow;
  const MixLine *line = &flow->lines[s];
  int64_t byte = flow->program->byte, location = layout->locations[s];
  MixWord word = layout->words[s], usual = flow->reference->words[s];
  int64_t address = mix_decode(byte, word).address;
  native->lines[s] = (MixLineInput){word, location};
  if ((line->address_varies ? mix_shape(byte, word) != mix_shape(byte, usual) : word != usual) ||
      (!line->location_varies && location != flow->reference->locations[s]) ||
      mix_destination(layout, location + 1) != line->next)
    return false;
  if (mix_is_jump(line->effect))
    return line->computed || mix_destination(layout, address) == line->target;
  if (mix_cells_named(line) == 0 || native->strategy->lines[s].guard != MIX_NONE)
    return true;
  if (address < 0 || address + mix_cells_named(line) > mix_memory_size(byte))
    return false;
  if (line->effect != MIX_WRITES)
    return true;
  native->fixed_writes[native->fixed_write_count++] = address;
  return mix_instruction_at(layout, address) == line->rewrites;
}

static int64_t guard_base(const MixNative *native, const MixLayout *layout, size_t g) {
  const MixGuard *guard = &native->strategy->guards[g];
  return guard->from_address ? mix_decode(layout->program->byte, layout->words[guard->line]).address
                             : 0;
}

/* As much of `wanted` as lies in memory with no instruction between it and `needed`. It is empty
 * unless all of `needed` is such. */
static MixRange clear_of_code(const MixLayout *layout, MixRange needed, MixRange wanted) {
  MixRange range = {MAX(wanted.low, 0),
                    MIN(wanted.high, mix_memory_size(layout->program->byte) - 1)};
  for (size_t c = mix_first_cell(layout, range.low);
       c < layout->cell_count && layout->cells[c].address <= range.high; c++) {
    MixCell cell = layout->cells[c];
    if (layout->program->statements[cell.statement].directive != MIX_INSTRUCTION)
      continue;
    if (cell.address < needed.low)
      range.low = cell.address + 1;
    else
      range.high = cell.address - 1;
  }
  return range.low <= needed.low && needed.high <= range.high ? range : (MixRange){1, 0};
}

static void set_window(MixNative *native, const MixLayout *layout, size_t g, WriteWindow window) {
  MixRange range = mix_guard_range(&native->strategy->guards[g], layout->program->byte,
                                   guard_base(native, layout, g), window.cells);
  native->windows[g] = window;
  native->guards[g] = (MixGuardInput){range.low, mix_range_size(range)};
}

/* Most indexed stores go to the n cells after their address, or to the n before it. */
static void guess_window(MixNative *native, const MixLayout *layout, size_t g) {
  const MixGuard *guard = &native->strategy->guards[g];
  int64_t base = guard_base(native, layout, g), reach = layout->n + WINDOW_MARGIN;
  MixRange cells = guard->writes;
  if (!mix_range_is_empty(cells) && native->strategy->flow->lines[guard->line].address_varies)
    cells = clear_of_code(layout, (MixRange){base, base}, (MixRange){base - reach, base + reach});
  else if (!mix_range_is_empty(cells))
    cells = clear_of_code(layout, (MixRange){base + 1, base + 1},
                          (MixRange){base - WINDOW_MARGIN, base + reach});
  set_window(native, layout, g, (WriteWindow){cells, true});
}

static void prepare(MixNative *native, const MixLayout *layout) {
  native->prepared = native->serves = true;
  native->n = layout->n;
  native->fixed_write_count = 0;
  for (size_t s = 0; s < layout->program->statement_count; s++)
    if (layout->program->statements[s].directive == MIX_INSTRUCTION)
      native->serves &= serves_line(native, layout, s);
  for (size_t g = 0; g < native->strategy->guard_count; g++)
    guess_window(native, layout, g);
}

/* Lets guard g pass `value`, if a window can do that. */
static bool admit(MixNative *native, const MixLayout *layout, size_t g, int64_t value) {
  const MixGuard *guard = &native->strategy->guards[g];
  WriteWindow old = native->windows[g];
  int64_t base = guard_base(native, layout, g);
  if (mix_range_is_empty(guard->writes))
    return false;
  MixRange needed = {base + value + guard->writes.low, base + value + guard->writes.high};
  needed = old.guessed ? needed : mix_range_hull(needed, old.cells);
  int64_t growth = layout->n + WINDOW_MARGIN + mix_range_size(needed);
  MixRange cells =
      clear_of_code(layout, needed, (MixRange){needed.low - growth, needed.high + growth});
  MixRange passing = mix_guard_range(guard, layout->program->byte, base, cells);
  if (value < passing.low || value > passing.high)
    return false;
  /* Stores with much the same address are likely to follow the same pointers. */
  for (size_t other = 0; other < native->strategy->guard_count; other++)
    if (native->windows[other].guessed &&
        !mix_range_is_empty(native->strategy->guards[other].writes) &&
        ABS(guard_base(native, layout, other) - base) <= WINDOW_MARGIN)
      set_window(native, layout, other, (WriteWindow){cells, true});
  set_window(native, layout, g, (WriteWindow){cells, false});
  return true;
}

/* Compiled code notices the limit late, and only knows the loop that was to blame. The interpreter
 * has the last word wherever it can reach the limit in a moment. */
static MixNativeOutcome pass_limit(const MixFlow *flow, size_t s, const Run *run, Fault *fault) {
  if (run->step_limit <= QUICK_STEPS)
    return MIX_NATIVE_DECLINED;
  mix_fault_endless(fault, &flow->program->statements[s], run->step_limit);
  return MIX_NATIVE_FAULTED;
}

/* Whether a run passes the limit must not depend on who ran it. */
static MixNativeOutcome finish_run(MixNative *native, MixMachine *machine, const Run *run,
                                   uint64_t *counts, Fault *fault) {
  const MixFlow *flow = native->strategy->flow;
  deduction_apply(native->deduction, native->counters, native->rule_counts);
  uint64_t steps = 0, most_rounds = 0;
  size_t busiest = flow->reference->start;
  for (size_t e = 0; e < flow->edges->len; e++) {
    size_t s = mix_edge(flow, e)->from;
    steps += counts[e] = native->rule_counts[e];
    if (native->strategy->edges[e].cycle_length && counts[e] > most_rounds) {
      most_rounds = counts[e];
      busiest = s;
    }
    if (flow->lines[s].counts_words)
      machine->moved_words[s] += counts[e] * (uint64_t)flow->lines[s].instruction.field;
  }
  return steps <= run->step_limit ? MIX_NATIVE_DONE : pass_limit(flow, busiest, run, fault);
}

static void touch_writable_cells(const MixNative *native, MixMachine *machine) {
  for (size_t k = 0; k < native->fixed_write_count; k++)
    mix_machine_touch(machine, native->fixed_writes[k], 1);
  for (size_t g = 0; g < native->strategy->guard_count; g++)
    mix_machine_touch(machine, native->windows[g].cells.low,
                      mix_range_size(native->windows[g].cells));
}

MixNativeOutcome mix_native_run(MixNative *native, MixMachine *machine, const Run *run,
                                uint64_t *counts, Fault *fault) {
  const MixLayout *layout = machine->layout;
  if (!native->prepared || native->n != layout->n)
    prepare(native, layout);
  for (bool again = native->serves; again;) {
    if (!mix_machine_load(machine, run, fault))
      return MIX_NATIVE_FAULTED;
    touch_writable_cells(native, machine);
    if (native->strategy->flow->word)
      native->strategy->flow->word->passed = 0;
    memset(native->counters, 0, native->strategy->counter_count * sizeof *native->counters);
    int64_t detail = 0;
    int64_t exit = native->function(machine->cells, native->lines, native->guards, native->counters,
                                    &machine->registers, &detail, MIN(run->step_limit, INT64_MAX),
                                    layout->n, machine);
    if (exit == MIX_EXIT_LONG_WORD && !word_fault_too_long(fault))
      return MIX_NATIVE_FAULTED;
    if (exit == MIX_EXIT_DONE && native->strategy->flow->word)
      native->strategy->flow->word->length = (size_t)detail;
    if (exit == MIX_EXIT_DONE)
      return finish_run(native, machine, run, counts, fault);
    if (exit == MIX_EXIT_ENDLESS)
      return pass_limit(native->strategy->flow, (size_t)detail, run, fault);
    again = exit >= MIX_EXIT_FIRST_GUARD &&
            admit(native, layout, (size_t)(exit - MIX_EXIT_FIRST_GUARD), detail);
  }
  return MIX_NATIVE_DECLINED;
}
