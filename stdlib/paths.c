/* Writes uniformly random Dyck and Motzkin words. */
#include <mla.h>
#include <stdlib.h>

void dyck(size_t n);
void motzkin(size_t n);

/* The cycle lemma: of the rotations of steps that sum to -1, just one stays at or above 0 until its
 * last step. It starts after the first lowest point. */
static void write_rotated(const signed char *steps, size_t count) {
  static const char *const letters[] = {")", ".", "("};
  size_t start = 0;
  long height = 0, lowest = 0;
  for (size_t k = 0; k < count; k++) {
    height += steps[k];
    if (height < lowest) {
      lowest = height;
      start = k + 1;
    }
  }
  for (size_t k = start; k + 1 < start + count; k++)
    mla_emit(letters[steps[k < count ? k : k - count] + 1]);
}

void dyck(size_t n) {
  size_t count = 2 * n + 1, ups = n;
  signed char *steps = malloc(count);
  for (size_t k = 0; k < count; k++) {
    steps[k] = mla_random() % (count - k) < ups ? 1 : -1;
    ups -= steps[k] > 0;
  }
  write_rotated(steps, count);
  free(steps);
}

/* About 2 sqrt(n) tries find steps with the right sum. */
void motzkin(size_t n) {
  signed char *steps = malloc(n + 1);
  for (long sum = 0; sum != -1;) {
    sum = 0;
    for (size_t k = 0; k <= n; k++) {
      steps[k] = (signed char)((int)(mla_random() % 3) - 1);
      sum += steps[k];
    }
  }
  write_rotated(steps, n + 1);
  free(steps);
}
