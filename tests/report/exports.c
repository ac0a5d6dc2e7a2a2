/* The exports, read back by SymPy, libcsv and LaTeX itself. */
#include "expr/lower.h"
#include "expr/print.h"
#include "tests/report/hostile.h"
#include "tests/support/messages.h"

#include <csv.h>
#include <string.h>

static const char knuth[] = "import sorting\n"
                            "analyze insertion {\n"
                            "  costs = time\n"
                            "  assume line(6) = (n^2 - n)/4\n"
                            "  assume line(9) - taken(9) = H(n) - 1\n"
                            "  assume line(10) = n - 1\n"
                            "}\n";

/* Its names would be formulas to a spreadsheet, commands to LaTeX, and keywords to Python. */
static const char awkward[] =
    "encoding a_b {\n"
    "  S -> 1/4: \"\\\\input{x}$%#&^~,\" S as lambda | 1/4: \"|\" S as N | 1/2: \"|\"\n"
    "  z = \"|\"\n"
    "}\n"
    "analyze a_b { costs = -\"|\", terminal(\"\\\\\") + \"$\" + \"%\" + \"{\" + \",\"; at = 3 }\n";

static const char *random_formula(Arena *arena, int depth) {
  static const char *const leaves[] = {"n", "n", "2", "7", "0.5", "1.5e-01", "pi"};
  /* No step has its edge where rounding could cross it. */
  static const char *const shapes[] = {
      "@ + @",         "@ - @",         "@ - (@)",          "@*@",        "(@)*(@)",
      "@/(1 + (@)^2)", "-(@)",          "-n^2*@",           "(@)^2",      "2^-n*@",
      "ln(n)*@",       "lg(2 + (@)^2)", "sqrt(n)*@",        "exp(-n)*@",  "sin(@)",
      "cos(@)",        "abs(@)",        "min(@, @)",        "max(@, @)",  "H(n)*@",
      "H(n, 2)^2*@",   "(-n % 3)*@",    "round(-n/2)",      "round(n/2)", "floor(n/2)",
      "ceil(n/4)",     "(n < 5)*@",     "(n <= 5)*@",       "(n == 5)*@", "(n != 5)*@",
      "(n > 5) - @",   "(n >= 5)*@",    "n/2/3 - n/(2/3)*@"};
  if (depth == 0)
    return leaves[g_random_int_range(0, G_N_ELEMENTS(leaves))];
  GString *out = g_string_new(nullptr);
  for (const char *at = shapes[g_random_int_range(0, G_N_ELEMENTS(shapes))]; *at; at++)
    if (*at == '@')
      g_string_append(out, random_formula(arena, depth - 1));
    else
      g_string_append_c(out, *at);
  return arena_take_string(arena, out);
}

/* Debian's packages serve only Debian's own interpreter. */
static bool has_sympy(const Workspace *workspace) {
  bool found = workspace_shell(workspace, "/usr/bin/python3 -c 'import sympy'").status == 0;
  if (!found)
    g_test_skip("SymPy is not installed");
  return found;
}

static void run_python(const Workspace *workspace, const char *code) {
  workspace_write(workspace, "check.py",
                  arena_format(workspace->arena,
                               "import json\nfrom sympy import *\nn = Symbol('n')\n%s", code));
  workspace_succeeds(workspace, "/usr/bin/python3 check.py");
}

static void test_sympy_values(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  if (!has_sympy(workspace))
    return;
  Arena *arena = workspace->arena;
  g_autoptr(GString) code = g_string_new(
      "def same(text, size, value):\n"
      "  assert abs(N(sympify(text).subs(n, size)) - value) <= 1e-7*(1 + abs(value)), text\n");
  for (int k = 0; k < 150; k++) {
    const Expr *formula = expr_parse(arena, random_formula(arena, 1 + k % 2));
    int size = g_random_int_range(4, 8);
    g_string_append_printf(code, "same('%s', %d, %.17g)\n", expr_sympy(arena, formula), size,
                           expr_value(formula, size));
  }
  run_python(workspace, code->str);
}

