#include "input/entropy.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <string.h>

constexpr double tally_limit = 1e8;
constexpr double key_limit = 2e10;
constexpr double bytes_for_threads = 1e9;

/* One thread's share of the samples. */
typedef struct {
  const EntropyTask *task;
  uint64_t seed, first_run, end_run;
  size_t positions;
  const double *splitters;
  uint32_t *tallies; /* by position, then bucket */
  bool failed;
  Fault fault;
} SampleShare;

bool entropy_keys_are_independent(const Expr *sequence) {
  if (sequence->op == OP_REVERSED)
    return entropy_keys_are_independent(sequence->args[0]);
  return sequence->op == OP_EACH && !expr_find(sequence, OP_PART);
}

/* Where there are few inputs, at most half of them go to the buckets. */
static bool settle_runs(EntropyTask *task, Fault *fault) {
  uint64_t available = UINT64_MAX;
  if (input_is_enumerated(task->input))
    return fault_set(fault, STATUS_MISTAKE, task->span,
                     "entropy is estimated from samples; leave out all(...)");
  if (input_origin(task->input) == ORIGIN_DATA &&
      !input_runs(task->input, task->n, &available, fault))
    return false;
  if (available < 4)
    return fault_set(fault, STATUS_MISTAKE, task->span,
                     "an entropy takes four inputs or more, but %s has %d of size %" G_GINT64_FORMAT
                     "; choose others with 'sizes'",
                     task->name, (int)available, task->n);
  task->pooled = MIN(task->pooled, available / 2);
  task->samples = MIN(task->samples, available - task->pooled);
  return true;
}

static bool check_work(const EntropyTask *task, double positions, Fault *fault) {
  if (positions * (double)MAX(task->buckets, task->pooled) > tally_limit ||
      positions * (double)task->samples > key_limit || task->samples > UINT32_MAX)
    return fault_set(fault, STATUS_MISTAKE, task->span,
                     "at n = %" G_GINT64_FORMAT " this passes a limit: positions times 'buckets' "
                     "or 'pooled' may be %g, and times 'samples' %g",
                     task->n, tally_limit, key_limit);
  return true;
}

bool entropy_check(const EntropyTask *task, Diagnostics *diagnostics) {
  EntropyTask settled = *task;
  Fault fault;
  bool sound = settle_runs(&settled, &fault) && check_work(&settled, (double)task->n, &fault);
  if (!sound)
    diagnose_fault(diagnostics, &fault);
  return sound;
}

static Sampler *sampler_of(Arena *arena, SampleShare *share) {
  const EntropyTask *task = share->task;
  return sampler_new(arena,
                     &(Sampling){.input = task->input,
                                 .arguments = &task->keys,
                                 .argument_count = 1,
                                 .seed = share->seed,
                                 .n = task->n,
                                 .group_count = 1},
                     &share->fault);
}

/* With `values` null, it only finds the number of positions. */
static bool draw(SampleShare *share, Sampler *sampler, uint64_t run, double *values) {
  Instance instance;
  if (!sampler || !sampler_draw(sampler, run, &instance, &share->fault))
    return false;
  const Keys *keys = instance.arguments;
  if (keys->type == KEYS_TEXT || keys->length == 0)
    return fault_set(&share->fault, STATUS_MISTAKE, share->task->span,
                     keys->length
                         ? "the keys of %s are text; ranks(...) gives numbers in the same order"
                         : "%s has no keys",
                     share->task->name);
  share->positions = keys->length;
  for (size_t k = 0; values && k < keys->length; k++) {
    values[k] = keys->type == KEYS_REAL ? keys->reals[k] : (double)keys->integers[k];
    if (keys->type == KEYS_INTEGER && fabs(values[k]) >= 0x1p53)
      return fault_set(&share->fault, STATUS_MISTAKE, share->task->span,
                       "whole keys must be below 2^53 to be told apart; subtract their offset");
  }
  return true;
}

/* Bucket j holds the keys above splitter j - 1, up to splitter j. */
static bool choose_splitters(Arena *arena, SampleShare *share) {
  const EntropyTask *task = share->task;
  Sampler *sampler = sampler_of(arena, share);
  if (!draw(share, sampler, 0, nullptr) ||
      !check_work(task, (double)share->positions, &share->fault))
    return false;
  size_t count = task->pooled * share->positions;
  double *pool = ARENA_ARRAY(arena, double, count),
         *splitters = ARENA_ARRAY(arena, double, task->buckets);
  for (uint64_t run = 0; run < task->pooled; run++)
    if (!draw(share, sampler, run, pool + run * share->positions))
      return false;
  gsl_sort(pool, 1, count);
  for (size_t k = 1; k < task->buckets; k++)
    splitters[k - 1] = pool[(k * count - 1) / task->buckets];
  share->splitters = splitters;
  return true;
}

