#include "tests/support/sample_grammars.h"

#include "expr/lower.h"

#define STEP(time) {time, 0, false}
#define BRANCH(target) {1, target, false}
#define JUMP(target) {1, target, true}

const Kirchhoff *sample_grammar(Arena *arena, const SampleLine *lines, size_t count) {
  Grammar *grammar = grammar_new(arena);
  for (size_t line = 1; line <= count + 1; line++)
    grammar_add_symbol(grammar, arena_format(arena, "L%zu", line), false);
  for (size_t line = 1; line <= count; line++) {
    SampleLine code = lines[line - 1];
    size_t letter = grammar_add_symbol(grammar, arena_format(arena, "l%zu", line), true);
    grammar_add_mark(
        grammar,
        (Mark){.selector = OP_TIME, .terminal = letter, .line = line, .weight = code.time});
    grammar_add_mark(
        grammar,
        (Mark){.selector = OP_INSTRUCTIONS, .terminal = letter, .line = line, .weight = 1});
    grammar_add_mark(grammar,
                     (Mark){.selector = OP_LINE, .terminal = letter, .line = line, .weight = 1});
    const char *name = code.target ? arena_format(arena, "p%zu", line) : nullptr;
    if (!code.always)
      grammar_add_rule(grammar, (Rule){.left = line - 1,
                                       .right = (size_t[]){letter, line},
                                       .length = 2,
                                       .probability = name});
    if (code.target) {
      size_t taken = grammar_add_symbol(grammar, nullptr, true);
      grammar_add_mark(grammar,
                       (Mark){.selector = OP_TAKEN, .terminal = taken, .line = line, .weight = 1});
      grammar_add_rule(grammar, (Rule){.left = line - 1,
                                       .right = (size_t[]){letter, taken, code.target - 1},
                                       .length = 3});
    }
  }
  grammar_add_rule(grammar, (Rule){.left = count});
  return kirchhoff_new(arena, grammar);
}

const Kirchhoff *sample_insertion(Arena *arena) {
  static const SampleLine lines[] = {STEP(1), STEP(2), STEP(1),   STEP(2), BRANCH(10), STEP(2),
                                     STEP(2), STEP(1), BRANCH(4), STEP(2), STEP(1),    BRANCH(2)};
  return sample_grammar(arena, lines, G_N_ELEMENTS(lines));
}

const Kirchhoff *sample_bubble(Arena *arena) {
  static const SampleLine lines[] = {STEP(1), STEP(2),    STEP(1),   STEP(1),  JUMP(14), STEP(2),
                                     STEP(2), BRANCH(13), STEP(2),   STEP(2),  STEP(2),  STEP(1),
                                     STEP(1), STEP(1),    BRANCH(6), BRANCH(2)};
  return sample_grammar(arena, lines, G_N_ELEMENTS(lines));
}

const Kirchhoff *sample_heapsort(Arena *arena) {
  static const SampleLine lines[] = {
      STEP(1), STEP(1), STEP(1),    STEP(2), STEP(1),   STEP(1),    STEP(1), JUMP(18),
      STEP(2), STEP(2), BRANCH(15), STEP(1), STEP(1),   STEP(2),    STEP(2), BRANCH(23),
      STEP(2), STEP(1), STEP(1),    STEP(1), BRANCH(9), BRANCH(14), STEP(2), BRANCH(3),
      STEP(2), STEP(2), STEP(2),    STEP(1), BRANCH(5), STEP(2)};
  return sample_grammar(arena, lines, G_N_ELEMENTS(lines));
}

const Cost *sample_cost(Arena *arena, const Kirchhoff *kirchhoff, const char *text) {
  const Expr *expr = expr_parse(arena, text);
  g_assert(expr);
  const Cost *cost = cost_bind(arena, kirchhoff, "sample", expr, diagnostics_new(arena, stderr));
  g_assert(cost);
  return cost;
}
