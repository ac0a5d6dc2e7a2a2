/* A scheme with a probability for each rule and depth, and what can be computed on it. */
#ifndef MLA_ANSWER_DEPTH_SCHEME_H
#define MLA_ANSWER_DEPTH_SCHEME_H

#include "grammar/depth.h"
#include "model/training.h"

/* A number for each rule at each depth: probabilities, or mean counts. */
typedef struct {
  const Grammar *scheme;
  double *values;
  size_t count; /* of depths */
} Layers;

Layers layers_new(Arena *arena, const Grammar *scheme, size_t count);
static inline double *layer(Layers layers, size_t depth) {
  return layers.values + depth * layers.scheme->rule_count;
}

/* The mean counts of a cell's runs. */
Layers layers_observed(Arena *arena, const Training *training, size_t cell);
/* The likeliest probabilities for those counts; 0 where a symbol does not occur. */
Layers layers_normalize(Arena *arena, Layers counts);

/* A cost's mean at each depth. The cost has no constant and no `height`. */
typedef struct {
  double *means;
  size_t count;
  double total, mean_depth; /* the second is NaN unless the means are of one sign */
} DepthProfile;

DepthProfile layers_profile(Arena *arena, Layers counts, const Cost *cost, int64_t n);
/* What each rule adds to a marker. */
const double *scheme_rule_sizes(Arena *arena, const Cost *marker);

typedef double _Complex Complex;

/* Sums over all words of a scheme, in which each rule's use also brings a factor. */
typedef struct {
  Layers probabilities;
  Complex *factors;          /* by rule; 1 at first */
  Complex *inside, *outside; /* by depth and nonterminal */
  size_t symbol_count;       /* of nonterminals */
  bool is_flat;              /* some rule has a nonterminal at its own depth */
  uint64_t work;             /* the rules visited so far */
} InsideOutside;

InsideOutside sums_new(Arena *arena, Layers probabilities);
/* Over the words with at most that many levels; the total is `inside[0]`. Both return false if a
 * sum does not settle. */
bool sums_inside(InsideOutside *sums, size_t levels);
/* Follows sums_inside over all levels. Adds to `counts` the real part of `scale` times the sum of
 * each rule's uses. */
bool sums_add_counts(InsideOutside *sums, Complex scale, Layers counts);
/* The weight of the words that begin with a rule at a depth. */
Complex sums_rule(const InsideOutside *sums, size_t depth, size_t rule);

/* The mean counts over words of all sizes; without `values` if they do not settle. */
Layers scheme_mean_counts(Arena *arena, Layers probabilities);
/* The chance of each height over words of all sizes, or null if that is too much work. */
const double *scheme_heights(Arena *arena, Layers probabilities);

#endif
