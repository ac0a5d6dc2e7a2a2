/* Scaled by the singularity, coefficients change only like a power of n. Relaxed multiplication
 * (van der Hoeven, 2002) multiplies blocks whose sizes lie within a factor of 2, so an FFT loses no
 * digits. The cost is taken less slope*size, so that the variance loses none either. */
#include "answer/series/far.h"

#include "answer/series/fourier.h"
#include "answer/series/recurrence.h"

#include <math.h>

constexpr int DIRECT = 32;
constexpr int LEVEL_LIMIT = 24;
constexpr int SCALE_BITS = 24;
constexpr int CELL_LIMIT = 5000000;
constexpr int PASS_SHARE = 20;
constexpr double negligible = 1e-120;
constexpr double second_scale = 1 - 1e-6;

/* The terms in 1, t and t^2. */
typedef struct {
  double t[ORDER_COUNT];
} Jet;

/* A product of two unknowns. `inner` leaves out the factors' terms of size 0. */
typedef struct {
  size_t a, b;
  Jet *inner;
} FactorPair;

/* For blocks of one length L. A spectrum has 2L numbers for each order; they go by unknown. */
typedef struct {
  const Fourier *fourier;
  double *early; /* the spectra of the sizes from L to 2L - 1 */
} BlockSpectra;

typedef struct {
  const QuadraticSystem *system;
  size_t length;
  int64_t deduction;
  Jet **series; /* by unknown */
  FactorPair *pairs;
  size_t pair_count, *pair_of; /* by summand */
  bool *is_factor;
  Recurrence recurrence;
  double tiny; /* stands for a negligible weight: 0 in one pass, too much in the other */
  BlockSpectra levels[LEVEL_LIMIT];
  double *latest, *product; /* spectra */
} FarSeries;

static inline void multiply([[maybe_unused]] void *context, void *a, const void *factor) {
  *(double *)a *= *(const double *)factor;
}

static inline void add_product([[maybe_unused]] void *context, void *sum, const void *a,
                               const void *b) {
  *(double *)sum += *(const double *)a * *(const double *)b;
}

static inline void set([[maybe_unused]] void *context, void *a, const void *value) {
  *(double *)a = *(const double *)value;
}

static inline void add_term([[maybe_unused]] void *context, void *sum, const void *first,
                            const void *second, size_t order) {
  const double *a = first, *b = second;
  *(double *)sum += order == 0   ? a[0] * b[0]
                    : order == 1 ? a[0] * b[1] + a[1] * b[0]
                                 : a[0] * b[2] + a[1] * b[1] + a[2] * b[0];
}

static inline void *jet_at(const void *series, size_t unknown, int64_t n) {
  return ((Jet *const *)series)[unknown] + n;
}

static const Arithmetic doubles = {sizeof(double), multiply, add_product, nullptr};
static const JetArithmetic jets = {&doubles, ORDER_COUNT, set, add_term, jet_at};

static inline void jet_add_product(Jet *sum, Jet a, Jet b) {
#pragma GCC unroll 3
  for (size_t order = 0; order < ORDER_COUNT; order++)
    add_term(nullptr, sum->t + order, a.t, b.t, order);
}

static void find_pairs(FarSeries *far, Arena *arena) {
  const QuadraticSystem *system = far->system;
  far->pair_of = ARENA_ARRAY(arena, size_t, system->summand_count);
  far->is_factor = ARENA_ARRAY(arena, bool, system->count);
  for (size_t k = 0; k < system->summand_count; k++) {
    const Summand *s = &system->summands[k];
    if (s->degree < 2)
      continue;
    FactorPair pair = {MIN(s->factors[0], s->factors[1]), MAX(s->factors[0], s->factors[1]),
                       nullptr};
    size_t at = 0;
    while (at < far->pair_count && (far->pairs[at].a != pair.a || far->pairs[at].b != pair.b))
      at++;
    if (at == far->pair_count)
      *ARENA_PUSH(arena, far->pairs, far->pair_count) = pair;
    far->pair_of[k] = at;
    far->is_factor[pair.a] = far->is_factor[pair.b] = true;
  }
}

