#include "answer/series/extension.h"

#include <flint/fmpq_mat.h>
#include <flint/fmpz_vec.h>

constexpr int PRODUCT_WORK = 300;
constexpr int ZERO_ORDER = 1 << 20;

static int64_t element_words(const fmpq_poly_t a) {
  return a->length * (1 + labs(_fmpz_vec_max_bits(a->coeffs, a->length)) / 64) +
         (int64_t)fmpz_size(a->den);
}

void element_add_product(const Extension *field, fmpq_poly_t sum, const fmpq_poly_t a,
                         const fmpq_poly_t b) {
  if (fmpq_poly_is_zero(a) || fmpq_poly_is_zero(b) || ring_is_spent(field->ring))
    return;
  int64_t words = element_words(a) + element_words(b);
  field->ring->work -= PRODUCT_WORK + words * (PRODUCT_WORK + words / 4);
  fmpq_poly_addmul(sum, a, b);
  fmpq_poly_rem(sum, sum, field->modulus);
}

fmpq_poly_struct *element_product(const Extension *field, const fmpq_poly_t a,
                                  const fmpq_poly_t b) {
  fmpq_poly_struct *product = polynomials_new(field->ring->arena, 1);
  element_add_product(field, product, a, b);
  return product;
}

fmpq_poly_struct *element_power(const Extension *field, const fmpq_poly_t a, long exponent) {
  fmpq_poly_struct *power = polynomials_new(field->ring->arena, 3), *base = power + 1;
  int64_t words = element_words(a) * field->modulus->length;
  field->ring->work -= exponent < 0 ? words * words : 0;
  if (exponent < 0 && !ring_is_spent(field->ring))
    fmpq_poly_xgcd(power, base, power + 2, a, field->modulus);
  else
    fmpq_poly_set(base, a);
  fmpq_poly_one(power);
  for (long k = 0; k < labs(exponent); k++)
    power = element_product(field, power, base);
  return power;
}

/* The characteristic polynomial of multiplying by it. */
fmpq_poly_struct *element_eliminant(const Extension *field, const fmpq_poly_t a) {
  slong degree = fmpq_poly_degree(field->modulus);
  fmpq_poly_struct *row = polynomials_new(field->ring->arena, 1);
  fmpq_mat_t matrix;
  fmpq_mat_init(matrix, degree, degree);
  fmpq_poly_set(row, a);
  for (slong i = 0; i < degree; i++) {
    for (slong j = 0; j < degree; j++)
      fmpq_poly_get_coeff_fmpq(fmpq_mat_entry(matrix, i, j), row, j);
    fmpq_poly_shift_left(row, row, 1);
    fmpq_poly_rem(row, row, field->modulus);
  }
  fmpq_mat_charpoly(row, matrix);
  fmpq_mat_clear(matrix);
  return row;
}

ExactLaurent series_zeros(const Extension *field, long order, long count) {
  return (ExactLaurent){order, count, polynomials_new(field->ring->arena, (size_t)count)};
}

ExactLaurent series_trim(ExactLaurent a) {
  for (; a.count && fmpq_poly_is_zero(a.terms); a.count--, a.terms++)
    a.order++;
  return a;
}

ExactLaurent series_monomial(const Extension *field, const fmpq_poly_t a, long order) {
  if (fmpq_poly_is_zero(a))
    return series_zeros(field, ZERO_ORDER, 0);
  ExactLaurent result = series_zeros(field, order, field->depth);
  fmpq_poly_set(result.terms, a);
  return result;
}

ExactLaurent series_sum(const Extension *field, ExactLaurent a, long factor, ExactLaurent b) {
  long order = MIN(a.order, b.order), end = MIN(a.order + a.count, b.order + b.count);
  ExactLaurent sum = series_zeros(field, order, end - order);
  for (long power = b.order; power < end; power++)
    fmpq_poly_scalar_mul_si(sum.terms + (power - order), b.terms + (power - b.order), factor);
  for (long power = a.order; power < end; power++)
    fmpq_poly_add(sum.terms + (power - order), sum.terms + (power - order),
                  a.terms + (power - a.order));
  return series_trim(sum);
}

ExactLaurent series_product(const Extension *field, ExactLaurent a, ExactLaurent b) {
  ExactLaurent product = series_zeros(field, a.order + b.order, MIN(a.count, b.count));
  for (long k = 0; k < product.count; k++)
    for (long j = 0; j <= k; j++)
      element_add_product(field, product.terms + k, a.terms + j, b.terms + k - j);
  return series_trim(product);
}

ExactLaurent series_quotient(const Extension *field, ExactLaurent a, ExactLaurent b) {
  ExactLaurent quotient = series_zeros(field, a.order - b.order, MIN(a.count, b.count));
  if (b.count == 0) {
    field->ring->work = -1;
    return quotient;
  }
  const fmpq_poly_struct *inverse = element_power(field, b.terms, -1);
  fmpq_poly_struct *rest = polynomials_new(field->ring->arena, (size_t)quotient.count);
  for (long k = 0; k < quotient.count; k++) {
    for (long j = 0; j < k; j++)
      element_add_product(field, rest + k, quotient.terms + j, b.terms + k - j);
    fmpq_poly_sub(rest + k, a.terms + k, rest + k);
    element_add_product(field, quotient.terms + k, rest + k, inverse);
  }
  return series_trim(quotient);
}

ExactLaurent series_substitute(const Extension *field, Bivariate polynomial, ExactLaurent z,
                               ExactLaurent f) {
  ExactLaurent zero = series_zeros(field, ZERO_ORDER, 0), sum = zero;
  fmpq_poly_struct *number = polynomials_new(field->ring->arena, 1);
  for (long k = polynomial.count; k-- > 0;) {
    ExactLaurent inner = zero;
    for (slong j = polynomial.by_f[k].length; j-- > 0 && !ring_is_spent(field->ring);) {
      fmpq_poly_get_slice(number, polynomial.by_f + k, j, j + 1);
      fmpq_poly_shift_right(number, number, j);
      inner =
          series_sum(field, series_product(field, inner, z), 1, series_monomial(field, number, 0));
    }
    sum = series_sum(field, series_product(field, sum, f), 1, inner);
  }
  return sum;
}
