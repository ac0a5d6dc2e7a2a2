#include "answer/algebra/field.h"

#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mpoly.h>
#include <flint/fmpz_mpoly_factor.h>
#include <flint/fmpz_poly.h>

/* Under its sanitizers, GCC mistakes FLINT's one-element array types for their first field. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

/* Work is counted in operations on short terms, never in time, so that a limit is passed on every
 * machine or on none. The other figures are rough prices in that unit. */
constexpr int WORK_LIMIT = 20 * 1000 * 1000;
constexpr int WORK_PER_PRODUCT_TERM =
    10; /* also bounds the memory of a product before it is formed */
constexpr int WORK_PER_FRACTION = 50;
constexpr int WORK_PER_GCD_TERM = 40;

struct Field {
  Arena *arena;
  fmpz_mpoly_ctx_t context;
  Variable variables[FIELD_VARIABLE_LIMIT];
  size_t variable_count, capacity;
  const Fraction *zero;
  double work;
  const char *failure;
};

/* The denominator's first term is positive. */
struct Fraction {
  const Field *field;
  fmpz_mpoly_t top, bottom;
};

const char *field_failure(const Field *field) { return field->failure; }

void field_fail(Field *field, const char *failure) {
  field->failure = field->failure ? field->failure : failure;
}

static bool spend(Field *field, double work) {
  field->work += work;
  if (field->work > (double)WORK_LIMIT && !field->failure)
    field_fail(field, arena_format(field->arena, "needs more than %d million operations on terms",
                                   WORK_LIMIT / 1000000));
  return !field->failure;
}

static void release_fraction(void *object) {
  Fraction *fraction = object;
  fmpz_mpoly_clear(fraction->top, fraction->field->context);
  fmpz_mpoly_clear(fraction->bottom, fraction->field->context);
  g_free(fraction);
}

static Fraction *fraction_new(Field *field) {
  Fraction *fraction = g_new(Fraction, 1);
  fraction->field = field;
  fmpz_mpoly_init(fraction->top, field->context);
  fmpz_mpoly_init(fraction->bottom, field->context);
  fmpz_mpoly_one(fraction->bottom, field->context);
  spend(field, WORK_PER_FRACTION);
  return arena_own(field->arena, fraction, release_fraction);
}

static void release_field(void *object) {
  Field *field = object;
  fmpz_mpoly_ctx_clear(field->context);
  g_free(field);
}

Field *field_new(Arena *arena, size_t capacity) {
  Field *field = arena_own(arena, g_new0(Field, 1), release_field);
  field->arena = arena;
  field->capacity = CLAMP(capacity, 1, FIELD_VARIABLE_LIMIT);
  fmpz_mpoly_ctx_init(field->context, (slong)field->capacity, ORD_LEX);
  field->zero = fraction_new(field);
  return field;
}

Arena *field_arena(const Field *field) { return field->arena; }

size_t field_index(Field *field, Variable variable) {
  for (size_t k = 0; k < field->variable_count; k++)
    if (field->variables[k].role == variable.role &&
        expr_equal(field->variables[k].expr, variable.expr))
      return k;
  if (field->variable_count == field->capacity) {
    field_fail(field, arena_format(field->arena,
                                   "needs more than %zu different probabilities and functions of n",
                                   field->capacity));
    return 0;
  }
  field->variables[field->variable_count] = variable;
  return field->variable_count++;
}

size_t field_variable_count(const Field *field) { return field->variable_count; }

Variable field_variable(const Field *field, size_t index) { return field->variables[index]; }

/* The number of terms, with long coefficients counting as several. */
static double weight_of(const fmpz_mpoly_t a) {
  return (double)a->length * (1 + (double)ABS(fmpz_mpoly_max_bits(a)) / 256);
}

static int64_t highest_degree(const Field *field, const fmpz_mpoly_t a) {
  slong degrees[FIELD_VARIABLE_LIMIT], highest = 0;
  fmpz_mpoly_degrees_si(degrees, a, field->context);
  for (size_t k = 0; k < field->variable_count; k++)
    highest = MAX(highest, degrees[k]);
  return highest;
}

