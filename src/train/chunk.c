#include "train/chunk.h"

#include "base/hash.h"

#include <math.h>

/* Enough that the last chunk leaves no worker idle for long, even if the guess at shares is poor.
 */
constexpr int CHUNKS_PER_WORKER = 64;
constexpr int RUNS_PER_READING = 256;
constexpr double LIMIT_MARGIN = 10;

__extension__ typedef __int128 SignedWide;

/* A form in whole numbers, without its zeros. */
typedef struct {
  struct {
    size_t index;
    int64_t weight;
  } *terms;
  size_t count;
  int64_t constant;
} WholeForm;

typedef struct {
  const Trainee *trainee;
  uint64_t *rule_counts, *free_counts, *tracked_counts;
  WholeForm marker, *tracked;
} Tally;

Chunk *chunks_cut(Arena *arena, const Batch *batches, const Chunk *wholes, size_t whole_count,
                  size_t workers, size_t *count) {
  double total = 0;
  for (size_t k = 0; k < whole_count; k++)
    total += chunk_work(batches, wholes[k]);
  Chunk *chunks = nullptr;
  *count = 0;
  for (size_t k = 0; k < whole_count; k++) {
    Chunk whole = wholes[k];
    uint64_t pieces =
        (uint64_t)ceil(chunk_work(batches, whole) / total * (double)(CHUNKS_PER_WORKER * workers));
    uint64_t length = (whole.end_run - whole.first_run - 1) / MAX(pieces, 1) + 1;
    for (uint64_t first = whole.first_run; first < whole.end_run; first += length)
      *ARENA_PUSH(arena, chunks, *count) =
          (Chunk){whole.batch, first, MIN(first + length, whole.end_run)};
  }
  return chunks;
}

void batch_clear(Batch *batch, Arena *arena) {
  *batch = (Batch){.trainee = batch->trainee,
                   .n = batch->n,
                   .first_run = batch->first_run,
                   .runs = batch->runs,
                   .foreseen_work = batch->foreseen_work,
                   .probabilities = batch->probabilities,
                   .cell = cell_new(arena, &batch->trainee->shape, batch->n),
                   .extremes = extremes_new(arena, batch->trainee->watches)};
}

static WholeForm whole_form(Arena *arena, Form form) {
  WholeForm whole = {.constant = mpz_get_si(mpq_numref(form_constant(form)))};
  for (size_t k = 0; k < form.count; k++)
    if (mpq_sgn(form.weights + k)) {
      ARENA_PUSH(arena, whole.terms, whole.count)->index = k;
      whole.terms[whole.count - 1].weight = mpz_get_si(mpq_numref(form.weights + k));
    }
  return whole;
}

static SignedWide whole_value(const WholeForm *form, const uint64_t *free_counts, uint32_t unit) {
  SignedWide value = (SignedWide)form->constant * unit;
  for (size_t k = 0; k < form->count; k++)
    value += (SignedWide)form->terms[k].weight * free_counts[form->terms[k].index];
  return value;
}

static Tally tally_new(Arena *arena, const Trainee *trainee, int64_t n) {
  const CellShape *shape = &trainee->shape;
  Tally tally = {.trainee = trainee};
  tally.rule_counts = ARENA_ARRAY(arena, uint64_t, trainee->kirchhoff->grammar->rule_count);
  tally.tracked_counts = tally.free_counts = ARENA_ARRAY(arena, uint64_t, shape->free_count);
  if (trainee->marker)
    tally.marker = whole_form(arena, cost_form(arena, trainee->marker, n));
  if (shape->tracked) {
    tally.tracked_counts = ARENA_ARRAY(arena, uint64_t, shape->tracked_count);
    tally.tracked = ARENA_ARRAY(arena, WholeForm, shape->tracked_count);
    for (size_t k = 0; k < shape->tracked_count; k++)
      tally.tracked[k] = whole_form(arena, shape->tracked[k]);
  }
  return tally;
}

