/* Relaxed multiplication (van der Hoeven, 2002): terms B..2B of one factor meet each later block of
 * B terms of the other in one Fourier transform, for B = 64, 128, ... A transform's error is
 * relative to its largest term, so blocks are tilted until they are level, and a term that does not
 * stand well above the error is summed again directly. */
#include "answer/sample/product.h"

#include "answer/series/fourier.h"

#include <flint/ulong_extras.h>

constexpr int LEAST_LEVEL = 6;
constexpr int LEVEL_COUNT = 32;
constexpr int NARROW = 1 << LEAST_LEVEL;
/* The bits that are right, relative to the product of the blocks' norms. */
constexpr int TRANSFORM_BITS = 48;
constexpr int WANTED_BITS = 33; /* of each block's share; there are at most 2^6 */
constexpr int SECANT_STEP = 12; /* terms of one remainder give the better slope */

typedef struct {
  const Fourier *fourier;
  double *roots; /* 2^(k/B) for k below B */
} BlockTransform;

struct Multiplier {
  int64_t horizon, slow_work;
  BlockTransform levels[LEVEL_COUNT];
  double *spectra[3]; /* of two blocks, and of their product */
};

struct RelaxedProduct {
  Multiplier *multiplier;
  const ScaledSeries *a, *b;
  ScaledDouble *ahead; /* what the blocks so far add to each term */
  int64_t *errors;     /* the exponent of their largest error */
};

ScaledSeries terms_new(Arena *arena, int64_t horizon) {
  ScaledSeries terms = {.terms = ARENA_ARRAY(arena, ScaledDouble, (size_t)horizon + 1), .last = -1};
  for (int64_t n = 0; n <= horizon; n++)
    terms.terms[n] = SCALED_ZERO;
  return terms;
}

static int64_t common_divisor(int64_t a, int64_t b) { return (int64_t)n_gcd((ulong)a, (ulong)b); }

void terms_note(ScaledSeries *terms, int64_t n) {
  if (terms->terms[n].fraction == 0)
    return;
  if (terms->last < 0)
    terms->first = n;
  else
    terms->stride = common_divisor(terms->stride, n - terms->last);
  terms->last = n;
}

Multiplier *multiplier_new(Arena *arena, int64_t horizon) {
  Multiplier *multiplier = ARENA_NEW(arena, Multiplier);
  multiplier->horizon = horizon;
  BlockTransform *level = multiplier->levels + LEAST_LEVEL;
  for (size_t width = NARROW; 2 * width <= (size_t)horizon; width *= 2, level++) {
    *level = (BlockTransform){fourier_new(arena, width), ARENA_ARRAY(arena, double, width)};
    for (size_t k = 0; k < width; k++)
      level->roots[k] = exp2((double)k / (double)width);
  }
  for (size_t k = 0; k < G_N_ELEMENTS(multiplier->spectra); k++)
    multiplier->spectra[k] = ARENA_ARRAY(arena, double, (size_t)horizon + 1);
  return multiplier;
}

int64_t multiplier_slow_work(const Multiplier *multiplier) { return multiplier->slow_work; }

RelaxedProduct *product_new(Arena *arena, Multiplier *multiplier, const ScaledSeries *a,
                            const ScaledSeries *b) {
  RelaxedProduct *product = ARENA_NEW(arena, RelaxedProduct);
  *product = (RelaxedProduct){multiplier, a, b, terms_new(arena, multiplier->horizon).terms,
                              ARENA_ARRAY(arena, int64_t, (size_t)multiplier->horizon + 1)};
  for (int64_t n = 0; n <= multiplier->horizon; n++)
    product->errors[n] = ZERO_EXPONENT;
  return product;
}

/* Raises `*rise` to the bits that the terms gain over the block's width. False if all are 0. */
static bool measure_block(const ScaledDouble *block, int64_t width, int64_t *rise) {
  int64_t first = 0, last = width - 1;
  while (first < width && block[first].fraction == 0)
    first++;
  while (last > first && block[last].fraction == 0)
    last--;
  if (last <= first)
    return first < width;
  int64_t aligned = last - (last - first) % SECANT_STEP;
  last = aligned > first && block[aligned].fraction != 0 ? aligned : last;
  *rise = MAX(*rise, (block[last].exponent - block[first].exponent) * width / (last - first));
  return true;
}

/* 2^(bits / 2^level) */
static ScaledDouble tilt(const Multiplier *multiplier, int level, int64_t bits) {
  return (ScaledDouble){multiplier->levels[level].roots[bits & ((INT64_C(1) << level) - 1)],
                        bits >> level};
}

