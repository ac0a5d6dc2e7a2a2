/* Assumptions in place of training: Knuth's formulas, and every way to get assumptions wrong. */
#include "answer/algebra/assume.h"
#include "expr/lower.h"
#include "tests/support/messages.h"
#include "tests/support/sample_grammars.h"

#include <math.h>

#define MOVES "line(6) = (n^2 - n)/4\n"
#define MINIMA "line(9) - taken(9) = H(n) - 1\n"
#define PASSES "line(10) = n - 1\n"

/* `text` has an assumption on each line. The analysis is on the line after them. */
static const Profile *solve(Arena *arena, const Kirchhoff *kirchhoff, const char *text,
                            const char *marker, Diagnostics *diagnostics) {
  Span whole = source_whole(source_new(arena, "spec", arena_format(arena, "%sanalyze\n", text)));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  Assumption *assumptions = nullptr;
  size_t count = 0;
  for (char **line = lines; *line && **line; line++) {
    g_auto(GStrv) sides = g_strsplit(*line, " = ", 2);
    Span span = span_line(whole, count + 1);
    *ARENA_PUSH(arena, assumptions, count) =
        (Assumption){sample_cost(arena, kirchhoff, sides[0]), expr_parse(arena, sides[1]), span};
  }
  return profile_solve(arena, kirchhoff, assumptions, count,
                       marker ? sample_cost(arena, kirchhoff, marker) : nullptr,
                       span_line(whole, count + 1), diagnostics);
}

static const Profile *solved(Arena *arena, const Kirchhoff *kirchhoff, const char *text,
                             const char *marker) {
  const Profile *profile = solve(arena, kirchhoff, text, marker, diagnostics_new(arena, stderr));
  g_assert(profile);
  return profile;
}

static const char *mean_text(Arena *arena, const Kirchhoff *kirchhoff, const char *text,
                             const char *cost) {
  Formula mean = profile_mean(arena, solved(arena, kirchhoff, text, nullptr),
                              sample_cost(arena, kirchhoff, cost));
  g_assert_cmpint(mean.status, ==, FORMULA_EXACT);
  return formula_text(arena, &mean);
}

static const Kirchhoff *one_loop(Arena *arena) {
  return sample_grammar(arena, (SampleLine[]){{1, 1, false}}, 1);
}

static void test_insertion_sort(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *sort = sample_insertion(arena);
  g_assert_cmpstr(mean_text(arena, sort, MOVES MINIMA PASSES, "time"), ==,
                  "9/4*n^2 + 31/4*n - 3*H(n) - 6");
  g_assert_cmpstr(mean_text(arena, sort, PASSES MINIMA MOVES PASSES, "line(4)"), ==,
                  "1/4*n^2 + 3/4*n - H(n)");
  g_assert_cmpstr(
      mean_text(arena, sort, "line(6)/n = (n - 1)/4\n" MINIMA PASSES, "line(4)/(n + 1)"), ==,
      "1/4*n + 1/2 - H(n)/(n + 1) - 1/2/(n + 1)");
}

static void test_probabilities(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *sort = sample_insertion(arena);
  const Profile *profile = solved(arena, sort, MOVES MINIMA PASSES, "line(10) + 1");
  /* The paper's equation (4). */
  g_assert_cmpstr(expr_text(arena, profile_probability(arena, profile, 4)), ==,
                  "n*(n - 1)/(n^2 + 3*n - 4*H(n))");
  g_assert_cmpstr(expr_text(arena, profile_probability(arena, profile, 9)), ==,
                  "4*(H(n) - 1)/(n*(n - 1))");
  g_assert_cmpstr(expr_text(arena, profile_probability(arena, profile, 13)), ==, "1/(n - 1)");
  g_assert_null(profile_check_quotient(arena, profile, sample_cost(arena, sort, "time"),
                                       sample_cost(arena, sort, "line(10) + 1")));
  const Profile *sorted = solved(arena, sort, "line(6) = 0\ntaken(9) = 0\n" PASSES, nullptr);
  g_assert_cmpstr(expr_text(arena, profile_probability(arena, sorted, 4)), ==, "0");
  g_assert_null(profile_probability(arena, sorted, 9));
  g_assert_null(profile_check_quotient(arena, sorted, sample_cost(arena, sort, "time"),
                                       sample_cost(arena, sort, "line(10) + 1")));
}

