/* Reads derived formulas back with the language's own parser. */
#ifndef MLA_TESTS_ANSWER_ALGEBRA_READING_H
#define MLA_TESTS_ANSWER_ALGEBRA_READING_H

#include "answer/algebra/derivation.h"

typedef struct {
  const char *name;
  const char *text; /* may use the definitions after it */
} Definition;

/* `definitions` ends with a null name, or is null. Any other name that the language does not know
 * stays a symbol. Fails the test if `text` is no expression. */
const Expr *read_formula(Arena *arena, const char *text, const Definition *definitions);

/* A derivation as a user reads it, so that the tests cover its printing too. */
typedef struct {
  const char *equations, *generating_function, *mean, *variance, *reason;
  bool conditioned;
} PrintedDerivation;

PrintedDerivation derive_printed(Arena *arena, const Cost *cost, const Cost *marker);

#endif
