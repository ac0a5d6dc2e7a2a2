/* The mean and variance at every size up to a large one, in time n log(n)^2. They are computed
 * twice in doubles, with different rounding, and given only where the two agree to 10 digits. */
#ifndef MLA_ANSWER_SERIES_FAR_H
#define MLA_ANSWER_SERIES_FAR_H

#include "answer/series/coefficients.h"

constexpr double FAR_AGREEMENT = 1e-10;

/* The greatest size that takes no more than some seconds and some hundred megabytes. */
int64_t far_limit(const QuadraticSystem *system);
/* The mean at 2n and the variance at 2n + 1, or NaN, for n up to `last`. `near` is floating and has
 * reached the size 0. `slope` is about the mean over n. null if the work runs out. */
const double *far_values(Ring *ring, const QuadraticSystem *system, const Coefficients *near,
                         double slope, int64_t last);

#endif
