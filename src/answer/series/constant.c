#include "answer/series/constant.h"

#include <math.h>

constexpr int SPARE_BITS = 80;
constexpr int DEGREE_LIMIT = 8;
constexpr int SHOWN_BITS = 400;
constexpr int SHOWN_DIGITS = 12;
constexpr int TRIAL_PRIMES = 1000;

/* By the continued fraction. */
bool constant_as_rational(mpq_ptr rational, mpfr_srcptr value, long bits) {
  fmpq_t low, high, simplest;
  fmpq_init(low);
  fmpq_init(high);
  fmpq_init(simplest);
  mpfr_get_q(rational, value);
  fmpq_set_mpq(simplest, rational);
  fmpq_abs(simplest, simplest);
  fmpq_div_2exp(high, simplest, (flint_bitcnt_t)bits);
  fmpq_sub(low, simplest, high);
  fmpq_add(high, simplest, high);
  fmpq_simplest_between(simplest, low, high);
  fmpq_mul_si(simplest, simplest, mpfr_sgn(value));
  fmpq_get_mpq(rational, simplest);
  long length = (long)(fmpz_bits(fmpq_numref(simplest)) + fmpz_bits(fmpq_denref(simplest)));
  fmpq_clear(low);
  fmpq_clear(high);
  fmpq_clear(simplest);
  return length + SPARE_BITS < bits;
}

/* centre + factor*sqrt(radicand), for the root of a quadratic that `value` is. */
static const Expr *surd_of(Arena *arena, const fmpz_poly_t quadratic, mpfr_srcptr value) {
  mpq_ptr centre = arena_rationals(arena, 4), factor = centre + 1, radicand = centre + 2;
  mpz_ptr square = mpq_numref(radicand);
  fmpz_get_mpz(mpq_numref(centre), quadratic->coeffs + 1);
  fmpz_get_mpz(mpq_denref(centre), quadratic->coeffs + 2);
  mpz_mul_si(mpq_denref(centre), mpq_denref(centre), -2);
  fmpz_get_mpz(square, quadratic->coeffs);
  mpz_mul(square, square, mpq_denref(centre));
  mpz_mul_2exp(square, square, 1);
  mpz_addmul(square, mpq_numref(centre), mpq_numref(centre));
  mpz_set_ui(mpq_numref(factor), 1);
  mpz_abs(mpq_denref(factor), mpq_denref(centre));
  for (unsigned long p = 2; p < TRIAL_PRIMES; p++)
    for (; mpz_sgn(square) && mpz_divisible_ui_p(square, p * p);
         mpz_divexact_ui(square, square, p * p))
      mpz_mul_ui(mpq_numref(factor), mpq_numref(factor), p);
  mpz_ptr rough = mpq_numref(radicand + 1), prime = mpq_denref(radicand + 1);
  mpz_set(rough, square);
  for (mpz_set_ui(prime, 2); mpz_cmp_ui(prime, TRIAL_PRIMES) < 0; mpz_add_ui(prime, prime, 1))
    mpz_remove(rough, rough, prime);
  if (mpz_perfect_square_p(rough)) {
    mpz_divexact(square, square, rough);
    mpz_sqrt(rough, rough);
    mpz_mul(mpq_numref(factor), mpq_numref(factor), rough);
  }
  mpq_canonicalize(centre);
  mpq_canonicalize(factor);
  double sign = mpfr_cmp_q(value, centre) > 0 ? 1 : -1;
  Term terms[] = {
      {.basis = expr_combine(arena, OP_SQRT, expr_number(arena, NO_SPAN, radicand), nullptr),
       .coefficient = sign,
       .exact = factor},
      {.basis = expr_integer(arena, 1), .coefficient = mpq_sgn(centre), .exact = centre}};
  return formula_expr(arena, &(Formula){.terms = terms, .term_count = mpq_sgn(centre) ? 2 : 1});
}

Term constant_term(Arena *arena, mpfr_srcptr value, const fmpz_poly_struct *minimal,
                   const Expr *basis) {
  Term term = {.basis = basis, .coefficient = mpfr_get_d(value, MPFR_RNDN)};
  slong degree = minimal ? fmpz_poly_degree(minimal) : 0;
  bool is_short = minimal && degree <= DEGREE_LIMIT &&
                  (degree + 1) * labs(fmpz_poly_max_bits(minimal)) <= SHOWN_BITS;
  if (is_short && degree == 1) {
    mpq_ptr rational = arena_rationals(arena, 1);
    fmpz_get_mpz(mpq_numref(rational), minimal->coeffs);
    fmpz_get_mpz(mpq_denref(rational), minimal->coeffs + 1);
    mpq_neg(rational, rational);
    term.exact = rational;
    return term;
  }
  if (isnormal(term.coefficient))
    term.decimals = SHOWN_DIGITS - 1 - (int)floor(log10(fabs(term.coefficient)));
  if (is_short) {
    term.root_of = polynomial_expr(arena, minimal, expr_symbol(arena, "x"));
    term.surd = degree == 2 ? surd_of(arena, minimal, value) : nullptr;
  }
  return term;
}

const Expr *constant_expr(Arena *arena, mpfr_srcptr value, const fmpz_poly_struct *minimal) {
  Term term = constant_term(arena, value, minimal, expr_integer(arena, 1));
  if (!term.exact && !term.surd && !isnormal(term.coefficient)) {
    char digits[2 * SHOWN_DIGITS + 8];
    mpfr_snprintf(digits, sizeof digits, "%.*Rg", SHOWN_DIGITS, value);
    mpq_ptr rational = arena_rationals(arena, 1);
    mpfr_get_q(rational, value);
    return expr_rounded(arena, rational, digits);
  }
  return term.surd ? term.surd : formula_expr(arena, &(Formula){.terms = &term, .term_count = 1});
}
