/* Whole programs under `mla mix`, with their devices. */
#include "front/mix/alone.h"
#include "tests/front/mix/twins.h"
#include "tests/support/workspace.h"

#include <string.h>

#define MIX "mla mix tests/front/mix/programs/"

static void assert_prints(const Workspace *workspace, const char *command, const char *expected) {
  g_assert_cmpstr(workspace_output(workspace, command), ==, expected);
}

static void assert_fails(const Workspace *workspace, const char *command, int status,
                         const char *message) {
  Outcome outcome = workspace_shell(workspace, command);
  g_assert_cmpint(outcome.status, ==, status);
  assert_contains(outcome.err, message);
}

static void test_primes(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  int primes[500];
  for (int count = 0, candidate = 2; count < 500; candidate++) {
    int k = 0;
    while (k < count && candidate % primes[k] != 0)
      k++;
    if (k == count)
      primes[count++] = candidate;
  }
  g_autoptr(GString) page = g_string_new(nullptr);
  g_string_printf(page, "%-120s\n", "500 PRIMES");
  for (int row = 0; row < 50; row++) {
    for (int column = 0; column < 10; column++)
      g_string_append_printf(page, " %04d     ", primes[50 * column + row]);
    g_string_append_printf(page, "%20s\n", "");
  }
  assert_prints(workspace, MIX "primes.mixal --devices . && cat printer.dev", page->str);
  json_t *json = workspace_json(workspace, MIX "primes.mixal --json");
  g_assert_cmpstr(text_at(json, "output/18"), ==, page->str);
  g_assert_cmpstr(text_at(json, "memory/3899"), ==, "+3571");
  g_assert_cmpfloat(number_at(json, "lines/20"), ==, 499);
}

static void test_cards(void) {
  static const char *const decks[] = {"1954\n1981\n2024\n\n", "\ufeff1954\r\n1981\r\n2024\r\n\r\n",
                                      "1954\r1981\r2024\r0000"};
  static const char dates[] = "1954   18 APRIL\n1981   19 APRIL\n2024   31 MARCH\n";
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(decks); k++) {
    workspace_write(workspace, "cardrd.dev", decks[k]);
    assert_prints(workspace, MIX "easter.mixal < cardrd.dev", dates);
    assert_prints(workspace, MIX "easter.mixal --devices . && sed 's/ *$//' cardwr.dev", dates);
  }
  assert_fails(workspace, "echo 1954 | " MIX "easter.mixal", 3, "ends after 1 line");
  assert_fails(workspace, "echo 19?4 | " MIX "easter.mixal", 3, "has '?', which is no MIX");
  assert_fails(workspace, "printf '%081d' 0 | " MIX "easter.mixal", 0, "first 80 characters");
  assert_fails(workspace, "rm cardrd.dev; " MIX "easter.mixal --devices .", 2, "cannot read");
  assert_prints(workspace, "sed 's/ *$//' cardwr.dev", dates);
}

static void test_tapes(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *json = workspace_json(workspace, MIX "tapes.mixal --json");
  g_assert_cmpstr(text_at(json, "registers/A"), ==, "-15050");
  assert_prints(workspace, "find . -name '*.dev'", "");
  workspace_output(workspace, "echo kept | tee printer.dev > tape0.dev; "
                              "printf '%01600d' 0 > tape2.dev; " MIX "tapes.mixal --devices .");
  assert_prints(workspace, "cat printer.dev tape0.dev; tail -c 3 tape2.dev", "kept\nkept\n000");
  assert_prints(workspace, "od -An -tx1 -N8 tape2.dev", " 01 00 00 40 02 00 00 40\n");
  workspace_write(workspace, "read.mixal", " ENTX 2\n IN 100(9)\n LDA 104\n HLT\n");
  workspace_output(workspace, MIX "tapes.mixal --devices . --byte 4096");
  for (int byte = 64; byte <= 4096; byte *= 64) {
    json = workspace_json(
        workspace,
        arena_format(workspace->arena, "mla mix read.mixal --devices . --json --byte %d", byte));
    g_assert_cmpstr(text_at(json, "registers/A"), ==, "-5");
  }
}

/* The run is long enough to start again as compiled code, after it has read and printed. */
static void test_terminal(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  /* The sum is pi^2/6 - 1/n + 1/(2n^2) - ..., which is 1.6437853 for n = 870. */
  assert_prints(workspace,
                "echo 0870 | " MIX "basel.mixal --byte 4096 | uniq -c | awk '{print $1, $2}'",
                "1 N:\n870 0001643785\n");
}

