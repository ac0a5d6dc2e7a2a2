/* `mla sample` as a user calls it. */
#include "tests/support/workspace.h"

#include <math.h>
#include <string.h>

#define SAMPLE "mla sample tests/answer/sample/grammars.mla --subject "

static void assert_prints(const Workspace *workspace, const char *command, const char *text) {
  Outcome outcome = workspace_succeeds(workspace, command);
  g_assert_cmpstr(outcome.out, ==, text);
  g_assert_cmpstr(outcome.err, ==, "");
}

static void assert_fails(const Workspace *workspace, const char *command, int status,
                         const char *part) {
  Outcome outcome = workspace_shell(workspace, command);
  if (!strstr(outcome.err, part))
    g_error("%s\nsaid: %s", command, outcome.err);
  g_assert_cmpint(outcome.status, ==, status);
  g_assert_cmpstr(outcome.out, ==, "");
}

static void test_seeds(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  const char *first = workspace_output(workspace, SAMPLE "rna --size 50 --count 3");
  assert_prints(workspace, SAMPLE "rna --size 50 --count 9 --seed 1 | head -3", first);
  g_assert_cmpstr(workspace_output(workspace, SAMPLE "rna --size 50 --count 3 --seed 2"), !=,
                  first);
  assert_prints(workspace, SAMPLE "rna --size 50 --count 10^2 | wc -l", "100\n");
  assert_prints(workspace, "trap '' PIPE; " SAMPLE "rna --count 1000000000000 | head -2 | wc -l",
                "2\n");
}

static void test_long_words(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  assert_prints(workspace, SAMPLE "trie --size 10^4 | tr -cd '|' | wc -c", "10000\n");
  assert_prints(workspace, SAMPLE "lopsided --size 5001 | tr -s r", "or\n");
  workspace_write(workspace, "deep.mla",
                  "let p = 1/2\nencoding e { S -> p: \"(\" S \")\" | \"\" }\nanalyze e");
  assert_prints(workspace, "mla sample deep.mla --size 600000 | tr -s '()'", "()\n");
  assert_prints(workspace, "mla sample deep.mla --set p=0 --count 2", "\n\n");
}

/* The means come from closed forms, or from dynamic programming on the rules. */
static void test_training(void) {
  static const struct {
    const char *name;
    int n;
    double mean, variance;
  } known[] = {{"peaks", 100, 25.5, 9996.0 / (16 * 99)},
               {"cherries", 101, 10200.0 / (8 * 99), 10200.0 * 98 * 96 / (32 * 99 * 99 * 97)},
               {"ternary", 100, 96.0 / 9, 2.0 * 96 * 201 / (81 * 98)},
               {"coupled", 100, 58.6227572287, 24.55724773414},
               {"unary_binary", 100, 26.24966558364, 19.39280073825},
               {"triple_pole", 100, 100.0 / 3, 100.0 * 103 / 18},
               {"forest", 100, 300.0 / 102, 200.0 * 99 * 201 / (102 * 102 * 103)},
               {"nested", 100, 7.242872409089, 47.54079926565},
               {"rna", 100, 31.88054578404, 7.46064936033},
               {"trie", 100, 990.0 / 7, 2970.0 / 49}};
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(known); k++) {
    workspace_succeeds(workspace,
                       arena_format(workspace->arena, SAMPLE "%s --size %d --count 1000 >w.txt",
                                    known[k].name, known[k].n));
    json_t *results =
        workspace_results(workspace, arena_format(workspace->arena,
                                                  "import \"tests/answer/series/grammars.mla\"\n"
                                                  "analyze %s { inputs = words(\"w.txt\") }",
                                                  known[k].name));
    g_assert_cmpfloat(number_at(results, "0/observed/0/n"), ==, known[k].n);
    g_assert_cmpfloat(number_at(results, "0/observed/0/runs"), ==, 1000);
    g_assert_cmpfloat_with_epsilon(number_at(results, "0/observed/0/mean"), known[k].mean,
                                   4 * sqrt(known[k].variance / 1000));
  }
}

