/* Mistakes in the specs of C programs, and programs that fault. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <string.h>

typedef struct {
  const char *name, *code, *settings, *analysis, *message;
} Mistake;

#define PLAIN "int sort(int *a, int n) { return n > 1 && a[0] < a[1] - 1; }"

static const Mistake mistakes[] = {
    {"syntax", "int f(int n) { return m; }", "", "", "spec.mla:2: ... undeclared identifier 'm'"},
    {"name", PLAIN, "run = srot(keys, n)", "", "spec.mla:3: ... 'srot' ... sort(int *, int)"},
    {"arity", PLAIN, "run = sort(keys)", "", "spec.mla:3: ... 1 argument ... sort(int *, int)"},
    {"argument", PLAIN, "run = sort(kyes, n)", "", "spec.mla:3: ... kyes ... keys"},
    {"kind", PLAIN, "run = sort(n, n)", "", "takes a sequence"},
    {"no-guess", "void f(int n) {} void g(int n) {}", "", "", "which function ... f(int), g(int)"},
    {"untyped", "void f(void *a) {}", "run = f(keys)", "", "element = "},
    {"element", PLAIN, "element = \"word\"", "", "one of C's own types"},
    {"narrow", "void f(signed char *a, int n) {}", "", "inputs = each(200)", "cannot hold 200"},
    {"fraction", PLAIN, "", "inputs = each(i/2)", "cannot hold 0.5"},
    {"undefined", "void g(void); void f(int n) { g(); }", "", "", "'g' is used but not defined"},
    {"plugin", PLAIN, "flags = \"-fplugin=x.so\"", "", "'-fplugin=x.so' is not allowed"},
    {"passed-on", PLAIN, "flags = \"-Wp,-MD,x\"", "", "is not allowed"},
    {"flag-file", PLAIN, "flags = \"-I @x\"", "", "is not allowed"},
    {"library", PLAIN, "flags = \"-labsent\"", "", "cannot load a library"},
    {"prepare", PLAIN, "prepare = sort(keys, n); run = sort(keys, n)", "", "mla_draw"},
    {"part", PLAIN, "", "costs = source(\"a[0] < a[1]\")", "as a whole expression"},
    {"declarator", "void f(int *a, int n) { int *q = a; }", "", "costs = source(\"*q\")",
     "as a whole expression"},
    {"library-thread-local", "extern _Thread_local int depth; void f(int n) { depth++; }", "", "",
     "thread-local variable, depth"},
    {"macro",
     "#define LESS(x, y) ((x) < (y) && (x))\nint f(int *a, int n) { return LESS(a[0], n); }", "",
     "costs = source(\"a[0]\")", "stands in a macro"},
    {"brace", "void f(int n) {\nn++;\n}", "", "costs = line(3)", "nearest line with code is 2"},
    {"time", PLAIN, "", "costs = time", "matches nothing"},
    {"no-files", PLAIN, "", "inputs = files(\"*.absent\")", "no file matches"},
    {"all", "int rand(void); int f(int n) { return rand(); }", "", "inputs = all(permutation)",
     "all"},
    {"thread", "#include <pthread.h>\nvoid f(int n) { pthread_t t; pthread_create(&t, 0, 0, 0); }",
     "", "", "pthread_create ... one thread"},
    {"signal", "#include <signal.h>\nvoid f(int n) { signal(SIGINT, SIG_IGN); }", "", "",
     "across signals"},
    {"assembly", "void f(int n) { __asm__(\"nonsense 7\"); }", "", "",
     "spec.mla:1: ... LLVM cannot compile this ... nonsense"},
    {"constants", "const char t[3L << 30] = {1}; int f(int n) { return t[n]; }", "", "", "1 GB"},
    {"coroutine", "#include <ucontext.h>\nvoid f(int n) { ucontext_t c; getcontext(&c); }", "", "",
     "getcontext ... switch of stacks"},
};

static void test_mistake(gconstpointer data) {
  const Mistake *mistake = data;
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_refuses(workspace,
                    arena_format(workspace->arena,
                                 "program p = c \"\"\"\n%s\n\"\"\" { %s }\n"
                                 "analyze p { sizes = 4; %s }",
                                 mistake->code, mistake->settings, mistake->analysis),
                    2, mistake->message);
}

/* Each statement runs only for some inputs, so that the saved one must be the right one. */
static const Mistake faults[] = {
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

static const char *run_faulty(const Workspace *workspace, const Mistake *fault, const char *input) {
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

static void test_uncaught_exception(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_refuses(workspace,
                    "program p = cpp \"\"\"\nvoid f(int n) { if (n > 3) throw 1.5; }\n\"\"\"\n"
                    "analyze p",
                    3, "did not catch an exception of type double");
}

static void test_endless_wait(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_refuses(
      workspace,
      "program p = c \"\"\"\n#include <unistd.h>\n"
      "int f(int n) { int ends[2]; return pipe(ends) || read(*ends, &n, 1); }\n\"\"\"\n"
      "analyze p { sizes = 4; limit = 10^8 }",
      3, "the program waited for 4 s");
}

static void test_only_run_runs(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(
      workspace, "spec.mla",
      "program p = c \"\"\"\n#include <stdio.h>\n"
      "__attribute__((constructor)) void mark(void) { fclose(fopen(\"ran\", \"w\")); }\n"
      "void f(int n) { mark(); }\n\"\"\"\nanalyze p { sizes = 2; samples = 1 }");
  workspace_output(workspace, "mla compile spec.mla && mla compile spec.mla --emit llvm && "
                              "test ! -e ran && mla run spec.mla --save model && rm ran && "
                              "mla query model && test ! -e ran");
}

static void test_damaged_ir(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "p.ll", "define void @f(i32 %n) {\n  ret i32 %m\n}\n");
  workspace_write(workspace, "p.bc", "BC\xc0\xde and no more");
  workspace_refuses(workspace, "program p = \"p.ll\"\nanalyze p", 2, "p.ll");
  workspace_refuses(workspace, "program p = \"p.bc\"\nanalyze p", 2, "p.bc");
  workspace_write(workspace, "p.ll", "define void @f(i32 %n) gc \"absent\" {\n  ret void\n}\n");
  workspace_refuses(workspace, "program p = \"p.ll\"\nanalyze p", 2,
                    "spec.mla:1: ... LLVM cannot compile this ... absent");
}

static void add_tests(const char *group, const Mistake *items, size_t count, GTestDataFunc test) {
  for (size_t k = 0; k < count; k++) {
    g_autofree char *title = g_strconcat(group, items[k].name, nullptr);
    g_test_add_data_func(title, &items[k], test);
  }
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  add_tests("/ir/mistakes/", mistakes, G_N_ELEMENTS(mistakes), test_mistake);
  add_tests("/ir/faults/", faults, G_N_ELEMENTS(faults), test_fault);
  g_test_add_func("/ir/faults/uncaught-exception", test_uncaught_exception);
  g_test_add_func("/ir/faults/endless-wait", test_endless_wait);
  g_test_add_func("/ir/only-run-runs", test_only_run_runs);
  g_test_add_func("/ir/damaged-ir", test_damaged_ir);
  return g_test_run();
}
