#include "answer/fit/search.h"

#include "answer/fit/evidence.h"
#include "answer/fit/portable.h"

#include <string.h>

typedef enum {
  AXIS_SCATTER,
  AXIS_DRIFT,
  AXIS_START_UP,
  AXIS_JITTER,
  AXIS_RIPPLE,
  AXIS_STEP,
  AXIS_FIRST,
  AXIS_DRIFT_LENGTH,
  AXIS_JITTER_DECAY,
  AXIS_RIPPLE_JUMPS,
  AXIS_RIPPLE_FADES,
  AXIS_STEP_PHASE,
  AXIS_RIPPLE_BASE,
  AXIS_COUNT
} KernelAxis;

constexpr int EFFECT_COUNT = AXIS_FIRST;

/* An effect is absent with the given probability. Else the logarithm of its size is uniform, but
 * sizes above the usual one are rarer. */
static const struct {
  double largest, ratio, absent, usual;
} EFFECTS[EFFECT_COUNT] = {
    [AXIS_SCATTER] = {1, 2, 0.6, 0.03},  [AXIS_DRIFT] = {0.06, 3, 0.4, 0.02},
    [AXIS_START_UP] = {1, 5, 0.4, 1},    [AXIS_JITTER] = {1, 3, 0.3, 1},
    [AXIS_RIPPLE] = {0.5, 2, 0.5, 0.25}, [AXIS_STEP] = {0.4, 3, 0.7, 0.4},
};
constexpr double SMALLEST_EFFECT = 2e-5;

/* The first few are common. The others stand for trees, radices and tables of any width. */
static const double RIPPLE_BASES[] = {2,  3,  10, 4,  1.5, 8,  16, 256, 1.25, 1.618, 5,  6,  7,  9,
                                      11, 12, 13, 14, 18,  21, 24, 28,  32,   40,    50, 64, 100};

static double base_probability(int index) {
  return index == 0 ? 0.5 : index < 5 ? 0.07 : index < 8 ? 0.03 : 0.007;
}

/* A ripple must come round so often, past n = 10, to be told from a drift. */
constexpr double LEAST_PERIODS = 2;
constexpr int PHASE_COUNT = 120;
static const double DRIFT_LENGTHS[] = {5, 1.5, 0};

constexpr double CHANGE_PROBABILITY = 0.15;
/* In logarithms of the weight: formulas that count while searching, and kernels that are kept. */
constexpr double SEARCH_REACH = 0.7;
constexpr double KEPT_REACH = 7;
/* Kernels tried around the best ones, once those are found. */
constexpr int NEIGHBOUR_LIMIT = 70;

/* A place on the lattice. An effect's level 0 stands for all sizes too small to be seen. */
typedef struct {
  int8_t levels[AXIS_COUNT];
} LatticePoint;

typedef struct {
  LatticePoint point;
  double log_prior, log_weight;
  bool is_expanded;
} SearchVisit;

typedef struct {
  const Design *design;
  int level_counts[AXIS_COUNT];
  GArray *visits;
  Whitened *whitened;
  size_t hint;
  int8_t onset; /* the first row that is not zero: no formula holds before a count begins */
} KernelSearch;

static double effect_size(const KernelSearch *search, KernelAxis axis, int level) {
  double size = EFFECTS[axis].largest;
  for (int k = level + 1; k < search->level_counts[axis]; k++)
    size /= EFFECTS[axis].ratio;
  return level ? size : 0;
}

static int level_near(const KernelSearch *search, KernelAxis axis, double size) {
  int level = search->level_counts[axis] - 1;
  while (level > 0 && effect_size(search, axis, level) > size)
    level--;
  return level;
}

static int count_levels(KernelAxis axis, double smallest) {
  int count = 1;
  for (double size = EFFECTS[axis].largest; size >= smallest || count < 2; count++)
    size /= EFFECTS[axis].ratio;
  return count;
}

