/* MIX programs against GNU MDK's mixvm, and against the same algorithms in C. */
#include "tests/bench/bench.h"

/* Heapsort's index 2n must fit two bytes. Many keys, so that mixvm's start counts for little. */
constexpr int MIXVM_KEYS = 2000;
constexpr int COMPARED_SIZE = 860;

static const struct {
  const char *name;
  int samples; /* for a second or two */
} programs[] = {{"insertion", 20000}, {"bubble", 3000}, {"heapsort", 40000}};

static double total_of(const Workspace *workspace, const char *model, const char *cost) {
  json_t *answer = workspace_json(
      workspace, arena_format(workspace->arena, "mla query %s --cost %s --json", model, cost));
  json_t *results = value_at(answer, "results");
  double total = 0;
  for (size_t r = 0; r < json_array_size(results); r++) {
    json_t *observed = value_at(json_array_get(results, r), "observed");
    for (size_t k = 0; k < json_array_size(observed); k++)
      total += number_at(json_array_get(observed, k), "mean") *
               number_at(json_array_get(observed, k), "runs");
  }
  return total;
}

/* Runs a program on seeded keys under mixvm, and adds its instructions to the total. */
static double mixvm_seconds(const Workspace *workspace, const char *name, int n,
                            double *instructions) {
  Arena *arena = workspace->arena;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) row = g_string_new(nullptr);
  g_autoptr(GString) source = g_string_new(nullptr);
  g_string_printf(source, "N EQU %d\nINPUT EQU 0\n ORIG 1\n", n);
  for (int k = 0; k < n; k++) {
    int key = g_rand_int_range(random, 0, 1000000);
    g_string_append_printf(source, " CON %d\n", key);
    g_string_append_printf(row, "%d ", key);
  }
  g_string_append_printf(source, "%s HLT\n END START\n",
                         workspace_read(workspace, arena_format(arena, "stdlib/%s.mixal", name)));
  workspace_write(workspace, "whole.mixal", source->str);
  workspace_write(workspace, "keys.txt", row->str);
  workspace_write(
      workspace, "one.mla",
      arena_format(arena, "import sorting\nanalyze %s { inputs = rows(\"keys.txt\") }", name));
  workspace_output(workspace, "mixasm whole.mixal && mla run one.mla --save one.model");
  *instructions += total_of(workspace, "one.model", "instructions");
  return bench_best(workspace, 3, "HOME=. mixvm -r whole.mix").cpu_seconds;
}

static double mixvm_rate(const Workspace *workspace) {
  double instructions = 0, seconds = 0, ignored = 0;
  for (size_t k = 0; k < G_N_ELEMENTS(programs); k++)
    seconds += mixvm_seconds(workspace, programs[k].name, MIXVM_KEYS, &instructions) -
               mixvm_seconds(workspace, programs[k].name, 2, &ignored);
  return instructions / seconds;
}

/* Bubble sort is most of the experiment, and each of its comparisons waits for the one before. */
static void time_bubble_sort(const Workspace *workspace) {
  workspace_write(workspace, "spec.mla",
                  "import sorting, distributions\n"
                  "analyze bubble { inputs = rp, gd, noa, nod, md; sizes = 10..860 by 10\n"
                  "  samples = 100; costs = comparisons; basis = n^2, n, 1 }");
  Outcome counted = bench_best(workspace, 1, "mla run spec.mla -j 1 --save bubble.model");
  double comparisons = total_of(workspace, "bubble.model", "comparisons");
  workspace_output(workspace, "$CLANG -O2 -march=native -mllvm -x86-cmov-converter=false "
                              "-o plain tests/bench/plain_sorts.c");
  const int runs = 3000;
  double each = bench_best(workspace, 3, "./plain branchless %d %d", COMPARED_SIZE, runs).seconds /
                (runs / 2.0 * (COMPARED_SIZE * (COMPARED_SIZE - 1)));
  bench_print("bubble sort's part of it",
              "%.1f billion comparisons in %.2f s; C without branches or counts takes %.2f ns "
              "each, or %.2f s",
              comparisons / 1e9, counted.seconds, each * 1e9, each * comparisons);
}

