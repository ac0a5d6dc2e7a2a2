void insertion_sort(double *a, int n);

void insertion_sort(double *a, int n) {
  for (int i = 1; i < n; i++) {
    double key = a[i];
    int j = i;
    for (; j > 0 && a[j - 1] > key; j--)
      a[j] = a[j - 1];
    a[j] = key;
  }
}
