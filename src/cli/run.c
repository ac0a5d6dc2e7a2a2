/* `mla run` and `mla compile`. */
#include "answer/schedule.h"
#include "cli/command.h"
#include "model/file.h"
#include "report/report.h"
#include "train/analysis.h"
#include "train/fingerprint.h"

#include <string.h>
#include <unistd.h>

constexpr int WORKER_LIMIT = 512;

typedef struct {
  char *save, *seed, *workers;
} RunOptions;

static RunOptions *run_options_add(Call *call, SpecOptions *spec) {
  RunOptions *options = ARENA_NEW(call->arena, RunOptions);
  call_add_options(call,
                   (GOptionEntry[]){
                       {"save", 0, 0, G_OPTION_ARG_FILENAME, &options->save,
                        "Save the counts, for 'mla query'", "MODEL"},
                       {"budget", 0, 0, G_OPTION_ARG_FILENAME, &spec->budget,
                        "Choose sizes and samples for this many times the usual work", "FACTOR"},
                       {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options->seed,
                        "Seed the random inputs (default: 1)", "S"},
                       {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &options->workers,
                        "Train in this many processes (default: one a core)", "WORKERS"},
                       {},
                   });
  return options;
}

/* The launcher has already chosen how many ranks share a machine. */
static TrainOptions train_options_of(const Call *call, const RunOptions *options,
                                     const Cluster *cluster) {
  uint64_t seed = 1, workers = cluster ? 1 : MIN(g_get_num_processors(), WORKER_LIMIT);
  call_number(call, "--seed", options->seed, 0, INT64_MAX, &seed);
  call_number(call, "-j", options->workers, 1, WORKER_LIMIT, &workers);
  return (TrainOptions){seed, workers,
                        call->diagnostics->stream && isatty(STDERR_FILENO) ? stderr : nullptr,
                        cluster, nullptr};
}

typedef struct {
  Arena *arena;
  Plan *plan; /* null after a mistake */
  TrainOptions train;
  const char *fingerprint; /* once it has been needed */
} Job;

static const char *fingerprint_of(void *data) {
  Job *job = data;
  if (!job->fingerprint)
    job->fingerprint = plan_fingerprint(job->arena, job->plan, job->train.seed);
  return job->fingerprint;
}

static Job *prepare_job(Call *call, const Cluster *cluster, const OutputOptions **output,
                        const char **save) {
  SpecOptions *spec = spec_options_add(call);
  OutputOptions *shown = output_options_add(call);
  const RunOptions *options = run_options_add(call, spec);
  const char *path = call_parse(call, "spec");
  if (!path)
    return nullptr;
  *output = shown;
  *save = call->diagnostics->stream ? options->save : nullptr;
  output_options_check(call, shown);
  Job *job = ARENA_NEW(call->arena, Job);
  *job = (Job){.arena = call->arena, .train = train_options_of(call, options, cluster)};
  if (*save)
    model_check_target(*save, call->diagnostics);
  job->plan = spec_load(call, spec, path);
  if (job->plan && job->plan->model.analysis_count + job->plan->entropy_count == 0)
    diagnose_error(call->diagnostics, NO_SPAN,
                   "'%s' has no 'analyze' statement, so there is nothing to run", path);
  if (*save && job->plan && !call->diagnostics->error_count)
    job->train.checkpoint =
        checkpoint_open(call->arena, *save, fingerprint_of, job, call->diagnostics);
  if (job->train.checkpoint)
    signals_mention_progress(checkpoint_path(job->train.checkpoint));
  return call->diagnostics->error_count ? nullptr : job;
}

static bool ranks_agree(const Call *call, const Cluster *cluster, Job *job) {
  const char *own = job ? fingerprint_of(job) : "";
  size_t length = strlen(own) + 1;
  g_autoptr(GByteArray) all =
      g_byte_array_append(g_byte_array_new(), (const guint8 *)own, (guint)length);
  bool agree = cluster_gather(cluster, all) && all->len == length * cluster->size;
  for (size_t rank = 0; agree && rank < cluster->size; rank++)
    agree = memcmp(all->data + rank * length, own, length) == 0;
  if (job && !agree)
    diagnose_error(
        call->diagnostics, NO_SPAN,
        "not all ranks have the same mla, spec, programs and data; they need a shared folder");
  return agree;
}

/* Of several ranks, only the first speaks, saves and gives an exit status. */
void command_run(Call *call) {
  const Cluster *cluster = cluster_join(call->arena, call->diagnostics);
  if (call->diagnostics->error_count)
    return;
  if (cluster && cluster->rank)
    call->diagnostics = diagnostics_new(call->arena, nullptr);
  const OutputOptions *output = nullptr;
  const char *save = nullptr;
  Job *job = prepare_job(call, cluster, &output, &save);
  if ((cluster && !ranks_agree(call, cluster, job)) || !job)
    return;
  bool trained =
      train_plan(call->arena, job->plan, &answer_scheduler, &job->train, call->diagnostics);
  /* If it cannot be saved, the results are still worth having. */
  if (save)
    checkpoint_close(job->train.checkpoint,
                     trained && model_save(&job->plan->model, save, call->diagnostics));
  if (trained && call->diagnostics->stream)
    output_results(call, output, &job->plan->model);
}

void command_compile(Call *call) {
  static const char *const stages[] = {
      [STAGE_PLAN] = "plan", [STAGE_GRAMMAR] = "grammar", [STAGE_EQUATIONS] = "equations",
      [STAGE_LLVM] = "llvm", [STAGE_DOT] = "dot",         nullptr};
  const SpecOptions *spec = spec_options_add(call);
  char **emit = ARENA_NEW(call->arena, char *);
  call_add_options(call, (GOptionEntry[]){
                             {"emit", 0, 0, G_OPTION_ARG_FILENAME, emit,
                              "Show a stage: plan, grammar, equations, llvm or dot", "STAGE"},
                             {},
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