/* Returns the norm of the tilted block. Its exponent is the unit of the spectrum. */
static ScaledDouble transform_block(const Multiplier *multiplier, int level, double *spectrum,
                                    const ScaledDouble *block, int64_t rise) {
  int64_t width = INT64_C(1) << level, unit = ZERO_EXPONENT;
  for (int64_t k = 0; k < width; k++)
    unit = MAX(unit, block[k].exponent + (-rise * k >> level));
  double squares = 0;
  for (int64_t k = 0; k < width; k++) {
    spectrum[k] = scaled_in(scaled_product(block[k], tilt(multiplier, level, -rise * k)), unit);
    squares += spectrum[k] * spectrum[k];
  }
  fourier_forward(multiplier->levels[level].fourier, spectrum);
  return (ScaledDouble){sqrt(squares), unit};
}

/* Adds 2^doublings times the product of one factor's early block and the other's latest. */
static void add_blocks(RelaxedProduct *product, int level, int64_t n, const ScaledSeries *early,
                       const ScaledSeries *late, int doublings) {
  const Multiplier *multiplier = product->multiplier;
  int64_t width = INT64_C(1) << level, rise = INT64_MIN;
  const ScaledDouble *a = early->terms + width, *b = late->terms + n - width;
  if (!measure_block(a, width, &rise) || !measure_block(b, width, &rise))
    return;
  rise = rise == INT64_MIN ? 0 : rise;
  double *const *spectra = multiplier->spectra, *result = spectra[2];
  ScaledDouble norm = scaled_product(transform_block(multiplier, level, spectra[0], a, rise),
                                     transform_block(multiplier, level, spectra[1], b, rise));
  const Fourier *fourier = multiplier->levels[level].fourier;
  memset(result, 0, 2 * (size_t)width * sizeof *result);
  fourier_add_product(fourier, result, spectra[0], spectra[1]);
  fourier_backward(fourier, result);
  int64_t unit = norm.exponent + doublings;
  int64_t error = scaled_new(norm.fraction, unit).exponent + 1 - TRANSFORM_BITS;
  for (int64_t k = 0; k < 2 * width - 1 && n + k <= multiplier->horizon; k++) {
    ScaledDouble factor = tilt(multiplier, level, rise * k);
    ScaledDouble share = scaled_product((ScaledDouble){result[k], unit - level - 1}, factor);
    product->ahead[n + k] = scaled_sum(product->ahead[n + k], share);
    product->errors[n + k] = MAX(product->errors[n + k], error + factor.exponent);
  }
}

/* The sum of a[k] b[n - k] for k up to `end`. Adds their number to `*work`. */
static ScaledDouble sum_directly(const ScaledSeries *a, const ScaledSeries *b, int64_t n,
                                 int64_t end, int64_t *work) {
  int64_t step = MAX(a->stride, 1), unit = 2 * ZERO_EXPONENT;
  int64_t start = a->first + MAX(n - b->last - a->first, 0) / step * step;
  end = MIN(end, MIN(a->last, n - b->first));
  for (int64_t k = start; k <= end; k += step)
    unit = MAX(unit, a->terms[k].exponent + b->terms[n - k].exponent);
  double sum = 0;
  for (int64_t k = start; k <= end; k += step)
    sum += scaled_in(scaled_product(a->terms[k], b->terms[n - k]), unit);
  *work += MAX(end - start, 0) / step;
  return scaled_new(sum, unit);
}

ScaledDouble product_term(RelaxedProduct *product, int64_t n) {
  const ScaledSeries *a = product->a, *b = product->b;
  for (int level = LEAST_LEVEL; n % (1 << level) == 0 && n >= 2 << level; level++) {
    bool is_mirrored = n > 2 << level;
    add_blocks(product, level, n, a, b, is_mirrored && a == b);
    if (is_mirrored && a != b)
      add_blocks(product, level, n, b, a, 0);
  }
  int64_t stride = MAX(common_divisor(a->stride, b->stride), 1), narrow_work = 0;
  if (a->last < 0 || b->last < 0 || (n - a->first - b->first) % stride != 0)
    return SCALED_ZERO;
  ScaledDouble ends = scaled_sum(sum_directly(a, b, n, NARROW - 1, &narrow_work),
                                 sum_directly(b, a, n, MIN(NARROW - 1, n - NARROW), &narrow_work));
  ScaledDouble term = scaled_sum(ends, product->ahead[n]);
  if (product->errors[n] == ZERO_EXPONENT || term.exponent > product->errors[n] + WANTED_BITS)
    return term;
  return sum_directly(a, b, n, n, &product->multiplier->slow_work);
}
