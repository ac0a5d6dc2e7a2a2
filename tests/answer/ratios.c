/* How often the interval of a ratio holds the true one, over many seeds. */
#include "answer/compare.h"
#include "answer/fit/series.h"
#include "base/hash.h"
#include "tests/answer/fit/trainings.h"
#include "tests/support/sample_grammars.h"

#include <math.h>

static const Sizes sizes = {20, 1000, 0, 1.25};
static const char cost_text[] = "taken(1)";
constexpr double true_ratio = 20.25 / 20;
constexpr double far_size = 4000;

/* A run's input depends on this, its size and its number alone, as in training. */
static uint64_t seed;

static uint64_t draw(ModelRun run, uint64_t key, uint64_t most) {
  return hash_mix(hash_mix(hash_mix(3 * seed + key) + (uint64_t)run.n) + run.number) % (most + 1);
}

/* A mean of 20n. */
static void model_cheap(Jumps *jumps, ModelRun run) {
  jumps->taken[1] = 10 * (uint64_t)run.n + draw(run, 0, 20 * (uint64_t)run.n);
}

/* That and n/4 more, with a little noise of its own. */
static void model_dear(Jumps *jumps, ModelRun run) {
  model_cheap(jumps, run);
  jumps->taken[1] += (draw(run, 1, 2 * (uint64_t)run.n) + draw(run, 2, 3)) / 4;
}

/* The observations alone, which take no fit. */
static Estimate observations_of(Arena *arena, const Training *training, const Cost *cost) {
  Series series = series_of_cost(arena, training, cost, cost_forms(arena, training, cost));
  Estimate estimate = {};
  for (const Point *point = series.points; point < series.points + series.count; point++) {
    const Cell *cell = training->cells[point->cell];
    *ARENA_PUSH(arena, estimate.observed, estimate.observed_count) =
        (Observation){cell->n,
                      cell->runs,
                      point->value,
                      point->run_variance,
                      point->noise * (double)cell->runs,
                      .rare_runs = INFINITY};
  }
  return estimate;
}

typedef struct {
  uint64_t runs[2];
  bool predicts;
  int seeds;
  double least_held, most_held, least_told;
} RatioTrial;

static Standing dear_standing(Arena *arena, const RatioTrial *trial) {
  const Kirchhoff *kirchhoff = loops_grammar(arena);
  const Cost *cost = sample_cost(arena, kirchhoff, cost_text);
  Estimate estimates[2];
  Contender contenders[2];
  for (size_t k = 0; k < 2; k++) {
    const Training *training =
        train_model(arena, kirchhoff, k ? model_dear : model_cheap, sizes, trial->runs[k], 1);
    estimates[k] = trial->predicts ? estimate_of(arena, training, nullptr, cost_text, far_size)
                                   : observations_of(arena, training, cost);
    contenders[k] = (Contender){k ? "dear" : "cheap", training, cost, &estimates[k], {}};
  }
  Comparison comparison = {.baseline = "cheap", .contenders = contenders, .subject_count = 2};
  compare(&comparison, arena);
  const Standing *standings = comparison.rankings[comparison.ranking_count - 1].standings;
  return standings[g_str_equal(standings->subject, "cheap")];
}

static void test_ratio(gconstpointer data) {
  const RatioTrial *trial = data;
  double held = 0, told = 0;
  for (seed = 1; seed <= (uint64_t)trial->seeds; seed++) {
    g_autoptr(Arena) arena = arena_new();
    Standing dear = dear_standing(arena, trial);
    held += dear.ratio_low <= true_ratio && true_ratio <= dear.ratio_high;
    told += dear.rank == 2;
  }
  g_test_message("of %d, %.0f held and %.0f were told apart", trial->seeds, held, told);
  g_assert_cmpfloat(held / trial->seeds, >=, trial->least_held);
  g_assert_cmpfloat(held / trial->seeds, <=, trial->most_held);
  g_assert_cmpfloat(told / trial->seeds, >=, trial->least_told);
}

/* The gap is a twenty-third of one run's standard deviation. The bounds on the share that holds are
 * three standard errors from 95%. */
int main(int count, char **arguments) {
  static const RatioTrial trials[] = {
      {{2, 2}, false, 400, 0.917, 0.983, 0.4},     {{2, 3}, false, 400, 0.917, 0.983, 0.4},
      {{12, 40}, false, 400, 0.917, 0.983, 0.95},  {{100, 100}, false, 400, 0.917, 0.983, 0.95},
      {{150, 70}, false, 400, 0.917, 0.983, 0.95}, {{20, 24}, true, 30, 0.83, 1, 0.6}};
  g_test_init(&count, &arguments, nullptr);
  for (const RatioTrial *trial = trials; trial < trials + G_N_ELEMENTS(trials); trial++) {
    g_autofree char *path = g_strdup_printf("/answer/ratios/%s/%d-and-%d-runs",
                                            trial->predicts ? "predicted" : "observed",
                                            (int)trial->runs[0], (int)trial->runs[1]);
    g_test_add_data_func(path, trial, test_ratio);
  }
  return g_test_run();
}