static void check_size(Field *field, const fmpz_mpoly_t a) {
  if (a->length > FIELD_TERM_LIMIT)
    field_fail(field, arena_format(field->arena, "needs more than %d terms", FIELD_TERM_LIMIT));
  else if (highest_degree(field, a) > FIELD_DEGREE_LIMIT)
    field_fail(field, arena_format(field->arena, "needs a power above %d", FIELD_DEGREE_LIMIT));
}

static void multiply(Field *field, fmpz_mpoly_t product, const fmpz_mpoly_t a,
                     const fmpz_mpoly_t b) {
  if (!spend(field, (double)WORK_PER_PRODUCT_TERM * weight_of(a) * weight_of(b)))
    return;
  fmpz_mpoly_mul(product, a, b, field->context);
  check_size(field, product);
}

/* A gcd interpolates, so its price grows with the degree as well as with the terms. */
static double gcd_price(const Field *field, const fmpz_mpoly_t a) {
  return weight_of(a) * (double)(WORK_PER_GCD_TERM + highest_degree(field, a));
}

/* Returns top/bottom in lowest terms, and sets `common` to what was cancelled. */
static Fraction *cancel(Field *field, fmpz_mpoly_t common, const fmpz_mpoly_t top,
                        const fmpz_mpoly_t bottom) {
  Fraction *result = fraction_new(field);
  bool easy = top->length <= 1 || bottom->length <= 1;
  double price =
      easy ? weight_of(top) + weight_of(bottom) : gcd_price(field, top) + gcd_price(field, bottom);
  if (spend(field, price) &&
      !fmpz_mpoly_gcd_cofactors(common, result->top, result->bottom, top, bottom, field->context))
    field_fail(field, "is too large to simplify");
  return result;
}

static const Fraction *finish(Field *field, Fraction *a) {
  if (field->failure || fraction_is_zero(a))
    return field->zero;
  if (fmpz_sgn(a->bottom->coeffs) < 0) {
    fmpz_mpoly_neg(a->top, a->top, field->context);
    fmpz_mpoly_neg(a->bottom, a->bottom, field->context);
  }
  return a;
}

static const Fraction *from_fmpq(Field *field, const fmpq_t value) {
  Fraction *result = fraction_new(field);
  fmpz_mpoly_set_fmpz(result->top, fmpq_numref(value), field->context);
  fmpz_mpoly_set_fmpz(result->bottom, fmpq_denref(value), field->context);
  return finish(field, result);
}

const Fraction *fraction_number(Field *field, mpq_srcptr value) {
  if (mpq_sgn(value) == 0 || field->failure)
    return field->zero;
  fmpq_t number;
  fmpq_init(number);
  fmpq_set_mpq(number, value);
  const Fraction *result = from_fmpq(field, number);
  fmpq_clear(number);
  return result;
}

const Fraction *fraction_integer(Field *field, int64_t value) {
  if (value == 0 || field->failure)
    return field->zero;
  Fraction *result = fraction_new(field);
  fmpz_mpoly_set_si(result->top, value, field->context);
  return finish(field, result);
}

const Fraction *fraction_variable(Field *field, size_t variable) {
  Fraction *result = fraction_new(field);
  fmpz_mpoly_gen(result->top, (slong)variable, field->context);
  return finish(field, result);
}

/* Henrici's method: only what the denominators have in common can cancel afterwards. */
static const Fraction *combine(Field *field, const Fraction *a, const Fraction *b, bool subtract) {
  if (field->failure)
    return field->zero;
  if (fraction_is_zero(b) || (fraction_is_zero(a) && !subtract))
    return fraction_is_zero(b) ? a : b;
  fmpz_mpoly_t common, first, second;
  fmpz_mpoly_init(common, field->context);
  fmpz_mpoly_init(first, field->context);
  fmpz_mpoly_init(second, field->context);
  const Fraction *bottoms = cancel(field, common, a->bottom, b->bottom);
  multiply(field, first, a->top, bottoms->bottom);
  multiply(field, second, b->top, bottoms->top);
  (subtract ? fmpz_mpoly_sub : fmpz_mpoly_add)(first, first, second, field->context);
  check_size(field, first);
  Fraction *result = cancel(field, second, first, common);
  multiply(field, result->bottom, result->bottom, bottoms->top);
  multiply(field, result->bottom, result->bottom, bottoms->bottom);
  fmpz_mpoly_clear(common, field->context);
  fmpz_mpoly_clear(first, field->context);
  fmpz_mpoly_clear(second, field->context);
  return finish(field, result);
}

