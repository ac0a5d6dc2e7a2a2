/* Guesses how to call a program, from its functions' parameters, their names and their code. */
#ifndef MLA_IR_GUESS_H
#define MLA_IR_GUESS_H

#include "ir/catalog.h"
#include "ir/ir.h"

IrGuesses guess_run(const Catalog *catalog);

#endif
