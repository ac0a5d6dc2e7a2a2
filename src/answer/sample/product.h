/* The product of two series without negative terms, found term by term while they still grow.
 *
 * A term is 0 exactly if the true one is, and is otherwise right to 8 digits at the least. */
#ifndef MLA_ANSWER_SAMPLE_PRODUCT_H
#define MLA_ANSWER_SAMPLE_PRODUCT_H

#include "answer/sample/scaled.h"
#include "base/arena.h"

typedef struct {
  ScaledDouble *terms;
  /* So far, all terms but first, first + stride, ... last are 0. Without any, `last` is -1. */
  int64_t first, stride, last;
} ScaledSeries;

/* All 0, up to z^horizon. */
ScaledSeries terms_new(Arena *arena, int64_t horizon);
/* Takes note of a term that has been set, in ascending order of n. */
void terms_note(ScaledSeries *terms, int64_t n);

/* What all products up to one horizon share. */
typedef struct Multiplier Multiplier;
Multiplier *multiplier_new(Arena *arena, int64_t horizon);
/* The multiplications spent on terms that transforms gave too roughly. */
int64_t multiplier_slow_work(const Multiplier *multiplier);

typedef struct RelaxedProduct RelaxedProduct;
RelaxedProduct *product_new(Arena *arena, Multiplier *multiplier, const ScaledSeries *a,
                            const ScaledSeries *b);
/* For n = 1, 2, ... in turn, when the factors have their terms below n and none from there on. */
ScaledDouble product_term(RelaxedProduct *product, int64_t n);

#endif
