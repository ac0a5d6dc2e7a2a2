#include "answer/schedule.h"

#include "answer/fit/portable.h"
#include "answer/fit/rare.h"
#include "answer/question.h"
#include "answer/verdict.h"
#include "expr/lower.h"

/* Work is measured in instructions, of which several run in a nanosecond. Drawing a key, parsing a
 * symbol, starting a run and summing the product of two counts cost about this many. */
constexpr double KEY_WORK = 50;
constexpr double SYMBOL_WORK = 20;
constexpr double RUN_WORK = 1000;
constexpr double PRODUCT_WORK = 10;
/* A run whose data pass the caches takes up to so many times longer. */
constexpr double CACHE_BYTES = 0x1p23;
constexpr double MISS_FACTOR = 3;
constexpr double BYTE_LIMIT = 0x1p30;

/* The work of a budget of 1, and how many times that it may become while an answer is in doubt. */
constexpr double USUAL_WORK = 2e10;
constexpr double DOUBT_FACTOR = 4;
/* Its share that goes to reaching large sizes; less if one run says as little as NOISY_SPREAD. */
constexpr double REACH_SHARE = 0.55;
constexpr double NOISY_REACH_SHARE = 0.2;
constexpr double NOISY_SPREAD = 0.02;
/* Of few sizes, each gets the share of one among so many. */
constexpr double FEWEST_SHARES = 20;
/* Repeats start with this share of their work, and end there if no run has differed. */
constexpr double FIRST_REPEATS = 0.125;
/* Exact values are worth more: each size that fits gives another equation. */
constexpr double ENUMERATION_WORK = 5e9;
/* Sizes whose runs take less are always run. A failure beyond them only ends the sizes. */
constexpr double MODEST_RUN = 2.5e7;
/* A prediction is in doubt if it may be off by this share. */
constexpr double VAGUE_SHARE = 0.05;
/* A precision is aimed at with this many times the runs that it seems to take. */
constexpr double PRECISION_RESERVE = 1.25;
/* Work that is foreseen to reach this share of the limit may well pass it. */
constexpr double NEAR_LIMIT = 0.01;
/* In octaves. By the golden section, the rungs fall evenly on every phase of a ripple. */
constexpr double LADDER_STEP = 0.3819660112501051;
/* Only a power of its base shows on which side a staircase steps. */
static const int64_t EXTRA_RUNGS[] = {8, 10, 16, 256};
constexpr int64_t LARGEST_CHOSEN_SIZE = INT64_C(1) << 40;
/* Either stops an endless loop at a small size within seconds. The first is past any quadratic
 * sort; the second is raised for runs that are foreseen to be long. */
static const char given_sizes_limit[] = "2e9 + 50*n^2", chosen_sizes_limit[] = "2e9";

constexpr int FIRST_RUNS = 2;
constexpr int RUNGS_AT_ONCE = 8;
constexpr int GAUGE_RUNS = 2 * CELL_GROUPS;
constexpr int GIVEN_SIZE_RUNS = CELL_GROUPS / 2;
constexpr int USUAL_MOST_RUNS = 50000;
constexpr int SMALLEST_RANDOM_SIZE = 4;
/* Up to here, enumerations and work that explodes get every size. */
constexpr int LARGEST_DENSE_SIZE = 48;
constexpr int LEAST_KEPT_SIZES = 8;
constexpr int MOST_JUDGED_COSTS = 8;
/* Repeats come in stages, so that none is made far beyond the reach of a rare case's samples. */
constexpr int FIRST_STAGE_END = 1 << 14;
constexpr int STAGE_RATIO = 32;

/* What has been measured of one run. */
typedef struct {
  int64_t n;
  double instructions, work, bytes; /* the work allows for the caches */
} MeasuredSize;

struct Schedule {
  Arena *arena;
  ScheduleRequest request;
  const Question *question;
  const Cost *instructions, *allocated; /* the second may be null */
  bool is_exhaustive;
  int64_t *given; /* the sizes, unless they are chosen */
  size_t given_count;
  MeasuredSize *sizes; /* one for each cell of the training */
  size_t count;
  int64_t end; /* no size from here on is run */
  /* The work that may go to first runs and to repeats, and what both would be without doubt. */
  double reach_work, repeat_work, usual_work;
  bool has_repeats, has_varied;
  uint64_t precise_runs;
  /* A failed run at a chosen size, which may or may not be a fault. */
  Batch failed;
  Failure failure;
};

