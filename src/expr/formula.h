/* An answer as a function of n: a sum of terms, and how far it can be trusted. */
#ifndef MLA_EXPR_FORMULA_H
#define MLA_EXPR_FORMULA_H

#include "expr/growth.h"
#include "expr/print.h"
#include "expr/prose.h"

typedef enum {
  FORMULA_UNRESOLVED,
  FORMULA_FITTED,      /* estimated from samples */
  FORMULA_ASYMPTOTIC,  /* derived, and true but for its error term */
  FORMULA_CONJECTURED, /* equal to the exact value at every size tried, with sizes to spare */
  FORMULA_EXACT,       /* derived, and true for every admissible n */
} FormulaStatus;

typedef struct {
  const Expr *basis; /* has no constant factor, and no lg outside sin and cos */
  double coefficient;
  double standard_error;
  mpq_srcptr exact; /* the coefficient, where it is known to be this rational; else null */
  /* A fitted coefficient is printed to this many decimal places (negative for tens, hundreds...):
   * those that the data support, and enough that the printed formula still fits them. */
  int decimals;
  /* Of a derived irrational coefficient, where known: its polynomial in x, and a closed form. */
  const Expr *root_of, *surd;
} Term;

typedef struct {
  FormulaStatus status;
  Term *terms; /* fastest-growing first; none stands for zero */
  size_t term_count;
  const Expr *error; /* if asymptotic: the terms are off by O(error) */
  Prose condition;   /* the sizes for which a derived formula holds; may be empty */
  /* When unresolved: why, and what would settle it. Otherwise a caution that belongs beside the
   * formula, such as that the basis misfits, or null. */
  const char *reason;
  bool misfits;   /* the observations reject the formula; `reason` says by how much */
  bool is_frozen; /* it is of a grammar that keeps one size's trained probabilities at all sizes */
  /* Where the evidence bounds how a fitted or unresolved quantity grows. */
  bool has_slowest, has_fastest;
  Growth slowest, fastest;
} Formula;

const char *formula_status_name(FormulaStatus status);
/* For a reader, to whom "exact" would claim too much of a frozen grammar. */
const char *formula_standing(const Formula *formula);
void formula_sort(Formula *formula);
double formula_value(const Formula *formula, double n);
/* The sum of the terms as it is written, without the error term. */
const Expr *formula_expr(Arena *arena, const Formula *formula);
/* The same in the language's syntax. */
char *formula_text(Arena *arena, const Formula *formula);
/* The bounds on the growth; null where there is none. `leading` is null unless they agree. */
typedef struct {
  const Expr *at_least, *at_most, *leading;
} FormulaGrowth;

FormulaGrowth formula_growth(Arena *arena, const Formula *formula);
/* The condition and the reason. */
Prose formula_remarks(Arena *arena, const Formula *formula);

/* These continue a written sum, which is null at first. `error` may be null. */
const Expr *sum_with_term(Arena *arena, const Expr *sum, bool is_negative, const Expr *term);
const Expr *sum_with_error(Arena *arena, const Expr *sum, const Expr *error);

#endif
