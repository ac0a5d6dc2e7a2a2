/* The word that a program writes for an encoding as it runs. */
#ifndef MLA_FRONT_WORD_H
#define MLA_FRONT_WORD_H

#include "base/diagnostics.h"

/* The buffer goes on past the limit by the slack, so a writer need not test every letter. */
constexpr int WORD_LIMIT = 250000000;
constexpr int WORD_SLACK = 1 << 16;

/* Letters that are read in pieces of this many stay in the processor's cache. */
constexpr int WORD_PIECE = 1 << 14;

typedef struct Word Word;
struct Word {
  uint8_t *letters;
  size_t length;
  /* If set, a traced word has no limit: this reads each piece, after the `passed` letters. */
  void (*read_piece)(Word *word);
  size_t passed;
};

/* Hands over the first `length` letters, after which the buffer is empty. */
static inline void word_pass_on(Word *word, size_t length) {
  word->length = length;
  word->read_piece(word);
  word->passed += length;
  word->length = 0;
}

/* Returns false. */
static inline bool word_fault_too_long(Fault *fault) {
  fault_set(fault, STATUS_FAULT, NO_SPAN, "the word passes the limit of %d million letters",
            WORD_LIMIT / 1000000);
  fault->too_large = true;
  return false;
}

#endif
