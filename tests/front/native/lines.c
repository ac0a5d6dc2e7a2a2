/* Line counts, against gcov's and against those that random programs keep for themselves. */
#include "tests/support/workspace.h"

#include <stdlib.h>
#include <string.h>

static const char keys[] = "9,4,12,7,1,16,3,11,7,14,2,15,5,13,8,10";

/* `expected` has rows of a line's number and its count. */
static void assert_lines(const Workspace *workspace, const char *file, const char *expected) {
  g_auto(GStrv) rows = g_strsplit(expected, "\n", -1);
  g_autoptr(GString) spec = g_string_new(nullptr);
  g_string_printf(spec, "program p = \"%s\"\nanalyze p { inputs = rows(\"keys\"); costs = ", file);
  for (size_t k = 0; *rows[k]; k++)
    g_string_append_printf(spec, "%sline(%ld)", k ? ", " : "", strtol(rows[k], nullptr, 10));
  g_string_append(spec, " }");
  workspace_write(workspace, "keys", keys);
  json_t *results = workspace_results(workspace, spec->str);
  for (size_t k = 0; *rows[k]; k++) {
    double counted = number_at(json_array_get(results, k), "observed/0/mean");
    if (counted != g_ascii_strtod(strchr(rows[k], ' '), nullptr))
      g_error("%s\nThe line and count '%s' came to %g", workspace_read(workspace, file), rows[k],
              counted);
  }
}

static void write_main(const Workspace *workspace, const char *name, const char *before,
                       const char *after) {
  workspace_write(workspace, name,
                  arena_format(workspace->arena,
                               "%s\nlong run(long *a, long n);\nint main(void) {\n"
                               "long a[] = {%s};\nrun(a, sizeof a / sizeof *a);\n%s\n}\n",
                               before, keys, after));
}

