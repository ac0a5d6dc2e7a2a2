/* From a model to a report on standard output. */
#include "cli/command.h"
#include "report/report.h"

/* In the order of Detail's bits. */
static const char *const detail_names[] = {"derivation",  "probabilities", "listing", "observed",
                                           "sensitivity", "series",        NULL};

OutputOptions *output_options_add(Call *call) {
  OutputOptions *options = ARENA_NEW(call->arena, OutputOptions);
  call_add_options(
      call,
      (GOptionEntry[]){
          {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Print the results as JSON", NULL},
          {"show", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->show,
           "Add any of: derivation, probabilities, listing, observed, sensitivity, series",
           "PART,..."},
          {"at", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->at,
           "Predict at these sizes, in place of the spec's", "N,..."},
          {0},
      });
  return options;
}

void output_options_check(const Call *call, OutputOptions *options) {
  g_autofree char *shown = options->show ? g_strjoinv(",", options->show) : g_strdup("");
  g_auto(GStrv) names = g_strsplit(shown, ",", -1);
  for (char **name = names; *name; name++) {
    int bit = call_choose(call, "--show", g_strstrip(*name), detail_names);
    options->details |= bit < 0 ? 0 : 1U << bit;
  }
  if (options->json)
    options->details |= DETAIL_DERIVATION;
  g_autofree char *at = options->at ? g_strjoinv(",", options->at) : NULL;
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
  (options->json ? report_json : report_text)(stdout, results);
  if (!results_meet_expectations(results) && call->diagnostics->status == STATUS_DONE)
    call->diagnostics->status = STATUS_EXPECTATION;
}
