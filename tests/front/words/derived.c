#include "tests/front/words/derived.h"

#include <string.h>

const Encoding *short_encoding(Arena *arena, const char *rules) {
  Encoding *encoding = ARENA_NEW(arena, Encoding);
  Grammar *grammar = encoding->grammar = grammar_new(arena);
  encoding->letters = ARENA_ARRAY(arena, uint8_t, LETTER_COUNT);
  encoding->rule_spans = ARENA_ARRAY(arena, Span, strlen(rules));
  size_t symbols[LETTER_COUNT] = {}; /* from 1 */
  for (int terminals = 0; terminals <= 1; terminals++)
    for (const uint8_t *at = (const uint8_t *)rules; *at; at++) {
      if (symbols[*at] || strchr(" =", *at) || g_ascii_isupper(*at) == terminals)
        continue;
      symbols[*at] = grammar_add_symbol(grammar, (char[]){(char)*at, 0}, terminals) + 1;
      encoding->letters[symbols[*at] - 1] = terminals ? *at : 0;
      encoding->characters[*at] = *at;
    }
  g_auto(GStrv) texts = g_strsplit(rules, " ", -1);
  for (char **text = texts; *text; text++) {
    size_t length = strlen(*text) - 2, *right = ARENA_ARRAY(arena, size_t, length + 1);
    for (size_t k = 0; k < length; k++)
      right[k] = symbols[(uint8_t)(*text)[k + 2]] - 1;
    grammar_add_rule(
        grammar, (Rule){.left = symbols[(uint8_t)**text] - 1, .right = right, .length = length});
  }
  return encoding;
}

bool derive_word(const Encoding *encoding, GRand *random, size_t most, GString *word,
                 uint64_t *counts) {
  g_autoptr(Arena) arena = arena_new();
  const Grammar *grammar = encoding->grammar;
  RuleIndex index = grammar_index_left(arena, grammar);
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_ptr_array_add(pending, nullptr);
  while (pending->len) {
    size_t symbol = GPOINTER_TO_SIZE(g_ptr_array_steal_index(pending, pending->len - 1));
    if (grammar->symbols[symbol].terminal) {
      g_string_append_c(word, (char)encoding->letters[symbol]);
      continue;
    }
    if (most-- == 0 || index.first[symbol] == index.first[symbol + 1])
      return false;
    size_t rule = index.rules[g_rand_int_range(random, (gint32)index.first[symbol],
                                               (gint32)index.first[symbol + 1])];
    counts[rule]++;
    for (size_t k = grammar->rules[rule].length; k-- > 0;)
      g_ptr_array_add(pending, GSIZE_TO_POINTER(grammar->rules[rule].right[k]));
  }
  return true;
}
