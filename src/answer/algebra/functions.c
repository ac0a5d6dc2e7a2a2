#include "answer/algebra/functions.h"

#include "answer/algebra/compact.h"

#include <math.h>

constexpr int EXPANDED_POWER_LIMIT = 64; /* a higher power is an atom */
constexpr int FORMULA_TERM_LIMIT = 200;
constexpr int IRRATIONAL_DIGITS = 15;
constexpr int SIZES_PER_SCALE = 24;

constexpr double rounding = 1e-12;

static size_t atom_index(Field *field, const Expr *expr) {
  return field_index(field, (Variable){VARIABLE_FUNCTION, expr});
}

static const Fraction *atom(Field *field, const Expr *expr) {
  return fraction_variable(field, atom_index(field, expr));
}

size_t function_n(Field *field) {
  return atom_index(field, expr_leaf(field_arena(field), OP_N, KIND_FUNCTION, NO_SPAN, nullptr));
}

static bool is_rational_op(Op op) { return op >= OP_NEGATE && op <= OP_DIVIDE; }

static bool is_smooth_op(Op op) {
  return is_rational_op(op) || op == OP_POWER || op == OP_LN || op == OP_LG || op == OP_SQRT ||
         op == OP_EXP;
}

/* Inside floor and its kin lg stays, since ln(8)/ln(2) may round to the wrong side of 3. */
static const Expr *without_lg(Arena *arena, const Expr *expr) {
  if (!is_smooth_op(expr->op) || !expr_find(expr, OP_LG))
    return expr;
  const Expr *first = without_lg(arena, expr->args[0]);
  if (expr->op == OP_LG)
    return expr_combine(arena, OP_DIVIDE, expr_combine(arena, OP_LN, first, nullptr),
                        expr_combine(arena, OP_LN, expr_integer(arena, 2), nullptr));
  return expr_combine(arena, expr->op, first,
                      expr->count > 1 ? without_lg(arena, expr->args[1]) : nullptr);
}

/* An expression as a positive number times the rest. */
typedef struct {
  const Expr *constant, *rest;
} ScaledExpr;

static ScaledExpr split_constant(Arena *arena, const Expr *expr) {
  if (expr->kind == KIND_NUMBER && expr_value(expr, 0) > 0)
    return (ScaledExpr){expr, expr_integer(arena, 1)};
  if (expr->op != OP_MULTIPLY && expr->op != OP_DIVIDE)
    return (ScaledExpr){expr_integer(arena, 1), expr};
  ScaledExpr a = split_constant(arena, expr->args[0]), b = split_constant(arena, expr->args[1]);
  const Expr *(*combine)(Arena *, const Expr *, const Expr *) =
      expr->op == OP_MULTIPLY ? compact_product : compact_quotient;
  return (ScaledExpr){combine(arena, a.constant, b.constant), combine(arena, a.rest, b.rest)};
}

static const Fraction *read_function(Field *field, const Expr *expr);

/* Takes out powers of two, so that lg(n/4) is exactly lg(n) - 2. */
static const Fraction *read_logarithm(Field *field, mpq_srcptr number) {
  Arena *arena = field_arena(field);
  mp_bitcnt_t above = mpz_scan1(mpq_numref(number), 0), below = mpz_scan1(mpq_denref(number), 0);
  mpq_ptr odd = arena_rationals(arena, 1);
  mpq_div_2exp(odd, number, above);
  mpq_mul_2exp(odd, odd, below);
  const Expr *factors[] = {expr_integer(arena, 2), expr_number(arena, NO_SPAN, odd)};
  int64_t powers[] = {(int64_t)above - (int64_t)below, mpq_cmp_ui(odd, 1, 1) != 0};
  const Fraction *sum = fraction_integer(field, 0);
  for (size_t k = 0; k < G_N_ELEMENTS(factors); k++)
    if (powers[k])
      sum = fraction_add_product(field, sum, fraction_integer(field, powers[k]),
                                 atom(field, expr_combine(arena, OP_LN, factors[k], nullptr)));
  return sum;
}

/* Takes constants out of roots and logarithms: sqrt(2*n) is sqrt(2)*sqrt(n). */
static const Fraction *read_atom(Field *field, const Expr *expr) {
  Arena *arena = field_arena(field);
  const Expr *second = expr->count > 1 ? expr->args[1] : nullptr;
  int64_t order = 0;
  if (expr->op == OP_HARMONIC && second && expr_as_integer(second, &order) && order == 1)
    expr = expr_combine(arena, OP_HARMONIC, expr->args[0], nullptr);
  bool scales = expr->op == OP_LN || expr->op == OP_SQRT ||
                (expr->op == OP_POWER && second && second->kind == KIND_NUMBER);
  if (!scales || expr->kind == KIND_NUMBER)
    return atom(field, expr);
  ScaledExpr scaled = split_constant(arena, expr->args[0]);
  const Fraction *rest = atom(field, expr_combine(arena, expr->op, scaled.rest, second));
  const Fraction *constant =
      read_function(field, expr_combine(arena, expr->op, scaled.constant, second));
  return (expr->op == OP_LN ? fraction_add : fraction_multiply)(field, constant, rest);
}

