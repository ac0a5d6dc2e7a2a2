/* A directly coded parser: an LR automaton as machine code that only counts. */
#ifndef MLA_WORDS_DIRECT_H
#define MLA_WORDS_DIRECT_H

#include "words/counter.h"
#include "words/lr.h"

typedef struct Direct Direct;

/* These are as their namesakes in counter.h. */
Direct *direct_new(Arena *arena, const LrAutomaton *automaton);
bool direct_compile(Direct *direct, Diagnostics *diagnostics);
bool direct_emit_llvm(Direct *direct, FILE *out, Diagnostics *diagnostics);
WordOutcome direct_count(Direct *direct, const uint8_t *letters, size_t length, uint64_t *counts,
                         size_t *stuck, Fault *fault);
/* For a scheme: the rules of the latest word, in the order in which they ended. */
const uint16_t *direct_log(const Direct *direct);

#endif
