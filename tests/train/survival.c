/* Training that is interrupted, or spread over MPI ranks, gives what one process gives. */
#include "base/diagnostics.h"
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <signal.h>

/* At n = 9 a run waits while the file `hold` exists, and logs each of its starts. */
static const char waiting_program[] =
    "#include <stdio.h>\n#include <stdlib.h>\n"
    "int run(int *keys, int n) {\n"
    "  FILE *log = fopen(\"log\", \"a\");\n  fprintf(log, \"%d\\n\", n);\n  fclose(log);\n"
    "  if (n == 9)\n    system(\"while [ -e hold ]; do sleep 0.05; done\");\n"
    "  int rises = 0;\n  for (int k = 1; k < n; k++)\n    if (keys[k] > keys[k - 1])\n      "
    "rises++;\n"
    "  return rises;\n}\n";

static Workspace *workspace_with_waiting_program(void) {
  Workspace *workspace = workspace_new();
  workspace_write(workspace, "p.c", waiting_program);
  workspace_write(workspace, "spec.mla",
                  "program p = \"p.c\"\nanalyze p { sizes = 5..9; samples = 20; costs = "
                  "line(12)\nexpect max(line(12)) <= n }");
  return workspace;
}

/* Starts training, and runs `blow` once there is a checkpoint. */
static Outcome interrupt(const Workspace *workspace, const char *blow) {
  return workspace_shell(
      workspace,
      arena_format(workspace->arena,
                   "touch hold; env --default-signal=INT mla run spec.mla --save m -j 2 &\n"
                   "until [ -e m.partial ]; do sleep 0.05; done\n"
                   "%s; wait $!; status=$?; rm hold log; exit $status",
                   blow));
}

static void test_interruption(void) {
  g_autoptr(Workspace) workspace = workspace_with_waiting_program();
  const char *expected = workspace_output(workspace, "mla run spec.mla --save whole");
  Outcome stopped = interrupt(workspace, "kill -INT $!");
  g_assert_cmpint(stopped.status, ==, 128 + SIGINT);
  g_assert_cmpstr(stopped.err, ==, "mla: interrupted; the same command goes on from 'm.partial'\n");
  workspace_output(workspace, "test ! -e m && cp m.partial kept");
  Outcome resumed = workspace_succeeds(workspace, "mla run spec.mla --save m -j 3");
  assert_contains(resumed.err, "going on from 'm.partial'");
  g_assert_cmpstr(resumed.out, ==, expected);
  g_assert_cmpstr(workspace_output(workspace, "cmp m whole && test ! -e m.partial && sort -u log"),
                  ==, "9\n");

  static const char *const changes[] = {"sed -i 's/k = 1/k = 2/' p.c", "echo >> spec.mla",
                                        "echo >> m.partial"};
  for (size_t k = 0; k < G_N_ELEMENTS(changes); k++) {
    Outcome afresh = workspace_succeeds(
        workspace,
        arena_format(workspace->arena,
                     "rm log; cp kept m.partial; cp p.c p.old; cp spec.mla spec.old; %s\n"
                     "mla run spec.mla --save m >/dev/null && sort -u log | head -n 1; mv p.old "
                     "p.c; mv spec.old spec.mla",
                     changes[k]));
    assert_contains(afresh.err, "starts afresh");
    g_assert_cmpstr(afresh.out, ==, "5\n");
  }
  assert_contains(
      workspace_shell(workspace, "cp kept m.partial; mla run spec.mla --save m --seed 2").err,
      "starts afresh");
  Outcome refused =
      workspace_shell(workspace, "echo mine > m.partial; mla run spec.mla --save m; cat m.partial");
  assert_contains(refused.err, "left alone");
  g_assert_cmpstr(refused.out, ==, "mine\n");
}

