/* The functions that a search may choose from, and how much evidence each one needs. */
#ifndef MLA_FIT_CANDIDATES_H
#define MLA_FIT_CANDIDATES_H

#include "expr/growth.h"
#include "fit/exact.h"
#include "fit/fit.h"
#include "fit/squares.h"

typedef struct {
  const Expr *function;
  Growth growth;
  double penalty;         /* the fall in chi-square that pays for it */
  bool replaces_previous; /* the two are too alike to stand in one formula */
} Candidate;

typedef struct {
  Candidate items[COLUMN_LIMIT]; /* slowest-growing first, so a subset's last one leads */
  Columns columns;               /* their values at the training's sizes */
} Candidates;

/* All that one series may be fitted with. */
typedef struct {
  const Candidates *approximate;
  Recoverer *exact; /* for values without noise, which may follow a formula exactly */
  bool declared;
  double scatter_limit; /* a formula that was searched for and is further off is no answer */
} Dictionary;

/* For an empty basis, the default one. */
Dictionary dictionary_for_means(Arena *arena, const Training *training, const Basis *basis);
Dictionary dictionary_for_variances(Arena *arena, const Training *training);

#endif
