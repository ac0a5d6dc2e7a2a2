/* Entropies, and the costs that were observed on the same inputs at the same sizes. */
#ifndef MLA_REPORT_ENTROPY_H
#define MLA_REPORT_ENTROPY_H

#include "report/page.h"

#include <jansson.h>

typedef struct {
  Table estimates, ratios; /* the second may be empty */
  const char *note;        /* on the first, or null */
} EntropyTables;

EntropyTables entropy_tables(Arena *arena, const Results *results);
void print_entropies(const Page *page, const Results *results);
json_t *entropies_json(Arena *arena, const Results *results);

#endif
