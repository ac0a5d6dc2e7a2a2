/* The answers that a model gives: plain data, from which every report is made. */
#ifndef MLA_ANSWER_RESULTS_H
#define MLA_ANSWER_RESULTS_H

#include "answer/algebra/derivation.h"
#include "answer/algebra/floor.h"
#include "answer/compare.h"
#include "answer/depth/outline.h"
#include "answer/marker.h"
#include "answer/numeric.h"
#include "answer/sensitivity.h"
#include "answer/verdict.h"
#include "model/model.h"

/* What is computed only on request. */
typedef enum {
  DETAIL_DERIVATION = 1 << 0,
  DETAIL_PROBABILITIES = 1 << 1,
  DETAIL_LISTING = 1 << 2,
  DETAIL_OBSERVED = 1 << 3, /* costs nothing here; it has a report show every size */
  DETAIL_SENSITIVITY = 1 << 4,
  DETAIL_SERIES = 1 << 5,
  DETAIL_PAGE = 1 << 6, /* what the HTML page needs besides; it changes none of the rest */
} Detail;

/* For each study, where only the page wants that detail. */
constexpr int PAGE_PROBABILITY_LIMIT = 100;
constexpr int PAGE_LINE_LIMIT = 300; /* of lines with code */

static inline unsigned details_with_page(unsigned details) {
  unsigned implied = DETAIL_DERIVATION | DETAIL_PROBABILITIES | DETAIL_LISTING;
  return details & DETAIL_PAGE ? details | implied : details;
}

typedef struct {
  const char *name;
  const Cost *cost;
  Estimate estimate;
  CostCurve curve; /* empty unless rivals or the page need it */
  Floor floor;
  bool is_steady; /* of several inputs that are all there are, none differed from another */
  const Sensitivities *sensitivities; /* on request */
  const Derivation *derivation;       /* on request */
  const Numeric *numeric;             /* if the study is given; on request, if it is trained */
  const char *quotient_note;          /* where the paper's quotient is not the mean; else null */
  /* The library functions that were called, but whose own work the cost leaves out. Ends with null.
   */
  const char *const *uncosted;
  const char *compiler; /* if the cost depends on its version; else null */
} CostResult;

typedef struct {
  const char *name;
  const char *rule;
  const Probability *trained; /* one for each cell */
  const Expr *assumed;        /* a function of n; null if it is trained or never needed */
  const char *source;         /* the line that makes the choice, or null */
} ProbabilityResult;

typedef struct {
  const char *file;
  size_t number;
  const char *text;
  const Formula *frequency; /* null if the line has no code */
} LineResult;

/* One subject on one input. */
typedef struct {
  const char *subject, *input;
  const Expr *marker;
  MarkerStatus marker_status;
  const Kirchhoff *kirchhoff;
  const Training *training;
  bool assumed, given; /* if either, nothing was run */
  CostResult *costs;
  ProbabilityResult *probabilities;
  LineResult *lines;
  bool has_more_lines;
  Judgement *judgements;
  Outlines outlines;
  size_t cost_count, probability_count, line_count, judgement_count;
} Study;

typedef struct {
  uint64_t seed;
  unsigned details; /* as they were asked for */
  Study *studies;
  Comparison *comparisons;
  const Entropy *entropies;
  size_t study_count, comparison_count, entropy_count;
} Results;

/* `details` is a set of Detail. Returns null after reporting what the model cannot answer. */
[[nodiscard]] const Results *results_compute(Arena *arena, const Model *model, unsigned details,
                                             Diagnostics *diagnostics);

typedef struct {
  const char *subject, *cost;
  double ratio;
} CostPerNat;

/* Of each cost that was observed on that entropy's input, at its size. */
const CostPerNat *results_costs_per_nat(Arena *arena, const Results *results,
                                        const Entropy *entropy, size_t *count);

bool results_meet_expectations(const Results *results);

#endif
