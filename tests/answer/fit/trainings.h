/* Trainings for the tests of fitting, from models of programs that are written in C. */
#ifndef MLA_TESTS_ANSWER_FIT_TRAININGS_H
#define MLA_TESTS_ANSWER_FIT_TRAININGS_H

#include "answer/fit/fit.h"

#include <gsl/gsl_rng.h>

constexpr int MODEL_LINES = 32;

/* By line: how often its conditional jump is taken, and how often not. */
typedef struct {
  uint64_t taken[MODEL_LINES], passed[MODEL_LINES];
} Jumps;

typedef struct {
  int64_t n;
  uint64_t number;
  gsl_rng *random;
} ModelRun;

typedef void Model(Jumps *jumps, ModelRun run);

typedef struct {
  int64_t first, last;
  int64_t step;  /* added, */
  double factor; /* after multiplying by this, if it is not zero */
} Sizes;

#define PAPER_SIZES ((Sizes){10, 860, 10, 0})
/* In place of a number of runs: each of the n! runs once. */
#define ALL_PERMUTATIONS 0

Training *train_model(Arena *arena, const Kirchhoff *kirchhoff, Model *model, Sizes sizes,
                      uint64_t runs, unsigned long seed);

/* Three loops in a row, for models that set taken[1] to taken[3] as they please. */
const Kirchhoff *loops_grammar(Arena *arena);

/* Program S on a random permutation, and on the permutation with the run's number. */
Model model_insertion, model_insertion_enumerated;
/* Programs B and H on a random permutation, and H on the paper's nearly ordered keys. */
Model model_bubble, model_heapsort, model_heapsort_nearly_ordered, model_heapsort_nearly_reversed;
/* For the three loops: quicksort's comparisons in the first. */
Model model_quicksort;

/* `functions` is separated by semicolons; null gives the empty basis. */
Basis basis_from(Arena *arena, const char *functions);
/* With one prediction, at `at`. */
Estimate estimate_of(Arena *arena, const Training *training, const char *basis, const char *cost,
                     double at);

#endif
