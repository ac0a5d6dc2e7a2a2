/* The paper's Theorem 5: known mean counts, with Kirchhoff's law, take the place of training. */
#ifndef MLA_ANSWER_ALGEBRA_ASSUME_H
#define MLA_ANSWER_ALGEBRA_ASSUME_H

#include "expr/formula.h"
#include "grammar/cost.h"

/* The mean of `count` is `value`, a number or a function of n. */
typedef struct {
  const Cost *count;
  const Expr *value;
  Span span;
} Assumption;

/* The mean count of every rule, as a function of n. */
typedef struct Profile Profile;

/* Returns null after reporting assumptions that conflict, that make a count negative or that leave
 * one open. A marker, if given, must come out as n. `analysis` is blamed for what no single
 * assumption causes. */
[[nodiscard]] const Profile *profile_solve(Arena *arena, const Kirchhoff *kirchhoff,
                                           const Assumption *assumptions, size_t count,
                                           const Cost *marker, Span analysis,
                                           Diagnostics *diagnostics);

/* The exact mean of a cost. */
Formula profile_mean(Arena *arena, const Profile *profile, const Cost *cost);
/* A rule's probability as a function of n; null if its left side is never reached. */
const Expr *profile_probability(Arena *arena, const Profile *profile, size_t rule);
/* The paper's quotient [z^n]H_y / [z^n]H under these probabilities equals the mean for a good
 * marker, but not for every one. Returns a sentence that says so where they differ, else null. */
const char *profile_check_quotient(Arena *arena, const Profile *profile, const Cost *cost,
                                   const Cost *marker);

#endif
