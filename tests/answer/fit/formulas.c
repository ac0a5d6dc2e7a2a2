/* Fitted means and variances against closed forms, and the cases that must get no formula. */
#include "expr/lower.h"
#include "tests/answer/fit/trainings.h"
#include "tests/support/messages.h"
#include "tests/support/sample_grammars.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

static const char *const PAPER_BASIS = "n^2; n*ln(n); n; sqrt(n); H(n); 1";
static const char *const HEAPSORT_BASIS =
    "n*ln(n); n; n*sin(2*pi*lg(n)); n*cos(2*pi*lg(n)); ln(n); 1";

static void assert_leads(Arena *arena, const Formula *formula, const char *basis,
                         double coefficient, double tolerance) {
  g_test_message("%s: %s", formula_text(arena, formula), formula->reason ? formula->reason : "");
  g_assert_cmpint(formula->status, ==, FORMULA_FITTED);
  g_assert_cmpstr(expr_text(arena, formula->terms->basis), ==, basis);
  g_assert_cmpfloat_with_epsilon(formula->terms->coefficient, coefficient, tolerance);
}

static void assert_unresolved(const Formula *formula, const char *reason) {
  g_assert_cmpint(formula->status, ==, FORMULA_UNRESOLVED);
  g_assert_cmpuint(formula->term_count, ==, 0);
  assert_contains(formula->reason, reason);
}

static Training *train_insertion(Arena *arena, Sizes sizes, uint64_t runs, unsigned long seed) {
  return train_model(arena, sample_insertion(arena), model_insertion, sizes, runs, seed);
}

static void test_insertion_mean(void) {
  for (unsigned long seed = 1; seed <= 3; seed++) {
    g_autoptr(Arena) arena = arena_new();
    const Training *training = train_insertion(arena, PAPER_SIZES, 100, seed);
    const char *bases[] = {PAPER_BASIS, nullptr};
    for (size_t k = 0; k < G_N_ELEMENTS(bases); k++) {
      Estimate estimate = estimate_of(arena, training, bases[k], "time", 1);
      assert_leads(arena, &estimate.mean, "n^2", 2.25, 0.01);
      g_assert_false(estimate.mean.misfits);
    }
  }
}

/* The grammar's own variance would be 9/4 of this. */
static void test_insertion_variance(void) {
  g_autoptr(Arena) arena = arena_new();
  const Training *training = train_insertion(arena, PAPER_SIZES, 1000, 1);
  Estimate estimate = estimate_of(arena, training, PAPER_BASIS, "time", 1);
  assert_leads(arena, &estimate.variance, "n^3", 2.25, 0.03 * 2.25);
  g_assert_null(estimate.variance.reason);
}

/* As a data file gives them: the larger the size, the fewer the runs. */
static Training *train_on_windows(Arena *arena, int64_t keys, unsigned long seed) {
  Training *training = train_insertion(arena, (Sizes){2, 2, 1, 0}, (uint64_t)keys / 2, seed);
  for (int64_t n = 3; n <= keys; n += 1 + n / 4) {
    const Training *next = train_insertion(arena, (Sizes){n, n, 1, 0}, (uint64_t)(keys / n),
                                           seed * 100000 + (uint64_t)n);
    *ARENA_PUSH(arena, training->cells, training->cell_count) = next->cells[0];
  }
  return training;
}

static void test_variance_from_few_runs(void) {
  constexpr int SEEDS = 60;
  int answered = 0;
  for (unsigned long seed = 1; seed <= SEEDS; seed++) {
    g_autoptr(Arena) arena = arena_new();
    Formula variance =
        estimate_of(arena, train_on_windows(arena, 5000, seed), nullptr, "time", 1).variance;
    if (variance.status == FORMULA_UNRESOLVED ||
        (variance.reason && strstr(variance.reason, " would ")))
      continue;
    answered++;
    assert_leads(arena, &variance, "n^3", 2.25, 0.15 * 2.25);
  }
  g_assert_cmpint(answered, >=, SEEDS * 3 / 4);
}

