/* Multiplies a function of n out into terms, so that like terms from several counts can merge. */
#ifndef MLA_ANSWER_FIT_EXPAND_H
#define MLA_ANSWER_FIT_EXPAND_H

#include "expr/formula.h"

typedef struct {
  Term *terms; /* only `basis`, `coefficient` and `exact` are set; a basis may occur twice */
  size_t count;
} TermList;

/* Equal products get bases that are expr_equal: (2*n^2*lg(n))/n has the basis n*ln(n). */
TermList expand(Arena *arena, const Expr *function);

#endif
