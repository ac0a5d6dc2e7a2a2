#include "front/words/dotted.h"

#include "grammar/kirchhoff.h"

constexpr uint64_t ENDLESS = UINT64_C(1) << 62;

bool letter_set_join(LetterSet *set, const LetterSet *other) {
  uint64_t added = 0;
  for (size_t k = 0; k < G_N_ELEMENTS(set->bits); k++) {
    added |= other->bits[k] & ~set->bits[k];
    set->bits[k] |= other->bits[k];
  }
  return added != 0;
}

/* A grammar's nonterminals come first among its symbols, so they keep their numbers. */
static void add_rule(Arena *arena, Dotted *dotted, const Rule *rule, size_t number) {
  const Encoding *encoding = dotted->encoding;
  Nonterminal *left = &dotted->nonterminals[rule->left];
  size_t start = dotted->dot_count;
  *ARENA_PUSH(arena, left->starts, left->start_count) = (uint32_t)start;
  for (size_t k = 0; k <= rule->length; k++) {
    Dot dot = {.kind = AT_END,
               .rule = (uint32_t)number,
               .left = (uint32_t)rule->left,
               .is_first = dotted->dot_count == start};
    if (k < rule->length) {
      size_t symbol = rule->right[k];
      bool is_terminal = encoding->grammar->symbols[symbol].terminal;
      if (is_terminal && !encoding->letters[symbol])
        continue;
      dot.kind = is_terminal ? BEFORE_LETTER : BEFORE_NONTERMINAL;
      dot.next = is_terminal ? encoding->letters[symbol] : (uint32_t)symbol;
    }
    *ARENA_PUSH(arena, dotted->dots, dotted->dot_count) = dot;
  }
}

/* Returns whether anything was learnt. Later rules go first, as they mostly define the earlier. */
static bool improve_beginnings(Arena *arena, Dotted *dotted) {
  bool learnt = false;
  for (size_t d = dotted->dot_count; d-- > 0;) {
    Dot *dot = &dotted->dots[d];
    if (dot->kind == BEFORE_LETTER) {
      letter_set_add(&dot->first, dot->next);
      dot->shortest = MIN(dot[1].shortest + 1, ENDLESS);
    } else if (dot->kind == BEFORE_NONTERMINAL) {
      const Nonterminal *next = &dotted->nonterminals[dot->next];
      dot->first = next->first;
      dot->shortest = MIN(dot[1].shortest + next->shortest, ENDLESS);
      if (next->shortest == 0)
        letter_set_join(&dot->first, &dot[1].first);
    }
    Nonterminal *left = &dotted->nonterminals[dot->left];
    learnt |= dot->is_first && letter_set_join(&left->first, &dot->first);
    if (!dot->is_first || dot->shortest >= left->shortest)
      continue;
    learnt = true;
    left->shortest = dot->shortest;
    left->empty_start = (uint32_t)d;
    if (dot->shortest == 0)
      *ARENA_PUSH(arena, dotted->nullables, dotted->nullable_count) = dot->left;
  }
  return learnt;
}

static bool improve_follows(Dotted *dotted) {
  bool learnt = false;
  for (size_t d = 0; d < dotted->dot_count; d++) {
    Dot *dot = &dotted->dots[d];
    dot->rest_is_nullable = dot->shortest == 0;
    dot->rest_is_empty = !letter_set_join(&(LetterSet){}, &dot->first);
    dot->ahead = dot->first;
    if (dot->rest_is_nullable)
      letter_set_join(&dot->ahead, &dotted->nonterminals[dot->left].follow);
    if (!dot->is_first && dot[-1].kind == BEFORE_NONTERMINAL)
      learnt |= letter_set_join(&dotted->nonterminals[dot[-1].next].follow, &dot->ahead);
  }
  return learnt;
}

static void find_twice_empty(Dotted *dotted) {
  for (size_t k = 0; k < dotted->nullable_count; k++) {
    Nonterminal *symbol = &dotted->nonterminals[dotted->nullables[k]];
    for (size_t r = 0; r < symbol->start_count; r++)
      symbol->is_twice_empty |= symbol->starts[r] != symbol->empty_start &&
                                dotted->dots[symbol->starts[r]].rest_is_nullable;
    for (const Dot *dot = &dotted->dots[symbol->empty_start]; dot->kind != AT_END; dot++)
      symbol->is_twice_empty |= dotted->nonterminals[dot->next].is_twice_empty;
  }
}

const Dotted *dotted_new(Arena *arena, const Encoding *encoding) {
  const Grammar *grammar = encoding->grammar;
  size_t top = 0;
  while (top < grammar->symbol_count && !grammar->symbols[top].terminal)
    top++;
  Dotted *dotted = ARENA_NEW(arena, Dotted);
  *dotted = (Dotted){.encoding = encoding,
                     .rule_count = grammar->rule_count,
                     .nonterminals = ARENA_ARRAY(arena, Nonterminal, top + 1),
                     .nonterminal_count = top + 1};
  for (size_t k = 0; k <= top; k++)
    dotted->nonterminals[k] =
        (Nonterminal){.name = k < top ? grammar->symbols[k].name : nullptr, .shortest = ENDLESS};
  add_rule(arena, dotted, &(Rule){.left = top, .right = &(size_t){}, .length = 1},
           grammar->rule_count);
  g_autoptr(Arena) scratch = arena_new();
  const Kirchhoff *kirchhoff = kirchhoff_new(scratch, grammar);
  for (size_t r = 0; r < grammar->rule_count; r++)
    if (kirchhoff->useful[r])
      add_rule(arena, dotted, &grammar->rules[r], r);
  while (improve_beginnings(arena, dotted))
    continue;
  letter_set_add(&dotted->nonterminals[top].follow, 0);
  while (improve_follows(dotted))
    continue;
  find_twice_empty(dotted);
  return dotted;
}
