#include "train/analysis.h"

#include "answer/question.h"
#include "train/schedule.h"
#include "train/weighing.h"

/* Each new rule means a new compile and a new start. */
constexpr int WIDENING_LIMIT = 500;

/* A run that passed its limit at a chosen size. The smaller sizes show whether it is a fault. */
typedef struct {
  Batch batch;
  Failure failure;
} Overrun;

/* The training of one analysis. Pairs of a subject and an input are in the model's order. */
typedef struct {
  Arena *arena;
  ModelAnalysis *model;
  const PlanAnalysis *plan;
  const TrainOptions *options;
  Diagnostics *diagnostics;
  Trainee *trainees;
  Schedule **schedules;
  Overrun *overruns;
  size_t count;
  size_t widenings;
  bool *is_weighed; /* by subject: it has met a word with several parses; or null */
} Course;

typedef enum { ROUND_DONE, ROUND_SHORTENED, ROUND_WIDENED, ROUND_FAILED } RoundOutcome;

/* All parses of a word agree on its letters, and on its size. */
static CellShape weighed_shape(Arena *arena, const Kirchhoff *kirchhoff, const Question *question) {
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
  if (question->marker && question->marker->part_count == 1)
    *ARENA_PUSH(arena, tracked, count) = question->marker->parts->form;
  return (CellShape){kirchhoff->free_count, count, tracked, WEIGHED_UNIT};
}

static CellShape choose_shape(Arena *arena, const ModelSubject *subject, const Question *question) {
  size_t free_count = subject->kirchhoff->free_count, count = 0;
  if (free_count <= CELL_PRODUCTS_LIMIT || subject->kirchhoff->grammar->scheme)
    return (CellShape){free_count, free_count, nullptr, 0};
  Form *tracked = ARENA_NEW(arena, Form);
  size_t reported = subject->costs.count;
  for (size_t c = 0; c < reported + subject->expectations.count; c++) {
    const Cost *cost = c < reported ? question->costs[c] : question->expected[c - reported];
    for (size_t k = 0; k < cost->part_count; k++)
      *ARENA_PUSH(arena, tracked, count) = cost->parts[k].form;
  }
  return (CellShape){free_count, count, tracked, 0};
}

static bool enrol_subject(Course *course, size_t index) {
  const ModelSubject *subject = &course->model->subjects[index];
  const PlanSubject *planned = &course->plan->subjects[index];
  const Question *question =
      question_bind(course->arena, course->model, subject, course->diagnostics);
  if (!question || !question_check_sizes(question, subject, course->plan->sizes,
                                         course->plan->size_count, course->diagnostics))
    return false;
  CellShape shape = course->is_weighed && course->is_weighed[index]
                        ? weighed_shape(course->arena, subject->kirchhoff, question)
                        : choose_shape(course->arena, subject, question);
  bool sound = true;
  for (size_t k = 0; k < course->model->input_count; k++) {
    PlanPair pair = planned->pairs[k];
    subject->trainings[k] = (Training){
        .kirchhoff = subject->kirchhoff, .shape = shape, .skips = subject->trainings[k].skips};
    if (question->profile || subject->untrained)
      continue;
    InputOrigin origin = input_origin(pair.input);
    if (origin == ORIGIN_EXHAUSTIVE && planned->subject->has_chance)
      origin = ORIGIN_RANDOM;
    if (origin == ORIGIN_RANDOM && input_is_enumerated(pair.input)) {
      diagnose_error(course->diagnostics, course->model->span,
                     "'%s' draws random numbers or reads the clock, so %s does not list every "
                     "outcome; leave out all(...)",
                     subject->name, course->model->inputs[k]);
      return false;
    }
    subject->trainings[k].exhaustive = origin == ORIGIN_EXHAUSTIVE;
    subject->trainings[k].from_data = origin == ORIGIN_DATA;
    Trainee *trainee = &course->trainees[course->count];
    *trainee = (Trainee){
        .subject = planned->subject,
        .subject_name = subject->name,
        .input_name = course->model->inputs[k],
        .span = course->model->span,
        .input = pair.input,
        .part_count = pair.part_count,
        .arguments = pair.arguments,
        .limit = course->plan->limit,
        .marker = question->marker,
        .kirchhoff = subject->kirchhoff,
        .watches = {subject->expectations.items, question->expected, subject->expectations.count},
        .shape = shape,
        .origin = origin};
    course->schedules[course->count] =
        schedule_new(course->arena, course->plan, trainee, question->costs, subject->costs.count,
                     course->diagnostics);
    sound &= course->schedules[course->count++] != nullptr;
  }
  return sound;
}

