/* Key comparisons of quickselect for a random rank. */
#include <stdlib.h>
void tick(void) {}
long run(long *a, long n) {
  for (long rank = rand() % n; n > 1;) {
    long m = 0;
    for (long i = 1; i < n; i++) {
      tick();
      if (a[i] < a[0]) { long t = a[++m]; a[m] = a[i]; a[i] = t; }
    }
    long t = a[0]; a[0] = a[m]; a[m] = t;
    if (rank == m) break;
    if (rank < m) n = m; else { a += m + 1; n -= m + 1; rank -= m + 1; }
  }
  return 0;
}
