#include "tests/answer/algebra/reading.h"

#include "expr/lower.h"
#include "report/wording.h"

static bool resolve(const Lowering *lowering, const Node *node, const Expr **result) {
  Op op = op_named(node->text);
  if (op != OP_COUNT && op_info(op)->family != FAMILY_SELECTOR)
    return false;
  const Definition *definition = lowering->context;
  while (definition && definition->name && !g_str_equal(definition->name, node->text))
    definition++;
  *result = definition && definition->name
                ? read_formula(lowering->arena, definition->text, definition + 1)
                : expr_symbol(lowering->arena, node->text);
  return true;
}

const Expr *read_formula(Arena *arena, const char *text, const Definition *definitions) {
  g_assert(text);
  Lowering lowering = {.arena = arena,
                       .diagnostics = diagnostics_new(arena, stderr),
                       .resolve = resolve,
                       .context = definitions};
  Nodes nodes = syntax_parse_list(arena, source_new(arena, "formula", text), lowering.diagnostics);
  g_assert(nodes.count == 1);
  const Expr *expr = expr_lower(&lowering, nodes.items[0]);
  g_assert(expr);
  return expr;
}

PrintedDerivation derive_printed(Arena *arena, const Cost *cost, const Cost *marker) {
  Derivation found = derive(arena, cost, marker);
  return (PrintedDerivation){equation_lines(arena, found.equations),
                             prose_plain(arena, prose_formula(found.generating_function)),
                             prose_plain(arena, prose_formula(found.mean)),
                             prose_plain(arena, prose_formula(found.variance)),
                             prose_plain(arena, found.reason),
                             found.conditioned};
}