static bool enrol(Course *course) {
  size_t most = course->model->subject_count * course->model->input_count;
  course->trainees = ARENA_ARRAY(course->arena, Trainee, most);
  course->schedules = ARENA_ARRAY(course->arena, Schedule *, most);
  course->overruns = ARENA_ARRAY(course->arena, Overrun, most);
  course->count = 0;
  bool sound = true;
  for (size_t k = 0; k < course->model->subject_count; k++)
    sound &= enrol_subject(course, k);
  return sound;
}

void analyze_check(Plan *plan, Diagnostics *diagnostics) {
  for (size_t k = 0; k < plan->model.analysis_count; k++) {
    g_autoptr(Arena) scratch = arena_new();
    Course course = {.arena = scratch,
                     .model = &plan->model.analyses[k],
                     .plan = &plan->analyses[k],
                     .diagnostics = diagnostics};
    enrol(&course);
  }
}

/* Small sizes go first, so that a mistake shows soon, and on an input that can be read. */
static gint compare_batches(gconstpointer left, gconstpointer right) {
  const Batch *a = left, *b = right;
  return (a->n > b->n) - (a->n < b->n);
}

static size_t index_of(const Course *course, const Batch *batch) {
  return (size_t)(batch->trainee - course->trainees);
}

static bool widen(Course *course, const Batch *batch, Failure *failure) {
  if (++course->widenings > WIDENING_LIMIT)
    return fault_set(&failure->fault, STATUS_FAULT, NO_SPAN,
                     "the program has rewritten its flow of control in more than %d ways",
                     WIDENING_LIMIT);
  if (!train_widen(batch, failure, course->options->seed))
    return false;
  course->model->subjects[index_of(course, batch) / course->model->input_count].kirchhoff =
      kirchhoff_new(course->arena, batch->trainee->subject->grammar);
  return true;
}

static void start_weighing(Course *course, const Batch *batch) {
  size_t index = 0;
  while (course->plan->subjects[index].subject != batch->trainee->subject)
    index++;
  if (!course->is_weighed)
    course->is_weighed = ARENA_ARRAY(course->arena, bool, course->model->subject_count);
  course->is_weighed[index] = true;
  diagnose_warning(course->diagnostics, course->model->span,
                   "a word of size %" G_GINT64_FORMAT
                   " has more than one parse, so '%s' is trained "
                   "by inside-outside, and its rules' counts are expected ones",
                   batch->n, batch->trainee->subject_name);
}

static RoundOutcome run_round(Course *course, GArray *batches, bool is_pilot) {
  g_array_sort(batches, compare_batches);
  Failure failure;
  Batch *all = (Batch *)batches->data;
  if (weighing_start(course->arena, all, batches->len, course->options, &failure) &&
      (is_pilot || weighing_settle(course->arena, all, batches->len, course->options, &failure,
                                   course->diagnostics)))
    return ROUND_DONE;
  const Batch *batch = &g_array_index(batches, Batch, failure.batch);
  if (failure.is_ambiguous) {
    start_weighing(course, batch);
    return ROUND_WIDENED;
  }
  if (failure.outside_grammar && widen(course, batch, &failure))
    return ROUND_WIDENED;
  if (failure.fault.too_large &&
      schedule_stop_before(course->schedules[index_of(course, batch)], batch->n))
    return ROUND_SHORTENED;
  if (failure.fault.overran &&
      schedule_stop_at_overrun(course->schedules[index_of(course, batch)], batch->n)) {
    course->overruns[index_of(course, batch)] = (Overrun){*batch, failure};
    return ROUND_SHORTENED;
  }
  train_report_failure(batch, &failure, course->options->seed, course->diagnostics);
  return ROUND_FAILED;
}

static Training *training_at(const Course *course, size_t index) {
  size_t inputs = course->model->input_count;
  return &course->model->subjects[index / inputs].trainings[index % inputs];
}

static void keep_cell(const Course *course, const Batch *batch) {
  Training *training = training_at(course, index_of(course, batch));
  training_add_cell(training, course->arena, batch->cell, batch->extremes);
  if (batch->levels.count)
    training_add_levels(training, course->arena, batch->levels);
}

