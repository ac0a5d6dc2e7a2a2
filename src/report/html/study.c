/* The evidence for one subject on one input, and the way from its program to its formulas. */
#include "grammar/print.h"
#include "grammar/reduce.h"
#include "report/html/document.h"
#include "report/html/mathml.h"

constexpr int EQUATION_LIMIT = 60;
constexpr int LINE_LIMIT = 2000;
constexpr int LINE_LETTERS = 200;
constexpr int PROBABILITY_PLOTS = 24;

static void write_observed(Document *document, const Estimate *estimate) {
  Table table =
      observed_table(&(Page){.arena = document->arena, .details = DETAIL_OBSERVED}, estimate);
  size_t columns = strlen(table.alignments), kept = columns;
  for (size_t k = columns; k < table.count; k++)
    if (is_picked(k / columns - 1, estimate->observed_count))
      table.cells[kept++] = table.cells[k];
  table.count = kept;
  write_table(document, &table);
}

static void write_figures(Document *document, const Study *study, const CostResult *cost) {
  Fold fold = fold_open(document, arena_format(document->arena, "Figures for %s", cost->name));
  write_observed(document, &cost->estimate);
  Table predicted = predicted_table(document->arena, &cost->estimate);
  if (!study->given)
    write_table(document, &predicted);
  Quote quote;
  quote_open(document, &quote);
  print_floor(&quote.page, study, cost);
  if (study->given)
    print_values(&quote.page, cost->numeric);
  if (study->given && quote.page.details & DETAIL_SERIES)
    print_series(&quote.page, cost->numeric);
  if (cost->sensitivities)
    print_sensitivities(&quote.page, study, cost->sensitivities);
  quote_close(document, &quote);
  fold_close(document, fold);
}

static void write_lines(Document *document, const char *text) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (size_t k = 0; lines[k] && *lines[k]; k++) {
    if (k == EQUATION_LIMIT) {
      write_note(document, "The rest is left out; '--show derivation' prints it.");
      return;
    }
    g_string_append(document->out, "<div class=\"formula\">");
    mathml_write(document->out, lines[k]);
    g_string_append(document->out, "</div>\n");
  }
}

static void write_step(Document *document, int *step, const char *title, const char *note) {
  markup(document->out, "<h3>%d. %s</h3>\n", ++*step, title);
  write_note(document, note);
}

static void write_algebra(Document *document, int *step, const Derivation *derivation) {
  Arena *arena = document->arena;
  if (derivation->equations) {
    write_step(document, step, "From the grammar to equations",
               derivation->marker ? arena_format(arena, "y marks the cost, and z the size, %s.",
                                                 expr_text(arena, derivation->marker))
                                  : "y marks the cost.");
    write_lines(document, derivation->equations);
  }
  if (derivation->generating_function) {
    write_step(document, step, "Their solution, the generating function", nullptr);
    write_lines(document, derivation->generating_function);
  }
  if (derivation->mean) {
    write_step(document, step,
               derivation->conditioned ? "The grammar's mean at size n"
                                       : "The grammar's mean over all sizes",
               nullptr);
    write_lines(document, derivation->mean);
  }
  if (derivation->variance) {
    write_step(document, step, "The grammar's variance",
               "It takes all choices as independent, so it is not a program's own.");
    write_lines(document, derivation->variance);
  }
  write_note(document, derivation->reason);
}

static void write_moments(Document *document, const Formula *mean, const Formula *variance) {
  g_string_append(document->out, "<dl>");
  write_formula(document, "mean", mean);
  write_formula(document, "variance", variance);
  g_string_append(document->out, "</dl>\n");
}

static void write_derivation(Document *document, const Study *study, const CostResult *cost) {
  Arena *arena = document->arena;
  const Kirchhoff *kirchhoff = study->kirchhoff;
  bool is_encoding = grammar_is_encoding(kirchhoff->grammar);
  Fold fold = fold_open(document, arena_format(arena, "Derivation of %s", cost->name));
  int step = 0;
  write_step(document, &step, is_encoding ? "The grammar" : "From the program to a grammar",
             is_encoding ? nullptr
                         : "A run is a word of this grammar, and each branch has a probability. "
                           "Rules without a choice are written out where they are used.");
  Quote quote;
  quote_open(document, &quote);
  grammar_print(quote.page.out, grammar_reduce(arena, kirchhoff));
  quote_close(document, &quote);
  if (cost->derivation)
    write_algebra(document, &step, cost->derivation);
  const Numeric *numeric = cost->numeric;
  if (numeric && numeric->expansions) {
    write_step(document, &step, "Singular expansions at y = 1", nullptr);
    quote_open(document, &quote);
    fputs(numeric->expansions, quote.page.out);
    quote_close(document, &quote);
  }
  if (numeric && numeric->is_trained) {
    write_step(document, &step, "The grammar's own asymptotics",
               arena_format(arena, "With the probabilities trained at n = %s.",
                            whole_figure(arena, (uint64_t)numeric->values->n)));
    write_moments(document, &numeric->mean, &numeric->variance);
  }
  write_step(document, &step, "The formula",
             study->training->cell_count
                 ? "The probabilities may change with n, so this comes from the counts at all the "
                   "trained sizes."
                 : nullptr);
  write_moments(document, &cost->estimate.mean, &cost->estimate.variance);
  fold_close(document, fold);
}

