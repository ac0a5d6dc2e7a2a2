/* Guesses how to call a program. */
#ifndef MLA_IR_GUESS_H
#define MLA_IR_GUESS_H

#include "ir/catalog.h"

/* See ir_suggest_calls. `*clear` tells whether the first is likelier than the second. */
const char *const *guess_run(const Catalog *catalog, bool *clear);

#endif
