/* Expressions back to the language's syntax, with no more brackets than they need. */
#include "expr/expr.h"

#include <string.h>

constexpr int ATOMIC = 6;
constexpr int MILLION = 1000000;

static int precedence_of(const Expr *expr) {
  if (expr->op != OP_NUMBER)
    return op_info(expr->op)->precedence ? op_info(expr->op)->precedence : ATOMIC;
  if (mpz_cmp_ui(mpq_denref(expr->number), 1) != 0)
    return op_info(OP_DIVIDE)->precedence;
  return mpq_sgn(expr->number) < 0 ? op_info(OP_NEGATE)->precedence : ATOMIC;
}

static void print_number(GString *out, mpq_srcptr number) {
  size_t room = mpz_sizeinbase(mpq_numref(number), 10) + mpz_sizeinbase(mpq_denref(number), 10) + 3;
  g_autofree char *digits = g_malloc(room);
  g_string_append(out, mpq_get_str(digits, 10, number));
}

static void print_string(GString *out, const char *text) {
  g_string_append_c(out, '"');
  for (; *text; text++) {
    if (*text == '"' || *text == '\\')
      g_string_append_c(out, '\\');
    g_string_append_c(out, *text);
  }
  g_string_append_c(out, '"');
}

/* A measured exponent or base reads better as 1.585 than as 317/200. */
static void print_operand(GString *out, const Expr *expr, size_t index, int precedence) {
  const Expr *operand = expr->args[index];
  bool fraction = expr->op == OP_POWER && operand->op == OP_NUMBER && mpq_sgn(operand->number) > 0;
  bool short_enough = fraction && mpz_cmp_ui(mpq_denref(operand->number), MILLION) <= 0;
  unsigned long denominator = short_enough ? mpz_get_ui(mpq_denref(operand->number)) : 1;
  if (denominator >= 5 && MILLION % denominator == 0 &&
      mpq_cmp_ui(operand->number, MILLION, 1) < 0 && mpq_cmp_ui(operand->number, 1, 1000) > 0)
    g_string_append_printf(out, "%.12g", rational_value(operand->number));
  else
    expr_print(out, operand, precedence);
}

static void print_operator(GString *out, const Expr *expr) {
  const OpInfo *info = op_info(expr->op);
  bool groups_left = expr->op != OP_POWER && info->precedence > op_info(OP_LESS)->precedence;
  bool spaced = info->precedence <= op_info(OP_ADD)->precedence || expr->op == OP_MODULO;
  if (expr->count == 2)
    print_operand(out, expr, 0, info->precedence + !groups_left);
  g_string_append_printf(out, spaced ? " %s " : "%s", info->usage);
  print_operand(out, expr, expr->count - 1, info->precedence + 1);
}

static void print_call(GString *out, const Expr *expr) {
  g_string_append(out, op_info(expr->op)->name);
  for (size_t k = 0; k < expr->count; k++) {
    g_string_append(out, k ? ", " : "(");
    expr_print(out, expr->args[k], 0);
  }
  if (expr->count)
    g_string_append_c(out, ')');
}

void expr_print(GString *out, const Expr *expr, int precedence) {
  bool bracketed = precedence_of(expr) < precedence;
  if (bracketed)
    g_string_append_c(out, '(');
  if (expr->op == OP_NUMBER) {
    print_number(out, expr->number);
  } else if (expr->op == OP_TEXT) {
    print_string(out, expr->text);
  } else if (expr->text) {
    g_string_append(out, expr->text);
  } else if (expr->op == OP_RANGE) {
    expr_print(out, expr->args[0], 0);
    g_string_append(out, "..");
    expr_print(out, expr->args[1], 0);
  } else if (op_info(expr->op)->precedence) {
    print_operator(out, expr);
  } else {
    print_call(out, expr);
  }
  if (bracketed)
    g_string_append_c(out, ')');
}

char *expr_text(Arena *arena, const Expr *expr) {
  GString *out = g_string_new(nullptr);
  expr_print(out, expr, 0);
  return arena_take_string(arena, out);
}
