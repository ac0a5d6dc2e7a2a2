#include "train/analysis.h"

#include "train/chunk.h"
#include "train/weighing.h"

/* Each new rule means a new compile and a new start. */
constexpr int WIDENING_LIMIT = 500;

/* The training of one analysis. Pairs of a subject and an input are in the model's order. */
typedef struct {
  Arena *arena;
  ModelAnalysis *model;
  const PlanAnalysis *plan;
  const Scheduler *scheduler;
  const TrainOptions *options;
  Diagnostics *diagnostics;
  Trainee *trainees;
  Schedule **schedules;
  size_t count;
  size_t widenings;
  bool *is_weighed; /* by subject: it has met a word with several parses; or null */
} Trainer;

typedef enum { ROUND_DONE, ROUND_SHORTENED, ROUND_WIDENED, ROUND_FAILED } RoundOutcome;

/* All parses of a word agree on its letters, and on its size. */
static CellShape weighed_shape(Arena *arena, const Kirchhoff *kirchhoff, const NeededCosts *costs) {
  const Grammar *grammar = kirchhoff->grammar;
  int64_t *one = ARENA_ARRAY(arena, int64_t, grammar->symbol_count),
          *all = ARENA_ARRAY(arena, int64_t, grammar->symbol_count);
  Form *tracked = nullptr;
  size_t count = 0;
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++) {
    if (mark->selector != OP_LENGTH)
      continue;
    one[mark->terminal] = all[mark->terminal] = 1;
    *ARENA_PUSH(arena, tracked, count) = kirchhoff_terminals_form(arena, kirchhoff, one);
    one[mark->terminal] = 0;
  }
  *ARENA_PUSH(arena, tracked, count) = kirchhoff_terminals_form(arena, kirchhoff, all);
  if (costs->marker && costs->marker->part_count == 1)
    *ARENA_PUSH(arena, tracked, count) = costs->marker->parts->form;
  return (CellShape){kirchhoff->free_count, count, tracked, WEIGHED_UNIT};
}

static CellShape choose_shape(Arena *arena, const ModelSubject *subject, const NeededCosts *costs) {
  size_t free_count = subject->kirchhoff->free_count, count = 0;
  if (free_count <= CELL_PRODUCTS_LIMIT || subject->kirchhoff->grammar->scheme)
    return (CellShape){free_count, free_count, nullptr, 0};
  Form *tracked = ARENA_NEW(arena, Form);
  size_t reported = subject->costs.count;
  for (size_t c = 0; c < reported + subject->expectations.count; c++) {
    const Cost *cost = c < reported ? costs->reported[c] : costs->expected[c - reported];
    for (size_t k = 0; k < cost->part_count; k++)
      *ARENA_PUSH(arena, tracked, count) = cost->parts[k].form;
  }
  return (CellShape){free_count, count, tracked, 0};
}

static bool enrol_subject(Trainer *trainer, size_t index) {
  const ModelSubject *subject = &trainer->model->subjects[index];
  const PlanSubject *planned = &trainer->plan->subjects[index];
  NeededCosts costs;
  if (!trainer->scheduler->bind(trainer->arena, trainer->model, trainer->plan, subject, &costs,
                                trainer->diagnostics))
    return false;
  CellShape shape = trainer->is_weighed && trainer->is_weighed[index]
                        ? weighed_shape(trainer->arena, subject->kirchhoff, &costs)
                        : choose_shape(trainer->arena, subject, &costs);
  bool sound = true;
  for (size_t k = 0; k < trainer->model->input_count; k++) {
    PlanPair pair = planned->pairs[k];
    subject->trainings[k] = (Training){
        .kirchhoff = subject->kirchhoff, .shape = shape, .skips = subject->trainings[k].skips};
    if (subject->assumptions.count || subject->untrained)
      continue;
    InputOrigin origin = input_origin(pair.input);
    if (origin == ORIGIN_EXHAUSTIVE && planned->subject->has_chance)
      origin = ORIGIN_RANDOM;
    if (origin == ORIGIN_RANDOM && input_is_enumerated(pair.input)) {
      diagnose_error(trainer->diagnostics, trainer->model->span,
                     "'%s' draws random numbers or reads the clock, so %s does not list every "
                     "outcome; leave out all(...)",
                     subject->name, trainer->model->inputs[k]);
      return false;
    }
    subject->trainings[k].exhaustive = origin == ORIGIN_EXHAUSTIVE;
    subject->trainings[k].from_data = origin == ORIGIN_DATA;
    Trainee *trainee = &trainer->trainees[trainer->count];
    *trainee = (Trainee){
        .subject = planned->subject,
        .subject_name = subject->name,
        .input_name = trainer->model->inputs[k],
        .span = trainer->model->span,
        .input = pair.input,
        .part_count = pair.part_count,
        .arguments = pair.arguments,
        .limit = trainer->plan->limit,
        .marker = costs.marker,
        .kirchhoff = subject->kirchhoff,
        .watches = {subject->expectations.items, costs.expected, subject->expectations.count},
        .shape = shape,
        .origin = origin};
    trainer->schedules[trainer->count] = trainer->scheduler->start(
        trainer->arena, (ScheduleRequest){trainer->model, trainer->plan, subject, costs, trainee},
        trainer->diagnostics);
    sound &= trainer->schedules[trainer->count++] != nullptr;
  }
  return sound;
}

