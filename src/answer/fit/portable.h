/* The exponential and the logarithm from plain arithmetic, good to a few units in the last place.
 *
 * The C library picks its own by processor, and they round differently. A fit to precise values
 * magnifies that, and fits decide what is run. */
#ifndef MLA_ANSWER_FIT_PORTABLE_H
#define MLA_ANSWER_FIT_PORTABLE_H

#include <math.h>

static inline double portable_exp(double x) {
  if (!(fabs(x) < 700))
    return exp(x);
  double twos = floor(x * M_LOG2E + 0.5), rest = x - twos * M_LN2, sum = 0;
  for (int k = 13; k > 0; k--)
    sum = (1 + sum) * rest * (1.0 / k);
  return ldexp(1 + sum, (int)twos);
}

static inline double portable_log(double x) {
  if (!(x > 0 && isfinite(x)))
    return log(x);
  int twos = 0;
  double fraction = frexp(x * M_SQRT1_2, &twos) * M_SQRT2;
  double ratio = (fraction - 1) / (fraction + 1), sum = 0;
  for (int k = 21; k > 0; k -= 2)
    sum = sum * ratio * ratio + 1.0 / k;
  return twos * M_LN2 + 2 * ratio * sum;
}

static inline double portable_pow(double x, double power) {
  return power == 0 ? 1 : portable_exp(power * portable_log(x));
}

#endif