/* Knuth's 7A + 14B + 4C + 20N - 2D + 15 floor(N/2) - 28, for made-up A, B, C and D. */
static void test_heapsort(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *sort = sample_heapsort(arena);
  const Profile *profile = solved(arena, sort,
                                  "line(3) = floor(n/2)\nline(27) = n - 1\ntaken(16) = n/3\n"
                                  "line(17) = n*lg(n)\nline(12) = n*lg(n)/2\ntaken(22) = ln(n)\n",
                                  "line(27) + line(30)");
  const Cost *time = sample_cost(arena, sort, "time");
  Formula mean = profile_mean(arena, profile, time);
  for (int size = 10; size < 14; size++) {
    double n = size, b = n * log2(n);
    g_assert_cmpfloat_with_epsilon(
        formula_value(&mean, n),
        7 * n / 3 + 14 * b + 2 * b + 20 * n - 2 * log(n) + 15 * floor(n / 2) - 28, 1e-9);
  }
  g_assert_cmpstr(expr_text(arena, mean.terms[0].basis), ==, "n*ln(n)");
  g_assert_null(mean.terms[0].exact);
  g_assert_null(profile_check_quotient(arena, profile, time,
                                       sample_cost(arena, sort, "line(27) + line(30)")));
}

static void test_terms(void) {
  static const char *const cases[][2] = {
      {"2*(n + 1)*H(n, 1) - 4*n", "2*n*H(n) - 4*n + 2*H(n)"},
      {"1/n + H(n, 2) + n", "n + H(n, 2) + 1/n"},
      {"lg(n/4)", "1.44269504088896*ln(n) - 2"},
      {"sqrt(pi*n/2)", "1.25331413731550*sqrt(n)"},
      {"n*(2 + sin(2*pi*lg(n)))", "2*n + n*sin(2*pi*lg(n))"},
      {"floor(lg(n)) + 1", "floor(lg(n)) + 1"},
      {"n^2/(2*n + 2)", "1/2*n - 1/2 + 1/2/(n + 1)"},
      {"2^n - 1", "2^n - 1"},
      {"n + 3^n/2^n", "3^n/2^n + n"},
      {"n + ln(n - 2)", "n + ln(n - 2)"},
      {"n + sqrt(2)^2 - 2", "n"},
  };
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    g_autoptr(Arena) arena = arena_new();
    const char *assumption = arena_format(arena, "line(1) = %s\n", cases[k][0]);
    g_assert_cmpstr(mean_text(arena, one_loop(arena), assumption, "time"), ==, cases[k][1]);
  }
}

static void test_equal_functions_agree(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *loop = one_loop(arena);
  solved(arena, loop, "line(1) = floor(n/2) + ceil(n/2)\ntaken(1) = n - 1\n", "time");
  solved(arena, loop, "line(1) = H(n)\ntime = H(n - 1) + 1/n\n", nullptr);
}

/* Two loops that turn once and three times on average, with z on every turn. */
static void test_theorem_5_fails_for_two_loops(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *loops = sample_grammar(
      arena, (SampleLine[]){{1, 3, false}, {1, 1, true}, {1, 5, false}, {1, 3, true}}, 4);
  const char *marker = "line(2) + line(4)";
  const Profile *profile = solved(arena, loops, "line(2) = 1\nline(4) = n - 1\n", marker);
  assert_contains(profile_check_quotient(arena, profile, sample_cost(arena, loops, "line(2)"),
                                         sample_cost(arena, loops, marker)),
                  "at n = 4 it gives 262/211, and the mean is 1");
}

static const char *errors_of(Arena *arena, const Kirchhoff *kirchhoff, const char *text,
                             const char *marker) {
  Diagnostics *diagnostics = messages_catch(arena);
  g_assert_null(solve(arena, kirchhoff, text, marker, diagnostics));
  g_assert_cmpuint(diagnostics->error_count, ==, 1);
  return messages_text(arena, diagnostics);
}

