/* The three parsers, against each other, against derivations and against a table of all parses. */
#include "tests/front/words/derived.h"
#include "tests/support/messages.h"

#include <math.h>
#include <string.h>

constexpr int KINDS = PARSER_GENERAL + 1;
constexpr int RULES = 32;
constexpr int SHORT = 6;
constexpr int SYMBOLS = 12;

static const char trie[] = "S=(|)| S=()S S=(|)S S=(S) S=(S)| S=(S)S";
static const char bubble[] = "T=ipS T=ipC C=ba C=bapC C=bapS C=bcnC S=bcnS S=bcsnS S=bcsnC";

typedef struct {
  WordOutcome outcome;
  size_t stuck;
  uint64_t counts[RULES];
  Fault fault;
} Counted;

static Counted count(WordCounter *counter, const char *word) {
  Counted result = {};
  result.outcome = word_counter_count(counter, (const uint8_t *)word, strlen(word), result.counts,
                                      &result.stuck, &result.fault);
  return result;
}

/* null if the grammar does not allow that parser. */
static WordCounter *compiled(Arena *arena, const Encoding *encoding, ParserKind kind) {
  WordCounter *counter = word_counter_new_of_kind(arena, encoding, kind);
  g_assert_true(!counter || word_counter_compile(counter, diagnostics_new(arena, stderr)));
  return counter;
}

static void assert_agree(Counted a, Counted b) {
  g_assert_cmpint(a.outcome, ==, b.outcome);
  if (a.outcome == WORD_REJECTED)
    g_assert_cmpuint(a.stuck, ==, b.stuck);
  else
    for (size_t r = 0; r < RULES; r++)
      g_assert_cmpuint(a.counts[r], ==, b.counts[r]);
}

typedef double Table[SYMBOLS][SHORT + 1][SHORT + 1];

static double weigh_rule(const Rule *rule, Table table, size_t from, size_t to) {
  double ways[SHORT + 1] = {};
  ways[from] = 1;
  for (size_t k = 0; k < rule->length; k++)
    for (size_t end = to + 1; end-- > from;) {
      double sum = 0;
      for (size_t middle = from; middle <= end; middle++)
        sum += ways[middle] * table[rule->right[k]][middle][end];
      ways[end] = sum;
    }
  return ways[to];
}

/* The sum over all parses of the product of their rules' weights, each partial sum cut at `cap`. */
static double weigh_word(const Encoding *encoding, const char *word, const double *weights,
                         double cap) {
  const Grammar *grammar = encoding->grammar;
  size_t length = strlen(word);
  Table table = {};
  for (size_t span = 0; span <= length; span++)
    for (size_t from = 0, to = span; to <= length; from++, to++)
      for (bool moved = true; moved;) {
        moved = false;
        for (size_t s = 0; s < grammar->symbol_count; s++) {
          double sum = span == 1 && encoding->letters[s] == (uint8_t)word[from];
          for (size_t r = 0; r < grammar->rule_count; r++)
            if (grammar->rules[r].left == s)
              sum += (weights ? weights[r] : 1) * weigh_rule(&grammar->rules[r], table, from, to);
          moved |= fmin(sum, cap) > table[s][from][to];
          table[s][from][to] = fmin(sum, cap);
        }
      }
  return table[0][0][length];
}

/* A rule's expected count is the derivative of ln(weight) by ln(probability). */
static void check_expectation(const Encoding *encoding, WordCounter *counter, const char *word) {
  double chances[RULES];
  uint64_t expected[RULES];
  Fault fault;
  for (size_t r = 0; r < RULES; r++)
    chances[r] = 0.1 + 0.03 * (double)(r % 5);
  g_assert_true(
      word_counter_expect(counter, (const uint8_t *)word, strlen(word), chances, expected, &fault));
  double base = log(weigh_word(encoding, word, chances, INFINITY));
  for (size_t r = 0; r < encoding->grammar->rule_count; r++) {
    chances[r] *= exp(1e-7);
    double moved = log(weigh_word(encoding, word, chances, INFINITY));
    g_assert_cmpfloat_with_epsilon((double)expected[r] / (double)WEIGHED_UNIT,
                                   (moved - base) / 1e-7, 1e-4);
    base = moved;
  }
}

