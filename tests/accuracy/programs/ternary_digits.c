/* Ternary digits of the numbers up to n, whose ripple has another period than lg n. */
void tick(void) {}
long run(long *a, long n) {
  for (long i = 1; i <= n; i++)
    for (long k = i; k; k /= 3) tick();
  return 0;
}
