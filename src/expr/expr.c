#include "expr/expr.h"

#define OPERATOR(name, parameters, precedence)                                                     \
  {name, FAMILY_ARITHMETIC, parameters, name, precedence}
#define FUNCTION(name) {name, FAMILY_ARITHMETIC, "x", name "(x)", 0}
#define BUILT_IN(family, name, parameters, usage) {name, FAMILY_##family, parameters, name usage, 0}

static const OpInfo ops[OP_COUNT] = {
    [OP_N] = BUILT_IN(LEAF, "n", "", ""),
    [OP_I] = BUILT_IN(LEAF, "i", "", ""),
    [OP_PI] = BUILT_IN(LEAF, "pi", "", ""),
    [OP_DEPTH] = BUILT_IN(LEAF, "depth", "", ""),
    [OP_EQUAL] = OPERATOR("==", "xx", 1),
    [OP_UNEQUAL] = OPERATOR("!=", "xx", 1),
    [OP_LESS] = OPERATOR("<", "xx", 1),
    [OP_AT_MOST] = OPERATOR("<=", "xx", 1),
    [OP_GREATER] = OPERATOR(">", "xx", 1),
    [OP_AT_LEAST] = OPERATOR(">=", "xx", 1),
    [OP_ADD] = OPERATOR("+", "xx", 2),
    [OP_SUBTRACT] = OPERATOR("-", "xx", 2),
    [OP_MULTIPLY] = OPERATOR("*", "xx", 3),
    [OP_DIVIDE] = OPERATOR("/", "xx", 3),
    [OP_MODULO] = OPERATOR("%", "xx", 3),
    [OP_NEGATE] = {nullptr, FAMILY_ARITHMETIC, "x", "-", 4},
    [OP_POWER] = OPERATOR("^", "xx", 5),
    [OP_LN] = FUNCTION("ln"),
    [OP_LG] = FUNCTION("lg"),
    [OP_SQRT] = FUNCTION("sqrt"),
    [OP_EXP] = FUNCTION("exp"),
    [OP_SIN] = FUNCTION("sin"),
    [OP_COS] = FUNCTION("cos"),
    [OP_FLOOR] = FUNCTION("floor"),
    [OP_CEIL] = FUNCTION("ceil"),
    [OP_ROUND] = FUNCTION("round"),
    [OP_ABS] = FUNCTION("abs"),
    [OP_MIN] = BUILT_IN(ARITHMETIC, "min", "xx", "(a, b)"),
    [OP_MAX] = BUILT_IN(ARITHMETIC, "max", "xx", "(a, b)"),
    [OP_HARMONIC] = BUILT_IN(ARITHMETIC, "H", "x?x", "(n) or H(n, order)"),
    [OP_INTEGER] = BUILT_IN(DISTRIBUTION, "integer", "xx", "(lowest, highest)"),
    [OP_UNIFORM] = BUILT_IN(DISTRIBUTION, "uniform", "xx", "(low, high)"),
    [OP_NORMAL] = BUILT_IN(DISTRIBUTION, "normal", "xx", "(mean, deviation)"),
    [OP_CHISQ] = BUILT_IN(DISTRIBUTION, "chisq", "x", "(degrees)"),
    [OP_EXPONENTIAL] = BUILT_IN(DISTRIBUTION, "exponential", "x", "(mean)"),
    [OP_BERNOULLI] = BUILT_IN(DISTRIBUTION, "bernoulli", "x", "(p)"),
    [OP_GEOMETRIC] = BUILT_IN(DISTRIBUTION, "geometric", "x", "(p)"),
    [OP_POISSON] = BUILT_IN(DISTRIBUTION, "poisson", "x", "(mean)"),
    [OP_ZIPF] = BUILT_IN(DISTRIBUTION, "zipf", "xx", "(highest, exponent)"),
    [OP_PERMUTATION] = BUILT_IN(SEQUENCE, "permutation", "", ""),
    [OP_EACH] = BUILT_IN(SEQUENCE, "each", "x?f", "(key) or each(key, length)"),
    [OP_SORTED] = BUILT_IN(SEQUENCE, "sorted", "s", "(sequence)"),
    [OP_REVERSED] = BUILT_IN(SEQUENCE, "reversed", "s", "(sequence)"),
    [OP_SHUFFLED] = BUILT_IN(SEQUENCE, "shuffled", "s", "(sequence)"),
    [OP_RANKS] = BUILT_IN(SEQUENCE, "ranks", "s", "(sequence)"),
    [OP_ALL] = BUILT_IN(SEQUENCE, "all", "k", "(sequence or random number)"),
    [OP_COLUMN] = BUILT_IN(SEQUENCE, "column", "tc", "(\"file.csv\", \"name\" or number)"),
    [OP_ROWS] = BUILT_IN(SEQUENCE, "rows", "t", "(\"file.txt\")"),
    [OP_FILES] = BUILT_IN(SEQUENCE, "files", "t", "(\"folder/*\")"),
    [OP_WORDS] = BUILT_IN(SEQUENCE, "words", "t", "(\"file.txt\")"),
    [OP_REPLACE] = BUILT_IN(SEQUENCE, "replace", "stt", "(words(...), \"[]\", \".\")"),
    [OP_TIME] = BUILT_IN(SELECTOR, "time", "", ""),
    [OP_INSTRUCTIONS] = BUILT_IN(SELECTOR, "instructions", "", ""),
    [OP_OP] = BUILT_IN(SELECTOR, "op", "t+", "(\"CMP*\", ...)"),
    [OP_LINE] = BUILT_IN(SELECTOR, "line", "l+", "(17), line(9..12) or line(\"file\", 17)"),
    [OP_LABEL] = BUILT_IN(SELECTOR, "label", "t+", "(\"3H\")"),
    [OP_TAKEN] = BUILT_IN(SELECTOR, "taken", "l+", "(9)"),
    [OP_SOURCE] = BUILT_IN(SELECTOR, "source", "t+", "(\"a[j] < pivot\")"),
    [OP_CALLS] = BUILT_IN(SELECTOR, "calls", "m+", "(less) or calls(\"operator<\")"),
    [OP_ALLOCATED] = BUILT_IN(SELECTOR, "allocated", "", ""),
    [OP_TERMINAL] = BUILT_IN(SELECTOR, "terminal", "m+", "(\"(\") or terminal(BLOCK)"),
    [OP_RULE] = BUILT_IN(SELECTOR, "rule", "m+", "(S) or rule(ALTERNATIVE)"),
    [OP_LENGTH] = BUILT_IN(SELECTOR, "length", "", ""),
    [OP_Z] = BUILT_IN(SELECTOR, "z", "", ""),
    [OP_HEIGHT] = BUILT_IN(SELECTOR, "height", "", ""),
};

