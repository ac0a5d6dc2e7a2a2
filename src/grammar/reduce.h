/* Removes chain rules, which leaves a pair of rules for each conditional jump. */
#ifndef MLA_GRAMMAR_REDUCE_H
#define MLA_GRAMMAR_REDUCE_H

#include "grammar/kirchhoff.h"

/* Returns a grammar with the same symbols, marks and words. Useless rules are gone, and a
 * nonterminal with a single rule is written out where it is used, as long as the rule stays short
 * enough to read. A scheme is given as it was declared. */
const Grammar *grammar_reduce(Arena *arena, const Kirchhoff *kirchhoff);

#endif
