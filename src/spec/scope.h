/* Declared names, and expressions that use them.
 *
 * A scope is an immutable list, newest first, so a declaration keeps the one that it was made in.
 * Inputs and costs are lowered anew wherever they are used, since their arguments and the subject's
 * own costs may differ there. */
#ifndef MLA_SPEC_SCOPE_H
#define MLA_SPEC_SCOPE_H

#include "expr/lower.h"
#include "model/model.h"

typedef enum {
  DECLARED_VALUE, /* a constant, a parameter or a part of an input */
  DECLARED_INPUT,
  DECLARED_COST,
  DECLARED_BASIS,
  DECLARED_PROGRAM,
} Declared;

typedef struct Scope Scope;

typedef struct {
  Declared kind;
  const char *name;
  Span span;
  bool broken; /* its mistake has been reported, so its uses fail in silence */
  const Expr *value;
  const Statement *statement; /* unless it is a value */
  const Scope *scope;
} Declaration;

struct Scope {
  const Declaration *declaration;
  const Scope *next;
  guint hash; /* of the name */
};

/* Where an expression stands. */
typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  const Scope *scope;
  const Scope *own_costs;            /* of the subject at hand; they win over other costs */
  size_t depth;                      /* of the declarations that are being written out */
  size_t *terms;                     /* written out so far, in the whole spec */
  const char *const *module_folders; /* ends with null */
} Context;

Context context_start(Arena *arena, Diagnostics *diagnostics);

const Scope *scope_add(Arena *arena, const Scope *scope, Declaration declaration);
const Scope *scope_add_value(Arena *arena, const Scope *scope, const char *name, const Expr *value);
const Declaration *scope_find(const Scope *scope, const char *name);
/* "an input", "a cost" and so on. */
const char *declared_name(Declared kind);

/* The declaration of that kind which a name or a call refers to, or null. */
const Declaration *context_find(const Context *context, const Node *use, Declared kind);
/* The context of a declaration's body, with its parameters bound to the arguments of `use` or,
 * without one, to unknowns. Returns false after a mistake. */
bool context_enter(Context *inner, const Context *outer, const Declaration *declaration,
                   const Node *use);

/* Like lowering_count, expr_lower and expr_lower_as. */
bool context_count(const Context *context, Span span, size_t terms);
const Expr *context_lower_any(const Context *context, const Node *node);
const Expr *context_lower(const Context *context, const Node *node, Kind wanted);
/* A whole number within the bounds. `what` names it in the message. */
bool context_integer(const Context *context, const Node *node, const char *what, int64_t least,
                     int64_t most, int64_t *value);
/* Each cost in a list, named by its text. Those with a mistake are left out. */
NamedCosts context_costs(const Context *context, Nodes nodes);
/* The functions of n in a list, with the names of bases written out. */
Exprs context_basis(const Context *context, Nodes nodes);

/* A node's text as the user wrote it, on one line. */
const char *node_label(Arena *arena, const Node *node);
Span nodes_span(Nodes nodes);

#endif