const Fraction *fraction_add(Field *field, const Fraction *a, const Fraction *b) {
  return combine(field, a, b, false);
}

const Fraction *fraction_subtract(Field *field, const Fraction *a, const Fraction *b) {
  return combine(field, a, b, true);
}

static const Fraction *scale(Field *field, const Fraction *a, const fmpz_mpoly_t top,
                             const fmpz_mpoly_t bottom) {
  if (field->failure || fraction_is_zero(a) || top->length == 0)
    return field->zero;
  fmpz_mpoly_t common;
  fmpz_mpoly_init(common, field->context);
  Fraction *result = cancel(field, common, a->top, bottom);
  const Fraction *other = cancel(field, common, top, a->bottom);
  fmpz_mpoly_clear(common, field->context);
  multiply(field, result->top, result->top, other->top);
  multiply(field, result->bottom, result->bottom, other->bottom);
  return finish(field, result);
}

const Fraction *fraction_multiply(Field *field, const Fraction *a, const Fraction *b) {
  return scale(field, a, b->top, b->bottom);
}

const Fraction *fraction_divide(Field *field, const Fraction *a, const Fraction *b) {
  if (fraction_is_zero(b))
    field_fail(field, "divides by zero");
  return scale(field, a, b->bottom, b->top);
}

const Fraction *fraction_power(Field *field, const Fraction *base, int64_t exponent) {
  if (exponent == 0)
    return fraction_integer(field, 1);
  if (exponent == 1 || exponent == -1)
    return exponent == 1 ? base : fraction_divide(field, fraction_integer(field, 1), base);
  const Fraction *root = fraction_power(field, base, exponent / 2);
  Fraction *square = fraction_new(field);
  multiply(field, square->top, root->top, root->top);
  multiply(field, square->bottom, root->bottom, root->bottom);
  const Fraction *even = finish(field, square);
  return exponent % 2 ? fraction_multiply(field, even, fraction_power(field, base, exponent % 2))
                      : even;
}

const Fraction *fraction_add_product(Field *field, const Fraction *sum, const Fraction *a,
                                     const Fraction *b) {
  return fraction_add(field, sum, fraction_multiply(field, a, b));
}

bool fraction_is_zero(const Fraction *a) { return a->top->length == 0; }

mpq_srcptr fraction_as_number(Field *field, const Fraction *a) {
  if (!fmpz_mpoly_is_fmpz(a->top, field->context) || !fmpz_mpoly_is_fmpz(a->bottom, field->context))
    return nullptr;
  mpq_ptr value = arena_rationals(field->arena, 1);
  if (!fraction_is_zero(a)) {
    fmpz_get_mpz(mpq_numref(value), a->top->coeffs);
    fmpz_get_mpz(mpq_denref(value), a->bottom->coeffs);
  }
  return value;
}

static const Fraction *from_polynomial(Field *field, const fmpz_mpoly_t a) {
  Fraction *result = fraction_new(field);
  if (spend(field, weight_of(a)))
    fmpz_mpoly_set(result->top, a, field->context);
  return finish(field, result);
}

const Fraction *fraction_numerator(Field *field, const Fraction *a) {
  return from_polynomial(field, a->top);
}

const Fraction *fraction_denominator(Field *field, const Fraction *a) {
  return from_polynomial(field, a->bottom);
}

static int64_t exponent_at(const Field *field, const fmpz_mpoly_t a, slong term, size_t variable) {
  return fmpz_mpoly_get_term_var_exp_si(a, term, (slong)variable, field->context);
}

/* Sets `series` to a / variable^order, which starts with a constant, and returns the order. */
static int64_t to_series(const Field *field, fmpq_poly_t series, const fmpz_mpoly_t a,
                         size_t variable) {
  int64_t order = exponent_at(field, a, a->length - 1, variable);
  for (slong k = 0; k < a->length; k++)
    fmpq_poly_set_coeff_fmpz(series, exponent_at(field, a, k, variable) - order, a->coeffs + k);
  return order;
}

