/* The self-improving sorter as a program for mla, and the quicksorts that it is measured against.
 */
#include "selfsort.h"

#include <mla.h>

void train(size_t n, int method, double epsilon);
void sort(double *keys, size_t n);
void quicksort(double *keys, size_t n, bool draws_pivot);

static Selfsort *sorter;

static void check(SelfsortStatus status) {
  if (status != SELFSORT_DONE)
    mla_refuse(selfsort_message(status));
}

static bool draw(double *keys, size_t n, void *context) {
  (void)context;
  return mla_draw(keys) == n;
}

/* Such an input would not fit the array that it is drawn into. */
static void check_length(size_t n) {
  if (mla_draw_length() != n)
    check(SELFSORT_BAD_LENGTH);
}

void train(size_t n, int method, double epsilon) {
  check_length(n);
  check(selfsort_train(&sorter, n,
                       (SelfsortOptions){.method = (SelfsortMethod)method, .epsilon = epsilon},
                       draw, NULL));
}

void sort(double *keys, size_t n) { check(selfsort_sort(sorter, keys, n)); }

static bool precedes(double a, double b) { return a < b; }

static void exchange(double *a, double *b) {
  double kept = *a;
  *a = *b;
  *b = kept;
}

/* Lomuto's partition around the last key. */
void quicksort(double *keys, size_t n, bool draws_pivot) {
  while (n > 1) {
    if (draws_pivot)
      exchange(&keys[mla_random() % n], &keys[n - 1]);
    size_t smaller = 0;
    for (size_t k = 0; k + 1 < n; k++)
      if (precedes(keys[k], keys[n - 1]))
        exchange(&keys[smaller++], &keys[k]);
    exchange(&keys[smaller], &keys[n - 1]);
    quicksort(keys, smaller, draws_pivot);
    keys += smaller + 1;
    n -= smaller + 1;
  }
}
