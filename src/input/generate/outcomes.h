/* The outcomes of an input under all(...). Each independent choice is a digit, and a run's number
 * is those digits read as one mixed-radix number. */
#ifndef MLA_INPUT_GENERATE_OUTCOMES_H
#define MLA_INPUT_GENERATE_OUTCOMES_H

#include "base/diagnostics.h"

typedef struct {
  uint32_t digit, radix;
} OutcomeDigit;

/* A choice between 0 and 1 whose sides have unequal weights. */
typedef struct {
  size_t choice;
  uint64_t weights[2];
} Bias;

typedef struct {
  Arena *arena;
  OutcomeDigit *choices;
  size_t choice_count;
  Bias *biases;
  size_t bias_count;
  uint64_t count, total_weight; /* over all outcomes */
  uint64_t run;                 /* that the digits stand for */
} Outcomes;

Outcomes *outcomes_new(Arena *arena);

/* Add a choice among `radix` equal ones, or between 0 and 1 in the ratio `zero` : `one`, where a
 * side of weight 0 is no outcome. They return the limit that this passes, in words, or null. */
const char *outcomes_add(Outcomes *outcomes, uint64_t radix);
const char *outcomes_add_biased(Outcomes *outcomes, uint64_t zero, uint64_t one);

/* Sets the digits to those of a run, and returns its weight. */
uint64_t outcomes_seek(Outcomes *outcomes, uint64_t run);

#endif
