/* Over many shapes of growth and designs of an experiment: the bounds on the growth seldom leave
 * out the truth, and the intervals hold it. */
#include "expr/lower.h"
#include "tests/answer/fit/trainings.h"

#include <gsl/gsl_randist.h>
#include <math.h>

constexpr int SEEDS = 8;
constexpr int LINES = 3;

static const char *const MEANS[][LINES] = {
    {"2*n*ln(n) - n + 9", "n^2/4 + 3*n", "5*n - 2*ln(n)"},
    {"3*ln(n) + 4", "1.25*sqrt(n) + 0.7", "20 - 15/n"},
    {"n^2/100 + 100*n", "n*sqrt(n) + n", "n^(ln(3)/ln(2))"},
};

static void draw(Jumps *jumps, ModelRun run, const double means[LINES]) {
  for (size_t k = 0; k < LINES; k++) {
    double value = means[k] * (1 + gsl_ran_gaussian_ziggurat(run.random, 0.1));
    jumps->taken[k + 1] = (uint64_t)(value + gsl_rng_uniform(run.random));
  }
}

static void model_common(Jumps *jumps, ModelRun run) {
  double n = (double)run.n;
  draw(jumps, run, (double[]){2 * n * log(n) - n + 9, n * n / 4 + 3 * n, 5 * n - 2 * log(n)});
}

static void model_slow(Jumps *jumps, ModelRun run) {
  double n = (double)run.n;
  draw(jumps, run, (double[]){3 * log(n) + 4, 1.25 * sqrt(n) + 0.7, 20 - 15 / n});
}

static void model_awkward(Jumps *jumps, ModelRun run) {
  double n = (double)run.n;
  draw(jumps, run, (double[]){n * n / 100 + 100 * n, n * sqrt(n) + n, pow(n, log2(3))});
}

static Model *const MODELS[] = {model_common, model_slow, model_awkward};

/* Sizes at random on a logarithmic scale, as real data has them. */
typedef struct {
  double first, last, count;
  uint64_t runs;
} Design;

static const Training *train_design(Arena *arena, Model *model, const Design *design,
                                    unsigned long seed) {
  const Kirchhoff *kirchhoff = loops_grammar(arena);
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
  double step = log(design->last / design->first) / design->count;
  Training *training = nullptr;
  for (int64_t n = (int64_t)design->first; n <= (int64_t)design->last;
       n = 1 + (int64_t)((double)n * exp(2 * step * g_rand_double(random)))) {
    Training *next = train_model(arena, kirchhoff, model, (Sizes){n, n, 1, 0}, design->runs,
                                 seed * 1000000 + (uint64_t)n);
    if (training)
      *ARENA_PUSH(arena, training->cells, training->cell_count) = next->cells[0];
    else
      training = next;
  }
  return training;
}

typedef struct {
  int trials, answered, held, excluded;
} Tally;

static void try_line(Tally *tally, Arena *arena, const Training *training, const char *mean,
                     size_t line) {
  double far = 10 * (double)training->cells[training->cell_count - 1]->n;
  const Expr *truth = expr_parse(arena, mean);
  Estimate estimate =
      estimate_of(arena, training, nullptr, arena_format(arena, "taken(%zu)", line), far);
  Formula found = estimate.mean;
  double value = expr_value(truth, far);
  bool excluded = (found.has_slowest && growth_compare(growth_of(truth), found.slowest) < 0) ||
                  (found.has_fastest && growth_compare(growth_of(truth), found.fastest) > 0);
  if (excluded)
    g_test_message("%s was taken for %s", mean,
                   found.term_count ? formula_text(arena, &found) : found.reason);
  tally->trials++;
  tally->excluded += excluded;
  tally->answered += found.status != FORMULA_UNRESOLVED;
  tally->held += estimate.predicted->low <= value && value <= estimate.predicted->high;
}

static void test_design(gconstpointer design) {
  Tally tally = {};
  for (unsigned long seed = 1; seed <= SEEDS; seed++)
    for (size_t m = 0; m < G_N_ELEMENTS(MODELS); m++) {
      g_autoptr(Arena) arena = arena_new();
      const Training *training = train_design(arena, MODELS[m], design, seed);
      for (size_t k = 0; k < LINES; k++)
        try_line(&tally, arena, training, MEANS[m][k], k + 1);
    }
  g_test_message("of %d: %d answered, %d intervals hold, %d bounds leave out the truth",
                 tally.trials, tally.answered, tally.held, tally.excluded);
  g_assert_cmpint(tally.answered, >=, tally.trials / 2);
  g_assert_cmpfloat(tally.held, >=, 0.9 * tally.trials);
  g_assert_cmpfloat(tally.excluded, <=, 0.05 * tally.trials);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  static const Design single = {20, 50000, 100, 1}, narrow = {100, 2000, 10, 100},
                      wide = {4, 20000, 30, 100};
  g_test_add_data_func("/trust/one-run-a-size", &single, test_design);
  g_test_add_data_func("/trust/narrow-range", &narrow, test_design);
  g_test_add_data_func("/trust/wide-range", &wide, test_design);
  return g_test_run();
}
