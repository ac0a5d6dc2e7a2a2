/* The polynomial equation of a system's generating function F, by resultants, and proofs from it
 * that a moment at size n is a rational function of n. */
#ifndef MLA_ANSWER_SERIES_CURVE_H
#define MLA_ANSWER_SERIES_CURVE_H

#include "answer/series/coefficients.h"
#include "answer/series/polynomial.h"

typedef struct Curve Curve;

/* null if the elimination would pass its limits. The ring has POINT_BITS. */
Curve *curve_new(Ring *ring, const QuadraticSystem *system);

/* At y = e^t = 1: the polynomial of F, and the term in t^k as numerators[k] / bottom^powers[k]. */
typedef struct {
  Bivariate minimal, bottom, numerators[ORDER_COUNT];
  ulong powers[ORDER_COUNT];
} CurveEquation;

CurveEquation curve_equation(Curve *curve);
/* A polynomial in z that has every singularity of F as a root. null past the limits. */
const fmpq_poly_struct *curve_critical(Curve *curve);

/* True if it is proved that [z^n t^order] F = ratio(n) * [z^n t^0] F at every n beyond `last` at
 * which the ratio is defined. The exact coefficients have reached `last`. */
bool curve_proves(Curve *curve, const Coefficients *exact, int64_t last, size_t order,
                  const fmpz_poly_q_t ratio);

#endif
