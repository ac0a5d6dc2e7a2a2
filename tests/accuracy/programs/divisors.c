/* Divisors of the numbers up to n. */
void tick(void) {}
long run(long *a, long n) {
  for (long d = 1; d <= n; d++)
    for (long k = d; k <= n; k += d) tick();
  return 0;
}
