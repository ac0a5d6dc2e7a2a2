/* What training keeps of a scheme's runs beside a cell: exact weighted sums by depth. */
#ifndef MLA_MODEL_LEVELS_H
#define MLA_MODEL_LEVELS_H

#include "base/arena.h"

#include <stdint.h>

/* A row for each depth that was reached. It has a column for each rule, and a last one for the
 * runs of that height. */
typedef struct {
  uint64_t *sums;
  size_t width, count;
  size_t room; /* in rows; those past `count` are zero */
} Levels;

static inline uint64_t *levels_row(const Levels *levels, size_t depth) {
  return levels->sums + depth * levels->width;
}

/* Makes sure of that many rows. */
void levels_extend(Arena *arena, Levels *levels, size_t count);
/* sum += weight * other. Returns false if a sum passes 2^63. */
bool levels_add(Arena *arena, Levels *sum, uint64_t weight, const Levels *other);

#endif
