/* mla new: a first spec for a program. */
#include "cli/command.h"

void command_new(Call *call) {
  const char *path = call_parse(call, "program");
  if (!path)
    return;
  g_auto(GStrv) folders = module_folders();
  PlanOptions options = {.module_folders = (const char *const *)folders};
  const char *text = plan_draft(call->arena, path, &options, call->diagnostics);
  if (text)
    fputs(text, stdout);
}
