/* Bad input gets a located message and the right status, and never a number. */
#include "base/diagnostics.h"
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <string.h>

typedef struct {
  const char *given, *message;
} Case;

#define SORTING "import sorting\n"
#define ANALYZE(settings) SORTING "analyze insertion { " settings " }"
#define PROGRAM(settings) "program p = \"p.mixal\" { " settings " }\nanalyze p"

static const Case spec_cases[] = {
    {ANALYZE("costs = 1e-400*time"), "from 1e-100 to 1e100"},
    {ANALYZE("costs = time + 10^400"), "from 1e-100 to 1e100"},
    {ANALYZE("limit = 0"), "'limit' must be at least 1"},
    {ANALYZE("limit = ln(n - 9); sizes = 5"), "'limit' must be at least 1"},
    {SORTING "let a = 1/0\nencoding e of insertion { block B = a; S -> B | B S }\nanalyze e",
     "division by zero"},
    {"", "no 'analyze' statement"},
    {"analyse p", "1:1: error: 'analyse' is no statement; did you mean 'analyze'?"},
    {"import sortign", "1:8: error: there is no module ... did you mean 'sorting'?"},
    {"import \"spec.mla\"", "imports itself"},
    {"import \"none.mla\"", "1:8: error: cannot read 'none.mla'"},
    {"let a = 1\nlet a = 2", "2:5: error: 'a' is declared twice ... 1:5: note"},
    {"let n = 1", "'n' is the size of an input"},
    {"let a = permutation", "1:9: error: expected a constant"},
    {"let a\nlet b = c\ncost d = time*time", "1:1: error: ... 2:9: error: ... 3:10: error:"},
    {"input a(k, k) = each(k)", "two parameters named 'k'"},
    {"input a(k) = each(k)\ninput b = sorted(a)", "'a' is written as a(k)"},
    {"input a(k) = each(k)\ninput b = a(uniform(0, 1))", "expected a constant"},
    {"input a { x = 1; x = 2 }", "two parts named 'x'"},
    {"input a { x = time }", "expected a sequence or a number"},
    {"input a { x = 1 }\ninput b = sorted(a)", "has named parts"},
    {"input a {}", "a block of 1 to"},
    {"basis b = n\ncost c = b", "'b' is a basis"},
    {"program p = \"p.txt\"", "must end in one of: .mixal"},
    {"program p = p", "expected a file's name in quotes"},
    {"program p = cobol \"\"\"x\"\"\"", "must start with its language"},
    {"program p = \"none.mixal\"\nanalyze p", "1:13: error: cannot read 'none.mixal'"},
    {PROGRAM("bite = 100"), "did you mean 'byte'?"},
    {PROGRAM("byte = 10"), "'byte' must be a whole number from 64 to 4096"},
    {PROGRAM("check = ordered"), "the only check is 'sorted'"},
    {PROGRAM("define N = 1; define n = 2"), "defined twice"},
    {PROGRAM("store INPUT+1 = keys"), "write this in quotes"},
    {PROGRAM("store \"INPUT+1\" = target"), "unknown name 'target' ... has only 'keys'"},
    {PROGRAM("cost a = time; cost a = time"), "two costs named 'a'"},
    {PROGRAM("z = line(1)/2"), "a size marker is a sum of counts"},
    {PROGRAM("z = line(1)"), "1:29: error: a size marker must count n ... counts 1 where n is 4"},
    {SORTING "analyze insertoin", "did you mean 'insertion'?"},
    {SORTING "analyze insertion, insertion", "listed twice"},
    {SORTING "input a { x = 1 }\nanalyze insertion { inputs = a }", "part named 'keys'"},
    {ANALYZE("size = 10"), "2:21: error: ... did you mean 'sizes'?"},
    {ANALYZE("sizes = 10; sizes = 20"), "'sizes' is set twice"},
    {ANALYZE("sizes = 0..10"), "a size must be a whole number from 1"},
    {ANALYZE("sizes = 20..10"), "starts with its smaller end"},
    {ANALYZE("sizes = 1..10^9"), "10000 sizes at most"},
    {ANALYZE("sizes = 2..10 step 2"), "'by 10' or 'times 2'"},
    {ANALYZE("sizes = 2..10 times 1"), "more than 1"},
    {ANALYZE("precision = 5"), "'precision' is a share of the mean"},
    {ANALYZE("precision = 0.01; samples = 9"), "leave out one of the two"},
    {ANALYZE("samples = 1/2"), "'samples' must be a whole number"},
    {ANALYZE("costs = line(99)"), "line(99) matches nothing in 'insertion'"},
    {ANALYZE("costs = time/(n - 8); sizes = 4..10"), "undefined at n = 8"},
    {ANALYZE("basis = n, 2*n + 1, 1; sizes = 4..20"), "2:41: error: ... collinear"},
    {ANALYZE("fit line(6)/n = n"), "'fit' takes a count"},
    {ANALYZE("assume line(6) = n"), "2:1: error:"},
    {ANALYZE("assume line(6) = n; assume line(7) = 2*n"), "error:"},
    {ANALYZE("inputs = each(10^12)"), "ranks ... byte ... at n = 2"},
    {ANALYZE("inputs = all(permutation); sizes = 30"), "error:"},
    {ANALYZE("inputs = column(\"examples/requests.csv\", \"sm\")"), "2:62: error: ... 'ms'"},
    {ANALYZE("inputs = column(\"examples/requests.csv\", 2); sizes = 10^5"), "has no data"},
};

