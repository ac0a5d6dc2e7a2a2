/* Truncated Laurent series over the number field Q(r), in exact arithmetic. */
#ifndef MLA_ANSWER_SERIES_EXTENSION_H
#define MLA_ANSWER_SERIES_EXTENSION_H

#include "answer/series/number.h"
#include "answer/series/polynomial.h"

/* Results live in the ring's arena, and mean nothing once its work has run out. */
typedef struct {
  Ring *ring;
  fmpq_poly_struct *modulus; /* r's minimal polynomial; an element is a polynomial in r */
  long depth;                /* the number of terms of a constant */
} Extension;

/* The sum of terms[k] * v^(order + k), plus O(v^(order + count)). A first term is not zero. */
typedef struct {
  long order, count;
  fmpq_poly_struct *terms;
} ExactLaurent;

/* sum += a*b */
void element_add_product(const Extension *field, fmpq_poly_t sum, const fmpq_poly_t a,
                         const fmpq_poly_t b);
fmpq_poly_struct *element_product(const Extension *field, const fmpq_poly_t a, const fmpq_poly_t b);
fmpq_poly_struct *element_power(const Extension *field, const fmpq_poly_t a, long exponent);
/* A polynomial that has the element as a root. */
fmpq_poly_struct *element_eliminant(const Extension *field, const fmpq_poly_t a);

/* Zeros, to be filled in and then trimmed. */
ExactLaurent series_zeros(const Extension *field, long order, long count);
ExactLaurent series_trim(ExactLaurent a);
/* a * v^order */
ExactLaurent series_monomial(const Extension *field, const fmpq_poly_t a, long order);
/* a + factor*b */
ExactLaurent series_sum(const Extension *field, ExactLaurent a, long factor, ExactLaurent b);
ExactLaurent series_product(const Extension *field, ExactLaurent a, ExactLaurent b);
/* A divisor without terms spends all the work. */
ExactLaurent series_quotient(const Extension *field, ExactLaurent a, ExactLaurent b);
ExactLaurent series_substitute(const Extension *field, Bivariate polynomial, ExactLaurent z,
                               ExactLaurent f);

#endif
