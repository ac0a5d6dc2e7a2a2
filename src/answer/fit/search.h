/* Finds the formula of one series. */
#ifndef MLA_ANSWER_FIT_SEARCH_H
#define MLA_ANSWER_FIT_SEARCH_H

#include "answer/fit/candidates.h"

constexpr int FIT_LEAST_SIZES = 4;   /* for a search without a declared basis */
constexpr int FIT_CHECKED_SIZES = 8; /* with fewer, a search can hardly reject a formula */

typedef enum {
  DOUBT_NONE,
  DOUBT_CAUTION, /* the formula may stand, with the reason beside it */
  DOUBT_GRAVE,   /* its leading term must not be shown */
} DoubtLevel;

/* About a leading term. It matters to a cost unless a surer part grows at least as fast. */
typedef struct {
  DoubtLevel level;
  Growth growth; /* the fastest that the series may have */
  const char *reason;
} Doubt;

typedef struct {
  Series series; /* the points that were used; none if there were too few */
  const Candidates *candidates;
  Subset subset;
  Solution solution;
  mpq_srcptr exact; /* all the coefficients, if the formula meets every point; else null */
  bool convincing;  /* it is exact, with the evidence for a conjecture */
  bool premature;   /* but only as a part of a cost that has other evidence; see Recovery */
  Misfit misfit;
  double scatter; /* that the points were weighed with */
  /* What the formulas that fit almost as well add to the coefficients' covariance. */
  double rivalry[COLUMN_LIMIT][COLUMN_LIMIT];
  double slack;   /* the dictionary's */
  double drift;   /* the share by which withheld sizes were missed, for each factor e in n */
  bool unchecked; /* it was searched for on too few sizes to show the terms that it lacks */
  Doubt doubt;
  bool bounded; /* the observations bound its growth, by the next two */
  Growth slowest, fastest;
} Fit;

const Fit *fit_search(Arena *arena, Series series, const Dictionary *dictionary);

/* The variance at n from what the formula's terms cannot follow. `trained` if n was a size. */
double fit_allowance(const Fit *fit, double n, bool trained);

/* Looks for a few functions that meet the points with small rational coefficients, and with
 * points to spare. Fills in the fit if there are such. */
bool fit_exactly(Fit *fit, Arena *arena, Series series, const Dictionary *dictionary);
/* If the sizes are all of a special kind, says that a conjecture is about those; else null. */
const char *conjecture_scope(Arena *arena, Series series);

void fit_widen_bounds(Fit *fit, Growth low, Growth high);

/* Both are of a fit with at least one term. The share is of the value at the largest size. */
double fit_leader_share(const Fit *fit);
static inline const Candidate *fit_leader(const Fit *fit) {
  return &fit->candidates->items[subset_last(fit->subset)];
}

#endif
