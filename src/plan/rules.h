#ifndef MLA_PLAN_RULES_H
#define MLA_PLAN_RULES_H

#include "plan/program.h"
#include "words/encoding.h"

/* The grammar that an encoding's rules and blocks declare, or NULL after reporting its mistakes. */
Encoding *rules_lower(const Program *program);

#endif
