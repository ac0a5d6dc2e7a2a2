/* The counts of one subject on one input, at every size. */
#ifndef MLA_MODEL_TRAINING_H
#define MLA_MODEL_TRAINING_H

#include "model/cell.h"

typedef struct {
  const Kirchhoff *kirchhoff;
  CellShape shape;
  bool exhaustive; /* the runs are every outcome, so means and variances are exact */
  bool from_data;
  Cell **cells; /* by ascending size; each has at least one run */
  size_t cell_count;
} Training;

#endif
