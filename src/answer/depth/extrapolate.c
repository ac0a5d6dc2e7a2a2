/* A large word is taken to be a crown, which branches as a trained word's first level does, with
 * trained words hanging from it. They hang at a mean depth that gives the whole the wanted size. A
 * form is the variance of that depth, as a share of its mean. */
#include "answer/depth/extrapolate.h"

#include <gsl/gsl_randist.h>
#include <math.h>

constexpr int STENCIL_REACH =
    3; /* the depths on each side that a fraction of a level is interpolated from */
constexpr int ONSET_POWER = 6; /* how steeply a count is taken to rise where it first appears */
constexpr int BISECTIONS = 30;
constexpr int SPREAD_BISECTIONS = 12;
constexpr int DROP_LIMIT = 256;
constexpr int LEVEL_LIMIT = 500;
constexpr int LEAST_RUNS = 30;
constexpr int TRIAL_RATIO = 3; /* of the sizes in a trial, at least */
/* The largest doubt that is borne: in a profile, and in its mean depth. */
constexpr double MISS_LIMIT = 0.1;
constexpr double MARGIN_LIMIT = 0.03;
constexpr double SIZE_LEEWAY = 0.01;
/* The share of a trial's error that is taken to grow with the square of the distance. */
constexpr double BEND = 0.3;
constexpr size_t NO_CELL = SIZE_MAX;

typedef struct {
  Arena *arena;
  const Training *training;
  const Cost *marker;
} TrainedScheme;

/* The counts of a size with a crown of `rise` levels above them. Each symbol's first level is
 * repeated upwards, shrinking as it grows downwards. */
static Layers crown(Arena *arena, Layers counts, size_t rise) {
  const Grammar *scheme = counts.scheme;
  Layers crowned = layers_new(arena, scheme, counts.count + rise);
  for (size_t r = 0; r < scheme->rule_count; r++) {
    double uses[2] = {};
    size_t first = 0;
    for (; first < counts.count && uses[0] == 0; first++) {
      uses[1] = 0;
      for (size_t other = 0; other < scheme->rule_count; other++)
        for (size_t k = 0; k < 2 && first + k < counts.count; k++)
          if (scheme->rules[other].left == scheme->rules[r].left)
            uses[k] += layer(counts, first + k)[other];
    }
    for (size_t depth = crowned.count; uses[0] > 0 && depth-- > 0;)
      layer(crowned, depth)[r] = depth + 1 >= rise + first
                                     ? layer(counts, depth - rise)[r]
                                     : layer(crowned, depth + 1)[r] / fmax(uses[1] / uses[0], 1);
  }
  return crowned;
}

static double count_at(Layers counts, size_t depth, size_t rule) {
  return depth < counts.count ? layer(counts, depth)[rule] : 0;
}

/* A rule's count a fraction of a level above `depth`. Counts rise and fall by factors, so that a
 * polynomial suits their logarithms, where it would swing below zero on the counts themselves. */
static double count_above(Layers counts, size_t depth, size_t rule, double fraction) {
  size_t reach = 0;
  while (reach < STENCIL_REACH && count_at(counts, depth - reach - 1, rule) > 0 &&
         count_at(counts, depth + reach, rule) > 0)
    reach++;
  if (reach == 0) {
    double upper = count_at(counts, depth - 1, rule), here = count_at(counts, depth, rule);
    return fraction * upper + pow(1 - fraction, ONSET_POWER) * here;
  }
  double logarithm = 0, place = (double)reach - fraction;
  for (size_t j = 0; j < 2 * reach; j++) {
    double term = log(layer(counts, depth - reach + j)[rule]);
    for (size_t k = 0; k < 2 * reach; k++)
      term *= k == j ? 1 : (place - (double)k) / ((double)j - (double)k);
    logarithm += term;
  }
  return exp(logarithm);
}

/* The probabilities when trained words hang at a depth of mean `drop`: a part of it is fixed, and
 * the share `spread` has Poisson's distribution. */
