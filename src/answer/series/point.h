/* The values of a system's unknowns at one real z, and the greatest z at which they are finite. */
#ifndef MLA_ANSWER_SERIES_POINT_H
#define MLA_ANSWER_SERIES_POINT_H

#include "answer/series/number.h"
#include "answer/series/quadratic.h"

/* With y = e^t, series are kept to the order t^2. */
constexpr int ORDER_COUNT = 3;
constexpr int RADIUS_BITS = 768;

typedef struct {
  Ring *ring;
  const QuadraticSystem *system;
  bool is_origin;
  EliminationPlan plan; /* of the Jacobian */
  Number *weights;      /* by summand, with the power of z */
  Number *values;       /* by unknown */
  Number *jacobian;     /* at those values, eliminated; by entry */
  Number *scratch;
} SystemPoint;

/* Its values are 0. */
SystemPoint point_new(Ring *ring, const QuadraticSystem *system);
/* The same at z = 0, where it stays. Its Jacobian has only what adds no size. */
SystemPoint point_at_origin(Ring *ring, const QuadraticSystem *system);
/* Sets the weights. Only in a floating ring. */
void point_place(const SystemPoint *point, mpfr_srcptr z);
/* Finds the least solution by Newton's method, from values that do not exceed it. False if there
 * is none, or if the work runs out. Only in a floating ring. */
bool point_solve(const SystemPoint *point);
/* Sets the Jacobian. True if its spectral radius is below 1 and, in an exact ring, the values solve
 * the equations. */
bool point_verify(const SystemPoint *point);
/* After either of them: turns b into the solution of x = Jacobian*x + b. */
void point_substitute(const SystemPoint *point, Number *b);
/* After point_solve: the terms in t and t^2 of each unknown, one array after the other, where t
 * marks the size or else the cost. They last until the next call on this point. */
const Number *point_slopes(const SystemPoint *point, bool by_size);

typedef struct {
  mpfr_srcptr radius; /* the dominant singularity of unknown 0, at most 2^-RADIUS_BITS too small */
  SystemPoint point;  /* there; a value is about 2^RADIUS_BITS or more if it has a pole */
} Singularity;

/* The ring has POINT_BITS. False if there is none, or if the work runs out. */
bool singularity_find(Singularity *singularity, Ring *ring, const QuadraticSystem *system);
/* The same to fewer bits, in a ring that has at least 128 more. */
bool singularity_estimate(Singularity *singularity, Ring *ring, const QuadraticSystem *system,
                          long bits);

/* The sum over all words of their weights, which are probabilities. It is exactly 1 if the grammar
 * is consistent. null if the work runs out. The ring has POINT_BITS. */
mpfr_srcptr total_probability(Ring *ring, const QuadraticSystem *system);

#endif