static void test_mistakes(void) {
  static const char *const cases[][2] = {
      {MOVES MINIMA PASSES "line(2) = n\n",
       "spec:4:1: error: this assumption conflicts with earlier ones, which make line(2) come out "
       "as n - 1, not n"},
      {MOVES MINIMA PASSES "line(2) = n\n",
       "spec:3:1: note: that follows from the assumption on line(10)"},
      {"line(1) = 2\n", "spec:1:1: error: this assumption conflicts with Kirchhoff's law"},
      {"line(6) = n\nline(7) = n + 1/10^30\n", "conflicts"},
      {"line(6) = n\nline(7) = min(n, 5000)\n", "conflicts"},
      {MOVES PASSES,
       "spec:3:1: error: the assumptions leave 1 count open; assume a value for line(4)"},
      {PASSES, "leave 2 counts open"},
      {"line(6) = H(n)\nline(9) - taken(9) = n/2\n" PASSES,
       "spec:2:1: error: the assumptions make taken(9) come out as -1/2*n + H(n), which is "
       "negative for large n"},
      {MOVES "line(9) - taken(9) = -1\n" PASSES, "make line(9) - taken(9) come out as -1"},
      {MOVES "line(9) - taken(9) = sin(n)\n" PASSES, "negative for large n"},
      {MOVES MINIMA "line(10) = n\n", "spec:3:1: error: the assumptions make the size marker "
                                      "line(10) + 1 come out as n + 1, not n"},
      {"line(6) = 1/(n - n)\n", "spec:1:1: error: this assumption divides by zero"},
      {"line(6) = sqrt(9 - n)\n", "spec:1:1: error: this assumption is undefined for large n"},
      {"line(6) = ((n + H(n) + ln(n) + 1)^64)^64\n", "spec:1:1: error: this assumption needs more"},
  };
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    g_autoptr(Arena) arena = arena_new();
    assert_contains(errors_of(arena, sample_insertion(arena), cases[k][0], "line(10) + 1"),
                    cases[k][1]);
  }
}

static void test_mistakes_of_shape(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *skipped = sample_grammar(arena, (SampleLine[]){{1, 3, false}, {1, 2, false}}, 2);
  assert_contains(errors_of(arena, skipped, "taken(1) = 1\ntaken(2) = n\n", nullptr),
                  "make taken(2) come out as n, though they let no run get there");
  const Kirchhoff *idle = sample_grammar(arena, (SampleLine[]){{1, 2, false}, {1, 0, false}}, 2);
  assert_contains(errors_of(arena, idle, "line(1) = 1\n", nullptr), "assume a value for taken(1)");
  Grammar open = *idle->grammar;
  open.open = true;
  assert_contains(errors_of(arena, kirchhoff_new(arena, &open), "taken(1) = 1\n", nullptr),
                  "may rewrite its code");
  const Kirchhoff *endless = sample_grammar(arena, (SampleLine[]){{1, 1, true}}, 1);
  assert_contains(errors_of(arena, endless, "line(1) = 1\n", nullptr), "no run");
}

static void test_undefined_cost(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *loop = one_loop(arena);
  Formula mean = profile_mean(arena, solved(arena, loop, "time = n\n", nullptr),
                              sample_cost(arena, loop, "time*ln(1 - n)"));
  g_assert_cmpint(mean.status, ==, FORMULA_UNRESOLVED);
  assert_contains(mean.reason, "undefined for large n");
}

/* Loop k turns k*n times, and each assumption gives the sum of two neighbours. */
static void test_many_assumptions(void) {
  constexpr int LOOPS = 200;
  g_autoptr(Arena) arena = arena_new();
  g_autoptr(GString) text = g_string_new(nullptr);
  SampleLine lines[LOOPS];
  for (size_t k = 1; k <= LOOPS; k++) {
    lines[k - 1] = (SampleLine){1, k, false};
    g_string_append_printf(text, "line(%zu..%zu) = %zu*n\n", k - 1, k, 2 * k - 1);
  }
  g_assert_cmpstr(mean_text(arena, sample_grammar(arena, lines, LOOPS), text->str, "taken(77)"), ==,
                  "77*n - 1");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/assume/insertion-sort", test_insertion_sort);
  g_test_add_func("/assume/probabilities", test_probabilities);
  g_test_add_func("/assume/heapsort", test_heapsort);
  g_test_add_func("/assume/terms", test_terms);
  g_test_add_func("/assume/equal-functions", test_equal_functions_agree);
  g_test_add_func("/assume/theorem-5", test_theorem_5_fails_for_two_loops);
  g_test_add_func("/assume/mistakes", test_mistakes);
  g_test_add_func("/assume/mistakes-of-shape", test_mistakes_of_shape);
  g_test_add_func("/assume/undefined-cost", test_undefined_cost);
  g_test_add_func("/assume/many", test_many_assumptions);
  return g_test_run();
}
