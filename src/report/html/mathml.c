#include "report/html/mathml.h"

#include "expr/expr.h"
#include "report/html/markup.h"
#include "report/notation.h"

#include <string.h>

typedef enum { BINDS_ANY, BINDS_SUM, BINDS_PRODUCT, BINDS_FRACTION, BINDS_POWER, BINDS_ATOM } Binds;

static void write_node(GString *out, const Node *node, Binds least);

static const Node *child(const Node *node, size_t index) { return node->children.items[index]; }

static bool is_sum(const Node *node) { return is_operator(node, "+") || is_operator(node, "-"); }

/* As in -3*n, where the sign belongs to the first factor. */
static bool starts_with_minus(const Node *node) {
  return is_operator(node, "*") ? starts_with_minus(child(node, 0))
                                : is_operator(node, "-") && node->children.count == 1;
}

static Binds binding_of(const Node *node) {
  if (starts_with_minus(node))
    return BINDS_SUM;
  if (node->kind == NODE_NUMBER && strchr(node->text, 'e'))
    return BINDS_PRODUCT;
  if (node->kind != NODE_OPERATOR)
    return BINDS_ATOM;
  return is_sum(node)             ? BINDS_SUM
         : is_operator(node, "*") ? BINDS_PRODUCT
         : is_operator(node, "/") ? BINDS_FRACTION
         : is_operator(node, "^") ? BINDS_POWER
                                  : BINDS_ANY;
}

static void write_number(GString *out, const char *digits) {
  const char *mark = strchr(digits, 'e');
  if (!mark) {
    markup(out, "<mn>%s</mn>", digits);
    return;
  }
  g_autofree char *mantissa = g_strndup(digits, (size_t)(mark - digits));
  gint64 exponent = g_ascii_strtoll(mark + 1, nullptr, 10);
  markup(out, "<mn>%s</mn><mo>×</mo><msup><mn>10</mn><mn>%s%d</mn></msup>", mantissa,
         exponent < 0 ? "−" : "", (int)ABS(exponent));
}

/* The digits in a name such as p37_2 become its subscript. */
static void write_name(GString *out, const char *name) {
  if (name[0] && g_ascii_isdigit(name[1])) {
    g_autofree char *index = g_strdelimit(g_strdup(name + 1), "_", ',');
    markup(out, "<msub><mi>%c</mi><mn>%s</mn></msub>", name[0], index);
  } else {
    markup(out, "<mi>%s</mi>", g_str_equal(name, "pi") ? "π" : name);
  }
}

static bool has_fraction(Nodes nodes) {
  for (size_t k = 0; k < nodes.count; k++)
    if (is_operator(nodes.items[k], "/") || has_fraction(nodes.items[k]->children))
      return true;
  return false;
}

/* Brackets that may stretch are set loosely, so only those that need to do. */
static void write_list(GString *out, const char *open, Nodes items, const char *close) {
  const char *stretches = has_fraction(items) ? "true" : "false";
  markup(out, "<mrow><mo stretchy=\"%s\">%s</mo>", stretches, open);
  for (size_t k = 0; k < items.count; k++) {
    g_string_append(out, k ? "<mo>,</mo>" : "");
    write_node(out, items.items[k], BINDS_ANY);
  }
  markup(out, "<mo stretchy=\"%s\">%s</mo></mrow>", stretches, close);
}

static void write_call(GString *out, const Node *node) {
  Op op = op_named(node->text);
  if (op == OP_HARMONIC && node->children.count) {
    const char *tag = node->children.count == 2 ? "msubsup" : "msub";
    markup(out, "<%s><mi>H</mi>", tag);
    write_node(out, child(node, 0), BINDS_ANY);
    if (node->children.count == 2)
      write_list(out, "(", (Nodes){node->children.items + 1, 1}, ")");
    markup(out, "</%s>", tag);
  } else if (op == OP_SQRT && node->children.count == 1) {
    g_string_append(out, "<msqrt>");
    write_node(out, child(node, 0), BINDS_ANY);
    g_string_append(out, "</msqrt>");
  } else if (op == OP_FLOOR || op == OP_CEIL) {
    write_list(out, op == OP_CEIL ? "⌈" : "⌊", node->children, op == OP_CEIL ? "⌉" : "⌋");
  } else {
    write_name(out, node->text);
    write_list(out, "(", node->children, ")");
  }
}

