#include "front/mix/flow.h"

#include "front/mix/devices.h"

MixAction mix_action(const MixLine *line, MixInstruction instruction) {
  if (instruction.code == MIX_MOVE)
    return (MixAction){MIX_MOVE, line->counts_words ? 0 : instruction.field};
  return (MixAction){instruction.code, mix_operation_of(instruction).field};
}

uint32_t mix_action_time(MixAction action) {
  return mix_operation_of((MixInstruction){.code = action.code, .field = action.field}).time +
         (action.code == MIX_MOVE ? MIX_TIME_PER_MOVED_WORD * (uint32_t)action.field : 0);
}

static bool precedes(const MixEdge *a, const MixEdge *b) {
  if (a->action.code != b->action.code)
    return a->action.code < b->action.code;
  if (a->action.field != b->action.field)
    return a->action.field < b->action.field;
  return a->taken != b->taken ? b->taken : a->to < b->to;
}

bool mix_add_edge(MixFlow *flow, MixEdge edge) {
  if (edge.to == MIX_NONE || mix_find_edge(flow, edge) != MIX_NONE)
    return false;
  size_t e = flow->first[edge.from];
  while (e < flow->first[edge.from + 1] && precedes(mix_edge(flow, e), &edge))
    e++;
  g_array_insert_val(flow->edges, (guint)e, edge);
  for (size_t s = edge.from + 1; s <= flow->program->statement_count; s++)
    flow->first[s]++;
  return true;
}

static MixLine describe_line(const MixLayout *layout, size_t s) {
  MixInstruction instruction = mix_decode(layout->program->byte, layout->words[s]);
  MixLine line = {.instruction = instruction,
                  .effect = mix_operation_of(instruction).effect,
                  .next = mix_destination(layout, layout->locations[s] + 1),
                  .target = mix_destination(layout, instruction.address),
                  .rewrites = MIX_NONE};
  if (line.effect == MIX_WRITES && !instruction.index)
    line.rewrites = mix_instruction_at(layout, instruction.address);
  line.computed = mix_is_jump(line.effect) && instruction.index;
  return line;
}

static bool is_instruction(const MixFlow *flow, size_t s) {
  return s != MIX_NONE && flow->program->statements[s].directive == MIX_INSTRUCTION;
}

static void compare_layout(MixFlow *flow, const MixLayout *layout) {
  const MixLayout *reference = flow->reference;
  int64_t byte = flow->program->byte;
  for (size_t s = 0; s < flow->program->statement_count; s++) {
    if (!is_instruction(flow, s))
      continue;
    MixLine *line = &flow->lines[s], other = describe_line(layout, s);
    line->address_varies |= other.instruction.address != line->instruction.address ||
                            other.instruction.minus != line->instruction.minus;
    line->location_varies |= layout->locations[s] != reference->locations[s];
    bool reshaped = mix_shape(byte, layout->words[s]) != mix_shape(byte, reference->words[s]);
    line->counts_words |= reshaped && line->effect == MIX_MOVES;
    line->computed |=
        mix_is_jump(line->effect) && other.target != line->target && line->address_varies;
    flow->open |= other.next != line->next ||
                  (reshaped && line->effect != MIX_MOVES && !mix_names_cell(line->effect));
  }
}

/* Sizes with many different properties, since `define` may need n to be even or a square. */
static bool try_sizes(Arena *arena, MixFlow *flow, Diagnostics *diagnostics) {
  const MixProgram *program = flow->program;
  int64_t memory = mix_memory_size(program->byte);
  const int64_t sizes[] = {
      16, 60, 15, 2, 1, 3, 7, 64, 100, 840, 1000, 1024, memory / 8, memory / 2, memory * 7 / 8};
  const MixLayout *typical = nullptr;
  for (size_t k = 0; k < (program->options->alone ? 1 : G_N_ELEMENTS(sizes)); k++) {
    const MixLayout *layout = mix_assemble(arena, program, sizes[k]);
    typical = typical ? typical : layout;
    if (layout->fault_count > 0)
      continue;
    if (flow->reference) {
      compare_layout(flow, layout);
      continue;
    }
    flow->reference = layout;
    for (size_t s = 0; s < program->statement_count; s++)
      if (is_instruction(flow, s))
        flow->lines[s] = describe_line(layout, s);
  }
  for (size_t k = 0; !flow->reference && k < typical->fault_count; k++)
    diagnose_fault(diagnostics, &typical->faults[k]);
  return flow->reference;
}

static bool saves_return(const MixLine *line) {
  return line->instruction.code == MIX_STJ && line->instruction.field == MIX_ADDRESS_FIELD;
}

/* An indexed store is taken to stay clear of the code, unless its address lies in the code. */
static void note_store(MixFlow *flow, const MixLine *store) {
  MixInstruction instruction = store->instruction;
  if (store->rewrites == MIX_NONE) {
    flow->open |= instruction.index && !store->patched &&
                  mix_instruction_at(flow->reference, instruction.address) != MIX_NONE &&
                  mix_instruction_at(flow->reference, instruction.address + 1) != MIX_NONE;
    return;
  }
  MixLine *line = &flow->lines[store->rewrites];
  int64_t left = instruction.field / 8, right = instruction.field % 8;
  bool sets_field = left <= 4 && right >= 4;
  line->patched |= left <= 2;
  line->counts_words |= sets_field && line->effect == MIX_MOVES;
  flow->open |=
      right == 5 ||
      (sets_field && (!mix_names_cell(line->effect) || line->instruction.field == MIX_FLOATING));
  if (mix_is_jump(line->effect))
    flow->open |= !saves_return(store);
}

