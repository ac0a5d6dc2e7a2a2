#include "input/random.h"

#include <math.h>

static void set_stream(void *state, unsigned long seed) { *(Random *)state = (Random){seed}; }
static unsigned long get_bits(void *state) { return random_bits(state); }
static double get_unit(void *state) { return random_unit(state); }

gsl_rng random_as_gsl(Random *random) {
  static const gsl_rng_type type = {"splitmix64", UINT64_MAX, 0,       sizeof(Random),
                                    set_stream,   get_bits,   get_unit};
  return (gsl_rng){&type, random};
}

/* Marsaglia's polar method. GSL's ziggurat has only 24 bits to a layer, so long inputs would have
 * ties, and its polar method throws the second variate away. */
void random_normal_pair(Random *random, double pair[2]) {
  double x = 0, y = 0, square = 0;
  while (square == 0 || square >= 1) {
    x = 2 * random_unit(random) - 1;
    y = 2 * random_unit(random) - 1;
    square = x * x + y * y;
  }
  double scale = sqrt(-2 * log(square) / square);
  pair[0] = x * scale;
  pair[1] = y * scale;
}

/* Marsaglia and Tsang's method. GSL's is built on its ziggurat, and its other one is slow. */
double random_gamma(Random *random, double shape) {
  if (shape < 1) {
    double boosted = random_gamma(random, shape + 1);
    return boosted * pow(1 - random_unit(random), 1 / shape);
  }
  double d = shape - 1.0 / 3, c = 1 / sqrt(9 * d), pair[2];
  for (int k = 0;; k ^= 1) {
    if (k == 0)
      random_normal_pair(random, pair);
    double square = pair[k] * pair[k], root = 1 + c * pair[k], cube = root * root * root;
    double unit = 1 - random_unit(random);
    if (root > 0 && (unit < 1 - 0.0331 * square * square ||
                     log(unit) < square / 2 + d * (1 - cube + log(cube))))
      return d * cube;
  }
}

/* The integral of t^-exponent from 1 to x, in a form that is accurate near exponent 1. */
static double area_to(double x, double exponent) {
  return exponent == 1 ? log(x) : expm1((1 - exponent) * log(x)) / (1 - exponent);
}

static double point_of_area(double area, double exponent) {
  return exp(exponent == 1 ? area : log1p(fmax(area * (1 - exponent), -1)) / (1 - exponent));
}

/* The last k^-exponent of the area before k + 1/2 is k's share. */
static double share_start(double k, double exponent) {
  return area_to(k + 0.5, exponent) - pow(k, -exponent);
}

Zipf zipf_prepare(double highest, double exponent) {
  return (Zipf){highest, exponent, share_start(1, exponent), area_to(highest + 0.5, exponent),
                2 - point_of_area(share_start(2, exponent), exponent)};
}

/* Hörmann and Derflinger's rejection-inversion, which needs no table. */
int64_t random_zipf(Random *random, const Zipf *zipf) {
  for (;;) {
    double area = zipf->first_area + random_unit(random) * (zipf->last_area - zipf->first_area);
    double x = point_of_area(area, zipf->exponent);
    double k = fmin(fmax(floor(x + 0.5), 1), zipf->highest);
    if (k == 1 || k - x <= zipf->squeeze || area >= share_start(k, zipf->exponent))
      return (int64_t)k;
  }
}