/* Derives all that a cell sums from the rules' counts. */
static bool tally_run(const Tally *tally, int64_t n, bool is_weighed, Fault *fault) {
  const Trainee *trainee = tally->trainee;
  uint32_t unit = MAX(trainee->shape.unit, 1);
  for (size_t k = 0; k < trainee->shape.free_count; k++)
    tally->free_counts[k] =
        tally->rule_counts[trainee->kirchhoff->free_rules[k]] * (is_weighed ? 1 : unit);
  for (size_t k = 0; tally->tracked && k < trainee->shape.tracked_count; k++)
    tally->tracked_counts[k] =
        (uint64_t)(whole_value(&tally->tracked[k], tally->free_counts, unit) / unit);
  SignedWide wanted = (SignedWide)n * unit;
  SignedWide size =
      trainee->marker ? whole_value(&tally->marker, tally->free_counts, unit) : wanted;
  if (size != wanted && trainee->marker->expr->op == OP_LENGTH)
    return fault_set(fault, STATUS_MISTAKE, trainee->marker->expr->span,
                     "this word has %.0f letters where n is %" G_GINT64_FORMAT
                     "; if its size is not its length, say what is, as in: z = \"|\"",
                     (double)size / unit, n);
  return size == wanted ||
         fault_set(fault, STATUS_MISTAKE, trainee->marker->expr->span,
                   "a size marker must count n in every run, but this one counts %.15g "
                   "where n is %" G_GINT64_FORMAT,
                   (double)size / unit, n);
}

static Sampler *sampler_for(Arena *arena, const Batch *batch, uint64_t seed, Fault *fault) {
  const Trainee *trainee = batch->trainee;
  Sampling sampling = {
      trainee->input, trainee->arguments.items, trainee->arguments.count, seed, batch->n,
      CELL_GROUPS};
  return sampler_new(arena, &sampling, fault);
}

typedef struct {
  Supply base;
  Arena *arena;
  const Batch *batch;
  Sampler *sampler; /* made on first use */
  uint64_t available;
} BatchSupply;

static const Keys *draw_further(Supply *base, uint64_t number, Fault *fault) {
  BatchSupply *supply = (BatchSupply *)base;
  const Batch *batch = supply->batch;
  if (!supply->sampler && input_runs(batch->trainee->input, batch->n, &supply->available, fault))
    supply->sampler = sampler_for(supply->arena, batch, base->seed, fault);
  uint64_t measured = batch->trainee->origin == ORIGIN_DATA ? supply->available / 2 : 0;
  Instance instance;
  return supply->sampler &&
                 sampler_draw(supply->sampler, measured + number % (supply->available - measured),
                              &instance, fault)
             ? instance.arguments
             : nullptr;
}

static uint64_t step_limit_of(const Batch *batch) {
  double limit = fmax(expr_value(batch->trainee->limit, (double)batch->n),
                      LIMIT_MARGIN * batch->foreseen_work);
  return limit >= 1 ? (uint64_t)fmin(limit, 0x1p62) : 1;
}

bool chunk_overflowed(const Batch *batch, Failure *failure) {
  fault_set(&failure->fault, STATUS_FAULT, batch->trainee->span,
            "the sums of the counts pass the limit of 2^128");
  failure->fault.too_large = true;
  failure->blames_run = false;
  return false;
}

