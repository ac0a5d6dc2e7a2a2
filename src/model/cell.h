/* What training keeps of the runs of one subject on one input at one size.
 *
 * A cell holds counts, not costs, as exact integer sums that merge in any order. That makes results
 * independent of the number of workers, and lets a later cost get its mean and its true variance
 * without a new run. It is one block of plain data, so a worker can send it as it is. */
#ifndef MLA_MODEL_CELL_H
#define MLA_MODEL_CELL_H

#include "grammar/cost.h"

constexpr int CELL_GROUPS = 32; /* independent groups of runs, for resampling */
constexpr int CELL_KEPT = 64;   /* whole count vectors, for quartiles and higher moments */
/* With more free rules than this, only the selectors of declared costs keep their products. */
constexpr int CELL_PRODUCTS_LIMIT = 128;

__extension__ typedef unsigned __int128 Wide;

/* The quantities whose pairwise products are summed. */
typedef struct {
  size_t free_count;
  size_t tracked_count;
  /* null if they are the free rules. Else whole-numbered forms that no run makes negative. */
  const Form *tracked;
  /* 0, or the value of 1 in the expected counts of ambiguous words. A run's weight then carries it,
   * only what all parses share is tracked, and kept runs are rounded. */
  uint32_t unit;
} CellShape;

typedef struct {
  int64_t n;
  uint64_t runs;
  uint64_t weights[CELL_GROUPS];   /* of the runs in each group; their number unless exhaustive */
  uint64_t kept_count;             /* of the runs with the smallest hashes, */
  uint64_t kept_hashes[CELL_KEPT]; /* in ascending order */
  Wide data[];                     /* see the three functions below */
} Cell;

size_t cell_bytes(const CellShape *shape);
Cell *cell_new(Arena *arena, const CellShape *shape, int64_t n);

/* Weighted sums of each free rule's count over one group. */
Wide *cell_sums(const Cell *cell, const CellShape *shape, size_t group);
/* Weighted sums of tracked[row] * tracked[column], for each column <= row. */
Wide *cell_products(const Cell *cell, const CellShape *shape, size_t row);
/* The free rules' counts in a kept run. */
uint64_t *cell_kept(const Cell *cell, const CellShape *shape, size_t index);

typedef struct {
  uint64_t number, weight;
  size_t group;
  const uint64_t *free_counts, *tracked_counts; /* only the first are in the shape's unit */
} CountedRun;

/* Both return false, and leave the cell useless, if a sum overflows. */
bool cell_add_run(Cell *cell, const CellShape *shape, const CountedRun *run);
bool cell_merge(Cell *cell, const CellShape *shape, const Cell *other);

uint64_t cell_weight(const Cell *cell);
/* The weighted sum of a form over the runs of one group, or of all if `group` is CELL_GROUPS. */
void cell_total(mpq_ptr total, const Cell *cell, const CellShape *shape, size_t group, Form form);
void cell_mean(mpq_ptr mean, const Cell *cell, const CellShape *shape, Form form);
/* The covariance of two forms over the runs, divided by their number and not by one less. Only for
 * a shape that tracks the free rules: false otherwise. */
bool cell_covariance(mpq_ptr covariance, const Cell *cell, const CellShape *shape, Form a, Form b);
/* The same for a cost with itself. It also succeeds if all the cost's selectors are tracked, and
 * fails if the cost is undefined at this size. */
bool cell_cost_variance(mpq_ptr variance, const Cell *cell, const CellShape *shape,
                        const Cost *cost);
/* The value of a form in each kept run. `values` has room for CELL_KEPT. */
void cell_kept_values(double *values, const Cell *cell, const CellShape *shape, Form form);

void wide_to_integer(mpz_ptr integer, Wide wide);

#endif
