#include "answer/fit/evidence.h"

#include "answer/fit/portable.h"

/* A coefficient's logarithm is taken to be uniform, with this density. */
constexpr double LOG_DENSITY = 0.15;
/* Terms that are this many times the value cancel too much to be likely. */
constexpr double LARGE_SHARE = 5;
/* Beside a fitted exponent, a lower term is linear in the logarithm only up to this share. An
 * exponential soon leaves it behind, and may have twice that. */
constexpr double SMALL_SHARE = 0.25;
/* How likely it is that a leading term is still small at the largest size. One that leads by a mere
 * logarithm often is, in a mean: a variance comes mostly from the fastest part of a cost. */
constexpr double HIDDEN_POWER = 0.003;
constexpr double HIDDEN_LOGARITHM = 0.06;
constexpr double EXPONENT_DENSITY = 0.5;
/* Keeps collinear columns apart, and is too weak to move a coefficient. */
constexpr double RIDGE = 1e-3;
/* A row with less noise than this has its own value for its scale, or nearly. */
constexpr double OWN_SCALE_NOISE = 0.04;
constexpr double SQRT_2PI = 2.5066282746310002;

/* Gaussian elimination on a family's products, one pivot for each level of the search. */
typedef struct {
  const Whitened *whitened;
  const FormulaFamily *family;
  size_t chosen[TERM_LIMIT]; /* among the family's columns */
  double pivots[TERM_LIMIT], solved[TERM_LIMIT];
  double multiples[TERM_LIMIT][COLUMN_LIMIT];
  /* By level: what is left of each column's square, and of its product with the response. */
  double squares[TERM_LIMIT + 1][COLUMN_LIMIT], products[TERM_LIMIT + 1][COLUMN_LIMIT];
  double level; /* the most that Occam's factor can be, in logarithms */
  double best, total, reach;
  bool improved;
  GArray *kept;
} FormulaWalk;

double hypothesis_variance(const Hypothesis *hypothesis, const double *factors) {
  double variance = 0;
  for (size_t k = 0; k < hypothesis->count; k++) {
    double sum = 0;
    for (size_t j = 0; j <= k; j++)
      sum += hypothesis->errors[k][j] * factors[j];
    variance += sum * sum;
  }
  return variance;
}

double hypothesis_error(const Hypothesis *hypothesis, size_t term) {
  double variance = 0;
  for (size_t k = term; k < hypothesis->count; k++)
    variance += hypothesis->errors[k][term] * hypothesis->errors[k][term];
  return sqrt(variance);
}

double hypothesis_exponent(const Hypothesis *hypothesis) {
  const Column *response = hypothesis->whitened->design->columns + hypothesis->response;
  return hypothesis->coefficients[1] +
         (hypothesis->shape == SHAPE_POWER ? response->growth.power : 0);
}

static void solve(Hypothesis *hypothesis, const FormulaWalk *walk, size_t count) {
  hypothesis->shape = walk->family->shape;
  hypothesis->response = (uint8_t)walk->family->response;
  hypothesis->count = (uint8_t)count;
  hypothesis->whitened = walk->whitened;
  for (size_t k = count; k-- > 0;) {
    hypothesis->columns[k] = (uint8_t)walk->family->columns[walk->chosen[k]].column;
    hypothesis->coefficients[k] = walk->solved[k];
    for (size_t j = k + 1; j < count; j++)
      hypothesis->coefficients[k] -=
          walk->multiples[k][walk->chosen[j]] * hypothesis->coefficients[j];
    double *errors = hypothesis->errors[k];
    errors[k] = 1 / sqrt(walk->pivots[k]);
    for (size_t i = k; i-- > 0;) {
      errors[i] = 0;
      for (size_t j = i + 1; j <= k; j++)
        errors[i] -= walk->multiples[i][walk->chosen[j]] * errors[j];
    }
  }
}

static const Column *column_of(const Hypothesis *hypothesis, size_t term) {
  return hypothesis->whitened->design->columns + hypothesis->columns[term];
}

