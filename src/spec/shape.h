/* The parser takes any `HEAD targets = values { block }`. A shape says what one head may have. */
#ifndef MLA_SPEC_SHAPE_H
#define MLA_SPEC_SHAPE_H

#include "spec/scope.h"

typedef enum { COUNT_NONE, COUNT_ONE, COUNT_MANY, COUNT_ANY } Multiplicity;

/* A table of shapes ends with one that has no head. */
typedef struct {
  const char *head;
  Multiplicity targets, values;
  bool has_block;
  const char *usage;
} StatementShape;

/* The statement's shape, or null after reporting an unknown head. `noun` is what heads are here. */
const StatementShape *shape_find(const Context *context, const Statement *statement,
                                 const StatementShape *shapes, const char *noun);
/* False after reporting how the statement is written. */
bool shape_check(const Context *context, const Statement *statement, const StatementShape *shape);

/* The sound settings of a block. One without targets may only be given once. */
Statements settings_check(const Context *context, Statements block, const StatementShape *shapes,
                          const char *noun);
/* The first setting with that head, or null. */
const Statement *settings_find(Statements settings, const char *head);
bool statement_is(const Statement *statement, const char *head);

/* True if a statement's target is a name that may be declared, with perhaps its parameters. */
bool shape_check_declared(const Context *context, const Node *target, bool may_have_parameters);

#endif
