/* A grammar as a finite automaton with choices, whose paths are its parses.
 *
 * A position is a dot before a letter, with all that remains to be done after its rule. There are
 * finitely many if each recursion is at the start or at the end of its rules. */
#ifndef MLA_FRONT_WORDS_FINITE_H
#define MLA_FRONT_WORDS_FINITE_H

#include "front/words/dotted.h"

/* The rules that begin between two letters, as a list. */
typedef struct Begun Begun;
struct Begun {
  uint32_t rule;
  const Begun *rest;
};

typedef struct {
  uint32_t target;
  const Begun *begun;
} Move;

typedef struct {
  uint8_t letter; /* that it takes */
  Move *moves;
  size_t move_count;
} FinitePosition;

/* Neither takes a letter: the moves of the first lead to the start of the word. */
enum { POSITION_START, POSITION_END };

typedef struct {
  FinitePosition *positions;
  size_t position_count;
} Finite;

/* null if there are too many positions, or two ways from one to the next. */
const Finite *finite_build(Arena *arena, const Dotted *dotted);

#endif
