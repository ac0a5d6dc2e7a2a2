/* The functions that an exact formula is made of, in families that tend to occur together. */
#ifndef MLA_ANSWER_RECOVER_FAMILIES_H
#define MLA_ANSWER_RECOVER_FAMILIES_H

#include "expr/expr.h"

typedef struct {
  const char *const *functions; /* commonest first; ends with null. Null if it has steps */
  int64_t size_limit;           /* it is not tried on larger sizes; 0 for no limit */
  int64_t step_base;            /* its functions jump at the powers of this; or 0 */
  Op step_rounding;             /* of the logarithm to that base: OP_FLOOR or OP_CEIL */
  bool fractional;              /* it is not tried on whole numbers */
  bool plain;                   /* likely enough to serve as a fit on little evidence */
} FunctionFamily;

constexpr int FUNCTION_FAMILY_COUNT = 20;
/* In the order in which to try them. */
extern const FunctionFamily FUNCTION_FAMILIES[FUNCTION_FAMILY_COUNT];
/* What is added to a declared basis, so that it can follow n - 1 and floor(n/2). */
extern const FunctionFamily DECLARED_FAMILY;

constexpr int STEPPED_FUNCTION_COUNT = 9;

/* The functions of a family that has steps, commonest first. */
void stepped_functions(const Expr *functions[static STEPPED_FUNCTION_COUNT], Arena *arena,
                       const FunctionFamily *family);
/* Their residues at n, far quicker than by evaluating them. */
void stepped_residues(uint32_t residues[static STEPPED_FUNCTION_COUNT],
                      const FunctionFamily *family, int64_t n);
/* From a matrix of those residues, as sparse_span takes it: whether its sizes lie on three steps or
 * more, and at three places within a step. Sizes that double do not. */
bool stepped_sizes_suffice(const uint32_t *matrix, size_t rows);

#endif
