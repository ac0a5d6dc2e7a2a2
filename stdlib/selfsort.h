/* A self-improving sorter for arrays of n doubles: it is trained on sample inputs, and is then
 * quick on inputs like them. It sorts any other input too, in O(n log n) time at worst.
 *
 * The trees are those of Ailon et al. and of Wang. Each position of the input gets a search tree
 * over n buckets, in which the buckets that its key tends to fall in are near the root.
 * This library needs nothing but the C library. */
#ifndef SELFSORT_H
#define SELFSORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SELFSORT_FAST,           /* no trees: a key's bucket is computed from its value. The least time */
  SELFSORT_OPTIMAL,        /* F: Knuth's optimal trees. The fewest comparisons */
  SELFSORT_NEARLY_OPTIMAL, /* N: Fredman's trees, which halve the weight at each node */
  SELFSORT_PRUNED,         /* P: those down to depth epsilon lg n, and binary search below */
  SELFSORT_SPARSE,         /* P, from so few samples that training takes O(n^(1 + epsilon)) space */
} SelfsortMethod;

/* Zeros stand for the defaults; epsilon has none. */
typedef struct {
  SelfsortMethod method;
  double epsilon; /* in (0, 1], for the last two methods */
  size_t
      samples; /* inputs for the trees, after 64 for the buckets; 100 n, or n^epsilon if sparse */
  size_t memory_limit; /* in bytes; 1 GB */
} SelfsortOptions;

typedef enum {
  SELFSORT_DONE,
  SELFSORT_BAD_METHOD,
  SELFSORT_BAD_EPSILON,
  SELFSORT_BAD_LENGTH,
  SELFSORT_NAN,
  SELFSORT_TOO_FEW_SAMPLES,
  SELFSORT_TOO_LARGE,
} SelfsortStatus;

/* A sentence that says what went wrong. */
const char *selfsort_message(SelfsortStatus status);

typedef struct Selfsort Selfsort;

/* Writes a sample input of n keys, or returns false if there are no more. */
typedef bool SelfsortSource(double *keys, size_t n, void *context);

/* Sets `*sorter`, to NULL on failure. The fast method needs one sample and takes up to 64. */
SelfsortStatus selfsort_train(Selfsort **sorter, size_t n, SelfsortOptions options,
                              SelfsortSource *source, void *context);
void selfsort_free(Selfsort *sorter);

/* Sorts into ascending order, or leaves the keys alone. A sorter serves one thread at a time. */
SelfsortStatus selfsort_sort(Selfsort *sorter, double *keys, size_t n);

/* Draws the top levels of the tree of a position, which counts from 0. */
void selfsort_print_tree(FILE *out, const Selfsort *sorter, size_t position, unsigned levels);

#ifdef __cplusplus
}
#endif

#endif
