/* `analyze` statements. */
#ifndef MLA_PLAN_ANALYSIS_H
#define MLA_PLAN_ANALYSIS_H

#include "plan/plan.h"
#include "plan/scope.h"

/* Adds the analysis to the plan, without the subjects and inputs that have mistakes. */
void analysis_add(Plan *plan, const Context *context, const Statement *statement);

#endif
