/* all(...) against outcomes listed by hand. */
#include "tests/input/drawing.h"

#include <inttypes.h>

static int compare_texts(const void *a, const void *b) {
  return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

/* As "parts:weight", in the order of that text. */
static const char *outcomes_of(Arena *arena, const char *text, int64_t n) {
  Drawing *drawing = drawing_start(arena, text, n);
  g_assert_cmpint(input_origin(drawing->input), ==, ORIGIN_EXHAUSTIVE);
  uint64_t runs = drawing_runs(drawing, n);
  char **lines = ARENA_ARRAY(arena, char *, runs + 1);
  for (uint64_t run = 0; run < runs; run++) {
    Instance instance = drawing_draw(drawing, run);
    GString *line = g_string_new(nullptr);
    for (size_t k = 0; k < drawing->part_count; k++)
      g_string_append_printf(line, "%s:", keys_text(arena, &instance.parts[k]));
    g_string_append_printf(line, "%" PRIu64, instance.weight);
    lines[run] = arena_take_string(arena, line);
  }
  qsort(lines, runs, sizeof *lines, compare_texts);
  return arena_own(arena, g_strjoinv(", ", lines), g_free);
}

static void test_outcomes_and_weights(void) {
  static const char *const cases[][2] = {
      {"all(permutation)", "1 2 3:1, 1 3 2:1, 2 1 3:1, 2 3 1:1, 3 1 2:1, 3 2 1:1"},
      {"all(each(integer(1, i)))", "1 1 1:1, 1 1 2:1, 1 1 3:1, 1 2 1:1, 1 2 2:1, 1 2 3:1"},
      {"all(each(bernoulli(0.4), 2))", "0 0:9, 0 1:6, 1 0:6, 1 1:4"},
      {"all(each(bernoulli((i - 1)/2)))", "0 0 1:1, 0 1 1:1"},
      {"all(sorted(each(integer(0, 1), 2)))", "0 0:1, 0 1:1, 0 1:1, 1 1:1"},
      {"reversed(all(each(5*i*bernoulli(1/n), 2)))", "0 0:4, 0 5:2, 10 0:2, 10 5:1"},
      {"all(shuffled(each(i == 1)))", "0 0 1:1, 0 0 1:1, 0 1 0:1, 0 1 0:1, 1 0 0:1, 1 0 0:1"},
      {"all(each(i, 0))", ":1"},
      {"each(2*i)", "2 4 6:1"},
      {"input x { keys = each(2*i); t = all(2*integer(1, n)) }", "2 4 6:2:1, 2 4 6:4:1, 2 4 6:6:1"},
      {"input x { t = bernoulli(3/4); keys = all(each(t + integer(0, 1), 1)) }",
       "0:0:1, 0:1:1, 1:1:3, 1:2:3"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    g_assert_cmpstr(outcomes_of(arena, cases[k][0], 3), ==, cases[k][1]);
}

static void test_runs_are_distinct_and_addressable(void) {
  constexpr int RUNS = 5040;
  g_autoptr(Arena) arena = arena_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  Drawing *drawing = drawing_start(arena, "all(permutation)", 7);
  const char **texts = ARENA_ARRAY(arena, const char *, RUNS);
  g_assert_cmpuint(drawing_runs(drawing, 7), ==, RUNS);
  g_assert_cmpuint(drawing_runs(drawing, 12), ==, 479001600);
  for (uint64_t run = 0; run < RUNS; run++) {
    texts[run] = keys_text(arena, drawing_draw(drawing, run).parts);
    g_assert_true(g_hash_table_add(seen, (void *)texts[run]));
  }
  for (uint64_t k = 0; k < RUNS; k++) {
    uint64_t run = (k / 3 * 1009 + k % 3) % RUNS;
    g_assert_cmpstr(keys_text(arena, drawing_draw(drawing, run).parts), ==, texts[run]);
  }
}

static void test_refusals(void) {
  static const struct {
    const char *text, *message;
    bool too_large;
  } cases[] = {
      {"all(permutation)", ":2:5: error: there are more outcomes than the limit", true},
      {"all(each(integer(-2^63, 2^63 - 1), 1))", "more outcomes than the limit", true},
      {"all(each(bernoulli(0.001)))", "passes the limit of 2^63", true},
      {"all(each(uniform(0, 1)))", ":2:10: error: all(...) cannot list the outcomes of", false},
      {"all(each(bernoulli(1/pi)))", "a simple fraction", false},
      {"all(each(bernoulli(2)))", "a probability from 0 to 1", false},
      {"input x { t = integer(1, 3); keys = all(each(integer(1, t))) }", "not on chance", false},
      {"all(column(\"a.csv\", 1))", "data from files cannot", false}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    Drawing *drawing = drawing_open(arena, cases[k].text);
    assert_contains(drawing_error(drawing, 13), cases[k].message);
    g_assert_cmpint(drawing->fault.too_large, ==, cases[k].too_large);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/input/exhaustive/outcomes", test_outcomes_and_weights);
  g_test_add_func("/input/exhaustive/addressing", test_runs_are_distinct_and_addressable);
  g_test_add_func("/input/exhaustive/refusals", test_refusals);
  return g_test_run();
}
