/* `mla run` and `mla compile`. */
#include "analyze/analyze.h"
#include "cli/command.h"
#include "model/file.h"
#include "report/report.h"

#include <unistd.h>

enum { WORKER_LIMIT = 512 };

typedef struct {
  char *save, *seed, *workers;
} RunOptions;

static RunOptions *run_options_add(Call *call) {
  RunOptions *options = ARENA_NEW(call->arena, RunOptions);
  call_add_options(call, (GOptionEntry[]){
                             {"save", 0, 0, G_OPTION_ARG_FILENAME, &options->save,
                              "Save the counts, for 'mla query'", "MODEL"},
                             {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options->seed,
                              "Seed the random inputs (default: 1)", "S"},
                             {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &options->workers,
                              "Train in this many processes (default: one a core)", "WORKERS"},
                             {0},
                         });
  return options;
}

static TrainOptions train_options_of(const Call *call, const RunOptions *options) {
  uint64_t seed = 1, workers = MIN(g_get_num_processors(), WORKER_LIMIT);
  call_number(call, "--seed", options->seed, 0, INT64_MAX, &seed);
  call_number(call, "-j", options->workers, 1, WORKER_LIMIT, &workers);
  return (TrainOptions){seed, workers, isatty(STDERR_FILENO) ? stderr : NULL};
}

void command_run(Call *call) {
  const SpecOptions *spec = spec_options_add(call);
  OutputOptions *output = output_options_add(call);
  const RunOptions *options = run_options_add(call);
  const char *path = call_parse(call, "spec");
  if (!path)
    return;
  output_options_check(call, output);
  TrainOptions train = train_options_of(call, options);
  if (options->save)
    model_check_target(options->save, call->diagnostics);
  Plan *plan = spec_load(call, spec, path);
  if (plan && plan->model.analysis_count + plan->entropy_count == 0)
    diagnose_error(call->diagnostics, NO_SPAN,
                   "'%s' has no 'analyze' statement, so there is nothing to run", path);
  if (!plan || call->diagnostics->error_count ||
      !analyze_train(call->arena, plan, &train, call->diagnostics))
    return;
  /* If it cannot be saved, the results are still worth having. */
  if (options->save)
    model_save(&plan->model, options->save, call->diagnostics);
  output_results(call, output, &plan->model);
}

void command_compile(Call *call) {
  static const char *const stages[] = {
      [STAGE_PLAN] = "plan", [STAGE_GRAMMAR] = "grammar", [STAGE_EQUATIONS] = "equations",
      [STAGE_LLVM] = "llvm", [STAGE_DOT] = "dot",         NULL};
  const SpecOptions *spec = spec_options_add(call);
  char **emit = ARENA_NEW(call->arena, char *);
  call_add_options(call, (GOptionEntry[]){
                             {"emit", 0, 0, G_OPTION_ARG_FILENAME, emit,
                              "Show a stage: plan, grammar, equations, llvm or dot", "STAGE"},
                             {0},
                         });
  const char *path = call_parse(call, "spec");
  if (!path)
    return;
  int stage = *emit ? call_choose(call, "--emit", *emit, stages) : STAGE_PLAN;
  const Plan *plan = spec_load(call, spec, path);
  if (plan && plan->model.analysis_count + plan->entropy_count == 0)
    diagnose_warning(call->diagnostics, NO_SPAN,
                     "'%s' has no 'analyze' statement, so only its declarations were checked",
                     path);
  if (plan)
    report_stage(stdout, plan, (Stage)stage, call->diagnostics);
}