static bool count_runs(const Trainee *trainee, int64_t n, uint64_t *available, Fault *fault) {
  *available = UINT64_MAX;
  bool counted =
      trainee->origin == ORIGIN_RANDOM || input_runs(trainee->input, n, available, fault);
  *available /= trainee->origin == ORIGIN_DATA && trainee->subject->draws ? 2 : 1;
  return counted;
}

static uint64_t available_runs(const Schedule *schedule, int64_t n) {
  uint64_t available = 0;
  Fault fault;
  return n < schedule->end && count_runs(schedule->request.trainee, n, &available, &fault)
             ? available
             : 0;
}

static bool keep_given_sizes(Schedule *schedule, const int64_t *sizes, size_t count,
                             Diagnostics *diagnostics) {
  const Trainee *trainee = schedule->request.trainee;
  Span span = schedule->request.plan->sizes_span;
  int64_t first_missing = 0;
  for (size_t k = 0; k < count; k++) {
    uint64_t available = 0;
    Fault fault;
    if (!count_runs(trainee, sizes[k], &available, &fault)) {
      diagnose_fault(diagnostics, &fault);
      return false;
    }
    if (available)
      *ARENA_PUSH(schedule->arena, schedule->given, schedule->given_count) = sizes[k];
    else if (!first_missing)
      first_missing = sizes[k];
  }
  if (schedule->given_count == 0)
    diagnose_error(diagnostics, span, "%s has no data at any of these sizes", trainee->input_name);
  else if (first_missing)
    diagnose_warning(diagnostics, span,
                     "%s has no data at %zu of these sizes, the first being %" G_GINT64_FORMAT
                     "; they are left out",
                     trainee->input_name, count - schedule->given_count, first_missing);
  return schedule->given_count > 0;
}

static int64_t smallest_size(const Schedule *schedule) {
  return schedule->request.trainee->origin == ORIGIN_RANDOM ? SMALLEST_RANDOM_SIZE : 2;
}

static const Cost *bind_selector(Arena *arena, const Trainee *trainee, Op selector,
                                 Diagnostics *diagnostics) {
  return cost_bind(arena, trainee->kirchhoff, trainee->subject_name,
                   expr_apply(arena, selector, NO_SPAN, nullptr, 0), diagnostics);
}

static Schedule *start(Arena *arena, ScheduleRequest request, Diagnostics *diagnostics) {
  Trainee *trainee = request.trainee;
  size_t count = request.plan->size_count;
  const int64_t *sizes = count ? request.plan->sizes : input_sizes(trainee->input, &count);
  double work = USUAL_WORK * request.plan->budget;
  Schedule *schedule = ARENA_NEW(arena, Schedule);
  *schedule = (Schedule){
      arena,
      request,
      request.costs.context,
      bind_selector(arena, trainee, trainee->subject->has_words ? OP_LENGTH : OP_INSTRUCTIONS,
                    diagnostics),
      bind_selector(arena, trainee, OP_ALLOCATED, diagnostics_new(arena, nullptr)),
      .is_exhaustive = trainee->origin == ORIGIN_EXHAUSTIVE,
      .end = sizes ? INT64_MAX : LARGEST_CHOSEN_SIZE,
      .reach_work = sizes ? 0 : NOISY_REACH_SHARE * work,
      .usual_work = work};
  if (!trainee->limit)
    trainee->limit = expr_parse(arena, sizes ? given_sizes_limit : chosen_sizes_limit);
  int64_t smallest = smallest_size(schedule);
  if (!schedule->instructions ||
      !keep_given_sizes(schedule, sizes ? sizes : &smallest, sizes ? count : 1, diagnostics))
    return nullptr;
  schedule->given = sizes ? schedule->given : nullptr;
  return schedule;
}

static Point cost_in(Arena *arena, const Training *training, size_t cell, const Cost *cost) {
  Form form = cost ? cost_form(arena, cost, training->cells[cell]->n) : (Form){};
  return form.weights ? point_of_form(arena, training, cell, form, cost) : (Point){};
}

