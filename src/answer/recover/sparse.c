#include "answer/recover/sparse.h"

#include <flint/ulong_extras.h>
#include <string.h>

uint32_t residue_of(mpq_srcptr value) {
  uint64_t denominator = mpz_fdiv_ui(mpq_denref(value), RESIDUE_PRIME);
  uint64_t inverse = denominator ? n_invmod(denominator, RESIDUE_PRIME) : 0;
  return (uint32_t)(mpz_fdiv_ui(mpq_numref(value), RESIDUE_PRIME) * inverse % RESIDUE_PRIME);
}

/* `rows` if there is none. */
static size_t first_nonzero(const uint32_t *column, size_t rows) {
  size_t row = 0;
  while (row < rows && column[row] == 0)
    row++;
  return row;
}

/* Clears row `pivot` of the `count` columns that follow `column`, and writes them without it. */
static void eliminate(uint32_t *out, const uint32_t *column, size_t count, size_t rows,
                      size_t pivot) {
  uint64_t scale = column[pivot];
  for (const uint32_t *other = column + rows; count > 0; count--, other += rows) {
    uint64_t factor = RESIDUE_PRIME - other[pivot];
    for (size_t row = 0; row < rows; row++)
      if (row != pivot)
        *out++ = (uint32_t)((other[row] * scale + column[row] * factor) % RESIDUE_PRIME);
  }
}

typedef struct {
  size_t columns;
  size_t limit; /* falls with each find */
  bool greedy;  /* takes every independent column in turn, and never goes back */
  bool found;
  uint32_t chosen;
} SpanSearch;

/* `matrix` starts at column `next`, and has room behind it for the deeper steps. */
static void descend(SpanSearch *search, uint32_t *matrix, size_t rows, size_t next,
                    uint32_t chosen) {
  size_t size = (size_t)__builtin_popcount(chosen);
  uint32_t *target = matrix + (search->columns - next) * rows;
  if (first_nonzero(target, rows) == rows) {
    *search = (SpanSearch){search->columns, size ? size - 1 : 0, search->greedy, true, chosen};
    return;
  }
  for (size_t j = next; j < search->columns && size < search->limit; j++, matrix += rows) {
    size_t pivot = first_nonzero(matrix, rows);
    /* The last column must be a multiple of the target, which two rows mostly disprove. */
    if (pivot == rows || (size + 1 == search->limit && rows > 1 &&
                          (uint64_t)matrix[0] * target[1] % RESIDUE_PRIME !=
                              (uint64_t)matrix[1] * target[0] % RESIDUE_PRIME))
      continue;
    eliminate(target + rows, matrix, search->columns - j, rows, pivot);
    descend(search, target + rows, rows - 1, j + 1, chosen | 1u << j);
    if (search->greedy)
      return;
  }
}

bool sparse_span(uint32_t *chosen, const uint32_t *matrix, size_t rows, size_t columns,
                 size_t limit, size_t subset_limit) {
  size_t area = rows * (columns + 1);
  g_autofree uint32_t *levels = g_new(uint32_t, area *(columns + 1));
  memcpy(levels, matrix, area * sizeof *matrix);
  SpanSearch search = {.columns = columns, .limit = columns, .greedy = true};
  descend(&search, levels, rows, 0, 0);
  if (search.found && (size_t)__builtin_popcount(search.chosen) > limit) {
    search = (SpanSearch){.columns = columns, .limit = MIN(limit, subset_limit)};
    descend(&search, levels, rows, 0, 0);
  }
  *chosen = search.chosen;
  return search.found;
}

bool columns_are_independent(const uint32_t *matrix, size_t rows, size_t columns) {
  uint32_t chosen = 0;
  for (size_t j = 0; j < columns; j++)
    if (sparse_span(&chosen, matrix, rows, j, j, 0))
      return false;
  return true;
}
