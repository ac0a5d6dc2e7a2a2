/* A grammar laid out for writing words: the rules that can be used, as text and nonterminals in
 * turn, beside their equations. A QuadraticSystem of quadratic_new would have merged the rules. */
#ifndef MLA_ANSWER_SAMPLE_LAYOUT_H
#define MLA_ANSWER_SAMPLE_LAYOUT_H

#include "answer/series/quadratic.h"

constexpr int CHUNK_BYTES = 16;
constexpr int GUIDE_BITS = 8;

/* Text that is copied whole, whatever its length. */
typedef struct {
  char bytes[CHUNK_BYTES];
  uint32_t length;
} TextChunk;

/* A part of a rule: some text, then a nonterminal. */
typedef struct {
  TextChunk text;
  uint32_t symbol;    /* its unknown, or the layout's `nothing` */
  uint32_t continues; /* 1 if the next piece belongs to the same rule */
  uint32_t rest;      /* the unknown of the rule's later nonterminals together, or `nothing` */
  uint32_t whole;     /* the same with this one */
} RulePiece;

/* A rule. Its summand has the same index. */
typedef struct {
  TextChunk text;
  uint32_t first_piece, has_pieces;
  uint64_t threshold; /* the greatest 64 random bits that choose it or an earlier one */
} RuleChoice;

typedef struct {
  /* Unknown 0 is the start symbol. Those after `nothing` are products of two others. */
  QuadraticSystem system;
  uint32_t nothing;  /* a nonterminal with one empty rule */
  int64_t offset;    /* the marker's constant, which the system leaves out */
  RulePiece *pieces; /* the first stands for a whole word */
  RuleChoice *choices;
  uint32_t *first_choices;             /* by nonterminal */
  uint32_t (*guides)[1 << GUIDE_BITS]; /* the first choice that some leading bits allow */
  bool has_blocks;                     /* each name is followed by a blank */
} WordLayout;

/* Returns null with a fault if the grammar has no word, or if the marker does not suit. */
[[nodiscard]] const WordLayout *word_layout_new(Arena *arena, mpq_srcptr probabilities,
                                                const Cost *marker, Fault *fault);

#endif
