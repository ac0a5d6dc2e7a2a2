/* Where an encoding's words come from: files, mla_emit and blocks. */
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

static const char *nests(const Workspace *workspace, const char *inputs) {
  return arena_format(
      workspace->arena,
      "encoding e { S -> \"\" | \"«\" S \"»\" S | \".\" S; z = \"«\"; cost dots = \".\" }\n"
      "analyze e { inputs = %s }",
      inputs);
}

static void test_files(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "a.txt",
                  "\xef\xbb\xbf«.»\r\n\r\n# a comment\r\n  «.«»..» \r\n...\r\n");
  workspace_write(workspace, "b.txt", "«...»\r[,-]");
  json_t *results = workspace_results(
      workspace,
      nests(workspace, "replace(replace(words(\"?.txt\"), \"[],\", \"«».\"), \"-\", \"\")"));
  g_assert_cmpfloat(number_at(results, "0/observed/0/runs"), ==, 3);
  g_assert_cmpfloat_with_epsilon(number_at(results, "0/observed/0/mean"), 5.0 / 3, 1e-12);
  g_assert_cmpfloat(number_at(results, "0/observed/1/n"), ==, 2);
  g_assert_cmpfloat(number_at(results, "0/observed/1/mean"), ==, 3);
  assert_contains(workspace_succeeds(workspace, "mla compile spec.mla").err,
                  "1 of these words is left out");
}

static void test_file_mistakes(void) {
  static const char *const cases[][3] = {
      {"«»\r\n\r\n «»»", "words(\"w\")", "w:3:4: ... '»' cannot stand there ... invalid = skip"},
      {"«»\n««»", "words(\"w\")", "w:2:4: ... it ends too soon"},
      {"«--»x", "replace(words(\"w\"), \"-\", \"\")", "w:1:5: ... the rules have no 'x'"},
      {"«»\x80", "words(\"w\")", "w:1:3: ... the rules have no"},
      {"\n\n", "words(\"w\")", "no words here"},
      {"x", "words(\"w\"); invalid = skip", "none of these words"},
      {"«»", "words(\"w\"); invalid = drop", "the only choice is 'skip'"},
      {"«»", "words(\"x*\")", "no file matches"},
      {"«»", "words(\"x\")", "cannot read"},
      {"«»", "sorted(words(\"w\"))", "an input by itself"},
      {"«»", "replace(permutation, \"a\", \"b\")", "takes words(...)"},
      {"«»", "replace(words(\"w\"), \"abc\", \"de\")", "one for each, one for all"},
      {"«»", "permutation; invalid = skip", "only words(...) can be skipped"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    workspace_write(workspace, "w", cases[k][0]);
    workspace_refuses(workspace, nests(workspace, cases[k][1]), 2, cases[k][2]);
  }
  workspace_refuses(workspace, "import sorting\nanalyze bubble { inputs = words(\"w\") }", 2,
                    "'bubble' is a program");
  workspace_refuses(workspace, "import sorting\nanalyze bubble_passes { inputs = words(\"w\") }", 2,
                    "not from files");
}

static void test_dot_bracket(void) {
  static const char records[] = ">one\nGGGAAACCC\n(((...))) ( -1.20)\n\n"
                                "> two\n#Length: 9\nGGAAA\nACCA\n((....)).\t(-0.3)\n"
                                ">knot\nGGAGGACCACCA\n((.[[.)).]].\n";
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "r.dbn", records);
  workspace_write(workspace, "r.txt", records);
  workspace_refuses(workspace, "import rna\nanalyze rna { inputs = words(\"r.dbn\") }", 2,
                    "r.dbn:12:4: ... no '['");
  json_t *results = workspace_results(
      workspace, "import rna\nanalyze rna { costs = pairs; invalid = skip\n"
                 "inputs = words(\"r.dbn\"), replace(words(\"r.txt\"), \"[]{}\", \".\") }");
  g_assert_cmpfloat(number_at(results, "0/observed/0/mean"), ==, 2.5);
  g_assert_cmpfloat(number_at(results, "0/skipped/0/n"), ==, 12);
  g_assert_cmpfloat(number_at(results, "1/observed/1/mean"), ==, 2);
  g_assert_null(json_object_get(value_at(results, "1"), "skipped"));
  assert_contains(
      workspace_output(workspace, "mla run spec.mla --save m >out && mla query m --cost pairs"),
      "1 word outside the language was skipped");
  static const char spec[] =
      "import rna\nanalyze rna { inputs = words(\"r.dbn\"); invalid = skip }";
  workspace_write(workspace, "r.dbn", ">a\nGGAAACCAAA\n((...))\n...\n");
  workspace_refuses(workspace, spec, 2, "r.dbn:3:1: ... 7 characters, but its sequence has 10");
  workspace_write(workspace, "r.dbn", ">a\nGAC\n>b\nGAC\n(.)\n");
  workspace_refuses(workspace, spec, 2, "r.dbn:2:1: ... no structure");
}

