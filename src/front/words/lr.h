/* Knuth's LR(1) automaton of a deterministic grammar; the smaller LALR(1) one where that does. */
#ifndef MLA_FRONT_WORDS_LR_H
#define MLA_FRONT_WORDS_LR_H

#include "front/words/dotted.h"

typedef struct {
  uint32_t dot;
  LetterSet ahead;
} LrItem;

typedef struct {
  DotKind kind;
  uint32_t symbol, target;
} LrEdge;

typedef struct {
  LrItem *items; /* the kernel by ascending dot, then the predicted ones */
  LrEdge *edges;
  size_t kernel_count, item_count, edge_count;
} LrState;

/* State 0 is the first, and each other has an edge from an earlier one. */
typedef struct {
  const Dotted *dotted;
  LrState *states;
  size_t state_count, edge_count;
} LrAutomaton;

/* Why a parser stops: the last is for want of room. */
typedef enum { STOP_ACCEPTED, STOP_STUCK, STOP_FULL } LrStop;

/* null if the next letter does not always decide, if the automaton is too large, or if it
 * would take thousands of steps to pass an empty word. */
const LrAutomaton *lr_build(Arena *arena, const Dotted *dotted);

#endif
