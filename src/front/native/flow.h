/* The flow graph of a whole program, in which what enters a node also leaves it.
 *
 * A node is a stretch of a block that runs whole or not at all. Control that arrives or leaves by a
 * way that has no place for a counter (an exception, a longjmp, a computed goto) is taken to come
 * from, or go to, the outside. It arrives at a gate: an empty node, whose one way on can be
 * counted. */
#ifndef MLA_FRONT_NATIVE_FLOW_H
#define MLA_FRONT_NATIVE_FLOW_H

#include "front/native/blocks.h"
#include "front/native/calls.h"
#include "front/native/walk.h"

constexpr size_t OUTSIDE = NO_INDEX;

typedef struct {
  size_t routine, block;
  LLVMValueRef first, end; /* its instructions, without `end`; null ends the block */
} FlowNode;

#define FOR_EACH_IN_NODE(item, node)                                                               \
  for (LLVMValueRef item = (node)->first; (item) != (node)->end;                                   \
       (item) = LLVMGetNextInstruction(item))

typedef enum {
  EDGE_CALL,   /* into a routine's first node */
  EDGE_HIDDEN, /* from or to the outside, with no place for a counter */
  EDGE_RETURN,
  EDGE_ONWARD, /* from a node that has no other way out, or else from a call that has returned */
  EDGE_BRANCH, /* one way out of a branch, a switch or an invoke */
} EdgeKind;

typedef struct {
  EdgeKind kind;
  size_t routine, from, to;
  LLVMValueRef place; /* control takes it as often as it passes here; null for a branch */
} FlowEdge;

typedef struct {
  CallGraph calls;
  BasicBlocks *blocks; /* by routine */
  FlowNode *nodes;     /* by routine, in the order of its blocks */
  FlowEdge *edges;     /* by routine, its EDGE_CALL first */
  size_t node_count, edge_count;
} Flow;

const Flow *flow_new(Arena *arena, LLVMValueRef entry);

static inline const BasicBlock *flow_block(const Flow *flow, size_t node) {
  return &flow->blocks[flow->nodes[node].routine].items[flow->nodes[node].block];
}

/* The first instruction of a block before which another may stand. */
LLVMValueRef flow_block_start(LLVMBasicBlockRef block);

#endif