static const char *emitting(const Workspace *workspace, const char *code, const char *rules) {
  return arena_format(
      workspace->arena,
      "program p = c \"\"\"\n#include <mla.h>\nvoid noise(void) { mla_emit(\"?\"); }\n"
      "void f(int n) { %s }\n\"\"\" { setup = noise(); run = f(n) }\n"
      "encoding e of p { %s }\nanalyze e { sizes = 3; samples = 5 }",
      code, rules);
}

static void test_emit(void) {
  static const char loop[] = "while (n--) mla_emit(\"aé\");";
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results =
      workspace_results(workspace, emitting(workspace, loop, "S -> \"\" | \"aé\" S; z = \"é\""));
  g_assert_cmpfloat(number_at(results, "0/observed/0/mean"), ==, 6);
  workspace_refuses(workspace, emitting(workspace, loop, "S -> \"\" | \"aé\" S"), 2,
                    "6 letters where n is 3");
  workspace_refuses(workspace, emitting(workspace, loop, "S -> \"\" | \"aé\" z z S"), 2,
                    "counts 6 where n is 3");
  workspace_refuses(workspace, emitting(workspace, loop, "S -> \"\" | \"a\" S"), 2,
                    "at character 2: after \"a\", the rules have no 'é'");
  workspace_refuses(workspace, emitting(workspace, loop, "block a = 3; S -> a"), 2,
                    "lines of a MIX program");
  workspace_refuses(
      workspace,
      "program p = c \"\"\"void f(int n) {}\"\"\"\nencoding e of p { S -> \"a\" }\nanalyze e", 2,
      "writes no word");
}

static const char *countdown(const Workspace *workspace, const char *tail, const char *body) {
  return arena_format(
      workspace->arena,
      "program p = mix \"\"\"\n ENT1 N\n1H LDA INPUT,1\n DEC1 1\n J1P 1B\n HLT\n%s\"\"\"\n"
      "encoding e of p { %s }\nanalyze e { sizes = 4; samples = 2 }",
      tail, body);
}

