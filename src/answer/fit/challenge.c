#include "answer/fit/challenge.h"

#include <math.h>

/* A challenger's score less the formula's. It has to beat a sound formula clearly, but only to come
 * near a shaky one. */
constexpr double SOUND_BAR = -3;
constexpr double SHAKY_BAR = 6;
/* A leading term is shaky if it makes less than this share of the largest size's value. */
constexpr double LEAST_SHARE = 0.5;

static bool is_shaky(const Fit *fit, const Dictionary *dictionary) {
  Growth growth = fit_leader(fit)->growth;
  return growth.log_log_power != 0 || growth.log_power < 0 ||
         (dictionary->of_means && fit_leader_share(fit) < LEAST_SHARE);
}

static bool leads_otherwise(const Fit *fit, const FormulaRanking *challengers, Entry entry,
                            double tolerance) {
  size_t leader = subset_last(entry.subset);
  Solution solution;
  if (growth_compare(challengers->candidates->items[leader].growth, fit_leader(fit)->growth) != 0)
    return true;
  double own = fit->solution.coefficients[subset_last(fit->subset)];
  return squares_solve(&solution, challengers->squares + entry.start, entry.subset) &&
         fabs(solution.coefficients[leader] / own - 1) > tolerance;
}

bool fit_is_challenged(Fit *fit, const FormulaRanking *ranking, const Dictionary *dictionary) {
  if (fit_leader(fit)->growth.rate > 0)
    return false;
  g_autoptr(Arena) scratch = arena_new();
  g_autofree FormulaRanking *challengers = g_memdup2(ranking, sizeof *ranking);
  const Candidates *candidates = challengers->candidates =
      candidates_with_slow(scratch, dictionary, ranking->starts[0], fit_leader(fit)->growth.power);
  ranking_run(challengers);
  double bar = ranking->entries->score + (is_shaky(fit, dictionary) ? SHAKY_BAR : SOUND_BAR);
  bool challenged = false;
  for (const Entry *entry = challengers->entries;
       entry < challengers->entries + challengers->count && entry->score < bar; entry++)
    if (entry->subset & candidates->slow &&
        leads_otherwise(fit, challengers, *entry, dictionary->tolerance)) {
      Growth growth = candidates->items[subset_last(entry->subset)].growth;
      fit_widen_bounds(fit, growth, growth);
      challenged = true;
    }
  return challenged;
}
