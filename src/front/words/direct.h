/* The deterministic parser: an LR automaton as machine code that only counts, or as a table. */
#ifndef MLA_FRONT_WORDS_DIRECT_H
#define MLA_FRONT_WORDS_DIRECT_H

#include "front/words/counter.h"
#include "front/words/lr.h"

typedef struct Direct Direct;

/* A large automaton gets a table in any case. */
Direct *direct_new(Arena *arena, const LrAutomaton *automaton, bool by_table);
bool direct_has_code(const Direct *direct);
/* These are as their namesakes in counter.h. */
[[nodiscard]] bool direct_compile(Direct *direct, Diagnostics *diagnostics);
[[nodiscard]] bool direct_emit_llvm(Direct *direct, FILE *out, Diagnostics *diagnostics);
WordOutcome direct_count(Direct *direct, const uint8_t *letters, size_t length, uint64_t *counts,
                         size_t *stuck, Fault *fault);
/* For a scheme: the rules of the latest word, in the order in which they ended. */
const uint16_t *direct_log(const Direct *direct);

#endif
