#include "expr/lower.h"

#include "expr/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr int NUMBER_LENGTH_LIMIT = 100000;
constexpr int EXPONENT_LIMIT = 1000;
constexpr int EXPR_SIZE_LIMIT = 100000;
/* A few lines that each use the one before twice could otherwise take for ever. */
constexpr int TERM_LIMIT = 2000000;

bool lowering_count(const Lowering *lowering, Span span, size_t terms) {
  if (!lowering->terms)
    return true;
  bool was_past = *lowering->terms > TERM_LIMIT;
  *lowering->terms += terms;
  if (was_past)
    lowering->diagnostics->error_count++;
  else if (*lowering->terms > TERM_LIMIT)
    diagnose_error(lowering->diagnostics, span,
                   "this spec is too large once its names are written out: the limit is %d terms",
                   TERM_LIMIT);
  return *lowering->terms <= TERM_LIMIT;
}

static const Expr *lower_number(const Lowering *lowering, const Node *node) {
  size_t length = strcspn(node->text, "eE");
  long exponent = node->text[length] ? strtol(node->text + length + 1, nullptr, 10) : 0;
  if (length > NUMBER_LENGTH_LIMIT || exponent > EXPONENT_LIMIT || exponent < -EXPONENT_LIMIT) {
    diagnose_error(lowering->diagnostics, node->span,
                   "a number may have %d digits and an exponent of %d at most", NUMBER_LENGTH_LIMIT,
                   EXPONENT_LIMIT);
    return nullptr;
  }
  g_autoptr(GString) digits = g_string_new_len(node->text, (gssize)length);
  size_t point = strcspn(digits->str, ".");
  if (point < length) {
    exponent -= (long)(length - point - 1);
    g_string_erase(digits, (gssize)point, 1);
  }
  mpq_ptr value = arena_rationals(lowering->arena, 2), scale = value + 1;
  mpq_set_str(value, digits->str, 10);
  mpz_ui_pow_ui(mpq_numref(scale), 10, (unsigned long)labs(exponent));
  (exponent < 0 ? mpq_div : mpq_mul)(value, value, scale);
  return expr_number(lowering->arena, node->span, value);
}

/* What an argument should have been, or null if it suits the parameter's letter. */
static const char *mismatch(char letter, const Expr *arg) {
  int64_t value = 0;
  bool whole = expr_as_integer(arg, &value) || expr_find(arg, OP_UNKNOWN);
  switch (letter) {
  case 'x':
    return kind_is_scalar(arg->kind) ? nullptr : "a number";
  case 'f':
    return arg->kind <= KIND_FUNCTION ? nullptr : "a number or a function of n";
  case 's':
    return arg->kind == KIND_SEQUENCE || arg->op == OP_UNKNOWN ? nullptr : "a sequence";
  case 'k':
    return arg->kind <= KIND_SEQUENCE ? nullptr : "a sequence or a number";
  case 't':
  case 'm':
    return arg->kind == KIND_TEXT || arg->op == OP_UNKNOWN ? nullptr : "a string in quotes";
  case 'c':
    return arg->kind == KIND_TEXT || whole ? nullptr : "a string or a whole number";
  case 'l':
    return arg->kind == KIND_TEXT || arg->kind == KIND_RANGE || whole ? nullptr : "a line number";
  default:
    return whole ? nullptr : "a whole number";
  }
}

/* Costs may be added to each other and scaled by functions of n, and nothing else. */
static bool check_linear(const Lowering *lowering, Op op, const Node *node, const Expr **args) {
  size_t count = node->children.count;
  bool both = count == 2 && args[0]->kind == args[1]->kind;
  bool linear = op == OP_NEGATE || op == OP_ADD || op == OP_SUBTRACT ||
                (op == OP_MULTIPLY && !both) || (op == OP_DIVIDE && args[1]->kind != KIND_FORM);
  for (size_t k = 0; k < count; k++)
    linear = linear && (args[k]->kind == KIND_FORM || args[k]->kind <= KIND_FUNCTION);
  if (!linear)
    diagnose_error(lowering->diagnostics, node->span,
                   "a cost must be linear: counts may only be added, subtracted, and multiplied "
                   "or divided by functions of n");
  return linear;
}