static const char *random_rules(Arena *arena, GRand *random) {
  int nonterminals = g_rand_int_range(random, 1, 5), shape = g_rand_int_range(random, 0, 4);
  GString *rules = g_string_new(nullptr);
  for (int left = 0; left < nonterminals; left++)
    for (int rule = g_rand_int_range(random, 2, 4); rule > 0; rule--) {
      g_string_append_printf(rules, "%s%c=", rules->len ? " " : "", 'A' + left);
      int length = g_rand_int_range(random, 0, 5);
      for (int k = 0; k < length; k++) {
        bool may_call = shape == 0 ? k == 0 : shape == 1 ? k == length - 1 : true;
        bool calls = may_call && g_rand_double(random) < (shape < 2 ? 0.8 : 0.4);
        g_string_append_c(rules, (char)(calls ? 'A' + g_rand_int_range(random, 0, nonterminals)
                                              : 'a' + g_rand_int_range(random, 0, 3)));
      }
    }
  return arena_take_string(arena, rules);
}

typedef struct {
  size_t grammars[KINDS], counted, ambiguous, rejected;
} Seen;

static Counted count_by_all(const Encoding *encoding, WordCounter **counters, const char *word,
                            Seen *seen) {
  Counted general = count(counters[PARSER_GENERAL], word);
  for (size_t kind = 0; kind < PARSER_GENERAL; kind++)
    if (counters[kind])
      assert_agree(count(counters[kind], word), general);
  if (strlen(word) <= SHORT) {
    static const WordOutcome by_parses[] = {WORD_REJECTED, WORD_COUNTED, WORD_AMBIGUOUS};
    g_assert_cmpint(general.outcome, ==, by_parses[(int)weigh_word(encoding, word, nullptr, 2)]);
    if (general.outcome == WORD_AMBIGUOUS && seen->ambiguous % 8 == 0)
      check_expectation(encoding, counters[PARSER_GENERAL], word);
  }
  seen->counted += general.outcome == WORD_COUNTED;
  seen->ambiguous += general.outcome == WORD_AMBIGUOUS;
  seen->rejected += general.outcome == WORD_REJECTED;
  return general;
}

/* Returns the length of the shortest ambiguous word that it met, or SIZE_MAX. */
static size_t check_grammar(const Encoding *encoding, GRand *random, size_t words, Seen *seen) {
  g_autoptr(Arena) arena = arena_new();
  WordCounter *counters[KINDS];
  for (ParserKind kind = 0; kind <= PARSER_GENERAL; kind++)
    seen->grammars[kind] += (counters[kind] = compiled(arena, encoding, kind)) != nullptr;
  size_t shortest = SIZE_MAX;
  while (words--) {
    g_autoptr(GString) word = g_string_new(nullptr);
    Counted derived = {.outcome = WORD_COUNTED};
    if (!derive_word(encoding, random, 60, word, derived.counts))
      continue;
    Counted counted = count_by_all(encoding, counters, word->str, seen);
    if (counted.outcome == WORD_AMBIGUOUS)
      shortest = MIN(shortest, word->len);
    else
      assert_agree(counted, derived);
    size_t place = (size_t)g_rand_int_range(random, 0, (gint32)word->len + 1);
    g_string_insert_c(word, (gssize)place, (char)g_rand_int_range(random, 'a', 'e'));
    counted = count_by_all(encoding, counters, word->str, seen);
    g_assert_true(counted.outcome != WORD_REJECTED || counted.stuck >= place);
    counted = count_by_all(encoding, counters, g_string_truncate(word, place)->str, seen);
    g_assert_true(counted.outcome != WORD_REJECTED || counted.stuck == place);
  }
  return shortest;
}

