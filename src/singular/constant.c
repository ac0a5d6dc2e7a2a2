#include "singular/constant.h"

#include "singular/polynomial.h"

#include <flint/fmpz_lll.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly_factor.h>
#include <math.h>

enum { SPARE_BITS = 80, DEGREE_LIMIT = 8, SHOWN_DIGITS = 12, TRIAL_PRIMES = 1000 };

static bool is_irreducible(const fmpz_poly_t polynomial) {
  fmpz_poly_factor_t factors;
  fmpz_poly_factor_init(factors);
  fmpz_poly_factor(factors, polynomial);
  bool irreducible = factors->num == 1 && factors->exp[0] == 1;
  fmpz_poly_factor_clear(factors);
  return irreducible;
}

/* The least integer relation among the powers of `value` up to that degree, by lattice reduction.
 * False if it is as long as chance would make it. */
static bool find_relation(fmpz_poly_t relation, mpfr_srcptr value, long bits, slong degree) {
  fmpz_mat_t lattice;
  fmpz_lll_t method;
  mpfr_t power;
  mpz_t whole;
  fmpz_mat_init(lattice, degree + 1, degree + 2);
  mpfr_init2(power, POINT_BITS);
  mpz_init(whole);
  long scale = bits - degree * MAX(mpfr_get_exp(value), 0);
  mpfr_set_ui_2exp(power, 1, scale, MPFR_RNDN);
  for (slong k = 0; k <= degree; k++) {
    fmpz_one(fmpz_mat_entry(lattice, k, k));
    mpfr_get_z(whole, power, MPFR_RNDN);
    fmpz_set_mpz(fmpz_mat_entry(lattice, k, degree + 1), whole);
    mpfr_mul(power, power, value, MPFR_RNDN);
  }
  fmpz_lll_context_init_default(method);
  fmpz_lll(lattice, NULL, method);
  fmpz_poly_zero(relation);
  for (slong k = 0; k <= degree; k++)
    fmpz_poly_set_coeff_fmpz(relation, k, fmpz_mat_entry(lattice, 0, k));
  slong height = MAX(FLINT_ABS(fmpz_poly_max_bits(relation)),
                     (slong)fmpz_bits(fmpz_mat_entry(lattice, 0, degree + 1)));
  bool found = fmpz_poly_degree(relation) == degree && !fmpz_is_zero(relation->coeffs) &&
               (degree + 1) * height + SPARE_BITS < scale && is_irreducible(relation);
  fmpz_poly_primitive_part(relation, relation);
  mpz_clear(whole);
  mpfr_clear(power);
  fmpz_mat_clear(lattice);
  return found;
}

/* By the continued fraction, which is far quicker than a lattice. */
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
static const char *surd_text(Arena *arena, const fmpz_poly_t quadratic, mpfr_srcptr value) {
  mpq_ptr centre = arena_rationals(arena, 3), factor = centre + 1, radicand = centre + 2;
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
  mpq_canonicalize(centre);
  mpq_canonicalize(factor);
  double sign = mpfr_cmp_q(value, centre) > 0 ? 1 : -1;
  Term terms[] = {
      {.basis = expr_combine(arena, OP_SQRT, expr_number(arena, NO_SPAN, radicand), NULL),
       .coefficient = sign,
       .exact = factor},
      {.basis = expr_integer(arena, 1), .coefficient = mpq_sgn(centre), .exact = centre}};
  return formula_text(arena, &(Formula){.terms = terms, .term_count = mpq_sgn(centre) ? 2 : 1});
}

Term constant_term(Arena *arena, mpfr_srcptr value, long bits, const Expr *basis) {
  Term term = {.basis = basis, .coefficient = mpfr_get_d(value, MPFR_RNDN)};
  mpq_ptr rational = arena_rationals(arena, 1);
  /* A second singularity nearby costs some of the accuracy. */
  if (bits && (constant_as_rational(rational, value, bits) ||
               constant_as_rational(rational, value, bits / 2))) {
    term.exact = rational;
    return term;
  }
  term.decimals = SHOWN_DIGITS - 1 - (int)floor(log10(fabs(term.coefficient)));
  fmpz_poly_t relation;
  fmpz_poly_init(relation);
  for (slong degree = 2; bits && degree <= DEGREE_LIMIT && !term.root_of; degree++)
    if (find_relation(relation, value, bits, degree)) {
      term.root_of = expr_text(arena, polynomial_expr(arena, relation, compact_name(arena, "x")));
      term.surd = degree == 2 ? surd_text(arena, relation, value) : NULL;
    }
  fmpz_poly_clear(relation);
  return term;
}

const char *constant_text(Arena *arena, mpfr_srcptr value, long bits) {
  Term term = constant_term(arena, value, bits, expr_integer(arena, 1));
  return term.surd ? term.surd : formula_text(arena, &(Formula){.terms = &term, .term_count = 1});
}
