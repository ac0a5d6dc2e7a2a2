/* Bit inspections of radix exchange sort. */
void tick(void) {}
static void sort(long *a, long n, long bit) {
  if (n < 2 || !bit) return;
  long m = 0;
  for (long i = 0; i < n; i++) {
    tick();
    if (a[i] & bit) { long t = a[m]; a[m++] = a[i]; a[i] = t; }
  }
  sort(a, m, bit / 2);
  sort(a + m, n - m, bit / 2);
}
long run(long *a, long n) {
  sort(a, n, 1L << 49);
  return 0;
}
