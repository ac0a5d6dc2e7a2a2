/* Counts the rules of a scheme's word by depth, from the parse that any parser lists. */
#ifndef MLA_FRONT_WORDS_DEPTHS_H
#define MLA_FRONT_WORDS_DEPTHS_H

#include "front/words/counter.h"
#include "model/levels.h"

typedef struct Depths Depths;

Depths *depths_new(Arena *arena, const Encoding *encoding);
/* `counts` has those of the word's rules, and gets those of the tallies. The result holds until the
 * next call; it is null, with a fault, if the word is too deep. */
[[nodiscard]] const Levels *depths_count(Depths *depths, WordParse parse, uint64_t *counts,
                                         Fault *fault);

#endif
