/* A 64-bit mixing function, for seeds and for choices that must not depend on order. */
#ifndef MLA_BASE_HASH_H
#define MLA_BASE_HASH_H

#include <stdint.h>

/* 2^64 over the golden ratio: the step between the counters of a SplitMix64 stream. */
constexpr uint64_t HASH_STEP = 0x9e3779b97f4a7c15;

/* A bijection in which every input bit affects every output bit (Stafford's variant 13). */
static inline uint64_t hash_mix(uint64_t x) {
  x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
  return x ^ (x >> 31);
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t value) {
  return hash_mix(hash_mix(hash + HASH_STEP) ^ value);
}

#endif
