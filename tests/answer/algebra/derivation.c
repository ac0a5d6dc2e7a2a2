/* Derivations held against Laube and Nebel's equations and textbook distributions. */
#include "answer/algebra/functions.h"
#include "tests/answer/algebra/reading.h"
#include "tests/support/messages.h"
#include "tests/support/sample_grammars.h"

static PrintedDerivation derive_text(Arena *arena, const Kirchhoff *kirchhoff, const char *cost,
                                     const char *marker) {
  return derive_printed(arena, sample_cost(arena, kirchhoff, cost),
                        marker ? sample_cost(arena, kirchhoff, marker) : nullptr);
}

/* As rational functions, and not just at some points. */
static void assert_same(const char *derived, const char *known, const Definition *definitions) {
  g_autoptr(Arena) arena = arena_new();
  Field *field = field_new(arena, FIELD_VARIABLE_LIMIT);
  const Fraction *gap =
      fraction_subtract(field, function_read(field, read_formula(arena, derived, definitions)),
                        function_read(field, read_formula(arena, known, definitions)));
  g_assert_null(field_failure(field));
  if (!fraction_is_zero(gap))
    g_error("%s\nis not\n%s", derived, known);
}

static void test_insertion_sort(void) {
  g_autoptr(Arena) arena = arena_new();
  PrintedDerivation found = derive_text(arena, sample_insertion(arena), "time", "line(10) + 1");
  g_assert_null(found.reason);
  g_assert_true(found.conditioned);
  g_assert_cmpstr(found.equations, ==,
                  "L1 = y^6*z*L5\n"
                  "L5 = p5*y^6*L9 + (1 - p5)*y^4*z*L12\n"
                  "L9 = p9*y^4*z*L12 + (1 - p9)*y^3*L5\n"
                  "L12 = p12*y + (1 - p12)*y^6*L5\n");
  /* The paper's S(z, y), with its numerator corrected. */
  assert_same(found.generating_function,
              "p12*y^11*(1 - p5 + p5*p9*y^6)*z^2/(1 - p5*(1 - p9)*y^9 - (p5*p9*(1 - p12)*y^16 + "
              "(1 - p5)*(1 - p12)*y^10)*z)",
              nullptr);
  assert_same(found.mean, "(10*n - 9 - n*p5 + (7*n - 6)*p5*p9)/(1 - p5*(1 - p9))", nullptr);
  assert_same(found.variance, "9*(n - 1)*p5*(9 - 5*p9 - 4*p5*p9)/(1 - p5*(1 - p9))^2", nullptr);
  g_assert_cmpstr(found.mean, ==, "1 + (n - 1)*(10 - p5*(1 - 7*p9))/(1 - p5 + p5*p9)");
  g_assert_cmpstr(found.variance, ==, "9*p5*(n - 1)*(9 - p9*(5 + 4*p5))/(1 - p5 + p5*p9)^2");
}

static void test_knuths_probabilities(void) {
  static const Definition equation_4[] = {
      {"p5", "B/(B + n - 1 - A)"}, {"p9", "A/B"}, {"A", "H(n) - 1"}, {"B", "(n^2 - n)/4"}, {}};
  g_autoptr(Arena) arena = arena_new();
  PrintedDerivation found = derive_text(arena, sample_insertion(arena), "time", "line(10) + 1");
  assert_same(found.mean, "9/4*n^2 + 31/4*n - 3*H(n) - 6", equation_4);
  mpq_ptr value = arena_rationals(arena, 1);
  g_assert_true(expr_exact(value, read_formula(arena, found.variance, equation_4), 4));
  g_assert_cmpint(mpq_cmp_ui(value, 13409, 48), ==, 0);
}

static void test_heapsort(void) {
  /* Equation (7), with g corrected. */
  static const Definition parts[] = {
      {"h", "(1 - p16)*y^7*g + p21*(1 - p16)*(1 - p22)*y^5 + p21*p22"},
      {"g", "(1 - p21)*(1 - p11) + (1 - p21)*p11*y^4"},
      {}};
  g_autoptr(Arena) arena = arena_new();
  PrintedDerivation found =
      derive_text(arena, sample_heapsort(arena), "time", "line(27) + line(30)");
  g_assert_null(found.reason);
  assert_same(found.generating_function,
              "p24*p29*y^27*z^2*h/(1 - p16*p21*(1 - p22)*y^12 - p16*y^14*g - "
              "(p24*(1 - p29)*z*y^5 + 1 - p24)*y^15*h)",
              parts);
  assert_same(found.mean,
              "2 + 5*n + (n - 1)*(22 + 4*p11*(1 - p21) - p21*(2 + 5*p22) - 8*p16*(1 - p21*p22))/"
              "((1 - p16*(1 - p21*p22))*p24)",
              nullptr);
}

