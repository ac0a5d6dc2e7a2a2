/* The mean and variance at single sizes, straight from a system's coefficients: exact ones at small
 * sizes, then 160 bits, and doubles far out. Each is computed only as far as it is asked for. */
#ifndef MLA_ANSWER_SERIES_MOMENTS_H
#define MLA_ANSWER_SERIES_MOMENTS_H

#include "answer/series/coefficients.h"
#include "answer/series/sized.h"

typedef struct {
  const QuadraticSystem *system;
  bool is_linear; /* the cost follows from the size */
  int64_t work;   /* for each kind */
  Ring exact_ring, real_ring, fine_ring;
  Coefficients *exact, *real, *fine; /* the last only for values that cancel in the second */
  const double *far;
  int64_t exact_reach, real_reach, far_reach; /* the last sizes that are known */
  int64_t far_limit;
} MomentTable;

/* Goes 1/`share` as far in doubles as it could. Returns null with a reason if the rules that add no
 * size have no finite sum, or take too much work. */
[[nodiscard]] MomentTable *moments_new(Arena *arena, const QuadraticSystem *system, bool is_linear,
                                       int64_t work, int64_t share, const char **reason);

/* Each is false if a limit comes before size n. */
bool moments_reach_exact(MomentTable *table, int64_t n);
bool moments_reach(MomentTable *table, int64_t n);
bool moments_reach_far(MomentTable *table, int64_t n);

/* At a size that one of the last two has reached. False if the size is known to have no word. */
bool moments_read(const MomentTable *table, int64_t n, mpfr_ptr mean, mpfr_ptr variance);
/* Improves on the mean and variance in `value`, which are NaN where no formula gives them. Unless
 * `insist`, no more coefficients are computed. False if the size has no word. */
bool moments_improve(MomentTable *table, SizedValue *value, bool insist);
/* Why a value is still NaN. */
const char *moments_shortfall(const MomentTable *table, int64_t n);

#endif
