/* The sparse linear equations x = M x + b. The order of elimination is planned once, from the
 * places of M's entries, and serves for numbers of any kind. */
#ifndef MLA_ANSWER_SERIES_ELIMINATION_H
#define MLA_ANSWER_SERIES_ELIMINATION_H

#include "base/arena.h"

#include <stdint.h>

typedef struct {
  uint32_t row, column;
} MatrixSpot;

/* The entries that join an unknown to those eliminated after it: `below` up to `below_end` are in
 * its column, and `beside` up to `diagonal` in its row. */
typedef struct {
  size_t below, below_end, beside, diagonal;
} Pivot;

/* Once M is eliminated, its entries turn b into x in their order: each adds its multiple of
 * b[column] to b[row], but one on the diagonal multiplies b[row]. */
typedef struct {
  MatrixSpot *spots; /* by entry */
  Pivot *pivots;
  size_t entry_count, pivot_count;
  uint32_t *entries; /* of the spots that were asked for */
  uint32_t *updates; /* by pivot, entry below and entry beside: the one that gains their product */
} EliminationPlan;

/* For `count` unknowns; a spot may be given twice. The plan is empty if `*work` falls below 0. */
EliminationPlan elimination_plan(Arena *arena, int64_t *work, size_t count, const MatrixSpot *spots,
                                 size_t spot_count);

/* The operations on one kind of number. Each is handed the caller's context. */
typedef struct {
  size_t size; /* of a number, in bytes */
  void (*multiply)(void *context, void *a, const void *factor);
  void (*add_product)(void *context, void *sum, const void *a, const void *b);
  /* a becomes 1/(1 - a). False stops the elimination, as where 1 + a + a^2 + ... diverges. */
  bool (*sum_powers)(void *context, void *a);
} Arithmetic;

static inline void *arithmetic_at(const Arithmetic *arithmetic, const void *numbers, size_t index) {
  return (char *)numbers + index * arithmetic->size;
}

/* Factors M in place. Returns null, or the pivot that stopped it. Without negative entries, the
 * powers of all pivots have a sum just if M's spectral radius is below 1. */
const void *elimination_factor(const Arithmetic *arithmetic, void *context,
                               const EliminationPlan *plan, void *matrix);

/* Turns b into x by the `count` entries of the factored matrix. It is inlined, so that a
 * constant table of operations costs no calls. */
G_ALWAYS_INLINE static inline void elimination_substitute(const Arithmetic *arithmetic,
                                                          void *context, const MatrixSpot *spots,
                                                          const void *matrix, size_t count,
                                                          void *b) {
  for (size_t k = 0; k < count; k++) {
    void *target = arithmetic_at(arithmetic, b, spots[k].row);
    const void *entry = arithmetic_at(arithmetic, matrix, k);
    if (spots[k].row == spots[k].column)
      arithmetic->multiply(context, target, entry);
    else
      arithmetic->add_product(context, target, entry,
                              arithmetic_at(arithmetic, b, spots[k].column));
  }
}

#endif
