/* The reader of saved models, on contents that have passed the checksum. */
#include "model/json.h"
#include "tests/support/workspace.h"

#include <string.h>

/* With a right checksum, as another program might write it. */
static void test_given_grammar_is_checked(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_output(workspace, "mla run tests/model/saved/given.mla --save m");
  static const char *const changes[] = {"", "s/\"marker\"/\"other\"/", "s|\"1/4\"|\"-1/4\"|",
                                        "s|\"1/4\"|\"5/4\"|"};
  for (size_t k = 0; k < G_N_ELEMENTS(changes); k++) {
    json_t *json =
        workspace_json(workspace, arena_format(workspace->arena, "sed '1d;%s' m", changes[k]));
    g_assert_cmpint(model_from_json(workspace->arena, json) != nullptr, ==, k == 0);
  }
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
  g_test_add_func("/model/reader/given-grammar-is-checked", test_given_grammar_is_checked);
  g_test_add_func("/model/reader/altered-contents", test_altered_contents);
  return g_test_run();
}
