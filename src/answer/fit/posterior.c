#include "answer/fit/posterior.h"

#include "answer/fit/portable.h"
#include "answer/fit/search.h"

/* In logarithms of the weight, below the heaviest: lighter components are dropped. */
constexpr double COMPONENT_REACH = 10;
constexpr int COMPONENT_LIMIT = 400;
constexpr double NEGLIGIBLE_WEIGHT = 0.005;
/* The weight that may lie on each side of a range of growth. */
constexpr double GROWTH_TAIL = 0.02;
/* In standard errors: the range of a fitted exponent. */
constexpr double EXPONENT_MARGIN = 2.5;
constexpr double VAGUE_EXPONENT = 0.02;
constexpr double LOGARITHMS_POWER = 0.2;

static gint heaviest_first(gconstpointer left, gconstpointer right) {
  double a = ((const Hypothesis *)left)->log_weight, b = ((const Hypothesis *)right)->log_weight;
  return (a < b) - (a > b);
}

static Whitened *new_whitened(Arena *arena, const Design *design, Kernel kernel, Regime regime) {
  Whitened *whitened = arena_own(arena, g_new(Whitened, 1), g_free);
  return whiten(whitened, design, kernel, regime) ? whitened : nullptr;
}

static const Hypothesis *earlier_of(Arena *arena, const Posterior *posterior,
                                    const Whitened *last) {
  for (size_t k = 0; k < posterior->count; k++)
    if (posterior->components[k].last.whitened == last)
      return posterior->components[k].earlier;
  Hypothesis *earlier = ARENA_NEW(arena, Hypothesis);
  *earlier = evidence_of_earlier(new_whitened(arena, last->design, last->kernel, REGIME_EARLIER));
  return earlier;
}

static void list_predictors(Posterior *posterior, Arena *arena) {
  const Component *all = posterior->components;
  size_t count = posterior->count;
  for (double dropped = 0; dropped + all[count - 1].weight < NEGLIGIBLE_WEIGHT; count--)
    dropped += all[count - 1].weight;
  bool is_listed[COMPONENT_LIMIT] = {};
  for (size_t first = 0; first < count; first++)
    for (size_t k = first, end = is_listed[first] ? 0 : count; k < end; k++)
      if (all[k].last.whitened == all[first].last.whitened) {
        is_listed[k] = true;
        *ARENA_PUSH(arena, posterior->predictors, posterior->predictor_count) = all + k;
      }
}

const Posterior *posterior_new(Arena *arena, Series series, Basis basis) {
  const Design *design = design_new(arena, series, basis);
  LikelyKernel kernels[KERNEL_LIMIT];
  size_t kernel_count = search_kernels(kernels, design), hint = 0;
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Hypothesis));
  for (size_t k = 0; k < kernel_count; k++) {
    guint from = all->len;
    evidence_of_formulas(new_whitened(arena, design, kernels[k].kernel, REGIME_LAST),
                         COMPONENT_REACH - (kernels[0].log_weight - kernels[k].log_weight), &hint,
                         all);
    for (; from < all->len; from++)
      g_array_index(all, Hypothesis, from).log_weight += kernels[k].log_prior;
  }
  if (all->len == 0)
    return nullptr;
  g_array_sort(all, heaviest_first);
  const Hypothesis *best = (Hypothesis *)all->data, *end = best + MIN(all->len, COMPONENT_LIMIT);
  Posterior *posterior = ARENA_NEW(arena, Posterior);
  *posterior =
      (Posterior){design, .components = ARENA_ARRAY(arena, Component, (size_t)(end - best))};
  double total = 0;
  for (const Hypothesis *own = best;
       own < end && own->log_weight > best->log_weight - COMPONENT_REACH; own++) {
    Component component = {
        *own, own->whitened->first ? earlier_of(arena, posterior, own->whitened) : nullptr,
        portable_exp(own->log_weight - best->log_weight)};
    total += component.weight;
    posterior->components[posterior->count++] = component;
  }
  for (size_t k = 0; k < posterior->count; k++)
    posterior->components[k].weight /= total;
  list_predictors(posterior, arena);
  posterior->log_evidence = best->log_weight + portable_log(total);
  return posterior;
}

/* One size, as a design's columns and one kernel see it. */
typedef struct {
  double n, functions[COLUMN_LIMIT];
  double nearest_scale;
  const Whitened *whitened;
  double carried[COLUMN_LIMIT], variance;
} Target;

static void aim(Target *target, const Design *design, double n) {
  *target = (Target){.n = fmax(n, 0.5), .nearest_scale = design->rows->scale};
  for (size_t c = 0; c < design->column_count; c++) {
    const Column *column = design->columns + c;
    target->functions[c] = column->kind == COLUMN_TERM ? column_function(column, n)
                                                       : design_log_part(design, column, target->n);
  }
  for (size_t r = 0; r < design->row_count && design->rows[r].n <= n; r++)
    target->nearest_scale = design->rows[r].scale;
}

