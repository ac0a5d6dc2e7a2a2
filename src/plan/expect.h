#ifndef MLA_PLAN_EXPECT_H
#define MLA_PLAN_EXPECT_H

#include "plan/scope.h"

/* The sound `expect` settings of an analysis, for the subject whose costs `context` has. */
Expectations expectations_lower(const Context *context, Statements settings);

#endif
