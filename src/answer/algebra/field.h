/* Exact rational functions in several variables, with bounded work.
 *
 * Fractions are immutable, in lowest terms, and owned by their field's arena. A polynomial is a
 * fraction whose denominator is 1; its coefficients are then whole numbers.
 *
 * An operation that would pass a limit or divide by zero makes the field *fail*. From then on every
 * result is zero, so a caller may finish its sum and ask field_failure once. */
#ifndef MLA_ANSWER_ALGEBRA_FIELD_H
#define MLA_ANSWER_ALGEBRA_FIELD_H

#include "expr/expr.h"

constexpr int FIELD_VARIABLE_LIMIT = 64;
constexpr int FIELD_TERM_LIMIT = 4000;
constexpr int FIELD_DEGREE_LIMIT = 4000;

typedef struct Field Field;
typedef struct Fraction Fraction;

typedef enum {
  VARIABLE_FUNCTION,    /* n, a function of n such as H(n), or an irrational number */
  VARIABLE_PROBABILITY, /* its name */
  VARIABLE_SIZE,        /* z */
  VARIABLE_COST,        /* y to the power of the expression */
} VariableRole;

typedef struct {
  VariableRole role;
  const Expr *expr;
} Variable;

/* Has room for `capacity` variables, or FIELD_VARIABLE_LIMIT if that is less. */
Field *field_new(Arena *arena, size_t capacity);
Arena *field_arena(const Field *field);
/* The number of that variable, which is added if it is new. */
size_t field_index(Field *field, Variable variable);
size_t field_variable_count(const Field *field);
Variable field_variable(const Field *field, size_t index);

/* null, or what went wrong, to follow "it": "needs more than 4000 terms". */
const char *field_failure(const Field *field);
/* Keeps an earlier failure. */
void field_fail(Field *field, const char *failure);

const Fraction *fraction_number(Field *field, mpq_srcptr value);
const Fraction *fraction_integer(Field *field, int64_t value);
const Fraction *fraction_variable(Field *field, size_t variable);

const Fraction *fraction_add(Field *field, const Fraction *a, const Fraction *b);
const Fraction *fraction_subtract(Field *field, const Fraction *a, const Fraction *b);
const Fraction *fraction_multiply(Field *field, const Fraction *a, const Fraction *b);
const Fraction *fraction_divide(Field *field, const Fraction *a, const Fraction *b);
const Fraction *fraction_power(Field *field, const Fraction *base, int64_t exponent);
/* sum + a*b */
const Fraction *fraction_add_product(Field *field, const Fraction *sum, const Fraction *a,
                                     const Fraction *b);

bool fraction_is_zero(const Fraction *a);
/* The value, or null if it holds a variable. */
mpq_srcptr fraction_as_number(Field *field, const Fraction *a);
const Fraction *fraction_numerator(Field *field, const Fraction *a);
const Fraction *fraction_denominator(Field *field, const Fraction *a);
/* The coefficient of variable^power in the Laurent series of `a`, which holds no other variable. */
const Fraction *fraction_series_coefficient(Field *field, const Fraction *a, size_t variable,
                                            int64_t power);

/* The functions below look at the numerator alone. */

typedef struct {
  mpq_srcptr coefficient;
  int64_t exponents[FIELD_VARIABLE_LIMIT];
} Monomial;

/* Terms are in descending order, with the earlier variables weighing more. */
size_t polynomial_length(const Fraction *a);
Monomial polynomial_term(Field *field, const Fraction *a, size_t index);
/* The highest and the lowest power of a variable. Both are -1 for zero. */
int64_t polynomial_degree(const Field *field, const Fraction *a, size_t variable);
int64_t polynomial_order(const Field *field, const Fraction *a, size_t variable);
const Fraction *polynomial_coefficient(Field *field, const Fraction *a, size_t variable,
                                       int64_t power);

typedef struct {
  const Fraction *base; /* has several terms, the first of them positive */
  int64_t exponent;
} Factor;

typedef struct {
  Monomial monomial;
  Factor *factors;
  size_t count;
} Factors;

/* Splits off repeated factors and those that lack one of the variables. That is a full
 * factorization where no variable is squared, at a fraction of its price. */
Factors polynomial_factors(Field *field, const Fraction *a);

#endif
