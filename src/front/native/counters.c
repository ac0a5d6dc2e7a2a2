#include "front/native/counters.h"

#include "base/partition.h"
#include "front/native/library.h"
#include "front/native/marks.h"

#include <math.h>
#include <string.h>

/* The optimiser turns an arm of so few instructions into a conditional move. */
constexpr int SHORT_ARM = 24;

typedef struct {
  const Flow *flow;
  LLVMBuilderRef builder;
  LLVMTypeRef word;
  LLVMValueRef array;
  LLVMValueRef access_tag; /* or null */
} CounterInserter;

static LLVMValueRef last_of(const BasicBlock *block) {
  return LLVMGetBasicBlockTerminator(block->code);
}

static bool is_two_way(const BasicBlock *block) {
  return LLVMIsABranchInst(last_of(block)) && block->successor_count == 2;
}

/* A counter in such a block would keep a branch that plain code is spared. */
static bool is_short_arm(const Flow *flow, size_t node) {
  const BasicBlock *block = flow_block(flow, node),
                   *blocks = flow->blocks[flow->nodes[node].routine].items;
  if (block->predecessor_count != 1 || block->successor_count != 1 ||
      !is_two_way(&blocks[*block->predecessors]) ||
      blocks[*block->predecessors].depth != block->depth ||
      blocks[*block->predecessors].heads_loop > (blocks[*block->successors].predecessor_count > 1))
    return false;
  size_t length = 0;
  FOR_EACH_INSTRUCTION (instruction, block->code)
    if (++length > SHORT_ARM ||
        (LLVMIsAStoreInst(instruction) && !LLVMIsAAllocaInst(LLVMGetOperand(instruction, 1))))
      return false;
  return true;
}

/* Such an edge is counted by adding the branch's condition, which leaves the flow as it is. */
static bool counts_by_condition(const Flow *flow, const FlowEdge *edge) {
  const BasicBlock *from = flow_block(flow, edge->from), *to = flow_block(flow, edge->to);
  return is_two_way(from) && to->depth >= from->depth &&
         (to->predecessor_count > 1 || is_short_arm(flow, edge->to));
}

/* What a counter on the edge would cost. */
static double cost_of(const Flow *flow, const FlowEdge *edge) {
  if (edge->kind == EDGE_HIDDEN || edge->kind == EDGE_CALL)
    return edge->kind == EDGE_CALL ? 1 : (double)INFINITY;
  double frequency = fmin(flow_block(flow, edge->from)->frequency, 1e100);
  /* Returns share a block, so a counter there would follow what could be a tail call. */
  if (edge->kind == EDGE_RETURN)
    return 1e6 * frequency;
  size_t from = flow->nodes[edge->from].block, to = flow->nodes[edge->to].block;
  if (edge->kind == EDGE_BRANCH)
    return counts_by_condition(flow, edge)
               ? frequency
               : fmin(blocks_edge_frequency(flow->blocks[edge->routine], from, to), 1e100);
  /* The optimiser can often work out the turns of a loop without counting them. */
  bool turns = to <= from && edge->to <= edge->from;
  return turns ? frequency * 0.9 : is_short_arm(flow, edge->from) ? frequency * 4 : frequency;
}

typedef struct {
  size_t edge;
  double cost;
} CostedEdge;

static gint dearest_first(gconstpointer left, gconstpointer right) {
  const CostedEdge *a = left, *b = right;
  return (a->cost < b->cost) - (a->cost > b->cost);
}

static bool callers_tell(const Flow *flow, const FlowEdge *edge) {
  const Routine *routine = &flow->calls.routines[edge->routine];
  return edge->kind == EDGE_CALL && !routine->called_from_outside && !routine->heads_recursion;
}

