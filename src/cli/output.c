/* From a model to a report on standard output. */
#include "cli/command.h"
#include "report/csv.h"
#include "report/report.h"

/* In the order of Detail's bits. */
static const char *const detail_names[] = {"derivation",  "probabilities", "listing", "observed",
                                           "sensitivity", "series",        nullptr};

OutputOptions *output_options_add(Call *call) {
  OutputOptions *options = ARENA_NEW(call->arena, OutputOptions);
  call_add_options(
      call,
      (GOptionEntry[]){
          {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Print the results as JSON", nullptr},
          {"latex", 0, 0, G_OPTION_ARG_NONE, &options->latex, "Print the results as LaTeX",
           nullptr},
          {"csv", 0, 0, G_OPTION_ARG_NONE, &options->csv, "Print a table as CSV", nullptr},
          {"table", 0, 0, G_OPTION_ARG_FILENAME, &options->table_name,
           "Choose that table: values (default), formulas, terms, rankings, crossovers, "
           "expectations, probabilities, listing, sensitivity, profiles or entropy",
           "NAME"},
          {"show", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->show,
           "Add any of: derivation, probabilities, listing, observed, sensitivity, series",
           "PART,..."},
          {"at", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->at,
           "Predict at these sizes, in place of the spec's", "N,..."},
          {"html", 0, 0, G_OPTION_ARG_FILENAME, &options->html.page,
           "Also write a report with plots, as one page", "FILE"},
          {"svg", 0, 0, G_OPTION_ARG_FILENAME, &options->html.plot_folder,
           "Also write each of its plots into this folder", "DIR"},
          {},
      });
  return options;
}

static void check_format(const Call *call, OutputOptions *options) {
  if (options->table_name) {
    int table = call_choose(call, "--table", options->table_name, report_table_names(call->arena));
    options->table = (size_t)MAX(table, 0);
    options->details |= report_table_details(options->table);
    options->csv = TRUE;
  }
  if (options->json + options->latex + options->csv > 1)
    diagnose_error(call->diagnostics, NO_SPAN,
                   "only one of --json, --latex and --csv can be printed; add --save to 'mla run', "
                   "and 'mla query' gives the others without training again");
}

static void print_results(const Call *call, const OutputOptions *options, const Results *results) {
  if (!options->csv)
    (options->json ? report_json : options->latex ? report_latex : report_text)(stdout, results);
  else if (report_csv(stdout, results, options->table) == 0)
    diagnose_warning(call->diagnostics, NO_SPAN,
                     "these results have no rows for the table '%s'; --table chooses another",
                     report_table_names(call->arena)[options->table]);
}

void output_options_check(const Call *call, OutputOptions *options) {
  check_format(call, options);
  g_autofree char *shown = options->show ? g_strjoinv(",", options->show) : g_strdup("");
  g_auto(GStrv) names = g_strsplit(shown, ",", -1);
  for (char **name = names; *name; name++) {
    int bit = call_choose(call, "--show", g_strstrip(*name), detail_names);
    options->details |= bit < 0 ? 0 : 1U << bit;
  }
  if (options->json)
    options->details |= DETAIL_DERIVATION;
  if (options->html.page || options->html.plot_folder)
    options->details |= DETAIL_PAGE;
  html_check_targets(&options->html, call->diagnostics);
  g_autofree char *at = options->at ? g_strjoinv(",", options->at) : nullptr;
  if (at)
    options->sizes =
        plan_parse_sizes(call->arena, source_new(call->arena, "--at", at), call->diagnostics);
}

void output_results(const Call *call, const OutputOptions *options, Model *model) {
  for (size_t k = 0; options->at && k < model->analysis_count; k++)
    model->analyses[k].at = options->sizes;
  const Results *results = results_compute(call->arena, model, options->details, call->diagnostics);
  if (!results)
    return;
  /* The page goes first, as a reader such as `head` may end the process. */
  if (options->details & DETAIL_PAGE)
    html_save(&options->html, results, call->diagnostics);
  print_results(call, options, results);
  if (!results_meet_expectations(results) && call->diagnostics->status == STATUS_DONE)
    call->diagnostics->status = STATUS_EXPECTATION;
}
