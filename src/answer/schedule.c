#include "answer/schedule.h"

#include "answer/fit/rare.h"
#include "answer/question.h"
#include "expr/lower.h"

#include <math.h>

/* Work is measured in instructions, of which several run in a nanosecond. Drawing a key, parsing a
 * symbol, starting a run and summing the product of two counts cost about this many. */
constexpr double key_work = 30;
constexpr double symbol_work = 20;
constexpr double run_work = 1000;
constexpr double product_work = 10;
/* For each size, unless there are more than the usual number; and for one run at a chosen size. */
constexpr double size_budget = 2.5e8;
constexpr double run_budget = 2.5e7;
constexpr double byte_budget = 0x1p30;
/* Exact values are worth more: each size that fits gives another equation. */
constexpr double exhaustive_budget = 5e9;
/* A cost whose runs spread by more than this share of its mean gets a larger budget. */
constexpr double usual_spread = 0.025;
constexpr double largest_effort = 3;
/* One that does not double over five octaves, like a logarithm, hides its growth in that noise. */
constexpr double flat_effort = 1.75;
/* A precision is aimed at with this many times the runs that it seems to take. */
constexpr double precision_reserve = 1.25;
/* Work that is foreseen to reach this share of the limit may well pass it. */
constexpr double near_limit = 0.01;
constexpr double sizes_per_octave = 3;
constexpr int64_t largest_chosen_size = INT64_C(1) << 40;
/* At given sizes the limit is past any quadratic sort. Either stops an endless loop at a small size
 * within seconds. */
static const char given_sizes_limit[] = "2e9 + 50*n^2", chosen_sizes_limit[] = "2e9";

constexpr int PILOT_RUNS = 2;
constexpr int PILOT_SIZES_AT_ONCE = 6;
constexpr int GAUGE_RUNS = 2 * CELL_GROUPS;
constexpr int SMALLEST_RANDOM_SIZE = 4;
constexpr int LARGEST_DENSE_SIZE = 40;
constexpr int USUAL_SIZE_COUNT = 50;
constexpr int SPREAD_SIZES = 15;
constexpr int LEVEL_SIZES = 6;
constexpr int LEAST_KEPT_SIZES = 8;
/* Chosen sizes are trained in stages, so that none is run far beyond the reach of its samples. */
constexpr int FIRST_STAGE_END = 1 << 16;
constexpr int STAGE_RATIO = 32;
constexpr int LEAST_SAMPLES = CELL_GROUPS / 2;
constexpr int USUAL_MOST_SAMPLES = 20000;

typedef struct {
  int64_t n;
  uint64_t available; /* runs */
  double work, bytes; /* of one run, once a pilot has measured them */
  double spread;      /* the largest variance of a cost in the pilot, over its squared mean */
  double level;       /* the smallest mean of a cost that varied there, or 0 */
} Size;

struct Schedule {
  Arena *arena;
  const Trainee *trainee;
  const PlanAnalysis *analysis;
  const Cost *const *costs;
  size_t cost_count;
  bool exhaustive;
  bool chooses_sizes;
  Size *sizes;
  size_t count, measured;
  const Cost *instructions, *allocated; /* the second may be null */
  /* For a precision: the runs that were last tried at the largest size, and those that it takes. */
  uint64_t gauged_runs, precise_runs;
  /* A run that passed its limit at a chosen size. The smaller sizes show whether it is a fault. */
  Batch overrun;
  Failure overrun_failure;
};

static void add_size(Schedule *schedule, int64_t n, uint64_t available) {
  *ARENA_PUSH(schedule->arena, schedule->sizes, schedule->count) =
      (Size){.n = n, .available = available};
}

static bool count_runs(const Trainee *trainee, int64_t n, uint64_t *available, Fault *fault) {
  *available = UINT64_MAX;
  bool counted =
      trainee->origin == ORIGIN_RANDOM || input_runs(trainee->input, n, available, fault);
  *available /= trainee->origin == ORIGIN_DATA && trainee->subject->draws ? 2 : 1;
  return counted;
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
    n = enumerates && n < LARGEST_DENSE_SIZE ? n + 1 : next_geometric(n);
    uint64_t available = 0;
    Fault fault;
    if (n > largest_chosen_size || !count_runs(schedule->trainee, n, &available, &fault) ||
        !available)
      return true;
    add_size(schedule, n, available);
  }
}

static const Cost *bind_selector(Arena *arena, const Trainee *trainee, Op selector,
                                 Diagnostics *diagnostics) {
  return cost_bind(arena, trainee->kirchhoff, trainee->subject_name,
                   expr_apply(arena, selector, NO_SPAN, nullptr, 0), diagnostics);
}