int64_t far_limit(const QuadraticSystem *system) {
  g_autoptr(Arena) arena = arena_new();
  FarSeries far = {.system = system};
  find_pairs(&far, arena);
  size_t cells = system->count + far.pair_count + system->summand_count / PASS_SHARE;
  return CELL_LIMIT / (int64_t)cells - quadratic_deduction(system);
}

static void transform(const FarSeries *far, const BlockSpectra *level, size_t block, size_t first,
                      double *to) {
  for (size_t k = 0; k < far->system->count * ORDER_COUNT; k++, to += 2 * block) {
    if (!far->is_factor[k / ORDER_COUNT])
      continue;
    for (size_t j = 0; j < block; j++)
      to[j] = far->series[k / ORDER_COUNT][first + j].t[k % ORDER_COUNT];
    fourier_forward(level->fourier, to);
  }
}

/* Multiplies the block that ends before size `next` by the early one, both ways round. */
static void multiply_blocks(FarSeries *far, Arena *arena, BlockSpectra *level, size_t block,
                            size_t next) {
  size_t span = 2 * block, stride = ORDER_COUNT * span;
  if (next == span)
    *level = (BlockSpectra){fourier_new(arena, block),
                            ARENA_ARRAY(arena, double, far->system->count *stride)};
  double *latest = next == span ? level->early : far->latest, share = 1 / (double)span;
  transform(far, level, block, next - block, latest);
  for (const FactorPair *pair = far->pairs; pair < far->pairs + far->pair_count; pair++)
    for (size_t order = 0; order < ORDER_COUNT; order++) {
      memset(far->product, 0, span * sizeof(double));
      for (size_t j = 0; j <= order; j++) {
        size_t a = pair->a * stride + j * span, b = pair->b * stride + (order - j) * span;
        fourier_add_product(level->fourier, far->product, latest + a, level->early + b);
        if (next > span)
          fourier_add_product(level->fourier, far->product, level->early + a, latest + b);
      }
      fourier_backward(level->fourier, far->product);
      for (size_t j = 0; j + 1 < span && next + j < far->length; j++)
        pair->inner[next + j].t[order] += far->product[j] * share;
    }
}

/* The products with a factor of a size below DIRECT. */
static void multiply_directly(const FarSeries *far, const FactorPair *pair, size_t n) {
  const Jet *a = far->series[pair->a], *b = far->series[pair->b];
  Jet sum = pair->inner[n];
  for (size_t k = 1; k < MIN(n, DIRECT); k++) {
    jet_add_product(&sum, a[k], b[n - k]);
    if (n - k >= DIRECT)
      jet_add_product(&sum, a[n - k], b[k]);
  }
  pair->inner[n] = sum;
}

static void find_size(const FarSeries *far, size_t n) {
  const QuadraticSystem *system = far->system;
  Jet *inner = far->recurrence.inner;
  for (size_t k = 0; k < far->pair_count; k++)
    multiply_directly(far, &far->pairs[k], n);
  for (size_t k = 0; far->pair_count && k < system->summand_count; k++) {
    const Summand *s = &system->summands[k];
    if (s->degree == 2 && (size_t)s->size <= n)
      inner[k] = far->pairs[far->pair_of[k]].inner[n - (size_t)s->size];
  }
  recurrence_step(&jets, &far->recurrence, (int64_t)n);
  for (size_t k = 0; k < system->count; k++) {
    int64_t above = (int64_t)n - system->least[k] - (k ? 0 : far->deduction);
    Jet *term = &far->series[k][n];
    if (above < 0 || above % system->period)
      *term = (Jet){{}};
    else if (fabs(term->t[0]) < negligible)
      *term = term->t[0] == 0 ? (Jet){{}} : (Jet){{far->tiny, far->tiny, far->tiny}};
  }
}

