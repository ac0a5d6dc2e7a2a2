#include "answer/series/number.h"

/* A number costs a unit for each of its bits, so that a budget also bounds memory. */
constexpr int NUMBER_WORK = 8 * sizeof(Number);
constexpr int CALL_WORK = 12;
constexpr int PIVOT_WORK = 100;

/* The digits lie in the arena too, so there is nothing to clear. */
static void place_real(mpfr_ptr real, mpfr_prec_t bits, char *digits, size_t index) {
  char *own = digits + index * mpfr_custom_get_size(bits);
  mpfr_custom_init_set(real, MPFR_ZERO_KIND, 0, bits, own);
}

mpfr_ptr reals_new(Ring *ring, size_t count) {
  mpfr_ptr reals = arena_allocate(ring->arena, count + 1, sizeof(mpfr_t));
  char *digits = arena_allocate(ring->arena, count + 1, mpfr_custom_get_size(ring->bits));
  for (size_t k = 0; k < count; k++)
    place_real(reals + k, ring->bits, digits, k);
  return reals;
}

Number *numbers_new(Ring *ring, size_t count) {
  static_assert(sizeof(Number) == sizeof(mpq_t) && sizeof(Number) == sizeof(mpfr_t));
  ring->work -= (int64_t)count * (NUMBER_WORK + ring->bits);
  return ring->bits ? (Number *)reals_new(ring, count)
                    : (Number *)arena_rationals(ring->arena, count);
}

int number_sign(const Ring *ring, const Number *a) {
  return ring->bits ? mpfr_sgn(a->real) : mpq_sgn(a->exact);
}

void number_set(const Ring *ring, Number *a, const Number *value) {
  if (ring->bits)
    mpfr_set(a->real, value->real, MPFR_RNDN);
  else
    mpq_set(a->exact, value->exact);
}

void number_set_integer(const Ring *ring, Number *a, long value) {
  if (ring->bits)
    mpfr_set_si(a->real, value, MPFR_RNDN);
  else
    mpq_set_si(a->exact, value, 1);
}

void number_set_rational(const Ring *ring, Number *a, mpq_srcptr value) {
  if (ring->bits)
    mpfr_set_q(a->real, value, MPFR_RNDN);
  else
    mpq_set(a->exact, value);
}

void number_add_product(Ring *ring, Number *sum, const Number *a, const Number *b) {
  ring->work--;
  if (!number_sign(ring, a) || !number_sign(ring, b))
    return;
  if (ring->bits) {
    mpfr_fma(sum->real, a->real, b->real, sum->real, MPFR_RNDN);
    ring->work -= CALL_WORK + ring->bits / 16;
    return;
  }
  mpq_t product;
  mpq_init(product);
  mpq_mul(product, a->exact, b->exact);
  mpq_add(sum->exact, sum->exact, product);
  int64_t limbs = (int64_t)(mpz_size(mpq_numref(product)) + mpz_size(mpq_denref(product)));
  ring->work -= 4 * CALL_WORK * (limbs + 1) + limbs * limbs / 4;
  mpq_clear(product);
}

static void add_product(void *ring, void *sum, const void *a, const void *b) {
  number_add_product(ring, sum, a, b);
}

static void multiply(void *context, void *number, const void *other) {
  const Ring *ring = context;
  Number *a = number;
  const Number *factor = other;
  if (ring->bits)
    mpfr_mul(a->real, a->real, factor->real, MPFR_RNDN);
  else
    mpq_mul(a->exact, a->exact, factor->exact);
}

static bool sum_powers(void *context, void *number) {
  Ring *ring = context;
  Number *a = number;
  if (ring_is_spent(ring))
    return false;
  ring->work -= PIVOT_WORK;
  if (ring->bits) {
    mpfr_ui_sub(a->real, 1, a->real, MPFR_RNDN);
    mpfr_ui_div(a->real, 1, a->real, MPFR_RNDN);
    return mpfr_number_p(a->real) && mpfr_sgn(a->real) > 0;
  }
  mpz_sub(mpq_numref(a->exact), mpq_denref(a->exact), mpq_numref(a->exact));
  if (mpq_sgn(a->exact) <= 0)
    return false;
  mpq_inv(a->exact, a->exact);
  return true;
}

const Arithmetic number_arithmetic = {sizeof(Number), multiply, add_product, sum_powers};