/* The largest variance of a cost at one size, over its squared mean. */
static double spread_at(const Schedule *schedule, const Training *training, size_t cell) {
  g_autoptr(Arena) scratch = arena_new();
  const ModelSubject *subject = schedule->request.subject;
  size_t reported = subject->costs.count;
  double spread = 0;
  for (size_t k = 0; k < reported + subject->expectations.count; k++) {
    Point cost = cost_in(scratch, training, cell,
                         k < reported ? schedule->question->costs[k]
                                      : schedule->question->expected[k - reported]);
    if (cost.value != 0)
      spread = fmax(spread, cost.run_variance / (cost.value * cost.value));
  }
  return spread;
}

static size_t place_of(const Schedule *schedule, int64_t n) {
  size_t at = schedule->count;
  while (at && schedule->sizes[at - 1].n >= n)
    at--;
  return at;
}

static bool is_measured(const Schedule *schedule, int64_t n) {
  size_t at = place_of(schedule, n);
  return at < schedule->count && schedule->sizes[at].n == n;
}

static void observe(Schedule *schedule, const Training *training, const Batch *batch) {
  g_autoptr(Arena) scratch = arena_new();
  const Trainee *trainee = batch->trainee;
  size_t at = place_of(schedule, batch->n);
  if (!is_measured(schedule, batch->n)) {
    ARENA_PUSH(schedule->arena, schedule->sizes, schedule->count);
    memmove(schedule->sizes + at + 1, schedule->sizes + at,
            (schedule->count - 1 - at) * sizeof *schedule->sizes);
  }
  double runs = (double)(batch->runs - batch->first_run), keys = (double)batch->keys / runs;
  double tracked = (double)trainee->shape.tracked_count;
  double instructions = (trainee->subject->has_words ? SYMBOL_WORK : 1) *
                            cost_in(scratch, training, at, schedule->instructions).value +
                        KEY_WORK * keys + (double)batch->writer_work / runs + RUN_WORK +
                        PRODUCT_WORK * tracked * tracked / 2;
  double bytes = cost_in(scratch, training, at, schedule->allocated).value + 16 * keys;
  schedule->sizes[at] =
      (MeasuredSize){batch->n, instructions,
                     instructions * (1 + (MISS_FACTOR - 1) * bytes / (bytes + CACHE_BYTES)), bytes};
  schedule->has_varied = schedule->has_varied || spread_at(schedule, training, at) > 0;
}

static void add_batch(const Schedule *schedule, GArray *batches, MeasuredSize size, uint64_t first,
                      uint64_t runs) {
  const Trainee *trainee = schedule->request.trainee;
  Batch batch = {.trainee = trainee,
                 .n = size.n,
                 /* Ambiguous words are weighed all together. */
                 .first_run = trainee->shape.unit ? 0 : first,
                 .runs = runs,
                 .foreseen_work = schedule->given || schedule->request.plan->limit ? 0 : size.work};
  g_array_append_val(batches, batch);
}

static uint64_t first_runs(const Schedule *schedule, int64_t n) {
  uint64_t samples = schedule->request.plan->samples;
  return MIN(available_runs(schedule, n), schedule->is_exhaustive      ? UINT64_MAX
                                          : samples && schedule->given ? samples
                                          : samples                    ? MIN(samples, FIRST_RUNS)
                                                                       : FIRST_RUNS);
}

static int64_t next_rung(int64_t n) {
  for (int k = -2;; k++) {
    int64_t rung = (int64_t)round(SMALLEST_RANDOM_SIZE * portable_exp(k * LADDER_STEP * M_LN2));
    for (size_t j = 0; rung > n && j < G_N_ELEMENTS(EXTRA_RUNGS); j++)
      rung = n < EXTRA_RUNGS[j] ? MIN(rung, EXTRA_RUNGS[j]) : rung;
    if (rung > n)
      return rung;
  }
}

/* From the sizes below n. Close to them, work may grow exponentially for all that is known. */
static MeasuredSize foresee(const Schedule *schedule, int64_t n, bool is_cautious) {
  size_t at = place_of(schedule, n);
  if (at < 2)
    return (MeasuredSize){.n = n};
  MeasuredSize last = schedule->sizes[at - 1], before = schedule->sizes[at - MIN(at, 3)];
  double steps = is_cautious ? (double)(n - last.n) / (double)(last.n - before.n)
                             : portable_log((double)n / (double)last.n) /
                                   portable_log((double)last.n / (double)before.n);
  double growth = portable_pow(fmax(last.work / before.work, 1), steps);
  return (MeasuredSize){n, last.instructions * growth, last.work * growth,
                        last.bytes *
                            portable_pow(fmax(last.bytes / fmax(before.bytes, 1), 1), steps)};
}