static bool enrol(Trainer *trainer) {
  size_t most = trainer->model->subject_count * trainer->model->input_count;
  trainer->trainees = ARENA_ARRAY(trainer->arena, Trainee, most);
  trainer->schedules = ARENA_ARRAY(trainer->arena, Schedule *, most);
  trainer->count = 0;
  bool sound = true;
  for (size_t k = 0; k < trainer->model->subject_count; k++)
    sound &= enrol_subject(trainer, k);
  return sound;
}

void train_check(Plan *plan, const Scheduler *scheduler, Diagnostics *diagnostics) {
  for (size_t k = 0; k < plan->model.analysis_count; k++) {
    g_autoptr(Arena) scratch = arena_new();
    Trainer trainer = {.arena = scratch,
                       .model = &plan->model.analyses[k],
                       .plan = &plan->analyses[k],
                       .scheduler = scheduler,
                       .diagnostics = diagnostics};
    enrol(&trainer);
  }
}

/* Small sizes go first, so that a mistake shows soon, and on an input that can be read. */
static gint compare_batches(gconstpointer left, gconstpointer right) {
  const Batch *a = left, *b = right;
  return (a->n > b->n) - (a->n < b->n);
}

static size_t index_of(const Trainer *trainer, const Batch *batch) {
  return (size_t)(batch->trainee - trainer->trainees);
}

static bool widen(Trainer *trainer, const Batch *batch, Failure *failure) {
  if (++trainer->widenings > WIDENING_LIMIT)
    return fault_set(&failure->fault, STATUS_FAULT, NO_SPAN,
                     "the program has rewritten its flow of control in more than %d ways",
                     WIDENING_LIMIT);
  if (!train_widen(batch, failure, trainer->options->seed))
    return false;
  trainer->model->subjects[index_of(trainer, batch) / trainer->model->input_count].kirchhoff =
      kirchhoff_new(trainer->arena, batch->trainee->subject->grammar);
  return true;
}

static void start_weighing(Trainer *trainer, const Batch *batch) {
  size_t index = 0;
  while (trainer->plan->subjects[index].subject != batch->trainee->subject)
    index++;
  if (!trainer->is_weighed)
    trainer->is_weighed = ARENA_ARRAY(trainer->arena, bool, trainer->model->subject_count);
  trainer->is_weighed[index] = true;
  diagnose_warning(trainer->diagnostics, trainer->model->span,
                   "a word of size %" G_GINT64_FORMAT
                   " has more than one parse, so '%s' is trained "
                   "by inside-outside, and its rules' counts are expected ones",
                   batch->n, batch->trainee->subject_name);
}

static Training *training_at(const Trainer *trainer, size_t index) {
  size_t inputs = trainer->model->input_count;
  return &trainer->model->subjects[index / inputs].trainings[index % inputs];
}

/* Adds a batch to the runs of its size. False if their sums would overflow. */
static bool keep_batch(const Trainer *trainer, const Batch *batch) {
  size_t index = index_of(trainer, batch);
  Training *training = training_at(trainer, index);
  size_t at = training_place(training, trainer->arena, batch->n, batch->levels.count > 0);
  Levels levels = batch->levels;
  if (batch->first_run) {
    extremes_merge(batch->extremes, batch->trainee->watches, training->extremes[at]);
    if (!cell_merge(batch->cell, &training->shape, training->cells[at]) ||
        (levels.count && !levels_add(trainer->arena, &levels, 1, training->levels + at)))
      return false;
  }
  training->cells[at] = batch->cell;
  training->extremes[at] = batch->extremes;
  if (levels.count)
    training->levels[at] = levels;
  trainer->scheduler->observe(trainer->schedules[index], training, batch);
  return true;
}

static bool keep_batches(const Trainer *trainer, const Batch *batches, size_t count,
                         Failure *failure) {
  for (size_t k = 0; k < count; k++)
    if (!keep_batch(trainer, batches + k)) {
      *failure = (Failure){.batch = k};
      return chunk_overflowed(batches + k, failure);
    }
  return true;
}

