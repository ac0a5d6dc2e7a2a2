#ifndef MLA_FRONT_NATIVE_HOST_REGION_H
#define MLA_FRONT_NATIVE_HOST_REGION_H

#include <stddef.h>

/* A stretch of a program's memory. Compiled code lists its globals in this form. */
typedef struct {
  char *start;
  size_t size;
} Region;

#endif
