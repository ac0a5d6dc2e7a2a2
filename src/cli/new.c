/* mla new: a first spec for a program. */
#include "cli/command.h"

void command_new(Call *call) {
  char **flags = ARENA_NEW(call->arena, char *);
  call_add_options(call,
                   (GOptionEntry[]){{"flags", 0, 0, G_OPTION_ARG_FILENAME, flags,
                                     "Compile C or C++ with these, such as -Iinclude", "FLAGS"},
                                    {}});
  char **paths = call_parse_files(call, "program", SIZE_MAX);
  if (!paths)
    return;
  g_auto(GStrv) folders = module_folders();
  PlanOptions options = {.module_folders = (const char *const *)folders};
  const char *text =
      plan_draft(call->arena, (const char *const *)paths, *flags, &options, call->diagnostics);
  if (text)
    fputs(text, stdout);
}
