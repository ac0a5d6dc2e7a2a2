/* The part of a cost that comes from rules whose counts outgrow it. A small quadratic count shows
 * there long before it shows in the cost itself. */
#ifndef MLA_ANSWER_FIT_STEEP_H
#define MLA_ANSWER_FIT_STEEP_H

#include "answer/fit/counts.h"
#include "answer/fit/series.h"

typedef struct {
  Form form;    /* no run makes it, or the rest of the cost, negative */
  double share; /* of the cost at the largest size; 0 if there is no such part */
  double lead;  /* the most that one of its counts outgrows the cost by, as a power of n */
  /* Only a loop or a recursion can go on outgrowing a cost. A mere branch is bounded by the times
   * that it is reached. */
  bool has_loop;
  /* The calls that steep loops make of code which may cost something or nothing, while they are
   * still the lesser part of its calls. No weights if there are none. */
  Form calls;
} SteepPart;

/* `uses` is from rule_counts, and `series` holds the cost's means. */
SteepPart steep_part(Arena *arena, const Training *training, const SparseForm *uses,
                     const Cost *cost, Series series);

#endif
