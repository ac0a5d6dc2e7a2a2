/* All that a formula leaves out, as a Gaussian process in ln n; and what is known once the rows
 * have been weighed by it. Sizes of effects are shares of the value. */
#ifndef MLA_ANSWER_FIT_KERNEL_H
#define MLA_ANSWER_FIT_KERNEL_H

#include "answer/fit/design.h"

typedef struct {
  double scatter;              /* from one size to the next */
  double jitter, jitter_decay; /* the same at the smallest size; it fades as this power of n */
  double drift, drift_length;  /* smooth, over so much of ln n; or with kinks, if that is 0 */
  double base;                 /* the next two are periodic in the logarithm to this base */
  double ripple;               /* of any shape */
  double step, step_phase;     /* a sawtooth or staircase, and where in the period it jumps */
  bool ripple_is_rough;        /* it may have many small jumps, and not only kinks */
  bool ripple_fades;           /* and so does the step, as 1/ln n */
  double start_up;             /* smooth, and fading as 1/n from the first row */
  size_t first;                /* the row from which the formula holds */
} Kernel;

/* The rows on one side of a kernel's `first`. Those before it follow no formula, but only a power
 * of n with a large smooth drift. */
typedef enum { REGIME_LAST, REGIME_EARLIER } Regime;

constexpr int BLOCK_WIDTH = ROW_LIMIT + COLUMN_LIMIT + 16;

/* A size, with what the covariance needs of it. */
typedef struct {
  double log_n, start_up, own_variance;
  double phase, height, slant; /* in the period; of the ripple; and how the step may change */
  double shapes[4];            /* of which a step is made */
} KernelPoint;

typedef struct {
  const Design *design;
  Kernel kernel;
  Regime regime;
  double log_base;
  size_t first, row_count, column_count;
  KernelPoint points[ROW_LIMIT];
  double units[COLUMN_LIMIT]; /* that each column is divided by, so that its largest entry is 1 */
  /* Cholesky's factor of the covariance; beside it the whitened columns; and below those their
   * negated products. Only the upper triangle is set. */
  double cells[ROW_LIMIT + COLUMN_LIMIT][BLOCK_WIDTH];
  double log_determinant;
} Whitened;

/* False if rounding has spoilt the covariance. */
[[nodiscard]] bool whiten(Whitened *whitened, const Design *design, Kernel kernel, Regime regime);

static inline double whitened_product(const Whitened *whitened, size_t a, size_t b) {
  return -whitened->cells[whitened->row_count + MIN(a, b)][whitened->row_count + MAX(a, b)];
}

/* What the rows say of the process at another size. `carried` gets, for each column, the part of it
 * that the process carries there. Returns the variance that is left. */
double whitened_carry(double carried[COLUMN_LIMIT], const Whitened *whitened, double n);

#endif
