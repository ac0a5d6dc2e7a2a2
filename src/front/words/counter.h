/* Counts the rules that derive a word, with the fastest parser that the grammar allows. */
#ifndef MLA_FRONT_WORDS_COUNTER_H
#define MLA_FRONT_WORDS_COUNTER_H

#include "front/subject.h"
#include "front/words/encoding.h"

typedef struct WordCounter WordCounter;

/* Picks the parser, and warns if it finds the grammar ambiguous. */
[[nodiscard]] WordCounter *word_counter_new(Arena *arena, const Encoding *encoding,
                                            Diagnostics *diagnostics);

/* The second is the first without machine code. */
typedef enum { PARSER_DETERMINISTIC, PARSER_TABLE, PARSER_REGULAR, PARSER_GENERAL } ParserKind;

/* With that parser and no report; null if the grammar does not allow it. */
WordCounter *word_counter_new_of_kind(Arena *arena, const Encoding *encoding, ParserKind kind);
/* Whether a word with two parses was found and reported. If not, there may still be one. */
bool word_counter_is_ambiguous(const WordCounter *counter);
/* For the plan, as in "a deterministic parser". */
const char *word_counter_summary(const WordCounter *counter);
/* Called before workers fork; does nothing the second time. */
[[nodiscard]] bool word_counter_compile(WordCounter *counter, Diagnostics *diagnostics);
[[nodiscard]] bool word_counter_emit_llvm(WordCounter *counter, FILE *out,
                                          Diagnostics *diagnostics);

typedef enum {
  WORD_COUNTED,
  WORD_REJECTED,  /* it is outside the language */
  WORD_FAULTED,   /* it passed a limit */
  WORD_AMBIGUOUS, /* it has several parses, and the fault says so: see word_counter_expect */
} WordOutcome;

/* `letters[length]` is 0; any other byte may be one that the grammar lacks. Sets `counts[r]` for
 * every rule r. On rejection, `*stuck` is the index of the first letter with which no word of the
 * language goes on, or `length` if the word ends too soon. */
WordOutcome word_counter_count(WordCounter *counter, const uint8_t *letters, size_t length,
                               uint64_t *counts, size_t *stuck, Fault *fault);

/* The rules of a parse in the order in which they end. */
typedef struct {
  const uint16_t *rules;
  size_t count;
} WordParse;

/* Of the word that was just counted, with those `counts`. Only for a scheme. */
WordParse word_counter_parse(WordCounter *counter, const uint64_t *counts);

/* The expected counts of a word that was found ambiguous, times WEIGHED_UNIT, when a parse is as
 * likely as the product of its rules' probabilities. Without any, all rules are alike. Returns
 * false with a fault. */
[[nodiscard]] bool word_counter_expect(WordCounter *counter, const uint8_t *letters, size_t length,
                                       const double *probabilities, uint64_t *counts, Fault *fault);

/* Counts a word that comes in pieces, best of some thousand letters each. The parser for regular
 * grammars keeps only the stretch that it has not decided; for the others, the word is gathered. */
bool word_counter_streams(const WordCounter *counter);
void word_counter_begin(WordCounter *counter);
void word_counter_feed(WordCounter *counter, const uint8_t *letters, size_t length);
WordOutcome word_counter_end(WordCounter *counter, uint64_t *counts, size_t *stuck, Fault *fault);

#endif
