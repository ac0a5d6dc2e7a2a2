#include "tests/accuracy/parts.h"

#include <flint/ulong_extras.h>
#include <glib.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_psi.h>

static double harmonic_number(int64_t n) { return gsl_sf_psi((double)n + 1) + M_EULER; }
static double pairs(int64_t n) { return (double)n * (double)(n - 1) / 2; }
static int64_t root(int64_t n) { return (int64_t)n_sqrt((ulong)n); }
static int64_t parts_of(int64_t n, int64_t size) { return (n + size - 1) / size; }

static double digit_count(int64_t n, int64_t base) {
  return n ? (double)n_flog((ulong)n, (ulong)base) + 1 : 0;
}

static double setup(PartConstants k, [[maybe_unused]] int64_t n) { return (double)k.a; }
static double loop(PartConstants k, int64_t n) { return (double)parts_of(n, k.a); }
static double triangle([[maybe_unused]] PartConstants k, int64_t n) { return pairs(n); }
static double triples([[maybe_unused]] PartConstants k, int64_t n) {
  return pairs(n) * (double)(n - 2) / 3;
}
static double digits(PartConstants k, int64_t n) { return digit_count(n, k.a); }
static double cache(PartConstants k, int64_t n) { return (double)MIN(n, k.a); }
static double flush(PartConstants k, int64_t n) { return (double)(n + k.b * (n - n % k.a)); }
static double root_loop(PartConstants k, int64_t n) { return (double)root(k.a * n); }
static double padded([[maybe_unused]] PartConstants k, int64_t n) {
  return exp2(digit_count(n - 1, 2));
}

static double nested(PartConstants k, int64_t n) {
  return (double)n * (double)(parts_of(n, k.a) + k.b);
}

static double window(PartConstants k, int64_t n) {
  int64_t filling = MIN(n, k.a);
  return pairs(filling) + (double)(n - filling) * (double)k.a;
}

/* Dirichlet's hyperbola method. */
static double multiples([[maybe_unused]] PartConstants k, int64_t n) {
  int64_t side = root(n), sum = 0;
  for (int64_t i = 1; i <= side; i++)
    sum += n / i;
  return (double)(2 * sum - side * side);
}

static double all_digits(PartConstants k, int64_t n) {
  double sum = 0;
  for (int64_t power = 1; power <= n; power *= k.a)
    sum += (double)(n - power + 1);
  return sum;
}

static double divide(PartConstants k, int64_t n) {
  if (n <= k.a)
    return (double)n;
  return (k.d ? (double)n : 1) + (double)k.b * divide(k, parts_of(n, k.c));
}

/* Each level has pieces of two neighbouring sizes. */
static double merge(PartConstants k, int64_t n) {
  double sum = 0, counts[2] = {1, 0};
  for (int64_t small = n; counts[0] + counts[1] > 0; small /= 2) {
    double next[2] = {};
    for (int64_t extra = 0; extra < 2; extra++) {
      int64_t size = small + extra;
      sum += counts[extra] * (size <= k.a ? pairs(size) : (double)size);
      if (size > k.a) {
        next[size / 2 - small / 2] += counts[extra];
        next[size - size / 2 - small / 2] += counts[extra];
      }
    }
    counts[0] = next[0];
    counts[1] = next[1];
  }
  return sum;
}

static double to_tree(PartConstants k, int64_t n) {
  return n < k.a ? pairs(n) : (double)n * digit_count(n, 2);
}

static double to_radix(PartConstants k, int64_t n) {
  return n < k.a ? (double)n * digit_count(n, 2) : (double)(k.b * (n + 256));
}

static double to_blocks(PartConstants k, int64_t n) {
  return (double)(n < k.a ? n : k.b * n + k.a);
}

static double growing(PartConstants k, int64_t n) {
  int64_t sum = n;
  for (int64_t capacity = k.a; capacity < n; capacity += capacity / k.b)
    sum += capacity;
  return (double)sum;
}

static double transform(PartConstants k, int64_t n) {
  return padded(k, n) / 2 * digit_count(n - 1, 2);
}

static double sieve([[maybe_unused]] PartConstants k, int64_t n) {
  int64_t sum = 0;
  for (int64_t p = 2; p * p <= n; p++)
    sum += n_is_prime((ulong)p) ? n / p - p + 1 : 0;
  return (double)sum;
}