static Layers lower(Arena *arena, Layers counts, double drop, double spread) {
  double rate = spread * drop, fixed = drop - rate;
  size_t terms = rate > 0 ? (size_t)(rate + 7 * sqrt(rate)) + 6 : 1, whole = (size_t)fixed;
  size_t rule_count = counts.scheme->rule_count, top = terms + STENCIL_REACH;
  Layers crowned = crown(arena, counts, top + whole);
  Layers sums = layers_new(arena, counts.scheme, counts.count + whole + terms);
  double *chances = ARENA_ARRAY(arena, double, terms);
  for (unsigned k = 0; k < terms; k++)
    chances[k] = rate > 0 ? gsl_ran_poisson_pdf(k, rate) : 1;
  for (size_t from = STENCIL_REACH; from <= crowned.count; from++)
    for (size_t r = 0; r < rule_count; r++) {
      double count = count_above(crowned, from, r, fixed - (double)whole);
      for (size_t k = top - MIN(top, from); k < terms; k++)
        layer(sums, from + k - top)[r] += chances[k] * count;
    }
  return layers_normalize(arena, sums);
}

static double size_of(const TrainedScheme *trained, Layers counts) {
  g_autoptr(Arena) scratch = arena_new();
  return counts.values ? layers_profile(scratch, counts, trained->marker, 0).total +
                             expr_value(trained->marker->constant, 0)
                       : NAN;
}

static double mean_size(const TrainedScheme *trained, Layers counts, double drop, double spread) {
  g_autoptr(Arena) scratch = arena_new();
  return size_of(trained, scheme_mean_counts(scratch, lower(scratch, counts, drop, spread)));
}

/* Sets the probabilities and counts at size n, grown from a cell; false if no depth gives it. */
static bool grow(const TrainedScheme *trained, size_t cell, int64_t n, double spread,
                 Extrapolation *out) {
  Layers counts = layers_observed(trained->arena, trained->training, cell);
  double low = 0, high = 1;
  while (!(mean_size(trained, counts, high, spread) >= (double)n)) {
    high *= 2;
    if (high > (double)DROP_LIMIT)
      return false;
  }
  for (int k = 0; k < BISECTIONS; k++) {
    double middle = (low + high) / 2;
    *(mean_size(trained, counts, middle, spread) >= (double)n ? &high : &low) = middle;
  }
  out->probabilities = lower(trained->arena, counts, high, spread);
  out->counts = scheme_mean_counts(trained->arena, out->probabilities);
  return out->counts.values != nullptr;
}

static DepthProfile observed_profile(const TrainedScheme *trained, size_t cell, const Cost *cost) {
  return layers_profile(trained->arena, layers_observed(trained->arena, trained->training, cell),
                        cost, trained->training->cells[cell]->n);
}

static double miss_of(DepthProfile predicted, DepthProfile observed) {
  double error = 0, total = 0;
  for (size_t depth = 0; depth < MAX(predicted.count, observed.count); depth++) {
    double seen = depth < observed.count ? observed.means[depth] : 0;
    error += fabs((depth < predicted.count ? predicted.means[depth] : 0) - seen);
    total += fabs(seen);
  }
  return error > 0 ? error / total : 0;
}

/* A prediction of one trained size from another. */
typedef struct {
  Layers counts;
  double miss, excess; /* the second is in the mean depth */
} FormTrial;

static FormTrial try_form(const TrainedScheme *trained, size_t from, size_t to, double spread) {
  Extrapolation grown;
  if (!grow(trained, from, trained->training->cells[to]->n, spread, &grown))
    return (FormTrial){.miss = INFINITY, .excess = INFINITY};
  DepthProfile predicted = layers_profile(trained->arena, grown.counts, trained->marker, 0),
               observed = observed_profile(trained, to, trained->marker);
  return (FormTrial){grown.counts, miss_of(predicted, observed),
                     predicted.mean_depth - observed.mean_depth};
}

/* The spread that gives the right mean depth, which rises with it. */
static double fit_spread(const TrainedScheme *trained, size_t from, size_t to) {
  double low = 0, high = 1;
  for (int k = 0; k < SPREAD_BISECTIONS; k++) {
    double middle = (low + high) / 2;
    *(try_form(trained, from, to, middle).excess > 0 ? &high : &low) = middle;
  }
  return (low + high) / 2;
}

bool scheme_has_runs_enough(const Training *training, size_t cell) {
  return training->exhaustive || training->cells[cell]->runs >= LEAST_RUNS;
}

/* The largest size up to n that has runs enough to go by. */
static size_t cell_up_to(const Training *training, int64_t n) {
  for (size_t k = training->cell_count; k-- > 0;)
    if (training->cells[k]->n <= n && scheme_has_runs_enough(training, k))
      return k;
  return NO_CELL;
}

static size_t cell_above(const Training *training, int64_t n) {
  for (size_t k = 0; k < training->cell_count; k++)
    if (training->cells[k]->n > n && scheme_has_runs_enough(training, k))
      return k;
  return NO_CELL;
}

