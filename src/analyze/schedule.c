#include "analyze/schedule.h"

#include <math.h>

/* Work is measured in instructions. A key and a run cost about this many. */
static const double key_work = 12, run_work = 300;
static const double size_budget = 4e7, sizes_per_octave = 3;
/* Exact values are worth more: each size that fits gives another equation. */
static const double exhaustive_budget = 2e9;
static const int64_t largest_chosen_size = INT64_C(1) << 40;

enum {
  PILOT_RUNS = 2,
  PILOT_SIZES_AT_ONCE = 6,
  SMALLEST_RANDOM_SIZE = 4,
  LARGEST_EXHAUSTIVE_SIZE = 40,
  LEAST_SAMPLES = CELL_GROUPS,
  MOST_SAMPLES = 20000,
};

typedef struct {
  int64_t n;
  uint64_t available; /* runs */
  double work;        /* of one run, once a pilot has measured it */
} Size;

struct Schedule {
  Arena *arena;
  const Trainee *trainee;
  uint64_t samples;
  bool exhaustive;
  bool chooses_sizes;
  Size *sizes;
  size_t count, measured;
  Form instructions;
};

static void add_size(Schedule *schedule, int64_t n, uint64_t available) {
  *ARENA_PUSH(schedule->arena, schedule->sizes, schedule->count) = (Size){n, available, 0};
}

static bool count_runs(const Trainee *trainee, int64_t n, uint64_t *available, Fault *fault) {
  *available = UINT64_MAX;
  return trainee->origin == ORIGIN_RANDOM || input_runs(trainee->input, n, available, fault);
}

static bool add_given_sizes(Schedule *schedule, const int64_t *sizes, size_t count, Span span,
                            Diagnostics *diagnostics) {
  const Trainee *trainee = schedule->trainee;
  int64_t first_missing = 0;
  for (size_t k = 0; k < count; k++) {
    uint64_t available = 0;
    Fault fault;
    if (!count_runs(trainee, sizes[k], &available, &fault)) {
      diagnose_fault(diagnostics, &fault);
      return false;
    }
    if (available)
      add_size(schedule, sizes[k], available);
    else if (!first_missing)
      first_missing = sizes[k];
  }
  if (schedule->count == 0)
    diagnose_error(diagnostics, span, "%s has no data at any of these sizes", trainee->input_name);
  else if (first_missing)
    diagnose_warning(diagnostics, span,
                     "%s has no data at %zu of these sizes, the first being %" G_GINT64_FORMAT
                     "; they are left out",
                     trainee->input_name, count - schedule->count, first_missing);
  return schedule->count > 0;
}

static int64_t next_geometric(int64_t n) {
  double rung = round(log2((double)n) * sizes_per_octave);
  return MAX(n + 1, (int64_t)round(exp2((rung + 1) / sizes_per_octave)));
}

/* Every size that might be chosen. The pilot cuts this short. */
static bool add_candidate_sizes(Schedule *schedule, Span span, Diagnostics *diagnostics) {
  int64_t n = schedule->trainee->origin == ORIGIN_RANDOM ? SMALLEST_RANDOM_SIZE : 2;
  if (!add_given_sizes(schedule, &n, 1, span, diagnostics))
    return false;
  for (;;) {
    bool enumerates = schedule->exhaustive && schedule->sizes[schedule->count - 1].available > 1;
    n = enumerates && n < LARGEST_EXHAUSTIVE_SIZE ? n + 1 : next_geometric(n);
    uint64_t available = 0;
    Fault fault;
    if (n > largest_chosen_size || !count_runs(schedule->trainee, n, &available, &fault) ||
        !available)
      return true;
    add_size(schedule, n, available);
  }
}