static void test_blocks(void) {
  static const char sound[] = "block a = 1; block b = 2..4; block c = 5; S -> a T; T -> b z T | c\n"
                              "cost t = time; cost loads = op(\"LD*\"); cost l = line(3..5)";
  static const char *const cases[][2] = {
      {"block a = 1..2; block b = 3..4; block c = 5; S -> a T; T -> b z T | c",
       "line 1 ran 1 times and line 2 ran 4"},
      {"block b = 2..4; block c = 5; T -> b z T | c", "line 1 runs, but is in no block"},
      {"block a = 1..2; block b = 2..5; S -> a b", "line 2 is already in the block 'a'"},
      {"block a = 70; S -> a", "line(70) matches nothing"},
      {"block a = 1; block b = 2..4; block c = 5; S -> a b b z c", "do not let it run a b b b"},
      {"block a = 1; block b = 2..4; block c = 5; S -> a T; T -> b z T | c; cost t = taken(4)",
       "matches nothing"},
      {"S -> \"a\"", "name its parts"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  /* So long a program is interpreted. */
  g_autoptr(GString) padding = g_string_new(nullptr);
  for (int k = 0; k < 2000; k++)
    g_string_append(padding, " HLT\n");
  for (int interpreted = 0; interpreted <= 1; interpreted++) {
    json_t *results =
        workspace_results(workspace, countdown(workspace, interpreted ? padding->str : "", sound));
    g_assert_cmpfloat(number_at(results, "0/observed/0/mean"), ==, 1 + 4 * 4 + 10);
    g_assert_cmpfloat(number_at(results, "1/observed/0/mean"), ==, 4);
    g_assert_cmpfloat(number_at(results, "2/observed/0/mean"), ==, 9);
  }
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    workspace_refuses(workspace, countdown(workspace, "", cases[k][0]), 2, cases[k][1]);
}

/* These words come in many pieces. */
static void test_long_flow(void) {
  static const char format[] =
      "program p = mix \"\"\"\n LDA INPUT+1\n1H DECA 1\n JAP 1B\n HLT\n%s\"\"\" { byte = 4096 }\n"
      "encoding e of p { block a = 1; block b = 2..3; block c = 4; S -> a T; T -> b b z z T | c }\n"
      "analyze e { inputs = each(n, 1); sizes = %d }";
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) padding = g_string_new(nullptr);
  for (int interpreted = 0; interpreted <= 1; interpreted++) {
    const char *spec = arena_format(workspace->arena, format, padding->str, 100000);
    g_assert_cmpfloat(number_at(workspace_results(workspace, spec), "0/observed/0/mean"), ==,
                      200012);
    for (int n = 16383; n <= 16389; n += 2)
      workspace_refuses(workspace, arena_format(workspace->arena, format, padding->str, n), 2,
                        "b b b b b b c\n");
    for (int k = 0; k < 2000; k++)
      g_string_append(padding, " HLT\n");
  }
}

static void test_unsteady_blocks(void) {
  static const char *const cases[][2] = {
      {" ENTA N\\ STA 1F(4:4)\\ ENT1 100\\1H MOVE INPUT(1)", "the time of line 4 varies"},
      {" LDA 2F\\ STA 1F\\1H NOP\\ HLT\\2H LDX INPUT", "changes what one of its lines does"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    workspace_refuses(
        workspace,
        arena_format(
            workspace->arena,
            "program p = mix \"\"\"\n%s\n\"\"\"\n"
            "encoding e of p { block a = 1..4; S -> a z z z | a a }\nanalyze e { sizes = 3 }",
            g_strdelimit(arena_text(workspace->arena, cases[k][0]), "\\", '\n')),
        2, cases[k][1]);
}

static void test_module_from_outside(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_output(workspace, "mkdir mine");
  workspace_write(
      workspace, "mine/records.c",
      "#include <mla.h>\nvoid scan(int *keys, int n) {\n  for (int k = 0, best = 0; k < n; k++) {\n"
      "    mla_emit(keys[k] > best ? \"r\" : \"-\");\n    best = keys[k] > best ? keys[k] : "
      "best;\n  }\n}\n");
  workspace_write(workspace, "mine/records.mla",
                  "program scan = \"records.c\"\n"
                  "encoding records of scan { S -> \"\" | \"r\" S | \"-\" S; cost highs = \"r\" }");
  workspace_write(workspace, "spec.mla",
                  "import records\nanalyze records { inputs = all(permutation); sizes = 5 }");
  json_t *answer = workspace_json(workspace, "MLA_PATH=$PWD/mine mla run spec.mla --json");
  g_assert_cmpstr(text_at(answer, "results/0/observed/0/exact_mean"), ==, "137/60");
}

static void test_huge_counts(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) spec = g_string_new("encoding e { S -> \"a\" A0 | \"b\"\n");
  for (int k = 0; k < 60; k++)
    g_string_append_printf(spec, "A%d -> A%d A%d\n", k, k + 1, k + 1);
  g_string_append(spec, "A60 -> \"\" }\nanalyze e { inputs = words(\"words\") }");
  workspace_write(workspace, "words", "a\n");
  workspace_refuses(workspace, spec->str, 3, "words:1:1 ... more than 2^40 times");
  g_string_replace(spec, "A35 -> A36 A36", "A35 -> \"\"; z = 10^6*rule(A35)", 1);
  workspace_refuses(workspace, spec->str, 2, "words:1:1 ... a size above 10^15");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/sources/files", test_files);
  g_test_add_func("/sources/file-mistakes", test_file_mistakes);
  g_test_add_func("/sources/dot-bracket", test_dot_bracket);
  g_test_add_func("/sources/emit", test_emit);
  g_test_add_func("/sources/blocks", test_blocks);
  g_test_add_func("/sources/long-flow", test_long_flow);
  g_test_add_func("/sources/unsteady-blocks", test_unsteady_blocks);
  g_test_add_func("/sources/module-from-outside", test_module_from_outside);
  g_test_add_func("/sources/huge-counts", test_huge_counts);
  return g_test_run();
}
