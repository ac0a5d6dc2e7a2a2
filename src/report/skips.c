/* The words that were skipped, beside those that were used, so that a bias by size shows. */
#include "report/page.h"

constexpr int OCTAVES = 65;

static guint octave_of(int64_t n) { return n ? g_bit_storage((gulong)n) : 0; }

void print_skips(const Page *page, const Study *study) {
  const Training *training = study->training;
  if (training->skips.count == 0)
    return;
  Arena *arena = page->arena;
  uint64_t skipped[OCTAVES] = {}, used[OCTAVES] = {}, total = 0;
  for (size_t k = 0; k < training->skips.count; k++) {
    skipped[octave_of(training->skips.items[k].n)] += training->skips.items[k].words;
    total += training->skips.items[k].words;
  }
  for (size_t k = 0; k < training->cell_count; k++)
    used[octave_of(training->cells[k]->n)] += training->cells[k]->runs;
  Table table = {.arena = arena, .alignments = "rrr"};
  table_add_row(&table, (const char *[]){"n", "skipped", "used"});
  for (guint k = 0; k < OCTAVES; k++) {
    if (!skipped[k] && !used[k])
      continue;
    uint64_t low = k ? UINT64_C(1) << (k - 1) : 0;
    const char *range = k < 2 ? whole_figure(arena, low)
                              : arena_format(arena, "%s..%s", whole_figure(arena, low),
                                             whole_figure(arena, 2 * low - 1));
    table_add_row(&table, (const char *[]){range, whole_figure(arena, skipped[k]),
                                           whole_figure(arena, used[k])});
  }
  fprintf(page->out, "\n  %s word%s outside the language %s skipped\n", whole_figure(arena, total),
          total == 1 ? "" : "s", total == 1 ? "was" : "were");
  table_print(page->out, &table, 4);
}
