/* A typeset formula must mean what its text means. It is read back here as a reader would see it.
 */
#include "expr/formula.h"
#include "expr/lower.h"

#include <math.h>

/* The texts of the children of each open element. */
typedef struct {
  Arena *arena;
  GPtrArray *open[64];
  size_t depth;
} MathmlReader;

static void on_start(GMarkupParseContext *context [[maybe_unused]],
                     const char *name [[maybe_unused]], const char **names [[maybe_unused]],
                     const char **values [[maybe_unused]], gpointer data,
                     GError **error [[maybe_unused]]) {
  MathmlReader *reading = data;
  reading->open[++reading->depth] = g_ptr_array_new();
}

static void on_text(GMarkupParseContext *context [[maybe_unused]], const char *text, gsize length,
                    gpointer data, GError **error [[maybe_unused]]) {
  MathmlReader *reading = data;
  if (length)
    g_ptr_array_add(reading->open[reading->depth], arena_text(reading->arena, text));
}

static void on_end(GMarkupParseContext *context [[maybe_unused]], const char *name, gpointer data,
                   GError **error [[maybe_unused]]) {
  MathmlReader *reading = data;
  Arena *arena = reading->arena;
  g_autoptr(GPtrArray) children = reading->open[reading->depth--];
  g_ptr_array_add(children, nullptr);
  char **part = (char **)children->pdata, *row = arena_own(arena, g_strjoinv("", part), g_free);
  g_ptr_array_add(reading->open[reading->depth],
                  g_str_equal(name, "mfrac")  ? arena_format(arena, "((%s)/(%s))", part[0], part[1])
                  : g_str_equal(name, "msup") ? arena_format(arena, "%s^(%s)", part[0], part[1])
                  : g_str_equal(name, "msub") ? arena_format(arena, "%s(%s)", part[0], part[1])
                  : g_str_equal(name, "msqrt")  ? arena_format(arena, "sqrt(%s)", row)
                  : g_str_equal(name, "mspace") ? arena_text(arena, "*")
                                                : row);
}

static const char *read_back(Arena *arena, const Expr *expr) {
  g_autoptr(GString) out = g_string_new(expr_mathml(arena, expr));
  g_string_replace(out, "</math><wbr><math>", "", 0);
  g_autoptr(GPtrArray) whole = g_ptr_array_new();
  MathmlReader reading = {arena, {whole}, 0};
  static const GMarkupParser parser = {on_start, on_end, on_text, nullptr, nullptr};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&parser, 0, &reading, nullptr);
  g_assert_true(g_markup_parse_context_parse(context, out->str, -1, nullptr));
  g_assert_true(g_str_has_prefix(out->str, "<math>"));
  GString *plain = g_string_new(whole->pdata[0]);
  static const char *const signs[][2] = {{"−", "-"},   {"·", "*"},      {"×", "*"},
                                         {"mod", "%"}, {"⌊", "floor("}, {"⌋", ")"}};
  for (size_t k = 0; k < G_N_ELEMENTS(signs); k++)
    g_string_replace(plain, signs[k][0], signs[k][1], 0);
  return arena_take_string(arena, plain);
}

static const char *random_text(Arena *arena, GRand *random, int depth) {
  static const char *const leaves[] = {"n", "n", "2", "0.5", "3e-02", "H(n)"};
  static const char *const signs[] = {"+", "-", "*", "/", "^", "%"};
  static const char *const calls[] = {"-", "ln", "sqrt", "floor"};
  if (depth == 0)
    return leaves[g_rand_int_range(random, 0, G_N_ELEMENTS(leaves))];
  const char *first = random_text(arena, random, g_rand_int_range(random, 0, depth));
  if (g_rand_int_range(random, 0, 4) == 0)
    return arena_format(arena, "%s(%s)", calls[g_rand_int_range(random, 0, 4)], first);
  const char *second = random_text(arena, random, depth - 1);
  return arena_format(arena, "(%s)%s(%s)", first, signs[g_rand_int_range(random, 0, 6)], second);
}

static void test_keeps_the_value(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int checked = 0;
  for (int k = 0; k < 3000; k++) {
    g_autoptr(Arena) arena = arena_new();
    const char *text = random_text(arena, random, 3);
    const Expr *expr = expr_parse(arena, text);
    double value = expr ? expr_value(expr, 7) : NAN;
    if (!isfinite(value))
      continue;
    const char *seen = read_back(arena, expr);
    const Expr *back = expr_parse(arena, seen);
    if (!back || !(fabs(expr_value(back, 7) - value) <= 1e-9 * (1 + fabs(value))))
      g_error("%s is set as %s", text, seen);
    checked++;
  }
  g_assert_cmpint(checked, >, 2000);
}

static void test_adds_no_needless_brackets(void) {
  g_autoptr(Arena) arena = arena_new();
  g_assert_cmpstr(read_back(arena, expr_parse(arena, "-3*n*H(n) + 5/2*n - 6")), ==,
                  "-3*n*H(n)+((5)/(2))*n-6");
  const Expr *product =
      expr_written(arena, OP_MULTIPLY, expr_symbol(arena, "p37_2"), expr_parse(arena, "1 - n"));
  g_assert_cmpstr(read_back(arena, expr_written(arena, OP_IS, expr_symbol(arena, "L5"), product)),
                  ==, "L(5)=p(37,2)*(1-n)");
}

static void test_rounded_numbers(void) {
  g_autoptr(Arena) arena = arena_new();
  Term term = {.basis = expr_parse(arena, "n"), .coefficient = -2.503e-7, .decimals = 9};
  g_assert_cmpstr(
      read_back(arena, formula_expr(arena, &(Formula){.terms = &term, .term_count = 1})), ==,
      "-2.50*10^(-7)*n");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/mathml/keeps-the-value", test_keeps_the_value);
  g_test_add_func("/mathml/adds-no-needless-brackets", test_adds_no_needless_brackets);
  g_test_add_func("/mathml/rounded-numbers", test_rounded_numbers);
  return g_test_run();
}
