/* The tables of a report, for spreadsheets. Each is a view of the JSON report. */
#ifndef MLA_REPORT_CSV_H
#define MLA_REPORT_CSV_H

#include "answer/results.h"

/* A table is known by its index here. The first is the default, and the list ends with null. */
const char *const *report_table_names(Arena *arena);
/* The set of Detail that the table is made from. */
unsigned report_table_details(size_t table);
/* Returns the number of rows below the header. */
size_t report_csv(FILE *out, const Results *results, size_t table);

#endif
