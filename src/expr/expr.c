#include "expr/expr.h"

#include <math.h>

const char *kind_name(Kind kind) {
  static const char *const names[] = {
      [KIND_NUMBER] = "a number",
      [KIND_FUNCTION] = "a function of n",
      [KIND_RANDOM] = "a random number",
      [KIND_SEQUENCE] = "a sequence",
      [KIND_FORM] = "a cost",
      [KIND_TEXT] = "a string",
      [KIND_RANGE] = "a range",
  };
  return names[kind];
}

Expr *expr_leaf(Arena *arena, Op op, Kind kind, Span span, const char *text) {
  Expr *expr = ARENA_NEW(arena, Expr);
  *expr = (Expr){.op = op, .kind = kind, .span = span, .text = text, .size = 1};
  return expr;
}

static Expr *number_new(Arena *arena, Span span, mpq_srcptr value) {
  mpq_ptr copy = arena_rationals(arena, 1);
  mpq_set(copy, value);
  Expr *expr = expr_leaf(arena, OP_NUMBER, KIND_NUMBER, span, nullptr);
  expr->number = copy;
  return expr;
}

const Expr *expr_number(Arena *arena, Span span, mpq_srcptr value) {
  return number_new(arena, span, value);
}

const Expr *expr_integer(Arena *arena, int64_t value) {
  mpq_ptr number = arena_rationals(arena, 1);
  mpq_set_si(number, value, 1);
  return expr_number(arena, NO_SPAN, number);
}

static Kind result_kind(Op op, const Expr *const *args, size_t count) {
  Kind kind = KIND_NUMBER;
  switch (op_info(op)->family) {
  case FAMILY_LEAF:
    return op == OP_N || op == OP_DEPTH || op >= OP_BRACKETS ? KIND_FUNCTION
           : op == OP_I                                      ? KIND_RANDOM
           : op == OP_RANGE                                  ? KIND_RANGE
                                                             : KIND_NUMBER;
  case FAMILY_ARITHMETIC:
    for (size_t k = 0; k < count; k++)
      kind = MAX(kind, args[k]->kind);
    break;
  case FAMILY_DISTRIBUTION:
    return KIND_RANDOM;
  case FAMILY_SEQUENCE:
    return op == OP_ALL && kind_is_scalar(args[0]->kind) && args[0]->op != OP_UNKNOWN
               ? KIND_RANDOM
               : KIND_SEQUENCE;
  case FAMILY_SELECTOR:
    return KIND_FORM;
  }
  return kind;
}

static Expr *node_new(Arena *arena, Op op, Span span, const Expr *const *args, size_t count) {
  Expr *expr = expr_leaf(arena, op, result_kind(op, args, count), span, nullptr);
  expr->args = ARENA_ARRAY(arena, const Expr *, count);
  expr->count = count;
  for (size_t k = 0; k < count; k++) {
    expr->args[k] = args[k];
    expr->depth = MAX(expr->depth, args[k]->depth + 1);
    expr->size += args[k]->size;
  }
  return expr;
}

const Expr *expr_apply(Arena *arena, Op op, Span span, const Expr *const *args, size_t count) {
  const Expr *expr = node_new(arena, op, span, args, count);
  if (expr->kind != KIND_NUMBER)
    return expr;
  mpq_ptr value = arena_rationals(arena, 1);
  return expr_exact(value, expr, 0) ? expr_number(arena, span, value) : expr;
}

const Expr *expr_combine(Arena *arena, Op op, const Expr *first, const Expr *second) {
  return expr_apply(arena, op, NO_SPAN, (const Expr *[]){first, second}, second ? 2 : 1);
}

const Expr *expr_written(Arena *arena, Op op, const Expr *first, const Expr *second) {
  return node_new(arena, op, NO_SPAN, (const Expr *[]){first, second}, second ? 2 : 1);
}

const Expr *expr_chain(Arena *arena, Op op, const Expr *const *items, size_t count) {
  return count == 1 ? items[0] : node_new(arena, op, NO_SPAN, items, count);
}

