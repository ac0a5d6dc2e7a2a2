/* Odd numbers in the first n rows of Pascal's triangle. */
void tick(void) {}
long run(long *a, long n) {
  for (long row = 0; row < n; row++)
    for (long k = row; tick(), k; k = (k - 1) & row) {}
  return 0;
}
