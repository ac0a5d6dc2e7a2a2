/* How each notation writes each operator. Only the printer reads these tables. */
#ifndef MLA_EXPR_NOTATION_H
#define MLA_EXPR_NOTATION_H

#include "base/arena.h"
#include "expr/op.h"

#include <stdint.h>

typedef enum : uint8_t {
  PRECEDENCE_ANY,
  PRECEDENCE_RELATION,
  PRECEDENCE_SUM,
  PRECEDENCE_PRODUCT,
  PRECEDENCE_SIGN,
  PRECEDENCE_POWER,
  PRECEDENCE_ATOM,
} Precedence;

/* In a pattern, $1 and $2 are the operands, which get brackets unless they have the precedence
 * that is needed. $< and $> come before brackets that grow with what they hold, and a line may
 * break at $/. */
typedef struct {
  const char *pattern;
  Precedence precedence, needs[2];
} Template;

typedef struct {
  Template ops[OP_COUNT];     /* one without a pattern is written as a call */
  Template harmonic_of_order; /* H(n, 2) */
  Template brackets, call;    /* a call's operands are its name and its arguments */
  Template arguments;
  const char *digits; /* a pattern for a plain number */
  void (*write_name)(GString *out, const char *name);

  /* The rest is for notations that are typeset, where a product has no sign and a quotient is a
   * fraction. */
  Template dotted, slashed;         /* the same operators, where that would not do */
  size_t longest_fraction;          /* in bytes of its longer part; 0 if nothing is typeset */
  Template scientific;              /* the digits, and the power of ten */
  const char *before_bracket[2][2]; /* $< and $>, each without and with a fraction inside */
  const char *line_break;
} Notation;

extern const Notation language_notation, latex_notation, sympy_notation, mathml_notation;

#endif
