/* Closed forms of random grammars, held against their equations iterated in floating point. */
#include "tests/answer/algebra/reading.h"
#include "tests/support/sample_grammars.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr int NONTERMINALS = 4;
constexpr int RULE_LIMIT = 3 * NONTERMINALS;
constexpr int SIZES = 12;
constexpr int STEP_LIMIT = 4000;

/* Rule r has a terminal of its own, which line(r + 1) counts. */
typedef struct {
  const Kirchhoff *kirchhoff;
  const Cost *cost, *marker;
  const Expr *coefficients[RULE_LIMIT], *constant;
  double probabilities[RULE_LIMIT];
  int sizes[RULE_LIMIT], base_size;
  Definition definitions[RULE_LIMIT + 3];
  size_t definition_count;
} Trial;

static void add_rules(Trial *trial, Grammar *grammar, GRand *random, size_t left, int widest) {
  Arena *arena = grammar->arena;
  int remaining = 12;
  for (int rules = g_rand_int_range(random, 1, 4); rules > 0; rules--) {
    size_t r = grammar->rule_count, right[4] = {grammar_add_symbol(grammar, "t", true)};
    size_t length = 1 + (size_t)g_rand_int_range(random, 0, widest + 1);
    length = MAX(length, widest == 1 ? 1 + (size_t)g_rand_boolean(random) : 1);
    for (size_t k = 1; k < length; k++)
      right[k] = (size_t)g_rand_int_range(random, 0, NONTERMINALS);
    int share = rules > 1 ? g_rand_int_range(random, 2, 6) : remaining;
    const char *name = rules > 1 ? arena_format(arena, "p%zu", r) : nullptr;
    remaining -= share;
    trial->probabilities[r] = share / 12.0;
    if (name)
      trial->definitions[trial->definition_count++] =
          (Definition){name, arena_format(arena, "%d/12", share)};
    grammar_add_mark(grammar,
                     (Mark){.selector = OP_LINE, .terminal = right[0], .line = r + 1, .weight = 1});
    grammar_add_rule(grammar,
                     (Rule){.left = left, .right = right, .length = length, .probability = name});
  }
}

static const char *pick_coefficient(GRand *random) {
  static const char *const choices[] = {"0",  "1",   "1",    "2",         "5",
                                        "-3", "1/2", "-2/3", "1/(n + 9)", "H(n + 3)"};
  return choices[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))];
}

/* A rule has up to `widest` nonterminals. */
static Trial random_trial(Arena *arena, GRand *random, int widest) {
  Trial trial = {.base_size = g_rand_int_range(random, -1, 3)};
  Grammar *grammar = grammar_new(arena);
  for (size_t s = 0; s < NONTERMINALS; s++)
    grammar_add_symbol(grammar, arena_format(arena, "S%zu", s), false);
  for (size_t left = 0; left < NONTERMINALS; left++)
    add_rules(&trial, grammar, random, left, widest);
  trial.kirchhoff = kirchhoff_new(arena, grammar);
  const char *cost = pick_coefficient(random), *marker = arena_format(arena, "%d", trial.base_size);
  trial.constant = read_formula(arena, cost, nullptr);
  for (size_t r = 0; r < grammar->rule_count; r++) {
    const char *coefficient = pick_coefficient(random);
    trial.coefficients[r] = read_formula(arena, coefficient, nullptr);
    trial.sizes[r] = (int[]){0, 0, 0, 0, 0, 1, 1, 2}[g_rand_int_range(random, 0, 8)];
    cost = arena_format(arena, "%s + (%s)*line(%zu)", cost, coefficient, r + 1);
    marker = arena_format(arena, "%s + %d*line(%zu)", marker, trial.sizes[r], r + 1);
  }
  trial.cost = sample_cost(arena, trial.kirchhoff, cost);
  trial.marker = sample_cost(arena, trial.kirchhoff, marker);
  return trial;
}

/* The generating function at y = e^s, by iterating its equations from zero. NaN if that does not
 * settle. */
static long double complex iterate(const Trial *trial, long double complex s, double z, double n) {
  const Grammar *grammar = trial->kirchhoff->grammar;
  long double complex weights[RULE_LIMIT], values[NONTERMINALS] = {};
  for (size_t r = 0; r < grammar->rule_count; r++)
    weights[r] = roundl(12 * trial->probabilities[r]) / 12 * powl(z, trial->sizes[r]) *
                 cexpl(s * expr_value(trial->coefficients[r], n));
  for (int step = 0; step < STEP_LIMIT / 4; step++) {
    long double complex next[NONTERMINALS] = {};
    for (size_t r = 0; r < grammar->rule_count; r++) {
      long double complex product = weights[r];
      for (size_t k = 1; k < grammar->rules[r].length; k++)
        product *= values[grammar->rules[r].right[k]];
      next[grammar->rules[r].left] += product;
    }
    long double change = 0;
    for (size_t k = 0; k < NONTERMINALS; k++)
      change += cabsl(next[k] - values[k]);
    memcpy(values, next, sizeof next);
    if (change < 1e-17)
      return values[0] * powl(z, trial->base_size) * cexpl(s * expr_value(trial->constant, n));
    if (change > 1e6)
      break;
  }
  return NAN;
}

static bool always_finishes(const Trial *trial) {
  return cabsl(iterate(trial, 0, 1, 1) - 1) < 1e-12;
}

/* Sums of probability times cost^k. */
typedef struct {
  double of[3];
} Sums;

static void add_step(Sums *to, Sums from, double probability, double cost) {
  to->of[0] += probability * from.of[0];
  to->of[1] += probability * (from.of[1] + cost * from.of[0]);
  to->of[2] += probability * (from.of[2] + 2 * cost * from.of[1] + cost * cost * from.of[0]);
}

