#include <vector>

template <class T> static T twice(T x) { return x + x; }

long run(int *a, int n) {
  long sum = 0;
  std::vector<int> copy(a, a + n);
  for (int i = 0; i < n; i++) {
    sum += n - i - 1;
    if (i % 2)
      sum += i - 1;
    sum += (long)-a[i] * 2;
    if (i % 5 == 0)
      sum += -a[i] * 2;
    int last = twice<int>(copy[i]) + twice(0.5);
    sum += last;
  }
  for (int step = n / 5; int key : copy)
    sum += key * step;
  return sum;
}
