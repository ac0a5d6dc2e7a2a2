/* One bits of the numbers below n. */
void tick(void) {}
long run(long *a, long n) {
  for (long i = 0; i < n; i++)
    for (long k = i; k; k &= k - 1) tick();
  return 0;
}
