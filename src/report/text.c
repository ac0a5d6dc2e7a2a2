/* The report for a terminal: each formula first, then the evidence, then what was asked for. */
#include "report/entropy.h"
#include "report/outline.h"
#include "report/report.h"

constexpr int SHORT_TABLE_ROWS = 5;

static const char *formula_with_status(Arena *arena, const Formula *formula) {
  const char *status = formula_standing(formula);
  if (formula->status == FORMULA_UNRESOLVED)
    return status;
  return arena_format(arena, "%s   (%s%s)", formula_with_error(arena, formula), status,
                      formula->misfits ? ", but it MISFITS" : "");
}

static void print_formula(const Page *page, const char *label, const Formula *formula) {
  fprintf(page->out, "  %-*s%s\n", LABEL_INDENT - 2, label,
          formula_with_status(page->arena, formula));
  if (formula->reason)
    print_wrapped(page, LABEL_INDENT, formula->reason);
  print_constants(page, formula);
}

/* A short table has the first and last sizes, and some evenly between them. */
static bool is_shown(const Page *page, size_t index, size_t count) {
  if (page->details & DETAIL_OBSERVED || count <= 2 * SHORT_TABLE_ROWS)
    return true;
  for (size_t row = 0; row < SHORT_TABLE_ROWS; row++)
    if (index == (row * (count - 1) + (SHORT_TABLE_ROWS - 1) / 2) / (SHORT_TABLE_ROWS - 1))
      return true;
  return false;
}

Table observed_table(const Page *page, const Estimate *estimate) {
  Arena *arena = page->arena;
  Table table = {.arena = arena, .alignments = "rrrrrr"};
  table_add_row(&table, (const char *[]){"n", "runs", "observed mean", "formula",
                                         "observed variance", "formula"});
  for (size_t k = 0; k < estimate->observed_count; k++) {
    Observation observed = estimate->observed[k];
    if (is_shown(page, k, estimate->observed_count))
      table_add_row(&table,
                    (const char *[]){whole_figure(arena, (uint64_t)observed.n),
                                     whole_figure(arena, observed.runs),
                                     figure(arena, observed.mean, MEAN_DIGITS),
                                     figure(arena, estimate->fitted[k].mean, MEAN_DIGITS),
                                     figure(arena, observed.variance, SPREAD_DIGITS),
                                     figure(arena, estimate->fitted[k].variance, SPREAD_DIGITS)});
  }
  return table;
}

Table predicted_table(Arena *arena, const Estimate *estimate) {
  Table table = {.arena = arena, .alignments = "rrrr"};
  table_add_row(&table, (const char *[]){"n", "predicted mean", "95% interval", "variance"});
  for (size_t k = 0; k < estimate->predicted_count; k++) {
    Prediction at = estimate->predicted[k];
    table_add_row(&table, (const char *[]){whole_figure(arena, (uint64_t)at.n),
                                           figure(arena, at.mean, MEAN_DIGITS),
                                           interval(arena, at.low, at.high, MEAN_DIGITS),
                                           figure(arena, at.variance, SPREAD_DIGITS)});
  }
  return table;
}

static void print_figures(const Page *page, Table table) {
  fputc('\n', page->out);
  table_print(page->out, &table, 4);
}

static void print_step(const Page *page, const char *label, const char *text) {
  if (!text)
    return;
  fprintf(page->out, "    %s\n", label);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line && (**line || line[1]); line++)
    fprintf(page->out, "      %s\n", printable(page->arena, *line));
}

static void print_derivation(const Page *page, const Derivation *derivation) {
  fprintf(page->out, "\n  derivation, with y marking the cost%s%s\n",
          derivation->marker ? " and z the size, " : "",
          derivation->marker ? printable(page->arena, expr_text(page->arena, derivation->marker))
                             : "");
  const char *given = derivation->conditioned ? "at size n" : "over all sizes";
  print_step(page, "equations", derivation->equations);
  print_step(page, "generating function", derivation->generating_function);
  print_step(page, arena_format(page->arena, "the grammar's mean %s", given), derivation->mean);
  print_step(page,
             arena_format(page->arena, "the grammar's variance %s (not the program's)", given),
             derivation->variance);
  if (derivation->reason)
    print_wrapped(page, 4, derivation->reason);
}

static void print_trained_grammar(const Page *page, const Numeric *numeric) {
  const SizedValue *value = numeric->values;
  fprintf(page->out,
          "\n  the grammar's own, with the probabilities trained at n = %" G_GINT64_FORMAT "\n",
          value->n);
  print_formula(page, "mean", &numeric->mean);
  print_formula(page, "variance", &numeric->variance);
  if (!value->note)
    fprintf(page->out, "  At that size its mean is %s and its variance %s.\n",
            figure(page->arena, value->mean, MEAN_DIGITS),
            figure(page->arena, value->variance, SPREAD_DIGITS));
}

static void print_heading(const Page *page, const char *topic, const Study *study) {
  fprintf(page->out, "%s\n", printable(page->arena, study_title(page->arena, topic, study)));
}

