/* Random words of a grammar with numeric probabilities. docs/sampling.md has the method. */
#ifndef MLA_ANSWER_SAMPLE_SAMPLE_H
#define MLA_ANSWER_SAMPLE_SAMPLE_H

#include "grammar/cost.h"
#include "input/random.h"

typedef struct {
  int64_t low, high; /* both included */
} SizeRange;

typedef struct WordSampler WordSampler;

/* Draws from the marker's grammar, conditioned on `sizes` unless that is null. `probabilities` has
 * one for each rule. Returns null with a fault if there is no such word, or past a limit. */
[[nodiscard]] WordSampler *word_sampler_new(Arena *arena, mpq_srcptr probabilities,
                                            const Cost *marker, const SizeRange *sizes,
                                            Fault *fault);

/* The texts of a word's terminals, with a blank between the names of blocks. It ends with a NUL,
 * and lasts until the next draw. Returns null with a fault if the word passes a limit. */
[[nodiscard]] const char *word_sampler_draw(WordSampler *sampler, Random *random, size_t *length,
                                            Fault *fault);

#endif
