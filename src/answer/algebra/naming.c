#include "answer/algebra/naming.h"

#include "expr/print.h"

/* Each trial walks the whole grammar, so their number shrinks as it grows. */
constexpr int NAMING_WORK_LIMIT = 4 * 1000 * 1000;

typedef enum { PATTERN_LINE, PATTERN_TAKEN, PATTERN_NOT_TAKEN, PATTERN_COUNT } CountPattern;

static const Expr *selector_at(Arena *arena, const Grammar *grammar, Op op, const Mark *mark) {
  const Expr *args[2] = {nullptr, expr_integer(arena, (int64_t)mark->line)};
  if (mark->listing == 0)
    return expr_apply(arena, op, NO_SPAN, args + 1, 1);
  args[0] = expr_leaf(arena, OP_TEXT, KIND_TEXT, NO_SPAN, grammar->listings[mark->listing].name);
  return expr_apply(arena, op, NO_SPAN, args, 2);
}

static const Expr *count_at(Arena *arena, const Grammar *grammar, CountPattern pattern,
                            const Mark *mark) {
  const Expr *count = selector_at(arena, grammar, mark->selector, mark);
  if (pattern != PATTERN_NOT_TAKEN)
    return count;
  return expr_combine(arena, OP_SUBTRACT, selector_at(arena, grammar, OP_LINE, mark), count);
}

const char *name_count(Arena *arena, const Kirchhoff *kirchhoff, CountTest *test,
                       const void *context, size_t rule) {
  const Grammar *grammar = kirchhoff->grammar;
  for (CountPattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
    size_t trials = NAMING_WORK_LIMIT / (grammar->rule_count + grammar->mark_count);
    for (size_t m = 0; m < grammar->mark_count && trials > 0; m++) {
      const Mark *mark = &grammar->marks[m];
      if (mark->line == 0 || mark->selector != (pattern == PATTERN_LINE ? OP_LINE : OP_TAKEN))
        continue;
      trials--;
      g_autoptr(Arena) scratch = arena_new();
      const Expr *count = count_at(scratch, grammar, pattern, mark);
      const Cost *cost =
          cost_bind(scratch, kirchhoff, "", count, diagnostics_new(scratch, nullptr));
      if (cost && test(cost_form(scratch, cost, 0), context))
        return expr_text(arena, count);
    }
  }
  const char *probability = grammar->rules[rule].probability;
  if (probability)
    return arena_format(arena, "the count of the rule with probability %s", probability);
  return arena_format(arena, "the count of a rule for %s",
                      grammar->symbols[grammar->rules[rule].left].name);
}

static bool is_same_form(Form count, const void *context) {
  const Form *wanted = context;
  for (size_t k = 0; k <= count.count; k++)
    if (!mpq_equal(count.weights + k, wanted->weights + k))
      return false;
  return true;
}

const char *name_rule_count(Arena *arena, const Kirchhoff *kirchhoff, size_t rule) {
  Form wanted = kirchhoff_rule_form(arena, kirchhoff, rule);
  return name_count(arena, kirchhoff, is_same_form, &wanted, rule);
}
