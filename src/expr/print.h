/* Expressions as text: one printer, with a table for each notation. */
#ifndef MLA_EXPR_PRINT_H
#define MLA_EXPR_PRINT_H

#include "expr/expr.h"

/* In the language's syntax, with no more brackets than it needs. It reads back as the same tree. */
char *expr_text(Arena *arena, const Expr *expr);

/* These are for numbers and functions of n, which may hold symbols. */

/* For math mode. It needs no package. */
char *expr_latex(Arena *arena, const Expr *expr);
/* For sympify. */
char *expr_sympy(Arena *arena, const Expr *expr);
/* Each term of a sum is a <math> of its own, so that lines can break. */
char *expr_mathml(Arena *arena, const Expr *expr);

#endif
