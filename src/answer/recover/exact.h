/* Exact recovery: from exact values at some sizes to a formula with rational coefficients. */
#ifndef MLA_ANSWER_RECOVER_EXACT_H
#define MLA_ANSWER_RECOVER_EXACT_H

#include "expr/formula.h"

constexpr int EXACT_TERM_LIMIT = 20;
/* Below this size a rounded curve is often straight: up to n = 18, floor(17*n/18) is n - 1. */
constexpr int EXACT_TELLING_SIZE = 20;

typedef struct {
  Term *terms; /* each is `exact`; a basis may still hold lg(n), or be as the user wrote it */
  size_t term_count;
  int64_t first;   /* it meets every value from this size on */
  bool convincing; /* the evidence is enough for a conjecture, and not only for a fit */
  bool premature;  /* it would be, but whole values that grow so slowly take the telling size */
} Recovery;

/* Holds the functions' values at the sizes, which ascend. With `declared` functions, a formula is
 * made of those, a constant and the parity of n. */
typedef struct Recoverer Recoverer;
Recoverer *recoverer_new(Arena *arena, const int64_t *sizes, size_t size_count,
                         const Expr *const *declared, size_t declared_count);

/* `values` has one for each size, or null where it is not known. False if no formula meets them
 * with sizes to spare. The terms live in the recoverer's arena. */
bool exact_recover(Recovery *recovery, Recoverer *recoverer, const mpq_srcptr *values);

#endif
