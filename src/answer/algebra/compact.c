#include "answer/algebra/compact.h"

#include "lang/syntax.h"

constexpr int FACTORED_TERM_LIMIT = 250; /* factoring every longer sum would take seconds */
constexpr int ORIGIN_LIMIT = 3;

/* Signs are kept apart, so that a sum can print them as its operators. */
typedef struct {
  bool negative;
  const Expr *magnitude;
} SignedExpr;

typedef struct {
  SignedExpr *items;
  size_t count;
} SignedExprs;

/* Puts the sign on the first factor, where it needs no brackets. */
static const Expr *negated(Arena *arena, const Expr *expr) {
  if (expr->op == OP_NEGATE)
    return expr->args[0];
  if (expr->op == OP_MULTIPLY)
    return compact_product(arena, negated(arena, expr->args[0]), expr->args[1]);
  if (expr->op == OP_DIVIDE)
    return compact_quotient(arena, negated(arena, expr->args[0]), expr->args[1]);
  return expr_combine(arena, OP_NEGATE, expr, nullptr);
}

static bool starts_with_minus(const Expr *expr) {
  while (expr->op == OP_MULTIPLY || expr->op == OP_DIVIDE)
    expr = expr->args[0];
  return expr->op == OP_NEGATE || (expr->op == OP_NUMBER && mpq_sgn(expr->number) < 0);
}

const Expr *compact_sum(Arena *arena, const Expr *a, const Expr *b) {
  if (expr_is_integer(a, 0) || expr_is_integer(b, 0))
    return expr_is_integer(a, 0) ? b : a;
  return starts_with_minus(b) ? expr_combine(arena, OP_SUBTRACT, a, negated(arena, b))
                              : expr_combine(arena, OP_ADD, a, b);
}

const Expr *compact_product(Arena *arena, const Expr *a, const Expr *b) {
  if (expr_is_integer(a, 1) || expr_is_integer(b, 0))
    return b;
  if (expr_is_integer(b, 1) || expr_is_integer(a, 0))
    return a;
  /* Products group to the left, so this saves brackets. */
  if (b->op == OP_MULTIPLY)
    return compact_product(arena, compact_product(arena, a, b->args[0]), b->args[1]);
  if (b->op == OP_DIVIDE && expr_is_integer(b->args[0], 1))
    return expr_combine(arena, OP_DIVIDE, a, b->args[1]);
  return expr_combine(arena, OP_MULTIPLY, a, b);
}

const Expr *compact_quotient(Arena *arena, const Expr *a, const Expr *b) {
  return expr_is_integer(b, 1) ? a : expr_combine(arena, OP_DIVIDE, a, b);
}

const Expr *compact_power(Arena *arena, const Expr *base, const Expr *exponent) {
  if (expr_is_integer(exponent, 0))
    return expr_integer(arena, 1);
  return expr_is_integer(exponent, 1) ? base : expr_combine(arena, OP_POWER, base, exponent);
}

const Expr *compact_monomial(Field *field, const Monomial *monomial) {
  Arena *arena = field_arena(field);
  const Expr *top = expr_integer(arena, 1), *bottom = top, *size = top;
  const Expr *cost = expr_integer(arena, 0);
  for (size_t v = 0; v < field_variable_count(field); v++) {
    int64_t exponent = monomial->exponents[v];
    if (exponent == 0)
      continue;
    Variable variable = field_variable(field, v);
    const Expr *power = compact_power(arena, variable.expr, expr_integer(arena, ABS(exponent)));
    if (variable.role == VARIABLE_COST)
      cost = compact_sum(arena, cost,
                         compact_product(arena, expr_integer(arena, exponent), variable.expr));
    else if (exponent < 0)
      bottom = compact_product(arena, bottom, power);
    else if (variable.role == VARIABLE_SIZE)
      size = power;
    else
      top = compact_product(arena, top, power);
  }
  top = compact_product(arena, top, compact_power(arena, expr_symbol(arena, "y"), cost));
  return compact_quotient(arena, compact_product(arena, top, size), bottom);
}