/* "STA *" does not store into itself if another instruction supplies its address. */
static void discount_placeholders(MixFlow *flow) {
  for (size_t s = 0; s < flow->program->statement_count; s++) {
    const MixLine *store = &flow->lines[s];
    if (store->effect == MIX_WRITES && store->rewrites != MIX_NONE && store->rewrites != s &&
        store->instruction.field / 8 <= MIX_ADDRESS_FIELD) {
      flow->lines[store->rewrites].patched = true;
      flow->lines[store->rewrites].rewrites = MIX_NONE;
    }
  }
}

static void add_plain_edges(MixFlow *flow, size_t s) {
  MixLine *line = &flow->lines[s];
  line->action = mix_action(line, line->instruction);
  if (line->effect == MIX_INVALID)
    return;
  if (line->effect != MIX_JUMPS) {
    size_t next = line->effect == MIX_HALTS ? mix_exit(flow->program) : line->next;
    mix_add_edge(flow, (MixEdge){s, next, line->action, false});
  }
  int64_t address = line->instruction.address;
  flow->open |=
      line->effect == MIX_INPUTS && !line->instruction.index && !line->patched &&
      mix_first_instruction(flow->reference, address,
                            address + mix_block_size(line->instruction.field)) != MIX_NONE;
  if (!mix_is_jump(line->effect))
    return;
  flow->open |= line->computed;
  line->computed |= line->patched;
  /* In "JMP *", the address only holds the place of one that is stored later. */
  if (!line->patched || line->target != s)
    mix_add_edge(flow, (MixEdge){s, line->target, line->action, true});
}

/* Lets the jump that an STJ patches return to after each jump that can have set rJ. */
static bool add_returns(MixFlow *flow, size_t store) {
  size_t count = flow->program->statement_count, exit = flow->lines[store].rewrites;
  g_autofree bool *leads = g_new0(bool, count); /* to the STJ, with rJ unchanged */
  g_autoptr(GArray) callers = g_array_new(FALSE, FALSE, sizeof(size_t));
  leads[store] = true;
  for (bool grew = true; grew;) {
    grew = false;
    g_array_set_size(callers, 0);
    for (size_t e = flow->edges->len; e-- > 0;) {
      const MixEdge *edge = mix_edge(flow, e);
      if (!leads[edge->to])
        continue;
      if (edge->taken && !mix_same_action(edge->action, (MixAction){MIX_JUMP, MIX_JSJ}))
        g_array_append_val(callers, edge->from);
      else if (!leads[edge->from])
        grew = leads[edge->from] = true;
    }
  }
  bool added = false;
  for (size_t k = 0; k < callers->len; k++) {
    size_t after = flow->lines[g_array_index(callers, size_t, k)].next;
    added |= mix_add_edge(flow, (MixEdge){exit, after, flow->lines[exit].action, true});
  }
  return added;
}

static void add_edges(MixFlow *flow) {
  size_t count = flow->program->statement_count;
  discount_placeholders(flow);
  for (size_t s = 0; s < count; s++)
    if (flow->lines[s].effect == MIX_WRITES)
      note_store(flow, &flow->lines[s]);
  for (size_t s = 0; s < count; s++)
    if (is_instruction(flow, s))
      add_plain_edges(flow, s);
  /* Coroutines call each other by their returns. */
  for (bool added = true; added;) {
    added = false;
    for (size_t s = 0; s < count; s++) {
      const MixLine *line = &flow->lines[s];
      if (saves_return(line) && line->rewrites != MIX_NONE &&
          mix_is_jump(flow->lines[line->rewrites].effect) &&
          !flow->lines[line->rewrites].instruction.index)
        added |= add_returns(flow, s);
    }
  }
}

/* True if control can reach a line of data, whose meaning only a run can tell. */
static bool reaches_data(const MixFlow *flow) {
  g_autofree bool *reached = g_new0(bool, flow->program->statement_count);
  g_autofree size_t *queue = g_new(size_t, flow->program->statement_count);
  size_t queued = 1;
  queue[0] = flow->reference->start;
  reached[queue[0]] = reached[mix_exit(flow->program)] = true;
  for (size_t next = 0; next < queued; next++) {
    if (!is_instruction(flow, queue[next]))
      return true;
    for (size_t e = flow->first[queue[next]]; e < flow->first[queue[next] + 1]; e++)
      if (!reached[mix_edge(flow, e)->to]) {
        queue[queued] = mix_edge(flow, e)->to;
        reached[queue[queued++]] = true;
      }
  }
  return false;
}

MixFlow *mix_flow_new(Arena *arena, const MixProgram *program, Diagnostics *diagnostics) {
  MixFlow *flow = ARENA_NEW(arena, MixFlow);
  *flow = (MixFlow){.program = program,
                    .lines = ARENA_ARRAY(arena, MixLine, program->statement_count),
                    .edges = arena_own(arena, g_array_new(FALSE, FALSE, sizeof(MixEdge)),
                                       (GDestroyNotify)g_array_unref),
                    .first = ARENA_ARRAY(arena, size_t, program->statement_count + 1)};
  if (!try_sizes(arena, flow, diagnostics))
    return nullptr;
  add_edges(flow);
  flow->open |= reaches_data(flow);
  return flow;
}
