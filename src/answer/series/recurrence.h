/* The recurrence for the coefficients of a system's series, for numbers of any kind.
 *
 * With y = e^t, a *jet* is the coefficient of z^n as its terms in 1, t, t^2 and so on. A term is
 * linear in those of the same size and order, through the summands that add no size. The matrix is
 * always the Jacobian at z = 0, and the rest is found with those terms taken as zero.
 *
 * The functions are inlined, so that a constant table of operations costs no calls. */
#ifndef MLA_ANSWER_SERIES_RECURRENCE_H
#define MLA_ANSWER_SERIES_RECURRENCE_H

#include "answer/series/elimination.h"
#include "answer/series/quadratic.h"

typedef struct {
  const Arithmetic *numbers; /* `sum_powers` is not used */
  size_t orders;             /* the numbers in a jet */
  void (*set)(void *context, void *a, const void *value);
  /* Adds to a number the term in t^order of the product of two jets. */
  void (*add_term)(void *context, void *sum, const void *a, const void *b, size_t order);
  void *(*jet_at)(const void *series, size_t unknown, int64_t n);
} JetArithmetic;

typedef struct {
  const QuadraticSystem *system; /* has no negative size */
  void *context;
  const void *series;
  const MatrixSpot *spots; /* of the factored Jacobian at z = 0 */
  const void *jacobian;
  size_t entry_count;
  const void *zero, *one; /* a number, and a jet */
  const void *marks;      /* a jet by summand: weight*e^(cost t) */
  /* A jet by summand, which the caller sets for those with two factors: their product at the size
   * that the summand needs, without the part in which either has the size 0. Nearly all the time
   * goes into these sums, and each kind of number has its own best way to them. */
  void *inner;
  void *sides, *product; /* room for a jet by unknown, and for one more */
} Recurrence;

/* Adds what a summand gives at size n to its unknown's side, in the orders `first` up to `end`. */
G_ALWAYS_INLINE static inline void recurrence_add(const JetArithmetic *jets, const Recurrence *all,
                                                  size_t summand, int64_t n, size_t first,
                                                  size_t end) {
  const Summand *s = &all->system->summands[summand];
  int64_t rest = n - s->size;
  if (rest < 0 || (s->degree == 0 && rest > 0))
    return;
  const void *a = s->degree ? jets->jet_at(all->series, s->factors[0], rest) : all->one;
  for (size_t order = 0; s->degree == 2 && order < end; order++) {
    void *term = arithmetic_at(jets->numbers, all->product, order);
    jets->set(all->context, term,
              arithmetic_at(jets->numbers, all->inner, summand * jets->orders + order));
    jets->add_term(all->context, term, jets->jet_at(all->series, s->factors[0], 0),
                   jets->jet_at(all->series, s->factors[1], rest), order);
    if (rest)
      jets->add_term(all->context, term, a, jets->jet_at(all->series, s->factors[1], 0), order);
  }
  for (size_t order = first; order < end; order++)
    jets->add_term(
        all->context,
        arithmetic_at(jets->numbers, all->sides, order * all->system->count + s->unknown),
        arithmetic_at(jets->numbers, all->marks, summand * jets->orders),
        s->degree == 2 ? all->product : a, order);
}

/* Sets the jets of size n, which are 0 so far, from those below. At n = 0 the terms of order 0 are
 * not linear, so the caller has set them. */
G_ALWAYS_INLINE static inline void recurrence_step(const JetArithmetic *jets, const Recurrence *all,
                                                   int64_t n) {
  const QuadraticSystem *system = all->system;
  for (size_t k = 0; k < jets->orders * system->count; k++)
    jets->set(all->context, arithmetic_at(jets->numbers, all->sides, k), all->zero);
  for (size_t k = 0; k < system->summand_count; k++)
    if (system->summands[k].size)
      recurrence_add(jets, all, k, n, 0, jets->orders);
  for (size_t order = n == 0; order < jets->orders; order++) {
    for (size_t k = 0; k < system->summand_count; k++)
      if (!system->summands[k].size)
        recurrence_add(jets, all, k, n, order, order + 1);
    void *sides = arithmetic_at(jets->numbers, all->sides, order * system->count);
    elimination_substitute(jets->numbers, all->context, all->spots, all->jacobian, all->entry_count,
                           sides);
    for (size_t k = 0; k < system->count; k++)
      jets->set(all->context, arithmetic_at(jets->numbers, jets->jet_at(all->series, k, n), order),
                arithmetic_at(jets->numbers, sides, k));
  }
}

#endif
