/* A grammar under the cost and size homomorphisms: one equation for each nonterminal, in which a
 * rule is its probability times y^cost z^size times its nonterminals. Formulas, series and random
 * words all start from these. */
#ifndef MLA_ANSWER_ALGEBRA_SYSTEM_H
#define MLA_ANSWER_ALGEBRA_SYSTEM_H

#include "grammar/cost.h"

typedef struct {
  size_t rule;             /* its index, in a system of system_of_rules */
  const char *probability; /* null for one minus the others of its equation */
  /* The rule costs the sum of uses[k] * coefficients[k], which is `cost`. */
  int64_t *uses;
  const Expr *cost, *size;
  size_t *unknowns;
  size_t unknown_count;
} Production;

typedef struct {
  const char *name;
  Production *productions;
  size_t count;
} Equation;

/* Equation k defines unknown k. There is none if no run can finish. */
typedef struct {
  Equation *equations;
  size_t count;
  size_t *unknowns; /* by nonterminal */
  const Expr **coefficients;
  size_t coefficient_count;
  size_t probability_count;
  bool linear; /* no rule has several nonterminals */
} EquationSystem;

/* Of the useful rules as they stand, without the constants of the cost and the marker. Equations
 * and productions are in the grammar's order. A null cost or marker is 0. */
const EquationSystem *system_of_rules(Arena *arena, const Kirchhoff *rules, const Cost *cost,
                                      const Cost *marker);
/* Of the cost's grammar without chain rules. The first equation is that of a whole run: it stands
 * on no right side, and carries the constants. A null marker is 0. */
const EquationSystem *system_new(Arena *arena, const Cost *cost, const Cost *marker);
/* The equations as they are written. They outlive the system. */
Exprs system_equations(Arena *arena, const EquationSystem *system);

#endif
