#ifndef MLA_PLAN_ENTROPY_H
#define MLA_PLAN_ENTROPY_H

#include "plan/plan.h"
#include "plan/scope.h"

/* Checks an `entropy` statement, and adds what is sound of it to the plan. */
void entropy_add(Plan *plan, const Context *context, const Statement *statement);

#endif
