#include "expr/print.h"

#include "expr/notation.h"

#include <string.h>

constexpr int MILLION = 1000000;

/* What a printed expression starts with, which decides whether it can stand right after another. */
typedef enum : uint8_t { LEADS_WITH_OTHER, LEADS_WITH_FIGURE, LEADS_WITH_MINUS } LeadingMark;

/* Whoever is given one takes over its text. */
typedef struct {
  GString *text;
  Precedence precedence;
  LeadingMark leads_with;
  bool has_fraction;
} Printed;

typedef struct {
  const Notation *notation;
  Arena *scratch;
  bool may_break; /* it is not inside brackets, a fraction or the like */
} Printer;

static Printed print(Printer printer, const Expr *expr);

static Printed atom(const char *text) {
  return (Printed){.text = g_string_new(text), .precedence = PRECEDENCE_ATOM};
}

static void expand(GString *out, Printer printer, const char *pattern, const Printed operands[2]) {
  bool is_tall = operands[0].has_fraction || operands[1].has_fraction;
  const Notation *notation = printer.notation;
  for (const char *at = pattern; *at; at++) {
    if (*at != '$')
      g_string_append_c(out, *at);
    else if (*++at == '/')
      g_string_append(out, printer.may_break ? notation->line_break : "");
    else if (*at == '<' || *at == '>')
      g_string_append(out, notation->before_bracket[*at == '>'][is_tall]);
    else
      g_string_append(out, operands[*at - '1'].text->str);
  }
}

/* An operand that is absent is {}. */
static Printed fill(Printer printer, const Template *template, Printed first, Printed second) {
  Printed operands[2] = {first, second};
  for (size_t k = 0; k < 2; k++)
    if (operands[k].text && operands[k].precedence < template->needs[k])
      operands[k] = fill(printer, &printer.notation->brackets, operands[k], (Printed){});
  Printed result = {.precedence = template->precedence,
                    .has_fraction = first.has_fraction || second.has_fraction};
  const char *pattern = template->pattern;
  /* An infix operator continues its first operand in place, so a long sum takes linear time. */
  if (g_str_has_prefix(pattern, "$1")) {
    result.text = g_steal_pointer(&operands[0].text);
    result.leads_with = operands[0].leads_with;
    pattern += 2;
  } else {
    result.text = g_string_new(nullptr);
  }
  expand(result.text, printer, pattern, operands);
  for (size_t k = 0; k < 2; k++)
    if (operands[k].text)
      g_string_free(operands[k].text, TRUE);
  return result;
}

static Printed negative(Printer printer, Printed magnitude) {
  Printed result = fill(printer, &printer.notation->ops[OP_NEGATE], magnitude, (Printed){});
  result.leads_with = LEADS_WITH_MINUS;
  return result;
}

/* Such as 12, 2.50 or 1.5e-07. */
static Printed print_digits(Printer printer, const char *digits) {
  const Notation *notation = printer.notation;
  const char *mark = notation->scientific.pattern ? strchr(digits, 'e') : nullptr;
  if (mark)
    return fill(
        printer, &notation->scientific,
        print_digits(printer, arena_format(printer.scratch, "%.*s", (int)(mark - digits), digits)),
        print(printer, expr_integer(printer.scratch, g_ascii_strtoll(mark + 1, nullptr, 10))));
  Printed result =
      fill(printer, &(Template){notation->digits, PRECEDENCE_ATOM, {}}, atom(digits), (Printed){});
  result.leads_with = LEADS_WITH_FIGURE;
  return result;
}

static const Expr *whole_number(Arena *arena, mpz_srcptr value) {
  mpq_ptr magnitude = arena_rationals(arena, 1);
  mpz_abs(mpq_numref(magnitude), value);
  const Expr *digits = expr_rounded(
      arena, magnitude,
      mpq_get_str(ARENA_ARRAY(arena, char, mpz_sizeinbase(value, 10) + 4), 10, magnitude));
  return mpz_sgn(value) < 0 ? expr_written(arena, OP_NEGATE, digits, nullptr) : digits;
}

/* A rational number as its sign, its digits and its fraction bar. Anything else stays. */
static const Expr *spelled_out(Arena *arena, const Expr *expr) {
  if (expr->op != OP_NUMBER || expr->text)
    return expr;
  const Expr *top = whole_number(arena, mpq_numref(expr->number));
  return mpz_cmp_ui(mpq_denref(expr->number), 1) == 0
             ? top
             : expr_written(arena, OP_DIVIDE, top, whole_number(arena, mpq_denref(expr->number)));
}

static Printed print_name(Printer printer, const char *name) {
  Printed result = atom("");
  printer.notation->write_name(result.text, name);
  return result;
}

static Printed print_string(Printer printer, const char *text) {
  g_autoptr(GString) quoted = g_string_new(text);
  g_string_replace(quoted, "\\", "\\\\", 0);
  g_string_replace(quoted, "\"", "\\\"", 0);
  return print_name(printer, g_string_append_c(g_string_prepend_c(quoted, '"'), '"')->str);
}

static Printed print_call(Printer printer, const Expr *expr) {
  Printed name = print_name(printer, expr->text ? expr->text : op_info(expr->op)->name);
  if (expr->count == 0)
    return name;
  Printed list = print(printer, expr->args[0]);
  for (size_t k = 1; k < expr->count; k++)
    list = fill(printer, &printer.notation->arguments, list, print(printer, expr->args[k]));
  return fill(printer, &printer.notation->call, name, list);
}