static void test_vague_leader(void) {
  g_autoptr(Arena) arena = arena_new();
  const Training *training = train_insertion(arena, (Sizes){10, 10000, 0, 2}, 8, 1);
  Formula variance = estimate_of(arena, training, nullptr, "time", 1).variance;
  assert_contains(variance.reason, variance.term_count ? "may be off by" : "ten times the samples");
}

static void test_exhaustive_mean(void) {
  g_autoptr(Arena) arena = arena_new();
  const Training *training = train_model(arena, sample_insertion(arena), model_insertion_enumerated,
                                         (Sizes){2, 8, 1, 0}, ALL_PERMUTATIONS, 1);
  Estimate estimate = estimate_of(arena, training, "n^2; n; H(n); 1", "time", 1);
  g_assert_cmpstr(formula_text(arena, &estimate.mean), ==, "9/4*n^2 + 31/4*n - 3*H(n) - 6");
  /* Of two keys, the times are 11 and 17. */
  g_assert_cmpint(mpq_cmp_si(estimate.observed->exact_mean, 14, 1), ==, 0);
  g_assert_cmpint(mpq_cmp_si(estimate.observed->exact_variance, 9, 1), ==, 0);
}

static void test_quicksort(void) {
  g_autoptr(Arena) arena = arena_new();
  const Training *training =
      train_model(arena, loops_grammar(arena), model_quicksort, (Sizes){8, 4000, 0, 1.4}, 1000, 1);
  Estimate estimate = estimate_of(arena, training, nullptr, "taken(1)", 1);
  assert_leads(arena, &estimate.mean, "n*ln(n)", 2, 0.02);
  assert_leads(arena, &estimate.variance, "n^2", 7 - 2 * G_PI * G_PI / 3, 0.04);
}

static void model_known_means(Jumps *jumps, ModelRun run) {
  double n = (double)run.n;
  jumps->taken[1] = gsl_ran_poisson(run.random, 100 * n);
  jumps->taken[2] = gsl_ran_poisson(run.random, n * n / 100);
  jumps->taken[3] = gsl_ran_poisson(run.random, pow(n, 1.7));
}

static Training *train_known_means(Arena *arena, unsigned long seed) {
  return train_model(arena, loops_grammar(arena), model_known_means, (Sizes){10, 860, 0, 1.25}, 100,
                     seed);
}

/* Noise pays for a needless term now and then. */
static void test_subset_search(void) {
  constexpr int SEEDS = 20;
  int recovered = 0;
  for (unsigned long seed = 1; seed <= SEEDS; seed++) {
    g_autoptr(Arena) arena = arena_new();
    Formula mean =
        estimate_of(arena, train_known_means(arena, seed), PAPER_BASIS, "taken(1) + taken(2)", 1)
            .mean;
    assert_leads(arena, &mean, "n^2", 0.01, 0.0001);
    recovered += mean.term_count == 2 && g_str_equal(expr_text(arena, mean.terms[1].basis), "n") &&
                 fabs(mean.terms[1].coefficient - 100) < 0.1;
  }
  g_assert_cmpint(recovered, >=, SEEDS * 3 / 4);
}

static void test_free_exponent(void) {
  g_autoptr(Arena) arena = arena_new();
  Estimate estimate = estimate_of(arena, train_known_means(arena, 1), nullptr, "taken(3)", 1e6);
  g_assert_cmpfloat_with_epsilon(growth_of(estimate.mean.terms->basis).power, 1.7, 0.005);
  g_assert_true(estimate.mean.has_slowest && estimate.mean.has_fastest);
  g_assert_true(estimate.mean.slowest.power < 1.7 && 1.7 < estimate.mean.fastest.power);
  double truth = pow(1e6, 1.7);
  g_assert_true(estimate.predicted->low < truth && truth < estimate.predicted->high);
}

