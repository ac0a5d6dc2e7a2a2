/* The syntax tree of a spec.
 *
 * Every statement has one shape, `HEAD targets = values { block }`, in which all but the head is
 * optional. So the language reserves no word: the checker gives each head its meaning, and can
 * suggest a spelling for one that it does not know. Only an encoding's rules have another. */
#ifndef MLA_LANG_SYNTAX_H
#define MLA_LANG_SYNTAX_H

#include "base/diagnostics.h"

constexpr int SYNTAX_DEPTH_LIMIT = 1000; /* so walks over a tree may recurse */
constexpr int SYNTAX_LIST_LIMIT = 10000;
constexpr int SYNTAX_TOKEN_LIMIT = 1000000; /* in one file */

typedef enum {
  NODE_NUMBER,   /* text: the digits as written */
  NODE_TEXT,     /* text: the string's value */
  NODE_NAME,     /* text: the name */
  NODE_CALL,     /* text: the name; children: the arguments */
  NODE_OPERATOR, /* text: the operator; children: one or two operands */
  NODE_RANGE,    /* children: first, last and, where text is the word before it, a step */
  NODE_INLINE,   /* text: the language; one child, a NODE_TEXT whose span is the code */
} NodeKind;

typedef struct Node Node;

typedef struct {
  const Node **items;
  size_t count;
} Nodes;

struct Node {
  NodeKind kind;
  Span span;
  const char *text;
  Nodes children;
  size_t depth;
};

/* `PROBABILITY: SYMBOLS as NAME`. A symbol is a NODE_TEXT, a NODE_NAME or, for S[i], a NODE_CALL.
 */
typedef struct {
  Span span;
  const Node *probability, *name; /* either may be null */
  Nodes symbols;
} Alternative;

typedef struct {
  Alternative *items;
  size_t count;
} Alternatives;

typedef struct Statement Statement;

typedef struct {
  const Statement **items;
  size_t count;
} Statements;

struct Statement {
  const Node *head; /* a NODE_NAME */
  Nodes targets, values;
  const Node *origin;        /* what follows `of`, or null */
  Alternatives alternatives; /* of a rule, whose left side is the head and its index the target */
  bool has_block;
  Statements block;
  bool broken; /* a syntax error was reported in it; only the head and targets are to be trusted */
};

/* Parses a spec. After a syntax error, it reports that and goes on with the next statement.
 * Past the limit on tokens or on a list, it gives no statement. */
Statements syntax_parse(Arena *arena, const Source *source, Diagnostics *diagnostics);
/* Parses a comma-separated list of expressions; the list is empty after an error. */
Nodes syntax_parse_list(Arena *arena, const Source *source, Diagnostics *diagnostics);

#endif
