/* The independent counts that are fitted, and in which every cost is written.
 *
 * They are chosen smallest first: a small count that is taken as the difference of two large
 * fitted ones drowns in their errors. For insertion sort they are Knuth's N, A and B. */
#ifndef MLA_ANSWER_FIT_COUNTS_H
#define MLA_ANSWER_FIT_COUNTS_H

#include "answer/fit/fit.h"
#include "answer/fit/series.h"

typedef struct SparseForm SparseForm;

typedef struct {
  const SparseForm *form;
  const CountBasis *declared; /* null unless a `fit` statement names this count */
} Count;

typedef struct {
  Count *items; /* as many as there are free rules */
  size_t count;
  /* Row k of an echelon form: reduced[k] is 1 at its first weight, and recipes[k] of the counts. */
  const SparseForm **reduced, **recipes;
  const SparseForm *uses; /* the count of each rule, or null if there are too many */
} Counts;

/* The counts that `options` names come first; one that follows from earlier ones is left out. */
const Counts *counts_choose(Arena *arena, const Training *training, const FitOptions *options);
/* sum += factor * count */
void count_add(Form sum, mpq_srcptr factor, Count count);
/* The same quantity as `form`, with a weight for each count in place of each free rule. */
Form counts_express(Arena *arena, const Counts *counts, Form form);

/* How a count, times its weight, runs ahead of a cost at the largest sizes. */
typedef struct {
  double power; /* of n; 0 unless it is more than chance among so many counts */
  double share; /* of the cost, at the largest size */
} CountLead;

CountLead count_lead(const Counts *counts, const Training *training, size_t index,
                     const Expr *weight, Series cost);
/* Only a loop or a recursion can outgrow a cost for ever. A mere branch is bounded by the times
 * that it is reached. */
bool counts_have_steep_loop(const Counts *counts, const Training *training, Series cost);

#endif
