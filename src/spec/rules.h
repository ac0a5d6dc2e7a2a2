#ifndef MLA_SPEC_RULES_H
#define MLA_SPEC_RULES_H

#include "front/words/encoding.h"
#include "spec/program.h"

/* The grammar that an encoding's rules and blocks declare, or null after reporting its mistakes. */
Encoding *rules_lower(const Program *program);

#endif
