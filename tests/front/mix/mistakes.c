/* What the assembler says of bad programs, and the machine of bad runs. */
#include "tests/front/mix/harness.h"

typedef struct {
  const char *code;
  int line;
  const char *message;
} Mistake;

static void assert_reported(Trial *trial, const Mistake *mistake) {
  assert_contains(trial_messages(trial), arena_format(trial->arena, "p.mixal:%d:", mistake->line));
  assert_contains(trial_messages(trial), mistake->message);
}

static void test_assembler(void) {
  static const Mistake mistakes[] = {
      {"GO NOP\n LDAA 5\n", 2, "no operation 'LDAA'"},
      {" LDA TABLE,1\n STA TABLE,2\n STA TABEL,3\n", 3, "never read"},
      {"LOOP NOP\n JMP LOOOP\n HLT\n", 2, "did you mean"},
      {"GO NOP\n ENTA SIZE\n", 2, "SIZE is never defined"},
      {"GO NOP\nGO NOP\n", 2, "already defined on line 1"},
      {"GO NOP\n JMP 2B\n2H NOP\n", 2, "no 2H before this line"},
      {"2H NOP\n JMP 2H\n", 2, "write 2B"},
      {"GO ENTA 2 + 3\n", 1, "a blank ends the operand"},
      {"GO LDA 5(1:2\n", 1, "expected ')'"},
      {"GO LDA =5\n", 1, "expected '='"},
      {"GO ENTA 4096\n", 1, "a larger 'byte'"},
      {"GO NOP\n CON 1073741824\n", 2, "does not fit a word"},
      {"GO ENTA 1/0\n", 1, "division by zero"},
      {"A EQU B\nB EQU 1\n NOP\n", 1, "defined above them"},
      {" ORIG 9\nGO NOP\n ORIG 9\n NOP\n", 4, "already holds line 2"},
      {"GO NOP\n END 77\n", 2, "holds no instruction"},
      {"GO NOP\n ALF \"A?\"\n", 2, "no such character"},
  };
  for (size_t k = 0; k < G_N_ELEMENTS(mistakes); k++) {
    g_autoptr(Arena) arena = arena_new();
    Trial *trial = trial_new(arena, mistakes[k].code);
    g_assert_false(trial_build(trial));
    assert_reported(trial, &mistakes[k]);
  }
}

static void test_several_at_once(void) {
  g_autoptr(Arena) arena = arena_new();
  Trial *trial = trial_new(arena, "GO LDQ 1\n ENTA NOWHERE\n JMP 3F\n");
  g_assert_false(trial_build(trial));
  g_assert_cmpuint(trial->diagnostics->error_count, ==, 3);
}

