/* Encodings in a short notation, and words that are derived from them at random. */
#ifndef MLA_TESTS_FRONT_WORDS_DERIVED_H
#define MLA_TESTS_FRONT_WORDS_DERIVED_H

#include "front/words/counter.h"

/* As in "S=(S)S S=": capitals are nonterminals, and the first is the start symbol. */
const Encoding *short_encoding(Arena *arena, const char *rules);

/* Derives a word with rules chosen evenly, and adds their uses to `counts`. Returns false if it
 * takes more than `most` rules. */
bool derive_word(const Encoding *encoding, GRand *random, size_t most, GString *word,
                 uint64_t *counts);

#endif