/* Follows all runs of a linear grammar forwards, a rule at a time, and sums those of size n. */
static Sums runs_of_size(const Trial *trial, int n) {
  const Grammar *grammar = trial->kirchhoff->grammar;
  int wanted = n - trial->base_size;
  double costs[RULE_LIMIT], alive = 1;
  for (size_t r = 0; r < grammar->rule_count; r++)
    costs[r] = expr_value(trial->coefficients[r], n);
  Sums finished = {}, now[NONTERMINALS][SIZES + 1] = {};
  add_step(&now[0][0], (Sums){{1}}, 1, expr_value(trial->constant, n));
  for (int step = 0; step < STEP_LIMIT && alive > 1e-18 * finished.of[0]; step++) {
    Sums next[NONTERMINALS][SIZES + 1] = {};
    alive = 0;
    for (size_t r = 0; r < grammar->rule_count; r++)
      for (int size = trial->sizes[r]; size <= wanted; size++) {
        const Rule *rule = &grammar->rules[r];
        Sums from = now[rule->left][size - trial->sizes[r]];
        alive += from.of[0];
        if (rule->length > 1 || size == wanted)
          add_step(rule->length > 1 ? &next[rule->right[1]][size] : &finished, from,
                   trial->probabilities[r], costs[r]);
      }
    memcpy(now, next, sizeof next);
  }
  return finished;
}

static void assert_close(Arena *arena, const Trial *trial, const char *formula, int n,
                         double wanted, double tolerance) {
  mpq_ptr value = arena_rationals(arena, 1);
  g_assert_true(expr_rational(value, read_formula(arena, formula, trial->definitions), n));
  if (!(fabs(rational_value(value) - wanted) <= tolerance))
    g_error("at n = %d, %s is %.15g and not %.15g", n, formula, rational_value(value), wanted);
}

/* The least size for which the reason vouches. */
static int first_size(const char *reason, const char *subject) {
  const char *caveat = reason ? strstr(reason, subject) : nullptr;
  return caveat ? (int)strtol(strpbrk(caveat, "-0123456789"), nullptr, 10) : 0;
}

static int check_conditioned(Arena *arena, const Trial *trial, PrintedDerivation found) {
  int checked = 0, both = first_size(found.reason, "mean and variance hold");
  for (int n = 0; n < SIZES; n++) {
    Sums sums = runs_of_size(trial, n);
    double mean = sums.of[1] / sums.of[0], square = sums.of[2] / sums.of[0];
    if (sums.of[0] == 0 || n < both)
      continue;
    if (found.mean && n >= first_size(found.reason, "mean holds"))
      assert_close(arena, trial, found.mean, n, mean, 1e-9 * (1 + sqrt(fabs(square))));
    if (found.variance && n >= first_size(found.reason, "variance holds")) {
      assert_close(arena, trial, found.variance, n, square - mean * mean, 1e-9 * (1 + square));
      checked++;
    }
  }
  return checked;
}

static void test_linear_grammars(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int values = 0, refusals = 0, caveats = 0;
  for (int count = 0; count < 150; count++) {
    g_autoptr(Arena) arena = arena_new();
    Trial trial = random_trial(arena, random, 1);
    if (!always_finishes(&trial))
      continue;
    PrintedDerivation found = derive_printed(arena, trial.cost, trial.marker);
    g_assert_true(found.reason || (found.mean && found.variance));
    refusals += !found.mean;
    caveats += found.mean && found.reason;
    values += found.mean ? check_conditioned(arena, &trial, found) : 0;
    trial.definitions[trial.definition_count] = (Definition){"y", "0.99"};
    trial.definitions[trial.definition_count + 1] = (Definition){"z", "0.7"};
    double value = (double)creall(iterate(&trial, logl(0.99L), 0.7, 5));
    if (!isnan(value))
      assert_close(arena, &trial, found.generating_function, 5, value, 1e-9 * value);
  }
  g_assert_cmpint(values, >, 250);
  g_assert_cmpint(refusals, >, 15);
  g_assert_cmpint(caveats, >, 15);
}

/* The logarithm of the characteristic function is i*mean*t - variance*t^2/2 + O(t^3). Two values
 * of t remove the next term of each part. */
static void test_context_free_grammars(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  int nonlinear = 0;
  for (int count = 0; count < 150; count++) {
    g_autoptr(Arena) arena = arena_new();
    Trial trial = random_trial(arena, random, 2);
    if (!always_finishes(&trial))
      continue;
    PrintedDerivation found = derive_printed(arena, trial.cost, nullptr);
    if (!found.variance)
      continue;
    double spread = expr_value(read_formula(arena, found.variance, trial.definitions), 5);
    long double t = 3e-4 / sqrt(1 + fabs(spread));
    long double complex near = clogl(iterate(&trial, I * t, 1, 5));
    long double complex far = clogl(iterate(&trial, 2 * I * t, 1, 5));
    double mean = (double)(cimagl(8 * near - far) / (6 * t));
    double variance = (double)(-creall(16 * near - far) / (6 * t * t));
    assert_close(arena, &trial, found.mean, 5, mean, 1e-6 * (1 + fabs(mean)));
    assert_close(arena, &trial, found.variance, 5, variance, 1e-6 * (1 + variance));
    nonlinear += !found.generating_function;
  }
  g_assert_cmpint(nonlinear, >, 15);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/series/linear-grammars", test_linear_grammars);
  g_test_add_func("/series/context-free-grammars", test_context_free_grammars);
  return g_test_run();
}
