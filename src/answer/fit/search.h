/* Finds the kernels that explain a design best, on a lattice of their sizes. */
#ifndef MLA_ANSWER_FIT_SEARCH_H
#define MLA_ANSWER_FIT_SEARCH_H

#include "answer/fit/kernel.h"

constexpr int KERNEL_LIMIT = 40;

typedef struct {
  Kernel kernel;
  double log_weight;
  double log_prior; /* with the likelihood of the rows before its `first` */
} LikelyKernel;

/* Likeliest first. Returns their number. */
size_t search_kernels(LikelyKernel kernels[KERNEL_LIMIT], const Design *design);

#endif
