/* Draws until each of n coupons has been seen. */
#include <stdlib.h>
void tick(void) {}
long run(long *a, long n) {
  for (long missing = n; missing;) {
    long k = rand() % n;
    tick();
    if (a[k]) { a[k] = 0; missing--; }
  }
  return 0;
}
