/* Schemes: grammars whose symbols carry a depth, as in S[i] -> "(" S[i+1] ")".
 *
 * What a run adds up by depth is kept like any count. The grammar that is trained therefore has the
 * scheme's rules, and after them tallies: loops on the start symbol that write no letter. There is
 * one for each rule and each power of the depth, and a last one for the height. */
#ifndef MLA_GRAMMAR_DEPTH_H
#define MLA_GRAMMAR_DEPTH_H

#include "grammar/grammar.h"

constexpr int DEPTH_DEGREE = 2;
constexpr int SCHEME_RULE_LIMIT = 100;
constexpr int SCHEME_DEPTH_LIMIT = 20000;

static inline bool grammar_is_scheme(const Grammar *grammar) {
  return grammar->rule_count && grammar->rules->steps;
}

/* The rules as they were written. */
static inline const Grammar *grammar_declared(const Grammar *grammar) {
  return grammar->scheme ? grammar->scheme : grammar;
}

/* A scheme with its tallies; any other grammar is returned as it is. */
const Grammar *grammar_with_tallies(Arena *arena, const Grammar *grammar);

/* The rule that counts the sum of depth^power over the uses of `rule`. */
static inline size_t depth_tally(const Grammar *scheme, size_t rule, size_t power) {
  return power * scheme->rule_count + rule;
}

static inline size_t height_tally(const Grammar *scheme) {
  return depth_tally(scheme, 0, DEPTH_DEGREE + 1);
}

/* From the weights of a selector, those of depth^power times it. `grammar` has tallies. */
const int64_t *depth_weights(Arena *arena, const Grammar *grammar, const int64_t *symbol_weights,
                             size_t power);

/* The factor of each power of `depth`, or null where there is none. */
typedef struct {
  const Expr *factors[DEPTH_DEGREE + 1];
} DepthPolynomial;

/* False if `expr` is no such polynomial. */
bool depth_expand(Arena *arena, const Expr *expr, DepthPolynomial *result);

#endif
