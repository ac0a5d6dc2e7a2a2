#ifndef MLA_SPEC_ENTROPY_H
#define MLA_SPEC_ENTROPY_H

#include "spec/plan.h"
#include "spec/scope.h"

/* Checks an `entropy` statement, and adds what is sound of it to the plan. */
void entropy_add(Plan *plan, const Context *context, const Statement *statement);

#endif
