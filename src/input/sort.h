/* Sorting by 64-bit keys, in about linear time and without allocating. */
#ifndef MLA_INPUT_SORT_H
#define MLA_INPUT_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  int64_t key;
  int64_t value; /* travels with the key */
} SortItem;

/* Stable. `spare` has room for `count` items, which is under 2^32. */
void sort_items(SortItem *items, SortItem *spare, size_t count);

#endif