static Kernel kernel_at(const KernelSearch *search, LatticePoint point) {
  const int8_t *levels = point.levels;
  return (Kernel){.scatter = effect_size(search, AXIS_SCATTER, levels[AXIS_SCATTER]),
                  .jitter = effect_size(search, AXIS_JITTER, levels[AXIS_JITTER]),
                  .jitter_decay = levels[AXIS_JITTER_DECAY] ? 0.5 : 1,
                  .drift = effect_size(search, AXIS_DRIFT, levels[AXIS_DRIFT]),
                  .drift_length = DRIFT_LENGTHS[levels[AXIS_DRIFT_LENGTH]],
                  .ripple = effect_size(search, AXIS_RIPPLE, levels[AXIS_RIPPLE]),
                  .step = effect_size(search, AXIS_STEP, levels[AXIS_STEP]),
                  .step_phase = (levels[AXIS_STEP_PHASE] + 0.5) / PHASE_COUNT,
                  .base = RIPPLE_BASES[levels[AXIS_RIPPLE_BASE]],
                  .ripple_is_rough = levels[AXIS_RIPPLE_JUMPS],
                  .ripple_fades = levels[AXIS_RIPPLE_FADES],
                  .start_up = effect_size(search, AXIS_START_UP, levels[AXIS_START_UP]),
                  .first = (size_t)levels[AXIS_FIRST]};
}

static double prior_at(const KernelSearch *search, LatticePoint point) {
  const int8_t *levels = point.levels;
  double prior = levels[AXIS_FIRST] > search->onset
                     ? CHANGE_PROBABILITY / (double)search->design->row_count
                     : 1;
  for (KernelAxis axis = 0; axis < EFFECT_COUNT; axis++) {
    int all = count_levels(axis, SMALLEST_EFFECT), unseen = all - search->level_counts[axis];
    double each = (1 - EFFECTS[axis].absent) / all, size = effect_size(search, axis, levels[axis]);
    prior *= levels[axis] ? each * fmin(sqrt(EFFECTS[axis].usual / size), 1)
                          : EFFECTS[axis].absent + unseen * each;
  }
  if (levels[AXIS_RIPPLE] || levels[AXIS_STEP]) {
    const DesignRow *rows = search->design->rows;
    double span =
        rows[search->design->row_count - 1].log_n - fmax(rows[levels[AXIS_FIRST]].log_n, M_LN10);
    double periods = span / portable_log(RIPPLE_BASES[levels[AXIS_RIPPLE_BASE]]);
    bool is_common = levels[AXIS_RIPPLE_BASE] == 0;
    prior *=
        periods < LEAST_PERIODS && !is_common ? 0 : base_probability(levels[AXIS_RIPPLE_BASE]) / 2;
  }
  return prior / (levels[AXIS_DRIFT] ? 3 : 1) / (levels[AXIS_JITTER] ? 2 : 1) /
         (levels[AXIS_RIPPLE] ? 2 : 1) / (levels[AXIS_STEP] ? PHASE_COUNT : 1);
}

static LatticePoint moved(const KernelSearch *search, LatticePoint point, KernelAxis axis,
                          int level) {
  point.levels[axis] =
      (int8_t)(axis == AXIS_STEP_PHASE ? (level + 2 * PHASE_COUNT) % PHASE_COUNT
                                       : CLAMP(level, 0, search->level_counts[axis] - 1));
  point.levels[AXIS_FIRST] = MAX(point.levels[AXIS_FIRST], search->onset);
  if (!point.levels[AXIS_DRIFT])
    point.levels[AXIS_DRIFT_LENGTH] = 0;
  if (!point.levels[AXIS_JITTER])
    point.levels[AXIS_JITTER_DECAY] = 0;
  if (!point.levels[AXIS_RIPPLE])
    point.levels[AXIS_RIPPLE_JUMPS] = 0;
  if (!point.levels[AXIS_STEP])
    point.levels[AXIS_STEP_PHASE] = 0;
  if (!point.levels[AXIS_RIPPLE] && !point.levels[AXIS_STEP])
    memset(point.levels + AXIS_RIPPLE_JUMPS, 0, AXIS_COUNT - AXIS_RIPPLE_JUMPS);
  return point;
}