/* What the first runs of the sizes have taken, or will with all their samples. */
static double reach_spent(const Schedule *schedule, MeasuredSize size) {
  uint64_t samples = schedule->is_exhaustive ? 0 : schedule->request.plan->samples;
  return size.work * (double)MIN(samples ? samples : FIRST_RUNS, available_runs(schedule, size.n));
}

static bool is_affordable(const Schedule *schedule, MeasuredSize size, double work_left) {
  const PlanAnalysis *plan = schedule->request.plan;
  uint64_t available = available_runs(schedule, size.n);
  if (!available || (schedule->count && size.bytes > BYTE_LIMIT + schedule->sizes->bytes))
    return false;
  if (schedule->is_exhaustive && available > 1)
    return size.instructions * (double)available <= ENUMERATION_WORK * plan->budget;
  /* What a program spends at any size, as on a table, must not leave it without a range. */
  double modest = fmax(MODEST_RUN * fmin(plan->budget, 1),
                       schedule->count ? 2 * schedule->sizes->instructions : 0);
  if (size.instructions <= modest)
    return true;
  return plan->precision == 0 && reach_spent(schedule, size) <= work_left &&
         !(plan->limit && 4 * size.work > expr_value(plan->limit, (double)size.n));
}

static bool is_dense(const Schedule *schedule) {
  if (schedule->count < 3)
    return schedule->is_exhaustive && available_runs(schedule, 2) > 1;
  const MeasuredSize *last = schedule->sizes + schedule->count - 1;
  return (schedule->is_exhaustive && available_runs(schedule, last->n) > 1) ||
         last->instructions >
             last[-2].instructions * portable_pow((double)last->n / (double)last[-2].n, 4.5);
}

static double work_spent_on_reach(const Schedule *schedule) {
  double work = 0;
  for (size_t k = 0; k < schedule->count; k++)
    work += reach_spent(schedule, schedule->sizes[k]);
  return work;
}

/* The first runs of the given sizes, or of the next rungs that can be afforded. */
static void climb(const Schedule *schedule, GArray *batches) {
  for (size_t k = schedule->count; schedule->given && k < schedule->given_count; k++)
    add_batch(schedule, batches, (MeasuredSize){.n = schedule->given[k]}, 0,
              first_runs(schedule, schedule->given[k]));
  double left = schedule->reach_work - work_spent_on_reach(schedule);
  bool dense = !schedule->given && is_dense(schedule);
  int added = 0, most = RUNGS_AT_ONCE;
  /* Work that explodes may hide behind a constant until then. */
  if (!schedule->count || schedule->sizes[schedule->count - 1].n < LARGEST_DENSE_SIZE)
    most = schedule->count < 4 ? 2 : 1;
  for (int64_t n = smallest_size(schedule); !schedule->given && added < most;
       n = dense && n < LARGEST_DENSE_SIZE ? n + 1 : next_rung(n)) {
    if (is_measured(schedule, n))
      continue;
    size_t above = place_of(schedule, n);
    MeasuredSize size = foresee(schedule, n, true);
    size.work = above < schedule->count ? fmin(size.work, schedule->sizes[above].work) : size.work;
    if (!is_affordable(schedule, size, left))
      return;
    add_batch(schedule, batches, size, 0, first_runs(schedule, n));
    left -= reach_spent(schedule, size);
    added++;
  }
}

/* A size to predict is best run, if that can be afforded beside the ladder. */
static void add_asked_sizes(const Schedule *schedule, GArray *batches) {
  Exprs at = schedule->request.analysis->at;
  for (size_t k = 0; !schedule->given && !schedule->is_exhaustive && k < MIN(at.count, 8); k++) {
    int64_t n = (int64_t)expr_value(at.items[k], 0);
    MeasuredSize size = foresee(schedule, n, is_dense(schedule));
    if (size.work > 0 && !is_measured(schedule, n) &&
        n / 8 <= schedule->sizes[schedule->count - 1].n &&
        is_affordable(schedule, size, schedule->reach_work / (double)MIN(at.count, 8))) {
      add_batch(schedule, batches, size, 0, first_runs(schedule, n));
      return;
    }
  }
}

