/* Calls a function that it is linked with on random permutations: driver FUNCTION N RUNS */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

/* The generator that mla uses. */
static uint64_t split_mix(void) {
  static uint64_t counter;
  uint64_t bits = counter += UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

int main(int count, char **arguments) {
  void *symbol = count == 4 ? dlsym(dlopen(NULL, RTLD_NOW), arguments[1]) : NULL;
  long (*program)(int *keys, int n) = (long (*)(int *, int))(uintptr_t)symbol;
  if (!program)
    return 2;
  int n = (int)strtol(arguments[2], NULL, 10);
  int *keys = calloc((size_t)n, sizeof *keys);
  for (long runs = strtol(arguments[3], NULL, 10); runs > 0; runs--) {
    for (int k = 0; k < n; k++) {
      int place = (int)((split_mix() >> 32) * (uint64_t)(k + 1) >> 32);
      keys[k] = keys[place];
      keys[place] = k + 1;
    }
    program(keys, n);
  }
  free(keys);
  return 0;
}