static LatticePoint resized(const KernelSearch *search, LatticePoint point, KernelAxis axis,
                            double size) {
  return moved(search, point, axis, level_near(search, axis, size));
}

static SearchVisit visit(KernelSearch *search, LatticePoint point) {
  for (guint k = search->visits->len; k-- > 0;)
    if (memcmp(&g_array_index(search->visits, SearchVisit, k).point, &point, sizeof point) == 0)
      return g_array_index(search->visits, SearchVisit, k);
  Kernel kernel = kernel_at(search, point);
  SearchVisit result = {point, portable_log(prior_at(search, point)), -INFINITY, false};
  if (kernel.first && isfinite(result.log_prior))
    result.log_prior += whiten(search->whitened, search->design, kernel, REGIME_EARLIER)
                            ? evidence_of_earlier(search->whitened).log_weight
                            : -INFINITY;
  if (isfinite(result.log_prior) && whiten(search->whitened, search->design, kernel, REGIME_LAST))
    result.log_weight = result.log_prior + evidence_of_formulas(search->whitened, SEARCH_REACH,
                                                                &search->hint, nullptr);
  g_array_append_val(search->visits, result);
  return result;
}

static bool improves(KernelSearch *search, SearchVisit *best, LatticePoint point) {
  SearchVisit other = visit(search, point);
  bool is_better = other.log_weight > best->log_weight;
  *best = is_better ? other : *best;
  return is_better;
}

/* Along one axis at a time, with steps that double while they help. It gives up on a climb that
 * is slowing down far below `rival`. */
static SearchVisit climb(KernelSearch *search, LatticePoint start, double rival) {
  SearchVisit best = visit(search, start);
  for (;;) {
    double before = best.log_weight;
    for (KernelAxis axis = 0; axis < AXIS_RIPPLE_BASE; axis++) {
      /* These are looked for apart, as a small move seldom finds one. */
      if (!best.point.levels[axis] && (axis == AXIS_STEP || axis == AXIS_FIRST ||
                                       (axis == AXIS_RIPPLE && !best.point.levels[AXIS_STEP])))
        continue;
      /* The smallest level of an effect may be too small to help. */
      for (int level = 3;
           axis < AXIS_RIPPLE && !best.point.levels[axis] && level < search->level_counts[axis];
           level += 3)
        improves(search, &best, moved(search, best.point, axis, level));
      for (int direction = -1; direction <= 1; direction += 2)
        for (int step = direction; improves(
                 search, &best, moved(search, best.point, axis, best.point.levels[axis] + step));)
          step *= 2;
      if (axis < EFFECT_COUNT)
        improves(search, &best, moved(search, best.point, axis, 0));
      if (axis == AXIS_DRIFT_LENGTH)
        improves(search, &best, moved(search, best.point, axis, 2));
    }
    double gain = best.log_weight - before;
    if (!(gain > 0.5) || best.log_weight + 2 * gain < rival - 2 * KEPT_REACH)
      return best;
  }
}

static void climb_from(KernelSearch *search, SearchVisit *best, LatticePoint start) {
  improves(search, best, climb(search, start, best->log_weight).point);
}

/* How rough the values are at the middle of the range. */
static double roughness(const KernelSearch *search, LatticePoint point) {
  Kernel kernel = kernel_at(search, point);
  const DesignRow *rows = search->design->rows;
  double faded = rows->n / rows[search->design->row_count / 2].n;
  return kernel.scatter + kernel.jitter * (kernel.jitter_decay < 1 ? sqrt(faded) : faded) +
         (kernel.drift_length < 2 ? kernel.drift / 6 : 0);
}

