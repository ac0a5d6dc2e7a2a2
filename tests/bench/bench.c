/* Runs every section, or those named as arguments. */
#include "tests/bench/bench.h"

static const struct {
  const char *name;
  void (*run)(const Workspace *workspace);
} sections[] = {{"paper", bench_paper},      {"mix", bench_mix},           {"c", bench_c},
                {"words", bench_words},      {"singular", bench_singular}, {"sorter", bench_sorter},
                {"sample", bench_sample},    {"files", bench_files},       {"long", bench_long},
                {"commands", bench_commands}};

Outcome bench_best(const Workspace *workspace, int runs, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *command = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  Outcome best = workspace_succeeds(workspace, command);
  while (--runs > 0) {
    Outcome next = workspace_succeeds(workspace, command);
    best = next.seconds < best.seconds ? next : best;
  }
  return best;
}

void bench_print(const char *what, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *figures = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  printf("  %-44s %s\n", what, figures);
  fflush(stdout);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(sections); k++) {
    if (count > 1 && !g_strv_contains((const char *const *)arguments + 1, sections[k].name))
      continue;
    printf("%s\n", sections[k].name);
    g_autoptr(Workspace) workspace = workspace_new();
    sections[k].run(workspace);
  }
  return 0;
}