static void test_sympy_report(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  if (!has_sympy(workspace))
    return;
  workspace_write(workspace, "knuth.mla", knuth);
  workspace_write(workspace, "awkward.mla", awkward);
  workspace_succeeds(workspace, "mla run knuth.mla --json >knuth.json && "
                                "mla run awkward.mla --json >awkward.json");
  run_python(workspace,
             "result = json.load(open('knuth.json'))['results'][0]\n"
             "mean = sympify(result['mean']['sympy'])\n"
             "assert expand(mean - (9*n**2/4 + 31*n/4 - 3*harmonic(n) - 6)) == 0\n"
             "p5, p9 = symbols('p5 p9')\n"
             "variance = 9*(n - 1)*p5*(9 - 5*p9 - 4*p5*p9)/(1 - p5*(1 - p9))**2\n"
             "assert cancel(sympify(result['grammar']['sympy']['variance']) - variance) == 0\n"
             "result = json.load(open('awkward.json'))['results'][1]\n"
             "mean = sympify(result['grammar']['sympy']['mean'])\n"
             "assert Symbol('lambda') in mean.free_symbols\n");
}

/* Has a ranking with a crossover, a verdict, a surd, a condition, a scheme and an entropy. */
static const char everything[] =
    "import sorting, tries\n"
    "analyze insertion, heapsort {\n"
    "  sizes = 4..256 times 1.5; samples = 200; costs = time\n"
    "  expect max(time) <= 99*n^2\n"
    "}\n"
    "encoding dominoes { S -> 1/4: \"a\" S | 1/4: \"bb\" S | 1/2: \"\"; z = length }\n"
    "analyze dominoes { costs = \"a\"; at = 5 }\n"
    "analyze trie_scheme { inputs = each(uniform(0, 1)); sizes = 9; samples = 50; profile = nodes "
    "}\n"
    "entropy permutation { sizes = 8 }\n";

static void test_latex_report(void) {
  static const char *const parts[] = {
      "of a\\_b",       "ranking by time", "becomes cheaper than", "expectations", "\\sqrt{17}",
      "for $n \\ge 1$", "$F_{yy} = ",      "profile of nodes",     "entropy",      "sensitivity"};
  g_autoptr(Workspace) workspace = workspace_new();
  write_hostile_spec(workspace);
  workspace_write(workspace, "awkward.mla", awkward);
  workspace_write(workspace, "knuth.mla", knuth);
  workspace_write(workspace, "everything.mla", everything);
  workspace_succeeds(
      workspace,
      "for spec in awkward knuth everything spec; do mla run $spec.mla --latex "
      "--show derivation,listing,probabilities,sensitivity,series || exit; done >report.tex");
  const char *report = workspace_read(workspace, "report.tex");
  for (size_t k = 0; k < G_N_ELEMENTS(parts); k++)
    assert_contains(report, parts[k]);
  g_assert_null(strstr(report, "\\input"));
  if (workspace_shell(workspace, "command -v pdflatex").status != 0) {
    g_test_skip("LaTeX is not installed");
    return;
  }
  Arena *arena = workspace->arena;
  g_autoptr(GString) page =
      g_string_new("\\documentclass{article}\\begin{document}\\input{report}\n");
  for (int k = 0; k < 200; k++)
    g_string_append_printf(page, "$%s$\n\n",
                           expr_latex(arena, expr_parse(arena, random_formula(arena, 3))));
  g_string_append(page, "\\end{document}\n");
  workspace_write(workspace, "page.tex", page->str);
  workspace_succeeds(workspace, "pdflatex -halt-on-error -interaction=nonstopmode page >&2");
}

typedef struct {
  json_t *rows, *row;
} CsvRows;

static void add_cell(void *text, size_t length, void *sheet) {
  json_array_append_new(((CsvRows *)sheet)->row, json_stringn(text ? text : "", length));
}

static void end_row(int terminator, void *context) {
  (void)terminator;
  CsvRows *sheet = context;
  json_array_append_new(sheet->rows, sheet->row);
  sheet->row = json_array();
}

