/* Drawn words against the enumeration of all derivations, and the tables against the series that
 * singularity analysis sums directly. */
#include "answer/numeric.h"
#include "answer/sample/layout.h"
#include "answer/sample/sample.h"
#include "answer/sample/tables.h"
#include "answer/series/coefficients.h"
#include "spec/plan.h"

#include <gsl/gsl_cdf.h>

constexpr int DRAWS = 30000;
constexpr int LEAST_EXPECTED = 10;
constexpr int ROUNDS = 400;

typedef struct {
  const char *name;
  SizeRange sizes;
} Case;

static const Case cases[] = {
    {"peaks", {10, 10}},      {"cherries", {11, 11}},  {"coupled", {8, 8}},
    {"unary_binary", {7, 7}}, {"triple_pole", {6, 6}}, {"forest", {4, 4}},
    {"nested", {4, 4}},       {"ternary", {13, 13}},   {"rna", {8, 8}},
    {"cycles", {3, 3}},       {"runaway", {9, 9}},     {"gaps", {35, 35}},
    {"lopsided", {2, 9}},     {"finite", {0, 100}},    {"deduction", {0, 4}},
    {"peaks", {3, 9}},        {"forest", {0, 3}},
};

typedef struct {
  const Grammar *grammar;
  const Cost *marker;
  mpq_srcptr probabilities;
} Given;

static Given read_spec(Arena *arena, const Source *spec, const char *name) {
  Diagnostics *diagnostics = diagnostics_new(arena, nullptr);
  const char *none[] = {nullptr};
  const Plan *plan = plan_build(arena, spec, &(PlanOptions){none, none, nullptr}, diagnostics);
  g_assert_cmpuint(diagnostics->error_count, ==, 0);
  for (size_t a = 0; a < plan->model.analysis_count; a++)
    for (size_t s = 0; s < plan->model.analyses[a].subject_count; s++) {
      const ModelSubject *subject = &plan->model.analyses[a].subjects[s];
      const Grammar *grammar = subject->kirchhoff->grammar;
      if (g_str_equal(subject->name, name))
        return (Given){grammar,
                       cost_bind(arena, subject->kirchhoff, name, subject->marker, diagnostics),
                       given_probabilities(arena, grammar)};
    }
  g_assert_not_reached();
}

static Given load(Arena *arena, const char *name) {
  const char *path = g_test_get_filename(G_TEST_DIST, "tests/answer/sample/grammars.mla", nullptr);
  return read_spec(arena, diagnose_read(diagnostics_new(arena, stderr), arena, path, NO_SPAN),
                   name);
}

typedef struct {
  const char *text;
  int64_t size;
  double probability, drawn;
} Listed;

/* Sets of words map a text to its Listed. */
static GHashTable *words_new(Arena *arena) {
  return arena_own(arena, g_hash_table_new(g_str_hash, g_str_equal),
                   (GDestroyNotify)g_hash_table_unref);
}

static Listed **words_list(Arena *arena, GHashTable *words) {
  Listed **list = ARENA_ARRAY(arena, Listed *, g_hash_table_size(words) + 1);
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, words);
  for (Listed **at = list; g_hash_table_iter_next(&iterator, nullptr, (void **)at);)
    at++;
  return list;
}

static void words_add(Arena *arena, GHashTable *words, Listed word) {
  Listed *known = g_hash_table_lookup(words, word.text);
  if (!known) {
    *(known = ARENA_NEW(arena, Listed)) = (Listed){word.text, word.size, 0, 0};
    g_hash_table_insert(words, (void *)word.text, known);
  }
  known->probability += word.probability;
}

/* Adds every way to finish `start` by the rule's symbols from `at` on. */
static void extend(Arena *arena, GHashTable *words, Listed ***lists, const Rule *rule, size_t at,
                   Listed start, int64_t most) {
  if (at == rule->length)
    words_add(arena, words, start);
  for (Listed **part = at < rule->length ? lists[rule->right[at]] : nullptr; part && *part; part++)
    if (start.size + (*part)->size <= most)
      extend(arena, words, lists, rule, at + 1,
             (Listed){arena_format(arena, "%s%s", start.text, (*part)->text),
                      start.size + (*part)->size, start.probability * (*part)->probability, 0},
             most);
}

static int64_t symbol_size(const Cost *marker, size_t symbol) {
  int64_t size = 0;
  for (const CostPart *part = marker->parts; part < marker->parts + marker->part_count; part++)
    size += (int64_t)expr_value(part->coefficient, 0) * part->symbol_weights[symbol];
  return size;
}

