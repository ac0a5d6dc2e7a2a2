/* Lists of sizes: numbers, and ranges such as `10..860 by 10` and `16..65536 times 2`. */
#ifndef MLA_SPEC_SIZES_H
#define MLA_SPEC_SIZES_H

#include "spec/scope.h"

/* Whole numbers in ascending order, each once. None after a mistake. */
Exprs sizes_lower(const Context *context, Nodes nodes);

typedef struct {
  int64_t first, last;
} SizeInterval;

typedef struct {
  SizeInterval *items;
  size_t count;
} SizeSelection;

/* The same sizes, to select from: a range without a step stays whole, however long it is. */
SizeSelection sizes_lower_ranges(const Context *context, Nodes nodes);
bool sizes_include(SizeSelection ranges, int64_t n);

#endif
