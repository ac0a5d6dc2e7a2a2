#include "train/weighing.h"

#include <math.h>

constexpr int ROUND_LIMIT = 500;
constexpr double RESTING = 1e-6;

/* Makes each rule's probability its share of its left side's uses. Returns the largest change. */
static double share_out(const Grammar *grammar, const double *uses, double *probabilities) {
  g_autofree double *totals = g_new0(double, grammar->symbol_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    totals[grammar->rules[r].left] += uses[r];
  double change = 0;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    double total = totals[grammar->rules[r].left];
    double share = total > 0 ? uses[r] / total : probabilities[r];
    change = fmax(change, fabs(share - probabilities[r]));
    probabilities[r] = share;
  }
  return change;
}

bool weighing_start(Arena *arena, Batch *batches, size_t count, const TrainOptions *options,
                    Failure *failure) {
  for (Batch *batch = batches; batch < batches + count; batch++) {
    if (!batch->trainee->shape.unit)
      continue;
    const Grammar *grammar = batch->trainee->kirchhoff->grammar;
    g_autofree double *uses = g_new(double, grammar->rule_count);
    for (size_t r = 0; r < grammar->rule_count; r++)
      uses[r] = 1;
    batch->probabilities = ARENA_ARRAY(arena, double, grammar->rule_count);
    share_out(grammar, uses, batch->probabilities);
  }
  return train_round(arena, batches, count, options, failure);
}

static double maximize(const Batch *batch) {
  g_autoptr(Arena) scratch = arena_new();
  const Kirchhoff *kirchhoff = batch->trainee->kirchhoff;
  double *uses = ARENA_ARRAY(scratch, double, kirchhoff->grammar->rule_count);
  mpq_ptr mean = arena_rationals(scratch, 1);
  for (size_t r = 0; r < kirchhoff->grammar->rule_count; r++) {
    cell_mean(mean, batch->cell, &batch->trainee->shape,
              kirchhoff_rule_form(scratch, kirchhoff, r));
    uses[r] = rational_value(mean);
  }
  return share_out(kirchhoff->grammar, uses, batch->probabilities);
}

bool weighing_settle(Arena *arena, Batch *batches, size_t count, const TrainOptions *options,
                     Failure *failure, Diagnostics *diagnostics) {
  g_autofree size_t *places = g_new(size_t, count);
  g_autofree Batch *moving = g_new(Batch, count);
  size_t moving_count = 0;
  for (size_t k = 0; k < count; k++)
    if (batches[k].probabilities)
      places[moving_count++] = k;
  for (int round = 0; round < ROUND_LIMIT; round++) {
    size_t before = moving_count;
    moving_count = 0;
    for (size_t k = 0; k < before; k++) {
      Batch batch = batches[places[k]];
      if (maximize(&batch) <= RESTING)
        continue;
      moving[moving_count] = (Batch){.trainee = batch.trainee,
                                     .n = batch.n,
                                     .runs = batch.runs,
                                     .foreseen_work = batch.foreseen_work,
                                     .probabilities = batch.probabilities};
      places[moving_count++] = places[k];
    }
    if (moving_count == 0)
      return true;
    if (!train_round(arena, moving, moving_count, options, failure)) {
      failure->batch = places[failure->batch];
      return false;
    }
    for (size_t k = 0; k < moving_count; k++)
      batches[places[k]] = moving[k];
  }
  diagnose_warning(diagnostics, moving->trainee->span,
                   "after %d rounds, the probabilities of '%s' at n = %" G_GINT64_FORMAT
                   " still move; counts of letters do not depend on them",
                   ROUND_LIMIT, moving->trainee->subject_name, moving->n);
  return true;
}