/* Kruskal's algorithm. Routines meet only in the outside, so one pass serves them all. */
static GArray *edges_to_count(const Flow *flow, const FlowRules *rules,
                              const Kirchhoff *kirchhoff) {
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(CostedEdge));
  for (size_t k = 0; k < flow->edge_count; k++)
    if (kirchhoff->useful[rules->edge_rules[k]] && !callers_tell(flow, &flow->edges[k]))
      g_array_append_val(candidates, ((CostedEdge){k, cost_of(flow, &flow->edges[k])}));
  g_array_sort(candidates, dearest_first);
  g_autofree size_t *parents = partition_new(flow->node_count + 1);
  GArray *counted = g_array_new(FALSE, FALSE, sizeof(size_t));
  for (guint k = 0; k < candidates->len; k++) {
    size_t edge = g_array_index(candidates, CostedEdge, k).edge;
    if (!partition_join(parents, MIN(flow->edges[edge].from, flow->node_count),
                        MIN(flow->edges[edge].to, flow->node_count)))
      g_array_append_val(counted, edge);
  }
  return counted;
}

static unsigned type_tag_kind(LLVMContextRef context) {
  return LLVMGetMDKindIDInContext(context, "tbaa", strlen("tbaa"));
}

/* The root of the types by which the optimiser tells the function's accesses apart, or null. */
static LLVMValueRef root_type(LLVMValueRef function) {
  unsigned kind = type_tag_kind(LLVMGetTypeContext(LLVMTypeOf(function)));
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block) {
      LLVMValueRef type = LLVMGetMetadata(instruction, kind);
      while (type && LLVMGetMDNodeNumOperands(type) > 1 && LLVMIsAMDNode(LLVMGetOperand(type, 1)))
        type = LLVMGetOperand(type, 1);
      if (type)
        return type;
    }
  return nullptr;
}

/* Gives counters a type that nothing of the program's can alias, not even a char. */
static LLVMValueRef access_tag(const Flow *flow, LLVMTypeRef word) {
  LLVMValueRef root = nullptr;
  for (size_t r = 0; !root && r < flow->calls.count; r++)
    root = root_type(flow->calls.routines[r].function);
  if (!root)
    return nullptr;
  LLVMContextRef context = LLVMGetTypeContext(word);
  LLVMMetadataRef zero = LLVMValueAsMetadata(LLVMConstNull(word));
  LLVMMetadataRef name = LLVMMDStringInContext2(context, COUNTERS_SYMBOL, strlen(COUNTERS_SYMBOL));
  LLVMMetadataRef type =
      LLVMMDNodeInContext2(context, (LLVMMetadataRef[]){name, LLVMValueAsMetadata(root), zero}, 3);
  return LLVMMetadataAsValue(
      context, LLVMMDNodeInContext2(context, (LLVMMetadataRef[]){type, type, zero}, 3));
}

/* Adds at the builder's place. */
static void add_to(const CounterInserter *inserter, size_t counter, LLVMValueRef amount) {
  LLVMBuilderRef builder = inserter->builder;
  LLVMValueRef index = LLVMConstInt(inserter->word, counter, false);
  LLVMValueRef address =
      LLVMBuildInBoundsGEP2(builder, inserter->word, inserter->array, &index, 1, "");
  LLVMValueRef old = LLVMBuildLoad2(builder, inserter->word, address, "");
  LLVMValueRef store = LLVMBuildStore(
      builder,
      LLVMBuildAdd(builder, old, LLVMBuildZExtOrBitCast(builder, amount, inserter->word, ""), ""),
      address);
  unsigned kind = type_tag_kind(LLVMGetTypeContext(inserter->word));
  LLVMSetMetadata(old, kind, inserter->access_tag);
  LLVMSetMetadata(store, kind, inserter->access_tag);
}

/* The C interface cannot change where a phi's value comes from, so each is made anew. */
static void redirect_phis(LLVMBuilderRef builder, LLVMBasicBlockRef block, LLVMBasicBlockRef from,
                          LLVMBasicBlockRef between) {
  FOR_EACH_INSTRUCTION (old, block) {
    if (!LLVMIsAPHINode(old))
      break;
    LLVMPositionBuilderBefore(builder, old);
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(old), "");
    bool redirected = false;
    for (unsigned k = 0; k < LLVMCountIncoming(old); k++) {
      LLVMValueRef value = LLVMGetIncomingValue(old, k);
      LLVMBasicBlockRef source = LLVMGetIncomingBlock(old, k);
      if (source != from || !redirected)
        LLVMAddIncoming(phi, &value, source == from ? &between : &source, 1);
      redirected |= source == from;
    }
    LLVMReplaceAllUsesWith(old, phi);
    LLVMInstructionEraseFromParent(old);
  }
}

