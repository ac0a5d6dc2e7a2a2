/* Lists of sizes: numbers, and ranges such as `10..860 by 10` and `16..65536 times 2`. */
#ifndef MLA_SPEC_SIZES_H
#define MLA_SPEC_SIZES_H

#include "spec/scope.h"

/* Whole numbers in ascending order, each once. None after a mistake. */
Exprs sizes_lower(const Context *context, Nodes nodes);

#endif
