#include "expr/evaluate.h"

#include <float.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_psi.h>
#include <gsl/gsl_sf_zeta.h>
#include <math.h>

constexpr int EXACT_BITS_LIMIT = 1 << 16; /* longer rationals are taken as doubles */
constexpr int DIRECT_HARMONIC_TERMS = 64;
constexpr int HARMONIC_ORDER_LIMIT = 100;

static double harmonic(double x, double order) {
  if (!(x >= 0 && order >= 1 && order <= (double)HARMONIC_ORDER_LIMIT) || isinf(x))
    return NAN;
  if (x == floor(x) && x <= (double)DIRECT_HARMONIC_TERMS) {
    double sum = 0;
    for (int k = (int)x; k > 0; k--)
      sum += pow(k, -order);
    return sum;
  }
  if (order == 1)
    return gsl_sf_psi(x + 1) + M_EULER;
  bool tail_underflows = (order - 1) * log2(x + 1) > 200;
  return gsl_sf_zeta(order) - (tail_underflows ? 0 : gsl_sf_hzeta(order, x + 1));
}

/* The result takes the sign of the divisor, as in mathematics. */
static double modulo(double a, double b) {
  double rest = fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static bool relation_holds(Op op, int order) {
  if (order == 0)
    return op == OP_EQUAL || op == OP_AT_MOST || op == OP_AT_LEAST;
  return op == OP_UNEQUAL ||
         (order < 0 ? op == OP_LESS || op == OP_AT_MOST : op == OP_GREATER || op == OP_AT_LEAST);
}

double op_value(Op op, double a, double b) {
  static double (*const unary[OP_COUNT])(double) = {
      [OP_LN] = log,  [OP_LG] = log2,     [OP_SQRT] = sqrt, [OP_EXP] = exp,     [OP_SIN] = sin,
      [OP_COS] = cos, [OP_FLOOR] = floor, [OP_CEIL] = ceil, [OP_ROUND] = round, [OP_ABS] = fabs};
  if (isnan(a) || isnan(b))
    return NAN;
  if (unary[op])
    return unary[op](a);
  if (op_is_relation(op))
    return relation_holds(op, (a > b) - (a < b));
  switch (op) {
  case OP_NEGATE:
    return -a;
  case OP_ADD:
    return a + b;
  case OP_SUBTRACT:
    return a - b;
  case OP_MULTIPLY:
    return a * b;
  case OP_DIVIDE:
    return b == 0 ? NAN : a / b;
  case OP_MODULO:
    return modulo(a, b);
  case OP_POWER:
    return pow(a, b);
  case OP_MIN:
    return fmin(a, b);
  case OP_MAX:
    return fmax(a, b);
  case OP_HARMONIC:
    return harmonic(a, b);
  default:
    return NAN;
  }
}

double rational_value(mpq_srcptr value) {
  /* Then both parts are exact as doubles, and the division rounds correctly. */
  if (mpz_sizeinbase(mpq_numref(value), 2) <= DBL_MANT_DIG &&
      mpz_sizeinbase(mpq_denref(value), 2) <= DBL_MANT_DIG)
    return mpz_get_d(mpq_numref(value)) / mpz_get_d(mpq_denref(value));
  double toward_zero = mpq_get_d(value), away = nextafter(toward_zero, mpq_sgn(value) * HUGE_VAL);
  if (mpq_sgn(value) == 0 || !isfinite(away))
    return toward_zero;
  mpq_t middle, other;
  mpq_inits(middle, other, nullptr);
  mpq_set_d(middle, toward_zero);
  mpq_set_d(other, away);
  mpq_add(middle, middle, other);
  mpq_div_2exp(middle, middle, 1);
  bool past_middle = mpq_cmp(value, middle) * (double)mpq_sgn(value) > 0;
  mpq_clears(middle, other, nullptr);
  return past_middle ? away : toward_zero;
}

static size_t bits_of(mpq_srcptr value) {
  return mpz_sizeinbase(mpq_numref(value), 2) + mpz_sizeinbase(mpq_denref(value), 2);
}

static bool as_small(mpq_srcptr value, unsigned long limit, unsigned long *small) {
  *small = mpz_get_ui(mpq_numref(value));
  return mpz_cmp_ui(mpq_denref(value), 1) == 0 && mpq_sgn(value) >= 0 &&
         mpz_cmp_ui(mpq_numref(value), limit) <= 0;
}

static bool exact_power(mpq_ptr value, mpq_srcptr base, mpq_srcptr exponent) {
  if (mpz_cmp_ui(mpq_denref(exponent), 64) > 0 || !mpz_fits_slong_p(mpq_numref(exponent)) ||
      (mpq_sgn(base) == 0 && mpq_sgn(exponent) < 0))
    return false;
  unsigned long root = mpz_get_ui(mpq_denref(exponent)), power = mpz_get_ui(mpq_numref(exponent));
  bool is_unit = bits_of(base) == 2;
  if ((root > 1 && mpq_sgn(base) < 0) || (!is_unit && power > EXACT_BITS_LIMIT / bits_of(base)) ||
      !mpz_root(mpq_numref(value), mpq_numref(base), root) ||
      !mpz_root(mpq_denref(value), mpq_denref(base), root))
    return false;
  mpz_pow_ui(mpq_numref(value), mpq_numref(value), power);
  mpz_pow_ui(mpq_denref(value), mpq_denref(value), power);
  if (mpq_sgn(exponent) < 0)
    mpq_inv(value, value);
  return true;
}

static bool exact_harmonic(mpq_ptr value, mpq_ptr term, mpq_srcptr x, mpq_srcptr order) {
  unsigned long terms = 0, power = 0;
  if (!as_small(order, HARMONIC_ORDER_LIMIT, &power) || power == 0 ||
      !as_small(x, EXACT_BITS_LIMIT / 32 / power, &terms))
    return false;
  mpq_set_ui(term, 1, 1);
  for (unsigned long k = 1; k <= terms; k++) {
    mpz_ui_pow_ui(mpq_denref(term), k, power);
    mpq_add(value, value, term);
  }
  return true;
}

static void set_floor(mpq_ptr value, mpq_srcptr x) {
  mpz_fdiv_q(mpq_numref(value), mpq_numref(x), mpq_denref(x));
  mpz_set_ui(mpq_denref(value), 1);
}

/* `value` starts as zero and is no argument. */
static bool compute(mpq_ptr value, mpq_ptr spare, Op op, mpq_srcptr a, mpq_srcptr b) {
  static void (*const binary[OP_COUNT])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {
      [OP_ADD] = mpq_add, [OP_SUBTRACT] = mpq_sub, [OP_MULTIPLY] = mpq_mul, [OP_DIVIDE] = mpq_div};
  if ((op == OP_DIVIDE || op == OP_MODULO) && mpq_sgn(b) == 0)
    return false;
  if (binary[op]) {
    binary[op](value, a, b);
    return true;
  }
  if (op_is_relation(op)) {
    mpq_set_ui(value, relation_holds(op, mpq_cmp(a, b)), 1);
    return true;
  }
  switch (op) {
  case OP_NEGATE:
    mpq_neg(value, a);
    return true;
  case OP_ABS:
    mpq_abs(value, a);
    return true;
  case OP_MIN:
  case OP_MAX:
    mpq_set(value, (mpq_cmp(a, b) < 0) == (op == OP_MIN) ? a : b);
    return true;
  case OP_MODULO:
    mpq_div(spare, a, b);
    set_floor(spare, spare);
    mpq_mul(spare, spare, b);
    mpq_sub(value, a, spare);
    return true;
  case OP_FLOOR:
    set_floor(value, a);
    return true;
  case OP_CEIL:
    mpz_cdiv_q(mpq_numref(value), mpq_numref(a), mpq_denref(a));
    return true;
  case OP_ROUND:
    mpq_set_si(spare, mpq_sgn(a) < 0 ? -1 : 1, 2);
    mpq_add(spare, spare, a);
    mpz_tdiv_q(mpq_numref(value), mpq_numref(spare), mpq_denref(spare));
    return true;
  case OP_POWER:
    return exact_power(value, a, b);
  case OP_SQRT:
    mpq_set_ui(spare, 1, 2);
    return exact_power(value, a, spare);
  case OP_HARMONIC:
    return exact_harmonic(value, spare, a, b);
  case OP_LG:
    mpq_set_si(value, (long)mpz_scan1(mpq_numref(a), 0) - (long)mpz_scan1(mpq_denref(a), 0), 1);
    return mpz_popcount(mpq_numref(a)) == 1 && mpz_popcount(mpq_denref(a)) == 1;
  case OP_LN:
    return mpq_cmp_ui(a, 1, 1) == 0;
  case OP_EXP:
  case OP_COS:
  case OP_SIN:
    mpq_set_ui(value, op != OP_SIN, 1);
    return mpq_sgn(a) == 0;
  default:
    return false;
  }
}

bool op_exact(mpq_ptr value, Op op, mpq_srcptr a, mpq_srcptr b) {
  mpq_t result, spare;
  mpq_inits(result, spare, nullptr);
  bool exact = compute(result, spare, op, a, b) && bits_of(result) <= EXACT_BITS_LIMIT;
  if (exact)
    mpq_swap(value, result);
  mpq_clears(result, spare, nullptr);
  return exact;
}
