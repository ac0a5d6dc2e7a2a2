/* The mean and variance of a cost among a grammar's words of size n, under numeric probabilities:
 * as formulas, and as values. docs/asymptotics.md has the method and its limits. */
#ifndef MLA_ANSWER_SERIES_SIZED_H
#define MLA_ANSWER_SERIES_SIZED_H

#include "expr/formula.h"
#include "grammar/cost.h"

constexpr int SIZED_DEFAULT_TERMS = 2;
constexpr int SIZED_DIRECT_LIMIT = 100000;

typedef struct {
  mpq_srcptr probabilities; /* by rule; those of a nonterminal sum to 1, or are all 0 */
  const Cost *cost, *marker;
  size_t terms;    /* of an expansion, or 0 for the default */
  bool is_trained; /* the probabilities are estimates, so less work is spent */
  bool is_rounded; /* or irrational: then no exact value or constant is given */
} SizedQuestion;

typedef struct {
  int64_t n;
  double mean, variance; /* NaN if there is a note */
  const char *note;
  bool impossible;                                    /* the size has probability 0 */
  mpq_srcptr probability, exact_mean, exact_variance; /* at small sizes; else null */
} SizedValue;

/* Everything lives in the arena. What cannot be derived is unresolved, with a reason. */
typedef struct SizedMoments SizedMoments;
SizedMoments *sized_new(Arena *arena, const SizedQuestion *question);

/* Statistic 0 is the mean, and 1 the variance. */
Formula sized_formula(const SizedMoments *sized, size_t statistic);
/* Unless `insist`, no more coefficients are computed for it. */
SizedValue sized_at(SizedMoments *sized, int64_t n, bool insist);
/* The first size from `n` on that the grammar's period allows. */
int64_t sized_round_up(const SizedMoments *sized, int64_t n);

typedef struct {
  Exprs equations;      /* none unless the coefficients confirm them */
  const char *standing; /* what is proved and what only checked; null if anything was rounded */
} ConfirmedExpansions;

ConfirmedExpansions sized_expansions(SizedMoments *sized);

typedef struct {
  const Expr *value; /* null if it is not known */
  bool is_below_one; /* so the grammar is inconsistent */
} TotalProbability;

TotalProbability sized_total(const SizedMoments *sized);

/* The first terms of the series in z with those weights, by rule. null if they are not found. */
const Expr *series_start(Arena *arena, mpq_srcptr weights, const Cost *marker);

#endif
