void leaf(void) {}
void bare(void) {}
void walk(const double *keys, long n) {
  if (n == 0) { leaf(); return; }
  long left = (long)(keys[0] * n);
  if (left == 0) bare();
  walk(keys + 1, left);
  walk(keys + 1 + left, n - 1 - left);
}
