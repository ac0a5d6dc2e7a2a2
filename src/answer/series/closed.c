#include "answer/series/closed.h"

#include "answer/series/curve.h"

#include <flint/fmpz_mat.h>
#include <flint/nmod_mat.h>

/* Guesses are made from the last values; the earlier ones may be exceptions. */
constexpr int SIZE_COUNT = 36;
constexpr int FITTED_COUNT = 22;
constexpr int DEGREE_LIMIT = 7;

typedef struct {
  int64_t sizes[SIZE_COUNT];
  mpq_ptr values; /* by size, then mean and variance */
  size_t count;
} ExactMoments;

int64_t closed_last_size(const QuadraticSystem *system) {
  return system->least[0] + (SIZE_COUNT - 1) * system->period;
}

void closed_values(mpq_ptr statistics, const Number *coefficients) {
  mpq_div(statistics, coefficients[1].exact, coefficients[0].exact);
  mpq_mul(statistics + 1, statistics, coefficients[1].exact);
  mpq_sub(statistics + 1, coefficients[2].exact, statistics + 1);
  mpq_add(statistics + 1, statistics + 1, coefficients[2].exact);
  mpq_div(statistics + 1, statistics + 1, coefficients[0].exact);
}

/* Nearly every guess fails, and modulo a prime it does so at once. */
static bool may_have_kernel(const fmpz_mat_t matrix) {
  nmod_mat_t residues;
  nmod_mat_init(residues, fmpz_mat_nrows(matrix), fmpz_mat_ncols(matrix), (UWORD(1) << 31) - 1);
  fmpz_mat_get_nmod_mat(residues, matrix);
  bool singular = nmod_mat_rank(residues) < fmpz_mat_ncols(matrix);
  nmod_mat_clear(residues);
  return singular;
}

/* A quotient of two polynomials of that degree through the last values. */
static bool guess(fmpz_poly_q_t ratio, const ExactMoments *table, size_t statistic, slong degree) {
  slong half = degree + 1;
  fmpz_mat_t matrix, kernel;
  fmpz_mat_init(matrix, FITTED_COUNT, 2 * half);
  fmpz_mat_init(kernel, 2 * half, 2 * half);
  for (slong row = 0; row < FITTED_COUNT; row++) {
    size_t index = table->count - 1 - (size_t)row;
    fmpz *entries = fmpz_mat_entry(matrix, row, 0);
    fmpz_set_mpz(entries, mpq_denref(table->values + 2 * index + statistic));
    fmpz_set_mpz(entries + half, mpq_numref(table->values + 2 * index + statistic));
    fmpz_neg(entries, entries);
    for (slong k = 0; k < 2 * half; k++)
      if (k % half)
        fmpz_mul_si(entries + k, entries + k - 1, table->sizes[index]);
  }
  bool found = may_have_kernel(matrix) && fmpz_mat_nullspace(kernel, matrix) > 0;
  fmpz_poly_zero(ratio->num);
  fmpz_poly_zero(ratio->den);
  for (slong k = 0; found && k < 2 * half; k++)
    fmpz_poly_set_coeff_fmpz(k < half ? ratio->num : ratio->den, k % half,
                             fmpz_mat_entry(kernel, k, 0));
  if (found)
    fmpz_poly_q_canonicalise(ratio);
  fmpz_mat_clear(kernel);
  fmpz_mat_clear(matrix);
  return found;
}

/* By Descartes' rule of signs. */
static bool is_defined_after(const fmpz_poly_q_t ratio, int64_t n) {
  fmpz_poly_t shifted;
  fmpz_poly_init(shifted);
  fmpz_poly_taylor_shift(shifted, ratio->den, (fmpz_t){n});
  bool defined = true;
  for (slong k = 0; k < shifted->length; k++)
    defined &= fmpz_sgn(shifted->coeffs + k) > 0;
  fmpz_poly_clear(shifted);
  return defined;
}

static int64_t first_agreement(Arena *arena, const Formula *formula, const ExactMoments *table,
                               size_t statistic) {
  mpq_ptr rest = arena_rationals(arena, 2), term = rest + 1;
  size_t first = table->count;
  for (bool agrees = true; agrees && first > 0; first -= agrees) {
    mpq_set(rest, table->values + 2 * (first - 1) + statistic);
    for (size_t k = 0; agrees && k < formula->term_count; k++) {
      agrees = expr_exact(term, formula->terms[k].basis, table->sizes[first - 1]);
      mpq_mul(term, term, formula->terms[k].exact);
      mpq_sub(rest, rest, term);
    }
    agrees = agrees && mpq_sgn(rest) == 0;
  }
  return first < table->count ? table->sizes[first] : table->sizes[first - 1] + 1;
}

/* False if one of the last sizes has no word. */
static bool tabulate(ExactMoments *table, Arena *arena, const QuadraticSystem *system,
                     const Coefficients *exact) {
  *table = (ExactMoments){.values = arena_rationals(arena, 2 * (size_t)SIZE_COUNT)};
  for (int64_t k = 0; k < SIZE_COUNT; k++) {
    int64_t n = system->least[0] + k * system->period;
    const Number *coefficients = coefficients_at(exact, 0, n);
    if (mpq_sgn(coefficients->exact)) {
      closed_values(table->values + 2 * table->count, coefficients);
      table->sizes[table->count++] = n;
    } else if (k >= SIZE_COUNT - FITTED_COUNT) {
      return false;
    }
  }
  return true;
}

void closed_find(Formula formulas[2], int64_t from[2], Arena *arena, Ring *ring,
                 const QuadraticSystem *system, const Coefficients *exact, bool is_linear) {
  ExactMoments table;
  if (!tabulate(&table, ring->arena, system, exact))
    return;
  int64_t last = closed_last_size(system);
  Curve *curve = nullptr;
  fmpz_poly_q_t ratio, moment;
  fmpz_poly_q_init(ratio);
  fmpz_poly_q_init(moment);
  for (size_t k = 0; k < 2; k++) {
    slong degree = 0;
    while (degree <= DEGREE_LIMIT && !guess(ratio, &table, k, degree))
      degree++;
    if (degree > DEGREE_LIMIT || !is_defined_after(ratio, last))
      break;
    /* The terms in t and t^2 are the mean, and half of the variance plus its square. */
    fmpz_poly_q_mul(moment, moment, moment);
    fmpz_poly_q_add(moment, moment, ratio);
    fmpz_poly_q_scalar_div_si(moment, moment, (slong)k + 1);
    curve = curve || is_linear ? curve : curve_new(ring, system);
    if (!is_linear && !(curve && curve_proves(curve, exact, last, k + 1, moment)))
      break;
    formulas[k] = quotient_formula(arena, ratio);
    from[k] = first_agreement(ring->arena, &formulas[k], &table, k);
  }
  fmpz_poly_q_clear(moment);
  fmpz_poly_q_clear(ratio);
}
