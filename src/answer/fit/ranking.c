#include "answer/fit/ranking.h"

#include <math.h>

constexpr int DEFAULT_TERM_LIMIT = 4;

/* All are differences of scores. A leading term that the data hardly show needs more evidence,
 * because it decides everything beyond them: the more so, the faster it outgrows them. */
constexpr double HIDDEN_LEADER_PENALTY = 11;
constexpr double PENALTY_PER_POWER = 10;
constexpr double CLEAR_GAIN = 16;
constexpr double PENALTY_PER_SIZE = 3;
constexpr double STRANGER_PENALTY = 5;
constexpr double RIVAL_WINDOW = 14;
/* Shares of the value at the largest size, between which a leading term comes out of hiding. */
constexpr double FAINT_SHARE = 0.01;
constexpr double PLAIN_SHARE = 0.3;
/* A leader that is steeper than the observations by this power of n is not seen in them. */
constexpr double UNSEEN_POWER = 0.3;
constexpr double LARGE_RIPPLE = 0.03;

/* One shelf of formulas from one start. */
typedef struct {
  FormulaRanking *ranking;
  size_t start;
  Shelf shelf;
  double penalty; /* of the start */
} ShelfPass;

static double subset_penalty(const Candidates *candidates, Subset subset) {
  double penalty = 0;
  for (; subset; subset &= subset - 1)
    penalty += candidates->items[__builtin_ctz(subset)].penalty;
  return penalty;
}

static double score_to_beat(const FormulaRanking *ranking) {
  double bar = ranking->count ? ranking->entries[0].score + RIVAL_WINDOW : INFINITY;
  return ranking->count == RIVAL_LIMIT ? fmin(ranking->entries[RIVAL_LIMIT - 1].score, bar) : bar;
}

static void enter(FormulaRanking *ranking, Entry entry) {
  if (!(entry.score < score_to_beat(ranking)))
    return;
  size_t at = 0;
  while (at < ranking->count && ranking->entries[at].subset != entry.subset)
    at++;
  if (at < ranking->count && ranking->entries[at].score <= entry.score)
    return;
  at = MIN(at, RIVAL_LIMIT - 1);
  ranking->count = MAX(ranking->count, at + 1);
  for (; at > 0 && ranking->entries[at - 1].score > entry.score; at--)
    ranking->entries[at] = ranking->entries[at - 1];
  ranking->entries[at] = entry;
}

double ranking_outgrowth(const FormulaRanking *ranking, Growth growth) {
  return growth.power - fmax(ranking->slope, 0);
}

/* Infinite for a leading term that would turn the series' sign round. */
static double leader_penalty(const FormulaRanking *ranking, size_t start, const Trial *trial) {
  size_t leader = subset_last(trial->subset);
  Growth growth = ranking->candidates->items[leader].growth;
  if (growth.oscillates)
    return HIDDEN_LEADER_PENALTY;
  const Point *last = series_last(ranking->starts[0]);
  double share = trial->last_coefficient *
                 column_value(&ranking->candidates->columns, leader, last->cell) /
                 (last->value < 0 ? -last->scale : last->scale);
  /* Until its exponent has settled, a free leader shares its coefficient with its derivative. */
  if (ranking->only_free)
    return 0;
  if (share < 0)
    return INFINITY;
  if (growth_compare(growth, (Growth){}) <= 0)
    return 0;
  double outgrowth = ranking_outgrowth(ranking, growth);
  double faint = CLAMP(log(PLAIN_SHARE / share) / log(PLAIN_SHARE / FAINT_SHARE), 0, 1);
  double hidden = share > 3 || trial->last_gain < CLEAR_GAIN ? 1 : faint;
  /* Residuals that are not noise have trends, which a small fast term would follow. */
  if (ranking->scatter > 0 || ranking->starts[0].noise == NOISE_NONE)
    hidden *= 2;
  double penalty = hidden * HIDDEN_LEADER_PENALTY + PENALTY_PER_POWER * fmax(outgrowth - 1, 0);
  if (outgrowth < UNSEEN_POWER)
    return penalty;
  /* Such a term must earn its place at the large sizes, and not by mending the fit to small ones.
   * So it pays for the lower half as if it gave that up, less the chi-square of 1 each. */
  size_t kept = MAX(ranking->starts[0].count / 2, ranking->starts[ranking->start_count - 1].count);
  double lower = fmax((double)ranking->starts[start].count - (double)kept, 0);
  return penalty + hidden * HIDDEN_LEADER_PENALTY + (PENALTY_PER_SIZE - 1) * lower;
}

