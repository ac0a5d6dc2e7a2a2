/* An LR automaton as a table, for one that would take LLVM longer to compile than to run. */
#ifndef MLA_FRONT_WORDS_TABLE_H
#define MLA_FRONT_WORDS_TABLE_H

#include "front/words/lr.h"

typedef struct LrTable LrTable;

const LrTable *lr_table_new(Arena *arena, const LrAutomaton *automaton);
/* Reads from `*place` on, and moves it to where it stops. It adds to `counts`, and lists the rules
 * as they end from `stack_end` on, unless that is `log_end`. */
LrStop lr_table_parse(const LrTable *table, const uint8_t **place, uint16_t *stack,
                      uint16_t *stack_end, uint64_t *counts, const uint16_t *log_end);

#endif
