/* The functions that a search may choose from, and how much evidence each one needs. */
#ifndef MLA_ANSWER_FIT_CANDIDATES_H
#define MLA_ANSWER_FIT_CANDIDATES_H

#include "answer/fit/fit.h"
#include "answer/fit/squares.h"
#include "answer/recover/exact.h"
#include "expr/growth.h"

typedef enum {
  ROLE_TERM,
  ROLE_LEADER, /* too rare to be tried as a lower term */
  ROLE_FREE,   /* a leader whose exponent is fitted */
  ROLE_SLOPE,  /* its derivative by that exponent, which carries the exponent's error */
  ROLE_WAVE,   /* a sine or cosine of lg n, times an amplitude */
  ROLE_PARITY,
} Role;

typedef struct {
  const Expr *function;
  Growth growth;
  Role role;
  double penalty;         /* the fall in chi-square that pays for it */
  bool replaces_previous; /* the two are too alike to stand in one formula */
  bool is_slow;           /* see candidates_with_slow */
} Candidate;

/* The formulas that hold all of `forced`, and some of `allowed` with one that follows those. */
typedef struct {
  Subset forced, allowed;
} Shelf;

constexpr int SHELF_LIMIT = 8;
constexpr double TERM_PENALTY = 4.0; /* of the commonest candidates */

typedef struct {
  Candidate items[COLUMN_LIMIT]; /* slowest-growing first, so a subset's last one leads */
  Columns columns;               /* their values at the training's sizes */
  Shelf shelves[SHELF_LIMIT];
  size_t shelf_count;
  Subset free, slope; /* each is the one candidate of that role, or empty */
  Subset slow;
} Candidates;

/* All that one series may be fitted with. */
typedef struct {
  const Training *training;
  const Candidates *approximate;
  Recoverer *exact; /* for values without noise, which may follow a formula exactly */
  bool declared;
  bool of_means;        /* and not of variances */
  double scatter_limit; /* a formula that was searched for and is further off is no answer */
  double tolerance; /* the share by which it, or its leading coefficient, may be off unremarked */
  double free_penalty;   /* of a leader with a free exponent */
  const Growth *ceiling; /* if not null, no faster function is tried */
  double slack;          /* see series_with_slack; 0 for a declared basis */
} Dictionary;

/* For an empty basis, the default one. */
Dictionary dictionary_for_means(Arena *arena, const Training *training, const Basis *basis);
Dictionary dictionary_for_variances(Arena *arena, const Training *training);

/* n^exponent, or e^(exponent n) n^power. There is none if the exponent is 0. */
typedef struct {
  bool exponential;
  double exponent, power;
  int decimals; /* of the exponent of a power, or the base of an exponential */
} FreeLeader;

/* What a series is searched with: a declared basis as it is, or else the functions that are near
 * the series' growth, ripples, and the free leader. */
const Candidates *candidates_for(Arena *arena, const Dictionary *dictionary, Series series,
                                 FreeLeader free);
/* In place of a free leader: the half power of n that is nearest to `power`, times factors that
 * change very slowly. See challenge.h. */
const Candidates *candidates_with_slow(Arena *arena, const Dictionary *dictionary, Series series,
                                       double power);

#endif
