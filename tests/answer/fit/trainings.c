#include "tests/answer/fit/trainings.h"

#include "expr/lower.h"
#include "tests/support/sample_grammars.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>

static void add_run(Cell *cell, const Training *training, Model *model, ModelRun run) {
  const Kirchhoff *kirchhoff = training->kirchhoff;
  Jumps jumps = {};
  model(&jumps, run);
  uint64_t counts[MODEL_LINES];
  for (size_t k = 0; k < kirchhoff->free_count; k++) {
    const Rule *rule = &kirchhoff->grammar->rules[kirchhoff->free_rules[k]];
    counts[k] = (rule->probability ? jumps.passed : jumps.taken)[rule->left + 1];
  }
  CountedRun counted = {run.number, 1, run.number % CELL_GROUPS, counts, counts};
  g_assert_true(cell_add_run(cell, &training->shape, &counted));
}

Training *train_model(Arena *arena, const Kirchhoff *kirchhoff, Model *model, Sizes sizes,
                      uint64_t runs, unsigned long seed) {
  Training *training = ARENA_NEW(arena, Training);
  *training = (Training){.kirchhoff = kirchhoff,
                         .shape = {kirchhoff->free_count, kirchhoff->free_count, nullptr, 0},
                         .exhaustive = runs == ALL_PERMUTATIONS};
  gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
  gsl_rng_set(random, seed);
  for (int64_t n = sizes.first; n <= sizes.last;
       n = (sizes.factor > 0 ? (int64_t)((double)n * sizes.factor) : n) + sizes.step) {
    Cell *cell = cell_new(arena, &training->shape, n);
    uint64_t count = training->exhaustive ? (uint64_t)gsl_sf_fact((unsigned)n) : runs;
    for (uint64_t number = 0; number < count; number++)
      add_run(cell, training, model, (ModelRun){n, number, random});
    *ARENA_PUSH(arena, training->cells, training->cell_count) = cell;
  }
  gsl_rng_free(random);
  return training;
}

const Kirchhoff *loops_grammar(Arena *arena) {
  static const SampleLine lines[] = {{1, 1, false}, {1, 2, false}, {1, 3, false}};
  return sample_grammar(arena, lines, G_N_ELEMENTS(lines));
}

static bool jump(Jumps *jumps, size_t line, bool taken) {
  (taken ? jumps->taken : jumps->passed)[line]++;
  return taken;
}

/* Key j moves past `moves` of the j - 1 before it. */
static void insert(Jumps *jumps, uint64_t j, uint64_t n, uint64_t moves) {
  bool to_front = moves == j - 1;
  jumps->passed[5] += moves;
  jumps->taken[5] += !to_front;
  jumps->passed[9] += to_front;
  jumps->taken[9] += moves - to_front;
  jump(jumps, 12, j < n);
}

void model_insertion(Jumps *jumps, ModelRun run) {
  for (uint64_t j = 2; j <= (uint64_t)run.n; j++)
    insert(jumps, j, (uint64_t)run.n, gsl_rng_get(run.random) * j >> 32);
}

void model_insertion_enumerated(Jumps *jumps, ModelRun run) {
  for (uint64_t j = 2; j <= (uint64_t)run.n; run.number /= j++)
    insert(jumps, j, (uint64_t)run.n, run.number % j);
}

/* From index 1. */
static int64_t *random_keys(ModelRun run) {
  int64_t *keys = g_new0(int64_t, (size_t)run.n + 1);
  for (int64_t i = 1; i <= run.n; i++)
    keys[i] = (int64_t)gsl_rng_get(run.random);
  return keys;
}

void model_bubble(Jumps *jumps, ModelRun run) {
  g_autofree int64_t *keys = random_keys(run);
  int64_t last = run.n;
  do {
    int64_t bound = last;
    last = 0;
    for (int64_t j = 1; jump(jumps, 15, j < bound); j++)
      if (!jump(jumps, 8, keys[j] <= keys[j + 1])) {
        int64_t key = keys[j];
        keys[j] = keys[j + 1];
        keys[j + 1] = key;
        last = j;
      }
  } while (jump(jumps, 16, last > 0));
}

static void sift(Jumps *jumps, int64_t *keys, int64_t key, int64_t i, int64_t right) {
  for (int64_t j = 2 * i;; i = j, j *= 2) {
    if (jump(jumps, 21, j < right))
      j += !jump(jumps, 11, keys[j] >= keys[j + 1]);
    else if (!jump(jumps, 22, j == right))
      break;
    if (jump(jumps, 16, key >= keys[j]))
      break;
    keys[i] = keys[j];
  }
  keys[i] = key;
}

static void heapsort_keys(Jumps *jumps, int64_t *keys, int64_t n) {
  int64_t left = n / 2;
  do
    sift(jumps, keys, keys[left], left, n);
  while (jump(jumps, 24, --left > 0));
  for (int64_t right = n - 1; jump(jumps, 29, right > 1); right--) {
    sift(jumps, keys, keys[right + 1], 1, right);
    jump(jumps, 24, false);
  }
}

void model_heapsort(Jumps *jumps, ModelRun run) {
  g_autofree int64_t *keys = random_keys(run);
  heapsort_keys(jumps, keys, run.n);
}

static int64_t nearly_ordered_key(ModelRun run, int64_t i) {
  return 8 * i - run.n * gsl_ran_bernoulli(run.random, 0.16);
}

void model_heapsort_nearly_ordered(Jumps *jumps, ModelRun run) {
  g_autofree int64_t *keys = g_new0(int64_t, (size_t)run.n + 1);
  for (int64_t i = 1; i <= run.n; i++)
    keys[i] = nearly_ordered_key(run, i);
  heapsort_keys(jumps, keys, run.n);
}

void model_heapsort_nearly_reversed(Jumps *jumps, ModelRun run) {
  g_autofree int64_t *keys = g_new0(int64_t, (size_t)run.n + 1);
  for (int64_t i = 1; i <= run.n; i++)
    keys[run.n + 1 - i] = nearly_ordered_key(run, i);
  heapsort_keys(jumps, keys, run.n);
}

/* Recurses into the smaller part only. */
static uint64_t partition_all(gsl_rng *random, uint64_t n) {
  uint64_t comparisons = 0;
  while (n > 1) {
    uint64_t below = gsl_rng_get(random) * n >> 32, above = n - 1 - below;
    comparisons += n - 1 + partition_all(random, MIN(below, above));
    n = MAX(below, above);
  }
  return comparisons;
}

void model_quicksort(Jumps *jumps, ModelRun run) {
  jumps->taken[1] = partition_all(run.random, (uint64_t)run.n);
}

Basis basis_from(Arena *arena, const char *functions) {
  Basis basis = {};
  g_auto(GStrv) texts = g_strsplit(functions ? functions : "", ";", 0);
  for (char **text = texts; *text; text++) {
    const Expr *function = expr_parse(arena, *text);
    g_assert(function);
    *ARENA_PUSH(arena, basis.functions, basis.count) = function;
  }
  return basis;
}

Estimate estimate_of(Arena *arena, const Training *training, const char *basis, const char *cost,
                     double at) {
  FitOptions *options = ARENA_NEW(arena, FitOptions);
  options->basis = basis_from(arena, basis);
  return fitter_estimate(fitter_new(arena, training, options),
                         sample_cost(arena, training->kirchhoff, cost), &at, 1);
}
