/* Runs subjects on inputs and sums their counts, on all cores.
 *
 * Work comes in rounds of batches. A round is cut into chunks, which worker processes take in
 * order. Sums are exact, so they do not depend on the cut; and of several failing runs the first is
 * reported, so neither does a failure. A user's crash or leak harms only a worker. */
#ifndef MLA_TRAIN_TRAIN_H
#define MLA_TRAIN_TRAIN_H

#include "front/subject.h"
#include "input/input.h"
#include "model/model.h"
#include "train/checkpoint.h"
#include "train/cluster.h"
#include "train/extremes.h"

/* A compiled subject on an input. */
typedef struct {
  Subject *subject;
  const char *subject_name, *input_name;
  Span span; /* blamed for what has no better place */
  const Input *input;
  size_t part_count;
  Exprs arguments;
  const Expr *limit;  /* on the instructions of a run */
  const Cost *marker; /* fixed and in whole numbers, or null; every run must make it n */
  const Kirchhoff *kirchhoff;
  Watches watches;
  CellShape shape;
  InputOrigin origin; /* of its runs: a program with chance of its own samples even a fixed input */
} Trainee;

/* The runs of one size from `first_run` up to `runs`. */
typedef struct {
  const Trainee *trainee;
  int64_t n;
  uint64_t first_run, runs;
  double foreseen_work;  /* of one run, or 0; the limit is kept well above it */
  Cell *cell;            /* the result */
  uint64_t keys;         /* that were drawn for it */
  double *extremes;      /* by watch */
  uint64_t writer_work;  /* summed over its runs */
  double *probabilities; /* by rule, to weigh parses with; or null */
  Levels levels;         /* of a scheme */
} Batch;

typedef struct {
  uint64_t seed;
  size_t workers;
  FILE *progress;         /* a terminal, or null */
  const Cluster *cluster; /* or null */
  Checkpoint *checkpoint; /* or null */
} TrainOptions;

typedef struct {
  size_t batch;
  uint64_t first_run, run; /* the former starts the chunk that is lost with it */
  bool outside_grammar;    /* no fault: the subject must be widened */
  bool is_ambiguous;       /* no fault: the trainee needs a shape with a unit */
  bool blames_run;         /* its input was drawn, and can be shown */
  Fault fault;
} Failure;

/* Gives every batch its cell, or else describes the first failure. */
[[nodiscard]] bool train_round(Arena *arena, Batch *batches, size_t count,
                               const TrainOptions *options, Failure *failure);

/* Reports a failure with its size and its input, which it saves. */
void train_report_failure(const Batch *batch, const Failure *failure, uint64_t seed,
                          Diagnostics *diagnostics);
/* Widens the subject's grammar to hold the failed run, or else replaces the failure's fault. */
[[nodiscard]] bool train_widen(const Batch *batch, Failure *failure, uint64_t seed);

#endif
