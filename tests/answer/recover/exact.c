/* Exact recovery: known closed forms are found, and sequences without one get no conjecture. */
#include "answer/recover/exact.h"

#include "expr/lower.h"
#include "tests/support/workspace.h"

#include <math.h>
#include <string.h>

constexpr int SIZE_LIMIT = 64;

typedef struct {
  int64_t sizes[SIZE_LIMIT];
  mpq_ptr values;
  size_t count;
} Sequence;

static Sequence sequence_of(Arena *arena, const char *formula, int64_t first, int64_t last,
                            int64_t step) {
  Sequence sequence = {.values = arena_rationals(arena, SIZE_LIMIT)};
  const Expr *function = expr_parse(arena, formula);
  for (int64_t n = first; n <= last; n += step) {
    g_assert_true(expr_exact(sequence.values + sequence.count, function, n));
    sequence.sizes[sequence.count++] = n;
  }
  return sequence;
}

static bool conjectures(Recovery *recovery, Arena *arena, const Sequence *sequence) {
  mpq_srcptr values[SIZE_LIMIT];
  for (size_t i = 0; i < sequence->count; i++)
    values[i] = sequence->values + i;
  Recoverer *recoverer = recoverer_new(arena, sequence->sizes, sequence->count, nullptr, 0);
  return exact_recover(recovery, recoverer, values) && recovery->convincing;
}

static void assert_no_conjecture(Arena *arena, const Sequence *sequence, const char *name) {
  Recovery recovery;
  if (!conjectures(&recovery, arena, sequence))
    return;
  Formula formula = {.terms = recovery.terms, .term_count = recovery.term_count};
  g_test_fail_printf("%s up to %d gave %s", name, (int)sequence->sizes[sequence->count - 1],
                     formula_text(arena, &formula));
}

static const struct {
  const char *formula;
  int64_t first, last, step;
} CLOSED_FORMS[] = {
    {"0", 4, 20, 4},
    {"n*(n - 1)/2", 10, 50, 10},
    {"n*(n - 1)*(n - 2)*(n - 3)*(n - 4)*(n - 5)/720 + n^2", 1, 20, 1},
    {"n*(n - 1)/2", 1, 9, 1},
    {"floor(n/2)", 1, 20, 1},
    {"floor(n^2/4)", 1, 13, 1},
    {"H(n) - H(n, 2)", 2, 7, 1},
    {"2*(n + 1)*H(n) - 4*n", 2, 8, 1},
    {"9*n*(n - 1)*(2*n + 5)/8 - 27*n + 36*H(n) - 9*H(n, 2)", 2, 10, 1},
    {"7*n^2 - 4*(n + 1)^2*H(n, 2) - 2*(n + 1)*H(n) + 13*n", 2, 10, 1},
    {"2*(1 + 1/n)*H(n) - 3", 1, 9, 1},
    {"n/2 + n/(n + 1)", 1, 9, 1},
    {"(n + 1)/2 - 1/n", 100, 800, 100},
    {"2 - 2/2^n", 1, 10, 1},
    {"floor(lg(n)) + 1", 1, 20, 1},
    {"n*ceil(lg(n)) - 2^ceil(lg(n)) + 1", 1, 24, 1},
    {"2^n - 1", 1, 8, 1},
    {"(3^n - 1)/2 + n", 1, 12, 1},
    {"2*round(((1 + sqrt(5))/2)^(n + 1)/sqrt(5)) - 1", 1, 12, 1},
};

static void test_closed_forms(void) {
  for (size_t k = 0; k < G_N_ELEMENTS(CLOSED_FORMS); k++) {
    g_autoptr(Arena) arena = arena_new();
    const char *text = CLOSED_FORMS[k].formula;
    Sequence sequence =
        sequence_of(arena, text, CLOSED_FORMS[k].first, CLOSED_FORMS[k].last, CLOSED_FORMS[k].step);
    Recovery recovery;
    g_test_message("%s", text);
    g_assert_true(conjectures(&recovery, arena, &sequence));
    g_assert_cmpint(recovery.first, ==, sequence.sizes[0]);
    Formula formula = {FORMULA_CONJECTURED, recovery.terms, .term_count = recovery.term_count};
    for (int n = 30; n <= 66; n++) {
      double truth = expr_value(expr_parse(arena, text), n);
      g_assert_cmpfloat_with_epsilon(formula_value(&formula, n), truth, 1e-12 * (1 + truth));
    }
  }
}

