#include "answer/depth/scheme.h"

#include <complex.h>
#include <math.h>
#include <string.h>

constexpr int SWEEP_LIMIT = 100000;
constexpr int HEIGHT_WORK_LIMIT = 50 * 1000 * 1000;
constexpr double SETTLED = 1e-13;
/* A smaller chance of a height can be left by rounding, or by the search for a size's depth. */
constexpr double LEAST_CHANCE = 1e-9;

Layers layers_new(Arena *arena, const Grammar *scheme, size_t count) {
  return (Layers){scheme, ARENA_ARRAY(arena, double, count * scheme->rule_count), count};
}

Layers layers_observed(Arena *arena, const Training *training, size_t cell) {
  const Levels *levels = &training->levels[cell];
  Layers counts = layers_new(arena, training->kirchhoff->grammar->scheme, levels->count);
  double weight = (double)cell_weight(training->cells[cell]);
  for (size_t depth = 0; depth < counts.count; depth++)
    for (size_t r = 0; r < counts.scheme->rule_count; r++)
      layer(counts, depth)[r] = (double)levels_row(levels, depth)[r] / weight;
  return counts;
}

Layers layers_normalize(Arena *arena, Layers counts) {
  const Grammar *scheme = counts.scheme;
  Layers shares = layers_new(arena, scheme, counts.count);
  g_autofree double *totals = g_new(double, scheme->symbol_count);
  for (size_t depth = 0; depth < counts.count; depth++) {
    const double *row = layer(counts, depth);
    memset(totals, 0, scheme->symbol_count * sizeof *totals);
    for (size_t r = 0; r < scheme->rule_count; r++)
      totals[scheme->rules[r].left] += fmax(row[r], 0);
    for (size_t r = 0; r < scheme->rule_count; r++)
      layer(shares, depth)[r] = row[r] > 0 ? row[r] / totals[scheme->rules[r].left] : 0;
  }
  return shares;
}

/* What a rule of the grammar with tallies adds to a cost. */
static double cost_of_rule(const Cost *cost, size_t rule, int64_t n) {
  double sum = 0;
  for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++)
    sum += expr_value(part->coefficient, (double)n) *
           (double)rule_weight(&cost->kirchhoff->grammar->rules[rule], part->symbol_weights);
  return sum;
}

DepthProfile layers_profile(Arena *arena, Layers counts, const Cost *cost, int64_t n) {
  DepthProfile profile = {.means = ARENA_ARRAY(arena, double, counts.count), .count = counts.count};
  for (size_t r = 0; r < counts.scheme->rule_count; r++)
    for (size_t power = 0; power <= DEPTH_DEGREE; power++) {
      double weight = cost_of_rule(cost, depth_tally(counts.scheme, r, power), n);
      for (size_t depth = 0; weight != 0 && depth < counts.count; depth++)
        profile.means[depth] +=
            weight * pow((double)depth, (double)power) * layer(counts, depth)[r];
    }
  double moment = 0, magnitude = 0;
  for (size_t depth = 0; depth < counts.count; depth++) {
    profile.total += profile.means[depth];
    magnitude += fabs(profile.means[depth]);
    moment += (double)depth * profile.means[depth];
  }
  profile.mean_depth = fabs(profile.total) == magnitude ? moment / profile.total : NAN;
  return profile;
}

const double *scheme_rule_sizes(Arena *arena, const Cost *marker) {
  size_t count = marker->kirchhoff->grammar->scheme->rule_count;
  double *sizes = ARENA_ARRAY(arena, double, count);
  for (size_t r = 0; r < count; r++)
    sizes[r] = cost_of_rule(marker, r, 0);
  return sizes;
}

InsideOutside sums_new(Arena *arena, Layers probabilities) {
  const Grammar *scheme = probabilities.scheme;
  InsideOutside sums = {.probabilities = probabilities,
                        .factors = ARENA_ARRAY(arena, Complex, scheme->rule_count)};
  for (size_t s = 0; s < scheme->symbol_count; s++)
    sums.symbol_count = scheme->symbols[s].terminal ? sums.symbol_count : s + 1;
  for (size_t r = 0; r < scheme->rule_count; r++) {
    const Rule *rule = &scheme->rules[r];
    sums.factors[r] = 1;
    for (size_t k = 0; k < rule->length; k++)
      sums.is_flat |= !scheme->symbols[rule->right[k]].terminal && !rule->steps[k];
  }
  /* A last row stands for what is too deep, and one after it is scratch. */
  size_t room = (probabilities.count + 2) * sums.symbol_count;
  sums.inside = ARENA_ARRAY(arena, Complex, room);
  sums.outside = ARENA_ARRAY(arena, Complex, room);
  return sums;
}

