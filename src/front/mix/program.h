/* A MIXAL program, parsed and with its symbols resolved. Nothing here depends on n: layout.h gives
 * the addresses and words for one size. */
#ifndef MLA_FRONT_MIX_PROGRAM_H
#define MLA_FRONT_MIX_PROGRAM_H

#include "front/mix/mix.h"
#include "front/mix/operation.h"

constexpr size_t MIX_NONE = SIZE_MAX;

constexpr int MIX_STATEMENT_LIMIT = 20000;

typedef enum { MIX_ATOM_NUMBER, MIX_ATOM_SYMBOL, MIX_ATOM_HERE } MixAtom;

typedef struct {
  char joint; /* one of + - * / : or \ for //. Before the first term, a sign or NUL */
  MixAtom atom;
  int64_t number;
  size_t symbol;
  Span span;
} MixTerm;

/* Evaluated from left to right. Without terms it is absent. */
typedef struct {
  MixTerm *terms;
  size_t count;
  Span span;
} MixExpression;

/* One part of a W-value, or the address and field of an instruction. */
typedef struct {
  MixExpression value, field;
} MixPart;

typedef enum { MIX_INSTRUCTION, MIX_CON, MIX_EQU, MIX_ORIG, MIX_END } MixDirective;

/* ALF becomes CON, and a label on a line of its own an ORIG without operand. Literals and the
 * cells of undefined symbols become CON statements just before END, which is always there. */
typedef struct {
  MixDirective directive;
  MixOperation operation;
  size_t line; /* 0 if the assembler added it */
  Span span;
  size_t label;
  MixPart *parts; /* an instruction has one */
  size_t part_count;
  MixExpression index;
} MixStatement;

typedef enum {
  MIX_SYMBOL_UNDEFINED, /* only while parsing */
  MIX_SYMBOL_LABEL,
  MIX_SYMBOL_EQU,
  MIX_SYMBOL_DEFINED, /* by the spec */
  MIX_SYMBOL_ROOM,    /* an array that the program never places */
} MixSymbolKind;

typedef struct {
  const char *name; /* in capitals. Each local label and each literal has a symbol of its own */
  MixSymbolKind kind;
  size_t statement; /* that it labels */
  const MixDefinition *definition;
  Span first_use;
  bool used;      /* by the program or a store */
  bool addressed; /* it starts the address of a cell that is read or written */
  bool ends_run;  /* the program jumps to it and never defines it */
} MixSymbol;

typedef struct {
  const MixOptions *options;
  int64_t byte;
  MixStatement *statements;
  MixSymbol *symbols;
  size_t statement_count, symbol_count;
  MixExpression *stores; /* their addresses */
  size_t first_instruction, last_instruction;
  size_t start_symbol; /* START, if that labels something */
  bool has_origin;
  bool must_halt; /* running past the last instruction does not end it */
} MixProgram;

/* Returns null after reporting the mistakes. */
[[nodiscard]] const MixProgram *mix_parse(Arena *arena, const MixOptions *options,
                                          Diagnostics *diagnostics);

static inline bool mix_has_word(const MixStatement *statement) {
  return statement->directive == MIX_INSTRUCTION || statement->directive == MIX_CON;
}

static inline size_t mix_instruction_count(const MixProgram *program) {
  size_t count = 0;
  for (size_t s = 0; s < program->statement_count; s++)
    count += program->statements[s].directive == MIX_INSTRUCTION;
  return count;
}

/* The symbol that an expression starts with, or MIX_NONE. */
static inline size_t mix_leading_symbol(const MixExpression *expression) {
  bool leads = expression->count > 0 && expression->terms[0].atom == MIX_ATOM_SYMBOL &&
               expression->terms[0].joint != '-';
  return leads ? expression->terms[0].symbol : MIX_NONE;
}

#endif
