#include "expr/op.h"

#include <glib.h>

#define OPERATOR(name) {name, FAMILY_ARITHMETIC, "xx", name, true}
#define FUNCTION(name) {name, FAMILY_ARITHMETIC, "x", name "(x)", false}
#define BUILT_IN(family, name, parameters, usage)                                                  \
  {name, FAMILY_##family, parameters, name usage, false}

static const OpInfo ops[OP_COUNT] = {
    [OP_N] = BUILT_IN(LEAF, "n", "", ""),
    [OP_I] = BUILT_IN(LEAF, "i", "", ""),
    [OP_PI] = BUILT_IN(LEAF, "pi", "", ""),
    [OP_DEPTH] = BUILT_IN(LEAF, "depth", "", ""),
    [OP_EQUAL] = OPERATOR("=="),
    [OP_UNEQUAL] = OPERATOR("!="),
    [OP_LESS] = OPERATOR("<"),
    [OP_AT_MOST] = OPERATOR("<="),
    [OP_GREATER] = OPERATOR(">"),
    [OP_AT_LEAST] = OPERATOR(">="),
    [OP_ADD] = OPERATOR("+"),
    [OP_SUBTRACT] = OPERATOR("-"),
    [OP_MULTIPLY] = OPERATOR("*"),
    [OP_DIVIDE] = OPERATOR("/"),
    [OP_MODULO] = OPERATOR("%"),
    [OP_NEGATE] = {nullptr, FAMILY_ARITHMETIC, "x", "-", true},
    [OP_POWER] = OPERATOR("^"),
    [OP_LN] = FUNCTION("ln"),
    [OP_LG] = FUNCTION("lg"),
    [OP_SQRT] = FUNCTION("sqrt"),
    [OP_EXP] = FUNCTION("exp"),
    [OP_SIN] = FUNCTION("sin"),
    [OP_COS] = FUNCTION("cos"),
    [OP_FLOOR] = FUNCTION("floor"),
    [OP_CEIL] = FUNCTION("ceil"),
    [OP_ROUND] = FUNCTION("round"),
    [OP_ABS] = FUNCTION("abs"),
    [OP_MIN] = BUILT_IN(ARITHMETIC, "min", "xx", "(a, b)"),
    [OP_MAX] = BUILT_IN(ARITHMETIC, "max", "xx", "(a, b)"),
    [OP_HARMONIC] = BUILT_IN(ARITHMETIC, "H", "x?x", "(n) or H(n, order)"),
    [OP_INTEGER] = BUILT_IN(DISTRIBUTION, "integer", "xx", "(lowest, highest)"),
    [OP_UNIFORM] = BUILT_IN(DISTRIBUTION, "uniform", "xx", "(low, high)"),
    [OP_NORMAL] = BUILT_IN(DISTRIBUTION, "normal", "xx", "(mean, deviation)"),
    [OP_CHISQ] = BUILT_IN(DISTRIBUTION, "chisq", "x", "(degrees)"),
    [OP_EXPONENTIAL] = BUILT_IN(DISTRIBUTION, "exponential", "x", "(mean)"),
    [OP_BERNOULLI] = BUILT_IN(DISTRIBUTION, "bernoulli", "x", "(p)"),
    [OP_GEOMETRIC] = BUILT_IN(DISTRIBUTION, "geometric", "x", "(p)"),
    [OP_POISSON] = BUILT_IN(DISTRIBUTION, "poisson", "x", "(mean)"),
    [OP_ZIPF] = BUILT_IN(DISTRIBUTION, "zipf", "xx", "(highest, exponent)"),
    [OP_PERMUTATION] = BUILT_IN(SEQUENCE, "permutation", "", ""),
    [OP_EACH] = BUILT_IN(SEQUENCE, "each", "x?f", "(key) or each(key, length)"),
    [OP_SORTED] = BUILT_IN(SEQUENCE, "sorted", "s", "(sequence)"),
    [OP_REVERSED] = BUILT_IN(SEQUENCE, "reversed", "s", "(sequence)"),
    [OP_SHUFFLED] = BUILT_IN(SEQUENCE, "shuffled", "s", "(sequence)"),
    [OP_RANKS] = BUILT_IN(SEQUENCE, "ranks", "s", "(sequence)"),
    [OP_ALL] = BUILT_IN(SEQUENCE, "all", "k", "(sequence or random number)"),
    [OP_COLUMN] = BUILT_IN(SEQUENCE, "column", "tc", "(\"file.csv\", \"name\" or number)"),
    [OP_ROWS] = BUILT_IN(SEQUENCE, "rows", "t", "(\"file.txt\")"),
    [OP_FILES] = BUILT_IN(SEQUENCE, "files", "t", "(\"folder/*\")"),
    [OP_WORDS] = BUILT_IN(SEQUENCE, "words", "t", "(\"file.txt\")"),
    [OP_REPLACE] = BUILT_IN(SEQUENCE, "replace", "stt", "(words(...), \"[]\", \".\")"),
    [OP_TIME] = BUILT_IN(SELECTOR, "time", "", ""),
    [OP_INSTRUCTIONS] = BUILT_IN(SELECTOR, "instructions", "", ""),
    [OP_OP] = BUILT_IN(SELECTOR, "op", "t+", "(\"CMP*\", ...)"),
    [OP_LINE] = BUILT_IN(SELECTOR, "line", "l+", "(17), line(9..12) or line(\"file\", 17)"),
    [OP_LABEL] = BUILT_IN(SELECTOR, "label", "t+", "(\"3H\")"),
    [OP_TAKEN] = BUILT_IN(SELECTOR, "taken", "l+", "(9)"),
    [OP_SOURCE] = BUILT_IN(SELECTOR, "source", "t+", "(\"a[j] < pivot\")"),
    [OP_CALLS] = BUILT_IN(SELECTOR, "calls", "m+", "(less) or calls(\"operator<\")"),
    [OP_ALLOCATED] = BUILT_IN(SELECTOR, "allocated", "", ""),
    [OP_TERMINAL] = BUILT_IN(SELECTOR, "terminal", "m+", "(\"(\") or terminal(BLOCK)"),
    [OP_RULE] = BUILT_IN(SELECTOR, "rule", "m+", "(S) or rule(ALTERNATIVE)"),
    [OP_LENGTH] = BUILT_IN(SELECTOR, "length", "", ""),
    [OP_Z] = BUILT_IN(SELECTOR, "z", "", ""),
    [OP_HEIGHT] = BUILT_IN(SELECTOR, "height", "", ""),
};

const OpInfo *op_info(Op op) { return &ops[op]; }

Op op_named(const char *name) {
  Op op = 0;
  while (op < OP_COUNT && g_strcmp0(ops[op].name, name) != 0)
    op++;
  return op;
}
