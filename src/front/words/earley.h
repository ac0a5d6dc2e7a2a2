/* Earley's parser, for any grammar. With Leo's shortcut it is linear on right recursion. */
#ifndef MLA_FRONT_WORDS_EARLEY_H
#define MLA_FRONT_WORDS_EARLEY_H

#include "front/words/counter.h"
#include "front/words/dotted.h"
#include "front/words/forest.h"

typedef struct Earley Earley;

Earley *earley_new(Arena *arena, const Dotted *dotted);
/* As word_counter_count. */
WordOutcome earley_count(Earley *earley, const uint8_t *letters, size_t length, uint64_t *counts,
                         size_t *stuck, Fault *fault);
/* The `count` rules of the word that was just counted, in the order in which they end. */
const uint16_t *earley_log(Earley *earley, size_t count);
/* Fills an empty forest with all parses of a word of the language. False if it passes a limit. */
[[nodiscard]] bool earley_grow_forest(Earley *earley, const uint8_t *letters, size_t length,
                                      Forest *forest, Fault *fault);

#endif
