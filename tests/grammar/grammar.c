/* Kirchhoff's law and reduction, held against derivations that are really carried out. */
#include "grammar/reduce.h"
#include "tests/support/sample_grammars.h"

constexpr int NONTERMINALS = 6;
constexpr int TERMINALS = 3;

static const Grammar *random_grammar(Arena *arena, GRand *random) {
  Grammar *grammar = grammar_new(arena);
  for (size_t s = 0; s < NONTERMINALS + TERMINALS; s++)
    grammar_add_symbol(grammar, "s", s >= NONTERMINALS);
  for (size_t left = 0; left < NONTERMINALS; left++)
    for (int rules = g_rand_int_range(random, 1, 4); rules > 0; rules--) {
      size_t right[3], length = (size_t)g_rand_int_range(random, 0, 4);
      for (size_t k = 0; k < length; k++)
        right[k] = (size_t)g_rand_int_range(random, 0, NONTERMINALS + TERMINALS);
      grammar_add_rule(grammar, (Rule){.left = left,
                                       .right = right,
                                       .length = length,
                                       .probability = rules > 1 ? "p" : nullptr});
    }
  return grammar;
}

/* Expands a symbol at random. Returns false if the derivation does not end soon. */
static bool derive(const Grammar *grammar, RuleIndex index, GRand *random, size_t symbol,
                   int *budget, long *counts) {
  if (grammar->symbols[symbol].terminal)
    return true;
  size_t r = index.rules[g_rand_int_range(random, (gint32)index.first[symbol],
                                          (gint32)index.first[symbol + 1])];
  counts[r]++;
  bool ends = --*budget > 0;
  for (size_t k = 0; ends && k < grammar->rules[r].length; k++)
    ends = derive(grammar, index, random, grammar->rules[r].right[k], budget, counts);
  return ends;
}

static void test_free_rules_give_every_count(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  int checked = 0;
  for (int trial = 0; trial < 2000; trial++) {
    g_autoptr(Arena) arena = arena_new();
    const Grammar *grammar = random_grammar(arena, random);
    const Kirchhoff *law = kirchhoff_new(arena, grammar);
    long *counts = ARENA_ARRAY(arena, long, grammar->rule_count);
    int budget = 200;
    if (!derive(grammar, grammar_index_left(arena, grammar), random, 0, &budget, counts))
      continue;
    checked++;
    for (size_t r = 0; r < grammar->rule_count; r++) {
      Form form = kirchhoff_rule_form(arena, law, r);
      double value = rational_value(form_constant(form));
      for (size_t k = 0; k < form.count; k++)
        value += rational_value(form.weights + k) * (double)counts[law->free_rules[k]];
      g_assert_cmpfloat(value, ==, (double)counts[r]);
    }
    g_assert_cmpuint(kirchhoff_new(arena, grammar_reduce(arena, law))->free_count, ==,
                     law->free_count);
  }
  g_assert_cmpint(checked, >, 500);
}

static void test_reduction_leaves_a_pair_for_each_jump(void) {
  g_autoptr(Arena) arena = arena_new();
  g_assert_cmpuint(grammar_reduce(arena, sample_insertion(arena))->rule_count, ==, 1 + 2 * 3);
  g_assert_cmpuint(grammar_reduce(arena, sample_bubble(arena))->rule_count, ==, 1 + 2 * 3);
  g_assert_cmpuint(grammar_reduce(arena, sample_heapsort(arena))->rule_count, ==, 1 + 2 * 6);
}

/* Knuth's 9B + 10N - 3A - 9, with N - 1 passes, B moves and A new minima. */
static void test_insertion_time_is_knuths(void) {
  g_autoptr(Arena) arena = arena_new();
  const Cost *gap =
      sample_cost(arena, sample_insertion(arena),
                  "time - (9*line(6) + 10*(line(10) + 1) - 3*(line(9) - taken(9)) - 9)");
  Form form = cost_form(arena, gap, 0);
  g_assert_true(form_is_constant(form));
  g_assert_cmpint(mpq_sgn(form_constant(form)), ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/grammar/free-rules-give-every-count", test_free_rules_give_every_count);
  g_test_add_func("/grammar/reduction", test_reduction_leaves_a_pair_for_each_jump);
  g_test_add_func("/grammar/insertion-time-is-knuths", test_insertion_time_is_knuths);
  return g_test_run();
}