static size_t cell_before(const Training *training, size_t cell) {
  return cell == NO_CELL ? cell : cell_up_to(training, training->cells[cell]->n / TRIAL_RATIO);
}

/* Returns the spread of the form that best predicts the base from sizes well below it. */
static double choose_form(const TrainedScheme *trained, Extrapolation *result) {
  size_t from = result->trial_cell, to = result->cell,
         before = cell_before(trained->training, from);
  FormTrial shifted = try_form(trained, from, to, 0), scattered = try_form(trained, from, to, 1);
  bool is_shifted = shifted.miss <= scattered.miss;
  FormTrial best = is_shifted ? shifted : scattered;
  result->form = is_shifted ? "shift" : "scatter";
  result->trial = best.counts;
  if (!result->is_between && before != NO_CELL && best.counts.values) {
    FormTrial mixed = try_form(trained, from, to, fit_spread(trained, before, from));
    /* It has a parameter more, so it must do clearly better. */
    if (mixed.miss < best.miss / 2) {
      result->form = "mixed";
      result->trial = mixed.counts;
      return fit_spread(trained, from, to);
    }
  }
  return is_shifted ? 0 : 1;
}

/* Sets the form, its trial, and the counts at size n, grown from a cell. */
static bool grow_by_best_form(const TrainedScheme *trained, size_t cell, int64_t n,
                              Extrapolation *result) {
  if (trained->training->levels[cell].count > LEVEL_LIMIT)
    return false;
  double spread = choose_form(trained, result);
  return result->trial.values && grow(trained, cell, n, spread, result);
}

static void add_layers(Layers sum, Layers part, double weight) {
  for (size_t k = 0; k < part.count * part.scheme->rule_count; k++)
    sum.values[k] += weight * part.values[k];
}

/* Grows the trained size below n, and adds a share of what that misses at the one above. The miss
 * is a difference of counts of one size, so it changes the shape alone. */
static bool interpolate(const TrainedScheme *trained, int64_t n, Extrapolation *result) {
  const Training *training = trained->training;
  *result = (Extrapolation){
      .is_between = true, .cell = cell_above(training, n), .trial_cell = cell_up_to(training, n)};
  if (result->cell == NO_CELL || result->trial_cell == NO_CELL ||
      training->cells[result->trial_cell]->n < 1 ||
      !grow_by_best_form(trained, result->trial_cell, n, result))
    return false;
  double low = (double)training->cells[result->trial_cell]->n,
         high = (double)training->cells[result->cell]->n;
  double way = log((double)n / low) / log(high / low), share = way * (double)n / high;
  Layers above = layers_observed(trained->arena, training, result->cell);
  Layers sum = layers_new(trained->arena, above.scheme,
                          MAX(above.count, MAX(result->counts.count, result->trial.count)));
  add_layers(sum, result->counts, 1);
  add_layers(sum, above, share);
  add_layers(sum, result->trial, -share);
  result->probabilities = layers_normalize(trained->arena, sum);
  result->counts = scheme_mean_counts(trained->arena, result->probabilities);
  /* The correction takes the error to grow evenly, so only its bend is left. */
  result->reach = BEND * way * (1 - way);
  if (!result->counts.values)
    return false;
  result->reason =
      extrapolation_error(trained->arena, result, training, trained->marker, trained->marker)
          .reason;
  /* Counts that fell below zero were cut off, which must not have moved the size much. */
  return result->reason || fabs(size_of(trained, result->counts) / (double)n - 1) <= SIZE_LEEWAY;
}

/* The size of the smallest word that the rules make. */
static double least_size(const TrainedScheme *trained) {
  const Grammar *scheme = trained->training->kirchhoff->grammar->scheme;
  const double *sizes = scheme_rule_sizes(trained->arena, trained->marker);
  double *least = ARENA_ARRAY(trained->arena, double, scheme->symbol_count);
  for (size_t s = 0; s < scheme->symbol_count; s++)
    least[s] = scheme->symbols[s].terminal ? 0 : INFINITY;
  for (size_t round = 0; round < scheme->symbol_count; round++)
    for (size_t r = 0; r < scheme->rule_count; r++) {
      const Rule *rule = &scheme->rules[r];
      double size = sizes[r];
      for (size_t k = 0; k < rule->length; k++)
        size += least[rule->right[k]];
      least[rule->left] = fmin(least[rule->left], size);
    }
  return least[0] + expr_value(trained->marker->constant, 0);
}

