/* Small programs with the state that Knuth's definitions give them. cases/ tries the corners of
 * instructions and of MIXAL, and forms/ the ways in which people type listings.
 *
 * A row of expected.tsv has a file and either "error" or facts such as A=-0, I1=+3, M200=+7, CI=E,
 * OV=1 and T=12 (time). After "or message", refusing the program is as good. */
#include "tests/front/mix/twins.h"

#include <string.h>

static const char *word_text(Arena *arena, MixWord word) {
  return arena_format(arena, "%c%" G_GINT64_FORMAT, mix_is_minus(word) ? '-' : '+',
                      mix_magnitude(word));
}

static const char *observe(Trial *trial, const MixMachine *machine, const char *name) {
  const MixRegisters *registers = &machine->registers;
  int64_t number = g_ascii_strtoll(name + 1, nullptr, 10);
  int64_t left = mix_value(registers->left), right = mix_value(registers->right);
  switch (*name) {
  case 'T':
    return arena_format(trial->arena, "%" G_GINT64_FORMAT, trial_count(trial, "time"));
  case 'O':
    return registers->overflow ? "1" : "0";
  case 'C':
    return left < right ? "L" : left > right ? "G" : "E";
  case 'J':
    return word_text(trial->arena, mix_word(registers->jump, false));
  case 'M':
    return word_text(trial->arena, mix_load(machine->cells, machine->byte, number));
  default:
    return word_text(trial->arena, mix_register(registers, *name == 'X' ? MIX_X : number));
  }
}

static void test_row(const void *data) {
  g_autoptr(Arena) arena = arena_new();
  g_auto(GStrv) words = g_strsplit_set(data, "\t ", -1);
  Trial *trial =
      trial_new(arena, trial_file(arena, arena_format(arena, "tests/front/mix/%s", words[0])));
  bool must_fail = g_str_equal(words[1], "error");
  if (!trial_build(trial)) {
    if (!must_fail && !g_str_has_suffix(data, "or message"))
      g_test_fail_printf("%s", trial_messages(trial));
    assert_contains(trial_messages(trial), "p.mixal:");
    return;
  }
  Twins *twins = twins_new(trial, true);
  g_assert_true(trial_run(trial, 1, nullptr) != must_fail);
  g_assert_true(twins_run(twins, 1, nullptr) != must_fail);
  g_assert_true(twins->ran_natively != must_fail);
  for (size_t k = 1; words[k] && strchr(words[k], '='); k++)
    g_assert_cmpstr(observe(trial, twins->compiled, words[k]), ==, strchr(words[k], '=') + 1);
}

static void add_table(Arena *arena, const char *folder) {
  const char *table =
      trial_file(arena, arena_format(arena, "tests/front/mix/%s/expected.tsv", folder));
  g_auto(GStrv) rows = g_strsplit(table, "\n", -1);
  for (size_t k = 1; rows[k] && *rows[k]; k++)
    g_test_add_data_func(
        arena_format(arena, "/front/mix/%s/%.*s", folder, (int)strcspn(rows[k], "."), rows[k]),
        arena_format(arena, "%s/%s", folder, rows[k]), test_row);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_autoptr(Arena) arena = arena_new();
  add_table(arena, "cases");
  add_table(arena, "forms");
  return g_test_run();
}
