/* Knuth's Programs S, B and H, against his published profiles and the paper's grammars. */
#include "tests/front/mix/harness.h"
#include "tests/support/sample_grammars.h"

typedef struct {
  const char *name;
  const Kirchhoff *(*grammar)(Arena *arena);
  int64_t time, comparisons, ascending_time, descending_time;
  int64_t lines[31];
} Sort;

static const Sort sorts[] = {
    {"insertion",
     sample_insertion,
     514,
     54,
     151,
     1186,
     {1, 15, 15, 54, 54, 41, 41, 41, 41, 15, 15, 15}},
    {"bubble",
     sample_bubble,
     960,
     75,
     129,
     1929,
     {1, 9, 9, 9, 9, 75, 75, 75, 41, 41, 41, 41, 75, 84, 84, 9}},
    {"heapsort", sample_heapsort, 1068, 82, 1098, 899, {1,  1,  8,  8,  22, 22, 22, 22, 38, 38,
                                                        38, 20, 20, 26, 44, 44, 40, 62, 62, 62,
                                                        62, 24, 22, 22, 15, 15, 15, 15, 15, 1}},
};

static Trial *build_sort(Arena *arena, const char *name, int byte) {
  Trial *trial = trial_new(arena, trial_file(arena, arena_format(arena, "stdlib/%s.mixal", name)));
  trial_store(trial, "INPUT+1");
  trial->options.byte = byte;
  trial->options.check_sorted = true;
  g_assert_true(trial_build(trial));
  return trial;
}

static void test_profile(const void *data) {
  static const int64_t keys[] = {503, 87,  512, 61,  908, 170, 897, 275,
                                 653, 426, 154, 509, 612, 677, 765, 703};
  static const int bytes[] = {64, 100, 4096};
  const Sort *sort = data;
  for (size_t b = 0; b < G_N_ELEMENTS(bytes); b++) {
    g_autoptr(Arena) arena = arena_new();
    Trial *trial = build_sort(arena, sort->name, bytes[b]);
    g_assert_true(trial_run_keys(trial, keys, 16));
    for (size_t k = 0; sort->lines[k]; k++)
      g_assert_cmpint(trial_count(trial, arena_format(arena, "line(%zu)", k + 1)), ==,
                      sort->lines[k]);
    g_assert_cmpint(trial_count(trial, "time"), ==, sort->time);
    g_assert_cmpint(trial_count(trial, "op(\"CMP*\")"), ==, sort->comparisons);
    g_assert_cmpint(trial_count(trial, "label(\"START\")"), ==, 1);
    int64_t ascending[16], descending[16];
    for (int64_t k = 0; k < 16; k++) {
      ascending[k] = k - 8;
      descending[k] = 8 - k;
    }
    g_assert_true(trial_run_keys(trial, ascending, 16));
    g_assert_cmpint(trial_count(trial, "time"), ==, sort->ascending_time);
    g_assert_true(trial_run_keys(trial, descending, 16));
    g_assert_cmpint(trial_count(trial, "time"), ==, sort->descending_time);
    g_assert_cmpuint(trial->widenings, ==, 0);
  }
}

static void test_grammar(const void *data) {
  const Sort *sort = data;
  g_autoptr(Arena) arena = arena_new();
  const Grammar *made = build_sort(arena, sort->name, 64)->subject->grammar;
  const Grammar *expected = sort->grammar(arena)->grammar;
  g_assert_false(made->open);
  g_assert_cmpuint(made->symbol_count, ==, expected->symbol_count);
  for (size_t s = 0; s < made->symbol_count; s++)
    g_assert_cmpstr(made->symbols[s].name, ==, expected->symbols[s].name);
  g_assert_cmpuint(made->rule_count, ==, expected->rule_count);
  for (size_t r = 0; r < made->rule_count; r++) {
    Rule a = made->rules[r], b = expected->rules[r];
    g_assert_cmpuint(a.left, ==, b.left);
    g_assert_cmpstr(a.probability, ==, b.probability);
    g_assert_cmpuint(a.length, ==, b.length);
    for (size_t k = 0; k < a.length; k++)
      g_assert_cmpuint(a.right[k], ==, b.right[k]);
  }
}

/* Sorted keys take Program S 10N - 9 units. Small sizes must be none the worse after it. */
static void test_a_million_keys(void) {
  g_autoptr(Arena) arena = arena_new();
  Trial *trial = build_sort(arena, "insertion", 4096);
  int64_t *keys = ARENA_ARRAY(arena, int64_t, 1000000);
  for (int64_t k = 0; k < 1000000; k++)
    keys[k] = k * k;
  for (int64_t n = 1000000; n > 1; n /= 100) {
    g_assert_true(trial_run_keys(trial, keys, (size_t)n));
    g_assert_cmpint(trial_count(trial, "time"), ==, 10 * n - 9);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(sorts); k++) {
    g_autofree char *profile = g_strconcat("/front/mix/profile/", sorts[k].name, nullptr);
    g_autofree char *grammar = g_strconcat("/front/mix/grammar/", sorts[k].name, nullptr);
    g_test_add_data_func(profile, &sorts[k], test_profile);
    g_test_add_data_func(grammar, &sorts[k], test_grammar);
  }
  g_test_add_func("/front/mix/a-million-keys", test_a_million_keys);
  return g_test_run();
}
