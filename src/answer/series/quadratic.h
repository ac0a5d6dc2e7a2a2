/* A grammar with numeric weights as equations of degree 2 at most. Each unknown is a sum of
 * summands weight * z^size * y^cost * (up to two unknowns), and is the series of some word. */
#ifndef MLA_ANSWER_SERIES_QUADRATIC_H
#define MLA_ANSWER_SERIES_QUADRATIC_H

#include "grammar/cost.h"

constexpr int QUADRATIC_UNKNOWN_LIMIT = 2000;

typedef struct {
  size_t unknown; /* whose equation holds it */
  mpq_srcptr weight, cost;
  int64_t size;
  size_t factors[2], degree;
} Summand;

/* Unknown 0 is a whole word, with the constants of the cost and the marker. */
typedef struct {
  Summand *summands;
  size_t summand_count, count;
  GHashTable *pairs; /* the unknowns of quadratic_pair, by their factors */
                     /* The sizes of unknown k are among least[k] + j*period. */
  int64_t *least, period;
  int64_t greatest; /* of a whole word; INT64_MAX if there is none, or none was found */
  bool leaks;       /* a rule of positive weight can be chosen, but never finished */
} QuadraticSystem;

/* `weights` has one for each rule, none negative. A null `cost` is 0. Returns null with a reason
 * if the grammar passes a limit or has no word, or if the cost or the marker does not suit. */
const QuadraticSystem *quadratic_new(Arena *arena, mpq_srcptr weights, const Cost *cost,
                                     const Cost *marker, const char **reason);

/* Of the rules that have a positive weight. Sets `*leaks` as in a QuadraticSystem. Returns null
 * with a reason if they make no word. */
const Kirchhoff *quadratic_rules(Arena *arena, const Grammar *grammar, mpq_srcptr weights,
                                 bool *leaks, const char **reason);
/* False unless the value is whole, and 10^12 at most in magnitude. */
bool quadratic_read_size(const Expr *value, int64_t *size);
/* The unknown that is the product of two others. If it is new, its summand is added. */
size_t quadratic_pair(Arena *arena, QuadraticSystem *system, size_t a, size_t b);
/* Sets the sizes of a system that has only its summands. False if they pass 10^12. */
bool quadratic_find_support(Arena *arena, QuadraticSystem *system);
/* What the marker subtracts. Only the summands of unknown 0 can have a negative size. */
int64_t quadratic_deduction(const QuadraticSystem *system);
/* The first size from `n` on that the period allows. */
int64_t quadratic_round_up(const QuadraticSystem *system, int64_t n);
/* False if no word can have that size. True does not promise one. */
bool quadratic_admits(const QuadraticSystem *system, int64_t n);

#endif
