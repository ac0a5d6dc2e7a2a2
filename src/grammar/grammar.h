/* The central type. Everything analyzed is a stochastic grammar, and a run is a vector of rule
 * counts.
 *
 * Costs live on terminals: a front end marks each terminal with what one occurrence of it adds to
 * each selector. A terminal without a name is never printed and only carries marks. Symbol 0 is
 * the start symbol. */
#ifndef MLA_GRAMMAR_GRAMMAR_H
#define MLA_GRAMMAR_GRAMMAR_H

#include "expr/expr.h"

typedef struct {
  const char *name;
  bool terminal;
} Symbol;

typedef struct {
  size_t left;
  const size_t *right;
  size_t length;
  /* The name of its probability. Exactly one rule of each nonterminal has none: its probability is
   * one minus those of the others. */
  const char *probability;
  const Expr *given;   /* its value, a number, in all of a grammar's rules or in none */
  const size_t *steps; /* in a scheme: 1 for each symbol on the right that is a level deeper */
} Rule;

/* One occurrence of `terminal` adds `weight` to the selector, if its arguments match. */
typedef struct {
  Op selector;
  size_t terminal;
  const char *text;     /* what op(), label() and calls() match */
  size_t listing, line; /* where it is; line() and taken() match this. Line 0 is nowhere */
  uint32_t weight;
  uint32_t column, scope; /* for source(): a byte of the line, from 1, and the function's number */
  bool uncosted;          /* a call of a library function, whose work `instructions` leaves out */
} Mark;

typedef struct {
  uint32_t line, column; /* from 1, and in bytes */
} ListingPoint;

/* Where an expression, the use of a macro, or a variable with its initializer stands; `end` is just
 * past it. A statement has an empty range at its start. */
typedef struct {
  ListingPoint start, end;
  bool is_repeated; /* what starts here is in an argument that its macro has more than once */
} SourceRange;

/* A source file of the subject, kept so that a saved model stands alone. */
typedef struct {
  const char *name;
  const char *text;
  SourceRange *ranges; /* for source(); none unless libclang has parsed the file */
  size_t range_count;
} Listing;

static inline bool point_is_before(ListingPoint a, ListingPoint b) {
  return a.line < b.line || (a.line == b.line && a.column < b.column);
}

static inline bool points_equal(ListingPoint a, ListingPoint b) {
  return a.line == b.line && a.column == b.column;
}

static inline ListingPoint mark_point(const Mark *mark) {
  return (ListingPoint){(uint32_t)mark->line, mark->column};
}

/* Whether it is one for source(), at `first`, at `last` or between them. */
static inline bool mark_is_between(const Mark *mark, size_t listing, ListingPoint first,
                                   ListingPoint last) {
  return mark->selector == OP_SOURCE && mark->listing == listing &&
         !point_is_before(mark_point(mark), first) && !point_is_before(last, mark_point(mark));
}

typedef struct Grammar Grammar;
struct Grammar {
  Arena *arena;
  Symbol *symbols;
  Rule *rules;
  Mark *marks;
  Listing *listings;
  size_t symbol_count, rule_count, mark_count, listing_count;
  /* A run may need rules that are not here yet, as when a program rewrites its own code. Nothing
   * can then be derived without running it. */
  bool open;
  const char *compiler;  /* whose version the counts of instructions depend on, or null */
  const Grammar *scheme; /* that this one adds tallies to, or null: see depth.h */
};

/* The functions that add copy their arguments into the grammar's arena, and return the index. */
Grammar *grammar_new(Arena *arena);
size_t grammar_add_symbol(Grammar *grammar, const char *name, bool terminal);
size_t grammar_add_rule(Grammar *grammar, Rule rule);
size_t grammar_add_listing(Grammar *grammar, const char *name, const char *text);
void grammar_add_mark(Grammar *grammar, Mark mark);

/* Whether it was declared, and not made from a program. */
bool grammar_is_encoding(const Grammar *grammar);

static inline bool grammar_is_given(const Grammar *grammar) {
  return grammar->rule_count && grammar->rules->given;
}

/* The rules of symbol s are rules[first[s]] up to rules[first[s + 1]], in the grammar's order. */
typedef struct {
  size_t *first;
  size_t *rules;
} RuleIndex;

/* Rules by their left side, or by each occurrence of a symbol on their right side. */
RuleIndex grammar_index_left(Arena *arena, const Grammar *grammar);
RuleIndex grammar_index_right(Arena *arena, const Grammar *grammar);

/* What one use of a rule adds to a selector. */
int64_t rule_weight(const Rule *rule, const int64_t *symbol_weights);

#endif