static void test_one_value_off(void) {
  for (size_t k = 0; k < G_N_ELEMENTS(CLOSED_FORMS); k++)
    for (size_t back = 1; back <= 2; back++) {
      g_autoptr(Arena) arena = arena_new();
      Sequence sequence = sequence_of(arena, CLOSED_FORMS[k].formula, CLOSED_FORMS[k].first,
                                      CLOSED_FORMS[k].last, CLOSED_FORMS[k].step);
      mpq_ptr value = sequence.values + sequence.count - back;
      mpq_add(value, value, expr_integer(arena, 1)->number);
      assert_no_conjecture(arena, &sequence, CLOSED_FORMS[k].formula);
      /* The search cannot see this change, as it is a multiple of its prime. */
      mpq_add(value, value, expr_integer(arena, 2147483629 - 1)->number);
      assert_no_conjecture(arena, &sequence, CLOSED_FORMS[k].formula);
    }
}

static void test_near_misses(void) {
  static const char *const formulas[] = {"floor(n^2/100)",     "floor(n^2/100) + 100*n",
                                         "floor(n/3)",         "floor(n/5)",
                                         "floor(sqrt(n))",     "floor(n*sqrt(n))",
                                         "floor(n*ln(n))",     "floor(n*lg(n))",
                                         "floor(ln(n))",       "min(n, 9)",
                                         "max(n^2, 8*n)",      "n % 3",
                                         "floor(1.5^n)",       "H(2*n)",
                                         "n^2 + floor(n/7)/3", "1/(n + 2)"};
  for (size_t k = 0; k < G_N_ELEMENTS(formulas); k++)
    for (int64_t last = 10; last <= 40; last++) {
      g_autoptr(Arena) arena = arena_new();
      Sequence sequence = sequence_of(arena, formulas[k], 1 + last % 2, last, 1);
      assert_no_conjecture(arena, &sequence, formulas[k]);
    }
}

static void test_sizes_that_hide_rounding(void) {
  g_autoptr(Arena) arena = arena_new();
  Sequence tens = sequence_of(arena, "floor(n^2/100)", 10, 200, 10);
  assert_no_conjecture(arena, &tens, "multiples of ten");
  Sequence narrow = sequence_of(arena, "floor(n^2/100)", 1000, 1009, 1);
  assert_no_conjecture(arena, &narrow, "a narrow range");
  Sequence doubling = sequence_of(arena, "n*2^n - 2^n + 1", 1, 14, 1);
  for (size_t i = 0; i < doubling.count; i++)
    doubling.sizes[i] = (int64_t)1 << doubling.sizes[i];
  assert_no_conjecture(arena, &doubling, "merge sort at powers of two");
}

/* Polynomials with a little noise, whole or over a denominator. */
static void test_random_sequences(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 600; trial++) {
    g_autoptr(Arena) arena = arena_new();
    Sequence sequence = sequence_of(arena, "0", 1, g_rand_int_range(random, 7, 15), 1);
    long square = g_rand_int_range(random, 0, 4), slope = g_rand_int_range(random, 0, 9);
    for (size_t i = 0; i < sequence.count; i++) {
      long n = (long)sequence.sizes[i];
      mpq_set_si(sequence.values + i, (square * n + slope) * n + g_rand_int_range(random, 0, 8),
                 trial % 3 ? 1 : 6);
      mpq_canonicalize(sequence.values + i);
    }
    assert_no_conjecture(arena, &sequence, "noise");
  }
}

/* Whatever is conjectured of a rounded curve must hold at larger sizes too. */
static void test_rounded_curves(void) {
  static const char *const curves[] = {"n",         "n^2",   "n*sqrt(n)", "n*ln(n)",
                                       "n^2*ln(n)", "1.5^n", "n*H(n)"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t trial = 0; trial < 2000; trial++) {
    g_autoptr(Arena) arena = arena_new();
    int above = g_rand_int_range(random, 1, 40), below = g_rand_int_range(random, 3, 20);
    const char *text = arena_format(arena, "floor(%d/%d*%s) + %zu*n", above, below,
                                    curves[trial % G_N_ELEMENTS(curves)], trial % 5);
    Sequence seen =
        sequence_of(arena, text, 1 + (int)(trial % 2), g_rand_int_range(random, 8, 25), 1);
    Recovery recovery;
    if (!conjectures(&recovery, arena, &seen))
      continue;
    Formula formula = {FORMULA_CONJECTURED, recovery.terms, .term_count = recovery.term_count};
    Sequence later = sequence_of(arena, text, 25, 45, 1);
    for (size_t i = 0; i < later.count; i++)
      g_assert_cmpfloat_with_epsilon(formula_value(&formula, (double)later.sizes[i]),
                                     mpq_get_d(later.values + i), 1e-6);
  }
}

