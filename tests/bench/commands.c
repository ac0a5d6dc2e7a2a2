/* Each command from start to end, on small and large work. */
#include "tests/bench/bench.h"

static void time_command(const Workspace *workspace, const char *what, const char *command) {
  Outcome outcome = bench_best(workspace, 3, "%s", command);
  bench_print(what, "%.3f s, %.0f MB", outcome.seconds, outcome.megabytes);
}

static void time_spec(const Workspace *workspace, const char *what, const char *spec) {
  workspace_write(workspace, "spec.mla", spec);
  time_command(workspace, what, "mla run spec.mla");
}

void bench_commands(const Workspace *workspace) {
  time_command(workspace, "the README's example", "mla run examples/insertion.mla --save m");
  time_command(workspace, "a query of its model", "mla query m --cost comparisons");
  time_command(workspace, "its report, with --html", "mla query m --html report.html");
  time_command(workspace, "compiling it", "mla compile examples/insertion.mla");
  time_command(workspace, "the CSV example", "mla run examples/requests.mla");
  time_command(workspace, "heapsort, with no settings", "mla run stdlib/heapsort.mixal");
  time_spec(workspace, "a thousand runs at n = 5",
            "import sorting; analyze insertion { sizes = 5; samples = 1000 }");
  time_spec(workspace, "ten million runs at n = 5",
            "import sorting; analyze insertion { sizes = 5; samples = 10^7 }");
  time_spec(workspace, "four runs of heapsort at n = 10^6",
            "program p = \"stdlib/heapsort.mixal\" { byte = 4096 }\n"
            "analyze p { sizes = 10^6; samples = 4 }");
}
