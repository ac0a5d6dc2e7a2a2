/* The three parsers against Bison, Marpa and plain counting. Each side times its parsing alone. */
#include "tests/bench/bench.h"
#include "tests/front/words/derived.h"

#include <math.h>
#include <string.h>
#include <time.h>

constexpr int TRIE_KEYS = 1000;
constexpr int TRIE_BYTES = 50 * 1000 * 1000;
constexpr int HALF_PALINDROME = 5000;
constexpr int PALINDROMES = 100;

/* The best of three passes over words that end with line feeds. Gives the first rule's uses. */
static double counting_seconds(Arena *arena, const char *rules, ParserKind kind, GString *words,
                               uint64_t *first_uses) {
  WordCounter *counter = word_counter_new_of_kind(arena, short_encoding(arena, rules), kind);
  g_assert_true(word_counter_compile(counter, diagnostics_new(arena, stderr)));
  g_strdelimit(words->str, "\n", 0);
  double best = INFINITY;
  for (int pass = 0; pass < 3; pass++) {
    clock_t start = clock();
    *first_uses = 0;
    for (size_t at = 0, length = 0; at < words->len; at += length + 1) {
      uint64_t counts[16];
      length = strlen(words->str + at);
      g_assert_true(word_counter_count(counter, (const uint8_t *)words->str + at, length, counts,
                                       &(size_t){}, &(Fault){}) == WORD_COUNTED);
      *first_uses += counts[0];
    }
    best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

static void append_trie(GString *word, GRand *random, int keys) {
  if (keys < 2) {
    g_string_append(word, keys ? "|" : "");
    return;
  }
  int left = 0;
  for (int k = 0; k < keys; k++)
    left += g_rand_boolean(random);
  g_string_append_c(word, '(');
  append_trie(word, random, left);
  g_string_append_c(word, ')');
  append_trie(word, random, keys - left);
}

static json_t *fastest(const Workspace *workspace, const char *command) {
  json_t *best = workspace_json(workspace, command);
  for (int pass = 1; pass < 3; pass++) {
    json_t *next = workspace_json(workspace, command);
    best = number_at(next, "0") < number_at(best, "0") ? next : best;
  }
  return best;
}

json_t *bench_bison_tries(const Workspace *workspace) {
  workspace_succeeds(workspace, "bison -o trie.c tests/bench/trie.y && $CLANG -O2 -o trie trie.c");
  return fastest(workspace, "./trie <tries.txt");
}

static void print_speeds(const char *what, const char *rival, size_t letters, double own,
                         double other) {
  bench_print(what, "%.1f MB/s; %s %.1f MB/s: %.1f times as fast", 1e-6 * (double)letters / own,
              rival, 1e-6 * (double)letters / other, other / own);
}

static void bench_tries(const Workspace *workspace, GRand *random) {
  g_autoptr(GString) words = g_string_new(nullptr);
  for (; words->len < TRIE_BYTES; g_string_append_c(words, '\n'))
    append_trie(words, random, TRIE_KEYS);
  workspace_write(workspace, "tries.txt", words->str);
  json_t *bison = bench_bison_tries(workspace);
  uint64_t twigs = 0;
  double seconds = counting_seconds(workspace->arena, "S=(|)| S=()S S=(|)S S=(S) S=(S)| S=(S)S",
                                    PARSER_DETERMINISTIC, words, &twigs);
  g_assert_cmpfloat((double)twigs, ==, number_at(bison, "1"));
  print_speeds("trie words, deterministic", "Bison", words->len, seconds, number_at(bison, "0"));
}

static void bench_palindromes(const Workspace *workspace, GRand *random) {
  g_autoptr(GString) words = g_string_new(nullptr);
  for (int k = 0; k < PALINDROMES; k++) {
    char half[HALF_PALINDROME + 1] = {};
    for (size_t at = 0; at < HALF_PALINDROME; at++)
      half[at] = g_rand_boolean(random) ? 'a' : 'b';
    g_string_append(words, half);
    g_string_append_printf(words, "%s\n", g_strreverse(half));
  }
  workspace_write(workspace, "palindromes.txt", words->str);
  json_t *marpa = fastest(workspace, "perl tests/bench/palindromes.pl <palindromes.txt");
  double seconds =
      counting_seconds(workspace->arena, "S=aSa S=bSb S=", PARSER_GENERAL, words, &(uint64_t){});
  print_speeds("palindromes, general", "Marpa", words->len, seconds, number_at(marpa, "0"));
}

static double analysis_seconds(const Workspace *workspace, const char *subject) {
  workspace_write(workspace, "spec.mla",
                  arena_format(workspace->arena,
                               "import sorting\n"
                               "analyze %s { sizes = 10..860 by 10; samples = 100; costs = time }",
                               subject));
  return bench_best(workspace, 3, "mla run spec.mla -j 1").cpu_seconds;
}

void bench_words(const Workspace *workspace) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  bench_tries(workspace, random);
  bench_palindromes(workspace, random);
  double refined = analysis_seconds(workspace, "bubble_passes"),
         plain = analysis_seconds(workspace, "bubble");
  bench_print("bubble sort's passes, regular", "%.2f s: %.2f times plain counting", refined,
              refined / plain);
}
