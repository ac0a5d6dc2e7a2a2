#include "grammar/reduce.h"

/* Writing out every use could double a rule's length at each level of calls. */
constexpr int CHAIN_LENGTH_LIMIT = 200;

typedef struct {
  Arena *arena;
  Rule *chains; /* by symbol: what it is written out as, where `right` is set */
} ChainRules;

static Rule write_out(const ChainRules *reduction, Rule rule) {
  Rule result = {.left = rule.left, .probability = rule.probability};
  size_t *right = ARENA_NEW(reduction->arena, size_t);
  for (size_t k = 0; k < rule.length; k++) {
    Rule chain = reduction->chains[rule.right[k]];
    if (!chain.right)
      chain = (Rule){.right = &rule.right[k], .length = 1};
    for (size_t at = 0; at < chain.length; at++)
      *ARENA_PUSH(reduction->arena, right, result.length) = chain.right[at];
  }
  result.right = right;
  return result;
}

/* The rule without a name may have been useless, and one that is left must take its place. */
static void unname_last_rules(Arena *scratch, Grammar *grammar) {
  RuleIndex index = grammar_index_left(scratch, grammar);
  for (size_t s = 0; s < grammar->symbol_count; s++) {
    bool all_named = index.first[s] < index.first[s + 1];
    for (size_t k = index.first[s]; k < index.first[s + 1]; k++)
      all_named = all_named && grammar->rules[index.rules[k]].probability;
    if (all_named)
      grammar->rules[index.rules[index.first[s + 1] - 1]].probability = nullptr;
  }
}

const Grammar *grammar_reduce(Arena *arena, const Kirchhoff *kirchhoff) {
  const Grammar *grammar = kirchhoff->grammar;
  if (grammar->scheme)
    return grammar->scheme;
  g_autoptr(Arena) scratch = arena_new();
  ChainRules reduction = {scratch, ARENA_ARRAY(scratch, Rule, grammar->symbol_count)};
  bool *branches = ARENA_ARRAY(scratch, bool, grammar->symbol_count);
  for (size_t k = 0; k < kirchhoff->free_count; k++)
    branches[grammar->rules[kirchhoff->free_rules[k]].left] = true;
  for (size_t k = 0; k < kirchhoff->bound_count; k++) {
    Rule rule = write_out(&reduction, grammar->rules[kirchhoff->bound_rules[k]]);
    if (rule.left != 0 && !branches[rule.left] && rule.length <= CHAIN_LENGTH_LIMIT)
      reduction.chains[rule.left] = rule;
  }

  Grammar *reduced = ARENA_NEW(arena, Grammar);
  *reduced = *grammar;
  reduced->arena = arena;
  reduced->rule_count = 0;
  for (size_t r = 0; r < grammar->rule_count; r++)
    if (kirchhoff->useful[r] && !reduction.chains[grammar->rules[r].left].right)
      grammar_add_rule(reduced, write_out(&reduction, grammar->rules[r]));
  unname_last_rules(scratch, reduced);
  return reduced;
}
