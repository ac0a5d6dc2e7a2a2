#include "front/native/rules.h"

#include "front/native/debug.h"
#include "front/native/library.h"
#include "front/native/marks.h"

#include <string.h>

typedef struct {
  Arena *arena;
  const Flow *flow;
  Grammar *grammar;
  Places *places;
  GHashTable *name_counts;
  size_t start, besides;
  size_t *routines, *routine_terminals; /* symbols, by routine */
  size_t *nodes, *node_terminals;       /* and by node */
  size_t *choice_lines;                 /* of each node's last instruction */
} Writer;

static const char *unique(const Writer *writer, const char *name) {
  size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(writer->name_counts, name));
  g_hash_table_insert(writer->name_counts, (void *)name, GSIZE_TO_POINTER(earlier + 1));
  return earlier ? unique(writer, arena_format(writer->arena, "%s_%zu", name, earlier + 1)) : name;
}

static const char *numbered(const Writer *writer, const char *prefix, size_t line) {
  return unique(writer, line ? arena_format(writer->arena, "%s%zu", prefix, line)
                             : arena_format(writer->arena, "%s0", prefix));
}

static const char *routine_name(const Writer *writer, const char *prefix, size_t routine) {
  char *name = function_name(writer->arena, writer->flow->calls.routines[routine].function);
  char *last = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
  return unique(writer,
                arena_format(writer->arena, "%s_%s", prefix,
                             g_strcanon(last, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_')));
}

static void add_node_symbols(const Writer *writer, size_t node) {
  size_t first_line = 0;
  FOR_EACH_IN_NODE (instruction, &writer->flow->nodes[node]) {
    size_t line = places_find(writer->places, instruction).line;
    first_line = first_line ? first_line : line;
    writer->choice_lines[node] = line ? line : writer->choice_lines[node];
  }
  writer->nodes[node] =
      grammar_add_symbol(writer->grammar, numbered(writer, "L", first_line), false);
  writer->node_terminals[node] = grammar_add_symbol(
      writer->grammar, first_line ? numbered(writer, "l", first_line) : nullptr, true);
}

static void add_symbols(Writer *writer) {
  const Flow *flow = writer->flow;
  writer->start = grammar_add_symbol(writer->grammar, "Run", false);
  writer->besides = grammar_add_symbol(writer->grammar, "Besides", false);
  for (size_t r = 0; r < flow->calls.count; r++) {
    writer->routines[r] = grammar_add_symbol(writer->grammar, routine_name(writer, "F", r), false);
    writer->routine_terminals[r] = grammar_add_symbol(writer->grammar, nullptr, true);
  }
  for (size_t node = 0; node < flow->node_count; node++)
    add_node_symbols(writer, node);
}

static size_t add_besides(const Writer *writer, size_t symbol, const char *probability) {
  return grammar_add_rule(writer->grammar, (Rule){.left = writer->besides,
                                                  .right = (size_t[]){symbol, writer->besides},
                                                  .length = 2,
                                                  .probability = probability});
}

static size_t add_node_rule(const Writer *writer, const FlowEdge *edge) {
  size_t *right = nullptr, length = 0;
  *ARENA_PUSH(writer->arena, right, length) = writer->node_terminals[edge->from];
  FOR_EACH_IN_NODE (instruction, &writer->flow->nodes[edge->from]) {
    size_t callee = call_graph_callee(&writer->flow->calls, instruction);
    if (callee != NO_INDEX)
      *ARENA_PUSH(writer->arena, right, length) = writer->routines[callee];
  }
  if (edge->to != OUTSIDE)
    *ARENA_PUSH(writer->arena, right, length) = writer->nodes[edge->to];
  /* A node's edges are consecutive. The last has no name, so a name is the chance of "true". */
  const FlowEdge *end = writer->flow->edges + writer->flow->edge_count;
  bool is_last = edge + 1 == end || edge[1].from != edge->from;
  return grammar_add_rule(
      writer->grammar,
      (Rule){.left = writer->nodes[edge->from],
             .right = right,
             .length = length,
             .probability =
                 is_last ? nullptr : numbered(writer, "p", writer->choice_lines[edge->from])});
}

static size_t add_edge_rule(const Writer *writer, const FlowEdge *edge) {
  if (edge->from != OUTSIDE)
    return add_node_rule(writer, edge);
  if (edge->kind != EDGE_CALL)
    return add_besides(writer, writer->nodes[edge->to], unique(writer, "p_resume"));
  size_t routine = edge->routine;
  if (writer->flow->calls.routines[routine].called_from_outside)
    add_besides(writer, writer->routines[routine], routine_name(writer, "p", routine));
  size_t right[] = {writer->routine_terminals[routine], writer->nodes[edge->to]};
  return grammar_add_rule(writer->grammar,
                          (Rule){.left = writer->routines[routine], .right = right, .length = 2});
}

/* Over the whole module, since a function of `setup` may hand its address to one of `run`. */
static unsigned meters_in_use(const Flow *flow) {
  unsigned meters = 0;
  FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(flow->calls.routines[0].function))
    if (LLVMIsDeclaration(function))
      meters |= library_describe(function).meters;
  for (size_t node = 0; node < flow->node_count; node++)
    FOR_EACH_IN_NODE (instruction, &flow->nodes[node]) {
      LLVMValueRef bytes = library_bytes_moved(instruction);
      meters |= bytes && !marks_fixed_bytes(bytes) ? HOOK_COPIES : 0;
    }
  return meters;
}

static void add_meters(const Writer *writer, Rules *rules) {
  static const char *const names[METER_COUNT] = {
      [METER_ALLOCATED] = "allocated", [METER_COPIED] = "copied", [METER_SCANNED] = "scanned"};
  unsigned meters = meters_in_use(writer->flow);
  for (Meter meter = 0; meter < METER_COUNT; meter++) {
    rules->meter_rules[meter] = NO_INDEX;
    if (!(meters >> meter & 1))
      continue;
    size_t byte = grammar_add_symbol(writer->grammar, names[meter], true);
    grammar_add_mark(writer->grammar,
                     (Mark){.selector = meter == METER_ALLOCATED ? OP_ALLOCATED : OP_INSTRUCTIONS,
                            .terminal = byte,
                            .weight = 1});
    rules->meter_rules[meter] = add_besides(
        writer, byte, unique(writer, arena_format(writer->arena, "p_%s", names[meter])));
  }
}

Rules rules_of_flow(Arena *arena, const Flow *flow, const IrOptions *options) {
  g_autoptr(Arena) scratch = arena_new();
  Grammar *grammar = grammar_new(arena);
  Writer writer = {.arena = scratch,
                   .flow = flow,
                   .grammar = grammar,
                   .places = places_new(scratch, grammar, options),
                   .name_counts = arena_own(scratch, g_hash_table_new(g_str_hash, g_str_equal),
                                            (GDestroyNotify)g_hash_table_unref),
                   .routines = ARENA_ARRAY(scratch, size_t, flow->calls.count),
                   .routine_terminals = ARENA_ARRAY(scratch, size_t, flow->calls.count),
                   .nodes = ARENA_ARRAY(scratch, size_t, flow->node_count),
                   .node_terminals = ARENA_ARRAY(scratch, size_t, flow->node_count),
                   .choice_lines = ARENA_ARRAY(scratch, size_t, flow->node_count)};
  add_symbols(&writer);
  Rules rules = {.grammar = grammar, .edge_rules = ARENA_ARRAY(arena, size_t, flow->edge_count)};
  grammar_add_rule(grammar, (Rule){.left = writer.start,
                                   .right = (size_t[]){writer.routines[0], writer.besides},
                                   .length = 2});
  for (size_t k = 0; k < flow->edge_count; k++)
    rules.edge_rules[k] = add_edge_rule(&writer, &flow->edges[k]);
  add_meters(&writer, &rules);
  grammar_add_rule(grammar, (Rule){.left = writer.besides});
  marks_add(grammar, flow, writer.places, writer.routine_terminals, writer.node_terminals);
  return rules;
}
