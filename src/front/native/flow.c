#include "front/native/flow.h"

typedef struct {
  Arena *arena;
  Flow *flow;
  size_t routine;
  size_t *entries, *exits; /* the first and last node of each block */
} FlowBuilder;

LLVMValueRef flow_block_start(LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first) || LLVMIsALandingPadInst(first))
    first = LLVMGetNextInstruction(first);
  return first;
}

static size_t add_node(const FlowBuilder *builder, size_t block, LLVMValueRef first,
                       LLVMValueRef end) {
  Flow *flow = builder->flow;
  *ARENA_PUSH(builder->arena, flow->nodes, flow->node_count) =
      (FlowNode){builder->routine, block, first, end};
  return flow->node_count - 1;
}

static void add_edge(const FlowBuilder *builder, EdgeKind kind, size_t from, size_t to,
                     LLVMValueRef place) {
  *ARENA_PUSH(builder->arena, builder->flow->edges, builder->flow->edge_count) =
      (FlowEdge){kind, builder->routine, from, to, place};
}

/* Before its calls, so that a counter there does not keep one from being a tail call. */
static LLVMValueRef start_of(const FlowBuilder *builder, size_t node) {
  LLVMValueRef first = builder->flow->nodes[node].first;
  return LLVMGetPreviousInstruction(first) ? first
                                           : flow_block_start(LLVMGetInstructionParent(first));
}

static bool jumps_unseen(LLVMValueRef last) {
  return LLVMIsAIndirectBrInst(last) || LLVMIsACallBrInst(last);
}

static bool is_entered_unseen(BasicBlocks blocks, const BasicBlock *block) {
  for (size_t k = 0; k < block->predecessor_count; k++) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(blocks.items[block->predecessors[k]].code);
    if (jumps_unseen(last) || (LLVMIsAInvokeInst(last) && LLVMGetUnwindDest(last) == block->code))
      return true;
  }
  return false;
}

static bool may_leave(const FlowBuilder *builder, LLVMValueRef instruction) {
  const CallGraph *calls = &builder->flow->calls;
  return calls->routines[builder->routine].exposed && call_may_escape(calls, instruction);
}

/* The node after the gate is the next one to be added. */
static size_t add_gate(const FlowBuilder *builder, size_t block, LLVMValueRef place) {
  size_t gate = add_node(builder, block, place, place);
  add_edge(builder, EDGE_HIDDEN, OUTSIDE, gate, nullptr);
  add_edge(builder, EDGE_ONWARD, gate, gate + 1, place);
  return gate;
}

static void add_block(const FlowBuilder *builder, BasicBlocks blocks, size_t block) {
  LLVMBasicBlockRef code = blocks.items[block].code;
  builder->entries[block] = builder->flow->node_count;
  if (is_entered_unseen(blocks, &blocks.items[block]))
    add_gate(builder, block, flow_block_start(code));
  LLVMValueRef first = LLVMGetFirstInstruction(code);
  FOR_EACH_INSTRUCTION (instruction, code) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    bool returns_twice = call_returns_twice(instruction);
    if (!next || (!returns_twice && !may_leave(builder, instruction)))
      continue;
    size_t node = add_node(builder, block, first, next);
    if (returns_twice) {
      add_edge(builder, EDGE_ONWARD, node, add_gate(builder, block, next), start_of(builder, node));
    } else {
      add_edge(builder, EDGE_HIDDEN, node, OUTSIDE, nullptr);
      add_edge(builder, EDGE_ONWARD, node, node + 1, next);
    }
    first = next;
  }
  builder->exits[block] = add_node(builder, block, first, nullptr);
}

static void add_exits(const FlowBuilder *builder, const BasicBlock *block, size_t node) {
  LLVMValueRef last = LLVMGetBasicBlockTerminator(block->code);
  bool leaves = may_leave(builder, last);
  if (LLVMIsAReturnInst(last) || jumps_unseen(last) || (leaves && LLVMIsAResumeInst(last))) {
    add_edge(builder, EDGE_RETURN, node, OUTSIDE, start_of(builder, node));
    return;
  }
  size_t ways = LLVMIsAInvokeInst(last) ? 1 : block->successor_count;
  for (size_t k = 0; k < ways; k++) {
    bool is_only = ways == 1 && !leaves;
    add_edge(builder, is_only ? EDGE_ONWARD : EDGE_BRANCH, node,
             builder->entries[block->successors[k]], is_only ? start_of(builder, node) : nullptr);
  }
  if (leaves)
    add_edge(builder, EDGE_HIDDEN, node, OUTSIDE, nullptr);
}

static void add_routine(Arena *arena, Flow *flow, size_t index) {
  const Routine *routine = &flow->calls.routines[index];
  BasicBlocks blocks = flow->blocks[index] = blocks_of(arena, routine->function, routine->exposed);
  FlowBuilder builder = {arena, flow, index, ARENA_ARRAY(arena, size_t, blocks.count),
                         ARENA_ARRAY(arena, size_t, blocks.count)};
  add_edge(&builder, EDGE_CALL, OUTSIDE, flow->node_count, flow_block_start(blocks.items[0].code));
  for (size_t b = 0; b < blocks.count; b++)
    add_block(&builder, blocks, b);
  for (size_t b = 0; b < blocks.count; b++)
    add_exits(&builder, &blocks.items[b], builder.exits[b]);
}

const Flow *flow_new(Arena *arena, LLVMValueRef entry) {
  Flow *flow = ARENA_NEW(arena, Flow);
  flow->calls = call_graph_new(arena, entry);
  flow->blocks = ARENA_ARRAY(arena, BasicBlocks, flow->calls.count);
  for (size_t r = 0; r < flow->calls.count; r++)
    add_routine(arena, flow, r);
  return flow;
}
