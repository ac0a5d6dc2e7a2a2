/* Solves a system's equations by elimination: for its generating function, or for the moments of
 * its cost, which need no y and so stay far smaller. */
#ifndef MLA_ANSWER_ALGEBRA_SOLVE_H
#define MLA_ANSWER_ALGEBRA_SOLVE_H

#include "answer/algebra/field.h"
#include "answer/algebra/system.h"

constexpr int SOLVE_EQUATION_LIMIT = 200;
constexpr int MOMENT_COUNT = 3;

typedef struct {
  Field *field;
  const EquationSystem *system; /* has between 1 and SOLVE_EQUATION_LIMIT equations */
  /* From the names of probabilities to their values, as fractions. null leaves them symbolic. */
  GHashTable *probabilities;
} Problem;

/* The number of the variable z. */
size_t solve_z(Field *field);

const Fraction *solve_probability(const Problem *problem, const Equation *equation,
                                  const Production *production);

/* The system must be linear. */
const Fraction *solve_generating_function(const Problem *problem);

/* Sets moments[k], for k up to `highest`, to the sum over all runs of their probability times
 * cost^k z^size. That takes a linear system. Unless `sized`, z is 1 and any system will do, given
 * that the mean length of a run is finite. */
void solve_moments(const Problem *problem, bool sized, size_t highest,
                   const Fraction *moments[MOMENT_COUNT]);

#endif
