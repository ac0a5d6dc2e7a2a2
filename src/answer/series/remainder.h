/* Sizes that behave differently by their remainder, as when words of even size come from one loop
 * and those of odd size from another. Each remainder is then a system of its own, in which all
 * the singularities of one modulus are alike. */
#ifndef MLA_ANSWER_SERIES_REMAINDER_H
#define MLA_ANSWER_SERIES_REMAINDER_H

#include "answer/series/quadratic.h"
#include "expr/formula.h"

constexpr int MODULUS_LIMIT = 12;
constexpr int SPLIT_UNKNOWN_LIMIT = 200;

/* The least common multiple of the periods of the system's recursions, or 0 past the limit. */
int64_t remainder_modulus(const QuadraticSystem *system);
/* The words whose size leaves that remainder. null if there are none, or with `*too_large` set. */
const QuadraticSystem *remainder_system(Arena *arena, const QuadraticSystem *system,
                                        int64_t modulus, int64_t remainder, bool *too_large);
/* One formula from those by remainder, which are null where no large size occurs. A term that not
 * all share gets a factor such as (n % 2 == 1). Unresolved if one of them is. */
Formula remainder_join(Arena *arena, const Formula *const *formulas, int64_t modulus);

#endif
