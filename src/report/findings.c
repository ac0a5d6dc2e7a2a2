/* The text report's conclusions: bounds, markers, rankings and verdicts. */
#include "grammar/print.h"
#include "report/page.h"

#include <math.h>

constexpr int LISTED_SENSITIVITIES = 8;

void print_floor(const Page *page, const Study *study, const CostResult *cost) {
  const Formula *least = &cost->floor.least;
  const char *condition = least->status == FORMULA_EXACT && study->marker_status == MARKER_FOUND
                              ? ", given the size marker"
                              : "";
  if (least->status == FORMULA_EXACT)
    fprintf(page->out, "  %-*s%s   (in every run%s)\n", LABEL_INDENT - 2,
            cost->floor.is_all ? "exactly" : "at least", formula_text(page->arena, least),
            condition);
  if (cost->floor.is_all || cost->is_steady)
    print_wrapped(page, 2,
                  cost->floor.is_all ? "This cost does not depend on the input."
                                     : "At these sizes, this cost does not depend on the input.");
}

void print_sensitivities(const Page *page, const Study *study, const Sensitivities *sensitivities) {
  Arena *arena = page->arena;
  const Grammar *grammar = study->training->kirchhoff->grammar;
  fprintf(page->out, "\n  sensitivity of the mean at n = %" G_GINT64_FORMAT "\n", sensitivities->n);
  if (sensitivities->reason) {
    print_wrapped(page, 4, sensitivities->reason);
    return;
  }
  Table table = {.arena = arena, .alignments = "lrrrrl"};
  table_add_row(&table,
                (const char *[]){"p", "estimate", "+-", "d mean / d p", "+- in the mean", "rule"});
  for (size_t k = 0; k < MIN(sensitivities->count, LISTED_SENSITIVITIES); k++) {
    Sensitivity item = sensitivities->items[k];
    const Rule *rule = &grammar->rules[item.rule];
    table_add_row(&table,
                  (const char *[]){printable(arena, rule->probability),
                                   figure(arena, item.probability, MEAN_DIGITS),
                                   figure(arena, item.margin, 2),
                                   figure(arena, item.derivative, SPREAD_DIGITS),
                                   figure(arena, fabs(item.derivative) * item.margin, 2),
                                   printable(arena, grammar_rule_text(arena, grammar, rule))});
  }
  table_print(page->out, &table, 4);
}

void print_marker(const Page *page, const Study *study) {
  const char *finding = nullptr;
  if (study->marker_status == MARKER_FOUND)
    finding =
        arena_format(page->arena, "%s was n in every run", expr_text(page->arena, study->marker));
  else if (study->marker_status == MARKER_IMPOSSIBLE)
    finding = "none exists, as no sum of counts is n in every run";
  else if (study->marker_status == MARKER_NOT_FOUND)
    finding = "none among the sums of up to three lines or jumps";
  if (finding && study->cost_count)
    fprintf(page->out, "\n  size marker: %s\n", printable(page->arena, finding));
}

Table ranking_table(Arena *arena, const Comparison *comparison, const Ranking *ranking) {
  Table table = {.arena = arena, .alignments = "rlrrrr"};
  const char *base =
      printable(arena, comparison->baseline ? comparison->baseline : ranking->standings->subject);
  table_add_row(&table, (const char *[]){"", arena_format(arena, "n = %.0f", ranking->n),
                                         ranking->observed ? "observed mean" : "predicted mean",
                                         "95% interval", arena_format(arena, "ratio to %s", base),
                                         "95% interval"});
  for (const Standing *own = ranking->standings;
       own < ranking->standings + comparison->subject_count; own++)
    table_add_row(
        &table,
        (const char *[]){own->rank ? whole_figure(arena, own->rank) : "-",
                         printable(arena, own->subject), figure(arena, own->at.mean, MEAN_DIGITS),
                         interval(arena, own->at.low, own->at.high, MEAN_DIGITS),
                         figure(arena, own->ratio, SPREAD_DIGITS),
                         interval(arena, own->ratio_low, own->ratio_high, SPREAD_DIGITS)});
  return table;
}

const char *crossover_text(Arena *arena, const Crossover *c) {
  return arena_format(arena, "%s becomes cheaper than %s at n = %s (between %s and %s).",
                      c->cheaper_after, c->cheaper_before, figure(arena, ceil(c->n), SPREAD_DIGITS),
                      figure(arena, c->low, SPREAD_DIGITS), figure(arena, c->high, SPREAD_DIGITS));
}

void print_comparison(const Page *page, const Comparison *comparison) {
  Arena *arena = page->arena;
  fprintf(page->out, "\nranking by %s on %s\n", printable(arena, comparison->cost),
          printable(arena, comparison->input));
  for (size_t k = 0; k < comparison->ranking_count; k++) {
    Table table = ranking_table(arena, comparison, &comparison->rankings[k]);
    fputs(k ? "\n" : "", page->out);
    table_print(page->out, &table, 2);
  }
  fputs(comparison->ranking_count ? "\n" : "", page->out);
  for (const Crossover *c = comparison->crossovers;
       c < comparison->crossovers + comparison->crossover_count; c++)
    print_wrapped(page, 2, crossover_text(arena, c));
  if (comparison->crossover_count == 0)
    print_wrapped(page, 2, "The evidence shows no crossover.");
}

void print_judgements(const Page *page, const Results *results) {
  bool is_first = true;
  for (const Study *study = results->studies; study < results->studies + results->study_count;
       study++)
    for (size_t k = 0; k < study->judgement_count; k++, is_first = false) {
      Judgement judgement = study->judgements[k];
      const char *claim = arena_format(page->arena, "%s, for %s on %s", judgement.text,
                                       study->subject, study->input);
      fprintf(page->out, "%s  %-*s%s\n", is_first ? "\nexpectations\n" : "", LABEL_INDENT - 2,
              verdict_name(judgement.verdict), printable(page->arena, claim));
      print_wrapped(page, LABEL_INDENT, judgement.reason);
    }
}
