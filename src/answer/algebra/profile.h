/* What solving the assumptions leaves for the questions that follow. */
#ifndef MLA_ANSWER_ALGEBRA_PROFILE_H
#define MLA_ANSWER_ALGEBRA_PROFILE_H

#include "answer/algebra/assume.h"
#include "answer/algebra/field.h"

/* Counts are kept as expressions, since a later cost may bring atoms of its own. */
struct Profile {
  const Kirchhoff *kirchhoff;
  const Expr **counts; /* by free rule */
};

/* The weights of a form or a cost as fractions: one for each free rule, and then the constant. */
const Fraction **profile_form_weights(Field *field, Form form);
const Fraction **profile_cost_weights(Field *field, const Cost *cost);

#endif