static void test_killed_worker(void) {
  g_autoptr(Workspace) workspace = workspace_with_waiting_program();
  const char *expected = workspace_output(workspace, "mla run spec.mla");
  Outcome killed =
      interrupt(workspace, "kill -9 $(grep -l \"^PPid:.$!$\" /proc/*/status | cut -d/ -f3)");
  g_assert_cmpint(killed.status, ==, STATUS_FAULT);
  assert_contains(killed.err, "a worker was killed");
  assert_contains(killed.err, "the same command goes on");
  g_assert_cmpstr(workspace_output(workspace, "mla run spec.mla --save m"), ==, expected);
}

static void test_full_disk(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla", "import sorting; analyze insertion { sizes = 4..12 }");
  workspace_write(workspace, "tape.mixal",
                  " ORIG 999\nSTART OUT 0(0)\n OUT 0(0)\n OUT 0(0)\n HLT\n");
  static const char *const commands[] = {"run spec.mla --save out/model",
                                         "run spec.mla --html out/page", "run spec.mla --svg out",
                                         "mix tape.mixal --devices out"};
  workspace_output(workspace, "mkdir out");
  for (size_t k = 0; k < G_N_ELEMENTS(commands); k++) {
    const char *command = arena_format(workspace->arena, "mla %s >/dev/null", commands[k]);
    workspace_output(workspace, command);
    const char *before = workspace_output(workspace, "cksum out/*");
    Outcome full =
        workspace_shell(workspace, arena_format(workspace->arena, "ulimit -f 1; %s", command));
    g_assert_cmpint(full.status, ==, STATUS_MISTAKE);
    assert_contains(full.err, "File too large");
    g_assert_cmpstr(workspace_output(workspace, "cksum out/*"), ==, before);
  }
}

#define MPIRUN "mpirun --allow-run-as-root --oversubscribe -n 3 "

static void test_ranks(void) {
  g_autoptr(Workspace) workspace = workspace_with_waiting_program();
  if (workspace_shell(workspace, "command -v mpirun && test -x \"$(command -v mla)-mpi\"").status !=
      0) {
    g_test_skip("MPI is not installed");
    return;
  }
  workspace_write(workspace, "all.mla",
                  "import sorting, tries\nprogram h = \"stdlib/heapsort.mixal\"\nanalyze h\n"
                  "analyze insertion { sizes = 2..40; samples = 300; expect max(time) <= 9*n^2 }\n"
                  "analyze trie { inputs = each(uniform(0, 1)); sizes = 9, 20; samples = 50 "
                  "}\nentropy permutation { sizes = 9 }");
  g_assert_cmpstr(workspace_output(workspace, MPIRUN "mla run all.mla --save ranks"), ==,
                  workspace_output(workspace, "mla run all.mla --save alone"));
  /* No run is made twice. */
  g_assert_cmpstr(workspace_output(workspace, "cmp ranks alone && " MPIRUN
                                              "mla run spec.mla >/dev/null && wc -l < log"),
                  ==, "100\n");

  workspace_write(workspace, "p.mixal", " LDA INPUT+1\n DECA 7\n JAZ *\n");
  workspace_write(
      workspace, "bad.mla",
      "program p = \"p.mixal\"\nanalyze p { sizes = 5..40; samples = 50; limit = 1e6 }");
  Outcome fault = workspace_shell(workspace, MPIRUN "mla run bad.mla");
  g_assert_cmpint(fault.status, ==, STATUS_FAULT);
  assert_contains(fault.err, workspace_output(workspace, "mla run bad.mla 2>&1 | head -n 4"));
  Outcome mixed =
      workspace_shell(workspace, MPIRUN "mla run spec.mla : -n 1 mla run spec.mla --seed 2");
  g_assert_cmpint(mixed.status, ==, STATUS_MISTAKE);
  assert_contains(mixed.err, "not all ranks have the same");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/survival/interruption", test_interruption);
  g_test_add_func("/survival/killed-worker", test_killed_worker);
  g_test_add_func("/survival/full-disk", test_full_disk);
  g_test_add_func("/survival/ranks", test_ranks);
  return g_test_run();
}