static void model_exponentials(Jumps *jumps, ModelRun run) {
  double n = (double)run.n;
  jumps->taken[1] = gsl_ran_poisson(run.random, 3 * pow(1.3, n) + n);
  jumps->taken[2] = gsl_ran_poisson(run.random, n * pow(1.25, n));
  jumps->taken[3] = gsl_ran_poisson(run.random, tgamma(n / 4 + 1) * 10);
}

static void assert_exponential(const Formula *formula, double base, double power, double factor) {
  g_assert_cmpint(formula->status, ==, FORMULA_FITTED);
  Growth growth = growth_of(formula->terms->basis);
  g_assert_cmpfloat_with_epsilon(exp(growth.rate), base, 0.001);
  g_assert_cmpfloat(growth.power, ==, power);
  g_assert_cmpfloat_with_epsilon(formula->terms->coefficient, factor, 0.01 * factor);
}

static void test_exponential(void) {
  g_autoptr(Arena) arena = arena_new();
  const Training *training =
      train_model(arena, loops_grammar(arena), model_exponentials, (Sizes){4, 44, 1, 0}, 200, 1);
  Formula plain = estimate_of(arena, training, nullptr, "taken(1)", 1).mean;
  assert_exponential(&plain, 1.3, 0, 3);
  Formula scaled = estimate_of(arena, training, nullptr, "taken(2)", 1).mean;
  assert_exponential(&scaled, 1.25, 1, 1);
  Formula factorial = estimate_of(arena, training, nullptr, "taken(3)", 1).mean;
  assert_unresolved(&factorial, "it grows at least like");
  g_assert_false(factorial.has_fastest);
}

static void model_regimes(Jumps *jumps, ModelRun run) {
  double n = (double)run.n;
  jumps->taken[1] = gsl_ran_poisson(run.random, n < 30000 ? n : 3 * n);
  jumps->taken[2] = gsl_ran_poisson(run.random, 365 * -expm1(-n / 365));
  jumps->taken[3] = gsl_ran_poisson(run.random, n * n / 1e9);
}

static void test_regimes(void) {
  g_autoptr(Arena) arena = arena_new();
  const Training *training =
      train_model(arena, loops_grammar(arena), model_regimes, (Sizes){4, 100000, 0, 1.26}, 200, 1);
  Formula late = estimate_of(arena, training, nullptr, "taken(1)", 1).mean;
  assert_leads(arena, &late, "n", 3, 0.01);
  assert_contains(late.reason, "from about n = 3");
  Estimate level = estimate_of(arena, training, nullptr, "taken(2)", 100);
  assert_leads(arena, &level.mean, "1", 365, 1);
  g_assert_cmpfloat_with_epsilon(level.predicted->mean, 365 * -expm1(-100.0 / 365), 1.5);
  /* The quadratic count is far smaller than the other one's noise. */
  Formula hidden = estimate_of(arena, training, nullptr, "1000*taken(2) + taken(3)", 1).mean;
  assert_leads(arena, &hidden, "n^2", 1e-9, 5e-11);
}

static void test_misfitting_basis(void) {
  g_autoptr(Arena) arena = arena_new();
  const Training *training = train_insertion(arena, (Sizes){10, 400, 10, 0}, 50, 1);
  Formula mean = estimate_of(arena, training, "n*ln(n); n; 1", "time", 1).mean;
  g_assert_true(mean.misfits);
  assert_contains(mean.reason, "the declared basis misfits");
}

static Formula heapsort_time(Arena *arena, Model *model) {
  const Training *training =
      train_model(arena, sample_heapsort(arena), model, (Sizes){10, 860, 20, 0}, 100, 1);
  return estimate_of(arena, training, HEAPSORT_BASIS, "time", 1).mean;
}

