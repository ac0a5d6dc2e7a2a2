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

/* The index of size n, for which room is made if it is new. Its cell, its extremes and any levels
 * are then for the caller to set. */
size_t training_place(Training *training, Arena *arena, int64_t n, bool has_levels);

#endif
