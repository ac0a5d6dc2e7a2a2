/* A first spec for a program, as `mla new` prints it. A language fills in its guesses. */
#ifndef MLA_SPEC_DRAFT_H
#define MLA_SPEC_DRAFT_H

#include "spec/program.h"

/* A selector that may be worth counting. Those of one name are summed. */
typedef struct {
  const char *name;
  const Expr *selector;
} DraftCost;

struct Draft {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *const *module_folders;
  ProgramSource *sources;
  size_t source_count;
  const char *flags;         /* or null */
  GString *settings, *parts; /* the lines of the program's block and of the input's */
  DraftCost *costs;          /* only those that match something are printed */
  size_t cost_count;
};

/* Adds an indented line. */
void draft_line(GString *block, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* `argument` may be null. */
void draft_offer_cost(Draft *draft, const char *name, Op selector, const char *argument);

bool suggest_mix(Draft *draft);
bool suggest_ir(Draft *draft);

#endif
