/* The matrix that a series is fitted by, and the formulas that may be made of its columns.
 *
 * Each row is divided by the size of its value, so that a sum of terms is linear in its
 * coefficients and its errors are relative. A formula with a fitted exponent is linear in the
 * logarithm instead, whose errors are relative too. So one least-squares method serves both. */
#ifndef MLA_ANSWER_FIT_DESIGN_H
#define MLA_ANSWER_FIT_DESIGN_H

#include "answer/fit/fit.h"
#include "answer/fit/series.h"

constexpr int ROW_LIMIT = 56;
constexpr int COLUMN_LIMIT = 72;
constexpr int TERM_LIMIT = 8; /* of the columns in one formula */

/* One size, or the average of several that lie close together. */
typedef struct {
  double n, log_n;
  double scale;
  double noise;  /* the variance that sampling gives it, relative to the scale */
  double points; /* how many sizes it is worth, as far as scatter goes */
} DesignRow;

typedef enum {
  COLUMN_TERM,      /* f(n)/scale */
  COLUMN_VALUE,     /* value/scale */
  COLUMN_LOG_TERM,  /* f(n) - f(top), or 1 if f is; a term of the logarithm */
  COLUMN_LOG_VALUE, /* ln(value/f(n)) - ln(scale/f at the top) */
} ColumnKind;

typedef struct {
  ColumnKind kind;
  Growth growth;        /* of f, which is this product of powers, */
  const Expr *declared; /* unless it is this function */
  double values[ROW_LIMIT];
} Column;

typedef enum {
  SHAPE_SUM,
  SHAPE_ZERO,
  SHAPE_POWER,           /* n^a; the exponent's column is the second, as in all below */
  SHAPE_EXPONENTIAL,     /* b^n times a known power */
  SHAPE_SUBEXPONENTIAL,  /* beyond every power, as n^ln(n) and 2^sqrt(n) are */
  SHAPE_SUPEREXPONENTIAL /* as n! */
} FormulaShape;

typedef struct {
  size_t column;
  double price; /* minus the logarithm of its prior */
} PricedColumn;

/* The formulas that have all the required columns, and up to so many of the optional ones. In a
 * sum, the first is the leading term. */
typedef struct {
  FormulaShape shape;
  size_t response;
  double price;
  double ripple_base; /* it goes only with a ripple of this base; or 0 */
  PricedColumn columns[COLUMN_LIMIT];
  size_t required, count, optional_limit;
} FormulaFamily;

/* These columns come first in every design. */
enum : size_t { VALUE_COLUMN, LOG_VALUE_COLUMN, LOG_ONE_COLUMN, LOG_N_COLUMN };

typedef struct {
  DesignRow rows[ROW_LIMIT]; /* by ascending size */
  Column columns[COLUMN_LIMIT];
  FormulaFamily *families;
  size_t row_count, column_count, family_count;
  size_t telling_row; /* the last that is not much noisier than the best */
  double start_up;    /* a formula is always let off by this multiple of 1/n */
  bool is_variance;
  bool is_signed; /* some value is or may be negative, or the last are all zero */
} Design;

/* With an empty basis, the terms are those that programs commonly have. The series is not empty. */
const Design *design_new(Arena *arena, Series series, Basis basis);

/* The function f of a column. */
double column_function(const Column *column, double n);
/* What a column of the logarithm holds, or has taken from ln(value), at any size. */
double design_log_part(const Design *design, const Column *column, double n);

#endif