static bool check_arguments(const Lowering *lowering, const char *letters, const Node *node,
                            const Expr **args) {
  bool sound = true;
  for (size_t k = 0; k < node->children.count; k++, letters++) {
    letters += (*letters == '?') - (*letters == '+');
    const char *wanted = mismatch(*letters, args[k]);
    if (wanted)
      diagnose_error(lowering->diagnostics, node->children.items[k]->span,
                     "expected %s, but this is %s", wanted,
                     args[k]->kind == KIND_NUMBER ? expr_text(lowering->arena, args[k])
                                                  : kind_name(args[k]->kind));
    sound = sound && !wanted;
  }
  return sound;
}

static bool check_arity(const Lowering *lowering, Op op, const Node *node) {
  const char *letters = op_info(op)->parameters;
  size_t count = node->children.count, least = strcspn(letters, "?+");
  size_t most =
      strchr(letters, '+') ? SIZE_MAX : strlen(letters) - (strchr(letters, '?') != nullptr);
  if (count < least || count > most)
    diagnose_error(lowering->diagnostics, node->span, "'%s' is written as %s", node->text,
                   op_info(op)->usage);
  return count >= least && count <= most;
}

static const Expr *check_result(const Lowering *lowering, const Node *node, const Expr *expr) {
  const char *problem = nullptr;
  if (expr->depth > SYNTAX_DEPTH_LIMIT || expr->size > EXPR_SIZE_LIMIT)
    problem = "this expression is too large once its names are written out";
  else if (expr->op == OP_DIVIDE && expr->args[1]->op == OP_NUMBER &&
           mpq_sgn(expr->args[1]->number) == 0)
    problem = "division by zero";
  else if (expr->kind == KIND_NUMBER && expr->op != OP_NUMBER && !expr_find(expr, OP_UNKNOWN) &&
           !isfinite(expr_value(expr, 0)))
    problem = "this value is undefined or too large";
  if (problem)
    diagnose_error(lowering->diagnostics, node->span, "%s", problem);
  return problem ? nullptr : expr;
}

static bool takes_names(Op op) { return op != OP_RANGE && op_info(op)->parameters[0] == 'm'; }

/* Where a cost may stand, a string is the count of that terminal. */
static const Expr *as_count(Arena *arena, const Expr *expr) {
  return expr && expr->kind == KIND_TEXT ? expr_apply(arena, OP_TERMINAL, expr->span, &expr, 1)
                                         : expr;
}

static const Expr *lower_application(const Lowering *lowering, Op op, const Node *node) {
  size_t count = node->children.count;
  const Expr **args = ARENA_ARRAY(lowering->arena, const Expr *, count);
  bool sound = op == OP_RANGE || check_arity(lowering, op, node), has_form = false;
  for (size_t k = 0; k < count; k++) {
    Lowering inner = *lowering;
    inner.inside_each |= op == OP_EACH && k == 0;
    const Node *child = node->children.items[k];
    args[k] = takes_names(op) && child->kind == NODE_NAME
                  ? expr_leaf(lowering->arena, OP_TEXT, KIND_TEXT, child->span, child->text)
                  : expr_lower(&inner, child);
    if (op_info(op)->is_operator && !op_is_relation(op))
      args[k] = as_count(lowering->arena, args[k]);
    sound = sound && args[k];
    has_form = has_form || (args[k] && args[k]->kind == KIND_FORM);
  }
  if (!sound)
    return nullptr;
  if (has_form && op_info(op)->family == FAMILY_ARITHMETIC
          ? !check_linear(lowering, op, node, args)
          : !check_arguments(lowering, op == OP_RANGE ? "ww" : op_info(op)->parameters, node, args))
    return nullptr;
  return check_result(lowering, node, expr_apply(lowering->arena, op, node->span, args, count));
}

