#include "answer/fit/expand.h"

#include <math.h>
#include <string.h>

constexpr int PRODUCT_LIMIT = 64; /* a longer sum is left in its brackets */

typedef struct {
  const Expr *base;
  const Expr *exponent; /* a rational number */
} PowerFactor;

typedef struct {
  const Expr *constant;
  PowerFactor *factors; /* with different bases */
  size_t count;
} PowerProduct;

typedef struct {
  PowerProduct *products;
  size_t count;
} Sum;

static Sum sum_of(Arena *arena, const Expr *function);

static Sum single(Arena *arena, PowerProduct product) {
  Sum sum = {};
  *ARENA_PUSH(arena, sum.products, sum.count) = product;
  return sum;
}

static Sum unexpanded(Arena *arena, const Expr *function) {
  PowerProduct product = {.constant = function};
  if (function->kind != KIND_NUMBER) {
    product.constant = expr_integer(arena, 1);
    *ARENA_PUSH(arena, product.factors, product.count) = (PowerFactor){function, product.constant};
  }
  return single(arena, product);
}

/* product *= other^exponent */
static void multiply(Arena *arena, PowerProduct *product, PowerProduct other,
                     const Expr *exponent) {
  product->constant = expr_combine(arena, OP_MULTIPLY, product->constant,
                                   expr_combine(arena, OP_POWER, other.constant, exponent));
  for (size_t k = 0; k < other.count; k++) {
    PowerFactor factor = other.factors[k];
    factor.exponent = expr_combine(arena, OP_MULTIPLY, factor.exponent, exponent);
    size_t at = 0;
    while (at < product->count && !expr_equal(product->factors[at].base, factor.base))
      at++;
    if (at == product->count)
      *ARENA_PUSH(arena, product->factors, product->count) = factor;
    else
      product->factors[at].exponent =
          expr_combine(arena, OP_ADD, product->factors[at].exponent, factor.exponent);
  }
}

/* a * b^exponent, where b is a single product unless the exponent is 1. */
static Sum distribute(Arena *arena, Sum a, Sum b, const Expr *exponent) {
  Sum sum = {};
  const Expr *one = expr_integer(arena, 1);
  for (size_t i = 0; i < a.count; i++)
    for (size_t j = 0; j < b.count; j++) {
      PowerProduct product = {.constant = one};
      multiply(arena, &product, a.products[i], one);
      multiply(arena, &product, b.products[j], exponent);
      *ARENA_PUSH(arena, sum.products, sum.count) = product;
    }
  return sum;
}

/* factor * base^exponent, for a rational exponent. */
static Sum times_power(Arena *arena, Sum factor, const Expr *base, const Expr *exponent) {
  Sum inner = sum_of(arena, base);
  int64_t times = 0;
  bool whole = expr_as_integer(exponent, &times);
  if (inner.count > 1 && times > 0 &&
      (double)factor.count * pow((double)inner.count, (double)times) <= (double)PRODUCT_LIMIT) {
    for (; times > 0; times--)
      factor = distribute(arena, factor, inner, expr_integer(arena, 1));
    return factor;
  }
  if (inner.count != 1 || (!whole && expr_value(inner.products->constant, 0) < 0))
    inner = unexpanded(arena, base);
  return distribute(arena, factor, inner, exponent);
}

/* sum + sign * addend */
static Sum add(Arena *arena, Sum sum, const Expr *addend, int sign) {
  Sum more = sum_of(arena, addend);
  for (size_t k = 0; k < more.count; k++) {
    PowerProduct product = more.products[k];
    if (sign < 0)
      product.constant = expr_combine(arena, OP_NEGATE, product.constant, nullptr);
    *ARENA_PUSH(arena, sum.products, sum.count) = product;
  }
  return sum;
}

static Sum sum_of(Arena *arena, const Expr *function) {
  if (function->kind == KIND_NUMBER || function->count == 0)
    return unexpanded(arena, function);
  Op op = function->op;
  const Expr *first = function->args[0], *last = function->args[function->count - 1];
  if (op == OP_ADD || op == OP_SUBTRACT)
    return add(arena, sum_of(arena, first), last, op == OP_ADD ? 1 : -1);
  if (op == OP_NEGATE)
    return add(arena, (Sum){}, first, -1);
  if (op == OP_MULTIPLY || op == OP_DIVIDE)
    return times_power(arena, sum_of(arena, first), last,
                       expr_integer(arena, op == OP_MULTIPLY ? 1 : -1));
  const Expr *one = expr_integer(arena, 1), *two = expr_integer(arena, 2);
  if (op == OP_SQRT || (op == OP_POWER && last->op == OP_NUMBER))
    return times_power(arena, unexpanded(arena, one), first,
                       op == OP_SQRT ? expr_combine(arena, OP_DIVIDE, one, two) : last);
  if (op == OP_LG)
    return sum_of(arena, expr_combine(arena, OP_DIVIDE, expr_combine(arena, OP_LN, first, nullptr),
                                      expr_combine(arena, OP_LN, two, nullptr)));
  return unexpanded(arena, function);
}

/* n comes first, as in n*ln(n). */
static gint compare_factors(gconstpointer left, gconstpointer right, gpointer arena) {
  const Expr *a = ((const PowerFactor *)left)->base, *b = ((const PowerFactor *)right)->base;
  if (a->op != b->op)
    return a->op < b->op ? -1 : 1;
  return strcmp(expr_text(arena, a), expr_text(arena, b));
}

static const Expr *raised(Arena *arena, const Expr *base, const Expr *exponent) {
  if (expr_is_integer(exponent, 1))
    return base;
  if (mpq_cmp_ui(exponent->number, 1, 2) == 0)
    return expr_combine(arena, OP_SQRT, base, nullptr);
  return expr_combine(arena, OP_POWER, base, exponent);
}

static const Expr *basis_of(Arena *arena, PowerProduct product) {
  g_qsort_with_data(product.factors, (gint)product.count, sizeof(PowerFactor), compare_factors,
                    arena);
  const Expr *above = nullptr, *below = nullptr;
  for (size_t k = 0; k < product.count; k++) {
    PowerFactor factor = product.factors[k];
    if (expr_is_integer(factor.exponent, 0))
      continue;
    const Expr **side = mpq_sgn(factor.exponent->number) > 0 ? &above : &below;
    const Expr *power =
        raised(arena, factor.base, expr_combine(arena, OP_ABS, factor.exponent, nullptr));
    *side = *side ? expr_combine(arena, OP_MULTIPLY, *side, power) : power;
  }
  if (!above)
    above = expr_integer(arena, 1);
  return below ? expr_combine(arena, OP_DIVIDE, above, below) : above;
}

TermList expand(Arena *arena, const Expr *function) {
  Sum sum = sum_of(arena, function);
  TermList expansion = {ARENA_ARRAY(arena, Term, sum.count), sum.count};
  for (size_t k = 0; k < sum.count; k++) {
    const Expr *constant = sum.products[k].constant;
    expansion.terms[k] = (Term){.basis = basis_of(arena, sum.products[k]),
                                .coefficient = expr_value(constant, 0),
                                .exact = constant->op == OP_NUMBER ? constant->number : nullptr};
  }
  return expansion;
}