bool chunk_count(Arena *arena, Batch *batch, Chunk *chunk, uint64_t seed,
                 volatile uint64_t *current_run, Failure *failure) {
  int64_t deadline = g_get_monotonic_time() + G_USEC_PER_SEC;
  Subject *subject = batch->trainee->subject;
  const CellShape *shape = &batch->trainee->shape;
  *failure = (Failure){
      .batch = chunk->batch, .first_run = chunk->first_run, .run = *current_run = chunk->first_run};
  Sampler *sampler = sampler_for(arena, batch, seed, &failure->fault);
  if (!sampler)
    return false;
  batch_clear(batch, arena);
  const Watcher *watcher = watcher_new(arena, batch->trainee->watches, batch->n);
  Tally tally = tally_new(arena, batch->trainee, batch->n);
  uint64_t step_limit = step_limit_of(batch);
  subject->probabilities = batch->probabilities;
  BatchSupply supply = {
      .base = {batch->trainee->input, hash_combine(~seed, (uint64_t)batch->n), draw_further},
      .arena = arena,
      .batch = batch};
  for (uint64_t number = chunk->first_run; number < chunk->end_run; number++) {
    failure->run = *current_run = number;
    Instance instance;
    failure->blames_run = sampler_draw(sampler, number, &instance, &failure->fault);
    if (!failure->blames_run)
      return false;
    for (size_t k = 0; k < batch->trainee->part_count; k++)
      batch->keys += instance.parts[k].length;
    Run run = {batch->n, instance.arguments, instance.seed, step_limit, &supply.base};
    RunOutcome outcome = subject->methods->run(subject, &run, tally.rule_counts, &failure->fault);
    failure->outside_grammar = outcome == RUN_OUTSIDE_GRAMMAR;
    failure->is_ambiguous = outcome == RUN_AMBIGUOUS;
    if ((outcome != RUN_DONE && outcome != RUN_WEIGHED) ||
        !tally_run(&tally, batch->n, outcome == RUN_WEIGHED, &failure->fault))
      return false;
    batch->writer_work += subject->writer_work;
    watcher_add_run(watcher, tally.free_counts, MAX(shape->unit, 1), batch->extremes);
    CountedRun counted = {number, instance.weight, instance.group, tally.free_counts,
                          tally.tracked_counts};
    if (!cell_add_run(batch->cell, shape, &counted) ||
        (subject->levels && !levels_add(arena, &batch->levels, instance.weight, subject->levels)))
      return chunk_overflowed(batch, failure);
    /* Reading the clock costs as much as a short run. */
    uint64_t done = number + 1 - chunk->first_run;
    if (((done & (done - 1)) == 0 || done % RUNS_PER_READING == 0) &&
        g_get_monotonic_time() > deadline)
      chunk->end_run = number + 1;
  }
  return true;
}

static bool draw_again(Arena *arena, const Batch *batch, uint64_t run, uint64_t seed,
                       Instance *instance) {
  Fault fault;
  Sampler *sampler = sampler_for(arena, batch, seed, &fault);
  return sampler && sampler_draw(sampler, run, instance, &fault);
}

bool train_widen(const Batch *batch, Failure *failure, uint64_t seed) {
  g_autoptr(Arena) scratch = arena_new();
  Instance instance;
  bool drawn = draw_again(scratch, batch, failure->run, seed, &instance);
  g_assert(drawn);
  Subject *subject = batch->trainee->subject;
  Run run = {batch->n, instance.arguments, instance.seed, step_limit_of(batch), nullptr};
  return subject->methods->widen(subject, &run, &failure->fault);
}

void train_report_failure(const Batch *batch, const Failure *failure, uint64_t seed,
                          Diagnostics *diagnostics) {
  const Trainee *trainee = batch->trainee;
  Fault fault = failure->fault;
  if (!fault.span.source)
    fault.span = trainee->span;
  diagnose_fault(diagnostics, &fault);
  g_autoptr(Arena) scratch = arena_new();
  const char *where = arena_format(scratch, "in '%s' on %s, at n = %" G_GINT64_FORMAT,
                                   trainee->subject_name, trainee->input_name, batch->n);
  Instance instance;
  if (!failure->blames_run || !draw_again(scratch, batch, failure->run, seed, &instance)) {
    diagnose_note(diagnostics, NO_SPAN, "%s", where);
    return;
  }
  diagnose_note(diagnostics, NO_SPAN,
                "%s (seed %" G_GUINT64_FORMAT ", run %" G_GUINT64_FORMAT "): %s", where, seed,
                failure->run + 1, instance_preview(scratch, trainee->input, &instance));
  const char *saved = instance_save(scratch, trainee->input, &instance);
  if (saved)
    diagnose_note(diagnostics, NO_SPAN, "that input is saved; to run it again, declare: %s", saved);
  if (trainee->subject->has_chance)
    diagnose_note(diagnostics, NO_SPAN,
                  "the program's own random numbers come again only with this spec and seed");
}