static void seek_ripple(KernelSearch *search, SearchVisit *best, LatticePoint start, double size) {
  start = resized(search, resized(search, start, AXIS_SCATTER, size / 4), AXIS_DRIFT, size / 10);
  start = moved(search, start, AXIS_RIPPLE, MAX(level_near(search, AXIS_RIPPLE, 1.5 * size), 1));
  start.levels[AXIS_RIPPLE_JUMPS] = start.levels[AXIS_RIPPLE_FADES] = true;
  climb_from(search, best, start);
  SearchVisit likeliest = visit(search, start);
  for (int base = 1; base < search->level_counts[AXIS_RIPPLE_BASE]; base++)
    improves(search, &likeliest, moved(search, start, AXIS_RIPPLE_BASE, base));
  climb_from(search, best, likeliest.point);
}

/* How far each row lies off the line through its neighbours. */
static void bends_of(double *bends, const Design *design, const double *values) {
  for (size_t r = 1; r + 1 < design->row_count; r++) {
    const DesignRow *row = design->rows + r;
    double way = (row->log_n - row[-1].log_n) / (row[1].log_n - row[-1].log_n);
    bends[r] = values[r] - values[r - 1] - way * (values[r + 1] - values[r - 1]);
  }
}

/* Tries the sawtooth that bends most as the values do. */
static void seek_step(KernelSearch *search, SearchVisit *best, LatticePoint start, double size) {
  const Design *design = search->design;
  double bends[ROW_LIMIT], phases[ROW_LIMIT], own[ROW_LIMIT], own_bends[ROW_LIMIT], most = 0;
  size_t first = MAX(design->row_count / 4, (size_t)start.levels[AXIS_FIRST]);
  bends_of(bends, design,
           design->columns[design->is_signed ? VALUE_COLUMN : LOG_VALUE_COLUMN].values);
  for (int base = 0; base < search->level_counts[AXIS_RIPPLE_BASE]; base++) {
    double log_base = portable_log(RIPPLE_BASES[base]);
    for (size_t r = 0; r < design->row_count; r++)
      phases[r] = fmod(design->rows[r].log_n / log_base + 4, 1);
    for (size_t after = first; after < design->row_count; after++) {
      int level = (int)(phases[after] * PHASE_COUNT + PHASE_COUNT - 0.5) % PHASE_COUNT;
      for (size_t r = 0; r < design->row_count; r++)
        own[r] = phases[r] + (phases[r] < (level + 0.5) / PHASE_COUNT);
      bends_of(own_bends, design, own);
      double product = 0, square = 0;
      for (size_t r = first + 1; r + 1 < design->row_count; r++) {
        double weight = 1 / (design->rows[r].noise + size * size);
        product += weight * bends[r] * own_bends[r];
        square += weight * own_bends[r] * own_bends[r];
      }
      if (product * product > most * square * 1.01) {
        most = product * product / square;
        start.levels[AXIS_STEP] =
            (int8_t)MAX(level_near(search, AXIS_STEP, fabs(product) / square), 1);
        start.levels[AXIS_STEP_PHASE] = (int8_t)level;
        start.levels[AXIS_RIPPLE_BASE] = (int8_t)base;
      }
    }
  }
  climb_from(
      search, best,
      resized(search, resized(search, start, AXIS_SCATTER, size / 3), AXIS_DRIFT, size / 10));
}

static void seek_change(KernelSearch *search, SearchVisit *best, LatticePoint start) {
  SearchVisit likeliest = {start, .log_weight = -INFINITY};
  int rows = search->level_counts[AXIS_FIRST];
  for (int first = rows - 1; first > 0; first--)
    improves(search, &likeliest, moved(search, start, AXIS_FIRST, first));
  climb_from(search, best, likeliest.point);
}

static void seek_period(KernelSearch *search, SearchVisit *best, LatticePoint start) {
  double size = roughness(search, start);
  if (size > 0 || start.levels[AXIS_DRIFT])
    seek_ripple(search, best, start, size);
  if (size > 0)
    seek_step(search, best, start, size);
}

static gint likeliest_first(gconstpointer left, gconstpointer right) {
  double a = ((const SearchVisit *)left)->log_weight, b = ((const SearchVisit *)right)->log_weight;
  return (a < b) - (a > b);
}

