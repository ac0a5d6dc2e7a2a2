#include "answer/series/polynomial.h"

#include <flint/arith.h>
#include <flint/fmpz_poly_factor.h>

static void release_polynomials(gpointer data) {
  const Bivariate *owned = data;
  for (long k = 0; k < owned->count; k++)
    fmpq_poly_clear(owned->by_f + k);
}

fmpq_poly_struct *polynomials_new(Arena *arena, size_t count) {
  Bivariate *owned = ARENA_NEW(arena, Bivariate);
  *owned = (Bivariate){(long)count, ARENA_ARRAY(arena, fmpq_poly_struct, count + 1)};
  for (size_t k = 0; k < count; k++)
    fmpq_poly_init(owned->by_f + k);
  arena_own(arena, owned, release_polynomials);
  return owned->by_f;
}

void stirling_series(fmpq_poly_t series, long numerator, long denominator, long depth) {
  fmpq_poly_t bernoulli;
  fmpq_t a, term, number;
  fmpq_poly_init(bernoulli);
  fmpq_init(a);
  fmpq_set_si(a, numerator, (ulong)denominator);
  fmpq_init(term);
  fmpq_init(number);
  fmpq_poly_zero(series);
  for (slong k = 1; k < depth; k++) {
    arith_bernoulli_polynomial(bernoulli, (ulong)k + 1);
    fmpq_poly_set_coeff_si(bernoulli, 0, 0);
    fmpq_poly_evaluate_fmpq(term, bernoulli, a);
    fmpq_set_si(number, k % 2 ? 1 : -1, (ulong)(k * (k + 1)));
    fmpq_mul(term, term, number);
    fmpq_poly_set_coeff_fmpq(series, k, term);
  }
  fmpq_poly_exp_series(series, series, depth);
  fmpq_clear(number);
  fmpq_clear(term);
  fmpq_clear(a);
  fmpq_poly_clear(bernoulli);
}

const Expr *polynomial_expr(Arena *arena, const fmpz_poly_t polynomial, const Expr *variable) {
  const Expr *sum = nullptr;
  mpq_ptr size = arena_rationals(arena, 1);
  for (slong k = fmpz_poly_degree(polynomial); k >= 0; k--) {
    fmpz_get_mpz(mpq_numref(size), polynomial->coeffs + k);
    int sign = mpq_sgn(size);
    if (sum)
      mpq_abs(size, size);
    const Expr *term = compact_product(arena, expr_number(arena, NO_SPAN, size),
                                       compact_power(arena, variable, expr_integer(arena, k)));
    if (sign)
      sum = sum ? expr_combine(arena, sign > 0 ? OP_ADD : OP_SUBTRACT, sum, term) : term;
  }
  return sum ? sum : expr_integer(arena, 0);
}

static const Expr *size_expr(Arena *arena) {
  return expr_leaf(arena, OP_N, KIND_FUNCTION, NO_SPAN, nullptr);
}

const Expr *power_of_n(Arena *arena, long numerator, long denominator) {
  mpq_ptr exponent = arena_rationals(arena, 1);
  mpq_set_si(exponent, labs(numerator), (unsigned long)denominator);
  mpq_canonicalize(exponent);
  const Expr *power =
      mpq_cmp_ui(exponent, 1, 2) == 0
          ? expr_combine(arena, OP_SQRT, size_expr(arena), nullptr)
          : compact_power(arena, size_expr(arena), expr_number(arena, NO_SPAN, exponent));
  return numerator < 0 ? expr_combine(arena, OP_DIVIDE, expr_integer(arena, 1), power) : power;
}

/* Sets `content` to the constant factor, which is left out. */
static const Expr *factored(Arena *arena, mpz_ptr content, const fmpz_poly_t polynomial) {
  fmpz_poly_factor_t factors;
  fmpz_poly_factor_init(factors);
  fmpz_poly_factor(factors, polynomial);
  fmpz_get_mpz(content, &factors->c);
  const Expr *product = expr_integer(arena, 1);
  for (slong k = 0; k < factors->num; k++)
    product = compact_product(
        arena, product,
        compact_power(arena, polynomial_expr(arena, factors->p + k, size_expr(arena)),
                      expr_integer(arena, factors->exp[k])));
  fmpz_poly_factor_clear(factors);
  return product;
}

static void add_term(Arena *arena, Formula *formula, mpq_ptr coefficient, const Expr *basis) {
  mpq_canonicalize(coefficient);
  if (mpq_sgn(coefficient))
    *ARENA_PUSH(arena, formula->terms, formula->term_count) =
        (Term){.basis = basis, .coefficient = rational_value(coefficient), .exact = coefficient};
}

Formula quotient_formula(Arena *arena, const fmpz_poly_q_t quotient) {
  Formula formula = {.status = FORMULA_EXACT};
  fmpq_poly_t whole, rest, bottom;
  fmpz_poly_t top;
  fmpq_poly_init(whole);
  fmpq_poly_init(rest);
  fmpq_poly_init(bottom);
  fmpz_poly_init(top);
  fmpq_poly_set_fmpz_poly(rest, quotient->num);
  fmpq_poly_set_fmpz_poly(bottom, quotient->den);
  fmpq_poly_divrem(whole, rest, rest, bottom);
  for (slong k = fmpq_poly_degree(whole); k >= 0; k--) {
    mpq_ptr coefficient = arena_rationals(arena, 1);
    fmpz_get_mpz(mpq_numref(coefficient), whole->coeffs + k);
    fmpz_get_mpz(mpq_denref(coefficient), whole->den);
    add_term(arena, &formula, coefficient, power_of_n(arena, k, 1));
  }
  if (!fmpq_poly_is_zero(rest)) {
    mpq_ptr coefficient = arena_rationals(arena, 2);
    mpz_ptr scale = mpq_numref(coefficient + 1);
    fmpq_poly_get_numerator(top, rest);
    const Expr *basis =
        expr_combine(arena, OP_DIVIDE, factored(arena, mpq_numref(coefficient), top),
                     factored(arena, mpq_denref(coefficient), quotient->den));
    fmpz_get_mpz(scale, rest->den);
    mpz_mul(mpq_denref(coefficient), mpq_denref(coefficient), scale);
    add_term(arena, &formula, coefficient, basis);
  }
  fmpz_poly_clear(top);
  fmpq_poly_clear(bottom);
  fmpq_poly_clear(rest);
  fmpq_poly_clear(whole);
  return formula;
}