static void test_heapsort(void) {
  g_autoptr(Arena) arena = arena_new();
  Formula random = heapsort_time(arena, model_heapsort);
  assert_leads(arena, &random, "n*ln(n)", 16 / G_LN2, 0.15);
  g_assert_false(random.misfits);
  g_assert_true(heapsort_time(arena, model_heapsort_nearly_ordered).misfits);
  g_assert_true(heapsort_time(arena, model_heapsort_nearly_reversed).misfits);
}

static void test_too_few_sizes(void) {
  g_autoptr(Arena) arena = arena_new();
  const Training *training = train_insertion(arena, (Sizes){10, 30, 10, 0}, 50, 1);
  const char *bases[] = {"n^2; n; 1", nullptr};
  for (size_t k = 0; k < G_N_ELEMENTS(bases); k++) {
    Estimate estimate = estimate_of(arena, training, bases[k], "time", 100);
    assert_unresolved(&estimate.mean, "too few sizes");
    assert_unresolved(&estimate.variance, "too few sizes");
    g_assert_true(isnan(estimate.predicted->mean));
    g_assert_cmpuint(estimate.observed_count, ==, 3);
    g_assert_cmpfloat_with_epsilon(estimate.observed->mean, 287.7, 25);
  }
}

static void test_one_run_a_size(void) {
  g_autoptr(Arena) arena = arena_new();
  Estimate estimate =
      estimate_of(arena, train_insertion(arena, PAPER_SIZES, 1, 1), nullptr, "time", 1);
  assert_leads(arena, &estimate.mean, "n^2", 2.25, 0.1);
  assert_unresolved(&estimate.variance, "two runs");
}

static const char *basis_complaint(Arena *arena, const char *functions) {
  static const int64_t sizes[] = {1, 2, 4, 8, 16, 32, 64, 128};
  Basis basis = basis_from(arena, functions);
  Diagnostics *diagnostics = messages_catch(arena);
  bool sound = basis_check(&basis, sizes, G_N_ELEMENTS(sizes), diagnostics);
  const char *text = messages_text(arena, diagnostics);
  g_assert_cmpint(sound, ==, *text == '\0');
  return text;
}

static void test_unsound_bases(void) {
  g_autoptr(Arena) arena = arena_new();
  g_assert_cmpstr(basis_complaint(arena, PAPER_BASIS), ==, "");
  assert_contains(basis_complaint(arena, "n; ln(n); lg(n)"), "`lg(n)` is collinear with `ln(n)` ");
  assert_contains(basis_complaint(arena, "n^2; n; 1; n + 1"), "collinear with `n` and `1` ");
  assert_contains(basis_complaint(arena, "n; n*cos(2*pi*lg(n))"), "collinear with `n` ");
  assert_contains(basis_complaint(arena, "n; n*sin(2*pi*lg(n))"), "zero at every size");
  assert_contains(basis_complaint(arena, "n; 1/ln(n)"), "undefined or too large at n = 1");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/formulas/insertion-mean", test_insertion_mean);
  g_test_add_func("/formulas/insertion-variance", test_insertion_variance);
  g_test_add_func("/formulas/variance-from-few-runs", test_variance_from_few_runs);
  g_test_add_func("/formulas/vague-leader", test_vague_leader);
  g_test_add_func("/formulas/exhaustive-mean", test_exhaustive_mean);
  g_test_add_func("/formulas/quicksort", test_quicksort);
  g_test_add_func("/formulas/subset-search", test_subset_search);
  g_test_add_func("/formulas/free-exponent", test_free_exponent);
  g_test_add_func("/formulas/exponential", test_exponential);
  g_test_add_func("/formulas/regimes", test_regimes);
  g_test_add_func("/formulas/misfitting-basis", test_misfitting_basis);
  g_test_add_func("/formulas/heapsort", test_heapsort);
  g_test_add_func("/formulas/too-few-sizes", test_too_few_sizes);
  g_test_add_func("/formulas/one-run-a-size", test_one_run_a_size);
  g_test_add_func("/formulas/unsound-bases", test_unsound_bases);
  return g_test_run();
}
