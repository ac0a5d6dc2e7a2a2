#include "grammar/print.h"

#include "expr/print.h"

#include <string.h>

static const char *right_side(Arena *arena, const Grammar *grammar, const Rule *rule,
                              bool only_terminals) {
  GString *out = g_string_new(nullptr);
  for (size_t k = 0; k < rule->length; k++) {
    Symbol symbol = grammar->symbols[rule->right[k]];
    if (symbol.name && (symbol.terminal || !only_terminals))
      g_string_append_printf(out, "%s%s", out->len ? " " : "", symbol.name);
    if (rule->steps && !symbol.terminal && !only_terminals)
      g_string_append(out, rule->steps[k] ? "[i+1]" : "[i]");
  }
  if (!out->len && !only_terminals)
    g_string_append(out, "\"\"");
  return arena_take_string(arena, out);
}

static const char *left_side(Arena *arena, const Grammar *grammar, const Rule *rule) {
  return arena_format(arena, "%s%s", grammar->symbols[rule->left].name, rule->steps ? "[i]" : "");
}

char *grammar_rule_text(Arena *arena, const Grammar *grammar, const Rule *rule) {
  return arena_format(arena, "%s -> %s", left_side(arena, grammar, rule),
                      right_side(arena, grammar, rule, false));
}

/* As in "1 - p5: ", or nothing if the rule is the only one for its left side. */
static const char *probability_label(Arena *arena, const Grammar *grammar, RuleIndex index,
                                     const Rule *rule) {
  size_t first = index.first[rule->left], end = index.first[rule->left + 1];
  if (end - first == 1)
    return "";
  if (rule->given)
    return arena_format(arena, "%s: ", expr_text(arena, rule->given));
  GString *out = g_string_new(rule->probability ? rule->probability : "1");
  for (size_t k = first; k < end && !rule->probability; k++)
    if (grammar->rules[index.rules[k]].probability)
      g_string_append_printf(out, " - %s", grammar->rules[index.rules[k]].probability);
  return arena_take_string(arena, g_string_append(out, ": "));
}

char *grammar_text(Arena *arena, const Grammar *grammar) {
  GString *out = g_string_new(nullptr);
  g_autoptr(Arena) scratch = arena_new();
  RuleIndex index = grammar_index_left(scratch, grammar);
  for (size_t s = 0; s < grammar->symbol_count; s++)
    for (size_t k = index.first[s]; k < index.first[s + 1]; k++) {
      const Rule *rule = &grammar->rules[index.rules[k]];
      const char *left = left_side(scratch, grammar, rule);
      if (k == index.first[s])
        g_string_append_printf(out, "%s -> ", left);
      else
        g_string_append_printf(out, "%*s  | ", (int)strlen(left), "");
      g_string_append_printf(out, "%s%s\n", probability_label(scratch, grammar, index, rule),
                             right_side(scratch, grammar, rule, false));
    }
  return arena_take_string(arena, out);
}

static const char *dot_string(Arena *arena, const char *text) {
  GString *out = g_string_new(text);
  g_string_replace(out, "\\", "\\\\", 0);
  g_string_replace(out, "\"", "\\\"", 0);
  g_string_replace(out, "&", "&amp;", 0);
  return arena_format(arena, "\"%s\"", arena_take_string(arena, out));
}

static void print_edges(FILE *out, const Grammar *grammar, const Rule *rule, const char *label) {
  size_t edges = 0;
  for (size_t k = 0; k < rule->length; k++)
    if (!grammar->symbols[rule->right[k]].terminal)
      fprintf(out, "  s%zu -> s%zu [label=%s];\n", rule->left, rule->right[k],
              edges++ ? "\"then\", style=dashed" : label);
  if (edges == 0)
    fprintf(out, "  s%zu -> end [label=%s];\n", rule->left, label);
}

void grammar_print_dot(FILE *out, const Grammar *grammar, const char *title) {
  g_autoptr(Arena) scratch = arena_new();
  RuleIndex index = grammar_index_left(scratch, grammar);
  fprintf(out, "digraph %s {\n  end [shape=doublecircle];\n", dot_string(scratch, title));
  for (size_t s = 0; s < grammar->symbol_count; s++)
    if (index.first[s] < index.first[s + 1])
      fprintf(out, "  s%zu [label=%s];\n", s, dot_string(scratch, grammar->symbols[s].name));
  for (size_t r = 0; r < grammar->rule_count; r++) {
    const Rule *rule = &grammar->rules[r];
    const char *label =
        arena_format(scratch, "%s%s", probability_label(scratch, grammar, index, rule),
                     right_side(scratch, grammar, rule, true));
    print_edges(out, grammar, rule, dot_string(scratch, label));
  }
  fputs("}\n", out);
}
