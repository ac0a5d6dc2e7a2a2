/* The trained probabilities give the right counts over words of all sizes. Among the words of size
 * n alone they do not, as larger words are deeper and weigh more in a mean. So for exact sizes they
 * are tuned until the counts at size n are right: the maximum of the conditional likelihood. */
#include "answer/depth/unroll.h"

#include "answer/depth/extrapolate.h"

#include <complex.h>
#include <math.h>

constexpr int ROUND_LIMIT = 400;
constexpr int WORK_LIMIT = 150 * 1000 * 1000;
constexpr int POINTS_PER_SIZE = 4;
constexpr int FADED_POINTS = 16;
constexpr int RULE_LIMIT = 100000;
/* The circle's radius to the power n is e^-DAMPING, so that sizes past the points hardly count. */
constexpr double DAMPING = 2;
constexpr double FADED = 1e-9;
constexpr double TUNED = 1e-4;
constexpr double NEAR = 0.1; /* as a share of a trained size */

/* A multiple of the mean counts at one size, by Cauchy's formula on a circle. */
static bool add_sized_counts(InsideOutside *sums, const double *sizes, double size, Layers counts) {
  size_t points = POINTS_PER_SIZE * (size_t)size + 1;
  for (size_t k = 0, faded = 0; 2 * k < points && faded < FADED_POINTS; k++) {
    Complex logarithm = -DAMPING / size + (Complex)I * (2 * G_PI * (double)k / (double)points);
    for (size_t r = 0; r < counts.scheme->rule_count; r++)
      sums->factors[r] = cexp(sizes[r] * logarithm);
    if (sums->work > WORK_LIMIT || !sums_inside(sums, counts.count) ||
        !sums_add_counts(sums, (k ? 2 : 1) * cexp(-size * logarithm), counts))
      return false;
    faded = cabs(sums->inside[0]) < FADED ? faded + 1 : 0;
  }
  return true;
}

/* Leaves the best probabilities found in `tuned`, and returns their error: the share of all uses
 * that go to another rule than they should. */
static double tune(const Extrapolation *wanted, const Cost *marker, int64_t n, Layers tuned) {
  g_autoptr(Arena) scratch = arena_new();
  const double *sizes = scheme_rule_sizes(scratch, marker), *target = wanted->probabilities.values;
  double size = (double)n - expr_value(marker->constant, 0), least = size < 1 ? 0 : INFINITY;
  size_t total = tuned.count * tuned.scheme->rule_count;
  InsideOutside sums = sums_new(scratch, wanted->probabilities);
  for (int round = 0; round < ROUND_LIMIT && least > TUNED; round++) {
    Layers counts = layers_new(scratch, tuned.scheme, tuned.count);
    if (!add_sized_counts(&sums, sizes, size, counts))
      break;
    Layers next = layers_normalize(scratch, counts);
    double error = 0, uses = 0;
    for (size_t k = 0; k < total; k++) {
      double ratio = next.values[k] > 0 ? target[k] / next.values[k] : 1;
      error += wanted->counts.values[k] * fabs(1 - ratio);
      uses += wanted->counts.values[k];
      next.values[k] = sums.probabilities.values[k] * CLAMP(ratio, 0.5, 2);
    }
    for (size_t k = 0; error / uses < least && k < total; k++)
      tuned.values[k] = sums.probabilities.values[k];
    least = fmin(least, error / uses);
    sums.probabilities = layers_normalize(scratch, next);
  }
  return least;
}

typedef struct {
  Grammar *grammar;
  InsideOutside sums;
  size_t *numbers; /* by depth and nonterminal, and after them by terminal */
} Unrolling;

static size_t *number_of(const Unrolling *unrolling, size_t symbol, size_t depth) {
  const InsideOutside *sums = &unrolling->sums;
  bool is_terminal = sums->probabilities.scheme->symbols[symbol].terminal;
  return &unrolling
              ->numbers[(is_terminal ? sums->probabilities.count : depth) * sums->symbol_count +
                        symbol];
}

