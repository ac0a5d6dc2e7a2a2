/* The power series of a system's unknowns, exact or floating, computed as far as they are needed.
 * A nonlinear system takes time quadratic in the size. */
#ifndef MLA_ANSWER_SERIES_COEFFICIENTS_H
#define MLA_ANSWER_SERIES_COEFFICIENTS_H

#include "answer/series/point.h"

typedef struct Coefficients Coefficients;

/* They live in the ring's arena and spend its work. null if that runs out, if a size has infinite
 * weight or moments, or in an exact ring if the weight of the size 0 is not found to be rational.
 */
Coefficients *coefficients_new(Ring *ring, const QuadraticSystem *system);
/* False if the work does not reach that far. */
bool coefficients_reach(Coefficients *coefficients, int64_t n);
/* The coefficients of z^n t^k for k below ORDER_COUNT, where y = e^t. The size has been reached. */
const Number *coefficients_at(const Coefficients *coefficients, size_t unknown, int64_t n);
/* The values at z = 0, with their Jacobian. Its system adds back what the marker subtracts. */
const SystemPoint *coefficients_origin(const Coefficients *coefficients);

#endif
