#include "answer/numeric.h"

#include <math.h>

constexpr int SURVEYED_IN_A_ROW = 100;
constexpr int SURVEY_STEP = 20;
constexpr int64_t survey_end = INT64_C(1000000000000);

mpq_srcptr given_probabilities(Arena *arena, const Grammar *grammar) {
  mpq_ptr probabilities = arena_rationals(arena, grammar->rule_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    expr_rational(probabilities + r, grammar->rules[r].given, 0);
  return probabilities;
}

mpq_srcptr trained_probabilities(Arena *arena, const Training *training, const Cell *cell) {
  const Kirchhoff *kirchhoff = training->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  g_autoptr(Arena) scratch = arena_new();
  mpq_ptr shares = arena_rationals(arena, grammar->rule_count);
  mpq_ptr totals = arena_rationals(scratch, grammar->symbol_count);
  for (size_t r = 0; r < grammar->rule_count; r++) {
    g_autoptr(Arena) form_arena = arena_new();
    cell_mean(shares + r, cell, &training->shape, kirchhoff_rule_form(form_arena, kirchhoff, r));
    mpq_add(totals + grammar->rules[r].left, totals + grammar->rules[r].left, shares + r);
  }
  for (size_t r = 0; r < grammar->rule_count; r++)
    if (mpq_sgn(shares + r) > 0)
      mpq_div(shares + r, shares + r, totals + grammar->rules[r].left);
  return shares;
}

static bool has_irrational(const Grammar *grammar) {
  for (size_t r = 0; r < grammar->rule_count; r++)
    if (grammar->rules[r].given->op != OP_NUMBER)
      return true;
  return false;
}

static Numeric *numeric_new(Arena *arena, SizedQuestion question) {
  Numeric *numeric = ARENA_NEW(arena, Numeric);
  numeric->sized = sized_new(arena, &question);
  numeric->is_trained = question.is_trained;
  numeric->mean = sized_formula(numeric->sized, 0);
  numeric->variance = sized_formula(numeric->sized, 1);
  numeric->mean.is_frozen = numeric->variance.is_frozen = question.is_trained;
  return numeric;
}

Numeric *numeric_given(Arena *arena, const Cost *cost, const Cost *marker, size_t terms) {
  const Grammar *grammar = cost->kirchhoff->grammar;
  return numeric_new(arena, (SizedQuestion){given_probabilities(arena, grammar), cost, marker,
                                            terms, .is_rounded = has_irrational(grammar)});
}

static bool has_nonlinear_rule(const Kirchhoff *kirchhoff) {
  const Grammar *grammar = kirchhoff->grammar;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    size_t count = 0;
    for (size_t k = 0; kirchhoff->useful[r] && k < grammar->rules[r].length; k++)
      count += !grammar->symbols[grammar->rules[r].right[k]].terminal;
    if (count > 1)
      return true;
  }
  return false;
}

Numeric *numeric_trained(Arena *arena, const Training *training, const Cost *cost,
                         const Cost *marker, size_t terms) {
  const Kirchhoff *kirchhoff = training->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  if (grammar->rule_count > NUMERIC_TRAINED_RULE_LIMIT || grammar->open ||
      !(grammar_is_encoding(grammar) || has_nonlinear_rule(kirchhoff)))
    return nullptr;
  const Cell *cell = training->cells[training->cell_count - 1];
  mpq_srcptr shares = trained_probabilities(arena, training, cell);
  Numeric *numeric = numeric_new(
      arena, (SizedQuestion){shares, cost, marker, terms, .is_trained = true, .is_rounded = true});
  *ARENA_PUSH(arena, numeric->values, numeric->value_count) =
      sized_at(numeric->sized, cell->n, true);
  return numeric;
}

static Prediction prediction_of(SizedValue value) {
  return (Prediction){.n = (double)value.n,
                      .mean = value.mean,
                      .low = value.mean,
                      .high = value.mean,
                      .variance = value.variance};
}

Estimate numeric_estimate(Arena *arena, Numeric *numeric, const double *at, size_t asked,
                          size_t count) {
  Estimate estimate = {.mean = numeric->mean,
                       .variance = numeric->variance,
                       .predicted = ARENA_ARRAY(arena, Prediction, count),
                       .predicted_count = count};
  for (size_t k = 0; k < count; k++) {
    SizedValue value = sized_at(numeric->sized, (int64_t)at[k], k < asked);
    estimate.predicted[k] = prediction_of(value);
    if (k < asked)
      *ARENA_PUSH(arena, numeric->values, numeric->value_count) = value;
  }
  return estimate;
}

const Prediction *numeric_survey(Arena *arena, const Numeric *numeric, size_t *count) {
  Prediction *survey = nullptr;
  for (size_t k = 0; k < numeric->value_count; k++)
    if (!numeric->values[k].impossible)
      *ARENA_PUSH(arena, survey, *count) = prediction_of(numeric->values[k]);
  int64_t n = sized_round_up(numeric->sized, 0);
  for (size_t step = 0; n < survey_end; step++) {
    SizedValue value = sized_at(numeric->sized, n, step < SURVEYED_IN_A_ROW);
    if (!value.impossible)
      *ARENA_PUSH(arena, survey, *count) = prediction_of(value);
    n = sized_round_up(numeric->sized, n + 1 + (step < SURVEYED_IN_A_ROW ? 0 : n / SURVEY_STEP));
  }
  return survey;
}

void numeric_add_series(Arena *arena, Numeric *numeric, const Cost *marker) {
  const Grammar *grammar = marker->kirchhoff->grammar;
  mpq_ptr ones = arena_rationals(arena, grammar->rule_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    mpq_set_ui(ones + r, 1, 1);
  if (!has_irrational(grammar))
    numeric->series = series_start(arena, given_probabilities(arena, grammar), marker);
  numeric->counting_series = series_start(arena, ones, marker);
  int64_t n = -1;
  for (size_t k = 0; k < NUMERIC_SMALL_SIZES; k++) {
    SizedValue value = sized_at(numeric->sized, n = sized_round_up(numeric->sized, n + 1), false);
    if (value.probability)
      *ARENA_PUSH(arena, numeric->small, numeric->small_count) = value;
  }
}