/* Whether every run that came to the branch went the same way. */
static bool is_certain(const Probability *trained, size_t count) {
  bool is_never = true, is_always = true;
  for (size_t k = 0; k < count; k++) {
    is_never &= !(trained[k].estimate > 0);
    is_always &= !(trained[k].estimate < 1);
  }
  return is_never || is_always;
}

static void write_probabilities(Document *document, const Study *study) {
  Fold fold = fold_open(document, "Probabilities"), gallery = gallery_open(document);
  g_autoptr(GString) certain = g_string_new(nullptr);
  size_t first = document->drawing_count, k = 0, count = study->probability_count;
  for (; k < count && document->drawing_count - first < PROBABILITY_PLOTS; k++) {
    const ProbabilityResult *result = &study->probabilities[k];
    if (result->trained && is_certain(result->trained, study->training->cell_count))
      g_string_append_printf(certain, "%s%s", certain->len ? ", " : "", result->name);
    else if (result->trained)
      plot_probability(document, study, result);
  }
  fold_close(document, gallery);
  if (certain->len)
    write_note(document, arena_format(document->arena, "Always 0, always 1 or never reached: %s.",
                                      certain->str));
  for (const ProbabilityResult *p = study->probabilities; p < study->probabilities + k; p++)
    if (p->assumed) {
      g_string_append(document->out, "<div class=\"formula\">");
      mathml_write(document->out, arena_format(document->arena, "%s = %s", p->name, p->assumed));
      markup(document->out, " <span class=\"note\">for <code>%s</code></span></div>\n", p->rule);
    }
  if (k < count || count == FIGURES_PROBABILITY_LIMIT)
    write_note(document, "These are the first; '--show probabilities' prints them all.");
  fold_close(document, fold);
}

static void write_line(Document *document, const Study *study, const LineResult *line) {
  Arena *arena = document->arena;
  const Formula *frequency = line->frequency;
  if (line->number == 1)
    markup(document->out, "<tr><th class=\"r\">line<th>mean count<th>%s\n", line->file);
  markup(document->out, "<tr><td class=\"r note\">%zu<td>", line->number);
  if (frequency && frequency_is_shown(frequency))
    mathml_write(document->out, formula_text(arena, frequency));
  const char *caveat = frequency ? frequency_caveat(arena, study, frequency) : nullptr;
  if (caveat)
    markup(document->out, " <span class=\"tag c1\">%s</span>", caveat);
  markup(document->out, "<td><code>%s</code>\n",
         shortened(arena, printable(arena, line->text), LINE_LETTERS));
}

static void write_listing(Document *document, const Study *study) {
  size_t shown = MIN(study->line_count, LINE_LIMIT);
  if (shown == 0)
    return;
  Fold fold = fold_open(document, "The program, with the mean count of each line");
  if (study->training->cell_count)
    write_note(document, "Like the answers, these formulas rest on the trained sizes.");
  g_string_append(document->out, "<div class=\"scroll\"><table class=\"listing\">\n");
  for (size_t k = 0; k < shown; k++)
    write_line(document, study, &study->lines[k]);
  g_string_append(document->out, "</table></div>\n");
  if (shown < study->line_count || study->has_more_lines)
    write_note(document, "The rest is left out; '--show listing' prints it.");
  fold_close(document, fold);
}

void write_study(Document *document, const Study *study) {
  Fold gallery = gallery_open(document);
  for (size_t k = 0; k < study->cost_count; k++)
    plot_cost(document, study, &study->costs[k]);
  plot_outlines(document, study);
  plot_specimen(document, study);
  draw_parse_tree(document, study);
  fold_close(document, gallery);
  Quote quote;
  quote_open(document, &quote);
  print_skips(&quote.page, study);
  quote_close(document, &quote);
  for (size_t k = 0; k < study->cost_count && !document_is_full(document); k++)
    write_figures(document, study, &study->costs[k]);
  write_probabilities(document, study);
  write_listing(document, study);
  for (size_t k = 0; k < study->cost_count && !document_is_full(document); k++)
    write_derivation(document, study, &study->costs[k]);
}
