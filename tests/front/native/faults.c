/* Programs that fault, and do so again on the input that their message names. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <string.h>

typedef struct {
  const char *name, *code, *settings, *analysis, *message;
} FaultyStatement;

/* Each statement runs only for some inputs, so that the saved one must be the right one. */
static const FaultyStatement faults[] = {
    {"null", "*(int *)0 = 1;", "", "", "crashed"},
    {"wild", "a[1L << 42] = 1;", "", "", "segmentation fault"},
    {"division", "return n / (a[1] > n);", "", "", "divided by zero"},
    {"abort", "abort();", "", "", "abort()"},
    {"exit", "exit(0);", "", "", "exit(0)"},
    {"assert", "assert(n < 0);", "", "", "'n < 0' failed"},
    {"stack", "return run(a, n + 1) ? a[1]++ : a[2]++;", "", "", "stack of 256 MB"},
    {"endless", "for (;;) {}", "", "limit = 10^8", "did not end"},
    {"memory", "while (malloc(1000)) {}", "memory = 2^22", "", "limit of 4 MB"},
    {"double-free", "void *p = malloc(1); free(p); free(p);", "", "", "freed a block twice"},
    {"unsorted", "return 0;", "check = sorted", "", "ascending order"},
};

static const char *run_faulty(const Workspace *workspace, const FaultyStatement *fault,
                              const char *input) {
  workspace_write(workspace, "spec.mla",
                  arena_format(workspace->arena,
                               "program p = c \"\"\"\n#include <assert.h>\n#include <stdlib.h>\n"
                               "int run(int *a, int n) {\n  if (a[0] == 3) { %s }\n"
                               "  for (int i = 0; i < n; i++) a[i] = i + 1;\n  return 0;\n}\n"
                               "\"\"\" { %s }\nanalyze p { %s; %s }",
                               fault->code, fault->settings, input, fault->analysis));
  Outcome outcome = workspace_shell(workspace, "mla run spec.mla --seed 77");
  assert_contains(outcome.err, fault->message);
  assert_contains(outcome.err, "n = 6");
  assert_contains(outcome.err, "seed 77");
  g_assert_cmpint(outcome.status, ==, 3);
  g_assert_cmpstr(outcome.out, ==, "");
  return outcome.err;
}

static void test_fault(gconstpointer fault) {
  g_autoptr(Workspace) workspace = workspace_new();
  const char *rows = strstr(run_faulty(workspace, fault, "sizes = 6; samples = 100"), "rows(\"");
  g_assert_nonnull(rows);
  run_faulty(workspace, fault,
             arena_format(workspace->arena, "inputs = %.*s", (int)strcspn(rows, ")") + 1, rows));
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(faults); k++) {
    g_autofree char *title = g_strconcat("/native/faults/", faults[k].name, nullptr);
    g_test_add_data_func(title, &faults[k], test_fault);
  }
  return g_test_run();
}
