/* The counts of one subject on one input, at every size. */
#ifndef MLA_MODEL_TRAINING_H
#define MLA_MODEL_TRAINING_H

#include "model/cell.h"
#include "model/levels.h"
#include "model/specimen.h"

/* The words outside the language that `invalid = skip` left out, by ascending size. */
typedef struct {
  struct {
    int64_t n;
    uint64_t words;
  } *items;
  size_t count;
} Skips;

typedef struct {
  const Kirchhoff *kirchhoff;
  CellShape shape;
  bool exhaustive; /* the runs are every outcome, so means and variances are exact */
  bool from_data;
  Skips skips;
  Specimen specimen;
  Cell **cells; /* by ascending size; each has at least one run */
  size_t cell_count;
  /* By cell, then by the subject's expectation: the max or min that it is about, else 0. */
  double **extremes;
  Levels *levels; /* by cell, for a scheme; else null */
} Training;

static inline void training_add_cell(Training *training, Arena *arena, Cell *cell,
                                     double *extremes) {
  size_t count = training->cell_count;
  *ARENA_PUSH(arena, training->extremes, count) = extremes;
  *ARENA_PUSH(arena, training->cells, training->cell_count) = cell;
}

/* Follows training_add_cell, for a scheme. */
static inline void training_add_levels(Training *training, Arena *arena, Levels levels) {
  size_t count = training->cell_count - 1;
  *ARENA_PUSH(arena, training->levels, count) = levels;
}

#endif