static Schedule *schedule_new(Arena *arena, const PlanAnalysis *analysis, Trainee *trainee,
                              const Cost *const *costs, size_t cost_count,
                              Diagnostics *diagnostics) {
  Schedule *schedule = ARENA_NEW(arena, Schedule);
  size_t count = analysis->size_count;
  const int64_t *sizes = count ? analysis->sizes : input_sizes(trainee->input, &count);
  *schedule = (Schedule){
      .arena = arena,
      .trainee = trainee,
      .analysis = analysis,
      .costs = costs,
      .cost_count = cost_count,
      .exhaustive = trainee->origin == ORIGIN_EXHAUSTIVE,
      .chooses_sizes = !sizes,
      .instructions = bind_selector(
          arena, trainee, trainee->subject->has_words ? OP_LENGTH : OP_INSTRUCTIONS, diagnostics),
      .allocated = bind_selector(arena, trainee, OP_ALLOCATED, diagnostics_new(arena, nullptr))};
  if (!schedule->instructions)
    return nullptr;
  if (!trainee->limit)
    trainee->limit = expr_parse(arena, sizes ? given_sizes_limit : chosen_sizes_limit);
  bool sound = sizes ? add_given_sizes(schedule, sizes, count, analysis->sizes_span, diagnostics)
                     : add_candidate_sizes(schedule, analysis->sizes_span, diagnostics);
  return sound ? schedule : nullptr;
}

/* Takes work and memory to grow exponentially, so that it errs on the safe side. */
static bool fits_budget(const Schedule *schedule, Size size) {
  Size last = schedule->sizes[schedule->measured - 1];
  Size before = schedule->sizes[schedule->measured - 2];
  double steps = (double)(size.n - last.n) / (double)(last.n - before.n);
  double work = last.work * pow(fmax(last.work / before.work, 1), steps);
  double bytes = last.bytes * pow(fmax(last.bytes / fmax(before.bytes, 1), 1), steps);
  if (bytes > byte_budget + schedule->sizes[0].bytes)
    return false;
  if (schedule->exhaustive && size.available > 1)
    return work * (double)size.available <= exhaustive_budget;
  /* What a program spends at any size, as on a table, must not leave it without a range. */
  double budget = schedule->exhaustive || size.available == 1 ? size_budget : run_budget;
  return work <= fmax(budget, 2 * schedule->sizes[0].work);
}

static void add_batch(const Schedule *schedule, GArray *batches, Size size, uint64_t runs) {
  Batch batch = {.trainee = schedule->trainee, .n = size.n, .runs = MIN(runs, size.available)};
  g_array_append_val(batches, batch);
}

static void add_work_pilots(Schedule *schedule, GArray *batches) {
  size_t first = schedule->measured, end = schedule->count;
  if (schedule->chooses_sizes)
    end = MIN(end, first + (first ? PILOT_SIZES_AT_ONCE : 2));
  for (size_t k = first; k < end; k++) {
    if (schedule->chooses_sizes && first && !fits_budget(schedule, schedule->sizes[k])) {
      if (k == first)
        schedule->count = k;
      return;
    }
    add_batch(schedule, batches, schedule->sizes[k], PILOT_RUNS);
  }
}

static void schedule_add_pilots(Schedule *schedule, GArray *batches) {
  if (!schedule->chooses_sizes && (schedule->analysis->samples || schedule->exhaustive))
    return;
  add_work_pilots(schedule, batches);
  Size largest = schedule->sizes[schedule->count - 1];
  uint64_t runs = MIN(MAX(schedule->precise_runs, GAUGE_RUNS), largest.available);
  if (schedule->measured == schedule->count && schedule->analysis->precision > 0 &&
      !schedule->exhaustive && runs > schedule->gauged_runs)
    add_batch(schedule, batches, largest, runs);
}

static Point observed_cost(Arena *arena, const Batch *pilot, const Cost *cost) {
  Cell *cell = pilot->cell;
  Training training = {.shape = pilot->trainee->shape, .cells = &cell, .cell_count = 1};
  Form form = cost ? cost_form(arena, cost, pilot->n) : (Form){};
  return form.weights ? point_of_form(arena, &training, 0, form, cost) : (Point){};
}

