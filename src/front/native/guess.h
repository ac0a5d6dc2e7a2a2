/* Guesses how to call a program, from its functions' parameters, their names and their code. */
#ifndef MLA_FRONT_NATIVE_GUESS_H
#define MLA_FRONT_NATIVE_GUESS_H

#include "front/native/catalog.h"
#include "front/native/ir.h"

IrGuesses guess_run(const Catalog *catalog);

#endif
