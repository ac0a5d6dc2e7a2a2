/* Counts the rules of a scheme's word by depth, from the parse that any parser lists. */
#ifndef MLA_WORDS_DEPTHS_H
#define MLA_WORDS_DEPTHS_H

#include "model/levels.h"
#include "words/counter.h"

typedef struct Depths Depths;

Depths *depths_new(Arena *arena, const Encoding *encoding);
/* `counts` has those of the word's rules, and gets those of the tallies. The result holds until the
 * next call; it is NULL, with a fault, if the word is too deep. */
const Levels *depths_count(Depths *depths, WordParse parse, uint64_t *counts, Fault *fault);

#endif
