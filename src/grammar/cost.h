/* Costs and size markers, bound to one grammar: sums of selectors times functions of n. */
#ifndef MLA_GRAMMAR_COST_H
#define MLA_GRAMMAR_COST_H

#include "base/diagnostics.h"
#include "grammar/kirchhoff.h"

typedef struct {
  const Expr *coefficient;
  const Expr *selector;
  const int64_t *symbol_weights; /* what each terminal adds to the selector */
  Form form;                     /* the selector's value in a run; all whole numbers */
} CostPart;

typedef struct {
  const Kirchhoff *kirchhoff;
  const Expr *expr;
  CostPart *parts; /* one for each different selector */
  size_t part_count;
  const Expr *constant; /* charged once a run; a number or a function of n */
} Cost;

/* `expr` is a linear form, or a mere function of n. Returns null after reporting the selectors
 * that match nothing. `subject` names the grammar in messages. */
[[nodiscard]] const Cost *cost_bind(Arena *arena, const Kirchhoff *kirchhoff, const char *subject,
                                    const Expr *expr, Diagnostics *diagnostics);

/* True if the constant and every coefficient are rational numbers, so that n does not matter. */
bool cost_is_fixed(const Cost *cost);

/* The cost at size n. Irrational coefficients are taken as doubles. Where one is undefined, the
 * form's `weights` is null. */
Form cost_form(Arena *arena, const Cost *cost, int64_t n);

#endif