Schedule *schedule_new(Arena *arena, const PlanAnalysis *analysis, const Trainee *trainee,
                       Diagnostics *diagnostics) {
  Schedule *schedule = ARENA_NEW(arena, Schedule);
  size_t count = analysis->size_count;
  const int64_t *sizes = count ? analysis->sizes : input_sizes(trainee->input, &count);
  const Expr *instructions = expr_apply(
      arena, trainee->subject->has_words ? OP_LENGTH : OP_INSTRUCTIONS, NO_SPAN, NULL, 0);
  const Cost *work =
      cost_bind(arena, trainee->kirchhoff, trainee->subject_name, instructions, diagnostics);
  if (!work)
    return NULL;
  *schedule = (Schedule){.arena = arena,
                         .trainee = trainee,
                         .samples = analysis->samples,
                         .exhaustive = trainee->origin == ORIGIN_EXHAUSTIVE,
                         .chooses_sizes = !sizes,
                         .instructions = cost_form(arena, work, 1)};
  bool sound = sizes ? add_given_sizes(schedule, sizes, count, analysis->sizes_span, diagnostics)
                     : add_candidate_sizes(schedule, analysis->sizes_span, diagnostics);
  return sound ? schedule : NULL;
}

static bool fits_budget(const Schedule *schedule, Size size, double work) {
  if (schedule->exhaustive)
    return work * (double)size.available <= (size.available > 1 ? exhaustive_budget : size_budget);
  return work * (double)MIN(size.available, LEAST_SAMPLES) <= size_budget;
}

/* Takes the work to grow exponentially, so that it errs on the safe side. */
static double predicted_work(const Schedule *schedule, int64_t n) {
  Size last = schedule->sizes[schedule->measured - 1];
  Size before = schedule->sizes[schedule->measured - 2];
  double ratio = fmax(last.work / before.work, 1);
  return last.work * pow(ratio, (double)(n - last.n) / (double)(last.n - before.n));
}

static void add_batch(const Schedule *schedule, GArray *batches, Size size, uint64_t runs) {
  Batch batch = {.trainee = schedule->trainee, .n = size.n, .runs = MIN(runs, size.available)};
  g_array_append_val(batches, batch);
}

void schedule_add_pilots(Schedule *schedule, GArray *batches) {
  if (!schedule->chooses_sizes && (schedule->samples || schedule->exhaustive))
    return;
  size_t first = schedule->measured, end = schedule->count;
  if (schedule->chooses_sizes)
    end = MIN(end, first + (first ? PILOT_SIZES_AT_ONCE : 2));
  for (size_t k = first; k < end; k++) {
    Size size = schedule->sizes[k];
    if (schedule->chooses_sizes && first &&
        !fits_budget(schedule, size, predicted_work(schedule, size.n))) {
      if (k == first)
        schedule->count = k;
      return;
    }
    add_batch(schedule, batches, size, PILOT_RUNS);
  }
}

void schedule_observe(Schedule *schedule, const Batch *pilot) {
  mpq_ptr steps = arena_rationals(schedule->arena, 1);
  cell_mean(steps, pilot->cell, &schedule->trainee->shape, schedule->instructions);
  schedule->sizes[schedule->measured++].work =
      mpq_get_d(steps) +
      (key_work * (double)pilot->keys + (double)pilot->writer_work) / (double)pilot->runs +
      run_work;
}

static uint64_t runs_at(const Schedule *schedule, Size size) {
  if (schedule->exhaustive)
    return size.available;
  if (schedule->samples)
    return schedule->samples;
  /* A whole number of runs for each group. */
  double per_group = round(size_budget / size.work / (double)CELL_GROUPS);
  return CLAMP((uint64_t)per_group * CELL_GROUPS, LEAST_SAMPLES, MOST_SAMPLES);
}

void schedule_add_training(const Schedule *schedule, GArray *batches) {
  for (size_t k = 0; k < schedule->count; k++)
    add_batch(schedule, batches, schedule->sizes[k], runs_at(schedule, schedule->sizes[k]));
}

bool schedule_stop_before(Schedule *schedule, int64_t n) {
  if (!schedule->chooses_sizes || n <= schedule->sizes[0].n)
    return false;
  while (schedule->sizes[schedule->count - 1].n >= n)
    schedule->count--;
  schedule->measured = MIN(schedule->measured, schedule->count);
  return true;
}