/* A leading term is usually most of the value at the largest size that is measured well. */
static double leader_prior(const Hypothesis *hypothesis, double size) {
  const Design *design = hypothesis->whitened->design;
  const Column *leader = column_of(hypothesis, 0);
  if (leader->growth.oscillates)
    return 1;
  if (!design->is_signed && hypothesis->coefficients[0] <= 0)
    return 0;
  if (hypothesis->count == 1)
    return 1;
  double share = size *
                 fabs(leader->values[MAX(design->telling_row, hypothesis->whitened->first)]) /
                 hypothesis->whitened->units[hypothesis->columns[0]];
  if (share > 1)
    return 1 / (share * share);
  bool is_close = leader->growth.power == column_of(hypothesis, 1)->growth.power;
  if (design->is_variance)
    return fmax(HIDDEN_POWER / 3, share * share * share * share);
  double faint = sqrt(sqrt(share));
  return is_close ? fmax(HIDDEN_LOGARITHM * faint, share * share)
                  : fmax(HIDDEN_POWER * sqrt(faint), share * share * share);
}

static double exponent_prior(const Hypothesis *hypothesis, double error) {
  if (hypothesis->shape != SHAPE_POWER)
    return hypothesis->coefficients[1] > 0 ? EXPONENT_DENSITY : 0;
  /* Programs have n^2, and seldom n^1.98. */
  double from_plain = fabs(remainder(hypothesis_exponent(hypothesis), 0.5));
  bool is_near_whole = fabs(remainder(hypothesis_exponent(hypothesis), 1)) < 0.15;
  return EXPONENT_DENSITY * (is_near_whole ? 0.02 : from_plain < fmax(2 * error, 0.06) ? 0.1 : 1);
}

/* The prior density of the coefficients, times the volume that the data leave them. */
static double occam_factor(const Hypothesis *hypothesis) {
  double factor = 1;
  for (size_t k = 0; k < hypothesis->count; k++) {
    double coefficient = hypothesis->coefficients[k], error = hypothesis_error(hypothesis, k);
    double size = sqrt(coefficient * coefficient + error * error);
    factor *= SQRT_2PI * hypothesis->errors[k][k];
    if (column_of(hypothesis, k)->kind == COLUMN_LOG_TERM)
      factor *= k == 0   ? LOG_DENSITY
                : k == 1 ? exponent_prior(hypothesis, error)
                         : EXPONENT_DENSITY;
    else if (hypothesis->shape != SHAPE_SUM) /* a term of the logarithm only while it is small */
      factor *= fabs(coefficient) < SMALL_SHARE * (hypothesis->shape == SHAPE_POWER ? 1 : 2)
                    ? LOG_DENSITY / size
                    : 0;
    else
      factor *= LOG_DENSITY / size / (1 + size * size / (LARGE_SHARE * LARGE_SHARE)) *
                (k == 0 ? leader_prior(hypothesis, size) : 1);
  }
  return factor;
}

/* The product of the shares below which a formula falls far short of the values. */
constexpr double USUAL_SHORTFALL = 0.1;

/* Dividing a row by its own value changes the variable, and this is the Jacobian. Without it, a
 * formula near zero would pass for one with a perfectly smooth error of 100%. Errors are
 * factors, so falling far short is worse than that difference shows, and counts twice. */
static double jacobian(const Hypothesis *hypothesis) {
  const Whitened *whitened = hypothesis->whitened;
  if (hypothesis->shape != SHAPE_SUM || whitened->design->is_signed)
    return 1;
  double shares[ROW_LIMIT] = {}, product = 1;
  for (size_t k = 0; k < hypothesis->count; k++) {
    const double *values = column_of(hypothesis, k)->values + whitened->first;
    double factor = hypothesis->coefficients[k] / whitened->units[hypothesis->columns[k]];
    for (size_t r = 0; r < whitened->row_count; r++)
      shares[r] += factor * values[r];
  }
  for (size_t r = 0; r < whitened->row_count; r++)
    if (whitened->design->rows[whitened->first + r].noise < OWN_SCALE_NOISE)
      product *= CLAMP(shares[r], 0.001, 1.5);
  return product * fmin(product / USUAL_SHORTFALL, 1);
}

static void weigh(FormulaWalk *walk, size_t count, double score) {
  if (score + walk->level - 0.7 * (double)count < walk->best - walk->reach)
    return;
  Hypothesis hypothesis;
  solve(&hypothesis, walk, count);
  double weight = score + portable_log(occam_factor(&hypothesis));
  if (!(weight > walk->best - walk->reach))
    return;
  weight += portable_log(jacobian(&hypothesis));
  if (!(weight > walk->best - walk->reach) || !isfinite(weight))
    return;
  if (weight > walk->best) {
    walk->total *= portable_exp(walk->best - weight);
    walk->best = weight;
    walk->improved = true;
  }
  walk->total += portable_exp(weight - walk->best);
  hypothesis.log_weight = weight;
  if (walk->kept)
    g_array_append_val(walk->kept, hypothesis);
}