static Horizon horizon_of(const Training *training, const Cost *cost) {
  g_autoptr(Arena) scratch = arena_new();
  const Form *forms = cost_forms(scratch, training, cost);
  for (size_t i = 0; i < training->cell_count; i++)
    if (!forms[i].weights)
      return (Horizon){.sound = training->cell_count};
  return rare_horizon(training, series_of_cost(scratch, training, cost, forms), forms);
}

/* Chosen sizes end where their runs become too few for a rare and costly case. */
static size_t sound_sizes(const Schedule *schedule, const Training *training) {
  size_t count = training->cell_count;
  for (size_t k = 0; !schedule->given && k < schedule->request.subject->costs.count; k++) {
    Horizon horizon = horizon_of(training, schedule->question->costs[k]);
    /* Otherwise the larger sizes are all the evidence that there is such a case. */
    if (horizon.is_measured && horizon.sound >= LEAST_KEPT_SIZES)
      count = MIN(count, horizon.sound);
  }
  return count;
}

static uint64_t wanted_runs(const Schedule *schedule, MeasuredSize size) {
  const PlanAnalysis *plan = schedule->request.plan;
  if (plan->samples)
    return plan->samples;
  double work = schedule->repeat_work * (schedule->has_varied ? 1 : FIRST_REPEATS);
  uint64_t runs = (uint64_t)fmin(work / fmax((double)schedule->count, FEWEST_SHARES) / size.work,
                                 USUAL_MOST_RUNS * schedule->repeat_work / USUAL_WORK);
  runs -= runs > CELL_GROUPS ? runs % CELL_GROUPS : 0;
  return MAX(MAX(runs, schedule->given ? GIVEN_SIZE_RUNS : 0), schedule->precise_runs);
}

static void repeat(const Schedule *schedule, const Training *training, GArray *batches) {
  int64_t end = schedule->given ? INT64_MAX : 0;
  for (size_t k = 0; !schedule->is_exhaustive && k < schedule->count; k++) {
    MeasuredSize size = schedule->sizes[k];
    uint64_t made = training->cells[k]->runs;
    uint64_t runs = MIN(wanted_runs(schedule, size), available_runs(schedule, size.n));
    bool is_demanded = schedule->request.plan->samples || made < schedule->precise_runs ||
                       (schedule->given && made < GIVEN_SIZE_RUNS);
    if (runs <= (is_demanded ? made : made + made / 2))
      continue;
    if (!end && size.n > FIRST_STAGE_END && sound_sizes(schedule, training) + RUNGS_AT_ONCE / 2 < k)
      return;
    end = end ? end : MAX(FIRST_STAGE_END, size.n > FIRST_STAGE_END ? size.n * STAGE_RATIO : 0);
    if (size.n <= end)
      add_batch(schedule, batches, size, made, runs);
  }
}

/* False after reporting a precision that takes too many samples. */
static bool gauge(Schedule *schedule, const Training *training, Diagnostics *diagnostics) {
  const Trainee *trainee = schedule->request.trainee;
  double runs = (double)training->cells[schedule->count - 1]->runs;
  double margins = 1.96 / schedule->request.plan->precision;
  double needed = spread_at(schedule, training, schedule->count - 1) * margins * margins;
  if (runs < GAUGE_RUNS) {
    schedule->precise_runs = MAX(schedule->precise_runs, GAUGE_RUNS);
  } else if (needed > (double)PLAN_SAMPLES_LIMIT && trainee->origin == ORIGIN_RANDOM) {
    diagnose_error(diagnostics, trainee->span,
                   "this precision takes about %.2g samples of '%s' on %s, and the limit is %.0g",
                   needed, trainee->subject_name, trainee->input_name, (double)PLAN_SAMPLES_LIMIT);
    return false;
  } else if (needed > runs) {
    schedule->precise_runs = (uint64_t)fmin(PRECISION_RESERVE * needed, PLAN_SAMPLES_LIMIT);
  }
  return true;
}

typedef enum { DOUBT_NONE, DOUBT_NEEDS_RUNS, DOUBT_NEEDS_REACH } Doubt;

