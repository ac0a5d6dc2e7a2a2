// As programs.c, for the templates of the C++ library.
#include <algorithm>
#include <map>

extern "C" long std_sort(int *keys, int n) {
  std::sort(keys, keys + n);
  return keys[n / 2];
}

extern "C" long std_map(int *keys, int n) {
  std::map<int, int> counts;
  for (int k = 0; k < n; k++)
    counts[keys[k] / 2]++;
  return static_cast<long>(counts.size());
}
