/* It starts from a formula's text, so an export has the digits that the report shows, and the
 * derivation's formulas in named probabilities need no second path. */
#include "report/notation.h"

#include "report/table.h"

#include <string.h>

typedef enum { NOTATION_LATEX, NOTATION_SYMPY, NOTATION_COUNT } Notation;

/* How tightly a piece of text binds. */
typedef enum { BINDS_ANY, BINDS_SUM, BINDS_PRODUCT, BINDS_SIGN, BINDS_POWER, BINDS_ATOM } Binding;

typedef struct {
  const char *text; /* null if there is no translation */
  Binding binding;
} Piece;

/* In `pattern`, $1 and $2 are the operands, bracketed unless they bind as tightly as `needs`. */
typedef struct {
  const char *pattern;
  Binding binding, needs[2];
} Template;

typedef struct {
  const char *name;
  size_t operands;
  Template in[NOTATION_COUNT];
} Translation;

// clang-format off
#define ATOM(pattern) {pattern, BINDS_ATOM, {BINDS_ANY, BINDS_ANY}}
#define RELATION(name, latex, sympy) \
  {name, 2, {ATOM("<[$1 " latex " $2>]"), ATOM("Piecewise((1, " sympy "($1, $2)), (0, True))")}}
#define INFIX(pattern, binding, left, right) {pattern, BINDS_##binding, {BINDS_##left, BINDS_##right}}

/* In LaTeX, <( and >) are brackets that grow with what they hold. */
static const Translation translations[] = {
    {"+", 2, {INFIX("$1 + $2", SUM, SUM, SUM), INFIX("$1 + $2", SUM, SUM, SUM)}},
    {"-", 2, {INFIX("$1 - $2", SUM, SUM, PRODUCT), INFIX("$1 - $2", SUM, SUM, PRODUCT)}},
    {"-", 1, {INFIX("-$1", SIGN, SIGN, ANY), INFIX("-$1", SIGN, POWER, ANY)}},
    {"*", 2, {INFIX("$1\\,$2", PRODUCT, PRODUCT, PRODUCT), INFIX("$1*$2", PRODUCT, PRODUCT, SIGN)}},
    {"/", 2, {INFIX("\\frac{$1}{$2}", POWER, ANY, ANY), INFIX("$1/$2", PRODUCT, PRODUCT, SIGN)}},
    {"^", 2, {INFIX("{$1}^{$2}", POWER, ATOM, ANY), INFIX("$1**$2", POWER, ATOM, ATOM)}},
    {"%", 2, {INFIX("<($1 \\bmod $2>)", ATOM, POWER, POWER), ATOM("Mod($1, $2)")}},
    RELATION("==", "=", "Eq"),
    RELATION("!=", "\\ne", "Ne"),
    RELATION("<", "<", "Lt"),
    RELATION("<=", "\\le", "Le"),
    RELATION(">", ">", "Gt"),
    RELATION(">=", "\\ge", "Ge"),
    {"pi", 0, {ATOM("\\pi"), ATOM("pi")}},
    {"ln", 1, {ATOM("\\ln<($1>)"), ATOM("log($1)")}},
    {"lg", 1, {ATOM("\\log_2<($1>)"), ATOM("log($1, 2)")}},
    {"sqrt", 1, {ATOM("\\sqrt{$1}"), ATOM("sqrt($1)")}},
    {"exp", 1, {ATOM("\\exp<($1>)"), ATOM("exp($1)")}},
    {"sin", 1, {ATOM("\\sin<($1>)"), ATOM("sin($1)")}},
    {"cos", 1, {ATOM("\\cos<($1>)"), ATOM("cos($1)")}},
    {"floor", 1, {ATOM("\\left\\lfloor $1\\right\\rfloor"), ATOM("floor($1)")}},
    {"ceil", 1, {ATOM("\\left\\lceil $1\\right\\rceil"), ATOM("ceiling($1)")}},
    /* Halves go away from zero, where Python's go to the even neighbour. */
    {"round", 1, {ATOM("\\mathrm{round}<($1>)"), ATOM("(sign($1)*floor(Abs($1) + 1/2))")}},
    {"abs", 1, {ATOM("\\left|$1\\right|"), ATOM("Abs($1)")}},
    {"min", 2, {ATOM("\\min<($1, $2>)"), ATOM("Min($1, $2)")}},
    {"max", 2, {ATOM("\\max<($1, $2>)"), ATOM("Max($1, $2)")}},
    {"H", 1, {ATOM("H_{$1}"), ATOM("harmonic($1)")}},
    {"H", 2, {ATOM("H_{$1}^{($2)}"), ATOM("harmonic($1, $2)")}},
    {"O", 1, {ATOM("O<($1>)"), ATOM("O($1, (n, oo))")}},
};
// clang-format on

static const Template scaled = INFIX("$1 \\cdot $2", PRODUCT, PRODUCT, PRODUCT);

/* TeX cannot break a fraction over lines, so a longer one is written with a slash. */
constexpr int LONGEST_FRACTION = 200;
static const Template slashed = INFIX("$1/$2", SUM, PRODUCT, ATOM);

static bool is_tall(const char *text) { return strstr(text, "\\frac") != nullptr; }

static const char *bracketed(Arena *arena, Piece piece, Binding needed) {
  if (piece.binding >= needed)
    return piece.text;
  return arena_format(arena, is_tall(piece.text) ? "\\left(%s\\right)" : "(%s)", piece.text);
}