Extrapolation scheme_at(Arena *arena, const Training *training, const Cost *marker, int64_t n) {
  for (size_t k = 0; k < training->cell_count; k++)
    if (training->cells[k]->n == n) {
      Layers counts = layers_observed(arena, training, k);
      return (Extrapolation){.probabilities = layers_normalize(arena, counts),
                             .counts = counts,
                             .is_trained = true,
                             .cell = k};
    }
  TrainedScheme trained = {arena, training, marker};
  double least = least_size(&trained);
  if ((double)n < least)
    return (Extrapolation){
        .reason = arena_format(arena, "the rules make no word of a size below %.0f", least)};
  Extrapolation result;
  if (interpolate(&trained, n, &result))
    return result;
  result = (Extrapolation){.cell = cell_up_to(training, n)};
  if (result.cell == NO_CELL && n < training->cells[0]->n)
    return (Extrapolation){.reason = "it is below all trained sizes; add it to `sizes`"};
  result.trial_cell = cell_before(training, result.cell);
  if (result.trial_cell == NO_CELL)
    return (Extrapolation){
        .reason = arena_format(arena,
                               "it takes two smaller sizes, one %d times the other or more, with "
                               "%d runs each; add such sizes, or this one, to `sizes`",
                               TRIAL_RATIO, LEAST_RUNS)};
  if (!grow_by_best_form(&trained, result.cell, n, &result))
    return (Extrapolation){.reason =
                               "no form grows the trained words to this size; add it to `sizes`"};
  double base = (double)training->cells[result.cell]->n;
  result.reach = log((double)n / base) / log(base / (double)training->cells[result.trial_cell]->n);
  result.reason = extrapolation_error(arena, &result, training, marker, marker).reason;
  return result;
}

/* The variance of a cell's mean depth of the marker. */
static double depth_noise(const TrainedScheme *trained, size_t index) {
  const Training *training = trained->training;
  const Cell *cell = training->cells[index];
  const Grammar *grammar = training->kirchhoff->grammar;
  const double *sizes = scheme_rule_sizes(trained->arena, trained->marker);
  int64_t *weights = ARENA_ARRAY(trained->arena, int64_t, grammar->rule_count);
  for (size_t r = 0; r < grammar->scheme->rule_count; r++)
    weights[depth_tally(grammar->scheme, r, 1)] = (int64_t)sizes[r];
  Form path = kirchhoff_rules_form(trained->arena, training->kirchhoff, weights);
  mpq_ptr variance = arena_rationals(trained->arena, 1);
  cell_covariance(variance, cell, &training->shape, path, path);
  return training->exhaustive
             ? 0
             : rational_value(variance) / (double)cell->runs / pow((double)cell->n, 2);
}

ExtrapolationError extrapolation_error(Arena *arena, const Extrapolation *extrapolation,
                                       const Training *training, const Cost *marker,
                                       const Cost *cost) {
  if (extrapolation->is_trained || extrapolation->reason)
    return (ExtrapolationError){.reason = extrapolation->reason};
  TrainedScheme trained = {arena, training, marker};
  size_t cell = extrapolation->cell;
  int64_t base = training->cells[cell]->n;
  DepthProfile predicted = layers_profile(arena, extrapolation->trial, cost, base),
               observed = observed_profile(&trained, cell, cost);
  double noise = depth_noise(&trained, cell), reach = extrapolation->reach;
  double drift = fabs(predicted.mean_depth - observed.mean_depth) +
                 2 * sqrt(noise + depth_noise(&trained, extrapolation->trial_cell));
  ExtrapolationError error = {.miss = miss_of(predicted, observed),
                              .depth_margin = 2 * sqrt(noise) + reach * drift};
  double depth = layers_profile(arena, extrapolation->counts, cost, base).mean_depth;
  /* Next to a trained size, its own noise is no more a reason to refuse than it is there. */
  double doubt = fmin(reach, 1) * 2 * sqrt(noise) + reach * drift;
  if (error.miss * reach > MISS_LIMIT || doubt > MARGIN_LIMIT * depth)
    error.reason = arena_format(
        arena,
        "from n = %" G_GINT64_FORMAT ", the best form misses the profile at n = %" G_GINT64_FORMAT
        " by %.1f%% and its mean depth by up to %.2g, which is too much to go this far; add this "
        "size, or one near it, to `sizes`",
        training->cells[extrapolation->trial_cell]->n, base, 100 * error.miss, drift);
  return error;
}
