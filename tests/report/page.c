/* --html and --svg, as a user calls them. */
#include "report/html/page.h"
#include "expr/lower.h"
#include "tests/report/hostile.h"
#include "tests/support/messages.h"

#include <string.h>

static void assert_lacks(const char *text, const char *part) {
  if (strstr(text, part))
    g_error("found \"%.80s\"", strstr(text, part));
}

/* The first group of each match, joined. */
static const char *matches(Arena *arena, const char *text, const char *pattern, const char *joint) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  GString *all = g_string_new(nullptr);
  for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, nullptr)) {
    g_autofree char *found = g_match_info_fetch(match, 1);
    g_string_append_printf(all, "%s%s", found, joint);
  }
  return arena_take_string(arena, all);
}

static void test_query_gives_the_same_page(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "import sorting\n"
                  "analyze insertion, heapsort { sizes = 4..100 times 1.4; samples = 200 }");
  g_assert_cmpstr(workspace_output(workspace, "mla run spec.mla --save m --html run.html"), ==,
                  workspace_output(workspace, "mla query m"));
  workspace_succeeds(workspace, "mla query m --html query.html && cmp run.html query.html");
  const char *page = workspace_read(workspace, "run.html");
  static const char *const parts[] = {"<math>",           "becomes cheaper than", ">crossover<",
                                      ">trained range<",  "up to 64 runs",        "residuals of",
                                      "sample of permut", ">99% interval<",       "mean count",
                                      "to a grammar",     "generating function"};
  for (size_t k = 0; k < G_N_ELEMENTS(parts); k++)
    assert_contains(page, parts[k]);
  g_assert_cmpstr(matches(workspace->arena, page, "(<script|src=|href=|url\\(|\\bnan\\b)", " "), ==,
                  "");
}

/* Of the 24 orders of four keys, 6, 11, 6 and 1 change the maximum 0, 1, 2 and 3 times. */
static void test_quartiles(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "program p = \"examples/maximum.mixal\"\n"
                  "analyze p { inputs = all(permutation); sizes = 4; costs = line(9) }");
  workspace_succeeds(workspace, "mla run spec.mla --svg plots");
  const char *plot = workspace_read(workspace, "plots/line-9-of-p-on-all-permutation.svg");
  const char *box = matches(workspace->arena, plot, "\"box c1\" d=\"(M[^\"]*V[^\"]*)", "");
  g_auto(GStrv) y = g_strsplit(matches(workspace->arena, box, "[ V]([0-9.]+)", " "), " ", -1);
  g_assert_cmpuint(g_strv_length(y), ==, 5);
  double least = g_strtod(y[0], nullptr), unit = (g_strtod(y[1], nullptr) - least) / 3;
  g_assert_cmpfloat_with_epsilon((g_strtod(y[2], nullptr) - least) / unit, 0.75, 0.01);
  g_assert_cmpfloat_with_epsilon((g_strtod(y[3], nullptr) - least) / unit, 2, 0.01);
  const char *two = matches(workspace->arena, plot, "y=\"([0-9.]+)\">2</text>", "");
  g_assert_cmpfloat_with_epsilon(g_strtod(two, nullptr) - 4, g_strtod(y[3], nullptr), 0.11);
}

static void test_trees_and_profiles(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "import tries\n"
                  "analyze trie_scheme { inputs = each(uniform(0, 1)); sizes = 10, 20\n"
                  "  samples = 200; costs = height; profile = nodes }");
  workspace_succeeds(workspace,
                     "mla run spec.mla --svg plots/ && ls plots/profile-of-nodes-at-n-20* "
                     "plots/heights-at-n-20* plots/probabilities-at-n-20*");
  const char *tree = workspace_output(workspace, "cat plots/a-tree-*");
  const char *word = matches(workspace->arena, tree, "class=\"leaf[^>]*>([^<]*)", "");
  g_assert_true(
      g_regex_match_simple("^(\\(\\|\\)\\||\\(\\|?\\)(?1)|\\((?1)\\)(?:\\||(?1))?)$", word, 0, 0));
  g_assert_cmpuint(strlen(matches(workspace->arena, word, "(\\|)", "")), ==, 10);
}

static void test_long_formulas_are_cut(void) {
  g_autoptr(Arena) arena = arena_new();
  DocumentPart *document = document_new(arena, prose_text("title"));
  DISPLAY(SECTION(document, "section"), expr_parse(arena, "2^16000"));
  const char *page = strstr(html_page(document).text, "<body>");
  g_assert_cmpuint(strlen(page), <, 3500);
  assert_contains(page, "…</code>");
}

static void test_page_changes_no_output(void) {
  static const char *const options[] = {"", "--json", "--latex", "--csv", "--show series,listing"};
  g_autoptr(Workspace) workspace = workspace_new();
  write_hostile_spec(workspace);
  workspace_succeeds(
      workspace, "cat examples/maximum.mla spec.mla | sed s,maximum.mixal,examples/maximum.mixal, "
                 ">both.mla && mla run both.mla --save m");
  for (size_t k = 0; k < G_N_ELEMENTS(options); k++) {
    const char *command = arena_format(workspace->arena, "mla query m %s", options[k]);
    g_assert_cmpstr(
        workspace_output(workspace, arena_format(workspace->arena, "%s --html p", command)), ==,
        workspace_output(workspace, command));
  }
}

