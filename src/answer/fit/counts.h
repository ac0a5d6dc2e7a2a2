/* The independent counts that are fitted, and in which every cost is written.
 *
 * They are chosen smallest first: a small count that is taken as the difference of two large
 * fitted ones drowns in their errors. For insertion sort they are Knuth's N, A and B. */
#ifndef MLA_ANSWER_FIT_COUNTS_H
#define MLA_ANSWER_FIT_COUNTS_H

#include "answer/fit/fit.h"

typedef struct {
  size_t index;
  mpq_srcptr value;
} SparseWeight;

/* The weights of a form that are not zero, in order. A large program's counts have few. */
typedef struct {
  SparseWeight *weights;
  size_t count;
} SparseForm;

/* sum += factor * form */
void sparse_add(Form sum, mpq_srcptr factor, const SparseForm *form);
double sparse_mean(const Cell *cell, const CellShape *shape, const SparseForm *form);
/* Whether it has one mean in all groups of runs, at every size. */
bool sparse_is_steady(const Training *training, const SparseForm *form);
/* The count of every rule, or null if they depend on one another too much to be listed. */
const SparseForm *rule_counts(Arena *arena, const Kirchhoff *kirchhoff);

typedef struct {
  const SparseForm *form;
  const CountBasis *declared; /* null unless a `fit` statement names this count */
} Count;

typedef struct {
  Count *items; /* as many as there are free rules */
  size_t count;
  /* Row k of an echelon form: reduced[k] is 1 at its first weight, and recipes[k] of the counts. */
  const SparseForm **reduced, **recipes;
} Counts;

/* The counts that `options` names come first; one that follows from earlier ones is left out. */
const Counts *counts_choose(Arena *arena, const Training *training, const SparseForm *uses,
                            const FitOptions *options);
/* The same quantity as `form`, with a weight for each count in place of each free rule. */
Form counts_express(Arena *arena, const Counts *counts, Form form);

#endif