static Piece fill(Arena *arena, const Template *template, const Piece *operands, size_t count) {
  bool tall = false;
  for (size_t k = 0; k < count; k++)
    tall |= is_tall(operands[k].text);
  GString *out = g_string_new(nullptr);
  for (const char *at = template->pattern; *at; at++) {
    if (*at == '$') {
      size_t index = (size_t)(*++at - '1');
      g_string_append(out, bracketed(arena, operands[index], template->needs[index]));
    } else if ((*at == '<' || *at == '>') && at[1] != ' ') {
      g_string_append(out, !tall ? "" : *at == '<' ? "\\left" : "\\right");
    } else {
      g_string_append_c(out, *at);
    }
  }
  return (Piece){arena_take_string(arena, out), template->binding};
}

static Piece translate_number(Arena *arena, const char *digits, Notation notation) {
  const char *exponent = strpbrk(digits, "eE");
  if (notation == NOTATION_SYMPY || !exponent)
    return (Piece){digits, BINDS_ATOM};
  return (Piece){arena_format(arena, "%.*s \\cdot 10^{%" G_GINT64_FORMAT "}",
                              (int)(exponent - digits), digits,
                              g_ascii_strtoll(exponent + 1, nullptr, 10)),
                 BINDS_PRODUCT};
}

/* A name has only letters, digits and underscores. */
static const char *translate_name(Arena *arena, const char *name, Notation notation) {
  bool is_letter = *name != '_' && name[1 + strspn(name + 1, "0123456789")] == '\0';
  /* Left bare, names such as S, N, gamma and lambda would mean something else to SymPy. */
  if (notation == NOTATION_SYMPY)
    return is_letter && g_ascii_islower(*name) ? name : arena_format(arena, "Symbol('%s')", name);
  if (!is_letter)
    return arena_format(arena, "\\textit{%s}", notation_latex_text(arena, name));
  return name[1] ? arena_format(arena, "%c_{%s}", *name, name + 1) : name;
}

static const Template *template_of(const Node *node, Notation notation) {
  for (size_t k = 0; node->kind != NODE_TEXT && k < G_N_ELEMENTS(translations); k++)
    if (g_strcmp0(translations[k].name, node->text) == 0 &&
        translations[k].operands == node->children.count)
      return &translations[k].in[notation];
  return nullptr;
}

bool is_operator(const Node *node, const char *name) {
  return node->kind == NODE_OPERATOR && g_str_equal(node->text, name);
}

/* What a typesetter would do otherwise than the template. */
static Piece typeset(Arena *arena, const Node *node, const Template *template, Piece *operands) {
  const char *sign = "";
  if (is_operator(node, "/") &&
      MAX(strlen(operands[0].text), strlen(operands[1].text)) > LONGEST_FRACTION) {
    template = &slashed;
  } else if (is_operator(node, "/") && is_operator(node->children.items[0], "-") &&
             node->children.items[0]->children.count == 1) {
    operands[0].text++;
    sign = "-";
  }
  /* Side by side, 2*3 would read as 23, and 2*(1/3) as a mixed number. */
  if (is_operator(node, "*") && operands[1].binding >= BINDS_PRODUCT) {
    const char *right = operands[1].text + strspn(operands[1].text, "{");
    if (*right == '-')
      operands[1].binding = BINDS_ANY;
    else if (g_ascii_isdigit(*right) || g_str_has_prefix(right, "\\frac"))
      template = &scaled;
  }
  Piece piece = fill(arena, template, operands, node->children.count);
  return *sign ? (Piece){arena_format(arena, "-%s", piece.text), BINDS_SIGN} : piece;
}

static Piece translate(Arena *arena, const Node *node, Notation notation) {
  const Template *template = template_of(node, notation);
  if (node->kind == NODE_NUMBER)
    return translate_number(arena, node->text, notation);
  if (!template)
    return (Piece){node->kind == NODE_NAME ? translate_name(arena, node->text, notation) : nullptr,
                   BINDS_ATOM};
  Piece operands[2] = {{"", BINDS_ATOM}, {"", BINDS_ATOM}};
  for (size_t k = 0; k < node->children.count; k++) {
    operands[k] = translate(arena, node->children.items[k], notation);
    if (!operands[k].text)
      return operands[k];
  }
  return notation == NOTATION_LATEX ? typeset(arena, node, template, operands)
                                    : fill(arena, template, operands, node->children.count);
}

static const char *translate_text(Arena *arena, const char *formula, Notation notation) {
  if (!formula)
    return nullptr;
  g_autoptr(Arena) scratch = arena_new();
  Nodes nodes = syntax_parse_list(scratch, source_new(scratch, "formula", formula),
                                  diagnostics_new(scratch, nullptr));
  const char *text = nodes.count == 1 ? translate(scratch, nodes.items[0], notation).text : nullptr;
  return text ? arena_text(arena, text) : nullptr;
}

const char *notation_latex(Arena *arena, const char *formula) {
  return translate_text(arena, formula, NOTATION_LATEX);
}

const char *notation_sympy(Arena *arena, const char *formula) {
  return translate_text(arena, formula, NOTATION_SYMPY);
}

const char *notation_latex_text(Arena *arena, const char *text) {
  GString *out = g_string_new(nullptr);
  for (const char *at = printable(arena, text); *at; at++) {
    /* Only the typewriter font has all of ASCII in every encoding. */
    if (strchr("\\{}^~<>|\"`", *at))
      g_string_append_printf(out, "\\texttt{\\symbol{%d}}", *at);
    else if (strchr("#$%&_", *at))
      g_string_append_printf(out, "\\%c", *at);
    else if (strchr("-',", *at) && at[1] == *at)
      g_string_append_printf(out, "%c{}", *at);
    else
      g_string_append_c(out, *at);
  }
  return arena_take_string(arena, out);
}
