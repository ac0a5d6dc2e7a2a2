/* Multiples of primes that the sieve of Eratosthenes strikes out. */
void tick(void) {}
long run(long *a, long n) {
  for (long p = 2; p <= n; p++)
    if (a[p - 1])
      for (long k = p; k <= n; k += p) { tick(); a[k - 1] = 0; }
  return 0;
}