/* coefficient * lead * variables */
static SignedExpr write_term(Field *field, const Monomial *term, const Expr *lead) {
  Arena *arena = field_arena(field);
  mpq_ptr magnitude = arena_rationals(arena, 1);
  mpq_abs(magnitude, term->coefficient);
  const Expr *product = compact_product(arena, expr_number(arena, NO_SPAN, magnitude), lead);
  return (SignedExpr){mpq_sgn(term->coefficient) < 0,
                      compact_product(arena, product, compact_monomial(field, term))};
}

/* Takes out the sign of the first summand. */
static SignedExpr join(Field *field, SignedExprs summands) {
  Arena *arena = field_arena(field);
  if (summands.count == 0)
    return (SignedExpr){false, expr_integer(arena, 0)};
  SignedExpr sum = summands.items[0];
  for (size_t k = 1; k < summands.count && !field_failure(field); k++) {
    Op op = summands.items[k].negative == sum.negative ? OP_ADD : OP_SUBTRACT;
    sum.magnitude = expr_combine(arena, op, sum.magnitude, summands.items[k].magnitude);
    if (sum.magnitude->depth > SYNTAX_DEPTH_LIMIT / 2)
      field_fail(field, "is too long to write out");
  }
  return sum;
}

static void push(Field *field, SignedExprs *summands, SignedExpr summand) {
  *ARENA_PUSH(field_arena(field), summands->items, summands->count) = summand;
}

static Factors quick_factors(Field *field, const Fraction *a) {
  if (polynomial_length(a) <= FACTORED_TERM_LIMIT)
    return polynomial_factors(field, a);
  Factors whole = polynomial_factors(field, fraction_integer(field, 1));
  *ARENA_PUSH(field_arena(field), whole.factors, whole.count) = (Factor){a, 1};
  return whole;
}

static void write_sum(Field *field, const Fraction *a, SignedExprs *summands);

static SignedExpr write_product(Field *field, const Factors *factors, const Expr *lead) {
  Arena *arena = field_arena(field);
  SignedExpr product = write_term(field, &factors->monomial, lead);
  for (size_t k = 0; k < factors->count; k++) {
    SignedExprs summands = {};
    write_sum(field, factors->factors[k].base, &summands);
    SignedExpr sum = join(field, summands);
    int64_t exponent = factors->factors[k].exponent;
    product.negative ^= sum.negative && exponent % 2;
    product.magnitude =
        compact_product(arena, product.magnitude,
                        compact_power(arena, sum.magnitude, expr_integer(arena, exponent)));
  }
  return product;
}

/* Adds lead * variable^power * a to a sum, without brackets where `a` can simply continue it. */
static void write_multiple(Field *field, const Expr *lead, size_t variable, int64_t power,
                           const Fraction *a, SignedExprs *summands) {
  if (fraction_is_zero(a))
    return;
  Factors factors = quick_factors(field, a);
  factors.monomial.exponents[variable] += power;
  if (factors.count == 1 && factors.factors[0].exponent == 1 &&
      expr_is_integer(write_term(field, &factors.monomial, lead).magnitude, 1))
    write_sum(field, a, summands);
  else
    push(field, summands, write_product(field, &factors, lead));
}

/* The variable to nest by: z, or else the probability in most terms. False if there is neither. */
static bool choose_variable(Field *field, const Fraction *a, size_t *chosen) {
  size_t uses[FIELD_VARIABLE_LIMIT] = {}, most = 0;
  for (size_t k = 0; k < polynomial_length(a); k++) {
    Monomial term = polynomial_term(field, a, k);
    for (size_t v = 0; v < field_variable_count(field); v++)
      uses[v] += term.exponents[v] != 0;
  }
  for (size_t v = 0; v < field_variable_count(field); v++) {
    VariableRole role = field_variable(field, v).role;
    size_t score = role == VARIABLE_PROBABILITY ? uses[v] : 0;
    if (role == VARIABLE_SIZE && uses[v])
      score = SIZE_MAX;
    if (score > most) {
      most = score;
      *chosen = v;
    }
  }
  return most > 0;
}

