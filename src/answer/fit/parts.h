/* A cost as a sum of parts that are fitted apart.
 *
 * Most costs are one part, since each further fit is a further chance of a false term. Counts stand
 * apart where all are exact, where they have a declared basis, and where small ones outgrow the
 * rest: so a small quadratic count shows through a large linear one. */
#ifndef MLA_ANSWER_FIT_PARTS_H
#define MLA_ANSWER_FIT_PARTS_H

#include "answer/fit/counts.h"
#include "answer/fit/single.h"

typedef struct {
  const Expr *weight; /* a function of n */
  const Fit *fit;
  const CountBasis *declared; /* if a `fit` statement names it */
} FittedPart;

typedef struct {
  FittedPart *parts; /* none if there are too few sizes */
  size_t count;
  const Expr *constant;
  /* A branch is still becoming more common, which no loop lets it do for ever. This is then the fit
   * of all else, which bounds the growth. */
  const Fit *settled;
  /* The calls by which a faster loop may yet take the cost over, though it is not seen to. */
  const Fit *looming;
} FittedSum;

/* What the costs of one training share. */
typedef struct {
  Arena *arena;
  const FitOptions *options;
  Dictionary searched, declared;
  const SparseForm *uses;
  const Counts *counts; /* made on first use */
  const Fit **exact;    /* by count, likewise */
  bool *is_tried;
} Splitter;

/* The arguments must live as long as the arena. */
Splitter splitter_new(Arena *arena, const Training *training, const FitOptions *options);

/* `series` holds the cost's own means. The results live in `arena`. */
FittedSum sum_of_one(Arena *arena, const Fit *fit);
FittedSum sum_searched(Arena *arena, Splitter *splitter, const Cost *cost, Series series);
bool sum_has_declared_count(Arena *arena, Splitter *splitter, const Cost *cost);
/* With the declared bases, of which there is at least one. */
FittedSum sum_declared(Arena *arena, Splitter *splitter, const Cost *cost, Series series);

Interval sum_predict(FittedSum sum, double n);
/* The merged terms, fastest first, and the bounds on the growth. It is fitted if that is clear. */
Formula sum_formula(Arena *arena, FittedSum sum);
bool sum_is_exact(FittedSum sum);

#endif