/* A bell-shaped distribution, of the value if it is signed and else of its logarithm. */
typedef struct {
  double centre, spread, weight;
} Forecast;

static Forecast forecast(const Hypothesis *hypothesis, Target *target) {
  const Whitened *whitened = hypothesis->whitened;
  const Design *design = whitened->design;
  if (target->whitened != whitened)
    target->variance = whitened_carry(target->carried, whitened, target->n);
  target->whitened = whitened;
  double sum = 0, exponent = 0, left_out = target->carried[hypothesis->response];
  double factors[TERM_LIMIT];
  for (size_t k = 0; k < hypothesis->count; k++) {
    size_t c = hypothesis->columns[k];
    factors[k] = target->functions[c] / whitened->units[c];
    *(design->columns[c].kind == COLUMN_TERM ? &sum : &exponent) +=
        hypothesis->coefficients[k] * factors[k];
    left_out -= hypothesis->coefficients[k] * target->carried[c];
  }
  double value = sum / fmax(1 - left_out, 0.1), scale = value;
  if (hypothesis->response != VALUE_COLUMN) {
    exponent += target->functions[hypothesis->response] + left_out;
    double core = portable_exp(exponent);
    exponent += sum / (core + fmax(sum, 0));
    scale = value = portable_exp(exponent);
  } else if (design->is_signed) {
    scale = fmax(fabs(sum), target->nearest_scale);
    value = sum + left_out * scale;
  } else {
    exponent = portable_log(value);
  }
  for (size_t k = 0; k < hypothesis->count; k++) {
    size_t c = hypothesis->columns[k];
    factors[k] =
        factors[k] / (design->columns[c].kind == COLUMN_TERM ? scale : 1) - target->carried[c];
  }
  /* Below the smallest size, a program may do anything for a few steps. */
  double spread = sqrt(target->variance + hypothesis_variance(hypothesis, factors) +
                       fmax(1 / target->n - 1 / design->rows->n, 0) / 4);
  return design->is_signed ? (Forecast){value, spread * scale, 1}
                           : (Forecast){exponent, fmin(spread, 2), 1};
}

constexpr double BELL_95 = 2.085963;

/* Student's distribution with 20 degrees of freedom, as the noise is itself estimated. */
static double bell_below(double deviations, double *density) {
  double rest = 20 / (20 + deviations * deviations), root = sqrt(rest / 20), sum = 0;
  for (int k = 9; k > 0; k--)
    sum = (1 + sum) * rest * ((2.0 * k - 1) / (2.0 * k));
  double fifth = rest * rest * rest * rest * rest;
  *density = 1.762 * root * fifth * fifth;
  return (1 + deviations * root * (1 + sum)) / 2;
}

/* By Newton's method within a bracket. `deviations` is the quantile of a single bell. */
static double quantile(const Forecast *forecasts, size_t count, double share, double deviations) {
  double low = INFINITY, high = -INFINITY, total = 0;
  for (const Forecast *own = forecasts; own < forecasts + count; own++) {
    low = MIN(low, own->centre + deviations * own->spread);
    high = MAX(high, own->centre + deviations * own->spread);
    total += own->weight;
  }
  double at = forecasts->centre + deviations * forecasts->spread;
  for (int step = 0; step < 60 && low < high; step++) {
    double excess = -share * total, slope = 0, density = 0;
    for (const Forecast *own = forecasts; own < forecasts + count; own++) {
      double sharpness = 1 / own->spread;
      excess += own->weight * bell_below((at - own->centre) * sharpness, &density);
      slope += own->weight * density * sharpness;
    }
    if (fabs(excess) < 3e-4 * total)
      break;
    *(excess < 0 ? &low : &high) = at;
    at -= excess / slope;
    at = low < at && at < high ? at : (low + high) / 2;
  }
  return at;
}

/* The chance that n is past the change, which lies somewhere between two rows. */
static double chance_of_last(const Whitened *whitened, double n) {
  const DesignRow *after = whitened->design->rows + whitened->first;
  return whitened->first ? CLAMP((n - after[-1].n) / (after->n - after[-1].n), 0, 1) : 1;
}

