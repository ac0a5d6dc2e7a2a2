/* `analyze` statements. */
#ifndef MLA_SPEC_ANALYSIS_H
#define MLA_SPEC_ANALYSIS_H

#include "spec/plan.h"
#include "spec/scope.h"

/* Adds the analysis to the plan, without the subjects and inputs that have mistakes. */
void analysis_add(Plan *plan, const Context *context, const Statement *statement);
/* The value of a `budget` setting: 1 if there is none, or after a mistake. */
double analysis_budget(const Context *context, Nodes nodes);

#endif