/* A half power under a whole one, and ln(n)/n under a leader without a logarithm, are more often
 * stand-ins than true terms. */
static double kinship_penalty(const FormulaRanking *ranking, Subset chosen) {
  const Candidate *items = ranking->candidates->items;
  Growth leader = items[subset_last(chosen)].growth;
  bool chosen_free = chosen & ranking->candidates->free;
  double penalty = 0;
  for (; !ranking->declared && chosen; chosen &= chosen - 1) {
    Growth lower = items[__builtin_ctz(chosen)].growth;
    if ((leader.power == floor(leader.power) && lower.power != floor(lower.power)) ||
        (leader.log_power == 0 && lower.log_power > 0 && lower.power < 0))
      penalty += STRANGER_PENALTY;
  }
  /* A large ripple without noise is the mark of a recursion, whose exponent may be anything. */
  if (chosen_free && ranking->starts[0].noise == NOISE_NONE && ranking->scatter > LARGE_RIPPLE)
    penalty -= 2 * TERM_PENALTY;
  return penalty;
}

static bool consider(const Trial *trial, void *context) {
  const ShelfPass *pass = context;
  FormulaRanking *ranking = pass->ranking;
  Subset chosen = trial->subset & ~pass->shelf.forced;
  size_t last = subset_last(chosen);
  const Candidate *item = ranking->candidates->items + last;
  if (item->replaces_previous && last > 0 && subset_has(chosen, last - 1))
    return false;
  double penalty = pass->penalty + subset_penalty(ranking->candidates, trial->subset);
  double bar = score_to_beat(ranking), score = trial->chi_square + penalty;
  if (score < bar && chosen > pass->shelf.forced) {
    double more = leader_penalty(ranking, pass->start, trial) + kinship_penalty(ranking, chosen);
    enter(ranking, (Entry){trial->subset, pass->start, score + more, penalty + more});
  }
  return item->role == ROLE_TERM &&
         squares_floor(ranking->squares + pass->start) + penalty + TERM_PENALTY < bar;
}

/* Where the residuals must also measure the scatter, more of them have to be left. */
static size_t term_limit(const FormulaRanking *ranking, Series series, size_t forced) {
  if (ranking->declared)
    return series.count - 1;
  size_t parameters = series.noise == NOISE_MEASURED ? series.count - 2 : (series.count + 1) / 2;
  return parameters > forced ? MIN(parameters - forced, DEFAULT_TERM_LIMIT) : 0;
}

static void run_start(FormulaRanking *ranking, size_t start) {
  const Candidates *candidates = ranking->candidates;
  Series series = ranking->starts[start];
  Squares *squares = ranking->squares + start;
  double penalty = PENALTY_PER_SIZE * (double)(ranking->starts[0].count - series.count);
  if (!(penalty < score_to_beat(ranking)))
    return;
  squares_init(squares, &candidates->columns, series, ranking->scatter);
  for (size_t k = 0; k < candidates->shelf_count; k++) {
    ShelfPass pass = {ranking, start, candidates->shelves[k], penalty};
    Subset forced = pass.shelf.forced, free = pass.shelf.allowed & candidates->free;
    if ((free || !ranking->only_free) &&
        squares_floor(squares) + penalty + subset_penalty(candidates, forced | free) <
            score_to_beat(ranking))
      squares_each_subset(squares, forced, pass.shelf.allowed,
                          term_limit(ranking, series, subset_size(forced)), consider, &pass);
  }
  /* Zero is no answer for a count that was seen: its mean is positive. */
  if (!ranking->only_free && series_has_sign(series, -1) == series_has_sign(series, 1))
    enter(ranking, (Entry){0, start, squares_total(squares) + penalty, penalty});
}

void ranking_run(FormulaRanking *ranking) {
  Series upper = series_upper_half(ranking->starts[0]);
  ranking->slope = series_slope(upper) + 2 * series_slope_error(upper);
  ranking->count = 0;
  ranking->entries[0] = (Entry){.score = INFINITY, .penalty = INFINITY};
  for (size_t start = 0; start < ranking->start_count; start++)
    run_start(ranking, start);
  Entry best = ranking->entries[0];
  Series series = ranking->starts[best.start];
  squares_solve(&ranking->solution, ranking->squares + best.start, best.subset);
  g_autofree double *fitted = g_new(double, series.count);
  columns_combine(fitted, &ranking->candidates->columns, ranking->solution.coefficients, series);
  ranking->misfit = series_misfit(series, fitted, subset_size(best.subset));
}
