/* Every spec in examples/ runs, and those that quote a theory agree with it. */
#include "tests/support/workspace.h"

static const struct {
  const char *spec, *path;
  double value;
} theories[] = {
    {"quicksort.mla", "results/0/mean/terms/0", 2},
    {"quicksort.mla", "results/1/mean/terms/0", 1.9},
    {"hash_table.mla", "results/0/mean/terms/0", 1.0 / 128},
    {"hash_table.mla", "results/1/mean/terms/0", 1.0 / 64},
    {"trie_profile.mla", "results/0/mean/terms/0", 1 / G_LN2},
};

static void test_example(gconstpointer name) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *report = workspace_json(
      workspace, arena_format(workspace->arena, "mla run --json examples/%s", (const char *)name));
  g_assert_cmpuint(json_array_size(value_at(report, "results")), >, 0);
  for (size_t k = 0; k < G_N_ELEMENTS(theories); k++)
    if (g_str_equal(name, theories[k].spec))
      g_assert_cmpfloat_with_epsilon(number_at(value_at(report, theories[k].path), "coefficient"),
                                     theories[k].value, 0.02 * theories[k].value);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "examples", nullptr);
  g_autoptr(GDir) files = g_dir_open(folder, 0, nullptr);
  g_assert_nonnull(files);
  for (const char *name; (name = g_dir_read_name(files));) {
    g_autofree char *title = g_strconcat("/cli/examples/", name, nullptr);
    if (g_str_has_suffix(name, ".mla"))
      g_test_add_data_func_full(title, g_strdup(name), test_example, g_free);
  }
  return g_test_run();
}
