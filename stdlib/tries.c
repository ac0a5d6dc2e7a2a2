/* Writes the digital trie of keys in [0, 1), which branches on their binary digits. */
#include <assert.h>
#include <mla.h>
#include <stdbool.h>
#include <stdlib.h>

void trie(const double *keys, size_t n);
void patricia(const double *keys, size_t n);

/* Moves the keys without the bit to the front, and returns their number. A branch here would be
 * mispredicted every other time. */
static size_t split(uint64_t *keys, size_t count, uint64_t bit) {
  size_t zeros = 0;
  for (size_t k = 0; k < count; k++) {
    uint64_t key = keys[k];
    keys[k] = keys[zeros];
    keys[zeros] = key;
    zeros += !(key & bit);
  }
  return zeros;
}

/* Two or more keys make a node: "(" left ")" right. One key is "|", and none is nothing. */
static void write_node(uint64_t *keys, size_t count, uint64_t bit, bool compressed) {
  for (; count > 1; bit >>= 1) {
    assert(bit && "the keys of a trie must differ");
    size_t zeros = split(keys, count, bit);
    if (compressed && (zeros == 0 || zeros == count))
      continue;
    if (zeros > 1) {
      mla_emit("(");
      write_node(keys, zeros, bit >> 1, compressed);
    }
    mla_emit(zeros > 1 ? ")" : zeros ? "(|)" : "()");
    keys += zeros;
    count -= zeros;
  }
  if (count)
    mla_emit("|");
}

static void write_trie(const double *keys, size_t n, bool compressed) {
  uint64_t *digits = malloc(n * sizeof *digits);
  for (size_t k = 0; k < n; k++) {
    assert(keys[k] >= 0 && keys[k] < 1 && "a trie takes inputs such as each(uniform(0, 1))");
    digits[k] = (uint64_t)(int64_t)(keys[k] * 0x1p63);
  }
  write_node(digits, n, UINT64_C(1) << 62, compressed);
  free(digits);
}

void trie(const double *keys, size_t n) { write_trie(keys, n, false); }

void patricia(const double *keys, size_t n) { write_trie(keys, n, true); }
