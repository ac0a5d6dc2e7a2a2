#include "front/native/rules.h"

#include "front/native/debug.h"
#include "front/native/library.h"
#include "front/native/marks.h"

#include <string.h>

typedef struct {
  Arena *arena;
  const Flow *flow;
  Grammar *grammar;
  CodePlaces *places;
  GHashTable *name_counts;
  size_t start, besides;
  size_t *routines, *routine_terminals; /* symbols, by routine */
  size_t *nodes, *node_terminals;       /* and by node */
  size_t *choice_lines;                 /* of each node's last instruction */
} FlowTranslator;

static const char *unique(const FlowTranslator *translator, const char *name) {
  size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(translator->name_counts, name));
  g_hash_table_insert(translator->name_counts, (void *)name, GSIZE_TO_POINTER(earlier + 1));
  return earlier ? unique(translator, arena_format(translator->arena, "%s_%zu", name, earlier + 1))
                 : name;
}

static const char *numbered(const FlowTranslator *translator, const char *prefix, size_t line) {
  return unique(translator, line ? arena_format(translator->arena, "%s%zu", prefix, line)
                                 : arena_format(translator->arena, "%s0", prefix));
}

static const char *routine_name(const FlowTranslator *translator, const char *prefix,
                                size_t routine) {
  char *name = function_name(translator->arena, translator->flow->calls.routines[routine].function);
  char *last = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
  return unique(translator,
                arena_format(translator->arena, "%s_%s", prefix,
                             g_strcanon(last, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_')));
}

static void add_node_symbols(const FlowTranslator *translator, size_t node) {
  size_t first_line = 0;
  FOR_EACH_IN_NODE (instruction, &translator->flow->nodes[node]) {
    size_t line = places_find(translator->places, instruction).line;
    first_line = first_line ? first_line : line;
    translator->choice_lines[node] = line ? line : translator->choice_lines[node];
  }
  translator->nodes[node] =
      grammar_add_symbol(translator->grammar, numbered(translator, "L", first_line), false);
  translator->node_terminals[node] = grammar_add_symbol(
      translator->grammar, first_line ? numbered(translator, "l", first_line) : nullptr, true);
}

static void add_symbols(FlowTranslator *translator) {
  const Flow *flow = translator->flow;
  translator->start = grammar_add_symbol(translator->grammar, "Run", false);
  translator->besides = grammar_add_symbol(translator->grammar, "Besides", false);
  for (size_t r = 0; r < flow->calls.count; r++) {
    translator->routines[r] =
        grammar_add_symbol(translator->grammar, routine_name(translator, "F", r), false);
    translator->routine_terminals[r] = grammar_add_symbol(translator->grammar, nullptr, true);
  }
  for (size_t node = 0; node < flow->node_count; node++)
    add_node_symbols(translator, node);
}

static size_t add_besides(const FlowTranslator *translator, size_t symbol,
                          const char *probability) {
  return grammar_add_rule(translator->grammar,
                          (Rule){.left = translator->besides,
                                 .right = (size_t[]){symbol, translator->besides},
                                 .length = 2,
                                 .probability = probability});
}

static size_t add_node_rule(const FlowTranslator *translator, const FlowEdge *edge) {
  size_t *right = nullptr, length = 0;
  *ARENA_PUSH(translator->arena, right, length) = translator->node_terminals[edge->from];
  FOR_EACH_IN_NODE (instruction, &translator->flow->nodes[edge->from]) {
    size_t callee = call_graph_callee(&translator->flow->calls, instruction);
    if (callee != NO_INDEX)
      *ARENA_PUSH(translator->arena, right, length) = translator->routines[callee];
  }
  if (edge->to != OUTSIDE)
    *ARENA_PUSH(translator->arena, right, length) = translator->nodes[edge->to];
  /* A node's edges are consecutive. The last has no name, so a name is the chance of "true". */
  const FlowEdge *end = translator->flow->edges + translator->flow->edge_count;
  bool is_last = edge + 1 == end || edge[1].from != edge->from;
  return grammar_add_rule(
      translator->grammar,
      (Rule){.left = translator->nodes[edge->from],
             .right = right,
             .length = length,
             .probability = is_last
                                ? nullptr
                                : numbered(translator, "p", translator->choice_lines[edge->from])});
}

static size_t add_edge_rule(const FlowTranslator *translator, const FlowEdge *edge) {
  if (edge->from != OUTSIDE)
    return add_node_rule(translator, edge);
  if (edge->kind != EDGE_CALL)
    return add_besides(translator, translator->nodes[edge->to], unique(translator, "p_resume"));
  size_t routine = edge->routine;
  if (translator->flow->calls.routines[routine].called_from_outside)
    add_besides(translator, translator->routines[routine], routine_name(translator, "p", routine));
  size_t right[] = {translator->routine_terminals[routine], translator->nodes[edge->to]};
  return grammar_add_rule(
      translator->grammar,
      (Rule){.left = translator->routines[routine], .right = right, .length = 2});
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

static void add_meters(const FlowTranslator *translator, FlowRules *rules) {
  static const char *const names[METER_COUNT] = {
      [METER_ALLOCATED] = "allocated", [METER_COPIED] = "copied", [METER_SCANNED] = "scanned"};
  unsigned meters = meters_in_use(translator->flow);
  for (Meter meter = 0; meter < METER_COUNT; meter++) {
    rules->meter_rules[meter] = NO_INDEX;
    if (!(meters >> meter & 1))
      continue;
    size_t byte = grammar_add_symbol(translator->grammar, names[meter], true);
    grammar_add_mark(translator->grammar,
                     (Mark){.selector = meter == METER_ALLOCATED ? OP_ALLOCATED : OP_INSTRUCTIONS,
                            .terminal = byte,
                            .weight = 1});
    rules->meter_rules[meter] =
        add_besides(translator, byte,
                    unique(translator, arena_format(translator->arena, "p_%s", names[meter])));
  }
}

FlowRules rules_of_flow(Arena *arena, const Flow *flow, const IrOptions *options) {
  g_autoptr(Arena) scratch = arena_new();
  Grammar *grammar = grammar_new(arena);
  FlowTranslator translator = {.arena = scratch,
                               .flow = flow,
                               .grammar = grammar,
                               .places = places_new(scratch, grammar, options),
                               .name_counts =
                                   arena_own(scratch, g_hash_table_new(g_str_hash, g_str_equal),
                                             (GDestroyNotify)g_hash_table_unref),
                               .routines = ARENA_ARRAY(scratch, size_t, flow->calls.count),
                               .routine_terminals = ARENA_ARRAY(scratch, size_t, flow->calls.count),
                               .nodes = ARENA_ARRAY(scratch, size_t, flow->node_count),
                               .node_terminals = ARENA_ARRAY(scratch, size_t, flow->node_count),
                               .choice_lines = ARENA_ARRAY(scratch, size_t, flow->node_count)};
  add_symbols(&translator);
  FlowRules rules = {.grammar = grammar,
                     .edge_rules = ARENA_ARRAY(arena, size_t, flow->edge_count)};
  grammar_add_rule(grammar, (Rule){.left = translator.start,
                                   .right = (size_t[]){translator.routines[0], translator.besides},
                                   .length = 2});
  for (size_t k = 0; k < flow->edge_count; k++)
    rules.edge_rules[k] = add_edge_rule(&translator, &flow->edges[k]);
  add_meters(&translator, &rules);
  grammar_add_rule(grammar, (Rule){.left = translator.besides});
  marks_add(grammar, flow, translator.places, translator.routine_terminals,
            translator.node_terminals);
  return rules;
}
