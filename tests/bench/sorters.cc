// Nanoseconds a key for several sorts, each on the same unseen inputs.
#include "selfsort.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <pdqsort.h>
#include <random>
#include <vector>

using Keys = std::vector<double>;

struct Distribution {
  const char *name;
  double (*key)(size_t position, double normal);
  std::mt19937_64 random{1};
};

static bool draw(double *keys, size_t n, void *context) {
  auto *distribution = static_cast<Distribution *>(context);
  std::normal_distribution<double> normal;
  for (size_t k = 0; k < n; k++)
    keys[k] = distribution->key(k, normal(distribution->random));
  return true;
}

static double seconds_of(const std::function<void()> &work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Equal buckets between the least and the largest key.
static void bucket_sort(double *keys, size_t n) {
  static std::vector<unsigned> ends;
  static Keys spare;
  ends.assign(2 * n + 1, 0);
  spare.assign(keys, keys + n);
  double least = keys[0], most = keys[0];
  for (double key : spare) {
    least = std::min(least, key);
    most = std::max(most, key);
  }
  double scale = double(2 * n - 1) / (most - least);
  for (double key : spare)
    ends[size_t((key - least) * scale) + 1]++;
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (double key : spare)
    keys[ends[size_t((key - least) * scale)]++] = key;
  for (size_t bucket = 0, start = 0; bucket < 2 * n; start = ends[bucket++])
    if (ends[bucket] - start > 32)
      std::sort(keys + start, keys + ends[bucket]);
  for (size_t k = 1; k < n; k++)
    for (size_t at = k; at && keys[at] < keys[at - 1]; at--)
      std::swap(keys[at], keys[at - 1]);
}

static int compare(const void *a, const void *b) {
  double x = *static_cast<const double *>(a), y = *static_cast<const double *>(b);
  return (x > y) - (x < y);
}

static double time_sort(const Keys &inputs, size_t n, const std::function<void(double *)> &sort) {
  double best = INFINITY;
  Keys keys, expected = inputs;
  for (int pass = 0; pass < 5; pass++) {
    keys = inputs;
    best = std::min(best, seconds_of([&] {
                      for (size_t at = 0; at < keys.size(); at += n)
                        sort(&keys[at]);
                    }));
  }
  for (size_t at = 0; at < keys.size(); at += n)
    std::sort(&expected[at], &expected[at] + n);
  if (keys != expected)
    std::abort();
  return best * 1e9 / double(inputs.size());
}

static void race(Distribution distribution, size_t n) {
  Keys inputs(600000 / n * n), samples(64 * n);
  for (Keys *keys : {&inputs, &samples})
    for (size_t at = 0; at < keys->size(); at += n)
      draw(&(*keys)[at], n, &distribution);
  Selfsort *sorter = nullptr;
  const double *next = samples.data();
  auto replay = [](double *keys, size_t length, void *context) {
    auto &from = *static_cast<const double **>(context);
    std::copy_n(from, length, keys);
    from += length;
    return true;
  };
  double training = seconds_of([&] { selfsort_train(&sorter, n, {}, replay, &next); });
  double own = time_sort(inputs, n, [&](double *keys) { selfsort_sort(sorter, keys, n); });
  double standard = time_sort(inputs, n, [&](double *keys) { std::sort(keys, keys + n); });
  printf(
      "  %-7s n = %-7zu %5.1f ns a key, %.1f times std::sort's speed; pays off after %.0f sorts\n",
      distribution.name, n, own, standard / own,
      std::ceil(training * 1e9 / double(n) / (standard - own)));
  printf("%24s std::sort %.1f, qsort %.1f, pdqsort %.1f, untrained buckets %.1f\n", "", standard,
         time_sort(inputs, n, [&](double *keys) { qsort(keys, n, sizeof *keys, compare); }),
         time_sort(inputs, n, [&](double *keys) { pdqsort(keys, keys + n); }),
         time_sort(inputs, n, [&](double *keys) { bucket_sort(keys, n); }));
  selfsort_free(sorter);
}

int main() {
  for (size_t n : {600, 100000}) {
    race({"normal", [](size_t k, double z) { return 3.0 * double((k + 1) % 40) + z; }}, n);
    race({"skewed", [](size_t, double z) { return std::exp(3 * z); }}, n);
  }
}
