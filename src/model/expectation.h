/* `expect`: a claim about a cost, which a run passes only on evidence. */
#ifndef MLA_MODEL_EXPECTATION_H
#define MLA_MODEL_EXPECTATION_H

#include "expr/expr.h"

typedef enum { STATISTIC_MEAN, STATISTIC_VARIANCE, STATISTIC_MAX, STATISTIC_MIN } Statistic;
typedef enum { CLAIM_ORDER, CLAIM_AT_MOST, CLAIM_BELOW, CLAIM_AT_LEAST, CLAIM_ABOVE } Claim;

/* As a spec writes them, in those orders; each list ends with null. */
#define STATISTIC_NAMES ((const char *const[]){"mean", "variance", "max", "min", nullptr})
#define CLAIM_NAMES ((const char *const[]){"O", "<=", "<", ">=", ">", nullptr})

typedef struct {
  const char *text;
  Statistic statistic;
  const Expr *cost;
  Claim claim;
  const Expr *bound; /* a function of n */
} Expectation;

typedef struct {
  Expectation *items;
  size_t count;
} Expectations;

static inline bool statistic_is_extreme(Statistic statistic) { return statistic >= STATISTIC_MAX; }

/* The index of a name in such a list; that of its null if it is absent. */
static inline size_t name_index(const char *const *names, const char *name) {
  size_t index = 0;
  while (names[index] && g_strcmp0(names[index], name) != 0)
    index++;
  return index;
}

#endif