/* An array of rows, which must be equally long. The caller owns it. */
static json_t *read_table(const Workspace *workspace, const char *command) {
  const char *text = workspace_output(workspace, command);
  CsvRows sheet = {json_array(), json_array()};
  struct csv_parser parser;
  csv_init(&parser, CSV_STRICT);
  g_assert_cmpuint(csv_parse(&parser, text, strlen(text), add_cell, end_row, &sheet), ==,
                   strlen(text));
  csv_free(&parser);
  json_decref(sheet.row);
  for (size_t k = 0; k < json_array_size(sheet.rows); k++)
    g_assert_cmpuint(json_array_size(json_array_get(sheet.rows, k)), ==,
                     json_array_size(value_at(sheet.rows, "0")));
  return sheet.rows;
}

static void test_csv_values(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "import sorting\n"
                  "analyze insertion { inputs = all(permutation); sizes = 2..4; costs = time }\n");
  json_auto_t *table = read_table(workspace, "mla run spec.mla --csv --save model");
  /* Knuth's mean and variance at n = 4. */
  g_assert_cmpstr(text_at(table, "0/6"), ==, "mean");
  g_assert_cmpstr(text_at(table, "3/6"), ==, "54.75");
  g_assert_cmpstr(text_at(table, "3/9"), ==, "129.6875");
  g_assert_cmpstr(text_at(table, "3/11"), ==, "2075/16");
  json_auto_t *again = read_table(workspace, "mla query model --csv");
  g_assert_true(json_equal(table, again));
  g_assert_nonnull(
      strstr(workspace_succeeds(workspace, "mla query model --table entropy").err, "no rows"));
  g_assert_cmpint(workspace_shell(workspace, "mla query model --table value").status, ==, 2);
  g_assert_cmpint(workspace_shell(workspace, "mla query model --csv --latex").status, ==, 2);
}

static void test_csv_names(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "awkward.mla", awkward);
  json_auto_t *table = read_table(workspace, "mla run awkward.mla --csv");
  g_assert_cmpstr(text_at(table, "1/2"), ==, "'-\"|\"");
  g_assert_cmpstr(text_at(table, "1/6"), ==, "-3");
  g_assert_true(g_str_has_suffix(text_at(table, "2/2"), "\"{\" + \",\""));
}

/* A column that names no key of the JSON report would be empty. */
static void test_csv_tables(void) {
  static const char *const tables[] = {"terms",        "rankings",      "crossovers",
                                       "expectations", "probabilities", "listing",
                                       "sensitivity",  "profiles",      "entropy"};
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "import sorting, tries\n"
                  "analyze insertion, heapsort {\n"
                  "  sizes = 4..256 times 1.5; samples = 200; costs = time; baseline = heapsort\n"
                  "  expect max(time) <= 99*n^2\n"
                  "}\n"
                  "analyze trie_scheme { inputs = each(uniform(0, 1)); sizes = 9; samples = 50; "
                  "profile = nodes }\n"
                  "entropy permutation { sizes = 8 }\n");
  workspace_succeeds(workspace, "mla run spec.mla --save model");
  for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
    json_auto_t *table = read_table(
        workspace, arena_format(workspace->arena, "mla query model --table %s", tables[t]));
    for (size_t c = 0; c < json_array_size(value_at(table, "0")); c++) {
      size_t filled = 0;
      for (size_t r = 1; r < json_array_size(table); r++)
        filled += json_string_length(json_array_get(json_array_get(table, r), c)) > 0;
      const char *title = json_string_value(json_array_get(value_at(table, "0"), c));
      if (!filled && !g_str_equal(title, "exact"))
        g_error("the column %s of %s is empty", title, tables[t]);
    }
  }
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_random_set_seed(1);
  g_test_add_func("/exports/sympy/values", test_sympy_values);
  g_test_add_func("/exports/sympy/report", test_sympy_report);
  g_test_add_func("/exports/latex/report", test_latex_report);
  g_test_add_func("/exports/csv/values", test_csv_values);
  g_test_add_func("/exports/csv/names", test_csv_names);
  g_test_add_func("/exports/csv/tables", test_csv_tables);
  return g_test_run();
}
