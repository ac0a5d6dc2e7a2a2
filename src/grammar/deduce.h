/* Works out every rule's count from those of a few that were measured, by Kirchhoff's law. */
#ifndef MLA_GRAMMAR_DEDUCE_H
#define MLA_GRAMMAR_DEDUCE_H

#include "grammar/kirchhoff.h"

typedef struct Deduction Deduction;

/* Measurement k is of `rules[k]`, or of nothing if that is SIZE_MAX. They must be such that, until
 * all are known, some nonterminal's equation always has just one unknown rule, which it fixes. */
const Deduction *deduction_new(Arena *arena, const Kirchhoff *kirchhoff, const size_t *rules,
                               size_t count);

/* Sets the counts of all useful rules. Returns false if one would be negative. */
bool deduction_apply(const Deduction *deduction, const uint64_t *measurements, uint64_t *counts);

#endif