Interval posterior_predict(const Posterior *posterior, double n) {
  const Design *design = posterior->design;
  Target targets[2];
  aim(targets, design, n);
  targets[1] = targets[0];
  Forecast forecasts[2 * COMPONENT_LIMIT];
  size_t count = 0;
  for (size_t k = 0; k < 2 * posterior->predictor_count; k++) {
    const Component *own = posterior->predictors[k / 2];
    double last = chance_of_last(own->last.whitened, n), chance = k % 2 ? 1 - last : last;
    if (chance == 0)
      continue;
    forecasts[count] = forecast(k % 2 ? own->earlier : &own->last, targets + k % 2);
    forecasts[count].weight = own->weight * chance;
    count += isfinite(forecasts[count].centre) && forecasts[count].spread > 0;
  }
  /* No formula is positive there, so all that is known is that the cost is small. */
  if (count == 0)
    return (Interval){targets->nearest_scale / 2, 0, targets->nearest_scale};
  Interval interval = {quantile(forecasts, count, 0.5, 0),
                       quantile(forecasts, count, 0.025, -BELL_95),
                       quantile(forecasts, count, 0.975, BELL_95)};
  return design->is_signed ? interval
                           : (Interval){portable_exp(interval.middle), portable_exp(interval.low),
                                        portable_exp(interval.high)};
}

static const Column *column_at(const Hypothesis *hypothesis, size_t column) {
  return hypothesis->whitened->design->columns + column;
}

double hypothesis_leading_value(const Hypothesis *hypothesis, double n) {
  const Design *design = hypothesis->whitened->design;
  double exponent = design_log_part(design, column_at(hypothesis, hypothesis->response), n);
  for (size_t k = 0; k < hypothesis->count; k++) {
    const Column *column = column_at(hypothesis, hypothesis->columns[k]);
    if (column->kind == COLUMN_LOG_TERM)
      exponent += hypothesis->coefficients[k] * design_log_part(design, column, n);
  }
  return portable_exp(exponent);
}

const Column *hypothesis_plain_power(const Hypothesis *hypothesis) {
  const Design *design = hypothesis->whitened->design;
  if (hypothesis->shape != SHAPE_POWER || hypothesis_error(hypothesis, 1) > VAGUE_EXPONENT / 2)
    return nullptr;
  double margin = fmax(EXPONENT_MARGIN * hypothesis_error(hypothesis, 1), VAGUE_EXPONENT / 3);
  for (const Column *own = design->columns; own < design->columns + design->column_count; own++)
    if (own->kind == COLUMN_TERM &&
        growth_compare(own->growth, (Growth){.power = own->growth.power}) == 0 &&
        fabs(own->growth.power - hypothesis_exponent(hypothesis)) < margin)
      return own;
  return nullptr;
}

/* The slowest growth that a hypothesis allows for a side of -1, and the fastest for 1. */
static Growth growth_bound(const Hypothesis *hypothesis, int side) {
  if (hypothesis->shape == SHAPE_ZERO)
    return (Growth){.rate = side < 0 ? -INFINITY : 0};
  if (hypothesis->shape == SHAPE_SUM)
    return column_at(hypothesis, hypothesis->columns[0])->growth;
  if (hypothesis_plain_power(hypothesis))
    return hypothesis_plain_power(hypothesis)->growth;
  double exponent =
      hypothesis_exponent(hypothesis) + side * EXPONENT_MARGIN * hypothesis_error(hypothesis, 1);
  /* A power this close to a whole one may be that with some logarithms. */
  double whole = round(hypothesis_exponent(hypothesis));
  if (hypothesis->shape == SHAPE_POWER &&
      fabs(whole - hypothesis_exponent(hypothesis)) < LOGARITHMS_POWER &&
      side * (whole - exponent) > 0)
    return (Growth){.power = whole};
  if (hypothesis->shape == SHAPE_POWER)
    return (Growth){.power = side * ceil(side * exponent * 1000) / 1000};
  if (hypothesis->shape == SHAPE_EXPONENTIAL)
    return (Growth){fmax(exponent, 0),
                    .power = column_at(hypothesis, hypothesis->response)->growth.power};
  const Design *design = hypothesis->whitened->design;
  double top = design->rows[design->row_count - 1].n;
  double rate = portable_log(hypothesis_leading_value(hypothesis, top + 1) /
                             hypothesis_leading_value(hypothesis, top));
  if (hypothesis->shape == SHAPE_SUPEREXPONENTIAL)
    return (Growth){.rate = side < 0 ? rate : INFINITY};
  return side < 0 ? (Growth){.power = floor(rate * top)} : (Growth){.rate = rate};
}

typedef struct {
  Growth growth;
  double weight;
} WeighedGrowth;

static gint slowest_first(gconstpointer left, gconstpointer right,
                          gpointer unused [[maybe_unused]]) {
  return growth_compare(((const WeighedGrowth *)left)->growth,
                        ((const WeighedGrowth *)right)->growth);
}

