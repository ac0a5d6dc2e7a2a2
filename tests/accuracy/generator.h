/* Makes programs from seeds, and knows their true cost: the mean of `calls(tick)`. */
#ifndef MLA_TESTS_ACCURACY_GENERATOR_H
#define MLA_TESTS_ACCURACY_GENERATOR_H

#include "expr/growth.h"
#include "tests/accuracy/parts.h"

constexpr size_t MOST_GENERATED_PARTS = 3;

typedef struct {
  const PartKind *kind;
  PartConstants constants;
  int64_t weight; /* ticks for each step */
} GeneratedPart;

typedef struct {
  GeneratedPart parts[MOST_GENERATED_PARTS]; /* of different kinds, in the order of PART_KINDS */
  size_t count;
} Generated;

/* Half of the programs have noise. */
Generated generated_from_seed(uint32_t seed);
Generated generated_of_kind(const PartKind *kind, uint32_t seed);

/* Such as "3*merge(16)+1*setup(200)". */
const char *generated_summary(Arena *arena, const Generated *program);
const char *generated_source(Arena *arena, const Generated *program);
/* A spec for the source in NAME.c, whose analysis has these settings besides its input and cost. */
const char *generated_spec(Arena *arena, const Generated *program, const char *name,
                           const char *settings);

double generated_mean(const Generated *program, int64_t n);
/* The leading term of the mean, without its coefficient. */
const char *generated_leader(Arena *arena, const Generated *program);

Growth growth_of_text(Arena *arena, const char *function);

#endif
