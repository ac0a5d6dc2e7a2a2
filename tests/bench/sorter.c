/* The self-improving sorter's library against other sorts, and the entropy statement. */
#include "tests/bench/bench.h"

void bench_sorter(const Workspace *workspace) {
  workspace_output(workspace, "$CLANG -O2 -c stdlib/selfsort.c stdlib/selfsort_trees.c && "
                              "$CLANG -O2 -Istdlib -o sorters tests/bench/sorters.cc selfsort.o "
                              "selfsort_trees.o -lstdc++ -lm");
  fputs(workspace_output(workspace, "./sorters"), stdout);
  workspace_write(workspace, "spec.mla",
                  "import self_improving\nentropy flat, chi2, gauss { sizes = 200, 400, 600 }");
  Outcome outcome = bench_best(workspace, 2, "mla run spec.mla");
  bench_print("the paper's nine entropies", "%.2f s, %.0f MB", outcome.seconds, outcome.megabytes);
}
