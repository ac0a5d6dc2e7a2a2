/* A program assembled for one size n: where each statement lies, and its word. */
#ifndef MLA_FRONT_MIX_LAYOUT_H
#define MLA_FRONT_MIX_LAYOUT_H

#include "front/mix/program.h"

typedef struct {
  int64_t address;
  size_t statement;
} MixCell;

typedef struct {
  const MixProgram *program;
  int64_t n;
  int64_t *locations; /* by statement */
  MixWord *words;     /* by statement */
  int64_t *values;    /* by symbol */
  int64_t *stores;    /* the first address of each */
  MixCell *cells;     /* the statements with a word, by address */
  size_t cell_count;
  size_t start;  /* the statement that runs first */
  Fault *faults; /* if there are any, the rest means nothing */
  size_t fault_count;
} MixLayout;

const MixLayout *mix_assemble(Arena *arena, const MixProgram *program, int64_t n);

/* The place in `cells` of the first one at or after the address. */
size_t mix_first_cell(const MixLayout *layout, int64_t address);
/* The statement whose word lies there, or MIX_NONE. */
size_t mix_statement_at(const MixLayout *layout, int64_t address);
/* The same, for instructions only. */
size_t mix_instruction_at(const MixLayout *layout, int64_t address);
/* The first instruction from `start` up to `end`, or MIX_NONE. */
size_t mix_first_instruction(const MixLayout *layout, int64_t start, int64_t end);
/* What runs when control reaches the address: a line's statement, the program's END if that ends
 * the run, or MIX_NONE if it is a fault. */
size_t mix_destination(const MixLayout *layout, int64_t address);

static inline size_t mix_exit(const MixProgram *program) { return program->statement_count - 1; }
/* What to add to a message about too little room. */
const char *mix_byte_advice(int64_t byte);

#endif
