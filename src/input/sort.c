/* A radix sort from the top bit of the keys' range down, which ends with one insertion pass. */
#include "input/sort.h"

#include <glib.h>
#include <string.h>

constexpr int INSERTION_LIMIT = 16;
constexpr int DIGIT_BITS_LIMIT = 11;

static void insertion_sort(SortItem *items, size_t count) {
  for (size_t k = 1; k < count; k++) {
    SortItem item = items[k];
    size_t place = k;
    for (; place > 0 && items[place - 1].key > item.key; place--)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

/* Leaves only short stretches out of order. Each level takes at least five bits off the range. */
static void distribute(SortItem *items, SortItem *spare, size_t count) {
  int64_t lowest = INT64_MAX, highest = INT64_MIN;
  for (size_t k = 0; k < count; k++) {
    lowest = MIN(lowest, items[k].key);
    highest = MAX(highest, items[k].key);
  }
  uint64_t base = (uint64_t)lowest, range = (uint64_t)highest - base;
  if (range == 0)
    return;
  unsigned range_bits = g_bit_storage(range);
  unsigned digit_bits = MIN(g_bit_storage(count) + 1, DIGIT_BITS_LIMIT);
  unsigned shift = range_bits > digit_bits ? range_bits - digit_bits : 0;
  size_t buckets = (range >> shift) + 1;

  uint32_t next[1 << DIGIT_BITS_LIMIT], start = 0, fullest = 0;
  memset(next, 0, buckets * sizeof *next);
  for (size_t k = 0; k < count; k++)
    next[((uint64_t)items[k].key - base) >> shift]++;
  for (size_t bucket = 0; bucket < buckets; bucket++) {
    uint32_t size = next[bucket];
    next[bucket] = start;
    start += size;
    fullest = MAX(fullest, size);
  }
  for (size_t k = 0; k < count; k++)
    spare[next[((uint64_t)items[k].key - base) >> shift]++] = items[k];
  memcpy(items, spare, count * sizeof *items);
  if (shift == 0 || fullest <= INSERTION_LIMIT)
    return;
  for (size_t bucket = 0, first = 0; bucket < buckets; first = next[bucket++])
    if (next[bucket] - first > INSERTION_LIMIT)
      distribute(items + first, spare, next[bucket] - first);
}

void sort_items(SortItem *items, SortItem *spare, size_t count) {
  if (count > INSERTION_LIMIT)
    distribute(items, spare, count);
  insertion_sort(items, count);
}
