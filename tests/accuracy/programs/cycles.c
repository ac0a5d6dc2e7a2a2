/* Cycles of a permutation. */
void tick(void) {}
long run(long *a, long n) {
  for (long i = 0; i < n; i++) {
    if (!a[i]) continue;
    tick();
    for (long j = i; a[j];) { long next = a[j] - 1; a[j] = 0; j = next; }
  }
  return 0;
}
