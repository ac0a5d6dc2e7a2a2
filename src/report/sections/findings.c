/* What spans the studies: rankings, entropies and verdicts. */
#include "input/entropy.h"
#include "report/sections/parts.h"

#include <math.h>

constexpr int MOST_RATIO_DIGITS = 12;

/* Enough to show a ratio that surely differs from 1. */
static int ratio_digits(const Standing *standing) {
  if (!(standing->ratio_low > 1 || standing->ratio_high < 1))
    return SPREAD_DIGITS;
  double digits = 1 + ceil(-log10(fabs(standing->ratio - 1)));
  return (int)CLAMP(digits + 1, SPREAD_DIGITS, MOST_RATIO_DIGITS);
}

static void add_ranking(DocumentPart *section, const Comparison *comparison,
                        const Ranking *ranking) {
  Arena *arena = section->arena;
  const char *base = comparison->baseline ? comparison->baseline : ranking->standings->subject;
  DocumentPart *table = TABLE(section, "rlrrrr", "", arena_format(arena, "n = %.0f", ranking->n),
                              ranking->observed ? "observed mean" : "predicted mean",
                              "95% interval", PROSE(arena, "ratio to ", base), "95% interval");
  for (const Standing *own = ranking->standings;
       own < ranking->standings + comparison->subject_count; own++)
    ROW(table, own->rank ? prose_count(own->rank) : prose_text("-"), own->subject,
        figure(arena, own->at.mean, MEAN_DIGITS),
        interval(arena, own->at.low, own->at.high, MEAN_DIGITS),
        figure(arena, own->ratio, ratio_digits(own)),
        interval(arena, own->ratio_low, own->ratio_high, ratio_digits(own)));
}

static void add_alternation(DocumentPart *section, const Alternation *own) {
  Arena *arena = section->arena;
  PARAGRAPH(section, own->subjects[0], " and ", own->subjects[1],
            " trade places again and again from n = ", figure(arena, own->low, SPREAD_DIGITS),
            own->cheaper_after
                ? arena_format(arena, " to %s; after that, %s is cheaper.",
                               figure(arena, own->high, SPREAD_DIGITS), own->cheaper_after)
                : " on.");
}

void add_comparison(DocumentPart *parent, const Comparison *comparison, unsigned details) {
  Arena *arena = parent->arena;
  DocumentPart *section =
      SECTION(parent, "ranking by ", comparison->cost, " on ", comparison->input);
  if (details & DETAIL_PAGE)
    plot_comparison(GALLERY(section), comparison);
  for (size_t k = 0; k < comparison->ranking_count; k++)
    add_ranking(section, comparison, &comparison->rankings[k]);
  for (size_t k = 0; k < comparison->alternation_count; k++)
    add_alternation(section, &comparison->alternations[k]);
  for (const Crossover *c = comparison->crossovers;
       c < comparison->crossovers + comparison->crossover_count; c++)
    PARAGRAPH(section, c->cheaper_after, " becomes cheaper than ", c->cheaper_before,
              " at n = ", figure(arena, ceil(c->n), SPREAD_DIGITS), " (between ",
              figure(arena, c->low, SPREAD_DIGITS), " and ", figure(arena, c->high, SPREAD_DIGITS),
              ").");
  if (comparison->crossover_count + comparison->alternation_count == 0)
    PARAGRAPH(section, comparison->subject_count > 2
                           ? "The evidence shows no crossover that changes the cheapest."
                           : "The evidence shows no crossover.");
}

static void add_costs_per_nat(DocumentPart *section, const Results *results) {
  DocumentPart *table = nullptr;
  for (const Entropy *entropy = results->entropies;
       entropy < results->entropies + results->entropy_count; entropy++) {
    size_t count = 0;
    const CostPerNat *ratios = results_costs_per_nat(section->arena, results, entropy, &count);
    if (count && !table)
      table = TABLE(section, "lrllr", "input", "n", "program", "cost", "cost/entropy");
    for (size_t k = 0; k < count; k++)
      ROW(table, entropy->input, entropy->n, ratios[k].subject, ratios[k].cost,
          figure(section->arena, ratios[k].ratio, SPREAD_DIGITS));
  }
}

void add_entropies(DocumentPart *parent, const Results *results) {
  if (results->entropy_count == 0)
    return;
  Arena *arena = parent->arena;
  DocumentPart *section = SECTION(parent, "entropy, in nats");
  DocumentPart *table = TABLE(section, "lrrrrl", "input", "n", "estimate", "bound on its MSE",
                              "samples", "samples needed");
  bool any_dependent = false;
  for (const Entropy *entropy = results->entropies;
       entropy < results->entropies + results->entropy_count; entropy++) {
    const char *bound =
        figure(arena, entropy_bound(entropy, (double)entropy->samples), SPREAD_DIGITS);
    any_dependent |= !entropy->independent;
    ROW(table, entropy->input, entropy->n, arena_format(arena, "%.1f", entropy->estimate),
        PROSE(arena, entropy->independent ? "" : "* ", bound), entropy->samples,
        arena_format(arena, "%s to be within %g",
                     figure(arena, entropy_samples_needed(entropy), SPREAD_DIGITS),
                     entropy->accuracy));
  }
  if (any_dependent)
    NOTE(section,
         "* The safe form of the bound, as the keys of this input may depend on each other.");
  add_costs_per_nat(section, results);
}

void add_judgements(DocumentPart *parent, const Results *results) {
  DocumentPart *answer = nullptr;
  for (const Study *study = results->studies; study < results->studies + results->study_count;
       study++)
    for (const Judgement *j = study->judgements; j < study->judgements + study->judgement_count;
         j++) {
      answer = answer ? answer : ANSWER(parent, "expectations");
      Prose verdict = prose_tag(j->verdict == VERDICT_PASS ? PROSE_TAG_SURE : PROSE_TAG_DOUBTFUL,
                                verdict_name(j->verdict));
      DocumentPart *field = FIELD(answer, verdict, prose_code(j->text), ", for ", study->subject,
                                  " on ", study->input);
      NOTE(field, j->reason);
    }
}
