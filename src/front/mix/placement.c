#include "front/mix/placement.h"

#include <stdlib.h>

/* Free cells before an array, for sentinels and list heads. */
constexpr int ROOM_MARGIN = 8;

void mix_claim(MixPlacement *placement, MixClaim claim) {
  if (claim.start < placement->memory_size && claim.end > 0)
    *ARENA_PUSH(placement->arena, placement->claims, placement->count) = claim;
}

static int compare_claims(const void *a, const void *b) {
  const MixClaim *first = a, *second = b;
  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;
  return first->open - second->open;
}

static void sort_claims(MixPlacement *placement) {
  if (placement->count > 0)
    qsort(placement->claims, placement->count, sizeof(MixClaim), compare_claims);
}

int64_t mix_place_code(MixPlacement *placement, int64_t length) {
  int64_t end = placement->memory_size;
  sort_claims(placement);
  for (size_t k = placement->count; k-- > 0;)
    if (placement->claims[k].end > end - length)
      end = MIN(end, placement->claims[k].start);
  int64_t start = MAX(end - length, 0);
  mix_claim(placement, (MixClaim){start, start + length, false});
  return start;
}

bool mix_place_rooms(MixPlacement *placement, size_t count, int64_t *first, int64_t *spacing) {
  int64_t free_from = 0;
  bool after_array = false;
  sort_claims(placement);
  *first = *spacing = 0;
  for (size_t k = 0; k <= placement->count; k++) {
    MixClaim next =
        k < placement->count ? placement->claims[k] : (MixClaim){.start = placement->memory_size};
    int64_t share = (next.start - free_from) / (int64_t)(count + after_array);
    if (share > *spacing) {
      *spacing = share;
      *first = free_from + after_array * share + ROOM_MARGIN;
    }
    if (next.end >= free_from) {
      free_from = next.end;
      after_array = next.open;
    }
  }
  return *spacing > ROOM_MARGIN;
}