static void test_specs(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "p.mixal", " LDA INPUT+1\n");
  for (size_t k = 0; k < G_N_ELEMENTS(spec_cases); k++)
    workspace_refuses(workspace, spec_cases[k].given, STATUS_MISTAKE, spec_cases[k].message);
}

static void test_doubling_names(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) spec = g_string_new("cost c0 = 1\n");
  for (int k = 1; k < 80; k++)
    g_string_append_printf(spec, "cost c%d = c%d + c%d\n", k, k - 1, k - 1);
  workspace_refuses(workspace, spec->str, STATUS_MISTAKE, "too large once its names are written");
}

/* `piece`, with each @ as its number, `count` times between `head` and `tail`. */
static const char *repeated(Arena *arena, const char *head, const char *piece, int count,
                            const char *tail) {
  GString *text = g_string_new(head);
  for (int k = 1; k <= count; k++)
    for (const char *at = piece; *at; at++)
      if (*at == '@')
        g_string_append_printf(text, "%d", k);
      else
        g_string_append_c(text, *at);
  return arena_take_string(arena, g_string_append(text, tail));
}

static void test_limits(void) {
  static const struct {
    const char *head, *piece;
    int count;
    const char *tail, *message;
  } cases[] = {{"", ";", 1000001, "", "1000000 names, numbers, strings and signs at most"},
               {"basis b = ", "n,", 10000, "1", "a list may have 10000 items at most"},
               {"let a = n", "+n", 900,
                "\nlet b = a+a+a+a+a+a+a+a+a\nlet c = b+b+b+b+b\n"
                "basis d = c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c,c",
                "the limit is 2000000 terms"},
               {SORTING "analyze insertion, bubble { inputs = ", "each(@), ", 5000, "permutation }",
                "10000 pairs of a program and an input at most"},
               /* Warnings leave room for an error. */
               {"encoding e { S -> \"a\"\n", "T@ -> \"b\"\n", 40, "}\nanalyze e\nanalyze f",
                "further warnings are left out ... no program or encoding 'f'"}};
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    workspace_refuses(
        workspace,
        repeated(workspace->arena, cases[k].head, cases[k].piece, cases[k].count, cases[k].tail),
        STATUS_MISTAKE, cases[k].message);
  workspace_write(workspace, "wide.csv", repeated(workspace->arena, "", "1,", 100000, "1"));
  workspace_refuses(workspace, "entropy column(\"wide.csv\", 1)", STATUS_MISTAKE,
                    "more columns than the limit of 100000");
}

static void test_out_of_memory(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  if (workspace_shell(workspace, "ulimit -v 1000000; mla --version").status != 0) {
    g_test_skip("a sanitizer needs more address space");
    return;
  }
  workspace_write(workspace, "spec.mla",
                  "input a { keys = permutation; b = sorted(each(uniform(0, 1), 10^8)) }\n" ANALYZE(
                      "inputs = a; sizes = 5"));
  Outcome outcome = workspace_shell(workspace, "ulimit -v 1000000; mla run spec.mla");
  assert_contains(outcome.err, "mla: error: out of memory");
  g_assert_cmpint(outcome.status, ==, STATUS_MISTAKE);
}