static void test_text_stays_text(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  write_hostile_spec(workspace);
  const char *page =
      workspace_output(workspace, "mla run spec.mla --html p --svg plots >/dev/null && cat p");
  const char *plots = workspace_output(workspace, "cat plots/*");
  for (int k = 0; k < 2; k++) {
    const char *text = k ? page : plots;
    g_assert_true(g_utf8_validate(text, -1, nullptr));
    g_assert_cmpstr(matches(workspace->arena, text,
                            "(<img|<script|&#x|\\x{ffff}|[\\x01-\\x08\\x0e-\\x1f])", " "),
                    ==, "");
    assert_contains(text, "&lt;img src=y&gt;%s");
    assert_contains(text, "z&lt;/svg&gt;&quot;&amp;\\");
  }
  assert_contains(page, "&lt;script&gt;alert(1)&lt;/script&gt; ]]&gt; &amp;lt;");
  static const GMarkupParser parser = {};
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, nullptr, nullptr);
  g_assert_true(g_markup_parse_context_parse(context, plots, -1, nullptr));
  g_assert_true(g_markup_parse_context_end_parse(context, nullptr));
  g_assert_cmpstr(workspace_output(workspace, "ls plots | tr -d 'a-z0-9._\\n-'"), ==, "");

  /* Outside its strings, the graph has only words of its own. */
  g_autoptr(GRegex) strings = g_regex_new("\"(?:[^\"\\\\]|\\\\.)*\"", 0, 0, nullptr);
  const char *graph = workspace_output(workspace, "mla compile spec.mla --emit dot");
  g_autofree char *rest = g_regex_replace_literal(strings, graph, -1, 0, "", 0, nullptr);
  g_assert_cmpstr(matches(workspace->arena, rest, "([\"<&\\\\/])", " "), ==, "");
  assert_contains(graph, "&amp;");
}

static void test_data_stay_private(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  write_hostile_spec(workspace);
  workspace_succeeds(workspace, "mla run spec.mla --save m");
  json_t *sample = value_at(workspace_json(workspace, "tail -n 1 m"),
                            "analyses/0/subjects/0/trainings/0/sample/parts/0");
  g_autofree char *keys = json_dumps(value_at(sample, "keys"), JSON_COMPACT);
  g_assert_cmpstr(keys, ==, "[2.0,1.0,3.0]");
  workspace_succeeds(workspace, "mla run examples/parser.mla --save m");
  assert_lacks(workspace_read(workspace, "m"), "\"sample\"");
}

/* The spec would fault, with another status, if it were run. */
static void test_bad_paths_are_refused_first(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "loop.mixal", "START JMP START\n END START\n");
  workspace_write(workspace, "mine.html", "<!DOCTYPE html>\nmine");
  static const char *const options[] = {"--html none/p", "--html .",         "--html ''",
                                        "--html new/",   "--html mine.html", "--html mine.html/p",
                                        "--svg none/d",  "--svg mine.html",  "--svg ''"};
  for (size_t k = 0; k < G_N_ELEMENTS(options); k++) {
    Outcome outcome = workspace_shell(
        workspace, arena_format(workspace->arena, "mla run loop.mixal %s", options[k]));
    g_assert_cmpint(outcome.status, ==, STATUS_MISTAKE);
    assert_contains(outcome.err, "cannot write");
  }
  g_assert_cmpstr(workspace_read(workspace, "mine.html"), ==, "<!DOCTYPE html>\nmine");
  workspace_succeeds(workspace, "for k in 1 2; do mla run examples/maximum.mla --html p --svg d "
                                "|| exit; done; cp p old; mla run loop.mixal --html p; cmp p old");
}

static void test_old_models_have_pages(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_succeeds(workspace, "for m in $(grep -l '^{\"mla_model' tests/models/*); do rm -f p; "
                                "mla query $m --html p; grep -q '<svg' p || exit; done; test -s p");
}

static void test_big_programs_are_capped(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) program = g_string_new("START ENT1 N\n");
  for (int k = 0; k < 400; k++)
    g_string_append_printf(program, " CMP1 INPUT+%d\n JL *+2\n INCA 1\n", 1 + k % 4);
  g_string_append(program, " HLT\nINPUT EQU 3000\n END START\n");
  workspace_write(workspace, "big.mixal", program->str);
  workspace_write(workspace, "spec.mla",
                  "program p = \"big.mixal\"\nanalyze p { sizes = 4..100; samples = 2 }");
  workspace_succeeds(workspace, "mla run spec.mla --html p");
  const char *page = workspace_read(workspace, "p");
  g_assert_cmpuint(strlen(page), <, 500000);
  assert_contains(page, "--show listing");
  assert_contains(page, "--show probabilities");
  assert_contains(page, "more lines are left out");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/page/query-gives-the-same-page", test_query_gives_the_same_page);
  g_test_add_func("/page/quartiles", test_quartiles);
  g_test_add_func("/page/trees-and-profiles", test_trees_and_profiles);
  g_test_add_func("/page/long-formulas-are-cut", test_long_formulas_are_cut);
  g_test_add_func("/page/changes-no-output", test_page_changes_no_output);
  g_test_add_func("/page/text-stays-text", test_text_stays_text);
  g_test_add_func("/page/data-stay-private", test_data_stay_private);
  g_test_add_func("/page/bad-paths-are-refused-first", test_bad_paths_are_refused_first);
  g_test_add_func("/page/old-models-have-pages", test_old_models_have_pages);
  g_test_add_func("/page/big-programs-are-capped", test_big_programs_are_capped);
  return g_test_run();
}
