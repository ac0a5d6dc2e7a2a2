/* Two quicksorts of a[low..high]. Each compares keys through `less` alone. */

void classic(long *a, long low, long high);
void dual_pivot(long *a, long low, long high);

static int less(long x, long y) { return x < y; }

static void swap(long *a, long i, long j) {
  long kept = a[i];
  a[i] = a[j];
  a[j] = kept;
}

void classic(long *a, long low, long high) {
  if (low >= high)
    return;
  long border = low;
  for (long k = low; k < high; k++)
    if (less(a[k], a[high]))
      swap(a, border++, k);
  swap(a, border, high);
  classic(a, low, border - 1);
  classic(a, border + 1, high);
}

/* Yaroslavskiy's method: small keys gather before `small`, and large ones after `large`. */
void dual_pivot(long *a, long low, long high) {
  if (low >= high)
    return;
  if (less(a[high], a[low]))
    swap(a, low, high);
  long p = a[low], q = a[high], small = low + 1, large = high - 1;
  for (long k = small; k <= large; k++) {
    if (less(a[k], p)) {
      swap(a, k, small++);
    } else if (!less(a[k], q)) {
      while (less(q, a[large]) && k < large)
        large--;
      swap(a, k, large--);
      if (less(a[k], p))
        swap(a, k, small++);
    }
  }
  swap(a, low, --small);
  swap(a, high, ++large);
  dual_pivot(a, low, small - 1);
  dual_pivot(a, small + 1, large - 1);
  dual_pivot(a, large + 1, high);
}
