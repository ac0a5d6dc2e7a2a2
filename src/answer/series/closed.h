/* Means and variances that are rational functions of n: guessed from exact values, then proved. */
#ifndef MLA_ANSWER_SERIES_CLOSED_H
#define MLA_ANSWER_SERIES_CLOSED_H

#include "answer/series/coefficients.h"
#include "expr/formula.h"

/* The exact coefficients must have reached this size. */
int64_t closed_last_size(const QuadraticSystem *system);
/* The exact mean and variance from the coefficients of one size, whose weight is not 0. */
void closed_values(mpq_ptr statistics, const Number *coefficients);

/* Sets those of the two formulas that it can prove, and the sizes from which they hold. The
 * formulas live in `arena`. The ring has POINT_BITS. If the cost `is_linear` in the size, a guess
 * needs no proof. */
void closed_find(Formula formulas[2], int64_t from[2], Arena *arena, Ring *ring,
                 const QuadraticSystem *system, const Coefficients *exact, bool is_linear);

#endif
