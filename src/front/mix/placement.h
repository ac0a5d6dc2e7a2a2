/* Finds free memory for what a listing leaves unplaced: its code, and arrays it never defines. */
#ifndef MLA_FRONT_MIX_PLACEMENT_H
#define MLA_FRONT_MIX_PLACEMENT_H

#include "base/arena.h"

#include <stdint.h>

/* Cells [start, end) that are spoken for. After an open claim an array of unknown length follows.
 */
typedef struct {
  int64_t start, end;
  bool open;
} MixClaim;

typedef struct {
  Arena *arena;
  int64_t memory_size;
  MixClaim *claims;
  size_t count;
} MixPlacement;

void mix_claim(MixPlacement *placement, MixClaim claim);
/* Claims the highest `length` free cells, which are out of the way of arrays as they grow, and
 * returns the first. If there are none it returns 0. */
int64_t mix_place_code(MixPlacement *placement, int64_t length);
/* Shares the widest free stretch among `count` arrays, so that their addresses do not depend on
 * their lengths. Array k is at `*first + k * *spacing`. False if they do not fit. */
bool mix_place_rooms(MixPlacement *placement, size_t count, int64_t *first, int64_t *spacing);

#endif
