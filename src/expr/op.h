/* The operators and built-in functions of the language. */
#ifndef MLA_EXPR_OP_H
#define MLA_EXPR_OP_H

// clang-format off
typedef enum {
  OP_NUMBER, OP_TEXT, OP_RANGE,
  OP_UNKNOWN, /* a parameter, while a declaration is checked; or a symbol in a result */
  OP_PART,    /* an earlier part of the same input */
  OP_N, OP_I, OP_PI, OP_DEPTH,
  OP_NEGATE, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_MODULO, OP_POWER,
  OP_EQUAL, OP_UNEQUAL, OP_LESS, OP_AT_MOST, OP_GREATER, OP_AT_LEAST,
  OP_LN, OP_LG, OP_SQRT, OP_EXP, OP_SIN, OP_COS, OP_FLOOR, OP_CEIL, OP_ROUND, OP_ABS,
  OP_MIN, OP_MAX, OP_HARMONIC,
  OP_INTEGER, OP_UNIFORM, OP_NORMAL, OP_CHISQ, OP_EXPONENTIAL, OP_BERNOULLI, OP_GEOMETRIC,
  OP_POISSON, OP_ZIPF,
  OP_PERMUTATION, OP_EACH, OP_SORTED, OP_REVERSED, OP_SHUFFLED, OP_RANKS, OP_ALL, OP_COLUMN,
  OP_ROWS, OP_FILES, OP_WORDS, OP_REPLACE,
  OP_TIME, OP_INSTRUCTIONS, OP_OP, OP_LINE, OP_LABEL, OP_TAKEN, OP_SOURCE, OP_CALLS, OP_ALLOCATED,
  OP_TERMINAL, OP_RULE, OP_LENGTH, OP_Z, OP_HEIGHT,
  /* These occur only in results, as they are written: (x), O(x), a = b and a >= b. */
  OP_BRACKETS, OP_ORDER, OP_IS, OP_IS_AT_LEAST,
  OP_COUNT
} Op;
// clang-format on

static inline bool op_is_relation(Op op) { return op >= OP_EQUAL && op <= OP_AT_LEAST; }
static inline bool op_is_rounding(Op op) { return op >= OP_FLOOR && op <= OP_ROUND; }
/* Whether the least error in an argument can change the result by much. */
static inline bool op_jumps(Op op) {
  return op_is_relation(op) || op_is_rounding(op) || op == OP_MODULO;
}

typedef enum {
  FAMILY_LEAF,
  FAMILY_ARITHMETIC, /* a plain function of one or two scalars */
  FAMILY_DISTRIBUTION,
  FAMILY_SEQUENCE,
  FAMILY_SELECTOR,
} Family;

typedef struct {
  const char *name; /* null if users cannot write it by name */
  Family family;
  /* A letter for each argument: x any scalar, f a function of n, s a sequence, k either x or s, t
   * text, m text or a bare name that stands for it, c text or a whole number, l text, a whole
   * number or a range. Those after `?` may be left out, and the one before `+` may be repeated. */
  const char *parameters;
  const char *usage; /* for messages */
  bool is_operator;  /* and not a call or a bare name */
} OpInfo;

const OpInfo *op_info(Op op);
/* Returns OP_COUNT for an unknown name. "-" is OP_SUBTRACT. */
Op op_named(const char *name);

#endif