static const Fraction *read_function(Field *field, const Expr *expr) {
  static const Fraction *(*const binary[OP_COUNT])(Field *, const Fraction *, const Fraction *) = {
      [OP_ADD] = fraction_add,
      [OP_SUBTRACT] = fraction_subtract,
      [OP_MULTIPLY] = fraction_multiply,
      [OP_DIVIDE] = fraction_divide};
  int64_t power = 0;
  if (field_failure(field))
    return fraction_integer(field, 0);
  if (expr->op == OP_NUMBER)
    return fraction_number(field, expr->number);
  if (expr->op == OP_NEGATE)
    return fraction_subtract(field, fraction_integer(field, 0),
                             read_function(field, expr->args[0]));
  if (binary[expr->op]) {
    /* Atoms are numbered as they are met, so the order of these two calls shows in the output. */
    const Fraction *first = read_function(field, expr->args[0]);
    return binary[expr->op](field, first, read_function(field, expr->args[1]));
  }
  if (expr->op == OP_POWER && expr_as_integer(expr->args[1], &power) &&
      power >= -EXPANDED_POWER_LIMIT && power <= EXPANDED_POWER_LIMIT)
    return fraction_power(field, read_function(field, expr->args[0]), power);
  if (expr->op == OP_LN && expr->args[0]->op == OP_NUMBER && mpq_sgn(expr->args[0]->number) > 0)
    return read_logarithm(field, expr->args[0]->number);
  return read_atom(field, expr);
}

const Fraction *function_read(Field *field, const Expr *expr) {
  if (expr->op != OP_NUMBER)
    function_n(field); /* n comes before the atoms, as in n*H(n) */
  return read_function(field, without_lg(field_arena(field), expr));
}

size_t function_atom_bound(const Expr *expr) {
  /* lg(3*n) gives ln(3), ln(n) and ln(2). */
  size_t bound = expr->op == OP_NUMBER || expr->op == OP_N || is_rational_op(expr->op) ? 0 : 3;
  for (size_t k = 0; k < expr->count; k++)
    bound += function_atom_bound(expr->args[k]);
  return bound;
}

/* Terms with the same basis differ in their irrational constants, and are merged. */
static void add_term(Arena *arena, Formula *formula, const Expr *coefficient, const Expr *basis) {
  Term *term = formula->terms;
  size_t k = 0;
  while (k < formula->term_count && !expr_equal(term[k].basis, basis))
    k++;
  bool is_new = k == formula->term_count;
  term = is_new ? ARENA_PUSH(arena, formula->terms, formula->term_count) : term + k;
  term->basis = basis;
  term->exact = is_new && coefficient->op == OP_NUMBER ? coefficient->number : nullptr;
  double addend = expr_value(coefficient, 0);
  term->coefficient += addend;
  if (fabs(term->coefficient) < rounding * fabs(addend)) /* as in sqrt(2)^2 - 2 */
    *term = formula->terms[--formula->term_count];
  else if (!term->exact && isnormal(term->coefficient))
    term->decimals = IRRATIONAL_DIGITS - 1 - (int)floor(log10(fabs(term->coefficient)));
}

/* A denominator: a monomial, times sums that are constant, times sums that depend on n. */
typedef struct {
  Monomial monomial;
  const Expr *constant;
  const Fraction *varying;
} Divisor;

static Divisor split_divisor(Field *field, const Fraction *denominator) {
  Factors factors = polynomial_factors(field, denominator);
  const Fraction *constant = fraction_number(field, factors.monomial.coefficient);
  const Fraction *varying = fraction_integer(field, 1);
  for (size_t k = 0; k < factors.count; k++) {
    Factor factor = factors.factors[k];
    const Fraction **part =
        compact_fraction(field, factor.base)->kind == KIND_NUMBER ? &constant : &varying;
    *part = fraction_multiply(field, *part, fraction_power(field, factor.base, factor.exponent));
  }
  return (Divisor){factors.monomial, compact_fraction(field, constant), varying};
}

