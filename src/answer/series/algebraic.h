/* The constants of the expansions as exact algebraic numbers. The singularity r is the root of the
 * eliminant that lies in its certified ball. If F is rational, or has a simple branch point at r,
 * the other constants are then computed in Q(r). Nothing is guessed from digits. */
#ifndef MLA_ANSWER_SERIES_ALGEBRAIC_H
#define MLA_ANSWER_SERIES_ALGEBRAIC_H

#include "answer/series/ball.h"

/* F, F_y and F_yy come first, in powers of u. The statistics are in powers of n^(-1/q). */
enum { SERIES_MEAN = ORDER_COUNT, SERIES_VARIANCE, SERIES_COUNT };

typedef struct Algebraic Algebraic;

/* null if elimination passes its limits. The ring has POINT_BITS. `terms` are wanted of each
 * series, and q is the ramification that was measured. */
Algebraic *algebraic_new(Ring ring, const QuadraticSystem *system, arb_srcptr radius, long q,
                         size_t terms);
/* Whether more than the singularity is known. This and the next two take null. */
bool algebraic_has_series(const Algebraic *algebraic);
/* Minimal polynomials, or null. `value` is the coefficient of that power or its negative, as found
 * by other means; the two must agree. */
const fmpz_poly_struct *algebraic_radius(const Algebraic *algebraic);
const fmpz_poly_struct *algebraic_term(Algebraic *all, size_t series, long power,
                                       mpfr_srcptr value);
/* That of F(1), or null. */
const fmpz_poly_struct *algebraic_total(Ring *ring, const QuadraticSystem *system);

#endif
