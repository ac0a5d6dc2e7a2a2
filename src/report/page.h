/* What the parts of the text report share. */
#ifndef MLA_REPORT_PAGE_H
#define MLA_REPORT_PAGE_H

#include "answer/results.h"
#include "report/table.h"

#include <jansson.h>
#include <math.h>

constexpr int LINE_WIDTH = 100;
constexpr int LABEL_INDENT = 12;
constexpr int MEAN_DIGITS = 6;
constexpr int SPREAD_DIGITS = 4;

typedef struct {
  FILE *out;
  Arena *arena;
  unsigned details;
} Page;

/* For the JSON report, which has null for what is not finite. */
static inline json_t *number(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

void print_wrapped(const Page *page, int indent, const char *text);
/* Such as "time of insertion on permutation". The topic may be null. */
const char *study_title(Arena *arena, const char *topic, const Study *study);
/* With its O-term, if it has one. */
const char *formula_with_error(Arena *arena, const Formula *formula);
/* null if the cost leaves nothing out. */
const char *uncosted_note(Arena *arena, const CostResult *cost);
/* The few words that a listing puts beside a line's mean count, or null. */
const char *frequency_caveat(Arena *arena, const Study *study, const Formula *frequency);
static inline bool frequency_is_shown(const Formula *frequency) {
  return frequency->status != FORMULA_UNRESOLVED || frequency->term_count > 0;
}
/* "-" if it is empty or unknown. */
const char *interval(Arena *arena, double low, double high, int digits);

/* What the HTML report shows too. */
Table observed_table(const Page *page, const Estimate *estimate);
Table predicted_table(Arena *arena, const Estimate *estimate);
Table ranking_table(Arena *arena, const Comparison *comparison, const Ranking *ranking);
const char *crossover_text(Arena *arena, const Crossover *crossover);

/* What a grammar gives under numeric probabilities. */
void print_constants(const Page *page, const Formula *formula);
void print_values(const Page *page, const Numeric *numeric);
void print_series(const Page *page, const Numeric *numeric);

/* What follows from the formulas. */
void print_floor(const Page *page, const Study *study, const CostResult *cost);
void print_sensitivities(const Page *page, const Study *study, const Sensitivities *sensitivities);
void print_marker(const Page *page, const Study *study);
void print_skips(const Page *page, const Study *study);
void print_comparison(const Page *page, const Comparison *comparison);
void print_judgements(const Page *page, const Results *results);

#endif
