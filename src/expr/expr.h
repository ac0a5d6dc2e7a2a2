/* Checked expressions: the one tree for numbers, functions of n, random keys, sequences and costs.
 *
 * An Expr holds no declared name, and constants with a rational value are folded, so its printed
 * form defines it wholly. Trees are immutable, may share nodes, and are shallow enough to walk by
 * recursion. */
#ifndef MLA_EXPR_EXPR_H
#define MLA_EXPR_EXPR_H

#include "base/source.h"

/* The first three are scalars, each more general than the one before. */
typedef enum {
  KIND_NUMBER,
  KIND_FUNCTION, /* of n */
  KIND_RANDOM,   /* may differ between keys or runs: it uses i, a distribution or a part */
  KIND_SEQUENCE,
  KIND_FORM, /* linear in selectors, with coefficients that may depend on n */
  KIND_TEXT,
  KIND_RANGE,
} Kind;

// clang-format off
typedef enum {
  OP_NUMBER, OP_TEXT, OP_RANGE,
  OP_UNKNOWN, /* a parameter, while a declaration is checked before its first use */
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
  OP_COUNT
} Op;
// clang-format on

static inline bool op_is_relation(Op op) { return op >= OP_EQUAL && op <= OP_AT_LEAST; }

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
  int precedence;    /* of an operator; higher binds tighter, and 0 is a call */
} OpInfo;

typedef struct Expr Expr;
struct Expr {
  Op op;
  Kind kind;
  Span span;
  mpq_srcptr number; /* OP_NUMBER */
  const char *text;  /* OP_TEXT; the name of an OP_PART or OP_UNKNOWN */
  size_t part;       /* OP_PART: its index in the input */
  const Expr **args;
  size_t count;
  size_t depth, size; /* of the tree, with shared nodes counted each time */
};

const OpInfo *op_info(Op op);
/* Returns OP_COUNT for an unknown name. "-" is OP_SUBTRACT. */
Op op_named(const char *name);
/* "a number", "a sequence" and so on. */
const char *kind_name(Kind kind);
static inline bool kind_is_scalar(Kind kind) { return kind <= KIND_RANDOM; }

/* Constructors. They trust their arguments' kinds, which expr_lower checks for users' text. */
const Expr *expr_number(Arena *arena, Span span, mpq_srcptr value);
const Expr *expr_integer(Arena *arena, int64_t value);
Expr *expr_leaf(Arena *arena, Op op, Kind kind, Span span, const char *text);
const Expr *expr_apply(Arena *arena, Op op, Span span, const Expr *const *args, size_t count);
/* The same, for one argument (`second` is null) or two, and without a place. */
const Expr *expr_combine(Arena *arena, Op op, const Expr *first, const Expr *second);

bool expr_equal(const Expr *a, const Expr *b);
/* The first node with that operator, or null. */
const Expr *expr_find(const Expr *expr, Op op);
/* True, with the value, if `expr` is a whole number that fits. */
bool expr_as_integer(const Expr *expr, int64_t *value);
bool expr_is_integer(const Expr *expr, int64_t wanted);

/* Prints in the language's syntax. Brackets are added unless the text binds at least as tightly
 * as an operator of that `precedence`; 0 never adds any. */
void expr_print(GString *out, const Expr *expr, int precedence);
char *expr_text(Arena *arena, const Expr *expr);

/* Values of numbers and functions of n. Where undefined, the double is not finite. */
double expr_value(const Expr *expr, double n);
/* False if the value is irrational, undefined or too long to write out. */
bool expr_exact(mpq_ptr value, const Expr *expr, int64_t n);
/* The exact value, or failing that the double. False if undefined. */
bool expr_rational(mpq_ptr value, const Expr *expr, int64_t n);

/* The meaning of FAMILY_ARITHMETIC. An absent second argument is 1. `value` may be an argument. */
double op_value(Op op, double a, double b);
bool op_exact(mpq_ptr value, Op op, mpq_srcptr a, mpq_srcptr b);

/* The nearest double, where mpq_get_d would truncate. */
double rational_value(mpq_srcptr value);

#endif
