/* How often the intervals hold the truth, over many seeds. */
#include "tests/answer/fit/trainings.h"
#include "tests/support/sample_grammars.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static double harmonic(int n) {
  double sum = 0;
  for (int k = 1; k <= n; k++)
    sum += 1.0 / k;
  return sum;
}

static bool holds(double low, double high, double truth) { return low <= truth && truth <= high; }

/* Allows three standard deviations of the count. */
static void assert_coverage(int hits, int trials, double level) {
  g_test_message("%d of %d at %g", hits, trials, level);
  g_assert_cmpfloat_with_epsilon(hits, trials * level, 3 * sqrt(trials * level * (1 - level)));
}

static size_t rule_named(const Kirchhoff *kirchhoff, const char *name) {
  size_t rule = 0;
  while (g_strcmp0(kirchhoff->grammar->rules[rule].probability, name) != 0)
    rule++;
  return rule;
}

/* Knuth, The Art of Computer Programming, section 5.2.2: the mean number of comparisons is
 * C(n + 1, 2) minus the sum of s! r^(n - s) / n! over 0 <= r < s <= n. */
static double bubble_comparisons(int n) {
  double sum = n * (n + 1) / 2.0;
  for (int s = 1; s <= n; s++)
    for (int r = 0; r < s; r++)
      sum -= tgamma(s + 1) / tgamma(n + 1) * pow(r, n - s);
  return sum;
}

static void test_bubble_swap(void) {
  constexpr int SEEDS = 300;
  const int n = 60;
  double truth = n * (n - 1) / 4.0 / bubble_comparisons(n);
  int hits95 = 0, hits99 = 0, fisher_hits = 0;
  for (unsigned long seed = 1; seed <= SEEDS; seed++) {
    g_autoptr(Arena) arena = arena_new();
    const Kirchhoff *kirchhoff = sample_bubble(arena);
    const Training *training =
        train_model(arena, kirchhoff, model_bubble, (Sizes){n, n, 1, 0}, 40, seed);
    const Probability *p = fit_probability(arena, training, rule_named(kirchhoff, "p8"));
    hits95 += holds(p->low95, p->high95, truth);
    hits99 += holds(p->low99, p->high99, truth);
    fisher_hits += holds(p->fisher_low95, p->fisher_high95, truth);
  }
  assert_coverage(hits95, SEEDS, 0.95);
  assert_coverage(hits99, SEEDS, 0.99);
  g_test_message("%d by the Fisher information", fisher_hits);
  g_assert_cmpint(fisher_hits, <, SEEDS * 3 / 4);
}

static void model_rare_jump(Jumps *jumps, ModelRun run) {
  jumps->taken[1] = gsl_ran_bernoulli(run.random, 1e-6);
}

static void test_unseen_branch(void) {
  g_autoptr(Arena) arena = arena_new();
  const Kirchhoff *kirchhoff = loops_grammar(arena);
  const Training *training =
      train_model(arena, kirchhoff, model_rare_jump, (Sizes){1, 20, 1, 0}, 100, 1);
  const Probability *p = fit_probability(arena, training, rule_named(kirchhoff, "p1"));
  g_assert_cmpfloat(p->estimate, ==, 1);
  /* Clopper and Pearson's bound for 100 successes in 100 trials. */
  g_assert_cmpfloat_with_epsilon(p->low95, 0.9638, 1e-4);
  Estimate estimate = estimate_of(arena, training, nullptr, "taken(1)", 10);
  g_assert_true(holds(estimate.predicted->low, estimate.predicted->high, 1e-6));
  g_assert_nonnull(estimate.mean.reason);
}

static void test_mean(gconstpointer basis) {
  constexpr int SEEDS = 100;
  const int far = 2000;
  double truth = 2.25 * far * far + 7.75 * far - 3 * harmonic(far) - 6;
  int hits = 0, narrow = 0, misfits = 0;
  for (unsigned long seed = 1; seed <= SEEDS; seed++) {
    g_autoptr(Arena) arena = arena_new();
    const Training *training = train_model(arena, sample_insertion(arena), model_insertion,
                                           (Sizes){4, 200, 1, 1.2}, 200, seed);
    Estimate estimate = estimate_of(arena, training, basis, "time", far);
    Prediction at = *estimate.predicted;
    hits += holds(at.low, at.high, truth);
    narrow += at.high - at.mean < 0.02 * truth;
    misfits += estimate.mean.misfits;
  }
  g_test_message("%d hold the truth, %d are narrow", hits, narrow);
  g_assert_cmpint(hits, >=, 90);
  g_assert_cmpint(narrow, >, SEEDS / 2);
  g_assert_cmpint(misfits, ==, 0);
}

/* Where a tree's root is any of its nodes, the number of left edges above a node is a count of
 * records. The cost is the sum of the squares of those numbers. */
static uint64_t squared_left_depths(gsl_rng *random, uint64_t n, uint64_t depth) {
  if (n == 0)
    return 0;
  uint64_t left = gsl_rng_uniform_int(random, n);
  uint64_t sum = depth * depth + squared_left_depths(random, left, depth + 1);
  return sum + squared_left_depths(random, n - 1 - left, depth);
}

static void model_left_depths(Jumps *jumps, ModelRun run) {
  jumps->taken[1] = squared_left_depths(run.random, (uint64_t)run.n, 0);
}

static double mean_squared_left_depths(int n) {
  double sum = 0, mean = 0, variance = 0;
  for (int k = 2; k <= n; k++) {
    mean += 1.0 / k;
    variance += (1 - 1.0 / k) / k;
    sum += mean * mean + variance;
  }
  return sum;
}

/* The truth has more terms than so few sizes can show. */
static void test_few_sizes(void) {
  constexpr int SEEDS = 10;
  static const Sizes plans[] = {{10, 300, 0, 3}, {10, 200, 0, 2}, {5, 200, 0, 2}, {4, 300, 0, 2}};
  const int far = 1000;
  int hits = 0, trials = SEEDS * G_N_ELEMENTS(plans);
  for (unsigned long seed = 0; seed < SEEDS * G_N_ELEMENTS(plans); seed++) {
    g_autoptr(Arena) arena = arena_new();
    const Training *training = train_model(arena, loops_grammar(arena), model_left_depths,
                                           plans[seed / SEEDS], 1000, seed + 1);
    Estimate estimate = estimate_of(arena, training, nullptr, "taken(1)", far);
    hits += holds(estimate.predicted->low, estimate.predicted->high, mean_squared_left_depths(far));
    Prediction small = *estimate_of(arena, training, nullptr, "taken(1)", 3).predicted;
    g_assert_cmpfloat(small.low, >=, 0);
  }
  g_test_message("%d of %d hold the truth", hits, trials);
  g_assert_cmpint(hits * 10, >=, trials * 9);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/intervals/bubble-swap", test_bubble_swap);
  g_test_add_func("/intervals/unseen-branch", test_unseen_branch);
  g_test_add_data_func("/intervals/mean/declared-basis", "n^2; n; H(n); 1", test_mean);
  g_test_add_data_func("/intervals/mean/default-basis", nullptr, test_mean);
  g_test_add_func("/intervals/few-sizes", test_few_sizes);
  return g_test_run();
}
