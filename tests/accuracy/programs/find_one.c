/* Keys read in a sequential search for 1, which levels off if the keys are few. */
void tick(void) {}
long run(long *a, long n) {
  for (long i = 0; i < n; i++) {
    tick();
    if (a[i] == 1) return i;
  }
  return -1;
}