/* The 120 orders of 5 keys take 433 passes, 1024 comparisons and 600 swaps in all. */
static void test_bubble_sort_without_marker(void) {
  static const Definition counted[] = {
      {"p8", "600/1024"}, {"p15", "433/(433 + 1024)"}, {"p16", "120/433"}, {}};
  g_autoptr(Arena) arena = arena_new();
  PrintedDerivation found = derive_text(arena, sample_bubble(arena), "time", nullptr);
  g_assert_false(found.conditioned);
  assert_same(found.mean, "1997/15", counted);
}

static const Kirchhoff *one_loop(Arena *arena) {
  return sample_grammar(arena, (SampleLine[]){{2, 0, false}, {1, 1, false}}, 2);
}

static const Kirchhoff *two_loops(Arena *arena) {
  return sample_grammar(arena, (SampleLine[]){{1, 1, false}, {1, 2, false}}, 2);
}

static void test_geometric_loop(void) {
  g_autoptr(Arena) arena = arena_new();
  PrintedDerivation found = derive_text(arena, one_loop(arena), "time - 1/2", nullptr);
  g_assert_null(found.reason);
  g_assert_cmpstr(found.equations, ==,
                  "Start = y^(-1/2)*L1\nL1 = y^2*L2\nL2 = p2*y + (1 - p2)*y*L1\n");
  assert_same(found.mean, "3/p2 - 1/2", nullptr);
  assert_same(found.variance, "9*(1 - p2)/p2^2", nullptr);
}

static void test_coefficients_in_n(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *insertion = sample_insertion(arena);
  PrintedDerivation plain = derive_text(arena, insertion, "time", "line(10) + 1");
  PrintedDerivation scaled = derive_text(arena, insertion, "H(n) - time/(n*lg(n))", "line(10) + 1");
  g_assert_null(scaled.reason);
  Definition parts[] = {{"mean", plain.mean}, {"variance", plain.variance}, {}};
  assert_same(scaled.mean, "H(n) - mean/(n*lg(n))", parts);
  assert_same(scaled.variance, "variance/(n*lg(n))^2", parts);
}

static void test_sizes_that_the_formulas_hold_for(void) {
  g_autoptr(Arena) arena = arena_new();
  PrintedDerivation even = derive_text(arena, one_loop(arena), "time", "2*line(1)");
  assert_same(even.mean, "3*n/2", nullptr);
  g_assert_cmpstr(even.variance, ==, "0");
  assert_contains(even.reason, "hold for n = 2, 4, 6 and so on");
  PrintedDerivation moves = derive_text(arena, sample_insertion(arena), "time", "line(6)");
  assert_contains(moves.reason, "hold for n >= 1");
  PrintedDerivation constant = derive_text(arena, one_loop(arena), "time", "5");
  assert_same(constant.mean, "3/p2", nullptr);
  assert_contains(constant.reason, "n = 5, the only size");
}

static void assert_refused(PrintedDerivation found, const char *reason) {
  g_assert_null(found.mean);
  g_assert_null(found.variance);
  assert_contains(found.reason, reason);
}

static void test_markers_without_closed_form(void) {
  g_autoptr(Arena) arena = arena_new();
  PrintedDerivation loops = derive_text(arena, two_loops(arena), "line(1)", "time");
  assert_refused(loops, "several poles");
  assert_same(loops.generating_function, "p1*y*z/(1 - (1 - p1)*y*z)*p2*z/(1 - (1 - p2)*z)",
              nullptr);
  const Kirchhoff *choice =
      sample_grammar(arena, (SampleLine[]){{1, 3, false}, {1, 0, false}, {1, 3, false}}, 3);
  assert_refused(derive_text(arena, choice, "time", "line(2)"), "in no loop");
  assert_refused(derive_text(arena, choice, "time", "line(2) + 2*line(3)"), "remainder of n");
  assert_refused(derive_text(arena, choice, "time", "line(3)/2"), "whole coefficients");
  assert_refused(derive_text(arena, choice, "time", "10^30*line(3)"), "a power above 4000");
}