static void add_symbols(const Unrolling *unrolling) {
  const InsideOutside *sums = &unrolling->sums;
  const Grammar *scheme = sums->probabilities.scheme;
  Grammar *grammar = unrolling->grammar;
  for (size_t depth = 0; depth < sums->probabilities.count; depth++)
    for (size_t s = 0; s < sums->symbol_count; s++)
      if (creal(sums->inside[depth * sums->symbol_count + s]) > 0)
        *number_of(unrolling, s, depth) = grammar_add_symbol(
            grammar, arena_format(grammar->arena, "%s[%zu]", scheme->symbols[s].name, depth),
            false);
  for (size_t s = 0; s < scheme->symbol_count; s++)
    if (scheme->symbols[s].terminal)
      *number_of(unrolling, s, 0) = grammar_add_symbol(grammar, scheme->symbols[s].name, true);
  for (size_t k = 0; k < scheme->mark_count; k++) {
    Mark mark = scheme->marks[k];
    mark.terminal = *number_of(unrolling, mark.terminal, 0);
    grammar_add_mark(grammar, mark);
  }
  for (size_t k = 0; k < scheme->listing_count; k++)
    grammar_add_listing(grammar, scheme->listings[k].name, scheme->listings[k].text);
}

/* Rules that cannot finish are left out. The others' probabilities add up to exactly 1. */
static void add_rules(const Unrolling *unrolling, size_t symbol, size_t depth) {
  const Grammar *scheme = unrolling->sums.probabilities.scheme;
  Arena *arena = unrolling->grammar->arena;
  mpq_ptr weights = arena_rationals(arena, scheme->rule_count + 1),
          total = weights + scheme->rule_count;
  for (size_t r = 0; r < scheme->rule_count; r++)
    if (scheme->rules[r].left == symbol) {
      mpq_set_d(weights + r, creal(sums_rule(&unrolling->sums, depth, r)));
      mpq_add(total, total, weights + r);
    }
  for (size_t r = 0, added = 0; r < scheme->rule_count; r++) {
    const Rule *rule = &scheme->rules[r];
    if (mpq_sgn(weights + r) == 0)
      continue;
    size_t *right = ARENA_ARRAY(arena, size_t, rule->length);
    for (size_t k = 0; k < rule->length; k++)
      right[k] = *number_of(unrolling, rule->right[k], depth + rule->steps[k]);
    mpq_div(weights + r, weights + r, total);
    grammar_add_rule(
        unrolling->grammar,
        (Rule){.left = *number_of(unrolling, symbol, depth),
               .right = right,
               .length = rule->length,
               .probability = added++ ? arena_format(arena, "p%zu_%zu", r, depth) : nullptr,
               .given = expr_number(arena, NO_SPAN, weights + r)});
  }
}

/* The trained size that is nearest to n, if it is close enough to stand in for it; else n. */
static int64_t stand_in(const Training *training, int64_t n) {
  int64_t best = training->cells[0]->n;
  for (size_t k = 1; k < training->cell_count; k++)
    best = ABS(training->cells[k]->n - n) <= ABS(best - n) ? training->cells[k]->n : best;
  return (double)ABS(best - n) <= NEAR * (double)best ? best : n;
}

const Grammar *scheme_unroll(Arena *arena, const Training *training, const Cost *marker, int64_t n,
                             bool is_tuned, const char **reason) {
  Extrapolation at = scheme_at(arena, training, marker, n);
  if (at.reason && stand_in(training, n) != n) {
    n = stand_in(training, n);
    at = scheme_at(arena, training, marker, n);
  }
  *reason = at.reason;
  if (at.reason)
    return nullptr;
  const Grammar *scheme = at.counts.scheme;
  Layers probabilities = layers_normalize(arena, at.counts);
  if (is_tuned && !(tune(&at, marker, n, probabilities) < 10 * TUNED)) {
    *reason = "tuning them to this exact size fails within the budget of work, and untuned words "
              "would be too shallow";
    return nullptr;
  }
  Unrolling unrolling = {grammar_new(arena), sums_new(arena, probabilities), nullptr};
  size_t width = unrolling.sums.symbol_count;
  if (probabilities.count * scheme->rule_count > RULE_LIMIT ||
      !sums_inside(&unrolling.sums, probabilities.count) || !(creal(*unrolling.sums.inside) > 0)) {
    *reason = "its words have too many levels, or too long a loop within one";
    return nullptr;
  }
  unrolling.numbers = ARENA_ARRAY(arena, size_t, probabilities.count *width + scheme->symbol_count);
  add_symbols(&unrolling);
  for (size_t depth = 0; depth < probabilities.count; depth++)
    for (size_t s = 0; s < width; s++)
      add_rules(&unrolling, s, depth);
  return unrolling.grammar;
}