static bool gauge(Schedule *schedule, const Batch *pilot, double spread, Diagnostics *diagnostics) {
  double runs = (double)pilot->runs, needed = spread * pow(1.96 / schedule->analysis->precision, 2);
  if (needed > (double)PLAN_SAMPLES_LIMIT && schedule->trainee->origin == ORIGIN_RANDOM) {
    diagnose_error(diagnostics, schedule->trainee->span,
                   "this precision takes about %.2g samples of '%s' on %s, and the limit is %.0g",
                   needed, schedule->trainee->subject_name, schedule->trainee->input_name,
                   (double)PLAN_SAMPLES_LIMIT);
    return false;
  }
  schedule->gauged_runs = pilot->runs;
  schedule->precise_runs =
      (uint64_t)(needed > runs ? fmin(precision_reserve * needed, PLAN_SAMPLES_LIMIT) : runs);
  return true;
}

static bool schedule_observe(Schedule *schedule, const Batch *pilot, Diagnostics *diagnostics) {
  g_autoptr(Arena) scratch = arena_new();
  double spread = 0, level = 0, runs = (double)pilot->runs;
  for (size_t k = 0; k < schedule->cost_count; k++) {
    Point cost = observed_cost(scratch, pilot, schedule->costs[k]);
    if (cost.value != 0)
      spread = fmax(spread, cost.run_variance / (cost.value * cost.value));
    if (cost.run_variance > 0)
      level = level > 0 ? fmin(level, fabs(cost.value)) : fabs(cost.value);
  }
  if (schedule->measured == schedule->count)
    return gauge(schedule, pilot, spread, diagnostics);
  Size *size = schedule->sizes + schedule->measured++;
  double tracked = (double)schedule->trainee->shape.tracked_count;
  double step_work = schedule->trainee->subject->has_words ? symbol_work : 1;
  size->work = step_work * observed_cost(scratch, pilot, schedule->instructions).value + run_work +
               (key_work * (double)pilot->keys + (double)pilot->writer_work) / runs +
               product_work * tracked * tracked / 2;
  size->bytes = observed_cost(scratch, pilot, schedule->allocated).value;
  size->spread = spread;
  size->level = level;
  return true;
}

/* Over the sizes from `first` up to `end`; NaN if no cost varied there. */
static double mean_level(const Size *first, const Size *end) {
  double sum = 0, count = 0;
  for (; first < end; first++) {
    sum += first->level;
    count += first->level > 0;
  }
  return sum / count;
}

static bool is_flat(const Schedule *schedule) {
  if (!schedule->chooses_sizes || schedule->measured < SPREAD_SIZES + LEVEL_SIZES)
    return false;
  const Size *end = schedule->sizes + schedule->measured, *earlier = end - SPREAD_SIZES;
  return mean_level(end - LEVEL_SIZES, end) < 2 * mean_level(earlier - LEVEL_SIZES, earlier);
}

/* By what factor the budget of a size grows for noisy costs, and shrinks for many sizes. */
static double effort_of(const Schedule *schedule) {
  size_t count = MIN(schedule->measured, SPREAD_SIZES);
  double spread = 0;
  for (size_t k = schedule->measured - count; k < schedule->measured; k++)
    spread += schedule->sizes[k].spread / (double)count;
  return fmin(fmax(sqrt(spread) / usual_spread, 1), largest_effort) *
         (is_flat(schedule) ? flat_effort : 1) *
         fmin((double)USUAL_SIZE_COUNT / (double)schedule->count, 1);
}

static uint64_t runs_at(const Schedule *schedule, Size size, double effort) {
  if (schedule->exhaustive)
    return size.available;
  if (schedule->analysis->samples)
    return schedule->analysis->samples;
  uint64_t runs = (uint64_t)(effort * fmin(size_budget / size.work, USUAL_MOST_SAMPLES));
  if (runs > CELL_GROUPS)
    runs -= runs % CELL_GROUPS;
  return MAX(MAX(runs, LEAST_SAMPLES), schedule->precise_runs);
}

static size_t schedule_sound_sizes(const Schedule *schedule, const Training *training);

static void schedule_add_training(const Schedule *schedule, const Training *training,
                                  GArray *batches) {
  size_t count = training->cell_count;
  int64_t done = count ? training->cells[count - 1]->n : INT64_MIN;
  if (done >= schedule->sizes[schedule->count - 1].n ||
      (count && schedule_sound_sizes(schedule, training) + LEVEL_SIZES < count))
    return;
  int64_t end = !schedule->chooses_sizes ? INT64_MAX : count ? STAGE_RATIO * done : FIRST_STAGE_END;
  double effort = effort_of(schedule);
  const Size *last = schedule->sizes + schedule->count - 1;
  /* Work that explodes leaves few rungs of the ladder, so the sizes between them are run too. */
  bool fills_gaps = schedule->chooses_sizes && last->n <= LARGEST_DENSE_SIZE &&
                    schedule->trainee->origin != ORIGIN_DATA;
  for (const Size *rung = schedule->sizes; rung <= last && rung->n <= end; rung++) {
    Size size = *rung;
    if (size.n <= done)
      continue;
    do
      add_batch(schedule, batches, size, runs_at(schedule, size, effort));
    while (fills_gaps && rung > schedule->sizes && --size.n > rung[-1].n);
  }
}

