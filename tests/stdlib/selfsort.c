/* The self-improving sorter's library: its trees against brute force, its output against qsort. */
#include "stdlib/selfsort.h"
#include "stdlib/selfsort_trees.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr int MOST_BUCKETS = 40;
constexpr int DEEP = 64;
constexpr int METHODS = SELFSORT_SPARSE + 1;

typedef struct {
  uint32_t count, below[MOST_BUCKETS + 1];
  SelfsortNode nodes[MOST_BUCKETS];
} Tree;

static Tree tree_of(const uint32_t *tallies, uint32_t count) {
  Tree tree = {.count = count};
  for (uint32_t k = 0; k < count; k++)
    tree.below[k + 1] = tree.below[k] + tallies[k];
  return tree;
}

static uint64_t weight_of(const Tree *tree, uint32_t first, uint32_t end) {
  return (uint64_t)(tree->below[end] - tree->below[first]) * tree->count + end - first;
}

/* A depth of 0 stands for the optimal tree. */
static uint64_t build_and_cost(Tree *tree, unsigned depth, uint32_t *depths) {
  SelfsortWeights weights = {.bucket_count = tree->count, .below = tree->below};
  uint64_t costs[(MOST_BUCKETS + 1) * (MOST_BUCKETS + 1)], cost = 0;
  uint32_t splits[G_N_ELEMENTS(costs)];
  if (depth)
    selfsort_build_balanced(tree->nodes, &weights, depth);
  else
    selfsort_build_optimal(tree->nodes, &weights, (SelfsortTables){costs, splits});
  for (uint32_t bucket = 0; bucket < tree->count; bucket++) {
    SelfsortPath path = {tree->nodes, tree->nodes, 0, tree->count};
    for (depths[bucket] = 0; path.end - path.first > 1; depths[bucket]++)
      path = selfsort_path_step(path, bucket >= selfsort_path_split(path));
    g_assert_cmpuint(path.first, ==, bucket);
    cost += depths[bucket] * weight_of(tree, bucket, bucket + 1);
  }
  return cost;
}

static void test_known_trees(void) {
  Tree tree = tree_of((uint32_t[]){1, 0, 7, 6, 2, 9, 0, 5}, 8);
  uint32_t depths[8];
  g_assert_cmpuint(build_and_cost(&tree, 0, depths), ==, 681);
  g_assert_cmpuint(build_and_cost(&tree, 1, depths), ==, 744);
  g_assert_cmpuint(build_and_cost(&tree, DEEP, depths), ==, 705);
  const uint32_t expected[] = {4, 4, 3, 2, 3, 3, 3, 3};
  g_assert_true(memcmp(depths, expected, sizeof expected) == 0);
}

static uint64_t cheapest_by_trying_all(const Tree *tree, uint32_t first, uint32_t end) {
  uint64_t least = end - first > 1 ? UINT64_MAX : 0;
  for (uint32_t split = first + 1; split < end; split++) {
    uint64_t cost = weight_of(tree, first, end) + cheapest_by_trying_all(tree, first, split) +
                    cheapest_by_trying_all(tree, split, end);
    least = MIN(least, cost);
  }
  return least;
}

static void test_random_trees(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 600; trial++) {
    uint32_t count = (uint32_t)g_rand_int_range(random, 2, trial % 2 ? 10 : MOST_BUCKETS + 1);
    uint32_t tallies[MOST_BUCKETS], depths[MOST_BUCKETS];
    for (uint32_t k = 0; k < count; k++)
      tallies[k] =
          g_rand_boolean(random) ? 0 : g_rand_int(random) >> g_rand_int_range(random, 16, 32);
    Tree tree = tree_of(tallies, count);
    uint64_t optimal = build_and_cost(&tree, 0, depths),
             balanced = build_and_cost(&tree, DEEP, depths);
    if (count < 10)
      g_assert_cmpuint(optimal, ==, cheapest_by_trying_all(&tree, 0, count));
    double total = (double)weight_of(&tree, 0, count), bits = 0;
    for (uint32_t k = 0; k < count; k++)
      bits -= (double)weight_of(&tree, k, k + 1) / total *
              log2((double)weight_of(&tree, k, k + 1) / total);
    g_assert_cmpuint(optimal, <=, balanced);
    g_assert_cmpfloat((double)balanced / total, <, bits + 2);
  }
}

typedef struct {
  GRand *random;
  int kind;
  size_t left; /* inputs */
} Supply;

constexpr int KINDS = 6;
constexpr int WITH_NAN = KINDS;

