/* Inputs as a spec writes them: a sequence, which is called `keys`, or a block of named parts. */
#ifndef MLA_SPEC_PARTS_H
#define MLA_SPEC_PARTS_H

#include "input/input.h"
#include "spec/scope.h"

typedef struct {
  InputPart *items;
  size_t count; /* 0 after a mistake */
} Parts;

/* The input that a node names or spells out. */
Parts parts_lower(const Context *context, const Node *node);
/* The input that an `input` statement declares; the context is that of its body. */
Parts parts_of_declaration(const Context *context, const Statement *statement);
/* A sequence or a number: a part, or what a program is handed. */
const Expr *parts_lower_value(const Context *context, const Node *node);
/* A scope in which the parts' names stand for their values in a run. */
const Scope *parts_declare(Arena *arena, const Scope *scope, Parts parts);

#endif
