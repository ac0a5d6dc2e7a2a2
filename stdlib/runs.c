/* Writes "|" for each key that starts an ascending run, and "/" for each that extends one. */
#include <mla.h>

void ascending_runs(const double *keys, size_t n);

void ascending_runs(const double *keys, size_t n) {
  for (size_t k = 0; k < n; k++)
    mla_emit(k > 0 && keys[k - 1] <= keys[k] ? "/" : "|");
}
