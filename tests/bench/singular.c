/* Singularity analysis as a whole process, beside the same derivation in SymPy. */
#include "tests/bench/bench.h"

static Outcome time_grammar(const Workspace *workspace, const char *name, const char *options) {
  workspace_write(
      workspace, "spec.mla",
      arena_format(workspace->arena,
                   "import \"tests/answer/series/grammars.mla\"\nanalyze %s { at = 10, 100 }",
                   name));
  return bench_best(workspace, 5, "mla run spec.mla %s", options);
}

void bench_singular(const Workspace *workspace) {
  Outcome sympy = bench_best(workspace, 3, "/usr/bin/python3 tests/bench/trie.py");
  g_assert_cmpstr(sympy.out, ==, "10*n/7 - 10/7\n30*n/49 - 30/49\n");
  bench_print("the trie's mean and variance in SymPy", "%.3f s", sympy.seconds);
  Outcome own = time_grammar(workspace, "trie", "");
  bench_print("in mla", "%.3f s, %.0f times faster", own.seconds, sympy.seconds / own.seconds);
  own = time_grammar(workspace, "trie", "--show derivation");
  bench_print("with the singular expansions", "%.3f s, %.0f times faster", own.seconds,
              sympy.seconds / own.seconds);
  bench_print("RNA structures, three equations", "%.3f s",
              time_grammar(workspace, "rna", "").seconds);
}
