#define AT(k) a[k]

int run(int *a, int n) {
  int found = 0;
  for (int i = 0; i < n; i++)
    if (i < n - 1 && AT(i + 1) > a[i])
      found++;
  return found;
}
