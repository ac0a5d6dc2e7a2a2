/* The state that the parts of the MIXAL parser share: parse.c reads statements, operand.c their
 * operands, and symbols.c settles what each name means. */
#ifndef MLA_FRONT_MIX_PARSER_H
#define MLA_FRONT_MIX_PARSER_H

#include "front/mix/lines.h"

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  MixProgram *program;
  GHashTable *names;  /* to one more than the symbol's index; no local labels */
  size_t statement;   /* the one being read */
  MixStatement *pool; /* literals and cells, which go before END */
  size_t pool_count;
  size_t operand_column; /* the usual one, counted from the operation */
} MixParser;

/* Reads the operand in `rest` into the current statement, or reports why it cannot. */
void mix_read_operand(MixParser *parser, Span rest);
void mix_read_characters(MixParser *parser, Span rest);
/* Terms and mistakes get the store's span. */
MixExpression mix_read_store(MixParser *parser, const MixStore *store);

/* Returns MIX_NONE for an unknown name. */
size_t mix_find_symbol(const MixParser *parser, const char *name);
/* Finds or makes the symbol. A local reference without its label gives MIX_NONE. */
size_t mix_refer_to(MixParser *parser, const char *name);
/* Makes `label` that of the current statement. */
void mix_define_label(MixParser *parser, Span label);
void mix_apply_definitions(MixParser *parser);
/* Adds a word to the pool, and returns its label: `symbol`, or a new one for MIX_NONE. */
size_t mix_add_to_pool(MixParser *parser, MixStatement constant, size_t symbol);
/* Gives each undefined symbol a cell or a room, or reports it. */
void mix_settle_symbols(MixParser *parser);

#endif