static RoundOutcome run_round(Trainer *trainer, GArray *batches) {
  g_array_sort(batches, compare_batches);
  Failure failure;
  Batch *all = (Batch *)batches->data;
  if (weighing_start(trainer->arena, all, batches->len, trainer->options, &failure) &&
      weighing_settle(trainer->arena, all, batches->len, trainer->options, &failure,
                      trainer->diagnostics) &&
      keep_batches(trainer, all, batches->len, &failure))
    return ROUND_DONE;
  const Batch *batch = &g_array_index(batches, Batch, failure.batch);
  if (failure.is_ambiguous) {
    start_weighing(trainer, batch);
    return ROUND_WIDENED;
  }
  if (failure.outside_grammar && widen(trainer, batch, &failure))
    return ROUND_WIDENED;
  if (trainer->scheduler->give_up(trainer->schedules[index_of(trainer, batch)],
                                  training_at(trainer, index_of(trainer, batch)), batch, &failure))
    return ROUND_SHORTENED;
  train_report_failure(batch, &failure, trainer->options->seed, trainer->diagnostics);
  return ROUND_FAILED;
}

/* At the largest size that is shown whole, or else at the smallest. */
static void keep_specimens(const Trainer *trainer) {
  for (size_t s = 0; s < trainer->model->subject_count; s++)
    for (size_t k = 0; k < trainer->model->input_count; k++) {
      Training *training = &trainer->model->subjects[s].trainings[k];
      size_t cell = training->cell_count;
      while (cell > 1 && training->cells[cell - 1]->n > SPECIMEN_KEY_LIMIT)
        cell--;
      if (cell)
        training->specimen =
            input_specimen(trainer->arena, trainer->plan->subjects[s].pairs[k].input,
                           training->cells[cell - 1]->n, trainer->options->seed);
    }
}

static RoundOutcome run_rounds(Trainer *trainer) {
  g_autofree bool *is_whole = g_new0(bool, trainer->count);
  for (;;) {
    g_autoptr(GArray) batches = g_array_new(FALSE, FALSE, sizeof(Batch));
    for (size_t k = 0; k < trainer->count; k++) {
      guint before = batches->len;
      if (!is_whole[k] &&
          !trainer->scheduler->add_round(trainer->schedules[k], training_at(trainer, k), batches,
                                         trainer->diagnostics))
        return ROUND_FAILED;
      is_whole[k] = batches->len == before;
    }
    if (batches->len == 0)
      return ROUND_DONE;
    RoundOutcome outcome = run_round(trainer, batches);
    if (outcome != ROUND_SHORTENED && outcome != ROUND_DONE)
      return outcome;
  }
}

static RoundOutcome run_analysis(Trainer *trainer) {
  if (!enrol(trainer))
    return ROUND_FAILED;
  for (size_t k = 0; k < trainer->count; k++) {
    Subject *subject = trainer->trainees[k].subject;
    if (!subject->methods->compile(subject, trainer->diagnostics))
      return ROUND_FAILED;
  }
  RoundOutcome outcome = trainer->count ? run_rounds(trainer) : ROUND_DONE;
  for (size_t k = 0; outcome == ROUND_DONE && k < trainer->count; k++)
    if (!trainer->scheduler->finish(trainer->schedules[k], training_at(trainer, k),
                                    trainer->options->seed, trainer->diagnostics))
      outcome = ROUND_FAILED;
  return outcome;
}

bool train_plan(Arena *arena, Plan *plan, const Scheduler *scheduler, const TrainOptions *options,
                Diagnostics *diagnostics) {
  plan->model.seed = options->seed;
  RoundOutcome outcome = ROUND_DONE;
  for (size_t k = 0; outcome == ROUND_DONE && k < plan->model.analysis_count; k++) {
    Trainer trainer = {.arena = arena,
                       .model = &plan->model.analyses[k],
                       .plan = &plan->analyses[k],
                       .scheduler = scheduler,
                       .options = options,
                       .diagnostics = diagnostics};
    do
      outcome = run_analysis(&trainer);
    while (outcome == ROUND_WIDENED);
    if (outcome == ROUND_DONE)
      keep_specimens(&trainer);
  }
  bool is_first_rank = !options->cluster || options->cluster->rank == 0;
  /* Last, as no worker may be forked once there have been threads. */
  for (size_t k = 0; outcome == ROUND_DONE && is_first_rank && k < plan->entropy_count; k++) {
    Entropy *entropy = ARENA_PUSH(arena, plan->model.entropies, plan->model.entropy_count);
    if (!entropy_estimate(entropy, &plan->entropies[k], options->seed, options->workers,
                          diagnostics))
      return false;
  }
  return outcome == ROUND_DONE;
}
