/* The functions that an exact formula is made of, in families that tend to occur together. */
#ifndef MLA_ANSWER_RECOVER_FAMILIES_H
#define MLA_ANSWER_RECOVER_FAMILIES_H

#include "expr/expr.h"

typedef struct {
  const char *const *functions; /* commonest first; ends with null */
  int64_t size_limit;           /* it is not tried on larger sizes; 0 for no limit */
  bool stepped;                 /* its functions jump at the powers of two */
  bool fractional;              /* it is not tried on whole numbers */
  bool plain;                   /* likely enough to serve as a fit on little evidence */
} FunctionFamily;

constexpr int FUNCTION_FAMILY_COUNT = 8;
/* In the order in which to try them. */
extern const FunctionFamily FUNCTION_FAMILIES[FUNCTION_FAMILY_COUNT];
/* What is added to a declared basis, so that it can follow n - 1 and floor(n/2). */
extern const FunctionFamily DECLARED_FAMILY;

/* Like expr_exact, but it also rounds irrational numbers to whole ones. */
bool function_exact(mpq_ptr value, const Expr *function, int64_t n);

#endif