/* Tries the neighbours of the likeliest kernels, so that the result averages over them. */
static void spread(KernelSearch *search) {
  for (guint limit = search->visits->len + NEIGHBOUR_LIMIT; search->visits->len < limit;) {
    g_array_sort(search->visits, likeliest_first);
    SearchVisit *first = (SearchVisit *)search->visits->data, *next = first;
    while (next < first + search->visits->len && next->is_expanded)
      next++;
    if (next == first + search->visits->len || !(next->log_weight > first->log_weight - 3))
      break;
    next->is_expanded = true;
    LatticePoint point = next->point;
    for (KernelAxis axis = 0; axis < AXIS_RIPPLE_BASE; axis++)
      for (int step = -1; step <= 1; step += 2)
        visit(search, moved(search, point, axis, point.levels[axis] + step));
  }
  g_array_sort(search->visits, likeliest_first);
}

static void set_lattice(KernelSearch *search) {
  const Design *design = search->design;
  double noise = INFINITY;
  for (size_t r = 0; r < design->row_count; r++)
    noise = fmin(noise, design->rows[r].noise);
  for (KernelAxis axis = 0; axis < AXIS_COUNT; axis++)
    search->level_counts[axis] =
        axis < EFFECT_COUNT ? count_levels(axis, fmax(sqrt(noise) / 2, SMALLEST_EFFECT)) : 2;
  search->level_counts[AXIS_DRIFT_LENGTH] = G_N_ELEMENTS(DRIFT_LENGTHS);
  search->level_counts[AXIS_FIRST] = (int)design->row_count;
  search->level_counts[AXIS_RIPPLE_BASE] = G_N_ELEMENTS(RIPPLE_BASES);
  while (!design->is_signed && search->onset + 1 < (int)design->row_count &&
         design->columns[VALUE_COLUMN].values[search->onset] == 0)
    search->onset++;
}

size_t search_kernels(LikelyKernel kernels[KERNEL_LIMIT], const Design *design) {
  g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(SearchVisit));
  g_autofree Whitened *whitened = g_new(Whitened, 1);
  KernelSearch search = {design, .visits = visits, .whitened = whitened};
  set_lattice(&search);
  LatticePoint plain = resized(&search, (LatticePoint){}, AXIS_START_UP, 0.1);
  SearchVisit best = climb(&search, resized(&search, plain, AXIS_SCATTER, 0.01), -INFINITY);
  climb_from(&search, &best, resized(&search, plain, AXIS_JITTER, 0.2));
  SearchVisit unchanged = best;
  double size = roughness(&search, best.point);
  seek_change(&search, &best, resized(&search, plain, AXIS_SCATTER, fmin(size / 10, 0.01)));
  if (size > 0)
    seek_change(&search, &best, resized(&search, plain, AXIS_SCATTER, fmin(size, 0.03)));
  if (best.point.levels[AXIS_FIRST])
    seek_period(&search, &best, best.point);
  seek_period(&search, &best, unchanged.point);
  if (size > 0 || unchanged.point.levels[AXIS_DRIFT]) {
    climb_from(&search, &best, resized(&search, plain, AXIS_DRIFT, 0.01));
    seek_change(&search, &best, best.point);
  }
  /* A jump may lie anywhere between the phases of two rows. */
  for (int direction = -1; direction <= 1 && best.point.levels[AXIS_STEP]; direction += 2)
    for (int k = 1; k < KERNEL_LIMIT / 4 &&
                    visit(&search, moved(&search, best.point, AXIS_STEP_PHASE,
                                         best.point.levels[AXIS_STEP_PHASE] + k * direction))
                            .log_weight > best.log_weight - 2;)
      k++;
  spread(&search);
  size_t count = 0;
  for (const SearchVisit *all = (SearchVisit *)visits->data;
       count < MIN(visits->len, KERNEL_LIMIT) &&
       all[count].log_weight > all->log_weight - KEPT_REACH;
       count++)
    kernels[count] = (LikelyKernel){kernel_at(&search, all[count].point), all[count].log_weight,
                                    all[count].log_prior};
  return count;
}