static Growth growth_quantile(const Posterior *posterior, int side) {
  WeighedGrowth all[COMPONENT_LIMIT];
  size_t count = posterior->count;
  for (size_t k = 0; k < count; k++)
    all[k] = (WeighedGrowth){growth_bound(&posterior->components[k].last, side),
                             posterior->components[k].weight};
  g_qsort_with_data(all, (gint)count, sizeof *all, slowest_first, nullptr);
  const WeighedGrowth *at = side < 0 ? all : all + count - 1;
  for (double passed = at->weight; passed <= GROWTH_TAIL;) {
    at -= side;
    passed += at->weight;
  }
  return at->growth;
}

static bool lead_alike(const Hypothesis *a, const Hypothesis *b) {
  return a->shape == b->shape && a->response == b->response &&
         (a->count == 0 || a->columns[0] == b->columns[0]);
}

static bool are_alike(const Hypothesis *a, const Hypothesis *b) {
  return lead_alike(a, b) && a->count == b->count && memcmp(a->columns, b->columns, a->count) == 0;
}

static double weight_of(const Posterior *posterior, const Hypothesis *hypothesis,
                        bool (*match)(const Hypothesis *, const Hypothesis *)) {
  double weight = 0;
  for (const Component *own = posterior->components; own < posterior->components + posterior->count;
       own++)
    weight += match(&own->last, hypothesis) ? own->weight : 0;
  return weight;
}

GrowthRange posterior_growth(const Posterior *posterior) {
  GrowthRange range = {growth_quantile(posterior, -1), growth_quantile(posterior, 1),
                       &posterior->components->last, false};
  double leading = 0, whole = 0;
  for (size_t k = 0; k < MIN(posterior->count, KERNEL_LIMIT); k++) {
    const Hypothesis *own = &posterior->components[k].last;
    double own_leading = weight_of(posterior, own, lead_alike);
    double own_whole = weight_of(posterior, own, are_alike);
    if (own_leading > leading || (own_leading == leading && own_whole > whole)) {
      range.leader = own;
      leading = own_leading;
      whole = own_whole;
    }
  }
  FormulaShape shape = range.leader->shape;
  range.is_clear =
      shape == SHAPE_SUM || hypothesis_plain_power(range.leader)
          ? growth_compare(range.slowest, range.fastest) == 0
          : shape <= SHAPE_EXPONENTIAL && leading > 1 - 2 * GROWTH_TAIL &&
                (shape == SHAPE_ZERO ||
                 (hypothesis_error(range.leader, 1) < VAGUE_EXPONENT &&
                  (shape != SHAPE_POWER ||
                   fabs(remainder(hypothesis_exponent(range.leader), 1)) >= LOGARITHMS_POWER)));
  return range;
}

double posterior_leader_error(const Posterior *posterior, const Hypothesis *leader) {
  size_t column = leader->columns[0];
  double own = leader->coefficients[0] / leader->whitened->units[column], sum = 0, total = 0;
  for (size_t k = 0; k < posterior->count; k++) {
    const Hypothesis *other = &posterior->components[k].last;
    if (!lead_alike(leader, other))
      continue;
    double unit = other->whitened->units[column];
    double miss = hypot(other->coefficients[0] / unit - own, hypothesis_error(other, 0) / unit);
    sum += posterior->components[k].weight * miss * miss;
    total += posterior->components[k].weight;
  }
  return sqrt(sum / total);
}

/* The likeliest hypothesis that grows at least as far to one side as the range goes. */
static const Hypothesis *rival_at(const Posterior *posterior, Growth end, int side) {
  const Component *own = posterior->components;
  while (side * growth_compare(growth_bound(&own->last, side), end) < 0)
    own++;
  return &own->last;
}

double posterior_telling_size(const Posterior *posterior, GrowthRange range) {
  const Design *design = posterior->design;
  const Hypothesis *slow = rival_at(posterior, range.slowest, -1);
  const Hypothesis *fast = rival_at(posterior, range.fastest, 1);
  double top = design->rows[design->row_count - 1].n, n = top;
  Target target;
  for (int doublings = 1; doublings <= 10; doublings++) {
    aim(&target, design, n *= 2);
    Forecast a = forecast(slow, &target), b = forecast(fast, &target);
    if (!(fabs(a.centre - b.centre) < 2 * fmin(a.spread, b.spread)))
      break;
  }
  /* Each rival will bend towards the new sizes, so it takes some more. */
  return range.slowest.rate > 0 ? 1.5 * top : 8 * n;
}

bool posterior_lacks_runs(const Posterior *posterior) {
  const Design *design = posterior->design;
  double noise = INFINITY, left_out = 0;
  for (size_t r = design->row_count / 2; r < design->row_count; r++)
    noise = fmin(noise, sqrt(design->rows[r].noise));
  for (const Component *own = posterior->components; own < posterior->components + posterior->count;
       own++) {
    const Kernel *kernel = &own->last.whitened->kernel;
    left_out += own->weight * (kernel->scatter + kernel->ripple);
  }
  return noise > fmax(left_out, 0.002);
}
