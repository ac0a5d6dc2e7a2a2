/* A trained scheme at one size, as a plain grammar that can be sampled. */
#ifndef MLA_ANSWER_DEPTH_UNROLL_H
#define MLA_ANSWER_DEPTH_UNROLL_H

#include "model/training.h"

/* Returns a grammar with given probabilities, a nonterminal for each symbol and depth, and the
 * scheme's terminals and marks, so that the marker binds to it. With `is_tuned`, its words of size
 * n use each rule at each depth as often as the trained ones; else all its words together do.
 * Returns null with a reason if the training says too little about that size, or past a limit. */
const Grammar *scheme_unroll(Arena *arena, const Training *training, const Cost *marker, int64_t n,
                             bool is_tuned, const char **reason);

#endif
