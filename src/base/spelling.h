/* Finds what a misspelt name was meant to be. Offer each candidate, then ask for the hint. */
#ifndef MLA_BASE_SPELLING_H
#define MLA_BASE_SPELLING_H

#include <stddef.h>

typedef struct {
  const char *written;
  size_t distance; /* only a nearer candidate is taken */
  /* To end a message with: "; did you mean 'x'?", or empty while no candidate is near. */
  char hint[96];
} Spelling;

Spelling spelling_start(const char *written);
/* Of equally near candidates, the first wins. */
void spelling_offer(Spelling *spelling, const char *candidate);

#endif
