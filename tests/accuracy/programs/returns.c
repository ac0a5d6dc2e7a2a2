/* Visits of a random walk to its origin. */
void tick(void) {}
long run(long *a, long n) {
  long place = 0;
  for (long i = 0; i < n; i++) {
    place += 2 * a[i] - 1;
    if (place == 0) tick();
  }
  return place;
}
