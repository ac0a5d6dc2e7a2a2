/* Holds a formula against others whose factors change very slowly, such as ln(ln(n)) and 1/ln(n).
 *
 * A search cannot be offered those, as no sizes within reach tell them apart. But where a cost has
 * them, the search makes do with stand-ins, which follow the observations closely and have the
 * wrong leading term or coefficient. Such a formula is no better than its challengers. */
#ifndef MLA_ANSWER_FIT_CHALLENGE_H
#define MLA_ANSWER_FIT_CHALLENGE_H

#include "answer/fit/ranking.h"
#include "answer/fit/search.h"

/* `fit` is the winner of `ranking`, and has a term. Returns true if a challenger that leads
 * otherwise does as well, and widens the fit's bounds to hold all such. */
bool fit_is_challenged(Fit *fit, const FormulaRanking *ranking, const Dictionary *dictionary);

#endif