static bool schedule_stop_before(Schedule *schedule, int64_t n) {
  if (!schedule->chooses_sizes || n <= schedule->sizes[0].n)
    return false;
  while (schedule->sizes[schedule->count - 1].n >= n)
    schedule->count--;
  schedule->measured = MIN(schedule->measured, schedule->count);
  schedule->gauged_runs = schedule->precise_runs = 0;
  return true;
}

static bool schedule_give_up(Schedule *schedule, const Batch *batch, const Failure *failure) {
  if (failure->fault.too_large && schedule_stop_before(schedule, batch->n))
    return true;
  if (!failure->fault.overran || schedule->count <= LEAST_KEPT_SIZES ||
      batch->n < schedule->sizes[LEAST_KEPT_SIZES].n || !schedule_stop_before(schedule, batch->n))
    return false;
  schedule->overrun = *batch;
  schedule->overrun_failure = *failure;
  return true;
}

static Horizon horizon_of(const Training *training, const Cost *cost) {
  g_autoptr(Arena) scratch = arena_new();
  Form *forms = ARENA_ARRAY(scratch, Form, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++) {
    forms[i] = cost_form(scratch, cost, training->cells[i]->n);
    if (!forms[i].weights)
      return (Horizon){.sound = training->cell_count};
  }
  return rare_horizon(training, series_of_cost(scratch, training, cost, forms), forms);
}

static bool schedule_explains_overrun(const Schedule *schedule, const Training *training,
                                      int64_t n) {
  Horizon work = horizon_of(training, schedule->instructions);
  return work.excess > 0 && work.excess * pow((double)n / work.n, work.power) >=
                                near_limit * expr_value(schedule->trainee->limit, (double)n);
}

static size_t schedule_sound_sizes(const Schedule *schedule, const Training *training) {
  size_t count = training->cell_count;
  for (size_t k = 0; schedule->chooses_sizes && k < schedule->cost_count; k++) {
    Horizon horizon = schedule->costs[k] ? horizon_of(training, schedule->costs[k]) : (Horizon){};
    /* Otherwise the larger sizes are all the evidence that there is such a case. */
    if (horizon.is_measured && horizon.sound >= LEAST_KEPT_SIZES)
      count = MIN(count, horizon.sound);
  }
  return count;
}

static bool schedule_finish(const Schedule *schedule, Training *training, uint64_t seed,
                            Diagnostics *diagnostics) {
  const Trainee *trainee = schedule->trainee;
  const Batch *overrun = &schedule->overrun;
  if (overrun->trainee && !schedule_explains_overrun(schedule, training, overrun->n)) {
    train_report_failure(overrun, &schedule->overrun_failure, seed, diagnostics);
    return false;
  }
  if (overrun->trainee)
    diagnose_warning(diagnostics, trainee->span,
                     "a run of '%s' on %s passed the limit at n = %" G_GINT64_FORMAT
                     "; rare runs of smaller sizes were long too, so that size is given up",
                     trainee->subject_name, trainee->input_name, overrun->n);
  size_t sound = schedule_sound_sizes(schedule, training);
  if (sound < training->cell_count)
    diagnose_warning(diagnostics, trainee->span,
                     "the sizes of '%s' on %s end at n = %" G_GINT64_FORMAT
                     ", as beyond it too few runs meet a rare and costly case; more samples reach "
                     "further",
                     trainee->subject_name, trainee->input_name, training->cells[sound - 1]->n);
  training->cell_count = sound;
  return true;
}

static bool bind_costs(Arena *arena, const ModelAnalysis *analysis, const PlanAnalysis *plan,
                       const ModelSubject *subject, NeededCosts *costs, Diagnostics *diagnostics) {
  const Question *question = question_bind(arena, analysis, subject, diagnostics);
  if (!question)
    return false;
  *costs = (NeededCosts){question->costs, question->expected, question->marker};
  return question_check_sizes(question, subject, plan->sizes, plan->size_count, diagnostics);
}

const Scheduler answer_scheduler = {bind_costs,       schedule_new,          schedule_add_pilots,
                                    schedule_observe, schedule_add_training, schedule_give_up,
                                    schedule_finish};
