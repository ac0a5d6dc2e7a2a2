/* Judges from the tokens around a phrase what a syntax tree would tell. It serves text that has no
 * ranges: the listings in a model of version 0.1.0, the source of a program given as LLVM IR, the
 * body of a macro, and the few parts of C++ that libclang does not visit. */
#ifndef MLA_GRAMMAR_PRECEDENCE_H
#define MLA_GRAMMAR_PRECEDENCE_H

#include "grammar/tokens.h"

/* Whether `phrase`, whose tokens are those of `text` from `first` on, is whole there. "i < n" is
 * not in "i < n - 1", nor "a[j]" in "p->a[j]". */
bool precedence_is_whole(CTokens text, size_t first, CTokens phrase);

/* Whether the token `at` of a listing stands in a macro's body or arguments. `has_code` says if
 * the phrase that starts there has a mark. */
bool precedence_is_in_macro(const Grammar *grammar, size_t listing, CTokens text, size_t at,
                            bool has_code);

#endif