static void test_step_is_no_exception(void) {
  g_autoptr(Arena) arena = arena_new();
  Sequence whole = sequence_of(arena, "floor(ln(n + 1)/1.7)", 1, 24, 1);
  assert_no_conjecture(arena, &whole, "a staircase");
  Sequence beside = sequence_of(arena, "H(n) + floor(sqrt(n)/2)", 1, 12, 1);
  assert_no_conjecture(arena, &beside, "a staircase beside H(n)");
}

/* Sizes from 2 that grow by 30%, and `extra` if it is not 0. */
static Sequence ladder_of(Arena *arena, int64_t (*count)(int64_t), int64_t extra) {
  Sequence sequence = {.values = arena_rationals(arena, SIZE_LIMIT)};
  for (int64_t n = 2; n < 20000000; n = MAX(n + 1, llround(1.303 * (double)n))) {
    if (extra && n >= extra) {
      n = extra;
      extra = 0;
    }
    mpq_set_si(sequence.values + sequence.count, count(n), 1);
    sequence.sizes[sequence.count++] = n;
  }
  return sequence;
}

static int64_t digits_up_to(int64_t n) {
  int64_t digits = 0;
  for (int64_t least = 1; least <= n; least *= 10)
    digits += n - least + 1;
  return digits;
}

static int64_t padded_butterflies(int64_t n) {
  int64_t length = 1, stages = 0;
  for (; length < n; length *= 2)
    stages++;
  return stages * length / 2;
}

static int64_t radix_sort_steps(int64_t n) {
  int64_t steps = 0;
  for (int64_t rest = n - 1; rest; rest /= 256)
    steps += 2 * n + 256;
  return steps;
}

static int64_t padded_square(int64_t n) {
  int64_t side = 1;
  while (side < n)
    side *= 3;
  return side * side + n * side;
}

static void test_steps_in_any_base(void) {
  static const struct {
    int64_t (*count)(int64_t);
    int64_t base;
  } cases[] = {
      {digits_up_to, 10}, {padded_butterflies, 2}, {radix_sort_steps, 256}, {padded_square, 3}};
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
    g_autoptr(Arena) arena = arena_new();
    Sequence sequence = ladder_of(arena, cases[k].count, cases[k].base);
    Recovery recovery;
    g_assert_true(conjectures(&recovery, arena, &sequence));
    Formula formula = {FORMULA_CONJECTURED, recovery.terms, .term_count = recovery.term_count};
    for (int64_t power = cases[k].base; power < 20000000; power *= cases[k].base)
      for (int64_t n = MAX(power - 1, 2); n <= power + 1; n++)
        g_assert_cmpint(llround(formula_value(&formula, (double)n)), ==, cases[k].count(n));
  }
}

/* Without a power of 256 among the sizes, nothing shows whether 256 keys take one pass or two. */
static void test_side_of_step_unseen(void) {
  g_autoptr(Arena) arena = arena_new();
  Sequence sequence = ladder_of(arena, radix_sort_steps, 0);
  Recovery recovery = {};
  g_assert_false(conjectures(&recovery, arena, &sequence));
  Formula formula = {FORMULA_FITTED, recovery.terms, .term_count = recovery.term_count};
  g_assert_cmpint(llround(formula_value(&formula, 1e8)), ==, radix_sort_steps(100000000));
}

static void test_sizes_well_beyond(void) {
  g_autoptr(Arena) arena = arena_new();
  Recovery recovery;
  Sequence near = sequence_of(arena, "n^3 + n^2 + n + 1", 100, 250, 10);
  assert_no_conjecture(arena, &near, "a cubic solved from sizes up to 130");
  Sequence far = sequence_of(arena, "n^3 + n^2 + n + 1", 100, 260, 10);
  g_assert_true(conjectures(&recovery, arena, &far));
}

static json_t *result_of(const Workspace *workspace, const char *program, const char *settings) {
  const char *spec = arena_format(workspace->arena,
                                  "program p = \"%s.c\"\nanalyze p { costs = calls(tick); %s }\n",
                                  program, settings);
  return value_at(workspace_results(workspace, spec), "0");
}