const OpInfo *op_info(Op op) { return &ops[op]; }

Op op_named(const char *name) {
  Op op = 0;
  while (op < OP_COUNT && g_strcmp0(ops[op].name, name) != 0)
    op++;
  return op;
}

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

const Expr *expr_number(Arena *arena, Span span, mpq_srcptr value) {
  mpq_ptr copy = arena_rationals(arena, 1);
  mpq_set(copy, value);
  Expr *expr = expr_leaf(arena, OP_NUMBER, KIND_NUMBER, span, nullptr);
  expr->number = copy;
  return expr;
}

const Expr *expr_integer(Arena *arena, int64_t value) {
  mpq_ptr number = arena_rationals(arena, 1);
  mpq_set_si(number, value, 1);
  return expr_number(arena, NO_SPAN, number);
}

static Kind result_kind(Op op, const Expr *const *args, size_t count) {
  Kind kind = KIND_NUMBER;
  switch (ops[op].family) {
  case FAMILY_LEAF:
    return op == OP_N || op == OP_DEPTH ? KIND_FUNCTION
           : op == OP_I                 ? KIND_RANDOM
           : op == OP_RANGE             ? KIND_RANGE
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

const Expr *expr_apply(Arena *arena, Op op, Span span, const Expr *const *args, size_t count) {
  Expr *expr = expr_leaf(arena, op, result_kind(op, args, count), span, nullptr);
  expr->args = ARENA_ARRAY(arena, const Expr *, count);
  expr->count = count;
  for (size_t k = 0; k < count; k++) {
    expr->args[k] = args[k];
    expr->depth = MAX(expr->depth, args[k]->depth + 1);
    expr->size += args[k]->size;
  }
  if (expr->kind != KIND_NUMBER)
    return expr;
  mpq_ptr value = arena_rationals(arena, 1);
  return expr_exact(value, expr, 0) ? expr_number(arena, span, value) : expr;
}

const Expr *expr_combine(Arena *arena, Op op, const Expr *first, const Expr *second) {
  return expr_apply(arena, op, NO_SPAN, (const Expr *[]){first, second}, second ? 2 : 1);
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