static void *tally_share(void *data) {
  SampleShare *share = data;
  g_autoptr(Arena) scratch = arena_new();
  Sampler *sampler = sampler_of(scratch, share);
  size_t positions = share->positions, bucket_count = share->task->buckets;
  double *keys = ARENA_ARRAY(scratch, double, positions);
  size_t *buckets = ARENA_ARRAY(scratch, size_t, positions);
  const double *splitters = share->splitters;
  for (uint64_t run = share->first_run;
       run < share->end_run && !(share->failed = !draw(share, sampler, run, keys)); run++) {
    memset(buckets, 0, positions * sizeof *buckets);
    /* All searches go down a level together, so that none waits for memory alone. */
    for (size_t width = bucket_count, half = width / 2; half; width -= half, half = width / 2)
      for (size_t k = 0; k < positions; k++)
        buckets[k] += splitters[buckets[k] + half - 1] < keys[k] ? half : 0;
    for (size_t k = 0; k < positions; k++)
      share->tallies[k * bucket_count + buckets[k]]++;
  }
  return nullptr;
}

static double plug_in(const SampleShare *shares, size_t count) {
  const EntropyTask *task = shares->task;
  double sum = 0;
  for (size_t cell = 0; cell < shares->positions * task->buckets; cell++) {
    uint32_t tally = 0;
    for (size_t k = 0; k < count; k++)
      tally += shares[k].tallies[cell];
    double share = tally / (double)task->samples;
    sum -= tally ? share * log(share) : 0;
  }
  return sum;
}

bool entropy_estimate(Entropy *entropy, const EntropyTask *given, uint64_t seed, size_t threads,
                      Diagnostics *diagnostics) {
  g_autoptr(Arena) scratch = arena_new();
  EntropyTask task = *given;
  SampleShare whole = {.task = &task, .seed = seed};
  if (!settle_runs(&task, &whole.fault) || !choose_splitters(scratch, &whole)) {
    diagnose_fault(diagnostics, &whole.fault);
    return false;
  }
  size_t cells = MAX(whole.positions * task.buckets, 1);
  threads = MIN(threads, (size_t)(bytes_for_threads / sizeof(uint32_t)) / cells);
  SampleShare *shares = ARENA_ARRAY(scratch, SampleShare, threads);
  GThread **running = ARENA_ARRAY(scratch, GThread *, threads);
  for (size_t k = 0; k < threads; k++) {
    shares[k] = whole;
    shares[k].first_run = task.pooled + task.samples * k / threads;
    shares[k].end_run = task.pooled + task.samples * (k + 1) / threads;
    shares[k].tallies = ARENA_ARRAY(scratch, uint32_t, cells);
    running[k] = g_thread_new("entropy", tally_share, &shares[k]);
  }
  const SampleShare *failed = nullptr;
  for (size_t k = threads; k-- > 0;) {
    g_thread_join(running[k]);
    failed = shares[k].failed ? &shares[k] : failed;
  }
  if (failed)
    diagnose_fault(diagnostics, &failed->fault);
  else
    *entropy = (Entropy){task.name,    task.n,           whole.positions,          task.buckets,
                         task.samples, task.independent, plug_in(shares, threads), task.accuracy};
  return !failed;
}

/* The square of the largest bias, and the variance. Where positions may move together, it is their
 * deviations that add up, and not their variances. Below e^2 samples, ln(N)^2 would be too small.
 */
double entropy_bound(const Entropy *entropy, double samples) {
  double positions = (double)entropy->positions,
         bias = positions * (double)(entropy->buckets - 1) / samples;
  return bias * bias + positions * (entropy->independent ? 1 : positions) *
                           pow(fmax(log(samples), 2), 2) / samples;
}

double entropy_samples_needed(const Entropy *entropy) {
  double low = 0, high = 1, wanted = entropy->accuracy * entropy->accuracy;
  while (entropy_bound(entropy, high) > wanted)
    high *= 2;
  while (high - low > fmax(1, high * 1e-12)) {
    double middle = floor((low + high) / 2);
    *(entropy_bound(entropy, middle) > wanted ? &low : &high) = middle;
  }
  return high;
}