static void print_cost(const Page *page, const Study *study, const CostResult *cost) {
  print_heading(page, cost->name, study);
  print_formula(page, "mean", &cost->estimate.mean);
  if (cost->quotient_note)
    print_wrapped(page, LABEL_INDENT, cost->quotient_note);
  print_formula(page, "variance", &cost->estimate.variance);
  print_floor(page, study, cost);
  if (*cost->uncosted)
    print_wrapped(page, 2, uncosted_note(page->arena, cost));
  if (cost->estimate.observed_count)
    print_figures(page, observed_table(page, &cost->estimate));
  if (study->given)
    print_values(page, cost->numeric);
  else if (cost->estimate.predicted_count)
    print_figures(page, predicted_table(page->arena, &cost->estimate));
  if (cost->derivation)
    print_derivation(page, cost->derivation);
  if (cost->numeric)
    print_step(page, "singular expansions at y = 1", cost->numeric->expansions);
  if (cost->numeric && cost->numeric->is_trained)
    print_trained_grammar(page, cost->numeric);
  if (study->given && page->details & DETAIL_SERIES)
    print_series(page, cost->numeric);
  if (cost->sensitivities)
    print_sensitivities(page, study, cost->sensitivities);
}

static void print_trained_probability(const Page *page, const Probability *rows, size_t count) {
  Arena *arena = page->arena;
  Table table = {.arena = arena, .alignments = "rrrrr"};
  table_add_row(&table, (const char *[]){"n", "estimate", "95% interval", "99% interval",
                                         "the paper's 95%*"});
  for (size_t k = 0; k < count; k++) {
    Probability p = rows[k];
    if (is_shown(page, k, count))
      table_add_row(
          &table, (const char *[]){whole_figure(arena, (uint64_t)p.n),
                                   figure(arena, p.estimate, MEAN_DIGITS),
                                   interval(arena, p.low95, p.high95, MEAN_DIGITS),
                                   interval(arena, p.low99, p.high99, MEAN_DIGITS),
                                   interval(arena, p.fisher_low95, p.fisher_high95, MEAN_DIGITS)});
  }
  table_print(page->out, &table, 4);
}

static void print_probabilities(const Page *page, const Study *study) {
  fputc('\n', page->out);
  print_heading(page, "probabilities", study);
  for (size_t k = 0; k < study->probability_count; k++) {
    const ProbabilityResult *result = &study->probabilities[k];
    fprintf(page->out, "  %s, for %s\n", result->name, printable(page->arena, result->rule));
    if (result->trained)
      print_trained_probability(page, result->trained, study->training->cell_count);
    else
      fprintf(page->out, "    %s\n", result->assumed ? result->assumed : "never reached");
  }
  if (study->probability_count == 0)
    fputs("  there is no branch\n", page->out);
  else if (!study->assumed && !study->given)
    print_wrapped(page, 2,
                  "* For comparison only. The paper's Fisher-information interval takes the "
                  "branches within a run as independent, so it can be far too narrow or too wide.");
}

static const char *frequency_text(Arena *arena, const Study *study, const Formula *frequency) {
  const char *caveat = frequency_caveat(arena, study, frequency);
  if (!frequency_is_shown(frequency))
    return caveat;
  const char *text = formula_text(arena, frequency);
  return caveat ? arena_format(arena, "%s   (%s)", text, caveat) : text;
}

static void print_listing(const Page *page, const Study *study) {
  Arena *arena = page->arena;
  fputc('\n', page->out);
  print_heading(page, "mean count of each line", study);
  Table table = {.arena = arena, .alignments = "rll"};
  for (size_t k = 0; k < study->line_count; k++) {
    const LineResult *line = &study->lines[k];
    const Formula *frequency = line->frequency;
    if (line->number == 1)
      table_add_row(&table, (const char *[]){"", printable(arena, line->file), ""});
    const char *text = frequency ? frequency_text(arena, study, frequency) : "";
    table_add_row(&table, (const char *[]){whole_figure(arena, line->number),
                                           printable(arena, line->text), text});
  }
  table_print(page->out, &table, 2);
}

void report_text(FILE *out, const Results *results) {
  for (size_t s = 0; s < results->study_count; s++) {
    g_autoptr(Arena) scratch = arena_new();
    Page page = {out, scratch, results->details};
    const Study *study = &results->studies[s];
    for (size_t k = 0; k < study->cost_count; k++) {
      if (s || k)
        fputc('\n', out);
      print_cost(&page, study, &study->costs[k]);
    }
    print_outlines(&page, study);
    print_marker(&page, study);
    print_skips(&page, study);
    if (results->details & DETAIL_PROBABILITIES && !study->outlines.count)
      print_probabilities(&page, study);
    if (results->details & DETAIL_LISTING && !study->given)
      print_listing(&page, study);
  }
  g_autoptr(Arena) scratch = arena_new();
  Page page = {out, scratch, results->details};
  for (size_t k = 0; k < results->comparison_count; k++)
    print_comparison(&page, &results->comparisons[k]);
  print_entropies(&page, results);
  print_judgements(&page, results);
}
