#include "expr/notation.h"

#include <string.h>

static void write_as_it_is(GString *out, const char *name) { g_string_append(out, name); }

/* With nothing in it that another tool would act on. */
static char *identifier(const char *name) {
  return g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

/* What follows the letter in p12 or F_yy. It is empty for a lone letter, and null for a word. */
static const char *subscript_of(const char *name) {
  if (!g_ascii_isalpha(*name))
    return nullptr;
  bool is_named = name[1] == '_' && name[2];
  const char *rest = name + 1 + is_named;
  return rest[strspn(rest, is_named ? G_CSET_a_2_z : G_CSET_DIGITS)] ? nullptr : rest;
}

static void write_latex_name(GString *out, const char *name) {
  const char *subscript = subscript_of(name);
  if (subscript) {
    g_string_append_printf(out, *subscript ? "%c_{%s}" : "%c%s", *name, subscript);
    return;
  }
  g_autofree char *word = identifier(name);
  g_autoptr(GString) escaped = g_string_new(word);
  g_string_replace(escaped, "_", "\\_", 0);
  g_string_append_printf(out, "\\textit{%s}", escaped->str);
}

/* Left bare, names such as S, N, gamma and lambda would mean something else to SymPy. */
static void write_sympy_name(GString *out, const char *name) {
  g_autofree char *word = identifier(name);
  bool is_safe = g_ascii_islower(*name) && subscript_of(name) == name + 1;
  g_string_append_printf(out, is_safe ? "%s" : "Symbol('%s')", word);
}

static void write_mathml_name(GString *out, const char *name) {
  g_autofree char *word = identifier(name);
  /* The digits in p37_2 are a subscript too. */
  const char *subscript =
      *word && g_ascii_isdigit(word[1]) ? g_strdelimit(word + 1, "_", ',') : subscript_of(name);
  if (subscript && *subscript)
    g_string_append_printf(out, "<msub><mi>%c</mi><mi mathvariant=\"normal\">%s</mi></msub>", *word,
                           subscript);
  else
    g_string_append_printf(out, "<mi>%s</mi>", word);
}

// clang-format off
#define INFIX(pattern, own, left, right) \
  {pattern, PRECEDENCE_##own, {PRECEDENCE_##left, PRECEDENCE_##right}}
#define ATOM(pattern) INFIX(pattern, ATOM, ANY, ANY)
#define STATEMENT(pattern) INFIX(pattern, ANY, ANY, ANY)

#define RELATION(sign) INFIX("$1 " sign " $2", RELATION, SUM, SUM)
const Notation language_notation = {
    .ops = {
        [OP_RANGE] = ATOM("$1..$2"),
        [OP_NEGATE] = INFIX("-$1", SIGN, POWER, ANY),
        [OP_ADD] = INFIX("$1 + $2", SUM, SUM, PRODUCT),
        [OP_SUBTRACT] = INFIX("$1 - $2", SUM, SUM, PRODUCT),
        [OP_MULTIPLY] = INFIX("$1*$2", PRODUCT, PRODUCT, SIGN),
        [OP_DIVIDE] = INFIX("$1/$2", PRODUCT, PRODUCT, SIGN),
        [OP_MODULO] = INFIX("$1 % $2", PRODUCT, PRODUCT, SIGN),
        [OP_POWER] = INFIX("$1^$2", POWER, ATOM, ATOM),
        [OP_EQUAL] = RELATION("=="), [OP_UNEQUAL] = RELATION("!="),
        [OP_LESS] = RELATION("<"), [OP_AT_MOST] = RELATION("<="),
        [OP_GREATER] = RELATION(">"), [OP_AT_LEAST] = RELATION(">="),
        [OP_BRACKETS] = ATOM("($1)"),
        [OP_ORDER] = ATOM("O($1)"),
        [OP_IS] = STATEMENT("$1 = $2"), [OP_IS_AT_LEAST] = STATEMENT("$1 >= $2"),
    },
    .brackets = ATOM("($1)"), .call = ATOM("$1($2)"), .arguments = STATEMENT("$1, $2"),
    .digits = "$1", .write_name = write_as_it_is,
};

#define PIECEWISE(test) ATOM("Piecewise((1, " test "($1, $2)), (0, True))")
const Notation sympy_notation = {
    .ops = {
        [OP_PI] = ATOM("pi"),
        [OP_NEGATE] = INFIX("-$1", SIGN, POWER, ANY),
        [OP_ADD] = INFIX("$1 + $2", SUM, SUM, SUM),
        [OP_SUBTRACT] = INFIX("$1 - $2", SUM, SUM, PRODUCT),
        [OP_MULTIPLY] = INFIX("$1*$2", PRODUCT, PRODUCT, SIGN),
        [OP_DIVIDE] = INFIX("$1/$2", PRODUCT, PRODUCT, SIGN),
        [OP_MODULO] = ATOM("Mod($1, $2)"),
        [OP_POWER] = INFIX("$1**$2", POWER, ATOM, ATOM),
        [OP_EQUAL] = PIECEWISE("Eq"), [OP_UNEQUAL] = PIECEWISE("Ne"),
        [OP_LESS] = PIECEWISE("Lt"), [OP_AT_MOST] = PIECEWISE("Le"),
        [OP_GREATER] = PIECEWISE("Gt"), [OP_AT_LEAST] = PIECEWISE("Ge"),
        [OP_LN] = ATOM("log($1)"), [OP_LG] = ATOM("log($1, 2)"),
        [OP_SQRT] = ATOM("sqrt($1)"), [OP_EXP] = ATOM("exp($1)"),
        [OP_SIN] = ATOM("sin($1)"), [OP_COS] = ATOM("cos($1)"),
        [OP_FLOOR] = ATOM("floor($1)"), [OP_CEIL] = ATOM("ceiling($1)"),
        /* Halves go away from zero, where Python's go to the even neighbour. */
        [OP_ROUND] = ATOM("(sign($1)*floor(Abs($1) + 1/2))"),
        [OP_ABS] = ATOM("Abs($1)"),
        [OP_MIN] = ATOM("Min($1, $2)"), [OP_MAX] = ATOM("Max($1, $2)"),
        [OP_HARMONIC] = ATOM("harmonic($1)"),
        [OP_ORDER] = ATOM("O($1, (n, oo))"),
        [OP_IS] = ATOM("Eq($1, $2)"), [OP_IS_AT_LEAST] = ATOM("Ge($1, $2)"),
    },
    .harmonic_of_order = ATOM("harmonic($1, $2)"),
    .brackets = ATOM("($1)"), .call = ATOM("$1($2)"), .arguments = STATEMENT("$1, $2"),
    .digits = "$1", .write_name = write_sympy_name,
};

#define IVERSON(sign) ATOM("$<[$1 " sign " $2$>]")
const Notation latex_notation = {
    .ops = {
        [OP_PI] = ATOM("\\pi"),
        [OP_NEGATE] = INFIX("-$1", SIGN, SIGN, ANY),
        [OP_ADD] = INFIX("$1 + $2", SUM, SUM, SUM),
        [OP_SUBTRACT] = INFIX("$1 - $2", SUM, SUM, PRODUCT),
        [OP_MULTIPLY] = INFIX("$1\\,$2", PRODUCT, PRODUCT, PRODUCT),
        [OP_DIVIDE] = INFIX("\\frac{$1}{$2}", POWER, ANY, ANY),
        [OP_MODULO] = INFIX("$<($1 \\bmod $2$>)", ATOM, POWER, POWER),
        [OP_POWER] = INFIX("{$1}^{$2}", POWER, ATOM, ANY),
        [OP_EQUAL] = IVERSON("="), [OP_UNEQUAL] = IVERSON("\\ne"),
        [OP_LESS] = IVERSON("<"), [OP_AT_MOST] = IVERSON("\\le"),
        [OP_GREATER] = IVERSON(">"), [OP_AT_LEAST] = IVERSON("\\ge"),
        [OP_LN] = ATOM("\\ln$<($1$>)"), [OP_LG] = ATOM("\\log_2$<($1$>)"),
        [OP_SQRT] = ATOM("\\sqrt{$1}"), [OP_EXP] = ATOM("\\exp$<($1$>)"),
        [OP_SIN] = ATOM("\\sin$<($1$>)"), [OP_COS] = ATOM("\\cos$<($1$>)"),
        [OP_FLOOR] = ATOM("\\left\\lfloor $1\\right\\rfloor"),
        [OP_CEIL] = ATOM("\\left\\lceil $1\\right\\rceil"),
        [OP_ROUND] = ATOM("\\mathrm{round}$<($1$>)"),
        [OP_ABS] = ATOM("\\left|$1\\right|"),
        [OP_MIN] = ATOM("\\min$<($1, $2$>)"), [OP_MAX] = ATOM("\\max$<($1, $2$>)"),
        [OP_HARMONIC] = ATOM("H_{$1}"),
        [OP_ORDER] = ATOM("O$<($1$>)"),
        [OP_IS] = STATEMENT("$1 = $2"), [OP_IS_AT_LEAST] = STATEMENT("$1 \\ge $2"),
    },
    .harmonic_of_order = ATOM("H_{$1}^{($2)}"),
    .brackets = ATOM("$<($1$>)"), .call = ATOM("$1$<($2$>)"), .arguments = STATEMENT("$1, $2"),
    .digits = "$1", .write_name = write_latex_name,
    .dotted = INFIX("$1 \\cdot $2", PRODUCT, PRODUCT, PRODUCT),
    .slashed = INFIX("$1/$2", SUM, PRODUCT, ATOM), .longest_fraction = 200,
    .scientific = INFIX("$1 \\cdot 10^{$2}", PRODUCT, ANY, ANY),
    .before_bracket = {{"", "\\left"}, {"", "\\right"}},
};

#define SIGN(sign) "<mo form=\"infix\">" sign "</mo>"
#define ROW(inside) "<mrow>" inside "</mrow>"
#define FENCED(open, inside, close) ROW("$<" open "</mo>" inside "$>" close "</mo>")
#define BRACKETED(sign) ATOM(FENCED("[", "$1" SIGN(sign) "$2", "]"))
/* Brackets that may stretch are set loosely, so only those that need to do. */
#define STRETCHY {"<mo stretchy=\"false\">", "<mo stretchy=\"true\">"}
const Notation mathml_notation = {
    .ops = {
        [OP_PI] = ATOM("<mi>π</mi>"),
        [OP_NEGATE] = INFIX("<mo form=\"prefix\">−</mo>$1", SIGN, PRODUCT, ANY),
        [OP_ADD] = INFIX("$1$/" SIGN("+") "$2", SUM, SUM, SUM),
        [OP_SUBTRACT] = INFIX("$1$/" SIGN("−") "$2", SUM, SUM, PRODUCT),
        [OP_MULTIPLY] = INFIX("$1<mspace width=\".17em\"/>$2", PRODUCT, PRODUCT, PRODUCT),
        [OP_DIVIDE] = INFIX("<mfrac>" ROW("$1") ROW("$2") "</mfrac>", POWER, ANY, ANY),
        [OP_MODULO] = INFIX(FENCED("(", "$1" SIGN("mod") "$2", ")"), ATOM, POWER, POWER),
        [OP_POWER] = INFIX("<msup>" ROW("$1") ROW("$2") "</msup>", POWER, ATOM, ANY),
        [OP_EQUAL] = BRACKETED("="), [OP_UNEQUAL] = BRACKETED("≠"),
        [OP_LESS] = BRACKETED("&lt;"), [OP_AT_MOST] = BRACKETED("≤"),
        [OP_GREATER] = BRACKETED("&gt;"), [OP_AT_LEAST] = BRACKETED("≥"),
        [OP_SQRT] = ATOM("<msqrt>$1</msqrt>"),
        [OP_FLOOR] = ATOM(FENCED("⌊", "$1", "⌋")), [OP_CEIL] = ATOM(FENCED("⌈", "$1", "⌉")),
        [OP_HARMONIC] = ATOM("<msub><mi>H</mi>" ROW("$1") "</msub>"),
        [OP_ORDER] = ATOM("<mi>O</mi>" FENCED("(", "$1", ")")),
        [OP_IS] = STATEMENT("$1" SIGN("=") "$2"), [OP_IS_AT_LEAST] = STATEMENT("$1" SIGN("≥") "$2"),
    },
    .harmonic_of_order = ATOM("<msubsup><mi>H</mi>" ROW("$1") FENCED("(", "$2", ")") "</msubsup>"),
    .brackets = ATOM(FENCED("(", "$1", ")")), .call = ATOM("$1" FENCED("(", "$2", ")")),
    .arguments = STATEMENT("$1<mo>,</mo>$2"),
    .digits = "<mn>$1</mn>", .write_name = write_mathml_name,
    .dotted = INFIX("$1" SIGN("·") "$2", PRODUCT, PRODUCT, PRODUCT),
    .longest_fraction = SIZE_MAX,
    .scientific = INFIX("$1" SIGN("×") "<msup><mn>10</mn>" ROW("$2") "</msup>", PRODUCT, ANY, ANY),
    .before_bracket = {STRETCHY, STRETCHY},
    .line_break = "</math><wbr><math>",
};
// clang-format on
