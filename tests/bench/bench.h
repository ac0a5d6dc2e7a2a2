/* Benchmarks time whole commands, each beside its baseline in the same run. */
#ifndef MLA_TESTS_BENCH_BENCH_H
#define MLA_TESTS_BENCH_BENCH_H

#include "tests/support/workspace.h"

/* The fastest of several runs, since noise only ever adds time. */
Outcome bench_best(const Workspace *workspace, int runs, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* One line of the report: what was measured, and the figures. */
void bench_print(const char *what, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* What tests/bench/trie.y prints for the file tries.txt, in the fastest of three runs. */
json_t *bench_bison_tries(const Workspace *workspace);

void bench_paper(const Workspace *workspace);
void bench_mix(const Workspace *workspace);
void bench_c(const Workspace *workspace);
void bench_words(const Workspace *workspace);
void bench_singular(const Workspace *workspace);
void bench_sorter(const Workspace *workspace);
void bench_sample(const Workspace *workspace);
void bench_files(const Workspace *workspace);
void bench_long(const Workspace *workspace);
void bench_commands(const Workspace *workspace);

#endif