/* Where runs seem to be lacking but twice as many have not helped, reach gets its turn. */
static Doubt doubt_about_mean(const Schedule *schedule, const Estimate *estimate) {
  bool is_flat =
      estimate->mean.has_slowest && growth_compare(estimate->mean.slowest, (Growth){}) == 0;
  bool had_runs = schedule->repeat_work > schedule->usual_work && !schedule->given && !is_flat &&
                  !estimate->observed[estimate->observed_count - 1].misleads;
  return estimate->lacks_runs && !had_runs ? DOUBT_NEEDS_RUNS : DOUBT_NEEDS_REACH;
}

/* The first doubt that the answers so far leave. Verdicts come before formulas. */
static Doubt doubt_of(const Schedule *schedule, const Training *training) {
  g_autoptr(Arena) scratch = arena_new();
  const ModelSubject *subject = schedule->request.subject;
  const Question *question = schedule->question;
  int64_t *sizes = ARENA_ARRAY(scratch, int64_t, schedule->count);
  for (size_t k = 0; k < schedule->count; k++)
    sizes[k] = schedule->sizes[k].n;
  if (schedule->count < 4 || !question_check_sizes(question, subject, sizes, schedule->count,
                                                   diagnostics_new(scratch, nullptr)))
    return DOUBT_NONE;
  Exprs asked = schedule->request.analysis->at;
  double *at = ARENA_ARRAY(scratch, double, asked.count);
  for (size_t k = 0; k < asked.count; k++)
    at[k] = expr_value(asked.items[k], 0);
  Fitter *fitter = fitter_new(scratch, training, &question->fit);
  for (size_t k = 0; k < subject->expectations.count; k++) {
    const Expectation *expectation = subject->expectations.items + k;
    if (statistic_is_extreme(expectation->statistic))
      continue;
    Estimate estimate = fitter_estimate(fitter, question->expected[k], at, asked.count);
    Evidence evidence = {&estimate, training->exhaustive, .uncosted = (const char *[]){nullptr}};
    if (judge_expectation(scratch, expectation, evidence).verdict == VERDICT_UNDECIDED)
      return expectation->statistic == STATISTIC_VARIANCE ? DOUBT_NEEDS_RUNS
                                                          : doubt_about_mean(schedule, &estimate);
  }
  bool is_variance_open = false;
  for (size_t k = 0; k < MIN(subject->costs.count, MOST_JUDGED_COSTS); k++) {
    Estimate estimate = fitter_estimate(fitter, question->costs[k], at, asked.count);
    bool is_vague = estimate.mean.status == FORMULA_UNRESOLVED;
    for (const Prediction *own = estimate.predicted; own < estimate.predicted + asked.count; own++)
      is_vague |= own->n <= 30.0 * (double)sizes[schedule->count - 1] &&
                  own->high - own->low > 2 * VAGUE_SHARE * fabs(own->mean);
    /* Under noise, a logarithm beside a constant looks like no growth at all. */
    is_vague |= estimate.lacks_runs && estimate.mean.has_fastest &&
                growth_compare(estimate.mean.fastest, (Growth){}) == 0;
    if (is_vague)
      return doubt_about_mean(schedule, &estimate);
    is_variance_open |=
        estimate.variance.status == FORMULA_UNRESOLVED && estimate.variance.has_fastest;
  }
  /* A variance that nobody has asked about gets one doubling. */
  return is_variance_open &&
                 schedule->reach_work + schedule->repeat_work < 1.5 * schedule->usual_work
             ? DOUBT_NEEDS_RUNS
             : DOUBT_NONE;
}

/* Opens the next stage: the rest of the reach, the repeats, and then twice the work for as long as
 * there is doubt. False if there is none left. */