/* Sets the mean and variance by size, from the series in z*scale. */
static void run(FarSeries far, const Coefficients *near, double scale, double slope,
                double *values) {
  const QuadraticSystem *system = far.system;
  g_autoptr(Arena) arena = arena_new();
  far.series = ARENA_ARRAY(arena, Jet *, system->count);
  Jet *marks = ARENA_ARRAY(arena, Jet, system->summand_count);
  far.recurrence.series = (const void *)far.series;
  far.recurrence.marks = marks;
  far.latest = ARENA_ARRAY(arena, double, system->count * ORDER_COUNT * far.length);
  far.product = ARENA_ARRAY(arena, double, far.length);
  for (size_t k = 0; k < far.pair_count; k++)
    far.pairs[k].inner = ARENA_ARRAY(arena, Jet, far.length);
  for (size_t k = 0; k < system->count; k++) {
    far.series[k] = ARENA_ARRAY(arena, Jet, far.length);
    for (size_t order = 0; order < ORDER_COUNT; order++)
      far.series[k]->t[order] =
          mpfr_get_d(coefficients_at(near, k, k ? 0 : -far.deduction)[order].real, MPFR_RNDN);
  }
  for (size_t k = 0; k < system->summand_count; k++) {
    const Summand *s = &system->summands[k];
    double size = (double)s->size, cost = rational_value(s->cost) - slope * size;
    double weight = rational_value(s->weight) * pow(scale, size);
    weight = weight < negligible ? far.tiny : weight;
    marks[k] = (Jet){{weight, weight * cost, weight * cost * cost / 2}};
  }
  for (size_t n = 1; n < far.length; n++) {
    BlockSpectra *level = far.levels;
    for (size_t block = DIRECT; far.pair_count && n % block == 0 && n >= 2 * block; block *= 2)
      multiply_blocks(&far, arena, level++, block, n);
    find_size(&far, n);
  }
  for (size_t n = (size_t)far.deduction; n < far.length; n++, values += 2) {
    const double *t = far.series[0][n].t;
    values[0] = t[1] / t[0] + slope * (double)n;
    values[1] = 2 * t[2] / t[0] - pow(t[1] / t[0], 2);
  }
}

/* All but the series and the marks, which depend on the scale. */
static Recurrence recurrence_of(Arena *arena, const SystemPoint *origin) {
  static const Jet one = {{1}};
  double *jacobian = ARENA_ARRAY(arena, double, origin->plan.entry_count);
  for (size_t k = 0; k < origin->plan.entry_count; k++)
    jacobian[k] = mpfr_get_d(origin->jacobian[k].real, MPFR_RNDN);
  return (Recurrence){.system = origin->system,
                      .spots = origin->plan.spots,
                      .jacobian = jacobian,
                      .entry_count = origin->plan.entry_count,
                      .zero = one.t + 1,
                      .one = &one,
                      .inner = ARENA_ARRAY(arena, Jet, origin->system->summand_count),
                      .sides = ARENA_ARRAY(arena, Jet, origin->system->count),
                      .product = ARENA_NEW(arena, Jet)};
}

const double *far_values(Ring *ring, const QuadraticSystem *system, const Coefficients *near,
                         double slope, int64_t last) {
  Singularity singularity;
  if (!singularity_estimate(&singularity, ring, system, SCALE_BITS))
    return nullptr;
  double scale = mpfr_get_d(singularity.radius, MPFR_RNDN);
  const SystemPoint *origin = coefficients_origin(near);
  FarSeries far = {.system = origin->system,
                   .deduction = quadratic_deduction(system),
                   .recurrence = recurrence_of(ring->arena, origin)};
  far.length = (size_t)(last + far.deduction + 1);
  find_pairs(&far, ring->arena);
  double *values = ARENA_ARRAY(ring->arena, double, 2 * far.length);
  g_autofree double *again = g_new0(double, 2 * far.length);
  run(far, near, scale, slope, values);
  far.tiny = negligible;
  run(far, near, scale * second_scale, slope * second_scale, again);
  for (size_t k = 0; k < 2 * far.length; k++)
    if (!(fabs(values[k] - again[k]) <= FAR_AGREEMENT * fabs(values[k])))
      values[k] = NAN;
  return values;
}
