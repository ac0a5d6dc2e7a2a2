/* Depth of the last key in a binary search tree. */
void tick(void) {}
long run(long *a, long n) {
  long low = 0, high = n + 1;
  for (long i = 0; i + 1 < n; i++)
    if (low < a[i] && a[i] < high) {
      tick();
      if (a[i] < a[n - 1]) low = a[i]; else high = a[i];
    }
  return 0;
}
