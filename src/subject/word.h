/* The word that a program writes for an encoding as it runs. */
#ifndef MLA_SUBJECT_WORD_H
#define MLA_SUBJECT_WORD_H

#include "base/diagnostics.h"

/* The buffer goes on past the limit by the slack, so a writer need not test every letter. */
enum { WORD_LIMIT = 250000000, WORD_SLACK = 1 << 16 };

typedef struct {
  uint8_t *letters;
  size_t length;
} Word;

/* Returns false. */
static inline bool word_fault_too_long(Fault *fault) {
  fault_set(fault, STATUS_FAULT, NO_SPAN, "the word passes the limit of %d million letters",
            WORD_LIMIT / 1000000);
  fault->too_large = true;
  return false;
}

#endif