static void test_models(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "one.txt", "aa\nbbbbbbbb\n");
  workspace_write(workspace, "two.txt", "ccc\n");
  workspace_write(workspace, "spec.mla",
                  "encoding e { S -> \"a\" S | \"b\" S | \"c\" S | \"\" }\n"
                  "input one = words(\"one.txt\")\ninput two = words(\"two.txt\")\n"
                  "analyze e { inputs = one, two }");
  workspace_succeeds(workspace, "mla run spec.mla --save m");
  assert_prints(workspace, "mla sample m --input one --size 4", "aaaa\n");
  assert_prints(workspace, "mla sample m --input one --size 5", "bbbbb\n");
  assert_prints(workspace, "mla sample m --input two --size 5", "ccccc\n");
  assert_prints(workspace, "mla sample m --input one --count 50 | tr -d '\\n' | tr -s b", "b");
  assert_fails(workspace, "mla sample m", 2, "choose with --input among one, two");
  assert_fails(workspace, "mla sample m --input on", 2, "--input takes one of one, two");
  assert_fails(workspace, "mla sample m --set p=1", 2, "is a saved model");
  assert_fails(workspace, "mla sample spec.mla", 2, "'e' has no probabilities");
}

/* The program never ends, so it cannot have been run. */
static void test_blocks(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "program p = mix \"\"\"\n   ENT1 N\n1H LDA INPUT,1\n   J1P 1B\n\"\"\"\n"
                  "encoding e of p {\n block start = 1; block round = 2..3\n"
                  " Run -> 1: start Loop\n Loop -> 1/2: round z | 1/2: round z Loop\n}\nanalyze e");
  assert_prints(workspace, "mla sample spec.mla --size 3", "start round round round\n");
}

static void test_messages(void) {
  static const char *const mistakes[][2] = {
      {SAMPLE "peaks --size 7", "no word of size 7; the nearest sizes are 6 and 8"},
      {SAMPLE "peaks --size 0", "no word of size 0; the nearest size is 2"},
      {SAMPLE "ternary --size 5..6", "no word of size 5 to 6; the nearest sizes are 4 and 7"},
      {SAMPLE "gaps --size 23", "the nearest sizes are 22 and 24"},
      {SAMPLE "finite --size 2", "the nearest sizes are 1 and 67"},
      {SAMPLE "finite --size 10^9", "the nearest size is 69"},
      {SAMPLE "peaks --size 10^9", "can be drawn up to a size of about"},
      {SAMPLE "runaway", "may go on for ever, with probability 0.5;"},
      {SAMPLE "peaks --size 9..3", "--size takes a size such as"},
      {SAMPLE "peaks --size 2.5", "--size takes a size such as"},
      {SAMPLE "peaks --size ''", "--size takes a size such as"},
      {SAMPLE "peaks --count many", "--count takes a whole number"},
      {SAMPLE "peaks --input permutation", "those of 'peaks' are given"},
      {SAMPLE "peak", "--subject takes one of"},
      {"mla sample tests/answer/sample/grammars.mla", "choose with --subject among trie, peaks"},
      {"mla sample examples/insertion.mla", "words come from an encoding"},
  };
  g_autoptr(Workspace) workspace = workspace_new();
  for (size_t k = 0; k < G_N_ELEMENTS(mistakes); k++)
    assert_fails(workspace, mistakes[k][0], 2, mistakes[k][1]);
}

static void test_limits(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "encoding long { S -> 1/10^15: \"\" | \"sixteen letters!\" S }\n"
                  "encoding idle { S -> 1/10^15: \"a\" | S }\n"
                  "encoding never { S -> 0: \"a\" | \"b\" S }\nanalyze long, idle, never");
  assert_fails(workspace, "mla sample spec.mla --subject long", 3, "the limit of 250 MB");
  assert_fails(workspace, "mla sample spec.mla --subject idle", 3, "the limit of 10^8 steps");
  assert_fails(workspace, "mla sample spec.mla --subject never", 2, "makes no word");
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/sample/seeds", test_seeds);
  g_test_add_func("/sample/long-words", test_long_words);
  g_test_add_func("/sample/training", test_training);
  g_test_add_func("/sample/models", test_models);
  g_test_add_func("/sample/blocks", test_blocks);
  g_test_add_func("/sample/messages", test_messages);
  g_test_add_func("/sample/limits", test_limits);
  return g_test_run();
}
