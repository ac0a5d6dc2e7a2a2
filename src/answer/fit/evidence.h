/* Every formula's marginal likelihood under one kernel. */
#ifndef MLA_ANSWER_FIT_EVIDENCE_H
#define MLA_ANSWER_FIT_EVIDENCE_H

#include "answer/fit/kernel.h"

/* A formula, with the normal posterior of its coefficients. They are in the columns' units. */
typedef struct {
  FormulaShape shape;
  uint8_t response, count, columns[TERM_LIMIT];
  double coefficients[TERM_LIMIT];
  /* Their covariance is the sum over k of the outer product of errors[k] with itself. */
  double errors[TERM_LIMIT][TERM_LIMIT];
  double log_weight; /* prior times likelihood */
  const Whitened *whitened;
} Hypothesis;

/* The variance of a combination of the coefficients. */
double hypothesis_variance(const Hypothesis *hypothesis, const double *factors);
double hypothesis_error(const Hypothesis *hypothesis, size_t term);
/* Of a power or an exponential. */
double hypothesis_exponent(const Hypothesis *hypothesis);

/* The logarithm of the total weight of the formulas within `reach` of the best one. They are
 * appended to `kept`, unless that is null. `*hint` is the family to try first, and gets the best.
 */
double evidence_of_formulas(const Whitened *whitened, double reach, size_t *hint, GArray *kept);

/* The one hypothesis about the rows before a change. */
Hypothesis evidence_of_earlier(const Whitened *whitened);

#endif
