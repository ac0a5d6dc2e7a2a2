/* FLINT's polynomials in one variable: in an arena, and as expressions. */
#ifndef MLA_ANSWER_SERIES_POLYNOMIAL_H
#define MLA_ANSWER_SERIES_POLYNOMIAL_H

#include "answer/algebra/compact.h"
#include "expr/formula.h"

#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_q.h>

/* A polynomial in F whose coefficients are polynomials in z. */
typedef struct {
  long count;
  fmpq_poly_struct *by_f;
} Bivariate;

/* Zeros, which the arena owns. */
fmpq_poly_struct *polynomials_new(Arena *arena, size_t count);
/* With a = numerator/denominator, [z^n] (1 - z)^-a is n^(a - 1)/Gamma(a) times this series in 1/n,
 * by Stirling's formula. */
void stirling_series(fmpq_poly_t series, long numerator, long denominator, long depth);

const Expr *polynomial_expr(Arena *arena, const fmpz_poly_t polynomial, const Expr *variable);
/* n^exponent, written as 1, n, sqrt(n), 1/n^2 and so on. */
const Expr *power_of_n(Arena *arena, long numerator, long denominator);
/* A rational function of n as an exact formula: a polynomial, and one term for the rest. */
Formula quotient_formula(Arena *arena, const fmpz_poly_q_t quotient);

#endif
