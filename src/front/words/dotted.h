/* An encoding as parsers see it: its useful rules, with letters and nonterminals alone.
 *
 * A dot is a place in a rule; those of one rule are consecutive. Dots 0 and 1 lie around the start
 * symbol, in a rule of their own whose number follows the grammar's last. */
#ifndef MLA_FRONT_WORDS_DOTTED_H
#define MLA_FRONT_WORDS_DOTTED_H

#include "front/words/encoding.h"

/* Letter 0 stands for the end of the word. */
typedef struct {
  uint64_t bits[LETTER_COUNT / 64];
} LetterSet;

static inline bool letter_set_has(const LetterSet *set, unsigned letter) {
  return set->bits[letter / 64] >> letter % 64 & 1;
}

static inline void letter_set_add(LetterSet *set, unsigned letter) {
  set->bits[letter / 64] |= UINT64_C(1) << letter % 64;
}

/* Returns whether the set grew. */
bool letter_set_join(LetterSet *set, const LetterSet *other);

typedef enum { BEFORE_LETTER, BEFORE_NONTERMINAL, AT_END } DotKind;
enum { DOT_START, DOT_ACCEPT };

typedef struct {
  DotKind kind;
  uint32_t next; /* the letter or the nonterminal */
  uint32_t rule, left;
  bool is_first;
  bool rest_is_nullable, rest_is_empty; /* what follows may, or must, derive the empty word */
  uint64_t shortest;                    /* that what follows derives; it saturates */
  LetterSet first;                      /* of what follows, within the rule */
  LetterSet ahead;                      /* the same, or after the rule in any word */
} Dot;

typedef struct {
  const char *name;
  uint32_t *starts; /* the first dot of each rule */
  size_t start_count;
  uint64_t shortest;
  uint32_t empty_start; /* if `shortest` is 0, the rule that begins a parse of the empty word */
  bool is_twice_empty;  /* there is another such parse */
  LetterSet first, follow;
} Nonterminal;

typedef struct {
  const Encoding *encoding;
  size_t rule_count; /* the grammar's */
  Dot *dots;
  Nonterminal *nonterminals; /* the last is the left side of dot 0 */
  uint32_t *nullables;       /* each after those that its `empty_start` uses */
  size_t dot_count, nonterminal_count, nullable_count;
} Dotted;

const Dotted *dotted_new(Arena *arena, const Encoding *encoding);

#endif
