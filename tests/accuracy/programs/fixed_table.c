/* A hash table that never grows: 20 steps to hash a key, and one for each key in its chain. */
#include <stdlib.h>
void tick(void) {}
long run(long *a, long n) {
  int *length = calloc(65537, sizeof *length);
  for (long i = 0; i < n; i++) {
    for (int k = 0; k < 20; k++) tick();
    for (int k = length[a[i]]++; k > 0; k--) tick();
  }
  free(length);
  return 0;
}
