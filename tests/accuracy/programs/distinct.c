/* Different values among n keys from 1..n. */
#include <stdlib.h>
void tick(void) {}
long run(long *a, long n) {
  char *seen = calloc(n + 1, 1);
  for (long i = 0; i < n; i++)
    if (!seen[a[i]]) { seen[a[i]] = 1; tick(); }
  free(seen);
  return 0;
}
