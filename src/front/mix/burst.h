/* A burst is several rounds of an innermost loop as one block without branches, which LLVM can turn
 * into vector code. It changes nothing until it knows that all of its rounds
 * stay in the loop; otherwise the ordinary code takes the next round. */
#ifndef MLA_FRONT_MIX_BURST_H
#define MLA_FRONT_MIX_BURST_H

#include "front/mix/translator.h"

/* Adds code that repeats bursts while it can, if the loop that edge `back` closes is simple
 * enough. Before and after that code, a round is about to start. */
void mix_add_bursts(const Translator *t, size_t back);

#endif
