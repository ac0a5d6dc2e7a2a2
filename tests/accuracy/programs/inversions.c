/* Moves of straight insertion. */
void tick(void) {}
long run(long *a, long n) {
  for (long j = 1; j < n; j++) {
    long key = a[j], i = j;
    for (; i > 0 && a[i - 1] > key; i--) { tick(); a[i] = a[i - 1]; }
    a[i] = key;
  }
  return 0;
}