/* At the largest size that is shown whole, or else at the smallest. */
static void keep_specimens(const Course *course) {
  for (size_t s = 0; s < course->model->subject_count; s++)
    for (size_t k = 0; k < course->model->input_count; k++) {
      Training *training = &course->model->subjects[s].trainings[k];
      size_t cell = training->cell_count;
      while (cell > 1 && training->cells[cell - 1]->n > SPECIMEN_KEY_LIMIT)
        cell--;
      if (cell)
        training->specimen = input_specimen(course->arena, course->plan->subjects[s].pairs[k].input,
                                            training->cells[cell - 1]->n, course->options->seed);
    }
}

/* Ends the chosen sizes where the runs say so. False after reporting a run that seems endless. */
static bool settle_sizes(const Course *course, size_t index) {
  const Schedule *schedule = course->schedules[index];
  const Trainee *trainee = &course->trainees[index];
  const Overrun *overrun = &course->overruns[index];
  Training *training = training_at(course, index);
  if (overrun->batch.trainee && !schedule_explains_overrun(schedule, training, overrun->batch.n)) {
    train_report_failure(&overrun->batch, &overrun->failure, course->options->seed,
                         course->diagnostics);
    return false;
  }
  if (overrun->batch.trainee)
    diagnose_warning(course->diagnostics, course->model->span,
                     "a run of '%s' on %s passed the limit at n = %" G_GINT64_FORMAT
                     "; rare runs of smaller sizes were long too, so that size is given up",
                     trainee->subject_name, trainee->input_name, overrun->batch.n);
  size_t sound = schedule_sound_sizes(schedule, training);
  if (sound < training->cell_count)
    diagnose_warning(course->diagnostics, course->model->span,
                     "the sizes of '%s' on %s end at n = %" G_GINT64_FORMAT
                     ", as beyond it too few runs meet a rare and costly case; more samples reach "
                     "further",
                     trainee->subject_name, trainee->input_name, training->cells[sound - 1]->n);
  training->cell_count = sound;
  return true;
}

/* Pilot rounds for as long as a schedule wants them, then those that make the model. */
static RoundOutcome run_rounds(Course *course) {
  for (;;) {
    g_autoptr(GArray) batches = g_array_new(FALSE, FALSE, sizeof(Batch));
    for (size_t k = 0; k < course->count; k++)
      schedule_add_pilots(course->schedules[k], batches);
    bool is_pilot = batches->len > 0;
    for (size_t k = 0; !is_pilot && k < course->count; k++)
      schedule_add_training(course->schedules[k], training_at(course, k), batches);
    if (batches->len == 0)
      return ROUND_DONE;
    RoundOutcome outcome = run_round(course, batches, is_pilot);
    for (size_t k = 0; outcome == ROUND_DONE && k < batches->len; k++) {
      const Batch *batch = &g_array_index(batches, Batch, k);
      if (!is_pilot)
        keep_cell(course, batch);
      else if (!schedule_observe(course->schedules[index_of(course, batch)], batch,
                                 course->diagnostics))
        return ROUND_FAILED;
    }
    if (outcome != ROUND_SHORTENED && outcome != ROUND_DONE)
      return outcome;
  }
}

static RoundOutcome run_course(Course *course) {
  if (!enrol(course))
    return ROUND_FAILED;
  for (size_t k = 0; k < course->count; k++) {
    Subject *subject = course->trainees[k].subject;
    if (!subject->methods->compile(subject, course->diagnostics))
      return ROUND_FAILED;
  }
  RoundOutcome outcome = course->count ? run_rounds(course) : ROUND_DONE;
  for (size_t k = 0; outcome == ROUND_DONE && k < course->count; k++)
    outcome = settle_sizes(course, k) ? ROUND_DONE : ROUND_FAILED;
  return outcome;
}

bool analyze_train(Arena *arena, Plan *plan, const TrainOptions *options,
                   Diagnostics *diagnostics) {
  plan->model.seed = options->seed;
  RoundOutcome outcome = ROUND_DONE;
  for (size_t k = 0; outcome == ROUND_DONE && k < plan->model.analysis_count; k++) {
    Course course = {.arena = arena,
                     .model = &plan->model.analyses[k],
                     .plan = &plan->analyses[k],
                     .options = options,
                     .diagnostics = diagnostics};
    do
      outcome = run_course(&course);
    while (outcome == ROUND_WIDENED);
    if (outcome == ROUND_DONE)
      keep_specimens(&course);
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
