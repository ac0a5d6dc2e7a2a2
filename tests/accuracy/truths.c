/* Holds the generator's true means against runs, and its leading terms against those means. */
#include "expr/lower.h"
#include "tests/accuracy/generator.h"
#include "tests/support/workspace.h"

#include <math.h>

constexpr double MOST_DEVIATIONS = 4.5;

/* Small constants put every threshold within the sizes that are run. */
static Generated with_small_constants(const PartKind *kind) {
  Generated program = generated_of_kind(kind, (uint32_t)(kind - PART_KINDS));
  for (size_t k = 0; k < PART_CONSTANTS; k++)
    program.parts->constants.all[k] = MIN(program.parts->constants.all[k], 70);
  return program;
}

static void check_means(const Generated *program, int samples) {
  g_autoptr(Workspace) workspace = workspace_new();
  Arena *arena = workspace->arena;
  const char *settings = arena_format(arena, "  sizes = 7, 64, 149\n  samples = %d\n", samples);
  workspace_write(workspace, "p.c", generated_source(arena, program));
  json_t *rows = value_at(
      workspace_results(workspace, generated_spec(arena, program, "p", settings)), "0/observed");
  g_assert_cmpuint(json_array_size(rows), ==, 3);
  for (size_t k = 0; k < json_array_size(rows); k++) {
    json_t *row = json_array_get(rows, k);
    double truth = generated_mean(program, (int64_t)number_at(row, "n"));
    double error = sqrt(json_number_value(value_at(row, "variance")) / number_at(row, "runs"));
    g_assert_cmpfloat_with_epsilon(number_at(row, "mean"), truth, MOST_DEVIATIONS * error + 1e-6);
  }
}

/* The sizes lie at the same phase of ripples in base 2, and nearly so in base 3. */
static void check_leader(const Generated *program) {
  constexpr int64_t SMALL = 1 << 21;
  constexpr int64_t LARGE = SMALL << 19;
  Arena *arena = arena_new();
  const Expr *leader = expr_parse(arena, generated_leader(arena, program));
  double small = generated_mean(program, SMALL) / expr_value(leader, (double)SMALL);
  double large = generated_mean(program, LARGE) / expr_value(leader, (double)LARGE);
  /* A logarithm more or less would make this 0.64. */
  g_assert_cmpfloat(fabs(log(large / small)), <, 0.25);
  arena_free(arena);
}

static void test_kind(gconstpointer data) {
  const PartKind *kind = data;
  Generated program = with_small_constants(kind);
  check_means(&program, kind->noise == NOISE_NONE ? 2 : 2000);
  check_leader(&program);
}

static void test_mixtures(void) {
  for (uint32_t seed = 1; seed <= 4; seed++) {
    Generated program = generated_from_seed(seed);
    check_means(&program, 200);
  }
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  for (const PartKind *kind = PART_KINDS; kind < PART_KINDS + PART_KIND_COUNT; kind++) {
    g_autofree char *path = g_strconcat("/accuracy/truths/", kind->name, nullptr);
    g_test_add_data_func(path, kind, test_kind);
  }
  g_test_add_func("/accuracy/truths/mixtures", test_mixtures);
  g_test_set_nonfatal_assertions();
  return g_test_run();
}
