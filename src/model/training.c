#include "model/training.h"

#include <string.h>

static void *with_gap(Arena *arena, void *array, size_t count, size_t size, size_t at) {
  char *grown = arena_grow(arena, array, count, size);
  memmove(grown + (at + 1) * size, grown + at * size, (count - at) * size);
  return grown;
}

size_t training_place(Training *training, Arena *arena, int64_t n, bool has_levels) {
  size_t count = training->cell_count, at = count;
  while (at && training->cells[at - 1]->n >= n)
    at--;
  if (at < count && training->cells[at]->n == n)
    return at;
  training->cells = with_gap(arena, training->cells, count, sizeof(Cell *), at);
  training->extremes = with_gap(arena, training->extremes, count, sizeof(double *), at);
  if (has_levels)
    training->levels = with_gap(arena, training->levels, count, sizeof(Levels), at);
  training->cell_count++;
  return at;
}
