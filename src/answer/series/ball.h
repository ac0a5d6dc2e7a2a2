/* Proofs in ball arithmetic, which bounds every rounding error: of where a system's dominant
 * singularity lies, and of its values below it. They hold for poles and reducible systems too. */
#ifndef MLA_ANSWER_SERIES_BALL_H
#define MLA_ANSWER_SERIES_BALL_H

#include "answer/series/point.h"
#include "expr/enclose.h"

#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz_poly.h>
#if __FLINT_VERSION >= 3
#include <flint/arb_fmpz_poly.h>
#else
#include <arb_fmpz_poly.h>
#endif

/* The point has POINT_BITS and was solved at z > 0. Proves that all series converge there, and
 * returns balls around their sums, by unknown. null if the proof fails. */
arb_srcptr ball_values(const SystemPoint *point, mpfr_srcptr z);
/* From those values at `low`, proves that the radius of convergence is at most `high`, and returns
 * the ball from one to the other. null if the proof fails. */
arb_srcptr ball_radius(const SystemPoint *point, arb_srcptr values, mpfr_srcptr low,
                       mpfr_srcptr high);

/* Of a number that lies in the ball and is a root of the eliminant: its minimal polynomial, which
 * has no other root in the ball. null if the ball is too wide to tell. */
const fmpz_poly_struct *ball_isolate(Arena *arena, arb_srcptr ball, const fmpq_poly_t eliminant);

#endif
