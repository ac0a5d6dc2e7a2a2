/* Compares all pairs of fewer than 300 keys, and else only neighbours. */
void tick(void) {}
long run(long *a, long n) {
  for (long i = 0; i < n; i++)
    for (long j = i + 1; j < n && (n < 300 || j == i + 1); j++)
      if (a[i] > a[j]) tick();
  return 0;
}