static void test_gcov(gconstpointer path) {
  g_autoptr(Workspace) workspace = workspace_new();
  write_main(workspace, "main.c", "", "");
  const char *report = workspace_output(
      workspace, arena_format(workspace->arena,
                              "cp tests/%s.c p.c && gcc -O0 --coverage -c p.c && "
                              "gcc --coverage p.o main.c -lm && ./a.out && gcov -t p.c",
                              (const char *)path));
  g_autoptr(GRegex) simple = g_regex_new(
      "^ *([0-9]+|#+)\\*?: *([0-9]+): +(?!(if|else|for|while|do)\\b)[^ ;{}\\n][^;{}\\n]*;$",
      G_REGEX_MULTILINE, 0, nullptr);
  g_autoptr(GString) expected = g_string_new(nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  for (g_regex_match(simple, report, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, nullptr)) {
    g_autofree char *row = g_match_info_expand_references(match, "\\2 \\1\n", nullptr);
    g_string_append(expected, g_strdelimit(row, "#", '0'));
  }
  g_assert_cmpuint(expected->len, >, 0);
  assert_lines(workspace, "p.c", expected->str);
}

constexpr int FUNCTIONS = 6;
constexpr int DEPTH = 3;

/* As C the program escapes by longjmp, and as C++ by exceptions. */
static const char prelude[] =
    "#include <setjmp.h>\n"
    "static jmp_buf handlers[1000]; static int level;\n"
    "#ifdef __cplusplus\n"
    "#define TRY try { level++;\n#define CATCH level--; } catch (int) { level--;\n"
    "#define THROW throw 1\n"
    "#else\n"
    "#define TRY if (!setjmp(handlers[level++])) {\n#define CATCH level--; } else { level--;\n"
    "#define THROW longjmp(handlers[level - 1], 1)\n"
    "#endif\n"
    "#define HIT hits[__LINE__]++\n"
    "static long hits[10000], fuel; static unsigned long state;\n"
    "static int roll(int sides) { state = state * 6364136223846793005 + 1; "
    "return (state >> 33) % sides; }\n"
    "static void f0(void), f1(void), f2(void), f3(void), f4(void), f5(void);\n"
    "static void (*table[])(void) = {f0, f1, f2, f3, f4, f5};\n";

typedef struct {
  GRand *random;
  GString *out;
} Writer;

/* In a form, @ is a block, $ a loop's body, ~ a block that no jump may leave, and ^ a function. */
static void write_block(const Writer *writer, int depth, bool in_loop, bool may_leave) {
  static const char *const forms[] = {
      "if (!roll(9)) THROW;\n",
      "if (fuel-- > 0) f^();\n",
      "if (fuel-- > 0) table[roll(6)]();\n",
      "if (!roll(5)) return;\n",
      "if (!roll(5)) goto end;\n",
      "if (!roll(5)) goto middle;\n",
      "if (!roll(3)) break;\n",
      "if (!roll(3)) continue;\n",
      "if (roll(2) && roll(3)) {\n@} else {\n@}\n",
      "if (roll(2) || !roll(3)) {\n@}\n",
      "while (roll(2)) {\n$}\n",
      "do {\n$} while (!roll(3));\n",
      "switch (roll(5)) {\ncase 0:\n@case 1: case 2:\n@break;\ndefault:\n@}\n",
      "TRY\n~CATCH\n@}\n"};
  constexpr int FIRST_JUMP = 3;
  constexpr int FIRST_LOOP_JUMP = 6;
  constexpr int FIRST_COMPOUND = 8;
  g_string_append(writer->out, "HIT;\n");
  for (int left = g_rand_int_range(writer->random, 1, 3); left; left--) {
    int form = g_rand_int_range(writer->random, depth == DEPTH ? FIRST_COMPOUND : 0,
                                depth ? G_N_ELEMENTS(forms) : FIRST_COMPOUND);
    if (form >= FIRST_JUMP && form < FIRST_COMPOUND &&
        !(form < FIRST_LOOP_JUMP ? may_leave : in_loop))
      form %= FIRST_JUMP;
    for (const char *at = forms[form]; *at; at++)
      if (strchr("@$~", *at))
        write_block(writer, depth - 1, *at == '$' || (in_loop && *at == '@'),
                    may_leave && *at != '~');
      else if (*at == '^')
        g_string_append_printf(writer->out, "%d", g_rand_int_range(writer->random, 0, FUNCTIONS));
      else
        g_string_append_c(writer->out, *at);
    g_string_append(writer->out, "HIT;\n");
  }
}

static void test_random(gconstpointer seed) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
  g_autoptr(GString) out = g_string_new(prelude);
  for (int k = 0; k < FUNCTIONS; k++) {
    g_string_append_printf(out, "static void f%d(void) {\n", k);
    write_block(&(Writer){random, out}, DEPTH, false, true);
    g_string_append(out, "middle:\n");
    write_block(&(Writer){random, out}, DEPTH - 1, false, true);
    g_string_append(out, "end:\nHIT;\n}\n");
  }
  g_string_append(out, "long run(long *a, long n) {\nfor (state = *a; n < 500; n++) {\nfuel = 20;\n"
                       "TRY\ntable[roll(6)]();\nCATCH\nHIT;\n}\n}\nreturn 0;\n}\n");
  workspace_write(workspace, "p.c", out->str);
  workspace_write(workspace, "p.cpp", out->str);
  write_main(workspace, "main.c", "#include <stdio.h>\n#include \"p.c\"",
             "for (int k = 0; k < 10000; k++) if (hits[k]) printf(\"%d %ld\\n\", k, hits[k]);");
  const char *expected = workspace_output(workspace, "gcc main.c && ./a.out");
  assert_lines(workspace, "p.c", expected);
  assert_lines(workspace, "p.cpp", expected);
}

int main(int count, char **arguments) {
  static const char *const programs[] = {
      "accuracy/growth/binary_search",  "accuracy/growth/birthday",   "accuracy/growth/bst_leaves",
      "accuracy/growth/euclid",         "accuracy/growth/hanoi",      "accuracy/growth/karatsuba",
      "accuracy/growth/linear_probing", "accuracy/growth/maximum",    "accuracy/growth/mergesort",
      "accuracy/growth/quicksort",      "accuracy/growth/select_min", "accuracy/growth/selection",
      "front/native/cases/flow"};
  g_test_init(&count, &arguments, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(programs); k++) {
    g_autofree char *title = g_strconcat("/native/gcov/", programs[k], nullptr);
    g_test_add_data_func(title, programs[k], test_gcov);
  }
  for (unsigned seed = 1; seed <= (g_test_thorough() ? 100 : 3); seed++) {
    g_autofree char *title = g_strdup_printf("/native/random/%u", seed);
    g_test_add_data_func(title, GUINT_TO_POINTER(seed), test_random);
  }
  return g_test_run();
}