static bool allow_more(Schedule *schedule, const Training *training) {
  const PlanAnalysis *plan = schedule->request.plan;
  double usual = schedule->usual_work, allowed = schedule->reach_work + schedule->repeat_work;
  if (!schedule->has_repeats) {
    double spread = 0;
    size_t count = MIN(schedule->count, RUNGS_AT_ONCE);
    for (size_t k = schedule->count - count; k < schedule->count; k++)
      spread += spread_at(schedule, training, k) / (double)count;
    bool reaches_on = !schedule->given && schedule->reach_work < REACH_SHARE * usual &&
                      spread < NOISY_SPREAD * NOISY_SPREAD;
    schedule->reach_work = reaches_on ? REACH_SHARE * usual : schedule->reach_work;
    schedule->has_repeats = !reaches_on;
    schedule->repeat_work =
        reaches_on ? 0 : usual - fmin(work_spent_on_reach(schedule), schedule->reach_work);
    schedule->reach_work = reaches_on ? schedule->reach_work : usual - schedule->repeat_work;
    return true;
  }
  bool can_repeat = !plan->samples && schedule->request.trainee->origin == ORIGIN_RANDOM;
  bool can_reach =
      !schedule->given && plan->precision == 0 &&
      is_affordable(schedule,
                    foresee(schedule, next_rung(schedule->sizes[schedule->count - 1].n), true),
                    DOUBT_FACTOR * usual);
  if (allowed > 0.99 * DOUBT_FACTOR * usual || !(can_repeat || can_reach))
    return false;
  Doubt doubt = doubt_of(schedule, training);
  if (doubt == DOUBT_NEEDS_REACH && can_reach)
    schedule->reach_work += allowed;
  else if (doubt == DOUBT_NEEDS_RUNS)
    *(can_repeat ? &schedule->repeat_work : &schedule->reach_work) += allowed;
  else
    return false;
  return true;
}

static bool add_round(Schedule *schedule, const Training *training, GArray *batches,
                      Diagnostics *diagnostics) {
  guint before = batches->len;
  do {
    climb(schedule, batches);
    if (batches->len == before && schedule->has_repeats)
      add_asked_sizes(schedule, batches);
    if (batches->len == before && schedule->has_repeats)
      repeat(schedule, training, batches);
    if (batches->len == before && schedule->has_repeats && schedule->request.plan->precision > 0) {
      if (!gauge(schedule, training, diagnostics))
        return false;
      repeat(schedule, training, batches);
    }
  } while (batches->len == before && allow_more(schedule, training));
  return true;
}

static bool give_up(Schedule *schedule, Training *training, const Batch *batch,
                    const Failure *failure) {
  size_t below = place_of(schedule, batch->n);
  if (schedule->given || batch->n <= smallest_size(schedule))
    return false;
  if (!failure->fault.too_large) {
    bool is_far = foresee(schedule, batch->n, true).instructions > MODEST_RUN;
    if (below < LEAST_KEPT_SIZES || !(is_far || failure->fault.overran))
      return false;
    schedule->failed = *batch;
    schedule->failure = *failure;
  }
  schedule->end = batch->n;
  schedule->count = training->cell_count = below;
  return true;
}

/* True if there are rare runs whose work would come near the limit at n. */
static bool explains_overrun(const Schedule *schedule, const Training *training, int64_t n) {
  Horizon work = horizon_of(training, schedule->instructions);
  return work.excess > 0 &&
         work.excess * portable_pow((double)n / work.n, work.power) >=
             NEAR_LIMIT * expr_value(schedule->request.trainee->limit, (double)n);
}

static bool finish(const Schedule *schedule, Training *training, uint64_t seed,
                   Diagnostics *diagnostics) {
  const Trainee *trainee = schedule->request.trainee;
  const Batch *failed = &schedule->failed;
  if (failed->trainee && schedule->failure.fault.overran &&
      explains_overrun(schedule, training, failed->n)) {
    diagnose_warning(diagnostics, trainee->span,
                     "a run of '%s' on %s passed the limit at n = %" G_GINT64_FORMAT
                     "; rare runs of smaller sizes were long too, so that size is given up",
                     trainee->subject_name, trainee->input_name, failed->n);
  } else if (failed->trainee && foresee(schedule, failed->n, true).instructions > MODEST_RUN) {
    diagnose_warning(
        diagnostics, trainee->span,
        "the sizes of '%s' on %s end before n = %" G_GINT64_FORMAT ", where a run failed: %s",
        trainee->subject_name, trainee->input_name, failed->n, schedule->failure.fault.message);
  } else if (failed->trainee) {
    train_report_failure(failed, &schedule->failure, seed, diagnostics);
    return false;
  }
  size_t sound = sound_sizes(schedule, training);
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
  *costs = (NeededCosts){question->costs, question->expected, question->marker, question};
  return question_check_sizes(question, subject, plan->sizes, plan->size_count, diagnostics);
}

const Scheduler answer_scheduler = {bind_costs, start, add_round, observe, give_up, finish};
