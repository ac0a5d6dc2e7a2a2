/* Checked expressions: the one tree for numbers, functions of n, random keys, sequences and costs.
 *
 * An Expr holds no declared name, and constants with a rational value are folded, so its printed
 * form defines it wholly. Trees are immutable, may share nodes, and are shallow enough to walk by
 * recursion. */
#ifndef MLA_EXPR_EXPR_H
#define MLA_EXPR_EXPR_H

#include "base/source.h"
#include "expr/evaluate.h"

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

typedef struct Expr Expr;
struct Expr {
  Op op;
  Kind kind;
  Span span;
  mpq_srcptr number; /* OP_NUMBER */
  const char *text;  /* OP_TEXT; the name of an OP_PART or OP_UNKNOWN; a rounded number's digits */
  size_t part;       /* OP_PART: its index in the input */
  const Expr **args;
  size_t count;
  size_t depth, size; /* of the tree, with shared nodes counted each time */
};

typedef struct {
  const Expr **items;
  size_t count;
  Span span;
} Exprs;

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

/* For results, which are printed as they are built: these fold nothing. `second` may be null. */
const Expr *expr_written(Arena *arena, Op op, const Expr *first, const Expr *second);
/* a + b + c, or the same with - or *, however long. It can only be printed. `count` is not 0. */
const Expr *expr_chain(Arena *arena, Op op, const Expr *const *items, size_t count);
/* A number that is not negative, and is printed as `digits`, such as 2.50 or 1.5e-07. */
const Expr *expr_rounded(Arena *arena, mpq_srcptr value, const char *digits);
/* A name that the language does not know: y, z, a probability or a nonterminal. */
const Expr *expr_symbol(Arena *arena, const char *name);
/* Shares nothing with `expr`, so it may outlive it. */
const Expr *expr_copy(Arena *arena, const Expr *expr);

bool expr_equal(const Expr *a, const Expr *b);
/* The first node with that operator, or null. */
const Expr *expr_find(const Expr *expr, Op op);
/* True, with the value, if `expr` is a whole number that fits. */
bool expr_as_integer(const Expr *expr, int64_t *value);
bool expr_is_integer(const Expr *expr, int64_t wanted);

/* Values of numbers and functions of n. Where undefined, the double is not finite. Rounding errors
 * do not carry an argument across a jump: floor(ln(n)/ln(10)) is 3 at 1000. */
double expr_value(const Expr *expr, double n);
/* The nearest double, even where terms cancel, at several times the cost. Returns false, and leaves
 * `*value` alone, if it is undefined or 300 digits do not settle it. */
bool expr_nearest(double *value, const Expr *expr, double n);
/* False if the value is irrational, undefined or too long to write out. */
bool expr_exact(mpq_ptr value, const Expr *expr, int64_t n);
/* The exact value, or failing that the double. False if undefined. */
bool expr_rational(mpq_ptr value, const Expr *expr, int64_t n);

#endif