static void test_faults(void) {
  static const Mistake faults[] = {
      {"1H INC1 1\n LDA 0,1\n JMP 1B\n", 2, "reads location 4000"},
      {"1H DEC1 1\n STA 50,1\n JMP 1B\n", 2, "writes location -1"},
      {"GO ENT1 3999\n MOVE 0(2)\n", 2, "writes location 4000"},
      {"1H NOP\n INC1 1\n JMP 1B\n", 2, "rI1 overflows"},
      {"GO NOP\n LD3 =5000=\n", 2, "rI3 overflows"},
      {"GO ENT1 4000\n ENTA 4000,1\n", 2, "address 8000 overflows"},
      {"GO NOP\n DIV =0=\n", 2, "the divisor is zero"},
      {"GO ENN1 1\n SLA 0,1\n", 2, "negative amount"},
      {"GO ENT1 7\n JMP 0,1\n", 2, "jumps to location 7"},
      {"GO ENTA 7\n STA 1F(3:3)\n1H LDA 0\n", 3, "no index register 7"},
      {"GO NOP\n FDIV =0=\n", 2, "the divisor is zero"},
      {"GO LDA =38(1:1),1(2:2)=\n FIX\n", 2, "FIX does not fit"},
      {"GO NOP\n OUT 0(21)\n", 2, "no unit 21"},
      {"GO NOP\n OUT 3977(18)\n", 2, "reads location 4000"},
      {"GO NOP\n IN 3901(0)\n", 2, "writes location 4000"},
      {"GO NOP\n IN 0(16)\n", 2, "nothing to read in an analysis"},
      {"GO NOP\n IN 0(18)\n", 2, "printer cannot read"},
      {"GO NOP\n OUT 0(16)\n", 2, "reader cannot write"},
      {"GO OUT 0(1)\n IN 0(1)\n", 2, "tape has no block 1"},
      {"GO OUT 0(1)\n IOC 1(1)\n", 2, "skips past the last block"},
      {"GO ENNX 1\n OUT 0(8)\n", 2, "rX names block -1"},
      {"GO NOP\n IOC 1(18)\n", 2, "unless the address is 0"},
      {"GO ENTA 56\n STA 9\n OUT 0(19)\n", 3, "byte 5 of location 9 is 56"},
      {"GO NOP\n JMP *\n", 2, "had not ended"},
      {"1H INCA 1\n INCX 1\n JMP 1B\n", 3, "had not ended"},
      {"1H INC1 1\n DEC1 1\n J1Z 1B\n", 3, "had not ended"},
      {"1H ENT1 0\n INC1 1\n J1P 1B\n", 3, "had not ended"},
      {"1H ENT1 9\n DEC1 1\n J1P *-1\n2H NOP\n JMP 2B\n JMP 1B\n", 5, "had not ended"},
  };
  for (size_t k = 0; k < G_N_ELEMENTS(faults); k++)
    for (uint64_t limit = 100000; limit <= 100000000; limit *= 1000) {
      g_autoptr(Arena) arena = arena_new();
      Trial *trial = trial_new(arena, faults[k].code);
      trial->step_limit = limit;
      g_assert_true(trial_build(trial));
      g_assert_false(trial_run(trial, 1, nullptr));
      g_assert_cmpint(trial->fault.status, ==, STATUS_FAULT);
      diagnose_fault(trial->diagnostics, &trial->fault);
      assert_reported(trial, &faults[k]);
    }
}

static void test_keys(void) {
  static const int64_t many[4000] = {};
  g_autoptr(Arena) arena = arena_new();
  Trial *trial = trial_new(arena, "GO LDA INPUT+1\n STA INPUT+2\n");
  trial_store(trial, "INPUT+1");
  trial->options.check_sorted = true;
  g_assert_true(trial_build(trial));
  g_assert_true(trial_run_keys(trial, (int64_t[]){4, 4, 5}, 3));
  g_assert_false(trial_run_keys(trial, (int64_t[]){4, 4, 3}, 3));
  assert_contains(trial->fault.message, "out of order");
  g_assert_false(trial_run_keys(trial, (int64_t[]){3, 4, 5}, 3));
  assert_contains(trial->fault.message, "not the ones that it was given");
  g_assert_false(trial_run_keys(trial, (int64_t[]){1 << 30}, 1));
  assert_contains(trial->fault.message, "ranks(...)");
  g_assert_false(
      trial_run(trial, 1, &(Keys){.type = KEYS_REAL, .length = 1, .reals = (double[]){0.5}}));
  assert_contains(trial->fault.message, "0.5 is not a whole number");
  g_assert_false(trial_run_keys(trial, many, G_N_ELEMENTS(many)));
  assert_contains(trial->fault.message, "a larger 'byte'");
  g_assert_true(trial->fault.too_large);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/front/mix/mistakes/assembler", test_assembler);
  g_test_add_func("/front/mix/mistakes/several-at-once", test_several_at_once);
  g_test_add_func("/front/mix/mistakes/faults", test_faults);
  g_test_add_func("/front/mix/mistakes/keys", test_keys);
  return g_test_run();
}
