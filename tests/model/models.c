/* Saving a model, and querying it. */
#include "base/diagnostics.h"
#include "model/json.h"
#include "tests/support/messages.h"
#include "tests/support/workspace.h"

#include <string.h>

static void write_spec(const Workspace *workspace, const char *cost) {
  workspace_write(workspace, "spec.mla",
                  arena_format(workspace->arena,
                               "import sorting\n"
                               "cost jumps = op(\"J*\")\n"
                               "analyze insertion, heapsort {\n"
                               "  inputs = permutation, each(integer(1, 5))\n"
                               "  sizes = 8..128 times 1.3; samples = 100; costs = %s; at = 1000\n"
                               "}\n",
                               cost));
}

static Workspace *workspace_with_model(void) {
  Workspace *workspace = workspace_new();
  write_spec(workspace, "time");
  workspace_output(workspace, "mla run spec.mla --save m");
  return workspace;
}

static void test_query_equals_run(void) {
  g_autoptr(Workspace) workspace = workspace_with_model();
  g_assert_cmpstr(
      workspace_output(workspace, "mla query m --json --show probabilities,listing"), ==,
      workspace_output(workspace, "mla run spec.mla --json --show probabilities,listing"));
  write_spec(workspace, "comparisons + jumps/n");
  g_assert_cmpstr(workspace_output(workspace, "mla query m --json --cost 'comparisons + jumps/n'"),
                  ==, workspace_output(workspace, "mla run spec.mla --json"));
}

static void test_narrowing(void) {
  g_autoptr(Workspace) workspace = workspace_with_model();
  json_t *results = value_at(
      workspace_json(workspace, "mla query m --json --cost 'line(27)' --input permutation"),
      "results");
  g_assert_cmpuint(json_array_size(results), ==, 1);
  g_assert_cmpstr(text_at(results, "0/subject"), ==, "heapsort");
  assert_contains(
      workspace_shell(workspace, "mla query m --cost 'line(27)' --subject insertion").err,
      "--cost:1:1: error: line(27) matches nothing");
  assert_contains(workspace_shell(workspace, "mla query m --subject heap_sort").err,
                  "did you mean 'heapsort'?");
}

static void test_damage(void) {
  g_autoptr(Workspace) workspace = workspace_with_model();
  assert_contains(workspace_shell(workspace, "head -c 3000 m >cut; mla query cut").err,
                  "cannot read 'cut': it is damaged");
  assert_contains(workspace_shell(workspace, "sed 's/\"n\":8,/\"n\":7,/' m >x; mla query x").err,
                  "it is damaged");
  assert_contains(workspace_shell(workspace, "sed '1s/:1,/:99,/' m >new; mla query new").err,
                  "it has format 99");
}

/* With a right checksum, as another program might write it. */
static void test_given_grammar_is_checked(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "spec.mla",
                  "encoding e { S -> 1/4: \"a\" S | 3/4: \"b\" }\nanalyze e");
  workspace_output(workspace, "mla run spec.mla --save m");
  static const char *const changes[] = {"", "s/\"marker\"/\"other\"/", "s|\"1/4\"|\"-1/4\"|",
                                        "s|\"1/4\"|\"5/4\"|"};
  for (size_t k = 0; k < G_N_ELEMENTS(changes); k++) {
    json_t *json =
        workspace_json(workspace, arena_format(workspace->arena, "sed '1d;%s' m", changes[k]));
    g_assert_cmpint(model_from_json(workspace->arena, json) != nullptr, ==, k == 0);
  }
}

static void test_failed_save_keeps_the_old_model(void) {
  g_autoptr(Workspace) workspace = workspace_with_model();
  const char *before = workspace_read(workspace, "m");
  Outcome outcome = workspace_shell(workspace, "ulimit -f 8; mla run spec.mla --seed 2 --save m");
  assert_contains(outcome.err, "cannot save to 'm'");
  g_assert_cmpint(outcome.status, ==, STATUS_MISTAKE);
  g_assert_cmpstr(workspace_read(workspace, "m"), ==, before);
  g_assert_cmpstr(workspace_output(workspace, "echo m*"), ==, "m\n");
}

/* Every format that was ever written stays in tests/models, and must open whole. */
static void test_format_1(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *results = value_at(
      workspace_json(workspace, "mla query tests/models/format-1.model --json"), "results");
  g_assert_cmpuint(json_array_size(results), ==, 3);
  g_assert_cmpstr(text_at(results, "0/observed/3/exact_mean"), ==, "1643/20");
  g_assert_cmpstr(text_at(results, "0/observed/3/exact_variance"), ==, "108611/400");
  g_assert_cmpfloat_with_epsilon(number_at(results, "1/mean/terms/0/coefficient"), 0.25, 0.01);
  g_assert_cmpfloat(number_at(results, "1/predicted/0/n"), ==, 1000);
  g_assert_cmpstr(text_at(results, "2/mean/formula"), ==, "9/4*n^2 + 31/4*n - 3*H(n) - 6");
}

/* Replaces a member of `json` or, mostly, of something inside it. */
static void alter(GRand *random, json_t *json, json_t *value) {
  size_t pick = g_rand_int(random) % (json_array_size(json) + json_object_size(json));
  void *member = json_object_iter(json);
  for (size_t k = 0; member && k < pick; k++)
    member = json_object_iter_next(json, member);
  json_t *child = member ? json_object_iter_value(member) : json_array_get(json, pick);
  if ((json_array_size(child) || json_object_size(child)) && g_rand_int_range(random, 0, 8))
    alter(random, child, value);
  else if (member)
    json_object_iter_set_new(json, member, value);
  else
    json_array_set_new(json, pick, value);
}

/* Past the checksum, the reader still trusts nothing: what it accepts, it can write again. */
static void test_altered_contents(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  const char *body = strchr(workspace_read(workspace, "tests/models/format-1.model"), '\n');
  static const char *const values[] = {"-1",    "0",  "3",  "99999", "\"\"",
                                       "\"n\"", "[]", "{}", "null"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  size_t refused = 0;
  for (int trial = 0; trial < 300; trial++) {
    g_autoptr(Arena) arena = arena_new();
    json_auto_t *json = json_loads(body, 0, nullptr);
    alter(random, json,
          json_loads(values[g_rand_int(random) % G_N_ELEMENTS(values)], JSON_DECODE_ANY, nullptr));
    const Model *model = model_from_json(arena, json);
    json_auto_t *again = model ? model_to_json(model) : nullptr;
    g_assert_true(!model || model_from_json(arena, again));
    refused += !model;
  }
  g_assert_cmpuint(refused, >, 100);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/models/query-equals-run", test_query_equals_run);
  g_test_add_func("/models/narrowing", test_narrowing);
  g_test_add_func("/models/damage", test_damage);
  g_test_add_func("/models/given-grammar-is-checked", test_given_grammar_is_checked);
  g_test_add_func("/models/failed-save-keeps-the-old-model", test_failed_save_keeps_the_old_model);
  g_test_add_func("/models/format-1", test_format_1);
  g_test_add_func("/models/altered-contents", test_altered_contents);
  return g_test_run();
}
