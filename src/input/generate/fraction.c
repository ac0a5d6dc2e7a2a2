#include "input/generate/fraction.h"

#include <math.h>

constexpr int EXACT_HARMONIC_TERMS = 46; /* later harmonic numbers do not fit */

__extension__ typedef __int128 Wide;

static bool fits(Wide x) { return x == (int64_t)x; }

static Wide common_divisor(Wide a, Wide b) {
  while (b != 0) {
    Wide rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

bool fraction_as_integer(WordFraction x, int64_t *integer) {
  if (x.bottom) {
    *integer = x.top / x.bottom;
    return x.top % x.bottom == 0;
  }
  bool whole = fabs(x.real) < 0x1p63 && x.real == floor(x.real);
  *integer = whole ? (int64_t)x.real : 0;
  return whole;
}

WordFraction fraction_reduced(WordFraction x) {
  int64_t divisor = (int64_t)common_divisor(x.top, x.bottom);
  return fraction_exact(x.top / divisor, x.bottom / divisor);
}

static bool set_quotient(WordFraction *result, Wide top, Wide bottom) {
  if (bottom == 0) {
    *result = fraction_real(NAN);
    return true;
  }
  if (bottom < 0) {
    top = -top;
    bottom = -bottom;
  }
  if (!fits(top) || !fits(bottom)) {
    Wide divisor = common_divisor(top, bottom);
    top /= divisor;
    bottom /= divisor;
  }
  *result = fits(top) && fits(bottom) ? fraction_exact((int64_t)top, (int64_t)bottom)
                                      : fraction_real((double)top / (double)bottom);
  return fits(top) || bottom != 1;
}

static bool set_remainder(WordFraction *result, Wide a, Wide b, Wide bottom) {
  if (b == 0)
    return set_quotient(result, 0, 0);
  Wide rest = a % b;
  return set_quotient(result, rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest, bottom);
}

static int64_t rounded(Op op, WordFraction x) {
  int64_t whole = x.top / x.bottom, rest = x.top % x.bottom;
  if (op == OP_ROUND)
    return whole + (rest >= x.bottom - ABS(rest)) - (-rest >= x.bottom - ABS(rest));
  return op == OP_FLOOR ? whole - (rest < 0) : whole + (rest > 0);
}

static bool set_approximate(WordFraction *result, Op op, WordFraction a, WordFraction b) {
  *result = fraction_real(op_value(op, fraction_value(a), fraction_value(b)));
  return true;
}

/* Powers, roots and the like are rational only now and then. */
static bool apply_by_gmp(WordFraction *result, Op op, WordFraction a, WordFraction b) {
  mpq_t first, second;
  mpq_inits(first, second, nullptr);
  mpq_set_si(first, a.top, (unsigned long)a.bottom);
  mpq_set_si(second, b.top, (unsigned long)b.bottom);
  mpq_canonicalize(first);
  mpq_canonicalize(second);
  mpz_srcptr top = mpq_numref(first), bottom = mpq_denref(first);
  bool exact = op_exact(first, op, first, second);
  bool overflows = exact && mpz_cmp_ui(bottom, 1) == 0 && !mpz_fits_slong_p(top);
  if (exact && mpz_fits_slong_p(top) && mpz_fits_slong_p(bottom))
    *result = fraction_exact(mpz_get_si(top), mpz_get_si(bottom));
  else
    set_approximate(result, op, a, b);
  mpq_clears(first, second, nullptr);
  return !overflows;
}

bool fraction_apply(WordFraction *result, Op op, WordFraction a, WordFraction b) {
  if (!a.bottom || !b.bottom || (op == OP_HARMONIC && a.top / a.bottom > EXACT_HARMONIC_TERMS))
    return set_approximate(result, op, a, b);
  Wide left = (Wide)a.top * b.bottom, right = (Wide)b.top * a.bottom;
  Wide bottom = (Wide)a.bottom * b.bottom;
  if (op_is_relation(op))
    return set_quotient(result, op_value(op, left > right, left < right) != 0, 1);
  switch (op) {
  case OP_NEGATE:
  case OP_ABS:
    return set_quotient(result, op == OP_ABS && a.top > 0 ? a.top : -(Wide)a.top, a.bottom);
  case OP_ADD:
    return set_quotient(result, left + right, bottom);
  case OP_SUBTRACT:
    return set_quotient(result, left - right, bottom);
  case OP_MULTIPLY:
    return set_quotient(result, (Wide)a.top * b.top, bottom);
  case OP_DIVIDE:
    return set_quotient(result, left, right);
  case OP_MODULO:
    return set_remainder(result, left, right, bottom);
  case OP_MIN:
  case OP_MAX:
    *result = (left < right) == (op == OP_MIN) ? a : b;
    return true;
  case OP_FLOOR:
  case OP_CEIL:
  case OP_ROUND:
    return set_quotient(result, rounded(op, a), 1);
  default:
    return apply_by_gmp(result, op, a, b);
  }
}
