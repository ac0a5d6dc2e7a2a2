/* Closed forms at size n for a nonlinear system whose only chance lies in *idle* rules: those that
 * add no size and lead back to their own nonterminal. The other rules make a word's skeleton.
 *
 * If the size fixes what the skeleton costs and how often it has each nonterminal that can idle,
 * the rest of the cost is a sum of that many independent geometric runs. */
#ifndef MLA_ANSWER_ALGEBRA_SKELETON_H
#define MLA_ANSWER_ALGEBRA_SKELETON_H

#include "answer/algebra/solve.h"

/* Sets the mean and the second moment given that the size is n. False if the size does not fix
 * the skeleton so, or if a cost is no rational number. */
bool skeleton_moments(const Problem *problem, const Fraction *moments[MOMENT_COUNT]);

#endif
