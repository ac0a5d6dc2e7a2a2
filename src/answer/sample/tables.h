/* The probability of every size up to a horizon, for each unknown of a system. Unlike the series of
 * series/coefficients.h these have no moments and few digits, and take time n log^2 n. */
#ifndef MLA_ANSWER_SAMPLE_TABLES_H
#define MLA_ANSWER_SAMPLE_TABLES_H

#include "answer/sample/product.h"
#include "answer/series/quadratic.h"

typedef struct {
  ScaledSeries *unknowns;
  ScaledDouble *weights; /* by summand */
} SizeTables;

/* A summand with two factors must have the weight 1 and the size 0. Returns null with a fault past
 * a limit. */
[[nodiscard]] const SizeTables *tables_new(Arena *arena, const QuadraticSystem *system,
                                           int64_t horizon, Fault *fault);

/* What a summand with one factor at most adds to its unknown at size n. */
static inline ScaledDouble tables_share(const SizeTables *tables, const QuadraticSystem *system,
                                        size_t summand, int64_t n) {
  const Summand *s = &system->summands[summand];
  if (s->degree ? n < s->size : n != s->size)
    return SCALED_ZERO;
  ScaledDouble weight = tables->weights[summand];
  return s->degree ? scaled_product(weight, tables->unknowns[s->factors[0]].terms[n - s->size])
                   : weight;
}

#endif
