/* The sparse linear equations x = M x + b, where M has no negative entry. The order of elimination
 * is planned once, from the places of the entries, and serves for numbers of any kind. */
#ifndef MLA_ANSWER_SERIES_ELIMINATION_H
#define MLA_ANSWER_SERIES_ELIMINATION_H

#include "answer/series/number.h"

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

/* For `count` unknowns; a spot may be given twice. It means nothing if the work runs out. */
EliminationPlan elimination_plan(Ring *ring, size_t count, const MatrixSpot *spots,
                                 size_t spot_count);

/* Factors M in place. False unless its spectral radius is less than 1, or if the work runs out. */
bool matrix_eliminate(Ring *ring, const EliminationPlan *plan, Number *matrix);
/* Turns b into x. */
void matrix_substitute(Ring *ring, const EliminationPlan *plan, const Number *matrix, Number *b);

#endif
