#include "front/native/blocks.h"

#include "front/native/walk.h"

constexpr double turns_of_a_loop = 8;

static unsigned successor_count(LLVMBasicBlockRef block, bool unwinds) {
  LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
  return LLVMIsAInvokeInst(last) && !unwinds ? 1 : LLVMGetNumSuccessors(last);
}

static LLVMBasicBlockRef successor(LLVMBasicBlockRef block, unsigned index) {
  return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), index);
}

/* Last successors first, so that the reverse order follows the source. */
static GPtrArray *postorder(LLVMValueRef function, bool unwinds) {
  typedef struct {
    LLVMBasicBlockRef block;
    unsigned left;
  } Visit;
  GPtrArray *order = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
  g_autofree Visit *stack = g_new0(Visit, LLVMCountBasicBlocks(function));
  LLVMBasicBlockRef next = LLVMGetEntryBasicBlock(function);
  g_hash_table_add(seen, next);
  stack[0] = (Visit){next, successor_count(next, unwinds)};
  for (size_t depth = 1; depth;) {
    if (g_hash_table_add(seen, next))
      stack[depth++] = (Visit){next, successor_count(next, unwinds)};
    if (stack[depth - 1].left)
      next = successor(stack[depth - 1].block, --stack[depth - 1].left);
    else
      g_ptr_array_add(order, stack[--depth].block);
  }
  return order;
}

static void link_blocks(Arena *arena, BasicBlocks blocks, bool unwinds) {
  g_autoptr(GHashTable) index = g_hash_table_new(nullptr, nullptr);
  for (size_t b = 0; b < blocks.count; b++)
    index_set(index, blocks.items[b].code, b);
  for (size_t b = 0; b < blocks.count; b++) {
    BasicBlock *from = &blocks.items[b];
    for (unsigned k = 0; k < successor_count(from->code, unwinds); k++) {
      size_t target = index_get(index, successor(from->code, k));
      BasicBlock *to = &blocks.items[target];
      if (to->predecessor_count && to->predecessors[to->predecessor_count - 1] == b)
        continue;
      *ARENA_PUSH(arena, from->successors, from->successor_count) = target;
      *ARENA_PUSH(arena, to->predecessors, to->predecessor_count) = b;
    }
  }
}

static size_t common_dominator(BasicBlocks blocks, size_t a, size_t b) {
  while (a != b)
    if (a > b)
      a = blocks.items[a].dominator;
    else
      b = blocks.items[b].dominator;
  return a;
}

/* The iteration of Cooper, Harvey and Kennedy. */
static void find_dominators(BasicBlocks blocks) {
  blocks.items[0].dominator = 0;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t b = 1; b < blocks.count; b++) {
      BasicBlock *block = &blocks.items[b];
      size_t found = block->predecessors[0];
      for (size_t k = 1; k < block->predecessor_count; k++)
        if (blocks.items[block->predecessors[k]].dominator != NO_INDEX)
          found = common_dominator(blocks, found, block->predecessors[k]);
      changed |= block->dominator != found;
      block->dominator = found;
    }
  }
}

/* A loop is a header and all that leads back to it without passing it. */
static void find_loops(BasicBlocks blocks) {
  g_autofree size_t *latest = g_new0(size_t, blocks.count);
  g_autofree size_t *members = g_new(size_t, blocks.count);
  for (size_t header = 1; header < blocks.count; header++) {
    size_t count = 0;
    members[count++] = latest[header] = header;
    for (size_t next = 0; next < count; next++) {
      const BasicBlock *block = &blocks.items[members[next]];
      for (size_t k = 0; k < block->predecessor_count; k++) {
        size_t from = block->predecessors[k];
        if (next == 0 && (from < header || common_dominator(blocks, from, header) != header))
          continue;
        blocks.items[header].heads_loop = true;
        if (latest[from] != header) {
          latest[from] = header;
          members[count++] = from;
        }
      }
    }
    for (size_t k = 0; blocks.items[header].heads_loop && k < count; k++)
      blocks.items[members[k]].depth++;
  }
}

static double bias(BasicBlocks blocks, size_t from, size_t to) {
  return blocks.items[to].depth < blocks.items[from].depth ? 1 / turns_of_a_loop : 1;
}

double blocks_edge_frequency(BasicBlocks blocks, size_t from, size_t to) {
  const BasicBlock *block = &blocks.items[from];
  double total = 0;
  /* The cases of a switch are taken as equally likely. */
  for (size_t k = 0; k < MIN(block->successor_count, 2); k++)
    total += bias(blocks, from, block->successors[k]);
  return block->frequency * bias(blocks, from, to) /
         (block->successor_count > 2 ? (double)block->successor_count : total);
}

BasicBlocks blocks_of(Arena *arena, LLVMValueRef function, bool unwinds) {
  g_autoptr(GPtrArray) order = postorder(function, unwinds);
  BasicBlocks blocks = {ARENA_ARRAY(arena, BasicBlock, order->len), order->len};
  for (size_t b = 0; b < blocks.count; b++)
    blocks.items[b] =
        (BasicBlock){.code = order->pdata[blocks.count - 1 - b], .dominator = NO_INDEX};
  link_blocks(arena, blocks, unwinds);
  find_dominators(blocks);
  find_loops(blocks);
  blocks.items[0].frequency = 1;
  for (size_t b = 1; b < blocks.count; b++) {
    BasicBlock *block = &blocks.items[b];
    for (size_t k = 0; k < block->predecessor_count && block->predecessors[k] < b; k++)
      block->frequency += blocks_edge_frequency(blocks, block->predecessors[k], b);
    block->frequency *= block->heads_loop ? turns_of_a_loop : 1;
  }
  return blocks;
}
