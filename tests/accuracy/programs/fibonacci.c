/* Calls of the naive recursion for Fibonacci numbers. */
void tick(void) {}
long run(long *a, long n) {
  tick();
  return n < 2 ? n : run(a, n - 1) + run(a, n - 2);
}