static const Case call_cases[] = {
    {"", "Usage: mla"},
    {"rnu x", "did you mean 'run'?"},
    {"spec.mla", "as in 'mla run spec.mla'"},
    {"run", "takes one spec"},
    {"run none.mla", "cannot read 'none.mla'"},
    {"run spec.mla --jsno", "--jsno"},
    {"run spec.mla -j 0", "-j takes a whole number from 1"},
    {"run spec.mla --seed x", "--seed takes a whole number"},
    {"run spec.mla --show derivaton", "did you mean 'derivation'?"},
    {"run spec.mla --at 1.5", "--at:1:1: error:"},
    {"run spec.mla --set esp=1", "did you mean 'eps'?"},
    {"run spec.mla --set eps", "NAME=VALUE"},
    {"run spec.mla --set eps=0,8", "written with a point"},
    {"run spec.mla --save none/m", "cannot save to 'none/m'"},
    {"run spec.mla --save spec.mla", "is no model, so it is left alone"},
    {"run spec.mla >/dev/full", "cannot write the output"},
    {"compile spec.mla --emit ir", "--emit takes one of"},
    {"run tests/models/format-1.model", "'mla query' reads it"},
    {"run spec.mla --at 1,000", "not thousands"},
    {"query spec.mla", "it is no model"},
};

static void test_calls(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla", "let eps = 1\n" ANALYZE("sizes = 5; samples = 1"));
  for (size_t k = 0; k < G_N_ELEMENTS(call_cases); k++) {
    Outcome outcome =
        workspace_shell(workspace, arena_format(workspace->arena, "mla %s", call_cases[k].given));
    assert_contains(outcome.err, call_cases[k].message);
    g_assert_cmpint(outcome.status, ==, STATUS_MISTAKE);
    g_assert_cmpstr(outcome.out, ==, "");
  }
}

/* It spins only if the first key is 7, which few runs draw. */
static void test_endless_run(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "p.mixal", " LDA INPUT+1\n DECA 7\n JAZ *\n");
  const char *spec =
      "program p = \"p.mixal\"\nanalyze p { sizes = 5..40; samples = 50; limit = 1e6 }";
  workspace_refuses(workspace, spec, STATUS_FAULT, "p.mixal:3: ... at n = 7 ... is saved");
  Outcome one = workspace_shell(workspace, "mla run spec.mla -j 1 2>&1 | grep -v saved");
  Outcome many = workspace_shell(workspace, "mla run spec.mla -j 7 2>&1 | grep -v saved");
  g_assert_cmpstr(one.out, ==, many.out);

  const char *message = workspace_shell(workspace, "mla run spec.mla").err;
  const char *declaration = strstr(message, "declare: ") + strlen("declare: ");
  g_auto(GStrv) words = g_strsplit(declaration, " ", 3);
  workspace_refuses(workspace,
                    arena_format(workspace->arena,
                                 "%s\nprogram p = \"p.mixal\"\n"
                                 "analyze p { inputs = %s; limit = 1e6 }",
                                 declaration, words[1]),
                    STATUS_FAULT, "p.mixal:3: ... at n = 7");
}

static void test_leaving_memory(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "p.mixal", "1H LDA INPUT,1\n DEC1 1\n JMP 1B\n HLT\n");
  workspace_refuses(workspace, "program p = \"p.mixal\"\nanalyze p", STATUS_FAULT,
                    "p.mixal:1: ... at n = 4 ... is saved");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/mistakes/specs", test_specs);
  g_test_add_func("/mistakes/doubling-names", test_doubling_names);
  g_test_add_func("/mistakes/limits", test_limits);
  g_test_add_func("/mistakes/out-of-memory", test_out_of_memory);
  g_test_add_func("/mistakes/calls", test_calls);
  g_test_add_func("/mistakes/endless-run", test_endless_run);
  g_test_add_func("/mistakes/leaving-memory", test_leaving_memory);
  return g_test_run();
}