/* A measured exponent or base reads better as 1.585 than as 317/200. */
static Printed print_power_operand(Printer printer, const Expr *operand) {
  mpq_srcptr number = operand->op == OP_NUMBER ? operand->number : nullptr;
  bool is_short = number && mpz_cmp_ui(mpq_denref(number), MILLION) <= 0;
  unsigned long denominator = is_short ? mpz_get_ui(mpq_denref(number)) : 1;
  if (denominator >= 5 && MILLION % denominator == 0 && mpq_cmp_ui(number, MILLION, 1) < 0 &&
      mpq_cmp_ui(number, 1, 1000) > 0)
    return print_digits(printer, arena_format(printer.scratch, "%.12g", rational_value(number)));
  return print(printer, operand);
}

static Printed print_power(Printer printer, const Expr *expr) {
  Printed base = print_power_operand(printer, expr->args[0]);
  Printed power = fill(printer, &printer.notation->ops[OP_POWER], base,
                       print_power_operand(printer, expr->args[1]));
  power.leads_with = base.precedence == PRECEDENCE_ATOM ? base.leads_with : LEADS_WITH_OTHER;
  return power;
}

/* Its sign goes in front of the bar. A fraction cannot break over lines, so a long one has a
 * slash. */
static Printed typeset_quotient(Printer printer, const Expr *expr) {
  const Notation *notation = printer.notation;
  const Expr *numerator = spelled_out(printer.scratch, expr->args[0]);
  bool is_negative = numerator->op == OP_NEGATE;
  Printed top = print(printer, is_negative ? numerator->args[0] : numerator);
  Printed bottom = print(printer, expr->args[1]);
  if (MAX(top.text->len, bottom.text->len) > notation->longest_fraction)
    return fill(printer, &notation->slashed, is_negative ? negative(printer, top) : top, bottom);
  if (is_negative && top.precedence < PRECEDENCE_SIGN)
    top = fill(printer, &notation->brackets, top, (Printed){});
  Printed fraction = fill(printer, &notation->ops[OP_DIVIDE], top, bottom);
  fraction.leads_with = LEADS_WITH_FIGURE;
  fraction.has_fraction = true;
  return is_negative ? negative(printer, fraction) : fraction;
}

/* Side by side, 2*3 would read as 23, 2*(1/3) as a mixed number, and 2*-n as a difference. */
static Printed typeset_product(Printer printer, Printed left, Printed right) {
  if (right.leads_with == LEADS_WITH_MINUS)
    right.precedence = PRECEDENCE_ANY;
  bool needs_dot = right.precedence >= PRECEDENCE_PRODUCT && right.leads_with == LEADS_WITH_FIGURE;
  return fill(printer, needs_dot ? &printer.notation->dotted : &printer.notation->ops[OP_MULTIPLY],
              left, right);
}

static Printed print_operator(Printer printer, const Expr *expr, const Template *template) {
  bool is_sum = expr->op == OP_ADD || expr->op == OP_SUBTRACT;
  Printer first = printer, rest = printer;
  first.may_break &= is_sum;
  rest.may_break &= expr->op == OP_IS;
  Printed result = expr->count ? print(first, expr->args[0]) : (Printed){};
  if (expr->count < 2)
    return fill(printer, template, result, (Printed){});
  for (size_t k = 1; k < expr->count; k++)
    result = expr->op == OP_MULTIPLY && printer.notation->dotted.pattern
                 ? typeset_product(printer, result, print(rest, expr->args[k]))
                 : fill(printer, template, result, print(rest, expr->args[k]));
  return result;
}

static Printed print(Printer printer, const Expr *expr) {
  const Notation *notation = printer.notation;
  Printer inner = {notation, printer.scratch, false};
  expr = spelled_out(printer.scratch, expr);
  const Template *template = expr->op == OP_HARMONIC && expr->count == 2
                                 ? &notation->harmonic_of_order
                                 : &notation->ops[expr->op];
  if (expr->op == OP_NUMBER)
    return print_digits(inner, expr->text);
  if (expr->op == OP_TEXT)
    return print_string(inner, expr->text);
  if (expr->op == OP_NEGATE)
    return negative(inner, print(inner, expr->args[0]));
  if (expr->op == OP_POWER)
    return print_power(inner, expr);
  if (expr->op == OP_DIVIDE && notation->longest_fraction)
    return typeset_quotient(inner, expr);
  if (template->pattern)
    return print_operator(printer, expr, template);
  return expr->op == OP_BRACKETS ? print(inner, expr->args[0]) : print_call(inner, expr);
}

static char *print_in(const Notation *notation, Arena *arena, const Expr *expr) {
  g_autoptr(Arena) scratch = arena_new();
  return arena_take_string(arena, print((Printer){notation, scratch, true}, expr).text);
}

char *expr_text(Arena *arena, const Expr *expr) {
  return print_in(&language_notation, arena, expr);
}

char *expr_latex(Arena *arena, const Expr *expr) { return print_in(&latex_notation, arena, expr); }

char *expr_sympy(Arena *arena, const Expr *expr) { return print_in(&sympy_notation, arena, expr); }

char *expr_mathml(Arena *arena, const Expr *expr) {
  return arena_format(arena, "<math>%s</math>", print_in(&mathml_notation, arena, expr));
}
