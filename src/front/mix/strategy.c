#include "front/mix/strategy.h"

#include "base/partition.h"

#include <stdlib.h>

/* Addresses this close are taken to be in the same array. */
constexpr int NEARBY = 4;

static const MixRange no_cells = {1, 0};

MixRange mix_range_hull(MixRange a, MixRange b) {
  if (mix_range_is_empty(a) || mix_range_is_empty(b))
    return mix_range_is_empty(a) ? b : a;
  return (MixRange){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static MixRange narrow(MixRange values, int64_t base, MixRange offsets, MixRange cells) {
  if (mix_range_is_empty(offsets))
    return values;
  return (MixRange){MAX(values.low, cells.low - base - offsets.low),
                    MIN(values.high, cells.high - base - offsets.high)};
}

MixRange mix_guard_range(const MixGuard *guard, int64_t byte, int64_t base, MixRange window) {
  MixRange values = {-mix_guard_limit(byte), mix_guard_limit(byte)};
  values = narrow(values, base, guard->reads, (MixRange){0, mix_memory_size(byte) - 1});
  return narrow(values, base, guard->writes, window);
}

int64_t mix_changed_index(const MixLine *line) {
  int64_t code = line->instruction.code;
  bool sets =
      (code >= MIX_LOAD && code < MIX_STORE) || (code >= MIX_TRANSFER && code < MIX_COMPARE);
  return code == MIX_MOVE ? 1 : sets && mix_is_index(code % 8) ? code % 8 : 0;
}

int64_t mix_index_step(const MixLine *line) {
  MixInstruction step = line->instruction;
  if (!mix_changed_index(line) || step.code < MIX_TRANSFER || step.field > MIX_DEC || step.index ||
      line->address_varies || line->patched)
    return 0;
  return step.field == MIX_DEC ? -step.address : step.address;
}

/* Flags the lines that can be reached other than from the line before. */
static bool *find_entries(Arena *arena, const MixFlow *flow) {
  bool *entered = ARENA_ARRAY(arena, bool, flow->program->statement_count);
  entered[flow->reference->start] = true;
  for (size_t e = 0; e < flow->edges->len; e++) {
    const MixEdge *edge = mix_edge(flow, e);
    entered[edge->to] |= edge->taken || edge->to != edge->from + 1;
  }
  return entered;
}

static size_t add_guard(Arena *arena, MixStrategy *strategy, size_t s, int64_t index,
                        bool from_address) {
  *ARENA_PUSH(arena, strategy->guards, strategy->guard_count) =
      (MixGuard){s, index, from_address, no_cells, no_cells};
  return strategy->guard_count - 1;
}

/* `since` is the first line from which the register has surely kept its value. */
static size_t find_guard(const MixStrategy *strategy, const MixLine *line, size_t since) {
  for (size_t g = strategy->guard_count; g > 0 && strategy->guards[g - 1].line >= since; g--) {
    const MixGuard *guard = &strategy->guards[g - 1];
    const MixLine *first = &strategy->flow->lines[guard->line];
    if (guard->from_address && guard->index == line->instruction.index && !first->address_varies &&
        !line->address_varies &&
        ABS(first->instruction.address - line->instruction.address) <= NEARBY)
      return g - 1;
  }
  return MIX_NONE;
}

static void guard_line(Arena *arena, MixStrategy *strategy, size_t s, const size_t *since) {
  const MixLine *line = &strategy->flow->lines[s];
  MixLinePlan *plan = &strategy->lines[s];
  int64_t index = line->instruction.index, cells = mix_cells_named(line), offset = 0;
  plan->guard = plan->move_guard = MIX_NONE;
  if (cells > 0 && line->patched)
    plan->guard = add_guard(arena, strategy, s, 0, false);
  else if (cells > 0 && index) {
    plan->guard = find_guard(strategy, line, since[index]);
    if (plan->guard == MIX_NONE)
      plan->guard = add_guard(arena, strategy, s, index, true);
    offset = line->instruction.address -
             strategy->flow->lines[strategy->guards[plan->guard].line].instruction.address;
  }
  if (plan->guard != MIX_NONE) {
    MixGuard *guard = &strategy->guards[plan->guard];
    MixRange *offsets = line->effect == MIX_WRITES ? &guard->writes : &guard->reads;
    *offsets = mix_range_hull(*offsets, (MixRange){offset, offset + cells - 1});
  }
  if (cells > 0 && line->effect == MIX_MOVES) {
    plan->move_guard = add_guard(arena, strategy, s, 1, false);
    strategy->guards[plan->move_guard].writes = (MixRange){0, cells - 1};
  }
}

static void place_guards(Arena *arena, MixStrategy *strategy, const bool *entered) {
  size_t since[7] = {};
  for (size_t s = 0; s < strategy->flow->program->statement_count; s++) {
    for (size_t r = 0; entered[s] && r < G_N_ELEMENTS(since); r++)
      since[r] = s;
    guard_line(arena, strategy, s, since);
    since[mix_changed_index(&strategy->flow->lines[s])] = s + 1;
  }
}

static bool leads_back(const MixStrategy *strategy, size_t e) {
  const MixEdge *edge = mix_edge(strategy->flow, e);
  return strategy->edges[e].compiled && edge->to <= edge->from;
}

static uint64_t shortest_cycle(const MixFlow *flow, const MixEdge *back) {
  size_t count = flow->program->statement_count, queued = 1;
  g_autofree size_t *queue = g_new(size_t, count);
  g_autofree uint64_t *lengths = g_new0(uint64_t, count);
  queue[0] = back->to;
  lengths[back->to] = 1;
  for (size_t next = 0; next < queued && !lengths[back->from]; next++)
    for (size_t e = flow->first[queue[next]]; e < flow->first[queue[next] + 1]; e++) {
      size_t to = mix_edge(flow, e)->to;
      if (!lengths[to]) {
        lengths[to] = lengths[queue[next]] + 1;
        queue[queued++] = to;
      }
    }
  return MAX(lengths[back->from], 1);
}

/* True if each round of the loop adds the same constant to register r, which must soon overflow. */
static bool steps_register(const MixFlow *flow, const MixEdge *back, int64_t r) {
  size_t steps = 0, skipped_to = 0;
  for (size_t s = back->to; s <= back->from; s++) {
    const MixLine *line = &flow->lines[s];
    if (mix_changed_index(line) == r && (steps++ > 0 || s < skipped_to || !mix_index_step(line)))
      return false;
    for (size_t e = flow->first[s]; e < flow->first[s + 1]; e++)
      if (mix_edge(flow, e)->to <= back->from)
        skipped_to = MAX(skipped_to, mix_edge(flow, e)->to);
  }
  return steps > 0;
}

/* The spans of bounded loops are disjoint, so every other cycle has an edge that tests the limit.
 */
static bool is_bounded(const MixStrategy *strategy, size_t e) {
  const MixFlow *flow = strategy->flow;
  const MixEdge *back = mix_edge(flow, e);
  for (size_t other = 0; other < flow->edges->len; other++) {
    const MixEdge *edge = mix_edge(flow, other);
    if (other != e && leads_back(strategy, other) && edge->from >= back->to &&
        edge->from <= back->from)
      return false;
    if (other < e && strategy->edges[other].bounded && edge->from >= back->to)
      return false;
  }
  for (int64_t r = 1; r <= 6; r++)
    if (steps_register(flow, back, r))
      return true;
  return false;
}

typedef struct {
  size_t edge, depth;
} CountableEdge;

static int compare_candidates(const void *a, const void *b) {
  const CountableEdge *first = a, *second = b;
  if (first->depth != second->depth)
    return first->depth > second->depth ? -1 : 1;
  return first->edge < second->edge ? -1 : first->edge > second->edge;
}

static size_t loop_depth(const MixStrategy *strategy, const MixEdge *edge) {
  size_t depth = 0;
  for (size_t e = 0; e < strategy->flow->edges->len; e++) {
    const MixEdge *back = mix_edge(strategy->flow, e);
    depth += leads_back(strategy, e) && back->to <= edge->from && edge->to <= back->from;
  }
  return depth;
}

/* Edges that lead back are counted, as the step limit needs that. Of the others, those in the
 * deepest loops join a spanning forest first, and only those left over are counted. */
static void place_counters(Arena *scratch, MixStrategy *strategy) {
  const MixFlow *flow = strategy->flow;
  g_autofree size_t *parents = partition_new(flow->program->statement_count);
  size_t count = 0;
  CountableEdge *candidates = ARENA_ARRAY(scratch, CountableEdge, flow->edges->len);
  for (size_t e = 0; e < flow->edges->len; e++) {
    MixEdgePlan *plan = &strategy->edges[e];
    if (leads_back(strategy, e)) {
      plan->counter = strategy->counter_count++;
      plan->cycle_length = shortest_cycle(flow, mix_edge(flow, e));
      plan->bounded = is_bounded(strategy, e);
    } else if (plan->compiled)
      candidates[count++] = (CountableEdge){e, loop_depth(strategy, mix_edge(flow, e))};
  }
  qsort(candidates, count, sizeof *candidates, compare_candidates);
  for (size_t k = 0; k < count; k++) {
    const MixEdge *edge = mix_edge(flow, candidates[k].edge);
    if (!partition_join(parents, edge->from, edge->to))
      strategy->edges[candidates[k].edge].counter = strategy->counter_count++;
  }
}

/* Compiled code runs each instruction as it was assembled, and runs no data. */
static bool is_compiled(const MixFlow *flow, const MixEdge *edge) {
  const MixLine *line = &flow->lines[edge->from];
  return line->effect != MIX_INVALID && mix_same_action(edge->action, line->action) &&
         (edge->to == mix_exit(flow->program) || flow->lines[edge->to].effect != MIX_INVALID);
}

const MixStrategy *mix_strategy_new(Arena *arena, const MixFlow *flow) {
  g_autoptr(Arena) scratch = arena_new();
  MixStrategy *strategy = ARENA_NEW(arena, MixStrategy);
  *strategy =
      (MixStrategy){.flow = flow,
                    .lines = ARENA_ARRAY(arena, MixLinePlan, flow->program->statement_count),
                    .edges = ARENA_ARRAY(arena, MixEdgePlan, flow->edges->len)};
  for (size_t e = 0; e < flow->edges->len; e++)
    strategy->edges[e] =
        (MixEdgePlan){.compiled = is_compiled(flow, mix_edge(flow, e)), .counter = MIX_NONE};
  place_guards(arena, strategy, find_entries(scratch, flow));
  place_counters(scratch, strategy);
  return strategy;
}
