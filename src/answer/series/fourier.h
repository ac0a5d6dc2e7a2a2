/* Products of real polynomials by their spectra, which are in GSL's half-complex packing. */
#ifndef MLA_ANSWER_SERIES_FOURIER_H
#define MLA_ANSWER_SERIES_FOURIER_H

#include "base/arena.h"

typedef struct Fourier Fourier;

/* For polynomials of `width` terms. Their products and spectra take twice as many numbers. */
Fourier *fourier_new(Arena *arena, size_t width);
/* Turns the terms in the first half of `numbers` into their spectrum. */
void fourier_forward(const Fourier *fourier, double *numbers);
/* sum += a*b, on spectra. */
void fourier_add_product(const Fourier *fourier, double *sum, const double *a, const double *b);
/* Turns a spectrum into its terms, times 2*width. */
void fourier_backward(const Fourier *fourier, double *numbers);

#endif
