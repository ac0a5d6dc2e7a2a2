/* Matches a selector, such as op("CMP*") or line(9..12), against a grammar's marks. */
#ifndef MLA_GRAMMAR_SELECTOR_H
#define MLA_GRAMMAR_SELECTOR_H

#include "base/diagnostics.h"
#include "grammar/grammar.h"

/* Returns what each symbol adds to the selector. An argument that matches nothing is an error,
 * never a zero: the result is then null. `subject` names the grammar in messages. */
[[nodiscard]] const int64_t *selector_bind(Arena *arena, const Grammar *grammar,
                                           const char *subject, const Expr *selector,
                                           Diagnostics *diagnostics);

/* Whether `name` is a function's whole name, or its end after a namespace or a class. */
bool selector_names_function(const char *name, const char *function);

#endif
