/* A hash table with chaining, and a fixed number of buckets. */
#include <stdint.h>
#include <stdlib.h>

void fill(const uint64_t *keys, int n);
int contains(uint64_t key);
int contains_key_at(const uint64_t *keys, int place);

enum { BUCKET_BITS = 6 };

typedef struct Entry {
  uint64_t key;
  struct Entry *next;
} Entry;

static Entry *buckets[1 << BUCKET_BITS];

static Entry **bucket_of(uint64_t key) {
  return &buckets[key * 0x9e3779b97f4a7c15u >> (64 - BUCKET_BITS)];
}

void fill(const uint64_t *keys, int n) {
  for (int k = 0; k < n; k++) {
    Entry **bucket = bucket_of(keys[k]), *entry = malloc(sizeof *entry);
    *entry = (Entry){keys[k], *bucket};
    *bucket = entry;
  }
}

int contains(uint64_t key) {
  for (const Entry *entry = *bucket_of(key); entry; entry = entry->next)
    if (entry->key == key)
      return 1;
  return 0;
}

int contains_key_at(const uint64_t *keys, int place) { return contains(keys[place]); }
