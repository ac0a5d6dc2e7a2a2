/* Programs that change themselves or roam through memory, with counts worked out from the text. */
#include "tests/front/mix/twins.h"

typedef struct {
  const char *name, *code, *selector;
  int64_t per_key, constant;
  bool native; /* compiled code can run it */
} Case;

static const Case cases[] = {
    {"subroutine",
     "START ENT1 N\n1H JMP SUB\n JMP SUB\n DEC1 1\n J1P 1B\n JMP SUB\n HLT\n"
     "SUB STJ 9F\n INCA 1\n9H JMP *\n",
     "line(9)", 2, 1, true},
    {"nested-subroutines",
     "INNER STJ 9F\n9H JMP *\nOUTER STJ 9F\n JMP INNER\n JMP INNER\n9H JMP *\n"
     "START ENT1 N\n1H JMP OUTER\n DEC1 1\n J1P 1B\n JMP INNER\n",
     "time", 14, 5, true},
    {"coroutines",
     "TOB STJ AX\nBX JMP B1\nTOA STJ BX\nAX JMP *\nB1 JMP TOA\n INCA 1\n JMP B1\n"
     "START ENT1 N\n1H JMP TOB\n DEC1 1\n J1P 1B\n",
     "line(6)", 1, -1, true},
    {"second-exit",
     "SUB STJ *+1\n ENT2 *\n J1P 1,2\n JMP 0,2\n"
     "START ENT1 N\n1H JMP SUB\n HLT\n DEC1 1\n JMP 1B\n",
     "line(8)", 1, 0, true},
    {"patched-bound", "START ENT1 N\n ST1 2F(1:2)\n1H INC2 1\n2H ENTX -*,2\n JXN 1B\n", "line(3)",
     1, 0, true},
    {"patched-store",
     "START ENT1 N\n1H ENTA 1000,1\n STA *+1(0:2)\n ST1 *\n DEC1 1\n J1P 1B\n"
     " LD2 1000+N\n2H DEC2 1\n J2P 2B\n",
     "line(8)", 1, 0, true},
    {"patched-operation",
     "START ENT1 N\n1H ADD =1=\n LDX NEW\n STX 1B\n DEC1 1\n J1P 1B\n HLT\nNEW MUL =1=\n",
     "op(\"MUL\")", 1, -1, false},
    {"patched-move", "START ENTA N\n STA 1F(4:4)\n ENT1 1000\n1H MOVE 2000\n", "time", 2, 5, false},
    {"move-of-n-words", "START ENT1 1000\n MOVE 2000(N)\n", "time", 2, 2, false},
    /* Each cell is found empty, so the last run's stores were cleared. */
    {"scattered-stores",
     "START ENT1 N\n ENT2 100\n1H LDA 0,2\n JANZ 2F\n ST1 0,2\n2H INC2 90\n DEC1 1\n J1P 1B\n",
     "line(5)", 1, 0, true},
};

static void test_case(const void *data) {
  static const int64_t sizes[] = {16, 2, 40, 40, 5};
  const Case *example = data;
  g_autoptr(Arena) arena = arena_new();
  Trial *trial = trial_new(arena, example->code);
  g_assert_true(trial_build(trial));
  Twins *twins = twins_new(trial, false);
  for (size_t k = 0; k < G_N_ELEMENTS(sizes); k++) {
    g_assert_true(trial_run(trial, sizes[k], nullptr));
    g_assert_cmpint(trial_count(trial, example->selector), ==,
                    example->per_key * sizes[k] + example->constant);
    g_assert_true(twins_run(twins, sizes[k], nullptr));
    g_assert_true(twins->ran_natively || !example->native);
  }
}

static void test_library_runs_natively(void) {
  static const char *const files[] = {"stdlib/insertion.mixal", "stdlib/bubble.mixal",
                                      "stdlib/heapsort.mixal"};
  int64_t keys[1000];
  for (int64_t k = 0; k < 1000; k++)
    keys[k] = k * k * k % 1009 - 500;
  for (size_t k = 0; k < 2 * G_N_ELEMENTS(files); k++) {
    g_autoptr(Arena) arena = arena_new();
    Trial *trial = trial_new(arena, trial_file(arena, files[k / 2]));
    trial->options.byte = k % 2 ? 4096 : 64;
    trial_store(trial, "INPUT+1");
    Twins *twins = twins_new(trial, false);
    for (int64_t n = 1000; n >= 2; n /= 3) {
      g_assert_true(twins_run(twins, n, &(Keys){.length = (size_t)n, .integers = keys}));
      g_assert_true(twins->ran_natively);
    }
  }
}

/* A run of exactly the limit ends well, on both sides of where the interpreter decides. */
static void test_limit(void) {
  g_autoptr(Arena) arena = arena_new();
  Trial *trial = trial_new(arena, "START ENTA N\n1H DECA 1\n NOP\n JAP 1B\n");
  trial->options.byte = 4096;
  Twins *twins = twins_new(trial, false);
  for (int64_t n = 6; n <= 6000000; n *= 1000) {
    trial->step_limit = (uint64_t)(3 * n + 1);
    g_assert_true(twins_run(twins, n, nullptr) && twins->ran_natively);
    trial->step_limit--;
    g_assert_false(twins_run(twins, n, nullptr));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    g_autofree char *path = g_strconcat("/front/mix/counting/", cases[k].name, nullptr);
    g_test_add_data_func(path, &cases[k], test_case);
  }
  g_test_add_func("/front/mix/library-runs-natively", test_library_runs_natively);
  g_test_add_func("/front/mix/limit", test_limit);
  return g_test_run();
}
