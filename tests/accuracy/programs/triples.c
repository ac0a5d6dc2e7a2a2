/* Increasing subsequences of three keys. */
void tick(void) {}
long run(long *a, long n) {
  for (long i = 0; i < n; i++)
    for (long j = i + 1; j < n; j++)
      for (long k = j + 1; a[i] < a[j] && k < n; k++)
        if (a[j] < a[k]) tick();
  return 0;
}