static void test_random_grammars(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Seen seen = {};
  while (seen.grammars[PARSER_GENERAL] < (g_test_thorough() ? 5000 : 300)) {
    g_autoptr(Arena) arena = arena_new();
    const char *rules = random_rules(arena, random);
    const Encoding *encoding = short_encoding(arena, rules);
    g_autoptr(GString) word = g_string_new(nullptr);
    if (!derive_word(encoding, random, 60, word, (uint64_t[RULES]){}))
      continue;
    g_test_message("%s", rules);
    size_t shortest = check_grammar(encoding, random, 30, &seen);
    if (shortest > 4)
      continue;
    Diagnostics *diagnostics = messages_catch(arena);
    g_assert_true(word_counter_is_ambiguous(word_counter_new(arena, encoding, diagnostics)));
    const char *shown = strchr(messages_text(arena, diagnostics), '"') + 1;
    g_assert_cmpuint(strcspn(shown, "\""), <=, shortest);
  }
  g_assert_cmpuint(MIN(seen.grammars[PARSER_DETERMINISTIC], seen.grammars[PARSER_REGULAR]), >, 50);
  g_assert_cmpuint(MIN(seen.counted, MIN(seen.ambiguous, seen.rejected)), >, 500);
}

static void test_choice(void) {
  static const struct {
    const char *rules, *parser;
  } cases[] = {
      {trie, "a deterministic parser"},
      {"P=() P=()P P=(P) P=(P)P", "a deterministic parser"},
      {"B=a B=N N=faa N=faN N=fNa N=fNN", "a deterministic parser"},
      {"A=a A=fAB B=b B=gA B=hBB", "a deterministic parser"},
      {"M=a M=uM M=fMM", "a deterministic parser"},
      {"S=ABC A=aA A= B=bB B= C=cC C=", "a deterministic parser"},
      {"S=tTS S= T=a T=fTT", "a deterministic parser"},
      {"U=tT U=gUU T=a T=fTT", "a deterministic parser"},
      {"N=fYXX Y=a Y=N X=a X=N", "a deterministic parser"},
      {"S=LS S=L L=s L=(F) F=(F) F=LS", "a deterministic parser"},
      {"S=aEc S=aFd S=bFc S=bEd E=e F=e S=(S)", "a deterministic parser"}, /* not LALR */
      {bubble, "a deterministic parser"}, /* unless its letters are blocks */
      {"S=Ax S=By A=Aa A=a B=Ca C=Ba C=", "a regular parser"},
      {"S=aSa S=bSb S=", "a general parser"},
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    g_autoptr(Arena) arena = arena_new();
    const Encoding *encoding = short_encoding(arena, cases[k].rules);
    g_test_message("%s", cases[k].rules);
    WordCounter *counter = word_counter_new(arena, encoding, diagnostics_new(arena, stderr));
    g_assert_cmpstr(word_counter_summary(counter), ==, cases[k].parser);
    g_assert_cmpuint(check_grammar(encoding, random, 200, &(Seen){}), ==, SIZE_MAX);
  }
}

static void test_rejections(void) {
  static const struct {
    const char *word;
    size_t stuck;
  } cases[] = {{"", 0}, {"x", 0}, {"ip", 2}, {"ipbcsba", 5}, {"ipbcsnbab", 8}, {"ipba\xff", 4}};
  g_autoptr(Arena) arena = arena_new();
  for (ParserKind kind = 0; kind <= PARSER_GENERAL; kind++) {
    WordCounter *counter =
        compiled(arena, short_encoding(arena, "T=ipC C=ba C=bapC C=bcnC C=bcsnC"), kind);
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
      assert_agree(count(counter, cases[k].word),
                   (Counted){.outcome = WORD_REJECTED, .stuck = cases[k].stuck});
    Counted got = {};
    g_assert_cmpint(
        word_counter_count(counter, (const uint8_t *)"ipba\0p", 6, got.counts, &got.stuck, nullptr),
        ==, WORD_REJECTED);
    g_assert_cmpuint(got.stuck, ==, 4);
  }
}

static void test_depth(void) {
  constexpr int DEPTH = 1000 * 1000;
  static const char *const cases[] = {"S=aS S=", "S=Sa S=", "S=aSE S= E=", "S=EEEEaS S= E="};
  g_autoptr(Arena) arena = arena_new();
  g_autofree char *word = g_strnfill(DEPTH, 'a');
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    for (ParserKind kind = 0; kind <= PARSER_GENERAL; kind++) {
      WordCounter *counter = compiled(arena, short_encoding(arena, cases[k]), kind);
      uint64_t empties = k == 2 ? DEPTH : k == 3 ? 4 * DEPTH : 0;
      if (counter)
        assert_agree(count(counter, word), (Counted){.counts = {DEPTH, 1, empties}});
    }
  /* Any letter may follow S here, so only Leo's shortcut keeps the work linear. */
  assert_agree(count(compiled(arena, short_encoding(arena, "T=Sa S=aS S="), PARSER_GENERAL), word),
               (Counted){.counts = {1, DEPTH - 1, 1}});
}