static double all_roots([[maybe_unused]] PartConstants k, int64_t n) {
  double side = (double)root(n);
  return side * ((double)n + 1) - side * (side + 1) * (2 * side + 1) / 6;
}

static double rare(PartConstants k, int64_t n) {
  return (double)n * (1 + (double)k.b / (double)k.a);
}

static double rescan(PartConstants k, int64_t n) { return (double)(n + MIN(n, k.a) * n); }
static double retries(PartConstants k, int64_t n) { return (double)n * 100 / (double)k.a; }
static double coupons([[maybe_unused]] PartConstants k, int64_t n) {
  return (double)n * harmonic_number(n);
}
static double records([[maybe_unused]] PartConstants k, int64_t n) { return harmonic_number(n); }
static double descents(PartConstants k, int64_t n) { return (double)k.a * harmonic_number(n); }
static double inversions([[maybe_unused]] PartConstants k, int64_t n) { return pairs(n) / 2; }
static double scan(PartConstants k, int64_t n) { return (double)(k.a * (n + 1)) / 2; }
static double filter(PartConstants k, int64_t n) { return (double)(k.a * n) / 100; }
static double selection([[maybe_unused]] PartConstants k, int64_t n) {
  return 2 * ((double)n - harmonic_number(n));
}

/* The mean depth in a complete binary tree. */
static double bisect(PartConstants k, int64_t n) {
  return (double)k.a * all_digits((PartConstants){.a = 2}, n) / (double)n;
}

/* Ramanujan's Q(n): Knuth, section 1.2.11.3. */
static double birthday([[maybe_unused]] PartConstants k, int64_t n) {
  double size = (double)n, sum = 0, term = 1;
  if (n > 10000)
    return sqrt(M_PI * size / 2) - 1.0 / 3 + sqrt(M_PI / (2 * size)) / 12 - 4 / (135 * size);
  for (int64_t seen = 1; seen <= n; seen++) {
    sum += term;
    term *= 1 - (double)seen / size;
  }
  return sum;
}

static double distinct(PartConstants k, int64_t n) {
  return -(double)k.a * expm1((double)n * log1p(-1 / (double)k.a));
}

static double chains(PartConstants k, int64_t n) {
  return (double)(k.b * n) + pairs(n) / (double)k.a;
}

/* C(n)/(n + 1) = C(n - 1)/n + 4/(n + 1) - 2/n, from C(A + 1) = A. */
static double quicksort(PartConstants k, int64_t n) {
  if (n <= k.a)
    return 0;
  return (double)(n + 1) * ((double)k.a / (double)(k.a + 2) +
                            4 * (harmonic_number(n + 1) - harmonic_number(k.a + 2)) -
                            2 * (harmonic_number(n) - harmonic_number(k.a + 1)));
}

/* B parts of size n/C, down to size A, with a linear pass if D. */
static const char DIVIDE[] = "if (n <= A) { steps(n); return; }\n"
                             "steps(D ? n : 1);\n"
                             "for (long i = 0; i < B; i++) self(keys, (n + C - 1) / C);";

