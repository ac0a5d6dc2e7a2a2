/* Formulas and values for random grammars, against a plain recurrence on their rules. */
#include "expr/lower.h"
#include "tests/support/workspace.h"

#include <math.h>

constexpr int SYMBOLS = 3;
constexpr int RULES = 3;
constexpr int LENGTH = 3;
constexpr int LAST = 420;
constexpr int TRIED = 6;

/* Every rule has a letter, so a size needs only smaller ones. */
typedef struct {
  int weight, costly, plain, length, right[LENGTH];
} Choice;

typedef struct {
  Choice rules[SYMBOLS][RULES];
  int counts[SYMBOLS], totals[SYMBOLS];
} Sample;

/* The sums of probability*cost^k. */
typedef struct {
  long double sums[3];
} Moments;

static void add_product(Moments *sum, Moments a, Moments b) {
  sum->sums[0] += a.sums[0] * b.sums[0];
  sum->sums[1] += a.sums[1] * b.sums[0] + a.sums[0] * b.sums[1];
  sum->sums[2] += a.sums[2] * b.sums[0] + 2 * a.sums[1] * b.sums[1] + a.sums[0] * b.sums[2];
}

/* A first rule names only later symbols, so every symbol has a word. */
static const char *draw(Arena *arena, Sample *sample, GRand *random) {
  GString *out = g_string_new("encoding e {\n");
  for (int s = 0; s < SYMBOLS; s++) {
    sample->counts[s] = g_rand_int_range(random, 1, RULES + 1);
    for (Choice *rule = sample->rules[s]; rule < sample->rules[s] + sample->counts[s]; rule++) {
      bool first = rule == sample->rules[s];
      *rule = (Choice){.weight = g_rand_int_range(random, 1, 5)};
      rule->costly = first && s == 0 ? 1 : g_rand_int_range(random, 0, 2);
      rule->plain = g_rand_int_range(random, !rule->costly, 3);
      rule->length = first ? s + 1 < SYMBOLS : g_rand_int_range(random, 0, LENGTH + 1);
      for (int k = 0; k < rule->length; k++)
        rule->right[k] =
            first ? s + 1 : g_rand_int_range(random, g_rand_boolean(random) ? s : 0, SYMBOLS);
      sample->totals[s] += rule->weight;
    }
    for (Choice *rule = sample->rules[s]; rule < sample->rules[s] + sample->counts[s]; rule++) {
      g_string_append_printf(out, "N%d -> %d/%d: \"%.*s%.*s\"", s, rule->weight, sample->totals[s],
                             rule->costly, "a", rule->plain, "bb");
      for (int k = 0; k < rule->length; k++)
        g_string_append_printf(out, " N%d", rule->right[k]);
      g_string_append_c(out, '\n');
    }
  }
  g_string_append_printf(out, "cost c = \"a\" }\nanalyze e { terms = 6; at = %d..%d }",
                         LAST - TRIED + 1, LAST);
  return arena_take_string(arena, out);
}

typedef struct {
  Moments words[SYMBOLS][LAST + 1], prefixes[SYMBOLS][RULES][LENGTH + 1][LAST + 1];
} Tables;

static void extend(Tables *tables, const Sample *sample, int s, int r, int n) {
  const Choice *rule = &sample->rules[s][r];
  Moments(*prefixes)[LAST + 1] = tables->prefixes[s][r];
  long double p = (long double)rule->weight / sample->totals[s];
  if (n == rule->costly + rule->plain)
    prefixes[0][n] = (Moments){{p, p * rule->costly, p * rule->costly}};
  for (int k = 0; k < rule->length; k++)
    for (int part = 1; part <= n; part++)
      if (prefixes[k][part].sums[0] > 0)
        add_product(&prefixes[k + 1][n], prefixes[k][part],
                    tables->words[rule->right[k]][n - part]);
  add_product(&tables->words[s][n], prefixes[rule->length][n], (Moments){{1, 0, 0}});
}

/* True if there is a formula. It is compared unless it warns that it holds only later. Its error
 * term has no constant, so this one is generous. */
static bool check_statistic(Arena *arena, json_t *result, const char *name, json_t *row,
                            double truth) {
  double n = number_at(row, "n");
  g_assert_cmpfloat_with_epsilon(number_at(row, name), truth, 1e-9 * (truth + 1));
  json_t *formula = value_at(result, name);
  const char *status = text_at(formula, "status");
  const char *note = json_string_value(json_object_get(formula, "reason"));
  if (g_str_equal(status, "unresolved"))
    return false;
  if (note && strstr(note, "slowly"))
    return true;
  g_assert_cmpfloat_with_epsilon(expr_value(expr_parse(arena, text_at(formula, "formula")), n),
                                 truth, (g_str_equal(status, "exact") ? 1e-9 : 1e-3) * (truth + 1));
  return true;
}

static void test_random(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  int rounds = g_test_thorough() ? 300 : 16, possible = 0, resolved = 0;
  while (rounds--) {
    Sample sample = {};
    const char *spec = draw(workspace->arena, &sample, random);
    g_test_message("%s", spec);
    g_autofree Tables *tables = g_new0(Tables, 1);
    for (int n = 1; n <= LAST; n++)
      for (int s = 0; s < SYMBOLS; s++)
        for (int r = 0; r < sample.counts[s]; r++)
          extend(tables, &sample, s, r, n);
    json_t *result = value_at(workspace_results(workspace, spec), "0");
    for (size_t k = 0; k < TRIED; k++) {
      json_t *row = json_array_get(value_at(result, "predicted"), k);
      const long double *sums = tables->words[0][LAST - TRIED + 1 + k].sums;
      g_assert_cmpint(sums[0] == 0, ==, json_is_null(value_at(row, "mean")));
      if (sums[0] == 0)
        continue;
      long double mean = sums[1] / sums[0];
      possible += 2;
      resolved += check_statistic(workspace->arena, result, "mean", row, (double)mean);
      resolved += check_statistic(workspace->arena, result, "variance", row,
                                  (double)(sums[2] / sums[0] - mean * mean));
    }
  }
  g_test_message("%d of %d values have a formula", resolved, possible);
  g_assert_cmpint(resolved, >, possible * 9 / 10);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/answer/series/random", test_random);
  return g_test_run();
}
