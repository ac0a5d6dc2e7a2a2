/* What a function of n comes to at large n, once the terms that cancel have cancelled. */
#ifndef MLA_EXPR_ASYMPTOTE_H
#define MLA_EXPR_ASYMPTOTE_H

#include "expr/growth.h"

typedef enum : unsigned char {
  ASYMPTOTE_UNKNOWN, /* undefined, or beyond the scale of Growth as n^n is */
  ASYMPTOTE_AT_MOST, /* it grows no faster, but may come near zero again and again as n % 2 does */
  ASYMPTOTE_KNOWN,   /* it stays between two multiples of the growth, which have its sign */
} AsymptoteStatus;

typedef struct {
  AsymptoteStatus status;
  Growth growth; /* the rate is -infinity if the function ends up zero */
  int sign;      /* -1, 0 or 1, if it is known */
} Asymptote;

Asymptote asymptote_of(const Expr *function);

#endif
