/* What the scanner, the parser and the tree's constructors share. */
#ifndef MLA_LANG_READER_H
#define MLA_LANG_READER_H

#include "lang/syntax.h"

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  const Source *source;
  size_t offset; /* of the next byte to scan */
  size_t token_count;
  bool is_too_long; /* the file or a list, so none of it is to be checked */
  bool wants_list;  /* the scanner has yet to tell the parser that no spec but a list follows */
  bool continues;   /* the last token cannot end a statement */
  size_t position;  /* the tokens so far in this statement */
  bool in_rule, was_in_rule; /* after the latest token, and before it */
  size_t open_brackets;
  Span outer_bracket;
  Statements statements;
  Nodes list;
} Reader;

/* Runs the generated scanner and parser over the source. */
void reader_run(Reader *reader);

/* `first`, `second` and `third` are the children; trailing ones may be null. */
const Node *reader_node(Reader *reader, NodeKind kind, Span span, const char *text,
                        const Node *first, const Node *second, const Node *third);
const Node *reader_call(Reader *reader, Span span, const Node *name, Nodes arguments);
const Node *reader_string(Reader *reader, Span span);
const Node *reader_inline_code(Reader *reader, Span span);
/* To a list with commas, whose length is limited. */
Nodes reader_add_item(Reader *reader, Nodes list, const Node *item);
Nodes reader_add_node(Reader *reader, Nodes nodes, const Node *node);
Alternatives reader_add_alternative(Reader *reader, Alternatives alternatives,
                                    Alternative alternative);
Statements reader_add_statement(Reader *reader, Statements statements, Statement statement);

#endif