/* Adds top/divisor, where `top` is a polynomial over a whole number. */
static void add_terms(Field *field, Formula *formula, const Fraction *top, const Divisor *divisor) {
  Arena *arena = field_arena(field);
  const Expr *scale = compact_product(
      arena, compact_fraction(field, fraction_denominator(field, top)), divisor->constant);
  const Expr *sum = compact_fraction(field, divisor->varying);
  if (formula->term_count + polynomial_length(top) > FORMULA_TERM_LIMIT)
    field_fail(field, arena_format(arena, "needs more than %d terms", FORMULA_TERM_LIMIT));
  for (size_t k = 0; k < polynomial_length(top) && !field_failure(field); k++) {
    Monomial basis = polynomial_term(field, top, k), constants = {};
    for (size_t v = 0; v < field_variable_count(field); v++) {
      int64_t exponent = basis.exponents[v] - divisor->monomial.exponents[v];
      bool is_constant = field_variable(field, v).expr->kind == KIND_NUMBER;
      constants.exponents[v] = is_constant ? exponent : 0;
      basis.exponents[v] = is_constant ? 0 : exponent;
    }
    const Expr *coefficient = compact_product(arena, expr_number(arena, NO_SPAN, basis.coefficient),
                                              compact_monomial(field, &constants));
    add_term(arena, formula, compact_quotient(arena, coefficient, scale),
             compact_quotient(arena, compact_monomial(field, &basis), sum));
  }
}

/* The quotient of long division in n. It is zero if the divisor holds an atom, which might outgrow
 * n and leave huge terms that nearly cancel. */
static const Fraction *whole_part(Field *field, const Fraction *top, const Fraction *bottom) {
  size_t n = function_n(field);
  const Fraction *quotient = fraction_integer(field, 0);
  for (size_t v = 0; v < field_variable_count(field); v++)
    if (v != n && polynomial_degree(field, bottom, v) > 0)
      return quotient;
  int64_t degree = polynomial_degree(field, bottom, n);
  if (degree == 0)
    return top;
  const Fraction *lead = polynomial_coefficient(field, bottom, n, degree);
  for (int64_t power = polynomial_degree(field, top, n); power >= degree && !field_failure(field);
       power = polynomial_degree(field, top, n)) {
    const Fraction *step =
        fraction_divide(field, polynomial_coefficient(field, top, n, power),
                        fraction_multiply(field, lead, fraction_denominator(field, top)));
    step = fraction_multiply(field, step,
                             fraction_power(field, fraction_variable(field, n), power - degree));
    quotient = fraction_add(field, quotient, step);
    top = fraction_subtract(field, top, fraction_multiply(field, step, bottom));
  }
  return quotient;
}

Formula function_formula(Field *field, const Fraction *function) {
  Formula formula = {.status = FORMULA_EXACT};
  const Fraction *top = fraction_numerator(field, function);
  Divisor divisor = split_divisor(field, fraction_denominator(field, function)), plain = divisor;
  plain.varying = fraction_integer(field, 1);
  const Fraction *whole = whole_part(field, top, divisor.varying);
  add_terms(field, &formula, whole, &plain);
  add_terms(field, &formula,
            fraction_subtract(field, top, fraction_multiply(field, whole, divisor.varying)),
            &divisor);
  formula_sort(&formula);
  return formula;
}

/* Like expr_value, but tells an overflow on the way from a value that is undefined. */
static double watched_value(const Expr *expr, double n, bool *overflowed) {
  if (expr->count == 0)
    return expr_value(expr, n);
  double value = op_value(expr->op, watched_value(expr->args[0], n, overflowed),
                          expr->count > 1 ? watched_value(expr->args[1], n, overflowed) : 1);
  *overflowed = *overflowed || isinf(value);
  return value;
}

/* The value over the sum of its terms' magnitudes, which is what rounding errors are relative to.
 * It is infinite after an overflow. */
static double relative_value(const Formula *formula, double n) {
  double sum = 0, magnitude = 0;
  bool overflowed = false;
  for (size_t k = 0; k < formula->term_count; k++) {
    double term =
        formula->terms[k].coefficient * watched_value(formula->terms[k].basis, n, &overflowed);
    sum += term;
    magnitude += fabs(term);
  }
  if (overflowed || isinf(magnitude))
    return INFINITY;
  return magnitude == 0 ? 0 : sum / magnitude;
}

Signs function_signs(const Formula *formula) {
  /* "Large" is the last of these at which doubles can hold the values, as for 2^n. */
  static const double scales[] = {2, 26, 100, 1000, 0x1p20, 0x1p40};
  Signs signs = {.vanishes = true, .undefined_when_large = true};
  for (size_t s = 0; s < G_N_ELEMENTS(scales); s++) {
    bool negative = false, undefined = false, overflowed = false;
    for (int k = 0; k < SIZES_PER_SCALE; k++) {
      /* An odd step that spans an octave meets both parities and every phase of lg(n). */
      double n = scales[s] + k * (2 * floor(scales[s] / (2 * SIZES_PER_SCALE)) + 1);
      double value = relative_value(formula, n);
      overflowed = overflowed || isinf(value);
      undefined = undefined || isnan(value);
      negative = negative || value < -rounding;
      signs.vanishes = signs.vanishes && !(isfinite(value) && fabs(value) > rounding);
    }
    if (!overflowed) {
      signs.negative_when_large = negative;
      signs.undefined_when_large = undefined;
    }
  }
  signs.vanishes = signs.vanishes && !signs.undefined_when_large;
  return signs;
}
