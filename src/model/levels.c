#include "model/levels.h"

#include <stdckdint.h>
#include <string.h>

void levels_extend(Arena *arena, Levels *levels, size_t count) {
  if (count > levels->room) {
    levels->room = MAX(count, 2 * levels->room);
    uint64_t *sums = ARENA_ARRAY(arena, uint64_t, levels->room * levels->width);
    if (levels->count)
      memcpy(sums, levels->sums, levels->count * levels->width * sizeof *sums);
    levels->sums = sums;
  }
  levels->count = MAX(levels->count, count);
}

bool levels_add(Arena *arena, Levels *sum, uint64_t weight, const Levels *other) {
  sum->width = other->width;
  levels_extend(arena, sum, other->count);
  bool overflow = false;
  for (size_t k = 0; k < other->count * other->width; k++) {
    int64_t term = 0, total = 0;
    overflow |= ckd_mul(&term, weight, other->sums[k]);
    overflow |= ckd_add(&total, term, sum->sums[k]);
    sum->sums[k] = (uint64_t)total;
  }
  return !overflow;
}
