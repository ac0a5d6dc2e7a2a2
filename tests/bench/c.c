/* C and C++ programs against plain code and other ways of counting. */
#include "tests/bench/bench.h"

#include <math.h>

constexpr int FEWEST_SAMPLES = 2;
constexpr int CALLGRIND_SHARE = 40;

typedef struct {
  const char *name, *ending;
  int n, samples; /* for a few tenths of a second */
} Program;

static const Program programs[] = {
    {"quicksort", "c", 10000, 500},     {"merge_sort", "c", 10000, 500},
    {"binary_search", "c", 10000, 600}, {"hash_table", "c", 10000, 1500},
    {"search_tree", "c", 10000, 300},   {"matrix_product", "c", 200, 300},
    {"interpreter", "c", 2000, 160},    {"queens", "c", 11, 1000},
    {"word_count", "c", 10000, 600},    {"edit_distance", "c", 500, 700},
    {"std_sort", "cc", 10000, 500},     {"std_map", "cc", 10000, 300},
};

enum { MLA, PROFILE, GCOV, CALLGRIND, WAYS };

static void build_driver(const Workspace *workspace, const char *name, const char *compiler) {
  bench_best(workspace, 1,
             "%s -O2 -rdynamic -o %s driver.o tests/bench/programs.c tests/bench/programs.cc "
             "-lstdc++",
             compiler, name);
}

static double mla_seconds(const Workspace *workspace, const Program *program, int samples) {
  workspace_write(workspace, "spec.mla",
                  arena_format(workspace->arena,
                               "program p = \"tests/bench/programs.%s\" { run = %s(keys, n) }\n"
                               "analyze p { sizes = %d; samples = %d }",
                               program->ending, program->name, program->n, samples));
  return bench_best(workspace, 2, "mla run spec.mla -j 1").cpu_seconds;
}

static double driver_seconds(const Workspace *workspace, const char *driver, int runs,
                             const Program *program, int samples) {
  return bench_best(workspace, runs, "%s %s %d %d", driver, program->name, program->n, samples)
      .cpu_seconds;
}

static void print_ratios(const char *what, const double ratios[WAYS]) {
  bench_print(what, "%5.2f %9.2f %6.2f %9.0f", ratios[MLA], ratios[PROFILE], ratios[GCOV],
              ratios[CALLGRIND]);
}

static void compare_runs(const Workspace *workspace) {
  const char *callgrind = "valgrind -q --tool=callgrind --callgrind-out-file=/dev/null ./plain";
  workspace_output(workspace, "$CLANG -O2 -c -o driver.o tests/bench/plain_driver.c");
  build_driver(workspace, "plain", "$CLANG");
  build_driver(workspace, "profile", "$CLANG -fprofile-generate");
  build_driver(workspace, "gcov", "gcc --coverage");
  double callgrind_start = driver_seconds(workspace, callgrind, 2, programs, 0);
  double means[WAYS] = {1, 1, 1, 1};
  size_t count = G_N_ELEMENTS(programs);
  bench_print("times as long as clang -O2, start-up apart", "  mla  -fprofile   gcov callgrind");
  for (const Program *program = programs; program < programs + count; program++) {
    int samples = program->samples, share = samples / CALLGRIND_SHARE;
    double plain = driver_seconds(workspace, "./plain", 2, program, samples);
    double ratios[WAYS] = {
        [MLA] = mla_seconds(workspace, program, FEWEST_SAMPLES + samples) -
                mla_seconds(workspace, program, FEWEST_SAMPLES),
        [PROFILE] = driver_seconds(workspace, "./profile", 2, program, samples),
        [GCOV] = driver_seconds(workspace, "./gcov", 1, program, samples),
        [CALLGRIND] = (driver_seconds(workspace, callgrind, 1, program, share) - callgrind_start) *
                      samples / share};
    for (size_t way = 0; way < WAYS; way++) {
      ratios[way] /= plain;
      means[way] *= pow(ratios[way], 1 / (double)count);
    }
    print_ratios(arena_format(workspace->arena, "%s, n = %d", program->name, program->n), ratios);
  }
  print_ratios("geometric mean", means);
}

static void compare_tiny_runs(const Workspace *workspace) {
  const Program tiny = {"quicksort", "c", 5, 10000000};
  double nanoseconds = 1e9 / tiny.samples;
  bench_print("ten million runs of quicksort at n = 5", "%.0f ns each; %.0f ns plain, %.0f ns gcov",
              mla_seconds(workspace, &tiny, tiny.samples) * nanoseconds,
              driver_seconds(workspace, "./plain", 2, &tiny, tiny.samples) * nanoseconds,
              driver_seconds(workspace, "./gcov", 2, &tiny, tiny.samples) * nanoseconds);
}

void bench_c(const Workspace *workspace) {
  compare_runs(workspace);
  compare_tiny_runs(workspace);
}
