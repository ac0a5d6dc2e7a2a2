/* The shape of one function: its blocks in order, their dominators and their loops. */
#ifndef MLA_FRONT_NATIVE_BLOCKS_H
#define MLA_FRONT_NATIVE_BLOCKS_H

#include "base/arena.h"

#include <llvm-c/Core.h>

typedef struct {
  LLVMBasicBlockRef code;
  size_t *successors, *predecessors; /* each once */
  size_t successor_count, predecessor_count;
  size_t dominator; /* the nearest; the entry's is itself */
  size_t depth;     /* the number of loops that it is in */
  bool heads_loop;
  double frequency; /* a guess at its count in one call */
} BasicBlock;

/* In reverse postorder: a block comes after its dominators, and only a loop leads backwards. */
typedef struct {
  BasicBlock *items;
  size_t count;
} BasicBlocks;

/* Leaves out what cannot be reached or, unless `unwinds`, only by an exception. */
BasicBlocks blocks_of(Arena *arena, LLVMValueRef function, bool unwinds);

/* A guess at how often a call goes from one block to its successor. */
double blocks_edge_frequency(BasicBlocks blocks, size_t from, size_t to);

#endif