static void eliminate(FormulaWalk *walk, size_t depth) {
  const FormulaFamily *family = walk->family;
  size_t pivot = walk->chosen[depth];
  double inverse = 1 / walk->pivots[depth];
  for (size_t j = pivot + 1; j < family->count; j++) {
    double product =
        whitened_product(walk->whitened, family->columns[pivot].column, family->columns[j].column);
    for (size_t k = 0; k < depth; k++)
      product -= walk->multiples[k][pivot] * walk->pivots[k] * walk->multiples[k][j];
    walk->multiples[depth][j] = product * inverse;
    walk->squares[depth + 1][j] = walk->squares[depth][j] - product * product * inverse;
    walk->products[depth + 1][j] = walk->products[depth][j] - product * walk->solved[depth];
  }
}

/* `score` is minus the price and half the sum of squares of the formula so far. */
static void extend(FormulaWalk *walk, size_t depth, double score) {
  const FormulaFamily *family = walk->family;
  size_t from = depth ? walk->chosen[depth - 1] + 1 : 0;
  size_t end = depth < family->required ? depth + 1 : family->count;
  size_t most = MIN(family->required + family->optional_limit, walk->whitened->row_count + 1);
  for (size_t j = from; j < end; j++) {
    double pivot = walk->squares[depth][j], product = walk->products[depth][j];
    if (!(pivot > 1e-13 * walk->squares[0][j]))
      continue;
    walk->chosen[depth] = j;
    walk->pivots[depth] = pivot;
    walk->solved[depth] = product / pivot;
    double own = score + product * walk->solved[depth] / 2 - family->columns[j].price;
    if (depth + 1 >= family->required)
      weigh(walk, depth + 1, own);
    if (depth + 1 < most) {
      eliminate(walk, depth);
      extend(walk, depth + 1, own);
    }
  }
}

static void walk_family(FormulaWalk *walk, const FormulaFamily *family) {
  const Whitened *whitened = walk->whitened;
  walk->family = family;
  for (size_t j = 0; j < family->count; j++) {
    size_t column = family->columns[j].column;
    walk->squares[0][j] = whitened_product(whitened, column, column) + RIDGE;
    walk->products[0][j] = whitened_product(whitened, column, family->response);
  }
  double score = -family->price - (whitened->log_determinant +
                                   whitened_product(whitened, family->response, family->response)) /
                                      2;
  walk->level =
      family->count
          ? 1 - portable_log(whitened_product(whitened, LOG_ONE_COLUMN, LOG_ONE_COLUMN)) / 2
          : 0;
  if (family->count)
    extend(walk, 0, score);
  else
    weigh(walk, 0, score);
}

static void start_walk(FormulaWalk *walk, const Whitened *whitened, double reach, GArray *kept) {
  walk->whitened = whitened;
  walk->best = -INFINITY;
  walk->total = 0;
  walk->reach = reach;
  walk->kept = kept;
}

static bool suits(const FormulaFamily *family, const Whitened *whitened) {
  /* An exponent is measured only by more rows than it has parameters. */
  if (family->shape > SHAPE_ZERO)
    return family->required < whitened->row_count;
  return family->ripple_base == 0 || (whitened->kernel.ripple + whitened->kernel.step > 0 &&
                                      whitened->kernel.base == family->ripple_base);
}

double evidence_of_formulas(const Whitened *whitened, double reach, size_t *hint, GArray *kept) {
  const Design *design = whitened->design;
  FormulaWalk walk;
  start_walk(&walk, whitened, reach, kept);
  for (size_t k = 0, first = *hint; k < design->family_count; k++) {
    size_t family = (first + k) % design->family_count;
    walk.improved = false;
    if (suits(design->families + family, whitened))
      walk_family(&walk, design->families + family);
    *hint = walk.improved ? family : *hint;
  }
  return walk.best + portable_log(walk.total);
}

Hypothesis evidence_of_earlier(const Whitened *whitened) {
  static const FormulaFamily power = {SHAPE_POWER, LOG_VALUE_COLUMN,
                                      .columns = {{LOG_ONE_COLUMN, 0}, {LOG_N_COLUMN, 0}},
                                      .required = 2, .count = 2};
  FormulaWalk walk;
  g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Hypothesis));
  start_walk(&walk, whitened, 0, kept);
  walk_family(&walk, &power);
  return kept->len ? g_array_index(kept, Hypothesis, 0) : (Hypothesis){.log_weight = -INFINITY};
}
