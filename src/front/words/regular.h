/* Counts the words of an unambiguous regular grammar as they come, however far it must look ahead.
 */
#ifndef MLA_FRONT_WORDS_REGULAR_H
#define MLA_FRONT_WORDS_REGULAR_H

#include "front/words/counter.h"
#include "front/words/dotted.h"

typedef struct Regular Regular;

/* null if the grammar is ambiguous, or has no small finite automaton. */
Regular *regular_new(Arena *arena, const Dotted *dotted);
/* These are as their namesakes in counter.h. */
void regular_begin(Regular *regular);
void regular_feed(Regular *regular, const uint8_t *letters, size_t length);
WordOutcome regular_end(Regular *regular, uint64_t *counts, size_t *stuck, Fault *fault);

#endif