void bench_paper(const Workspace *workspace) {
  double baseline = mixvm_rate(workspace);
  bench_print("mixvm", "%.1f million instructions a second", baseline / 1e6);
  workspace_output(workspace, "mla run tests/bench/paper.mla --save paper.model");
  Outcome all = bench_best(workspace, 2, "mla run tests/bench/paper.mla");
  Outcome one = bench_best(workspace, 2, "mla run tests/bench/paper.mla -j 1");
  double instructions = total_of(workspace, "paper.model", "instructions");
  bench_print("the paper's experiment, one worker",
              "%.1f billion instructions in %.2f s: %.0f times mixvm", instructions / 1e9,
              one.seconds, instructions / one.seconds / baseline);
  bench_print("on all cores", "%.2f s: %.2f times as fast on %u cores; %.0f MB", all.seconds,
              one.seconds / all.seconds, g_get_num_processors(), all.megabytes);
  time_bubble_sort(workspace);
}

static void compare_with_c(const Workspace *workspace, const char *name, int byte, int n,
                           int samples) {
  Arena *arena = workspace->arena;
  workspace_write(workspace, "spec.mla",
                  arena_format(arena,
                               "program p = \"stdlib/%s.mixal\" { byte = %d }\n"
                               "analyze p { sizes = %d; samples = %d }",
                               name, byte, n, samples));
  Outcome plain = bench_best(workspace, 3, "./plain %s %d %d", name, n, samples);
  Outcome counted = bench_best(workspace, 3, "mla run spec.mla -j 1");
  bench_print(arena_format(arena, "%s, n = %d", name, n),
              "%.2f s, and %.2f s in plain C: %.2f times as long", counted.seconds, plain.seconds,
              counted.seconds / plain.seconds);
}

static void compare_with_blocks(const Workspace *workspace) {
  static const char *const subjects[] = {"bubble", "bubble_passes"};
  double seconds[G_N_ELEMENTS(subjects)];
  for (size_t k = 0; k < G_N_ELEMENTS(subjects); k++) {
    workspace_write(workspace, "spec.mla",
                    arena_format(workspace->arena,
                                 "import sorting\nanalyze %s { sizes = %d; samples = 2000 }",
                                 subjects[k], COMPARED_SIZE));
    seconds[k] = bench_best(workspace, 3, "mla run spec.mla -j 1").cpu_seconds;
  }
  bench_print("bubble's refined grammar", "%.2f s, and %.2f s for plain counts: %.2f times as long",
              seconds[1], seconds[0], seconds[1] / seconds[0]);
}

/* Finds the least factor of each number below 1000 by trial division, `rounds` times. */
static void compare_with_mixvm(const Workspace *workspace, const char *what, int rounds, int runs) {
  workspace_write(
      workspace, "trial.mixal",
      arena_format(workspace->arena,
                   " ORIG 100\nSTART ENT3 %d\n1H ENT1 999\n2H ENT2 1\n3H INC2 1\n ST2 0\n"
                   " ENTA 0\n ENTX 0,1\n DIV 0\n JXNZ 3B\n ST2 1000,1\n DEC1 1\n CMP1 =1=\n"
                   " JG 2B\n DEC3 1\n J3P 1B\n HLT\n END START\n",
                   rounds));
  Outcome ours = bench_best(workspace, runs, "mla mix trial.mixal");
  Outcome theirs = bench_best(workspace, runs, "mixasm trial.mixal && HOME=. mixvm -r trial.mix");
  bench_print(what, "%.3f s, and %.3f s with mixasm and mixvm: %.1f times as fast", ours.seconds,
              theirs.seconds, theirs.seconds / ours.seconds);
}

void bench_mix(const Workspace *workspace) {
  workspace_output(workspace, "$CLANG -O2 -o plain tests/bench/plain_sorts.c");
  for (size_t k = 0; k < G_N_ELEMENTS(programs); k++)
    compare_with_c(workspace, programs[k].name, 64, COMPARED_SIZE, programs[k].samples);
  compare_with_c(workspace, "heapsort", 4096, 1000000, 10);
  compare_with_blocks(workspace);
  compare_with_mixvm(workspace, "mla mix, 0.5 million instructions", 1, 10);
  compare_with_mixvm(workspace, "mla mix, 474 million instructions", 1000, 2);
}