/* The words up to a size, by ever taller derivations until their probabilities settle. */
static GHashTable *enumerate(Arena *arena, Given given, int64_t most) {
  const Grammar *grammar = given.grammar;
  Listed ***lists = ARENA_ARRAY(arena, Listed **, grammar->symbol_count);
  for (size_t s = 0; s < grammar->symbol_count; s++) {
    lists[s] = ARENA_ARRAY(arena, Listed *, 2);
    if (grammar->symbols[s].terminal)
      *(*lists[s] = ARENA_NEW(arena, Listed)) = (Listed){"", symbol_size(given.marker, s), 1, 0};
  }
  for (size_t k = 0; k < grammar->mark_count; k++)
    if (grammar->marks[k].selector == OP_TERMINAL)
      (*lists[grammar->marks[k].terminal])->text = grammar->marks[k].text;
  GHashTable *words = nullptr;
  double total = 0, before = -1;
  for (int round = 0; total - before > 1e-15; round++) {
    g_assert_cmpint(round, <, ROUNDS);
    before = total;
    total = 0;
    for (size_t s = grammar->symbol_count; s-- > 0;) {
      if (grammar->symbols[s].terminal)
        continue;
      words = words_new(arena);
      for (size_t r = 0; r < grammar->rule_count; r++)
        if (grammar->rules[r].left == s && mpq_sgn(given.probabilities + r))
          extend(arena, words, lists, &grammar->rules[r], 0,
                 (Listed){"", 0, mpq_get_d(given.probabilities + r), 0}, most);
      lists[s] = words_list(arena, words);
      for (Listed **word = lists[s]; *word; word++)
        total += (*word)->probability + 1;
    }
  }
  return words;
}

/* `total` is the probability of all that can be drawn. Rare and unlisted words join the first
 * common one, as the statistic does not hold for a class that is expected less than once. */
static void assert_fits(Listed **list, double total) {
  double statistic = 0, freedom = -1, rest_expected = DRAWS, rest_drawn = DRAWS;
  for (; *list; list++) {
    double expected = (double)DRAWS * (*list)->probability / total;
    if (expected < (double)LEAST_EXPECTED || ++freedom == 0)
      continue;
    statistic += pow((*list)->drawn - expected, 2) / expected;
    rest_expected -= expected;
    rest_drawn -= (*list)->drawn;
  }
  statistic += pow(rest_drawn - rest_expected, 2) / rest_expected;
  g_test_message("chi-square %.1f with %.0f degrees of freedom", statistic, freedom);
  g_assert_cmpfloat(freedom, >=, 1);
  g_assert_cmpfloat(gsl_cdf_chisq_Q(statistic, freedom), >, 1e-4);
}

static void check_words(const char *name, SizeRange sizes, bool is_conditioned) {
  g_autoptr(Arena) arena = arena_new();
  Given given = load(arena, name);
  int64_t offset = (int64_t)mpq_get_d(given.marker->constant->number);
  GHashTable *words = enumerate(arena, given, sizes.high - offset);
  double total = 0;
  for (Listed **word = words_list(arena, words); *word; word++)
    if ((*word)->size + offset < sizes.low)
      g_hash_table_remove(words, (*word)->text);
    else
      total += (*word)->probability;
  WordSampler *sampler = word_sampler_new(arena, given.probabilities, given.marker,
                                          is_conditioned ? &sizes : nullptr, &(Fault){});
  g_assert_nonnull(sampler);
  Random random = {g_str_hash(name)};
  for (int k = 0; k < DRAWS; k++) {
    Listed *word =
        g_hash_table_lookup(words, word_sampler_draw(sampler, &random, &(size_t){}, &(Fault){}));
    g_assert_true(word || !is_conditioned);
    if (word)
      word->drawn++;
  }
  assert_fits(words_list(arena, words), is_conditioned ? total : 1);
}

static void test_conditioned(const void *data) {
  const Case *own = data;
  check_words(own->name, own->sizes, true);
}

static void test_unconditioned(void) {
  check_words("unary_binary", (SizeRange){0, 7}, false);
  check_words("triple_pole", (SizeRange){0, 8}, false);
  check_words("rna", (SizeRange){0, 8}, false);
  check_words("finite", (SizeRange){0, 100}, false);
}

/* Far enough for two widths of transforms. */
static void check_tables(Arena *arena, Given given) {
  constexpr int HORIZON = 400;
  const WordLayout *layout = word_layout_new(arena, given.probabilities, given.marker, &(Fault){});
  const SizeTables *tables = tables_new(arena, &layout->system, HORIZON, &(Fault){});
  Ring ring = {arena, 64, INT64_MAX};
  Coefficients *direct =
      coefficients_new(&ring, quadratic_new(arena, given.probabilities, nullptr, given.marker,
                                            &(const char *){nullptr}));
  g_assert_true(coefficients_reach(direct, HORIZON));
  for (int64_t n = MAX(-layout->offset, 0); n <= HORIZON; n++) {
    long exponent = 0;
    double fraction =
        mpfr_get_d_2exp(&exponent, coefficients_at(direct, 0, n + layout->offset)->real, MPFR_RNDN);
    ScaledDouble term = tables->unknowns->terms[n];
    g_assert_cmpint(term.fraction == 0, ==, fraction == 0);
    if (fraction != 0)
      g_assert_cmpfloat_with_epsilon(ldexp(term.fraction, (int)(term.exponent - exponent)),
                                     fraction, 1e-10);
  }
}

