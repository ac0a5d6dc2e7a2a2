#include <mla.h>
void scan(int *keys, int n) {
  for (int k = 0, best = 0; k < n; k++) {
    mla_emit(keys[k] > best ? "r" : "-");
    best = keys[k] > best ? keys[k] : best;
  }
}
