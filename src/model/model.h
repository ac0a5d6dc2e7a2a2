/* All that answers are computed from: the grammars, what was asked of them, and the counts.
 *
 * A plan fills in the questions and training the counts. A model needs neither the programs nor
 * their inputs, so a saved one gives the same answers, and those for a new cost. */
#ifndef MLA_MODEL_MODEL_H
#define MLA_MODEL_MODEL_H

#include "model/entropy.h"
#include "model/expectation.h"
#include "model/training.h"

constexpr int TERMS_LIMIT = 8;

/* Doubles hold every size exactly. */
constexpr int64_t SIZE_LARGEST = 1000000000000000;

typedef struct {
  const char *name;
  const Expr *expr;
} NamedCost;

typedef struct {
  NamedCost *items;
  size_t count;
} NamedCosts;

/* `fit COUNT = VALUES` or `assume COUNT = VALUE`. */
typedef struct {
  const Expr *count;
  Exprs values;
} CountSetting;

typedef struct {
  CountSetting *items;
  size_t count;
} CountSettings;

typedef struct {
  const char *name;
  const Kirchhoff *kirchhoff;
  bool untrained;      /* an encoding without words, whose probabilities are all given */
  const Expr *marker;  /* or null */
  NamedCosts costs;    /* to report */
  NamedCosts declared; /* the spec's names for costs, which a query may use */
  NamedCosts profiles; /* of a scheme: the costs to report by depth */
  CountSettings fits, assumptions;
  Expectations expectations;
  Training *trainings; /* one for each input; without cells if untrained or under assumptions */
} ModelSubject;

typedef struct {
  Span span;
  ModelSubject *subjects;
  const char **inputs; /* their names */
  size_t subject_count, input_count;
  Exprs basis, variance_basis, at;
  size_t terms;         /* of an asymptotic expansion, or 0 for the default */
  const char *baseline; /* the name of a subject, or null */
} ModelAnalysis;

typedef struct {
  uint64_t seed;
  ModelAnalysis *analyses;
  Entropy *entropies;
  size_t analysis_count, entropy_count;
} Model;

#endif
