#ifndef MLA_SPEC_EXPECT_H
#define MLA_SPEC_EXPECT_H

#include "spec/scope.h"

/* The sound `expect` settings of an analysis, for the subject whose costs `context` has. */
Expectations expectations_lower(const Context *context, Statements settings);

#endif
