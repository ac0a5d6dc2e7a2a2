/* The three sorting algorithms as ordinary C, run on random permutations: plain NAME N RUNS */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void insertion(int *keys, int n) {
  for (int j = 1; j < n; j++) {
    int key = keys[j], i = j - 1;
    for (; i >= 0 && key < keys[i]; i--)
      keys[i + 1] = keys[i];
    keys[i + 1] = key;
  }
}

static void bubble(int *keys, int n) {
  for (int bound = n - 1, last = 0; bound > 0; bound = last) {
    last = 0;
    for (int j = 0; j < bound; j++)
      if (keys[j] > keys[j + 1]) {
        int key = keys[j];
        keys[j] = keys[j + 1];
        keys[j + 1] = key;
        last = j;
      }
  }
}

/* The fastest form that we know without vector instructions: no branch, and one load a key. */
static void bubble_without_branches(int *keys, int n) {
  for (int bound = n - 1, last = 0; bound > 0; bound = last) {
    int largest = keys[0];
    last = 0;
#pragma clang loop unroll_count(4)
    for (int j = 0; j < bound; j++) {
      int key = keys[j + 1], exchanges = (int)__builtin_unpredictable(largest > key);
      keys[j] = exchanges ? key : largest;
      largest = exchanges ? largest : key;
      last = exchanges ? j : last;
    }
    keys[bound] = largest;
  }
}

static void sift(int *keys, int hole, int end, int key) {
  for (int child = 2 * hole + 1; child < end; child = 2 * hole + 1) {
    if (child + 1 < end && keys[child] < keys[child + 1])
      child++;
    if (key >= keys[child])
      break;
    keys[hole] = keys[child];
    hole = child;
  }
  keys[hole] = key;
}

static void heap(int *keys, int n) {
  for (int hole = n / 2 - 1; hole >= 0; hole--)
    sift(keys, hole, n, keys[hole]);
  for (int end = n - 1; end > 0; end--) {
    int key = keys[end];
    keys[end] = keys[0];
    sift(keys, 0, end, key);
  }
}

int main(int count, char **arguments) {
  if (count != 4)
    return 2;
  void (*sort)(int *keys, int n) = strcmp(arguments[1], "insertion") == 0 ? insertion
                                   : strcmp(arguments[1], "bubble") == 0  ? bubble
                                   : strcmp(arguments[1], "branchless") == 0
                                       ? bubble_without_branches
                                       : heap;
  int n = (int)strtol(arguments[2], NULL, 10);
  int *keys = calloc((size_t)n, sizeof *keys);
  uint64_t state = 1;
  for (long runs = strtol(arguments[3], NULL, 10); runs > 0; runs--) {
    for (int k = 0; k < n; k++) {
      state = state * UINT64_C(6364136223846793005) + 1;
      int place = (int)((state >> 32) * (uint64_t)(k + 1) >> 32);
      keys[k] = keys[place];
      keys[place] = k;
    }
    sort(keys, n);
    if (keys[n / 2] != n / 2)
      abort();
  }
  free(keys);
  return 0;
}
