/* A declared encoding: a grammar whose terminals are the letters of words.
 *
 * A letter is a byte other than 0. An ASCII character is its own letter; other characters, and
 * blocks, take the codes that are left. Each rule starts with a terminal that is no letter, and
 * only carries the marks of rule(...). So does a `z` within it. */
#ifndef MLA_FRONT_WORDS_ENCODING_H
#define MLA_FRONT_WORDS_ENCODING_H

#include "base/diagnostics.h"
#include "grammar/grammar.h"

constexpr int LETTER_COUNT = 256;

/* `block swap = 9..12`: a letter for each time that the program passes these lines. */
typedef struct {
  const char *name;
  const Expr *lines; /* as the selector line(9..12) */
  size_t terminal;
  Span span;
} EncodingBlock;

typedef struct {
  Grammar *grammar;
  Span span;
  Span *rule_spans;
  uint8_t *letters;                  /* by symbol; 0 unless it is a letter */
  gunichar characters[LETTER_COUNT]; /* by letter; 0 for a block, or if it is unused */
  EncodingBlock *blocks;             /* with any, there are no characters */
  size_t block_count;
} Encoding;

#endif