/* T -> p: node T T | leaf. The number of nodes is a Galton-Watson total. */
static void test_binary_trees(void) {
  g_autoptr(Arena) arena = arena_new();
  Grammar *grammar = grammar_new(arena);
  size_t tree = grammar_add_symbol(grammar, "T", false);
  size_t node = grammar_add_symbol(grammar, "node", true);
  grammar_add_mark(grammar, (Mark){.selector = OP_TIME, .terminal = node, .line = 1, .weight = 1});
  grammar_add_rule(
      grammar,
      (Rule){.left = tree, .right = (size_t[]){node, tree, tree}, .length = 3, .probability = "p"});
  grammar_add_rule(grammar, (Rule){.left = tree});
  const Kirchhoff *kirchhoff = kirchhoff_new(arena, grammar);
  PrintedDerivation found = derive_text(arena, kirchhoff, "time + 1", nullptr);
  g_assert_cmpstr(found.equations, ==, "Start = y*T\nT = p*y*T*T + (1 - p)\n");
  g_assert_null(found.generating_function);
  assert_contains(found.reason, "several nonterminals");
  assert_contains(found.reason, "mean length is finite");
  assert_same(found.mean, "1 + p/(1 - 2*p)", nullptr);
  assert_same(found.variance, "p*(1 - p)/(1 - 2*p)^3", nullptr);
  PrintedDerivation sized = derive_text(arena, kirchhoff, "2*time + 1", "time");
  assert_same(sized.mean, "2*n + 1", nullptr);
  assert_same(sized.variance, "0", nullptr);
  grammar->open = true;
  assert_refused(derive_text(arena, kirchhoff, "time", nullptr), "may rewrite its code");
}

static void test_endless_program(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *endless = sample_grammar(arena, (SampleLine[]){{1, 1, true}}, 1);
  assert_refused(derive_text(arena, endless, "time", nullptr), "no run");
}

/* Each of the first `branches` odd lines may skip the line after it. */
static PrintedDerivation derive_long(Arena *arena, size_t length, size_t branches) {
  SampleLine *lines = ARENA_ARRAY(arena, SampleLine, length);
  for (size_t k = 0; k < length; k++)
    lines[k] = (SampleLine){1, k % 2 == 0 && k < 2 * branches ? k + 3 : 0, false};
  return derive_text(arena, sample_grammar(arena, lines, length), "time", nullptr);
}

static void test_limits(void) {
  g_autoptr(Arena) arena = arena_new();
  PrintedDerivation straight = derive_long(arena, 1000, 1);
  assert_same(straight.mean, "999 + p1", nullptr);
  assert_same(straight.variance, "p1*(1 - p1)", nullptr);
  PrintedDerivation partly = derive_long(arena, 1000, 20);
  g_assert_null(partly.generating_function);
  assert_contains(partly.reason, "the generating function is left out, as it needs more than");
  g_assert_nonnull(partly.variance);
  PrintedDerivation branching = derive_long(arena, 100, 40);
  assert_refused(branching, "40 probabilities, and formulas are derived for 32 at most");
  assert_contains(branching.equations, "L79 = p79*");
  assert_refused(derive_long(arena, 50000, 0), "derived for 200 at most");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/derivation/insertion-sort", test_insertion_sort);
  g_test_add_func("/derivation/knuths-probabilities", test_knuths_probabilities);
  g_test_add_func("/derivation/heapsort", test_heapsort);
  g_test_add_func("/derivation/bubble-sort", test_bubble_sort_without_marker);
  g_test_add_func("/derivation/geometric-loop", test_geometric_loop);
  g_test_add_func("/derivation/coefficients-in-n", test_coefficients_in_n);
  g_test_add_func("/derivation/sizes", test_sizes_that_the_formulas_hold_for);
  g_test_add_func("/derivation/no-closed-form", test_markers_without_closed_form);
  g_test_add_func("/derivation/binary-trees", test_binary_trees);
  g_test_add_func("/derivation/endless-program", test_endless_program);
  g_test_add_func("/derivation/limits", test_limits);
  return g_test_run();
}
