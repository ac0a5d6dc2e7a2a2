/* Times the running maximum changes, which levels off if the keys are few. */
void tick(void) {}
long run(long *a, long n) {
  long max = 0;
  for (long i = 0; i < n; i++)
    if (a[i] > max) { max = a[i]; tick(); }
  return max;
}
