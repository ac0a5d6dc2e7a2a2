#include "grammar/grammar.h"

Grammar *grammar_new(Arena *arena) {
  Grammar *grammar = ARENA_NEW(arena, Grammar);
  grammar->arena = arena;
  return grammar;
}

size_t grammar_add_symbol(Grammar *grammar, const char *name, bool terminal) {
  *ARENA_PUSH(grammar->arena, grammar->symbols, grammar->symbol_count) =
      (Symbol){arena_text(grammar->arena, name), terminal};
  return grammar->symbol_count - 1;
}

size_t grammar_add_rule(Grammar *grammar, Rule rule) {
  rule.right =
      arena_own(grammar->arena, g_memdup2(rule.right, rule.length * sizeof *rule.right), g_free);
  rule.probability = arena_text(grammar->arena, rule.probability);
  *ARENA_PUSH(grammar->arena, grammar->rules, grammar->rule_count) = rule;
  return grammar->rule_count - 1;
}

size_t grammar_add_listing(Grammar *grammar, const char *name, const char *text) {
  *ARENA_PUSH(grammar->arena, grammar->listings, grammar->listing_count) =
      (Listing){.name = arena_text(grammar->arena, name), .text = arena_text(grammar->arena, text)};
  return grammar->listing_count - 1;
}

void grammar_add_mark(Grammar *grammar, Mark mark) {
  mark.text = arena_text(grammar->arena, mark.text);
  *ARENA_PUSH(grammar->arena, grammar->marks, grammar->mark_count) = mark;
}

static RuleIndex index_rules(Arena *arena, const Grammar *grammar, bool by_left) {
  /* A counting sort. Shifted by one, the cursors end up as the first places. */
  size_t *first = ARENA_ARRAY(arena, size_t, grammar->symbol_count + 2), *rules = nullptr;
  for (int pass = 0; pass < 2; pass++) {
    for (size_t r = 0; r < grammar->rule_count; r++) {
      const Rule *rule = &grammar->rules[r];
      for (size_t k = 0; k < (by_left ? 1 : rule->length); k++) {
        size_t symbol = by_left ? rule->left : rule->right[k];
        if (rules)
          rules[first[symbol + 1]++] = r;
        else
          first[symbol + 2]++;
      }
    }
    if (rules)
      break;
    for (size_t s = 0; s < grammar->symbol_count; s++)
      first[s + 2] += first[s + 1];
    rules = ARENA_ARRAY(arena, size_t, first[grammar->symbol_count + 1]);
  }
  return (RuleIndex){first, rules};
}

RuleIndex grammar_index_left(Arena *arena, const Grammar *grammar) {
  return index_rules(arena, grammar, true);
}

RuleIndex grammar_index_right(Arena *arena, const Grammar *grammar) {
  return index_rules(arena, grammar, false);
}

bool grammar_is_encoding(const Grammar *grammar) {
  for (size_t k = 0; k < grammar->mark_count; k++)
    if (grammar->marks[k].selector == OP_RULE)
      return true;
  return false;
}

int64_t rule_weight(const Rule *rule, const int64_t *symbol_weights) {
  int64_t weight = 0;
  for (size_t k = 0; k < rule->length; k++)
    weight += symbol_weights[rule->right[k]];
  return weight;
}
