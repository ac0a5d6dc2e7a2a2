#include "answer/fit/kernel.h"

#include "answer/fit/portable.h"

#include <string.h>

/* No formula is trusted further than this, and the arithmetic could not go much further. */
constexpr double LEAST_SCATTER = 1e-5;
constexpr double KINKED_LENGTH = 8;
constexpr double STEP_SLANT = 0.5;
constexpr double START_UP_LENGTH = 3;
/* A change from one formula to another, such as ln(1 + n/1000), takes about so much of ln n. */
constexpr double EARLIER_DRIFT = 0.5;
constexpr double EARLIER_LENGTH = 3;

static double square(double x) { return x * x; }

static KernelPoint point_at(const Whitened *whitened, double n, double log_n, double worth) {
  const Kernel *kernel = &whitened->kernel;
  const DesignRow *rows = whitened->design->rows, *top = rows + whitened->design->row_count - 1;
  double turns = log_n / whitened->log_base - kernel->step_phase, phase = turns - floor(turns);
  double faded = fmin(rows[whitened->first].n / n, 1), rise = (top->log_n + 1) / (fabs(log_n) + 1);
  double jitter = square(kernel->jitter) * faded * (kernel->jitter_decay < 1 ? 1 : faded);
  return (KernelPoint){
      log_n,
      (kernel->start_up * rows[whitened->first].n + whitened->design->start_up) / n,
      square(LEAST_SCATTER) + (square(kernel->scatter) + jitter) / worth,
      phase,
      kernel->ripple_fades ? rise : 1,
      STEP_SLANT * (rise - 1),
      /* Bernoulli's polynomials, each weighed as in the series of 2^-phase, with room to spare. */
      {3.5 * (phase - 0.5), 3 * (phase * (phase - 1) + 1.0 / 6),
       phase * (phase - 0.5) * (phase - 1), 0.3 * (square(phase * (phase - 1)) - 1.0 / 30)}};
}

/* Cauchy's kernel. Its functions are analytic, as most costs are. */
static inline double smooth(double squared_distance, double length) {
  return length * length / (length * length + squared_distance);
}

/* A ripple is a periodic spline. Like a step, it has the mean 0. */
static inline double covariance(const Whitened *whitened, const KernelPoint *a,
                                const KernelPoint *b) {
  const Kernel *kernel = &whitened->kernel;
  double distance = square(a->log_n - b->log_n), sum = 0;
  if (kernel->drift > 0)
    sum += square(kernel->drift) *
           (kernel->drift_length > 0 ? smooth(distance, kernel->drift_length)
                                     : KINKED_LENGTH / (KINKED_LENGTH + fabs(a->log_n - b->log_n)));
  if (a->start_up > 0)
    sum += a->start_up * b->start_up * smooth(distance, START_UP_LENGTH);
  if (whitened->regime == REGIME_EARLIER)
    sum += square(EARLIER_DRIFT) * smooth(distance, EARLIER_LENGTH);
  if (kernel->ripple > 0) {
    double apart = fabs(a->phase - b->phase), arch = apart * (1 - apart);
    sum += square(kernel->ripple) * a->height * b->height *
           (kernel->ripple_is_rough ? 1 - 6 * arch : 1 - 30 * arch * arch);
  }
  if (kernel->step > 0)
    sum += square(kernel->step) * a->height * b->height * (1 + a->slant * b->slant) *
           (a->shapes[0] * b->shapes[0] + a->shapes[1] * b->shapes[1] +
            a->shapes[2] * b->shapes[2] + a->shapes[3] * b->shapes[3]);
  return sum;
}

typedef double Lanes [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]];

/* Takes the first `done` rows out of row `at`. Each lane is summed in one order, so the result is
 * the same with any vector instructions. */