static bool draw(double *keys, size_t n, void *context) {
  static const double odd[] = {-INFINITY, -DBL_MAX, -1, -0.0, 0.0, DBL_TRUE_MIN, DBL_MAX, INFINITY};
  Supply *supply = context;
  for (size_t k = 0; k < n; k++) {
    double unit = g_rand_double(supply->random);
    const double kinds[] = {unit,
                            (double)k + unit,
                            floor(3 * unit),
                            7,
                            copysign(exp(40 * unit), sin((double)k)),
                            odd[(size_t)(unit * 8)],
                            k == n / 2 ? (double)NAN : unit};
    keys[k] = kinds[supply->kind];
  }
  return supply->left-- > 0;
}

static int compare_bits(const void *a, const void *b) { return memcmp(a, b, sizeof(double)); }

static void check_sorts(Selfsort *sorter, size_t n, Supply *supply) {
  g_autofree double *keys = g_new(double, n);
  draw(keys, n, supply);
  g_autofree double *given = g_memdup2(keys, n * sizeof *keys);
  g_assert_cmpint(selfsort_sort(sorter, keys, n), ==, SELFSORT_DONE);
  for (size_t k = 1; k < n; k++)
    g_assert_true(keys[k - 1] <= keys[k]);
  qsort(keys, n, sizeof *keys, compare_bits);
  qsort(given, n, sizeof *keys, compare_bits);
  g_assert_true(memcmp(keys, given, n * sizeof *keys) == 0);
}

static void test_any_input_after_any_training(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  static const size_t sizes[] = {1, 2, 3, 17, 150};
  for (size_t trial = 0; trial < G_N_ELEMENTS(sizes) * METHODS * KINDS; trial++) {
    size_t n = sizes[trial / METHODS / KINDS];
    Selfsort *sorter = nullptr;
    SelfsortOptions options = {
        .method = (SelfsortMethod)(trial % METHODS), .epsilon = 0.5, .samples = n > 20 ? 30 : 0};
    Supply training = {random, (int)(trial / METHODS % KINDS), SIZE_MAX};
    g_assert_cmpint(selfsort_train(&sorter, n, options, draw, &training), ==, SELFSORT_DONE);
    for (int kind = 0; kind < KINDS; kind++)
      check_sorts(sorter, n, &(Supply){random, kind, SIZE_MAX});
    selfsort_free(sorter);
  }
}

static SelfsortStatus try_training(size_t n, SelfsortOptions options, int kind, size_t inputs) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  Selfsort *sorter = nullptr;
  SelfsortStatus status =
      selfsort_train(&sorter, n, options, draw, &(Supply){random, kind, inputs});
  g_assert_true((sorter != nullptr) == (status == SELFSORT_DONE));
  selfsort_free(sorter);
  return status;
}

static void test_refusals(void) {
  SelfsortOptions fast = {}, optimal = {.method = SELFSORT_OPTIMAL};
  static const double epsilons[] = {0, -1, 1.01, NAN};
  for (size_t k = 0; k < G_N_ELEMENTS(epsilons); k++)
    g_assert_cmpint(
        try_training(9, (SelfsortOptions){.method = SELFSORT_PRUNED, .epsilon = epsilons[k]}, 0,
                     SIZE_MAX),
        ==, SELFSORT_BAD_EPSILON);
  g_assert_cmpint(try_training(0, fast, 0, SIZE_MAX), ==, SELFSORT_BAD_LENGTH);
  g_assert_cmpint(try_training(9, fast, WITH_NAN, SIZE_MAX), ==, SELFSORT_NAN);
  g_assert_cmpint(try_training(9, fast, 0, 0), ==, SELFSORT_TOO_FEW_SAMPLES);
  g_assert_cmpint(try_training(9, fast, 0, 1), ==, SELFSORT_DONE);
  g_assert_cmpint(try_training(9, optimal, 0, 64 + 899), ==, SELFSORT_TOO_FEW_SAMPLES);
  g_assert_cmpint(try_training(9, optimal, 0, 64 + 900), ==, SELFSORT_DONE);
  g_assert_cmpint(try_training(100000, optimal, 0, SIZE_MAX), ==, SELFSORT_TOO_LARGE);

  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  Selfsort *sorter = nullptr;
  selfsort_train(&sorter, 3, optimal, draw, &(Supply){random, 0, SIZE_MAX});
  double keys[] = {2, 1, NAN};
  g_assert_cmpint(selfsort_sort(sorter, keys, 2), ==, SELFSORT_BAD_LENGTH);
  g_assert_cmpint(selfsort_sort(sorter, keys, 3), ==, SELFSORT_NAN);
  g_assert_cmpfloat(keys[0], ==, 2);
  selfsort_free(sorter);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/stdlib/selfsort/known-trees", test_known_trees);
  g_test_add_func("/stdlib/selfsort/random-trees", test_random_trees);
  g_test_add_func("/stdlib/selfsort/any-input-after-any-training",
                  test_any_input_after_any_training);
  g_test_add_func("/stdlib/selfsort/refusals", test_refusals);
  return g_test_run();
}
