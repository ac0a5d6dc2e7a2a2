#include "report/entropy.h"

#include "input/entropy.h"

#include <math.h>

typedef struct {
  const char *subject, *cost;
  double per_nat;
} Ratio;

static const Ratio *ratios_of(Arena *arena, const Results *results, const Entropy *entropy,
                              size_t *count) {
  Ratio *ratios = nullptr;
  *count = 0;
  for (const Study *study = results->studies; study < results->studies + results->study_count;
       study++)
    for (size_t c = 0; entropy->estimate > 0 && g_str_equal(study->input, entropy->input) &&
                       c < study->cost_count;
         c++) {
      const Estimate *estimate = &study->costs[c].estimate;
      for (size_t k = 0; k < estimate->observed_count; k++)
        if (estimate->observed[k].n == entropy->n)
          *ARENA_PUSH(arena, ratios, *count) = (Ratio){
              study->subject, study->costs[c].name, estimate->observed[k].mean / entropy->estimate};
    }
  return ratios;
}

EntropyTables entropy_tables(Arena *arena, const Results *results) {
  Table table = {.arena = arena, .alignments = "lrrrrl"},
        ratio_table = {.arena = arena, .alignments = "lrllr"};
  table_add_row(&table, (const char *[]){"input", "n", "estimate", "bound on its MSE", "samples",
                                         "samples needed"});
  bool any_dependent = false;
  for (const Entropy *entropy = results->entropies;
       entropy < results->entropies + results->entropy_count; entropy++) {
    const char *input = printable(arena, entropy->input),
               *n = whole_figure(arena, (uint64_t)entropy->n);
    any_dependent |= !entropy->independent;
    table_add_row(&table,
                  (const char *[]){
                      input, n, arena_format(arena, "%.1f", entropy->estimate),
                      arena_format(arena, "%s%s", entropy->independent ? "" : "* ",
                                   figure(arena, entropy_bound(entropy, (double)entropy->samples),
                                          SPREAD_DIGITS)),
                      whole_figure(arena, entropy->samples),
                      arena_format(arena, "%s to be within %g",
                                   figure(arena, entropy_samples_needed(entropy), SPREAD_DIGITS),
                                   entropy->accuracy)});
    size_t count = 0;
    const Ratio *ratios = ratios_of(arena, results, entropy, &count);
    if (count && ratio_table.count == 0)
      table_add_row(&ratio_table,
                    (const char *[]){"input", "n", "program", "cost", "cost/entropy"});
    for (size_t k = 0; k < count; k++)
      table_add_row(&ratio_table,
                    (const char *[]){input, n, printable(arena, ratios[k].subject),
                                     printable(arena, ratios[k].cost),
                                     figure(arena, ratios[k].per_nat, SPREAD_DIGITS)});
  }
  return (EntropyTables){
      table, ratio_table,
      any_dependent
          ? "* The safe form of the bound, as the keys of this input may depend on each other."
          : nullptr};
}

void print_entropies(const Page *page, const Results *results) {
  if (results->entropy_count == 0)
    return;
  EntropyTables tables = entropy_tables(page->arena, results);
  fprintf(page->out, "%sentropy, in nats\n", results->study_count ? "\n" : "");
  table_print(page->out, &tables.estimates, 2);
  if (tables.note)
    print_wrapped(page, 2, tables.note);
  if (tables.ratios.count) {
    fputc('\n', page->out);
    table_print(page->out, &tables.ratios, 2);
  }
}

json_t *entropies_json(Arena *arena, const Results *results) {
  json_t *rows = json_array();
  for (const Entropy *entropy = results->entropies;
       entropy < results->entropies + results->entropy_count; entropy++) {
    size_t count = 0;
    const Ratio *ratios = ratios_of(arena, results, entropy, &count);
    json_t *per_nat = json_array();
    for (size_t k = 0; k < count; k++)
      if (isfinite(ratios[k].per_nat))
        json_array_append_new(per_nat, json_pack("{ss ss sf}", "subject", ratios[k].subject, "cost",
                                                 ratios[k].cost, "ratio", ratios[k].per_nat));
    json_array_append_new(
        rows, json_pack("{ss sI sf sf sb sI sI sf sf so}", "input", entropy->input, "n",
                        (json_int_t)entropy->n, "estimate", entropy->estimate, "mse_bound",
                        entropy_bound(entropy, (double)entropy->samples), "independent",
                        entropy->independent, "buckets", (json_int_t)entropy->buckets, "samples",
                        (json_int_t)entropy->samples, "accuracy", entropy->accuracy,
                        "samples_needed", entropy_samples_needed(entropy), "costs", per_nat));
  }
  return rows;
}