static bool starts_with_figure(const Node *node) {
  if (node->kind == NODE_OPERATOR && !is_sum(node))
    return is_operator(node, "/") || starts_with_figure(child(node, 0));
  return node->kind == NODE_NUMBER;
}

static void write_last_operand(GString *out, const Node *node) {
  bool is_minus = is_operator(node, "-");
  markup(out, "<mo form=\"%s\">%s</mo>", node->children.count == 2 ? "infix" : "prefix",
         is_minus                 ? "−"
         : is_operator(node, "%") ? "mod"
                                  : node->text);
  write_node(out, child(node, node->children.count - 1),
             is_sum(node) ? BINDS_PRODUCT : BINDS_FRACTION);
}

static void write_operator(GString *out, const Node *node) {
  bool is_power = is_operator(node, "^");
  if (is_power || is_operator(node, "/")) {
    g_string_append(out, is_power ? "<msup>" : "<mfrac>");
    write_node(out, child(node, 0), is_power ? BINDS_ATOM : BINDS_ANY);
    write_node(out, child(node, 1), BINDS_ANY);
    g_string_append(out, is_power ? "</msup>" : "</mfrac>");
  } else if (is_operator(node, "*")) {
    write_node(out, child(node, 0), starts_with_minus(node) ? BINDS_SUM : BINDS_PRODUCT);
    g_string_append(out, starts_with_figure(child(node, 1)) ? "<mo>·</mo>"
                                                            : "<mspace width=\".17em\"/>");
    write_node(out, child(node, 1), BINDS_PRODUCT);
  } else {
    if (node->children.count == 2)
      write_node(out, child(node, 0), is_sum(node) ? BINDS_SUM : BINDS_PRODUCT);
    write_last_operand(out, node);
  }
}

/* Writes exactly one element, in brackets unless it binds at least so tightly. */
static void write_node(GString *out, const Node *node, Binds least) {
  if (binding_of(node) < least) {
    write_list(out, "(", (Nodes){&node, 1}, ")");
    return;
  }
  bool is_row = node->kind != NODE_NAME && (node->kind != NODE_NUMBER || strchr(node->text, 'e'));
  g_string_append(out, is_row ? "<mrow>" : "");
  if (node->kind == NODE_NUMBER)
    write_number(out, node->text);
  else if (node->kind == NODE_NAME)
    write_name(out, node->text);
  else if (node->kind == NODE_CALL)
    write_call(out, node);
  else if (node->kind == NODE_OPERATOR)
    write_operator(out, node);
  else
    markup(out, "<mtext>%s</mtext>", node->text ? node->text : "");
  g_string_append(out, is_row ? "</mrow>" : "");
}

static void write_terms(GString *out, const Node *node, Binds least) {
  if (!is_sum(node) || node->children.count == 1) {
    write_node(out, node, least);
    return;
  }
  write_terms(out, child(node, 0), BINDS_SUM);
  g_string_append(out, "</math><wbr><math>");
  write_last_operand(out, node);
}

void mathml_write(GString *out, const char *text) {
  g_autoptr(Arena) scratch = arena_new();
  const char *equals = strstr(text, " = ");
  Nodes parsed = {};
  if (strlen(text) <= MATHML_LENGTH_LIMIT)
    parsed = syntax_parse_list(scratch, source_new(scratch, "", equals ? equals + 3 : text),
                               diagnostics_new(scratch, nullptr));
  if (parsed.count != 1) {
    markup(out, "<code>%s</code>", shortened(scratch, text, MATHML_LENGTH_LIMIT));
    return;
  }
  g_string_append(out, "<math>");
  if (equals) {
    write_name(out, arena_format(scratch, "%.*s", (int)(equals - text), text));
    g_string_append(out, "<mo>=</mo>");
  }
  write_terms(out, parsed.items[0], BINDS_ANY);
  g_string_append(out, "</math>");
}
