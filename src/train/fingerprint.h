#ifndef MLA_TRAIN_FINGERPRINT_H
#define MLA_TRAIN_FINGERPRINT_H

#include "spec/plan.h"

/* A digest of all that a plan's counts depend on: its specs, programs and data, the seed, and this
 * build of mla. Training does not change it. */
const char *plan_fingerprint(Arena *arena, const Plan *plan, uint64_t seed);

#endif
