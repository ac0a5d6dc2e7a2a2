/* The ordinary parts of which programs are generated, each with its true cost. */
#ifndef MLA_TESTS_ACCURACY_PARTS_H
#define MLA_TESTS_ACCURACY_PARTS_H

#include <stddef.h>
#include <stdint.h>

constexpr size_t PART_CONSTANTS = 4;

/* The constants of a part, which its code calls A, B, C and D. */
typedef union {
  struct {
    int64_t a, b, c, d;
  };
  int64_t all[PART_CONSTANTS];
} PartConstants;

typedef enum : uint8_t { NOISE_NONE, NOISE_OF_DRAWS, NOISE_OF_KEYS } PartNoise;

typedef struct {
  const char *name;
  int frequency; /* in proportion to which it is drawn */
  PartNoise noise;
  const char *leader; /* the leading term of the mean, without its coefficient */
  struct {
    int64_t least, most;
  } ranges[PART_CONSTANTS];
  /* The mean number of calls of `step`, to within 10^-6 of itself. */
  double (*mean)(PartConstants constants, int64_t n);
  /* The body of `void self(long *keys, long n)`. The keys are uniform in 0..2^50 - 1, and
   * `draw(m)` in 0..m - 1. */
  const char *code;
} PartKind;

/* A program runs its parts in this order. Only the last kind changes the keys. */
extern const PartKind PART_KINDS[];
extern const size_t PART_KIND_COUNT;

#endif
