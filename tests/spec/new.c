/* `mla new` guesses how programs of the usual kinds are called, and its specs run. */
#include "tests/support/workspace.h"

#include <string.h>

typedef struct {
  const char *file, *code;
  const char *parts; /* that the spec must have, separated by " ... " */
} Case;

static const Case cases[] = {
    {"quick.c",
     "#include <stdio.h>\n"
     "int split(int a[], int low, int high) { int pivot = a[high], i = low, t;\n"
     "  for (int j = low; j < high; j++) if (a[j] < pivot) t = a[i], a[i++] = a[j], a[j] = t;\n"
     "  a[high] = a[i]; a[i] = pivot; return i; }\n"
     "void quickSort(int a[], int low, int high) { if (low >= high) return;\n"
     "  int p = split(a, low, high); quickSort(a, low, p - 1); quickSort(a, p + 1, high); }\n"
     "void show(int a[], int size) { for (int i = 0; i < size; i++) printf(\"%d \", a[i]); }\n"
     "int main(void) { int a[] = {2, 1}; quickSort(a, 0, 1); show(a, 2); }\n",
     "\n  run = quickSort(keys, 0, n - 1) ... # run = show(keys, n) ... \n  check = sorted ... "
     "source(\"a[j] < pivot\") ... one past it, write n"},
    {"merge.c",
     "void msort(long *a, long *tmp, int lo, int hi) { if (hi - lo < 2) return;\n"
     "  int m = (lo + hi) / 2, i = lo, j = m; msort(a, tmp, lo, m); msort(a, tmp, m, hi);\n"
     "  for (int k = lo; k < hi; k++)\n"
     "    tmp[k] = j == hi || (i < m && a[i] <= a[j]) ? a[i++] : a[j++];\n"
     "  for (int k = lo; k < hi; k++) a[k] = tmp[k]; }\n",
     "\n  run = msort(keys, room, 0, n) ... source(\"a[i] <= a[j]\")"},
    {"binary.c",
     "int find(const int *a, int n, int x) { int l = 0, r = n - 1;\n"
     "  while (l <= r) { int m = (l + r) / 2; if (a[m] == x) return m;\n"
     "    if (a[m] < x) l = m + 1; else r = m - 1; }\n  return -1; }\n",
     "\n  run = find(keys, n, target) ... keys = each(i) ... "
     "source(\"a[m] == x\") + source(\"a[m] < x\")"},
    {"linear.c",
     "static int find(double x, double *v, unsigned n) {\n"
     "  for (unsigned i = 0; i < n; i++) if (v[i] == x) return 1;\n  return 0; }\n",
     "\n  run = find(target, keys, n) ... keys = permutation"},
    {"from_one.c",
     "void sort(int n, int *a) { for (int j = 2; j <= n; j++) { int key = a[j], i = j - 1;\n"
     "  for (; i > 0 && a[i] > key; i--) a[i + 1] = a[i];\n  a[i + 1] = key; } }\n",
     "\n  run = sort(n, keys) ... \n  origin = 1 ... \n  check = sorted"},
    {"generic.c",
     "#include <stdlib.h>\n"
     "static int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }\n"
     "void sort(void *base, size_t n, size_t size, int (*f)(const void *, const void *)) {\n"
     "  qsort(base, n, size, f); }\n",
     "\n  run = sort(keys, n, 4, order) ... element = \"int\" ... comparisons = calls("},
    {"best.c",
     "int less(int a, int b) { return a < b; }\n"
     "int best(int *a, int n, int (*f)(int, int)) { int b = 0;\n"
     "  for (int i = 1; i < n; i++) if (f(a[i], a[b])) b = i;\n  return b; }\n",
     "\n  run = best(keys, n, less)"},
    {"match.c",
     "int prefix(const char *s, const char *t) { int k = 0;\n"
     "  while (s[k] && s[k] == t[k]) k++;\n  return k; }\n",
     "\n  run = prefix(keys, others) ... others = each(integer(97, 122))"},
    {"text.c",
     "#include <string.h>\nstruct list;\nint empty(struct list *l) { return !l; }\n"
     "int starts(char *text, char *pattern) { return !strncmp(text, pattern, strlen(pattern)); }\n",
     "others = each(integer(97, 122), 4) ... To count empty("},
    {"union.c",
     "void join(int *a, int n, int *b, int m, int *c) { int i = 0, j = 0, k = 0;\n"
     "  while (i < n || j < m) c[k++] = j == m || (i < n && a[i] < b[j]) ? a[i++] : b[j++]; }\n",
     "\n  run = join(keys, n, others, n, room) ... others = sorted("},
    {"euclid.c", "long gcd(long a, long b) { return b ? gcd(b, a % b) : a; }\n",
     "\n  run = gcd(number1, number2) ... nothing tells what 'a' means"},
    {"hanoi.c",
     "void move(int n, char from, char to, char via) {\n"
     "  if (n) move(n - 1, from, via, to), move(n - 1, via, to, from); }\n",
     "\n  run = move(n, number2, number3, number4)"},
    {"rank.cc",
     "namespace stats { int smaller(const float *a, int n, int k) { int c = 0;\n"
     "  for (int i = 0; i < n; i++) c += a[i] < a[k];\n  return c; } }\n",
     "\n  run = smaller(keys, n, floor(n/2))"},
    {"first.ll", "define i32 @first(ptr %a, i32 %n) {\n  %x = load i32, ptr %a\n  ret i32 %x\n}\n",
     "\n  run = first(keys, n) ... element = \"int\""},
    {"scan.mixal", "START LDA K\n ENT1 1-N\n2H CMPA KEY+N,1\n JE SUCCESS\n INC1 1\n J1NP 2B\n",
     "store \"KEY+1\" = keys ... store \"K\" = target ... op(\"CMP*\")"},
    {"largest.mixal",
     "X EQU 1000\nLEN EQU 10\n ORIG 3000\nGO ENT3 LEN\n1H LDA X,3\n2H DEC3 1\n J3Z 3F\n"
     " CMPA X,3\n JGE 2B\n JMP 1B\n3H HLT\n END GO\n",
     "define \"LEN\" = n ... store \"X+1\" = keys"},
    {"count.mixal", "START ENT1 N\n1H DEC1 1\n J1P 1B\n", "define \"N\" = n"},
};