/* Enough different stretches to fill the caches, each decided by its last letter. */
static void test_stream(void) {
  g_autoptr(Arena) arena = arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  WordCounter *counter = compiled(
      arena, short_encoding(arena, "S=X S=Y X=aX X=bX X=xS Y=aY Y=bY Y=yS S="), PARSER_REGULAR);
  Counted expected = {.counts = {[8] = 1}}, got = {};
  word_counter_begin(counter);
  for (int k = 0; k < 100; k++) {
    size_t length = (size_t)g_rand_int_range(random, 0, k % 20 ? 100 : 200000);
    size_t side = (size_t)g_rand_boolean(random);
    uint8_t *piece = ARENA_ARRAY(arena, uint8_t, length + 1);
    for (size_t at = 0; at < length; at++) {
      piece[at] = g_rand_boolean(random) ? 'a' : 'b';
      expected.counts[2 + 3 * side + (piece[at] == 'b')]++;
    }
    piece[length] = side ? 'y' : 'x';
    expected.counts[side]++;
    expected.counts[4 + 3 * side]++;
    word_counter_feed(counter, piece, length + 1);
  }
  got.outcome = word_counter_end(counter, got.counts, &got.stuck, &got.fault);
  assert_agree(got, expected);
}

static void test_ambiguity(void) {
  g_autoptr(Arena) arena = arena_new();
  Diagnostics *diagnostics = messages_catch(arena);
  (void)word_counter_new(arena, short_encoding(arena, "E=E+E E=x"), diagnostics);
  const char *text = messages_text(arena, diagnostics);
  assert_contains(text, "the word \"x+x+x\" has more than one parse");
  assert_contains(text, "E[E[E[\"x\"] \"+\" E[\"x\"]] \"+\" E[\"x\"]]");
  assert_contains(text, "E[E[\"x\"] \"+\" E[E[\"x\"] \"+\" E[\"x\"]]]");
}

/* The word's probability is 10^-100000. */
static void test_no_underflow(void) {
  g_autoptr(Arena) arena = arena_new();
  WordCounter *counter = compiled(arena, short_encoding(arena, "S=aS S=aS S="), PARSER_GENERAL);
  g_autofree char *word = g_strnfill(100000, 'a');
  uint64_t counts[3];
  g_assert_true(word_counter_expect(counter, (const uint8_t *)word, strlen(word),
                                    (double[]){0.025, 0.075, 0.9}, counts, &(Fault){}));
  g_assert_cmpfloat_with_epsilon((double)counts[0] / (double)WEIGHED_UNIT, 25000, 1e-4);
  g_assert_cmpuint(counts[0] + counts[1], ==, UINT64_C(100000) * WEIGHED_UNIT);
  g_assert_cmpuint(counts[2], ==, WEIGHED_UNIT);
}

static void test_limit(void) {
  g_autoptr(Arena) arena = arena_new();
  g_autofree char *word = g_strnfill(40 * 1000 * 1000, 'a');
  Counted got = count(compiled(arena, short_encoding(arena, "S=aSa S="), PARSER_GENERAL), word);
  g_assert_cmpint(got.outcome, ==, WORD_FAULTED);
  g_assert_true(got.fault.too_large);
  assert_contains(got.fault.message, "more than 40 million items");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/front/words/parsers/choice", test_choice);
  g_test_add_func("/front/words/parsers/random-grammars", test_random_grammars);
  g_test_add_func("/front/words/parsers/rejections", test_rejections);
  g_test_add_func("/front/words/parsers/depth", test_depth);
  g_test_add_func("/front/words/parsers/stream", test_stream);
  g_test_add_func("/front/words/parsers/ambiguity", test_ambiguity);
  g_test_add_func("/front/words/parsers/no-underflow", test_no_underflow);
  g_test_add_func("/front/words/parsers/limit", test_limit);
  return g_test_run();
}
