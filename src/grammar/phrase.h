/* source("..."): finds a C expression or statement in a grammar's listings. */
#ifndef MLA_GRAMMAR_PHRASE_H
#define MLA_GRAMMAR_PHRASE_H

#include "grammar/grammar.h"

/* Flags, for each place where the phrase stands, the mark that is passed first when it is
 * evaluated. Returns whether there is one. Where that cannot be told, as in a macro, `*hidden` gets
 * the file and the line. */
[[nodiscard]] bool phrase_match(const Grammar *grammar, const char *phrase, bool *matched,
                                Mark *hidden);

#endif
