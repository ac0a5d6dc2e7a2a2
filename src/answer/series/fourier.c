#include "answer/series/fourier.h"

#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>
#include <string.h>

struct Fourier {
  size_t length;
  gsl_fft_real_wavetable *forward;
  gsl_fft_halfcomplex_wavetable *backward;
  gsl_fft_real_workspace *workspace;
};

static void release(void *object) {
  const Fourier *fourier = object;
  gsl_fft_real_wavetable_free(fourier->forward);
  gsl_fft_halfcomplex_wavetable_free(fourier->backward);
  gsl_fft_real_workspace_free(fourier->workspace);
}

Fourier *fourier_new(Arena *arena, size_t width) {
  size_t length = 2 * width;
  Fourier *fourier = ARENA_NEW(arena, Fourier);
  *fourier =
      (Fourier){length, gsl_fft_real_wavetable_alloc(length),
                gsl_fft_halfcomplex_wavetable_alloc(length), gsl_fft_real_workspace_alloc(length)};
  return arena_own(arena, fourier, release);
}

void fourier_forward(const Fourier *fourier, double *numbers) {
  memset(numbers + fourier->length / 2, 0, fourier->length / 2 * sizeof *numbers);
  gsl_fft_real_transform(numbers, 1, fourier->length, fourier->forward, fourier->workspace);
}

/* The first and last numbers are real, and the others come in complex pairs. */
void fourier_add_product(const Fourier *fourier, double *sum, const double *a, const double *b) {
  size_t last = fourier->length - 1;
  sum[0] += a[0] * b[0];
  sum[last] += a[last] * b[last];
  for (size_t k = 1; k < last; k += 2) {
    sum[k] += a[k] * b[k] - a[k + 1] * b[k + 1];
    sum[k + 1] += a[k] * b[k + 1] + a[k + 1] * b[k];
  }
}

void fourier_backward(const Fourier *fourier, double *numbers) {
  gsl_fft_halfcomplex_backward(numbers, 1, fourier->length, fourier->backward, fourier->workspace);
}