static void test_tables(const void *data) {
  g_autoptr(Arena) arena = arena_new();
  check_tables(arena, load(arena, ((const Case *)data)->name));
}

/* Each nonterminal's last rule is text alone, so that all derive a word. */
static void test_random_grammars(void) {
  static const char *const parts[] = {"A", "B",    "C",     "A",      "B",
                                      "C", "\"\"", "\"a\"", "\"bb\"", "\"ccc\""};
  Random random = {1};
  for (int round = 0; round < 25; round++) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) spec = g_string_new("encoding e {\n");
    for (size_t symbol = 0; symbol < 3; symbol++) {
      g_string_append_printf(spec, "%s -> ", parts[symbol]);
      for (int rule = 0; rule < 2; rule++) {
        g_string_append_printf(spec, "1/%d:", 3 << random_below(&random, 6));
        for (uint64_t k = 1 + random_below(&random, 3); k > 0; k--)
          g_string_append_printf(spec, " %s", parts[random_below(&random, G_N_ELEMENTS(parts))]);
        g_string_append(spec, " | ");
      }
      g_string_append_printf(spec, "%s\n", symbol ? parts[6 + random_below(&random, 4)] : "\"dd\"");
    }
    g_string_append(spec, "}\nanalyze e");
    Given given = read_spec(arena, source_new(arena, "random", spec->str), "e");
    check_tables(arena, given);
    for (int64_t n = 300; n < 303; n++) {
      size_t length = (size_t)n;
      Fault fault = {};
      WordSampler *sampler =
          word_sampler_new(arena, given.probabilities, given.marker, &(SizeRange){n, n}, &fault);
      g_assert_true(sampler ? word_sampler_draw(sampler, &random, &length, &fault) != nullptr
                            : strstr(fault.message, "no word of size") != nullptr);
      g_assert_cmpuint(length, ==, (size_t)n);
    }
  }
}

/* Hundreds of rules without recursion, one nonterminal for each depth. */
static void test_layers(void) {
  constexpr int DEPTH = 80;
  constexpr int KEYS = 1000;
  g_autoptr(Arena) arena = arena_new();
  g_autoptr(GString) spec = g_string_new("encoding e {\nz = \"|\"\n");
  for (int k = 1; k < DEPTH; k++)
    g_string_append_printf(
        spec,
        "S%d -> %d/100: \"|\" | 1/20: \"(\" S%d \")\" | 1/20: \"()\" S%d | \"(\" S%d \")\" S%d\n",
        k, k, k + 1, k + 1, k + 1, k + 1);
  g_string_append_printf(spec, "S%d -> 1: \"|\"\n}\nanalyze e", DEPTH);
  Given given = read_spec(arena, source_new(arena, "layers", spec->str), "e");
  WordSampler *sampler = word_sampler_new(arena, given.probabilities, given.marker,
                                          &(SizeRange){KEYS, KEYS}, &(Fault){});
  Random random = {1};
  for (int k = 0; k < 100; k++) {
    int keys = 0;
    for (const char *at = word_sampler_draw(sampler, &random, &(size_t){}, &(Fault){}); *at; at++)
      keys += *at == '|';
    g_assert_cmpint(keys, ==, KEYS);
  }
}

/* A Dyck word of 2m letters has the probability Catalan(m)/4^m. */
static void test_large_sizes(void) {
  constexpr int PAIRS = 20000;
  g_autoptr(Arena) arena = arena_new();
  Given given = load(arena, "peaks");
  const WordLayout *layout = word_layout_new(arena, given.probabilities, given.marker, &(Fault){});
  const ScaledDouble *terms =
      tables_new(arena, &layout->system, INT64_C(2) * PAIRS, &(Fault){})->unknowns->terms;
  double probability = 1;
  for (int64_t m = 1; m <= PAIRS; m++) {
    probability *= (double)(2 * m - 1) / (double)(2 * m + 2);
    g_assert_cmpfloat_with_epsilon(scaled_in(terms[2 * m], 0) / probability, 1, 1e-10);
    g_assert_cmpfloat(terms[2 * m - 1].fraction, ==, 0);
  }
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_autoptr(Arena) arena = arena_new();
  for (const Case *own = cases; own < cases + G_N_ELEMENTS(cases); own++) {
    bool is_repeated = false;
    for (const Case *other = cases; other < own; other++)
      is_repeated |= g_str_equal(other->name, own->name);
    g_test_add_data_func(arena_format(arena, "/words/%s%s", own->name, is_repeated ? "-range" : ""),
                         own, test_conditioned);
    if (!is_repeated)
      g_test_add_data_func(arena_format(arena, "/tables/%s", own->name), own, test_tables);
  }
  g_test_add_func("/words/unconditioned", test_unconditioned);
  g_test_add_func("/words/layers", test_layers);
  g_test_add_func("/tables/random", test_random_grammars);
  g_test_add_func("/tables/large", test_large_sizes);
  return g_test_run();
}