/* Writes a as (1 - p)*a(0) + p*a(1), if that has fewer terms. */
static bool write_branches(Field *field, const Fraction *a, size_t variable,
                           SignedExprs *summands) {
  Arena *arena = field_arena(field);
  Variable p = field_variable(field, variable);
  if (p.role != VARIABLE_PROBABILITY || polynomial_degree(field, a, variable) != 1)
    return false;
  const Fraction *at_zero = polynomial_coefficient(field, a, variable, 0);
  const Fraction *slope = polynomial_coefficient(field, a, variable, 1);
  const Fraction *at_one = fraction_add(field, at_zero, slope);
  if (fraction_is_zero(at_one) || polynomial_length(at_one) >= polynomial_length(slope))
    return false;
  const Expr *one = expr_integer(arena, 1);
  write_multiple(field, expr_combine(arena, OP_SUBTRACT, one, p.expr), variable, 0, at_zero,
                 summands);
  write_multiple(field, one, variable, 1, at_one, summands);
  return true;
}

/* Writes a as 1 - y^k*(...), the usual shape of a generating function's denominator. */
static bool write_constant_first(Field *field, const Fraction *a, SignedExprs *summands) {
  const Fraction *constant = a;
  for (size_t v = 0; v < field_variable_count(field); v++)
    if (field_variable(field, v).role == VARIABLE_COST)
      constant = polynomial_coefficient(field, constant, v, 0);
  if (fraction_is_zero(constant) || !fraction_as_number(field, constant))
    return false;
  const Expr *one = expr_integer(field_arena(field), 1);
  write_multiple(field, one, 0, 0, constant, summands);
  write_multiple(field, one, 0, 0, fraction_subtract(field, a, constant), summands);
  return true;
}

/* Each level of the recursion has fewer variables or fewer terms. */
static void write_sum(Field *field, const Fraction *a, SignedExprs *summands) {
  if (field_failure(field))
    return;
  const Expr *one = expr_integer(field_arena(field), 1);
  size_t variable = 0;
  if (!choose_variable(field, a, &variable)) {
    for (size_t k = 0; k < polynomial_length(a); k++) {
      Monomial term = polynomial_term(field, a, k);
      push(field, summands, write_term(field, &term, one));
    }
    return;
  }
  if (field_variable(field, variable).role != VARIABLE_SIZE &&
      (write_constant_first(field, a, summands) || write_branches(field, a, variable, summands)))
    return;
  for (int64_t power = 0, top = polynomial_degree(field, a, variable); power <= top; power++)
    write_multiple(field, one, variable, power, polynomial_coefficient(field, a, variable, power),
                   summands);
}

const Expr *compact_fraction(Field *field, const Fraction *a) {
  Arena *arena = field_arena(field);
  Factors above = quick_factors(field, fraction_numerator(field, a));
  Factors below = polynomial_factors(field, fraction_denominator(field, a));
  SignedExpr top = write_product(field, &above, expr_integer(arena, 1));
  SignedExpr bottom = write_product(field, &below, expr_integer(arena, 1));
  const Expr *result = compact_quotient(arena, top.magnitude, bottom.magnitude);
  return top.negative == bottom.negative ? result : negated(arena, result);
}

const Expr *compact_fraction_in(Field *field, const Fraction *a, size_t n) {
  Arena *arena = field_arena(field);
  const Expr *best = compact_fraction(field, a);
  const Fraction *bottom = fraction_denominator(field, a);
  if (polynomial_degree(field, a, n) != 1 || polynomial_degree(field, bottom, n) != 0)
    return best;
  const Fraction *slope = fraction_divide(field, polynomial_coefficient(field, a, n, 1), bottom);
  const Fraction *rest = fraction_divide(field, polynomial_coefficient(field, a, n, 0), bottom);
  /* The origin that leaves the fewest terms outside the product. */
  const Fraction *start = rest;
  for (int origin = 1; origin <= ORIGIN_LIMIT; origin++) {
    rest = fraction_add(field, rest, slope);
    start = polynomial_length(rest) < polynomial_length(start) ? rest : start;
  }
  const Expr *split = compact_sum(arena, compact_fraction(field, start),
                                  compact_fraction(field, fraction_subtract(field, a, start)));
  return split->size < best->size ? split : best;
}