// clang-format off
const PartKind PART_KINDS[] = {
  {"setup", 6, NOISE_NONE, "1", {{5, 5000}}, setup, "steps(A);"},
  {"loop", 10, NOISE_NONE, "n", {{1, 8}}, loop, "for (long i = 0; i < n; i += A) step(i);"},
  {"nested", 2, NOISE_NONE, "n^2", {{1, 64}, {1, 30}}, nested,
   "for (long i = 0; i < n; i++) steps((n + A - 1) / A + B);"},
  {"triangle", 2, NOISE_NONE, "n^2", {}, triangle, "for (long i = 0; i < n; i++) steps(i);"},
  {"triples", 1, NOISE_NONE, "n^3", {}, triples,
   "for (long i = 0; i < n; i++)\n"
   "  for (long j = 0; j < i; j++) steps(j);"},
  {"window", 2, NOISE_NONE, "n", {{4, 500}}, window,
   "for (long i = 0; i < n; i++) steps(i < A ? i : A);"},
  {"harmonic", 2, NOISE_NONE, "n*ln(n)", {}, multiples,
   "for (long i = 1; i <= n; i++)\n"
   "  for (long j = i; j <= n; j += i) step(j);"},
  {"halving", 3, NOISE_NONE, "ln(n)", {{2, 2}}, digits, "for (; n; n /= A) step(n);"},
  {"digits", 2, NOISE_NONE, "ln(n)", {{3, 16}}, digits, "for (; n; n /= A) step(n % A);"},
  {"all-digits", 3, NOISE_NONE, "n*ln(n)", {{2, 16}}, all_digits,
   "for (long i = 1; i <= n; i++)\n"
   "  for (long j = i; j; j /= A) step(j % A);"},
  {"prune", 1, NOISE_NONE, "n", {{1, 32}, {1, 1}, {2, 5}, {1, 1}}, divide, DIVIDE},
  {"tree", 1, NOISE_NONE, "n", {{1, 32}, {2, 2}, {2, 2}}, divide, DIVIDE},
  {"2-of-3", 1, NOISE_NONE, "n^0.630930", {{1, 32}, {2, 2}, {3, 3}}, divide, DIVIDE},
  {"3-of-3", 1, NOISE_NONE, "n*ln(n)", {{1, 32}, {3, 3}, {3, 3}, {1, 1}}, divide, DIVIDE},
  {"3-of-2", 1, NOISE_NONE, "n^1.584963", {{1, 48}, {3, 3}, {2, 2}, {1, 1}}, divide, DIVIDE},
  {"5-of-3", 1, NOISE_NONE, "n^1.464974", {{1, 48}, {5, 5}, {3, 3}, {1, 1}}, divide, DIVIDE},
  {"4-of-2", 1, NOISE_NONE, "n^2", {{1, 32}, {4, 4}, {2, 2}, {1, 1}}, divide, DIVIDE},
  {"merge", 4, NOISE_NONE, "n*ln(n)", {{1, 48}}, merge,
   "if (n <= A) { steps(n * (n - 1) / 2); return; }\n"
   "self(keys, n / 2);\n"
   "self(keys, n - n / 2);\n"
   "steps(n);"},
  {"to-tree", 2, NOISE_NONE, "n*ln(n)", {{16, 2000}}, to_tree,
   "for (long i = 0; i < n; i++)\n"
   "  if (n < A) steps(i);\n"
   "  else for (long j = n; j; j /= 2) step(j);"},
  {"to-radix", 2, NOISE_NONE, "n", {{50, 100000}, {2, 8}}, to_radix,
   "if (n < A) for (long j = n; j; j /= 2) steps(n);\n"
   "else for (long j = 0; j < B; j++) steps(n + 256);"},
  {"spill", 2, NOISE_NONE, "n", {{30, 100000}, {2, 5}}, to_blocks,
   "if (n < A) steps(n);\n"
   "else { steps(A); for (long j = 0; j < B; j++) steps(n); }"},
  {"cache", 2, NOISE_NONE, "1", {{16, 20000}}, cache,
   "for (long i = 0; i < n && i < A; i++) step(i);"},
  {"flush", 2, NOISE_NONE, "n", {{16, 8192}, {1, 4}}, flush,
   "for (long i = 0, used = 0; i < n; i++) {\n"
   "  step(i);\n"
   "  if (++used == A) { steps(B * used); used = 0; }\n"
   "}"},
  {"growing", 5, NOISE_NONE, "n", {{2, 64}, {1, 2}}, growing,
   "for (long i = 0, capacity = A; i < n; i++) {\n"
   "  if (i == capacity) { steps(i); capacity += capacity / B; }\n"
   "  step(i);\n"
   "}"},
  {"padded", 2, NOISE_NONE, "n", {}, padded,
   "long m = 1;\n"
   "while (m < n) m *= 2;\n"
   "steps(m);"},
  {"transform", 2, NOISE_NONE, "n*ln(n)", {}, transform,
   "long m = 1;\n"
   "while (m < n) m *= 2;\n"
   "for (long span = 1; span < m; span *= 2) steps(m / 2);"},
  {"sieve", 2, NOISE_NONE, "n*ln(ln(n))", {}, sieve,
   "char *crossed = calloc(n + 1, 1);\n"
   "for (long p = 2; p * p <= n; p++)\n"
   "  if (!crossed[p])\n"
   "    for (long j = p * p; j <= n; j += p) { crossed[j] = 1; step(j); }\n"
   "free(crossed);"},
  {"root", 2, NOISE_NONE, "sqrt(n)", {{1, 4}}, root_loop,
   "for (long i = 1; i * i <= A * n; i++) step(i);"},
  {"all-roots", 1, NOISE_NONE, "n^(3/2)", {}, all_roots,
   "for (long i = 1; i <= n; i++)\n"
   "  for (long j = 1; j * j <= i; j++) step(j);"},
  {"rare", 4, NOISE_OF_DRAWS, "n", {{20, 10000}, {10, 2000}}, rare,
   "for (long i = 0; i < n; i++) steps(draw(A) ? 1 : 1 + B);"},
  {"rescan", 1, NOISE_OF_DRAWS, "n", {{1, 8}}, rescan,
   "for (long i = 0; i < n; i++) steps(draw(n) < A ? 1 + n : 1);"},
  {"retries", 3, NOISE_OF_DRAWS, "n", {{10, 90}}, retries,
   "for (long i = 0; i < n; i++)\n"
   "  do step(i); while (draw(100) >= A);"},
  {"coupons", 2, NOISE_OF_DRAWS, "n*ln(n)", {}, coupons,
   "for (long missing = n; missing; missing -= draw(n) < missing) step(missing);"},
  {"birthday", 2, NOISE_OF_DRAWS, "sqrt(n)", {}, birthday,
   "for (long seen = 0; draw(n) >= seen; seen++) step(seen);"},
  {"descents", 2, NOISE_OF_DRAWS, "ln(n)", {{1, 50}}, descents,
   "for (long i = 0; i < A; i++)\n"
   "  for (long m = n; m; m = draw(m)) step(m);"},
  {"lookups", 2, NOISE_OF_DRAWS, "n*ln(n)", {}, coupons,
   "for (long i = 0; i < n; i++)\n"
   "  for (long m = n; m; m = draw(m)) step(m);"},
  {"bisect", 3, NOISE_OF_DRAWS, "ln(n)", {{1, 50}}, bisect,
   "for (long i = 0; i < A; i++)\n"
   "  for (long wanted = draw(n), low = 0, high = n - 1;;) {\n"
   "    long middle = (low + high) / 2;\n"
   "    step(middle);\n"
   "    if (middle == wanted) break;\n"
   "    if (middle < wanted) low = middle + 1; else high = middle - 1;\n"
   "  }"},
  {"select", 2, NOISE_OF_DRAWS, "n", {}, selection, "for (; n; n = draw(n)) steps(n - 1);"},
  {"scan", 2, NOISE_OF_KEYS, "n", {{1, 20}}, scan,
   "for (long i = 0; i < A; i++)\n"
   "  for (long wanted = keys[draw(n)], j = 0; step(j), keys[j] != wanted;) j++;"},
  {"filter", 3, NOISE_OF_KEYS, "n", {{2, 90}}, filter,
   "for (long i = 0; i < n; i++)\n"
   "  if (keys[i] % 100 < A) step(i);"},
  {"records", 2, NOISE_OF_KEYS, "ln(n)", {}, records,
   "for (long i = 0, best = -1; i < n; i++)\n"
   "  if (keys[i] > best) step(best = keys[i]);"},
  {"inversions", 2, NOISE_OF_KEYS, "n^2", {}, inversions,
   "for (long i = 0; i < n; i++)\n"
   "  for (long j = 0; j < i; j++)\n"
   "    if (keys[j] > keys[i]) step(j);"},
  {"distinct", 3, NOISE_OF_KEYS, "1", {{26, 20000}}, distinct,
   "char *seen = calloc(A, 1);\n"
   "for (long i = 0; i < n; i++)\n"
   "  if (!seen[keys[i] % A]) { seen[keys[i] % A] = 1; step(i); }\n"
   "free(seen);"},
  {"chains", 3, NOISE_OF_KEYS, "n^2", {{64, 65536}, {1, 20}}, chains,
   "int *lengths = calloc(A, sizeof *lengths);\n"
   "for (long i = 0; i < n; i++) steps(B + lengths[keys[i] % A]++);\n"
   "free(lengths);"},
  {"quicksort", 4, NOISE_OF_KEYS, "n*ln(n)", {{1, 32}}, quicksort,
   "if (n <= A) return;\n"
   "long pivot = keys[n - 1], low = 0;\n"
   "for (long i = 0; i < n - 1; i++) {\n"
   "  long key = keys[i];\n"
   "  step(key);\n"
   "  if (key < pivot) { keys[i] = keys[low]; keys[low++] = key; }\n"
   "}\n"
   "keys[n - 1] = keys[low];\n"
   "keys[low] = pivot;\n"
   "self(keys, low);\n"
   "self(keys + low + 1, n - low - 1);"},
};
// clang-format on
const size_t PART_KIND_COUNT = G_N_ELEMENTS(PART_KINDS);