static void report_unknown(const Lowering *lowering, const Node *node) {
  Spelling spelling = spelling_start(node->text);
  if (lowering->offer_names && !diagnostics_are_full(lowering->diagnostics))
    lowering->offer_names(lowering, &spelling);
  for (Op op = 0; op < OP_COUNT; op++)
    if (op_info(op)->name && !op_info(op)->is_operator)
      spelling_offer(&spelling, op_info(op)->name);
  bool is_logarithm = g_str_equal(node->text, "log") || g_str_equal(node->text, "log2");
  Span name = {node->span.source, node->span.start, node->span.start + strlen(node->text)};
  diagnose_error(lowering->diagnostics, name, "unknown name '%s'%s", node->text,
                 is_logarithm ? "; write 'ln' for base e or 'lg' for base 2" : spelling.hint);
}

static const Expr *lower_name(const Lowering *lowering, const Node *node) {
  Op op = op_named(node->text);
  const Expr *declared = nullptr;
  bool is_position = op == OP_I && lowering->inside_each;
  if (!is_position && lowering->resolve && lowering->resolve(lowering, node, &declared))
    return declared;
  if (op == OP_COUNT)
    report_unknown(lowering, node);
  else if (op == OP_I && !is_position)
    diagnose_error(lowering->diagnostics, node->span,
                   "'i' is a key's position, so it can only stand inside each(...)");
  else
    return lower_application(lowering, op, node);
  return nullptr;
}

const Expr *expr_lower(const Lowering *lowering, const Node *node) {
  if (!lowering_count(lowering, node->span, 1))
    return nullptr;
  switch (node->kind) {
  case NODE_NUMBER:
    return lower_number(lowering, node);
  case NODE_TEXT:
    return expr_leaf(lowering->arena, OP_TEXT, KIND_TEXT, node->span, node->text);
  case NODE_NAME:
  case NODE_CALL:
    return lower_name(lowering, node);
  case NODE_OPERATOR:
    return lower_application(lowering, node->children.count == 1 ? OP_NEGATE : op_named(node->text),
                             node);
  case NODE_RANGE:
    if (!node->text)
      return lower_application(lowering, OP_RANGE, node);
    diagnose_error(lowering->diagnostics, node->span, "only a list of sizes may have a step");
    break;
  case NODE_INLINE:
    diagnose_error(lowering->diagnostics, node->span, "only a program can be given as code");
    break;
  }
  return nullptr;
}

const Expr *expr_lower_as(const Lowering *lowering, const Node *node, Kind wanted) {
  const Expr *expr = expr_lower(lowering, node);
  if (wanted == KIND_FORM)
    expr = as_count(lowering->arena, expr);
  const Expr *depth = expr && wanted != KIND_FORM ? expr_find(expr, OP_DEPTH) : nullptr;
  if (depth) {
    diagnose_error(lowering->diagnostics, depth->span, "'depth' can only stand in a cost");
    return nullptr;
  }
  Kind widest_scalar = wanted == KIND_FORM ? KIND_FUNCTION : wanted;
  if (!expr || expr->kind == wanted || expr->op == OP_UNKNOWN ||
      (kind_is_scalar(widest_scalar) && expr->kind <= widest_scalar))
    return expr;
  bool lacks_each = wanted == KIND_SEQUENCE && kind_is_scalar(expr->kind);
  diagnose_error(lowering->diagnostics, node->span, "expected %s, but this is %s%s",
                 kind_name(wanted), kind_name(expr->kind),
                 lacks_each ? "; each(...) makes a sequence of it" : "");
  return nullptr;
}

const Expr *expr_parse(Arena *arena, const char *text) {
  Lowering lowering = {.arena = arena, .diagnostics = diagnostics_new(arena, nullptr)};
  Nodes nodes = syntax_parse_list(arena, source_new(arena, "formula", text), lowering.diagnostics);
  return nodes.count == 1 ? expr_lower(&lowering, nodes.items[0]) : nullptr;
}
