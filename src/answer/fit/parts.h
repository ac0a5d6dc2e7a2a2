/* Splits a cost into the parts that are fitted apart.
 *
 * A count that is exact, or that has a declared basis, is a part of its own. The others are fitted
 * as one sum, since each further search is a further chance of a false term; but those that outgrow
 * the sum make a second one, so that a small quadratic count shows through a large linear one. A
 * sum whose leading term is in doubt is divided likewise, from its slower counts. */
#ifndef MLA_ANSWER_FIT_PARTS_H
#define MLA_ANSWER_FIT_PARTS_H

#include "answer/fit/blend.h"

/* Holds the independent counts of a training, and the fits that its costs share. */
typedef struct Splitter Splitter;
/* The arguments must live as long as the arena. */
Splitter *splitter_new(Arena *arena, const Dictionary *means, const FitOptions *options);

typedef struct {
  Ingredient *ingredients;
  size_t count;
  const Expr *constant;
} Split;

Split splitter_split(Splitter *splitter, const Cost *cost);

#endif