static void test_both_engines(void) {
  static const char *const names[] = {"primes", "tapes"};
  for (size_t k = 0; k < G_N_ELEMENTS(names); k++) {
    g_autoptr(Arena) arena = arena_new();
    Trial *trial = trial_new(
        arena,
        trial_file(arena, arena_format(arena, "tests/front/mix/programs/%s.mixal", names[k])));
    Twins *twins = twins_new(trial, true);
    for (int run = 0; run < 2; run++)
      g_assert_true(twins_run(twins, 1, nullptr) && twins->ran_natively);
  }
}

static void test_choice_of_engine(void) {
  static const struct {
    int rounds;
    const char *ending;
    uint64_t time; /* of the ending */
    bool compiled;
  } runs[] = {{10, "", 0, false},
              {2000000, "", 0, true},
              {2000000, " ENTA 3\n STA *+2(4:4)\n ENT1 90\n MOVE 80\n", 11, false}};
  for (size_t k = 0; k < G_N_ELEMENTS(runs); k++) {
    g_autoptr(Arena) arena = arena_new();
    Trial *trial = trial_new(arena, arena_format(arena, " LDX =%d=\n DECX 1\n JXP *-1\n%s HLT\n",
                                                 runs[k].rounds, runs[k].ending));
    trial->options.alone = true;
    const MixOutcome *outcome = mix_run_alone(arena, &trial->options, (MixConnections){},
                                              trial->step_limit, trial->diagnostics);
    g_assert_true(outcome->ended && outcome->compiled == runs[k].compiled);
    g_assert_cmpuint(outcome->time, ==, 12 + 2 * (uint64_t)runs[k].rounds + runs[k].time);
  }
}

/* A routine is written to a tape, and then loaded and called just past the program. */
static void test_loaded_code(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "p.mixal",
                  "CODE STJ FREE+3\n INCA 7\n NOP\n JMP *\n"
                  "START OUT CODE(0)\n IOC 0(0)\n IN FREE(0)\n JMP FREE\n JMP FREE\n HLT\n"
                  "FREE ORIG *+100\n END START\n");
  json_t *json = workspace_json(workspace, "mla mix p.mixal --json");
  g_assert_cmpstr(text_at(json, "registers/A"), ==, "+14");
  g_assert_cmpfloat(number_at(json, "time"), ==, 25);
  workspace_output(workspace, "mla mix p.mixal --limit 14");
  assert_fails(workspace, "mla mix p.mixal --limit 11", 3, "after 11 instructions");
  assert_fails(workspace, "grep -v 'IN FREE' p.mixal > q.mixal; mla mix q.mixal", 3,
               "holds no line");
}

static void test_limit(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "p.mixal", " OUT 100(18)\n IOC 0(18)\n JMP *\n");
  assert_fails(workspace, "mla mix p.mixal", 3, "p.mixal:3:");
  assert_fails(workspace, "mla mix p.mixal --limit 50 --devices .", 3, "after 50 instructions");
  assert_prints(workspace, "tr -d ' ' < printer.dev", "\n\f");
  assert_fails(workspace, "mla mix p.mixal --devices nowhere", 2, "takes a folder");
}

static void test_analysis_is_silent(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "p.mixal",
                  " LDA INPUT+1\n ENT1 N\n1H OUT 0(18)\n OUT 0(19)\n OUT 0(3)\n JBUS *(3)\n"
                  " DEC1 1\n J1P 1B\n");
  json_t *json = workspace_json(workspace, "mla run p.mixal --json");
  g_assert_cmpstr(text_at(json, "results/0/mean/formula"), ==, "6*n + 3");
  assert_prints(workspace, "find . -name '*.dev'", "");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/front/mix/whole/primes", test_primes);
  g_test_add_func("/front/mix/whole/cards", test_cards);
  g_test_add_func("/front/mix/whole/tapes", test_tapes);
  g_test_add_func("/front/mix/whole/terminal", test_terminal);
  g_test_add_func("/front/mix/whole/both-engines", test_both_engines);
  g_test_add_func("/front/mix/whole/choice-of-engine", test_choice_of_engine);
  g_test_add_func("/front/mix/whole/loaded-code", test_loaded_code);
  g_test_add_func("/front/mix/whole/limit", test_limit);
  g_test_add_func("/front/mix/whole/analysis-is-silent", test_analysis_is_silent);
  return g_test_run();
}
