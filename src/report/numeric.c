/* The text report of what a grammar gives under numeric probabilities. */
#include "report/page.h"

constexpr int VALUE_DIGITS = 10;
constexpr int FRACTION_LENGTH_LIMIT = 28;

static const char *value_text(Arena *arena, double value, mpq_srcptr exact) {
  const char *fraction = rational_text(arena, exact);
  return fraction && strlen(fraction) <= FRACTION_LENGTH_LIMIT ? fraction
                                                               : figure(arena, value, VALUE_DIGITS);
}

void print_constants(const Page *page, const Formula *formula) {
  for (const Term *term = formula->terms; term < formula->terms + formula->term_count; term++) {
    const char *value = figure(page->arena, term->coefficient, VALUE_DIGITS);
    if (term->root_of)
      print_wrapped(page, LABEL_INDENT,
                    term->surd ? arena_format(page->arena, "%s is %s", value,
                                              expr_text(page->arena, term->surd))
                               : arena_format(page->arena, "%s is a root of %s", value,
                                              expr_text(page->arena, term->root_of)));
  }
}

void print_values(const Page *page, const Numeric *numeric) {
  Arena *arena = page->arena;
  const char *total = sized_total(numeric->sized);
  if (total && !g_str_equal(total, "1"))
    print_wrapped(page, 2,
                  arena_format(arena,
                               "The grammar is inconsistent: its words have total probability %s. "
                               "The results are those among its words of size n.",
                               total));
  if (numeric->value_count == 0)
    return;
  Table table = {.arena = arena, .alignments = "rrrl"};
  table_add_row(&table, (const char *[]){"n", "mean", "variance", ""});
  for (const SizedValue *v = numeric->values; v < numeric->values + numeric->value_count; v++)
    table_add_row(&table, (const char *[]){whole_figure(arena, (uint64_t)v->n),
                                           value_text(arena, v->mean, v->exact_mean),
                                           value_text(arena, v->variance, v->exact_variance),
                                           v->note ? v->note : ""});
  fputc('\n', page->out);
  table_print(page->out, &table, 4);
}

void print_series(const Page *page, const Numeric *numeric) {
  Arena *arena = page->arena;
  static const char missing[] =
      "not found: a coefficient is infinite or irrational, or the grammar "
      "passes a limit";
  fputs("\n  series of the probabilities\n", page->out);
  print_wrapped(page, 4, numeric->series ? numeric->series : missing);
  fputs("  series that counts the words, each as often as it has parses\n", page->out);
  print_wrapped(page, 4, numeric->counting_series ? numeric->counting_series : missing);
  if (numeric->small_count == 0)
    return;
  Table table = {.arena = arena, .alignments = "rrrr"};
  table_add_row(&table, (const char *[]){"n", "probability", "mean", "variance"});
  for (const SizedValue *v = numeric->small; v < numeric->small + numeric->small_count; v++)
    table_add_row(
        &table, (const char *[]){whole_figure(arena, (uint64_t)v->n),
                                 value_text(arena, rational_value(v->probability), v->probability),
                                 value_text(arena, v->mean, v->exact_mean),
                                 value_text(arena, v->variance, v->exact_variance)});
  fputc('\n', page->out);
  table_print(page->out, &table, 4);
}
