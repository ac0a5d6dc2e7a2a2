/* The words of some files, parsed once: a word's size is known only from its rules. */
#ifndef MLA_FRONT_WORDS_CORPUS_H
#define MLA_FRONT_WORDS_CORPUS_H

#include "front/words/counter.h"
#include "input/input.h"
#include "model/training.h"

typedef struct {
  const Input *input; /* its one part is a word's place in `counts` */
  const uint8_t *counts;
  size_t rule_count;
  Skips skips;
} Corpus;

typedef struct {
  const WordFiles *files;
  const Cost *marker;
  bool skips_invalid;
} CorpusOptions;

/* The counter is compiled. Returns null after reporting why there are no words to train on. */
[[nodiscard]] const Corpus *corpus_new(Arena *arena, const Encoding *encoding, WordCounter *counter,
                                       const CorpusOptions *options, Diagnostics *diagnostics);
/* Sets the count of every rule in the word at that place, and returns null; or if the word is
 * ambiguous or a scheme's, returns its letters, which end with 0. */
const uint8_t *corpus_counts(const Corpus *corpus, int64_t place, uint64_t *counts);

#endif