/* Returns the jump of the new block. */
static LLVMValueRef split(LLVMBuilderRef builder, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMValueRef last = LLVMGetBasicBlockTerminator(from);
  LLVMBasicBlockRef between =
      LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(last)), to, "");
  for (unsigned k = 0; k < LLVMGetNumSuccessors(last); k++)
    if (LLVMGetSuccessor(last, k) == to)
      LLVMSetSuccessor(last, k, between);
  redirect_phis(builder, to, from, between);
  LLVMPositionBuilderAtEnd(builder, between);
  return LLVMBuildBr(builder, to);
}

/* Where a counter goes, settled before any changes the code. */
typedef struct {
  LLVMValueRef place; /* null if the edge must be split */
  bool by_condition, if_true;
} CounterSite;

static CounterSite site_of(const Flow *flow, const FlowEdge *edge) {
  g_assert(edge->kind != EDGE_HIDDEN);
  if (edge->kind != EDGE_BRANCH)
    return (CounterSite){.place = edge->place};
  const BasicBlock *from = flow_block(flow, edge->from), *to = flow_block(flow, edge->to);
  if (counts_by_condition(flow, edge))
    return (CounterSite){last_of(from), true, LLVMGetSuccessor(last_of(from), 0) == to->code};
  return (CounterSite){.place = to->predecessor_count == 1 ? flow_block_start(to->code) : nullptr};
}

static void insert(const CounterInserter *inserter, const FlowEdge *edge, CounterSite site,
                   size_t counter) {
  LLVMBuilderRef builder = inserter->builder;
  LLVMPositionBuilderBefore(
      builder, site.place ? site.place
                          : split(builder, flow_block(inserter->flow, edge->from)->code,
                                  flow_block(inserter->flow, edge->to)->code));
  add_to(inserter, counter,
         !site.by_condition ? LLVMConstInt(inserter->word, 1, false)
         : site.if_true     ? LLVMGetCondition(site.place)
                            : LLVMBuildNot(builder, LLVMGetCondition(site.place), ""));
}

static void meter_copies(const CounterInserter *inserter) {
  for (size_t r = 0; r < inserter->flow->calls.count; r++)
    FOR_EACH_BLOCK (block, inserter->flow->calls.routines[r].function)
      FOR_EACH_INSTRUCTION (instruction, block) {
        LLVMValueRef bytes = library_bytes_moved(instruction);
        if (bytes && !marks_fixed_bytes(bytes)) {
          LLVMPositionBuilderBefore(inserter->builder, instruction);
          add_to(inserter, METER_COPIED, bytes);
        }
      }
}

Counters counters_insert(Arena *arena, const Flow *flow, const FlowRules *rules,
                         const Kirchhoff *kirchhoff) {
  g_autoptr(GArray) edges = edges_to_count(flow, rules, kirchhoff);
  Counters counters = {ARENA_ARRAY(arena, size_t, METER_COUNT + edges->len),
                       METER_COUNT + edges->len};
  memcpy(counters.rules, rules->meter_rules, sizeof rules->meter_rules);
  g_autofree CounterSite *sites = g_new(CounterSite, edges->len);
  for (guint k = 0; k < edges->len; k++) {
    size_t edge = g_array_index(edges, size_t, k);
    counters.rules[METER_COUNT + k] = rules->edge_rules[edge];
    sites[k] = site_of(flow, &flow->edges[edge]);
  }

  LLVMModuleRef module = LLVMGetGlobalParent(flow->calls.routines[0].function);
  g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
  LLVMTypeRef type = LLVMArrayType(word, (unsigned)counters.count);
  CounterInserter inserter = {flow, builder, word, LLVMAddGlobal(module, type, COUNTERS_SYMBOL),
                              access_tag(flow, word)};
  LLVMSetInitializer(inserter.array, LLVMConstNull(type));
  LLVMSetVisibility(inserter.array, LLVMProtectedVisibility);
  for (guint k = 0; k < edges->len; k++)
    insert(&inserter, &flow->edges[g_array_index(edges, size_t, k)], sites[k], METER_COUNT + k);
  meter_copies(&inserter);
  return counters;
}
