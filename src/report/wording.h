/* How every report writes figures, titles and a user's text. */
#ifndef MLA_REPORT_WORDING_H
#define MLA_REPORT_WORDING_H

#include "answer/results.h"

constexpr int MEAN_DIGITS = 6;
constexpr int SPREAD_DIGITS = 4;
constexpr int SIZE_DIGITS = 17;

/* With that many significant digits, or more if it is whole and not huge; "-" if there is none. */
const char *figure(Arena *arena, double value, int digits);
/* "-" if it is empty or unknown. */
const char *interval(Arena *arena, double low, double high, int digits);

/* A user's text, with nothing in it that a terminal would act on. */
const char *printable(Arena *arena, const char *text);

/* One a line, in the language's syntax; null if there are none. */
const char *equation_lines(Arena *arena, Exprs equations);
/* Empty if nothing is known of it. */
Prose total_probability_prose(TotalProbability total);
/* Such as "time of insertion on permutation". The topic may be null. */
const char *study_title(Arena *arena, const char *topic, const Study *study);

#endif
