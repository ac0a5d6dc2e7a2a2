/* Notices a costly case that too few runs meet.
 *
 * Where it becomes rarer than one run in those made, the runs all agree and look more certain than
 * ever. What gives it away is the smaller sizes, whose variance came from a few runs and grew. */
#ifndef MLA_ANSWER_FIT_RARE_H
#define MLA_ANSWER_FIT_RARE_H

#include "answer/fit/series.h"

/* How many runs make the variance at a point, if the bulk of them add little to it; else infinity.
 * `form` is the quantity at that size. */
double rare_runs(const Training *training, const Point *point, Form form);

typedef struct {
  size_t sound; /* so many of the smallest sizes have runs enough; all, if there is no such case */
  bool is_measured; /* the case makes the variance at several of those sizes */
  /* If there is one: the most that it was seen to add, where, and the power of n that this grew by.
   */
  double excess, n, power;
} Horizon;

/* `means` has a point for each cell, and `forms` a form. */
Horizon rare_horizon(const Training *training, Series means, const Form *forms);

/* Whether most runs agree at every size, but the share of those that differ grows with n. That
 * cannot go on, so the usual run says nothing of larger sizes. */
bool rare_case_rises(const Training *training, Series means, const Form *forms);

#endif