/* The same as sums_rule, but without the symbol at one place. */
static Complex weigh_rule(const InsideOutside *sums, size_t depth, size_t number, size_t left_out) {
  const Grammar *scheme = sums->probabilities.scheme;
  const Rule *rule = &scheme->rules[number];
  Complex product = layer(sums->probabilities, depth)[number] * sums->factors[number];
  for (size_t k = 0; product != 0 && k < rule->length; k++)
    if (k != left_out && !scheme->symbols[rule->right[k]].terminal)
      product *= sums->inside[(depth + rule->steps[k]) * sums->symbol_count + rule->right[k]];
  return product;
}

Complex sums_rule(const InsideOutside *sums, size_t depth, size_t rule) {
  return weigh_rule(sums, depth, rule, SIZE_MAX);
}

/* Moves a sweep's values into their row and clears them. Returns whether the row is final. */
static bool settle(InsideOutside *sums, Complex *row, Complex *next) {
  bool is_settled = true;
  sums->work += sums->probabilities.scheme->rule_count;
  for (size_t s = 0; s < sums->symbol_count; s++) {
    is_settled &= !sums->is_flat || cabs(next[s] - row[s]) <= SETTLED * cabs(next[s]);
    row[s] = next[s];
    next[s] = 0;
  }
  return is_settled;
}

bool sums_inside(InsideOutside *sums, size_t levels) {
  const Grammar *scheme = sums->probabilities.scheme;
  size_t width = sums->symbol_count;
  Complex *next = sums->inside + (levels + 1) * width;
  memset(sums->inside, 0, (levels + 2) * width * sizeof *next);
  for (size_t depth = levels, sweeps = 0; depth-- > 0; sweeps = 0)
    do {
      if (++sweeps > SWEEP_LIMIT)
        return false;
      for (size_t r = 0; r < scheme->rule_count; r++)
        next[scheme->rules[r].left] += sums_rule(sums, depth, r);
    } while (!settle(sums, sums->inside + depth * width, next));
  return true;
}

/* Adds what the rules at a depth hand to their nonterminals that are `step` deeper. */
static void hand_down(const InsideOutside *sums, size_t depth, size_t step, Complex *to) {
  const Grammar *scheme = sums->probabilities.scheme;
  for (size_t r = 0; r < scheme->rule_count; r++) {
    const Rule *rule = &scheme->rules[r];
    for (size_t k = 0; k < rule->length; k++)
      if (rule->steps[k] == step && !scheme->symbols[rule->right[k]].terminal)
        to[rule->right[k]] +=
            sums->outside[depth * sums->symbol_count + rule->left] * weigh_rule(sums, depth, r, k);
  }
}

bool sums_add_counts(InsideOutside *sums, Complex scale, Layers counts) {
  const Grammar *scheme = counts.scheme;
  size_t width = sums->symbol_count;
  Complex *next = sums->outside + (counts.count + 1) * width;
  memset(sums->outside, 0, (counts.count + 2) * width * sizeof *next);
  for (size_t depth = 0, sweeps = 0; depth < counts.count; depth++, sweeps = 0) {
    Complex *row = sums->outside + depth * width;
    do {
      if (++sweeps > SWEEP_LIMIT)
        return false;
      if (depth)
        hand_down(sums, depth - 1, 1, next);
      else
        next[0] = scale;
      if (sums->is_flat)
        hand_down(sums, depth, 0, next);
    } while (!settle(sums, row, next));
    for (size_t r = 0; r < scheme->rule_count; r++)
      layer(counts, depth)[r] += creal(row[scheme->rules[r].left] * sums_rule(sums, depth, r));
  }
  return true;
}

Layers scheme_mean_counts(Arena *arena, Layers probabilities) {
  g_autoptr(Arena) scratch = arena_new();
  InsideOutside sums = sums_new(scratch, probabilities);
  Layers counts = layers_new(arena, probabilities.scheme, probabilities.count);
  return sums_inside(&sums, counts.count) && creal(sums.inside[0]) > 0 &&
                 sums_add_counts(&sums, 1 / sums.inside[0], counts)
             ? counts
             : (Layers){};
}

const double *scheme_heights(Arena *arena, Layers probabilities) {
  g_autoptr(Arena) scratch = arena_new();
  InsideOutside sums = sums_new(scratch, probabilities);
  double *chances = ARENA_ARRAY(arena, double, probabilities.count), lower = 0, total = 0;
  for (size_t height = 0; height < probabilities.count; height++) {
    if (sums.work > HEIGHT_WORK_LIMIT || !sums_inside(&sums, height + 1))
      return nullptr;
    double rise = creal(sums.inside[0]) - lower;
    chances[height] = rise > LEAST_CHANCE ? rise : 0;
    total += chances[height];
    lower = creal(sums.inside[0]);
  }
  for (size_t height = 0; height < probabilities.count; height++)
    chances[height] /= total;
  return chances;
}