const Expr *expr_rounded(Arena *arena, mpq_srcptr value, const char *digits) {
  Expr *expr = number_new(arena, NO_SPAN, value);
  expr->text = arena_text(arena, digits);
  return expr;
}

const Expr *expr_symbol(Arena *arena, const char *name) {
  return expr_leaf(arena, OP_UNKNOWN, KIND_FUNCTION, NO_SPAN, name);
}

const Expr *expr_copy(Arena *arena, const Expr *expr) {
  if (expr->op == OP_NUMBER)
    return expr_rounded(arena, expr->number, expr->text);
  Expr *copy = ARENA_NEW(arena, Expr);
  *copy = *expr;
  copy->text = arena_text(arena, expr->text);
  copy->args = ARENA_ARRAY(arena, const Expr *, expr->count);
  for (size_t k = 0; k < expr->count; k++)
    copy->args[k] = expr_copy(arena, expr->args[k]);
  return copy;
}

bool expr_equal(const Expr *a, const Expr *b) {
  if (a->op != b->op || a->count != b->count || g_strcmp0(a->text, b->text) != 0 ||
      (a->op == OP_NUMBER && !mpq_equal(a->number, b->number)))
    return false;
  for (size_t k = 0; k < a->count; k++)
    if (!expr_equal(a->args[k], b->args[k]))
      return false;
  return true;
}

const Expr *expr_find(const Expr *expr, Op op) {
  const Expr *found = expr->op == op ? expr : nullptr;
  for (size_t k = 0; !found && k < expr->count; k++)
    found = expr_find(expr->args[k], op);
  return found;
}

bool expr_as_integer(const Expr *expr, int64_t *value) {
  if (expr->op != OP_NUMBER || mpz_cmp_ui(mpq_denref(expr->number), 1) != 0 ||
      !mpz_fits_slong_p(mpq_numref(expr->number)))
    return false;
  *value = mpz_get_si(mpq_numref(expr->number));
  return true;
}

bool expr_is_integer(const Expr *expr, int64_t wanted) {
  return expr->op == OP_NUMBER && mpq_cmp_si(expr->number, wanted, 1) == 0;
}

double expr_value(const Expr *expr, double n) {
  if (expr->op == OP_NUMBER)
    return rational_value(expr->number);
  if (expr->op == OP_BRACKETS)
    return expr_value(expr->args[0], n);
  if (op_info(expr->op)->family != FAMILY_ARITHMETIC)
    return expr->op == OP_N ? n : expr->op == OP_PI ? M_PI : NAN;
  double value = NAN;
  if (op_jumps(expr->op) && expr_nearest(&value, expr, n))
    return value;
  return op_value(expr->op, expr_value(expr->args[0], n),
                  expr->count > 1 ? expr_value(expr->args[1], n) : 1);
}

static bool set_double(mpq_ptr value, double approximate) {
  if (isfinite(approximate))
    mpq_set_d(value, approximate);
  return isfinite(approximate);
}

bool expr_exact(mpq_ptr value, const Expr *expr, int64_t n) {
  if (op_info(expr->op)->family != FAMILY_ARITHMETIC) {
    if (expr->op == OP_NUMBER)
      mpq_set(value, expr->number);
    else
      mpq_set_si(value, n, 1);
    return expr->op == OP_NUMBER || expr->op == OP_N;
  }
  mpq_t second;
  mpq_init(second);
  mpq_set_ui(second, 1, 1);
  bool exact = expr_exact(value, expr->args[0], n) &&
               (expr->count < 2 || expr_exact(second, expr->args[1], n)) &&
               op_exact(value, expr->op, value, second);
  mpq_clear(second);
  /* These give whole numbers even from irrational arguments, as in floor(lg(n)). */
  bool is_whole = op_is_relation(expr->op) || op_is_rounding(expr->op);
  if (exact || !is_whole)
    return exact;
  double whole = expr_value(expr, (double)n);
  return fabs(whole) < 0x1p53 && set_double(value, whole);
}

bool expr_rational(mpq_ptr value, const Expr *expr, int64_t n) {
  return expr_exact(value, expr, n) || set_double(value, expr_value(expr, (double)n));
}