static void assert_conjectured(json_t *result, const char *key, const char *formula) {
  g_assert_cmpstr(text_at(value_at(result, key), "status"), ==, "conjectured");
  g_assert_cmpstr(text_at(value_at(result, key), "formula"), ==, formula);
}

static void test_small_exceptions(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  json_t *result = result_of(workspace, "tests/accuracy/growth/bst_leaves",
                             "inputs = all(permutation); sizes = 1..9");
  assert_conjectured(result, "mean", "1/3*n + 1/3");
  assert_conjectured(result, "variance", "2/45*n + 2/45");
  g_assert_cmpstr(text_at(result, "mean/reason"), ==, "holds from n = 2 on");
  g_assert_cmpstr(text_at(result, "variance/reason"), ==, "holds from n = 4 on");
}

static void test_steady_counts(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  const char *program = "tests/accuracy/growth/selection";
  json_t *many = result_of(workspace, program, "sizes = 10..80 by 10; samples = 200");
  assert_conjectured(many, "mean", "1/2*n^2 - 1/2*n");
  g_assert_true(g_str_has_prefix(text_at(many, "mean/reason"),
                                 "for multiples of 10, as no other size was tried; none of 1600"));
  json_t *few = result_of(workspace, program, "sizes = 10..80 by 10; samples = 20");
  g_assert_cmpstr(text_at(few, "mean/status"), ==, "fitted");
  workspace_output(workspace, "seq 20000 > keys.csv");
  json_t *data = result_of(workspace, program,
                           "inputs = column(\"keys.csv\", 1); sizes = 2..12; samples = 200");
  g_assert_cmpstr(text_at(data, "mean/status"), ==, "fitted");
}

static void test_small_sizes_hide_rounding(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "share.c",
                  "void tick(void) {}\n"
                  "void run(long *a, long n) {\n"
                  "  for (long k = 0; k < 17 * n / 18; k++)\n"
                  "    tick();\n"
                  "}\n");
  json_t *result = result_of(workspace, "share", "sizes = 1..17; samples = 100; at = 100");
  g_assert_cmpstr(text_at(result, "mean/status"), ==, "unresolved");
  g_assert_true(g_str_has_prefix(text_at(result, "mean/reason"), "from n = 1 to 17 it is n - 1,"));
  g_assert_cmpfloat(number_at(result, "predicted/0/low"), <=, floor(17 * 100 / 18.0));
  g_assert_nonnull(strstr(workspace_output(workspace, "mla run spec.mla --show listing"),
                          "n - 1   (up to n = 17)"));
}

/* Its mean has Ramanujan's function in it. */
static void test_bubble_sort(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "bubble.c",
                  "void tick(void) {}\n"
                  "void run(long *a, long n) {\n"
                  "  for (long bound = n - 1, last = 0; bound > 0; bound = last, last = 0)\n"
                  "    for (long j = 0; j < bound; j++) {\n"
                  "      tick();\n"
                  "      long key = a[j];\n"
                  "      if (key > a[j + 1]) { a[j] = a[j + 1]; a[j + 1] = key; last = j; }\n"
                  "    }\n"
                  "}\n");
  json_t *result = result_of(workspace, "bubble", "inputs = all(permutation); sizes = 1..9");
  g_assert_cmpstr(text_at(result, "mean/status"), !=, "conjectured");
  g_assert_cmpstr(text_at(result, "variance/status"), !=, "conjectured");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/exact/closed-forms", test_closed_forms);
  g_test_add_func("/exact/one-value-off", test_one_value_off);
  g_test_add_func("/exact/near-misses", test_near_misses);
  g_test_add_func("/exact/sizes-that-hide-rounding", test_sizes_that_hide_rounding);
  g_test_add_func("/exact/random-sequences", test_random_sequences);
  g_test_add_func("/exact/rounded-curves", test_rounded_curves);
  g_test_add_func("/exact/step-is-no-exception", test_step_is_no_exception);
  g_test_add_func("/exact/steps-in-any-base", test_steps_in_any_base);
  g_test_add_func("/exact/side-of-step-unseen", test_side_of_step_unseen);
  g_test_add_func("/exact/sizes-well-beyond", test_sizes_well_beyond);
  g_test_add_func("/exact/small-sizes-hide-rounding", test_small_sizes_hide_rounding);
  g_test_add_func("/exact/small-exceptions", test_small_exceptions);
  g_test_add_func("/exact/steady-counts", test_steady_counts);
  g_test_add_func("/exact/bubble-sort", test_bubble_sort);
  return g_test_run();
}