static void test_case(gconstpointer data) {
  const Case *example = data;
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, example->file, example->code);
  const char *spec =
      workspace_output(workspace, arena_format(workspace->arena, "mla new %s", example->file));
  g_auto(GStrv) parts = g_strsplit(example->parts, " ... ", -1);
  for (char **part = parts; *part; part++)
    if (!strstr(spec, *part))
      g_test_fail_printf("no '%s' in:\n%s", *part, spec);
  /* With every cost that it offers, and on little work. */
  g_autoptr(GString) edited = g_string_new(spec);
  g_string_replace(edited, "# cost ", "cost ", 0);
  g_string_replace(edited, "# sizes = 16..1024 times 2", "sizes = 4, 8", 0);
  g_string_replace(edited, "# samples = 1000", "samples = 20", 0);
  g_assert_cmpfloat(number_at(workspace_results(workspace, edited->str), "0/observed/1/mean"), >,
                    0);
}

static void test_refusals(void) {
  static const Case refused[] = {
      {"range.c", "int span(int *begin, int *end) { return end - begin; }\n", "span(int *, int *)"},
      {"broken.c", "int f(int n) { return m; }\n", "undeclared"},
      {"notes.txt", "text\n", "must end in one of"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(refused); k++) {
    workspace_write(workspace, refused[k].file, refused[k].code);
    Outcome outcome =
        workspace_shell(workspace, arena_format(workspace->arena, "mla new %s", refused[k].file));
    g_assert_cmpint(outcome.status, ==, 2);
    g_assert_cmpstr(outcome.out, ==, "");
    g_assert_nonnull(strstr(outcome.err, refused[k].parts));
  }
}

static void test_bare_from_one(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "sum.c",
                  "int sum(int *a, int n) { int s = 0;\n"
                  "  for (int i = 1; i <= n; i++) s += a[i];\n  return s; }\n");
  workspace_refuses(workspace, "program p = \"sum.c\"\nanalyze p\n", 2, "origin = 1");
  workspace_results(workspace, "program p = \"sum.c\" { origin = 1 }\nanalyze p { sizes = 4 }\n");
}

static void test_several_files(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "inc/add.h", "int add(int a, int b);\n");
  workspace_write(workspace, "add.c", "int add(int a, int b) { return a + b; }\n");
  workspace_write(
      workspace, "sum.c",
      "#include <add.h>\nint sum(int *a, int n) { return n ? add(*a, sum(a + 1, n - 1)) : 0; }\n");
  json_t *json = workspace_json(
      workspace, "mla new sum.c add.c --flags=-Iinc | sed 's/# sizes/sizes/' > s.mla && mla run "
                 "s.mla --save m >/dev/null && mla query m --cost 'calls(add)' --json");
  g_assert_cmpfloat(number_at(json, "results/0/observed/0/mean"), ==, 16);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    g_autofree char *title = g_strconcat("/new/", cases[k].file, nullptr);
    g_test_add_data_func(title, &cases[k], test_case);
  }
  g_test_add_func("/new/refusals", test_refusals);
  g_test_add_func("/new/bare-from-one", test_bare_from_one);
  g_test_add_func("/new/several-files", test_several_files);
  return g_test_run();
}