#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
static void reduce_row(double (*cells)[BLOCK_WIDTH], size_t at, size_t done, size_t width) {
  for (size_t j = at; j < width; j += 16) {
    Lanes *own = (Lanes *)&cells[at][j], a = own[0], b = own[1], c = own[2], d = own[3];
    for (size_t k = 0; k < done; k++) {
      const Lanes *above = (const Lanes *)&cells[k][j];
      double factor = cells[k][at];
      a -= factor * above[0];
      b -= factor * above[1];
      c -= factor * above[2];
      d -= factor * above[3];
    }
    own[0] = a;
    own[1] = b;
    own[2] = c;
    own[3] = d;
  }
}

static void fill(Whitened *whitened) {
  const Design *design = whitened->design;
  size_t rows = whitened->row_count, width = rows + whitened->column_count;
  for (size_t r = 0; r < rows; r++) {
    const DesignRow *row = design->rows + whitened->first + r;
    whitened->points[r] = point_at(whitened, row->n, row->log_n, row->points);
  }
  for (size_t r = 0; r < width; r++)
    memset(&whitened->cells[r][r], 0, (width - r + 16) * sizeof(double));
  for (size_t r = 0; r < rows; r++) {
    for (size_t j = r; j < rows; j++)
      whitened->cells[r][j] = covariance(whitened, whitened->points + r, whitened->points + j);
    whitened->cells[r][r] +=
        whitened->points[r].own_variance + design->rows[whitened->first + r].noise;
  }
  for (size_t c = 0; c < whitened->column_count; c++) {
    const double *values = design->columns[c].values + whitened->first;
    double unit = 0;
    for (size_t r = 0; design->columns[c].kind == COLUMN_TERM && r < rows; r++)
      unit = MAX(unit, fabs(values[r]));
    whitened->units[c] = unit > 0 ? unit : 1;
    double inverse = 1 / whitened->units[c];
    for (size_t r = 0; r < rows; r++)
      whitened->cells[r][rows + c] = values[r] * inverse;
  }
}

bool whiten(Whitened *whitened, const Design *design, Kernel kernel, Regime regime) {
  bool is_last = regime == REGIME_LAST;
  whitened->design = design;
  whitened->kernel = kernel;
  whitened->regime = regime;
  whitened->log_base = portable_log(kernel.base);
  whitened->first = is_last ? kernel.first : 0;
  whitened->row_count = is_last ? design->row_count - kernel.first : kernel.first;
  whitened->column_count = is_last ? design->column_count : LOG_N_COLUMN + 1;
  fill(whitened);
  size_t rows = whitened->row_count, width = rows + whitened->column_count;
  double root = 1; /* at least 10^-5 for each row, so it stays within a double's range */
  for (size_t r = 0; r < width; r++) {
    reduce_row(whitened->cells, r, MIN(r, rows), width);
    if (r >= rows)
      continue;
    if (!(whitened->cells[r][r] > 0))
      return false;
    double pivot = sqrt(whitened->cells[r][r]), inverse = 1 / pivot;
    for (size_t j = r; j < width; j++)
      whitened->cells[r][j] *= inverse;
    root *= pivot;
  }
  whitened->log_determinant = 2 * portable_log(root);
  return isfinite(whitened->log_determinant);
}

double whitened_carry(double carried[COLUMN_LIMIT], const Whitened *whitened, double n) {
  KernelPoint point = point_at(whitened, n, portable_log(n), 1);
  size_t rows = whitened->row_count, width = rows + whitened->column_count;
  double rest[BLOCK_WIDTH] = {}, left = covariance(whitened, &point, &point) + point.own_variance;
  for (size_t r = 0; r < rows; r++)
    rest[r] = covariance(whitened, &point, whitened->points + r) +
              (whitened->design->rows[whitened->first + r].n == n ? point.own_variance : 0);
  for (size_t r = 0; r < rows; r++) {
    double reach = rest[r] / whitened->cells[r][r];
    left -= reach * reach;
    for (size_t j = r + 1; j < width; j++)
      rest[j] -= reach * whitened->cells[r][j];
  }
  for (size_t c = 0; c < whitened->column_count; c++)
    carried[c] = -rest[rows + c];
  return fmax(left, 0);
}
