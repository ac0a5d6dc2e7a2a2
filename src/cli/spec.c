/* From a path on the command line to a checked plan. */
#include "answer/schedule.h"
#include "cli/command.h"
#include "model/file.h"
#include "train/analysis.h"

SpecOptions *spec_options_add(Call *call) {
  SpecOptions *options = ARENA_NEW(call->arena, SpecOptions);
  call_add_options(call,
                   (GOptionEntry[]){
                       {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->overrides,
                        "Override a constant that the spec declares with 'let'", "NAME=VALUE"},
                       {},
                   });
  return options;
}

/* A build folder links to its sources' library, so that mla runs before it is installed. */
GStrv module_folders(void) {
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
  const char *path = g_getenv("MLA_PATH");
  g_auto(GStrv) given = g_strsplit(path ? path : "", G_SEARCHPATH_SEPARATOR_S, -1);
  for (char **folder = given; *folder; folder++)
    if (**folder)
      g_strv_builder_add(folders, *folder);
  g_autofree char *program = g_file_read_link("/proc/self/exe", nullptr);
  if (program) {
    g_autofree char *beside = g_canonicalize_filename("../modules", program);
    g_strv_builder_add(folders, beside);
  }
  g_strv_builder_add(folders, MLA_STDLIB);
  return g_strv_builder_end(folders);
}

Plan *spec_load(const Call *call, const SpecOptions *options, const char *path) {
  Diagnostics *diagnostics = call->diagnostics;
  if (model_is_file(path)) {
    diagnose_error(diagnostics, NO_SPAN, "'%s' is a saved model; 'mla query' reads it", path);
    return nullptr;
  }
  const Source *spec = plan_spec_for_program(call->arena, path);
  if (!spec)
    spec = diagnose_read(diagnostics, call->arena, path, NO_SPAN);
  if (!spec)
    return nullptr;
  g_auto(GStrv) folders = module_folders();
  PlanOptions plan_options = {(const char *const *)folders, (const char *const *)options->overrides,
                              options->budget};
  Plan *plan = plan_build(call->arena, spec, &plan_options, diagnostics);
  train_check(plan, &answer_scheduler, diagnostics);
  return diagnostics->error_count ? nullptr : plan;
}
