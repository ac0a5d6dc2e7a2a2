/* The formulas that explain a series best.
 *
 * A formula is a subset of the candidates and a size from which on it holds. Its score is its
 * chi-square, plus a penalty for each term and for each size that it gives up; the lowest wins. For
 * the last part see Jay and Neil, Bayesian model averaging for analysis of lattice field theory
 * results, Physical Review D 103 (2021). */
#ifndef MLA_ANSWER_FIT_RANKING_H
#define MLA_ANSWER_FIT_RANKING_H

#include "answer/fit/candidates.h"

constexpr int RIVAL_LIMIT = 32;
constexpr int START_LIMIT = 8;

typedef struct {
  Subset subset;
  size_t start;
  double score, penalty; /* the score includes the penalty */
} Entry;

typedef struct {
  /* What the caller sets. */
  const Candidates *candidates;
  bool declared;
  bool only_free;             /* formulas that the free leader leads */
  Series starts[START_LIMIT]; /* a series, and ever shorter ends of it */
  size_t start_count;
  double scatter; /* that the points are weighed with, beside their noise */

  double slope; /* the steepest that the series may have at its largest sizes */
  Squares squares[START_LIMIT];
  Entry entries[RIVAL_LIMIT]; /* best first, each subset once; none may be left if `only_free` */
  size_t count;
  Solution solution; /* of the best */
  Misfit misfit;
} FormulaRanking;

void ranking_run(FormulaRanking *ranking);
/* By how many powers of n a function grows faster than the series was seen to. */
double ranking_outgrowth(const FormulaRanking *ranking, Growth growth);

/* The free power or exponential that suits the series best, if there is any that the fixed
 * functions lack. */
FreeLeader free_leader_find(const Dictionary *dictionary, Series series);

/* How far a formula that the free leader leads wants its exponent moved, and the standard error. */
typedef struct {
  double shift, error;
} Correction;

Correction free_leader_correction(const FormulaRanking *ranking, const Solution *solution);
/* Moves the exponent to where the best formula, which it leads, wants it, and gives it the digits
 * that its error supports. Returns that error. A leader that lands on a fixed function becomes
 * none. */
double free_leader_adjust(FreeLeader *free, const Dictionary *dictionary,
                          const FormulaRanking *ranking);

#endif
