/* The tokens of C and C++, as far as comparing two texts needs them. A query compares a new phrase
 * with a model's listings where there may be no libclang. */
#ifndef MLA_GRAMMAR_TOKENS_H
#define MLA_GRAMMAR_TOKENS_H

#include "grammar/grammar.h"

typedef struct {
  const char *text;
  size_t length;
  ListingPoint start;
  bool in_directive;
} CToken;

typedef struct {
  CToken *items;
  size_t count;
} CTokens;

/* They point into `text`. Blanks and comments are left out. */
CTokens tokens_of(Arena *arena, const char *text);
bool tokens_equal(const CToken *a, const CToken *b);
/* Whether it is a name, a keyword or a number. */
bool token_is_word(const CToken *token);

#endif
