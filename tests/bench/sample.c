/* Whole calls of `mla sample`: one word of an exact size, and words of any size beside the time
 * that Bison's parser takes to read them. */
#include "tests/bench/bench.h"

#include <math.h>

static double word_seconds(const Workspace *workspace, const char *name, int size) {
  return bench_best(workspace, 3,
                    "mla sample tests/answer/sample/grammars.mla --subject %s --size %d >/dev/null",
                    name, size + g_str_equal(name, "cherries")) /* whose sizes are odd */
      .seconds;
}

static void bench_any_size(const Workspace *workspace) {
  workspace_write(workspace, "spec.mla",
                  "import tries\n"
                  "analyze trie { inputs = each(uniform(0, 1)); sizes = 1000; samples = 1000 }");
  const char *command = "mla sample tries.model --size any --count 12000";
  workspace_succeeds(workspace, "mla run spec.mla --save tries.model");
  workspace_succeeds(workspace, arena_format(workspace->arena, "%s >tries.txt", command));
  double megabytes =
      1e-6 * g_ascii_strtod(workspace_output(workspace, "wc -c <tries.txt"), nullptr);
  double bison = number_at(bench_bison_tries(workspace), "0");
  double own = bench_best(workspace, 3, "%s >/dev/null", command).cpu_seconds;
  bench_print("trie words of any size", "%.1f MB/s; Bison reads %.1f MB/s: %.1f times as fast",
              megabytes / own, megabytes / bison, bison / own);
}

void bench_sample(const Workspace *workspace) {
  static const char *const names[] = {"trie",         "peaks",       "cherries", "coupled",
                                      "unary_binary", "triple_pole", "forest",   "nested",
                                      "ternary",      "rna"};
  for (size_t k = 0; k < G_N_ELEMENTS(names); k++) {
    double small = word_seconds(workspace, names[k], 10000);
    double large = word_seconds(workspace, names[k], 100000);
    double huge = word_seconds(workspace, names[k], 1000000);
    bench_print(arena_format(workspace->arena, "%s, size 10^4, 10^5, 10^6", names[k]),
                "%.3f s, %.3f s, %.2f s: at last like n^%.2f", small, large, huge,
                log10(huge / large));
  }
  bench_any_size(workspace);
}