const Fraction *fraction_series_coefficient(Field *field, const Fraction *a, size_t variable,
                                            int64_t power) {
  if (fraction_is_zero(a))
    return a;
  fmpq_poly_t top, bottom;
  fmpq_t value;
  fmpq_poly_init(top);
  fmpq_poly_init(bottom);
  fmpq_init(value);
  power += to_series(field, bottom, a->bottom, variable) - to_series(field, top, a->top, variable);
  if (power >= 0 && spend(field, (double)power * (double)power * weight_of(a->bottom))) {
    fmpq_poly_div_series(top, top, bottom, power + 1);
    fmpq_poly_get_coeff_fmpq(value, top, power);
  }
  const Fraction *result = from_fmpq(field, value);
  fmpq_poly_clear(top);
  fmpq_poly_clear(bottom);
  fmpq_clear(value);
  return result;
}

size_t polynomial_length(const Fraction *a) { return (size_t)a->top->length; }

static Monomial constant_monomial(Field *field, const fmpz_t value) {
  mpq_ptr coefficient = arena_rationals(field->arena, 1);
  fmpz_get_mpz(mpq_numref(coefficient), value);
  return (Monomial){.coefficient = coefficient};
}

Monomial polynomial_term(Field *field, const Fraction *a, size_t index) {
  Monomial term = constant_monomial(field, a->top->coeffs + index);
  slong exponents[FIELD_VARIABLE_LIMIT];
  fmpz_mpoly_get_term_exp_si(exponents, a->top, (slong)index, field->context);
  for (size_t k = 0; k < field->variable_count; k++)
    term.exponents[k] = exponents[k];
  return term;
}

int64_t polynomial_degree(const Field *field, const Fraction *a, size_t variable) {
  return fmpz_mpoly_degree_si(a->top, (slong)variable, field->context);
}

int64_t polynomial_order(const Field *field, const Fraction *a, size_t variable) {
  int64_t order = polynomial_degree(field, a, variable);
  for (slong k = 0; order > 0 && k < a->top->length; k++)
    order = MIN(order, exponent_at(field, a->top, k, variable));
  return order;
}

const Fraction *polynomial_coefficient(Field *field, const Fraction *a, size_t variable,
                                       int64_t power) {
  Fraction *result = fraction_new(field);
  if (power >= 0 && spend(field, weight_of(a->top)))
    fmpz_mpoly_get_coeff_vars_ui(result->top, a->top, (slong[]){(slong)variable},
                                 (ulong[]){(ulong)power}, 1, field->context);
  return finish(field, result);
}

/* FLINT's order of factors differs between its versions. */
static gint compare_factors(gconstpointer left, gconstpointer right, gpointer field) {
  const Fraction *a = ((const Factor *)left)->base, *b = ((const Factor *)right)->base;
  if (a->top->length != b->top->length)
    return a->top->length < b->top->length ? -1 : 1;
  return fmpz_mpoly_cmp(b->top, a->top, ((const Field *)field)->context);
}

static Factors collect_factors(Field *field, const fmpz_mpoly_factor_t found) {
  Factors result = {.monomial = constant_monomial(field, found->constant)};
  for (slong k = 0; k < found->num; k++) {
    const fmpz_mpoly_struct *base = found->poly + k;
    int64_t exponent = fmpz_get_si(found->exp + k);
    if (base->length > 1)
      *ARENA_PUSH(field->arena, result.factors, result.count) =
          (Factor){from_polynomial(field, base), exponent};
    for (size_t v = 0; base->length == 1 && v < field->variable_count; v++)
      result.monomial.exponents[v] += exponent * exponent_at(field, base, 0, v);
  }
  g_qsort_with_data(result.factors, (gint)result.count, sizeof(Factor), compare_factors, field);
  return result;
}

Factors polynomial_factors(Field *field, const Fraction *a) {
  if (a->top->length == 1)
    return (Factors){.monomial = polynomial_term(field, a, 0)};
  Factors result = {.monomial.coefficient = arena_rationals(field->arena, 1)};
  double weight = weight_of(a->top);
  if (fraction_is_zero(a) || !spend(field, 2 * gcd_price(field, a->top) + 4 * weight * weight))
    return result;
  fmpz_mpoly_factor_t found;
  fmpz_mpoly_factor_init(found, field->context);
  if (fmpz_mpoly_factor_squarefree(found, a->top, field->context))
    result = collect_factors(field, found);
  else
    field_fail(field, "is too large to simplify");
  fmpz_mpoly_factor_clear(found, field->context);
  return result;
}
