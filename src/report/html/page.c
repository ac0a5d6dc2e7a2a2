/* The page from top to bottom: the answers, then what compares them, then each study. */
#include "report/entropy.h"
#include "report/html/document.h"

constexpr int NAMED_SUBJECTS = 3;
constexpr int ANSWERED_SIZES = 2;

static const char *page_title(Arena *arena, const Results *results) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t k = 0; k < results->study_count; k++)
    if (!g_ptr_array_find_with_equal_func(names, results->studies[k].subject, g_str_equal, nullptr))
      g_ptr_array_add(names, (gpointer)results->studies[k].subject);
  GString *title = g_string_new(names->len ? "Average-case analysis of " : "Entropy of inputs");
  for (guint k = 0; k < MIN(names->len, NAMED_SUBJECTS); k++)
    g_string_append_printf(title, "%s%s",
                           k == 0                ? ""
                           : k + 1 == names->len ? " and "
                                                 : ", ",
                           (const char *)names->pdata[k]);
  if (names->len > NAMED_SUBJECTS)
    g_string_append_printf(title, " and %u more", names->len - NAMED_SUBJECTS);
  return arena_take_string(arena, title);
}

/* At the first sizes asked for; and where there is no formula, at the largest that was run. */
static void write_values(Document *document, const Estimate *estimate) {
  Arena *arena = document->arena;
  if (estimate->mean.status == FORMULA_UNRESOLVED && estimate->observed_count) {
    Observation last = estimate->observed[estimate->observed_count - 1];
    markup(document->out, "<dt>observed<dd>a mean of %s at n&nbsp;=&nbsp;%s",
           figure(arena, last.mean, MEAN_DIGITS), whole_figure(arena, (uint64_t)last.n));
  }
  for (size_t k = 0; k < MIN(estimate->predicted_count, ANSWERED_SIZES); k++) {
    Prediction at = estimate->predicted[k];
    if (!isfinite(at.mean))
      continue;
    markup(document->out, "<dt>predicted<dd>a mean of %s at n&nbsp;=&nbsp;%s",
           figure(arena, at.mean, MEAN_DIGITS), whole_figure(arena, (uint64_t)at.n));
    if (at.low < at.high)
      markup(document->out, " <span class=\"note\">(95%% interval: %s)</span>",
             interval(arena, at.low, at.high, MEAN_DIGITS));
  }
}

static void write_answer(Document *document, const Study *study, const CostResult *cost) {
  Arena *arena = document->arena;
  markup(document->out, "<div class=\"answer\"><h3>%s</h3><dl>",
         study_title(arena, cost->name, study));
  write_formula(document, "mean", &cost->estimate.mean);
  write_note(document, cost->quotient_note);
  Formula variance = cost->estimate.variance;
  if (g_strcmp0(variance.reason, cost->estimate.mean.reason) == 0 && variance.reason)
    variance.reason = "likewise";
  write_formula(document, "variance", &variance);
  write_values(document, &cost->estimate);
  g_string_append(document->out, "</dl>");
  write_note(document, uncosted_note(arena, cost));
  const char *total = study->given ? sized_total(cost->numeric->sized) : nullptr;
  if (total && !g_str_equal(total, "1"))
    write_note(document, "The grammar is inconsistent; these hold among its words of size n.");
  g_string_append(document->out, "</div>\n");
}

static void write_judgements(Document *document, const Study *study) {
  for (const Judgement *j = study->judgements; j < study->judgements + study->judgement_count;
       j++) {
    markup(document->out,
           "<div class=\"answer\"><span class=\"tag %s\">%s</span> "
           "expect <code>%s</code>, for %s",
           j->verdict == VERDICT_PASS ? "c2" : "c1", verdict_name(j->verdict), j->text,
           study_title(document->arena, nullptr, study));
    write_note(document, j->reason);
    g_string_append(document->out, "</div>\n");
  }
}

static void write_ranking(Document *document, const Comparison *comparison,
                          const Ranking *ranking) {
  Table table = ranking_table(document->arena, comparison, ranking);
  write_table(document, &table);
}

static void write_comparison(Document *document, const Comparison *comparison) {
  markup(document->out, "<h2>Ranking by %s on %s</h2>\n", comparison->cost, comparison->input);
  for (size_t k = 0; k < comparison->crossover_count; k++)
    markup(document->out, "<p>%s</p>\n",
           crossover_text(document->arena, &comparison->crossovers[k]));
  if (comparison->crossover_count == 0)
    g_string_append(document->out, "<p>The evidence shows no crossover.</p>\n");
  Fold gallery = gallery_open(document);
  plot_comparison(document, comparison);
  fold_close(document, gallery);
  for (size_t k = 0; k < comparison->ranking_count && !document_is_full(document); k++)
    write_ranking(document, comparison, &comparison->rankings[k]);
}

static void write_entropies(Document *document) {
  const Results *results = document->results;
  if (results->entropy_count == 0)
    return;
  EntropyTables tables = entropy_tables(document->arena, results);
  g_string_append(document->out, "<h2>Entropy, in nats</h2>\n");
  write_table(document, &tables.estimates);
  write_note(document, tables.note);
  Fold fold = fold_open(document, "Each cost's ratio to the entropy");
  write_table(document, &tables.ratios);
  fold_close(document, fold);
}

void write_page(Document *document) {
  const Results *results = document->results;
  const Study *studies = results->studies, *end = studies + results->study_count;
  const char *title = page_title(document->arena, results);
  markup(document->out,
         "<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" "
         "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
         "<title>%s</title>\n",
         title);
  g_string_append_printf(document->out, "<style>\n%s%s</style></head>\n", plot_style, page_style);
  markup(document->out, "<body><h1>%s</h1>\n", title);
  g_string_append(document->out, "<div class=\"answers\">\n");
  for (const Study *study = studies; study < end; study++)
    for (size_t k = 0; k < study->cost_count; k++)
      write_answer(document, study, &study->costs[k]);
  g_string_append(document->out, "</div>\n");
  for (const Study *study = studies; study < end; study++)
    write_judgements(document, study);
  for (size_t k = 0; k < results->comparison_count; k++)
    write_comparison(document, &results->comparisons[k]);
  write_entropies(document);
  g_string_append(document->out, studies < end ? "<h2>The evidence</h2>\n" : "");
  for (const Study *study = studies; study < end && !document_is_full(document); study++) {
    markup(document->out, "<details class=\"study\"%s><summary>%s</summary>\n",
           results->study_count == 1 ? " open" : "", study_title(document->arena, nullptr, study));
    write_study(document, study);
    g_string_append(document->out, "</details>\n");
  }
  if (document_is_full(document))
    write_note(document, "The page has reached its limit of 3 MB, so further evidence is left "
                         "out. 'mla query' makes a page for one --subject, --input or --cost.");
  markup(document->out,
         "<footer>An <b>exact</b> formula is derived and holds at every size; an <b>asymptotic</b> "
         "one holds but for its error term. A <b>conjectured</b> one equals the exact value at "
         "every size tried. A <b>fitted</b> one is estimated from samples. Made by mla %s with "
         "seed %s.</footer>\n</body></html>\n",
         PACKAGE_VERSION, whole_figure(document->arena, results->seed));
}
