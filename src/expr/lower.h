/* From syntax to checked expressions: looks names up, checks kinds, folds constants. */
#ifndef MLA_EXPR_LOWER_H
#define MLA_EXPR_LOWER_H

#include "base/spelling.h"
#include "expr/expr.h"
#include "lang/syntax.h"

typedef struct Lowering Lowering;
struct Lowering {
  Arena *arena;
  Diagnostics *diagnostics;
  /* Declared names, which shadow built-in ones; both may be null. `resolve` gets a name or a call
   * and returns false if it does not know it. It leaves `*result` null after an error. */
  bool (*resolve)(const Lowering *lowering, const Node *node, const Expr **result);
  void (*offer_names)(const Lowering *lowering, Spelling *spelling);
  const void *context;
  size_t *terms;    /* written out so far, in the whole spec; null for no limit */
  bool inside_each; /* so `i` has a meaning */
};

/* Adds to the terms. Past their limit it is an error, of which only the first is shown. */
bool lowering_count(const Lowering *lowering, Span span, size_t terms);

/* Returns null after reporting every mistake in `node`. */
const Expr *expr_lower(const Lowering *lowering, const Node *node);
/* The same, but the result must be of kind `wanted`; a scalar kind admits the ones before it, and
 * a cost may be a mere function of n. */
const Expr *expr_lower_as(const Lowering *lowering, const Node *node, Kind wanted);

/* Reads back what expr_text wrote. Returns null if `text` is no such expression. */
const Expr *expr_parse(Arena *arena, const char *text);

#endif
