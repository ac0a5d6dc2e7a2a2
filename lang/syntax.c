#include "lang/reader.h"

#include <string.h>

static const Node *new_node(Reader *reader, Node value) {
  for (size_t k = 0; k < value.children.count; k++)
    value.depth = MAX(value.depth, value.children.items[k]->depth + 1);
  if (value.depth > SYNTAX_DEPTH_LIMIT) {
    diagnose_error(reader->diagnostics, (Span){value.span.source, value.span.start, 0},
                   "this expression is nested more than %d levels deep; each term of a sum is one",
                   SYNTAX_DEPTH_LIMIT);
    value = (Node){.kind = NODE_NUMBER, .span = value.span, .text = "1"};
  }
  Node *node = ARENA_NEW(reader->arena, Node);
  *node = value;
  return node;
}

const Node *reader_node(Reader *reader, NodeKind kind, Span span, const char *text,
                        const Node *first, const Node *second, const Node *third) {
  const Node *children[] = {first, second, third};
  Node node = {.kind = kind, .span = span, .text = text};
  for (size_t k = 0; k < G_N_ELEMENTS(children) && children[k]; k++)
    node.children = reader_add_node(reader, node.children, children[k]);
  return new_node(reader, node);
}

const Node *reader_call(Reader *reader, Span span, const Node *name, Nodes arguments) {
  return new_node(reader, (Node){NODE_CALL, span, name->text, arguments, 0});
}

/* Only \" and \\ are escapes, so that paths and pieces of C can be pasted in. */
const Node *reader_string(Reader *reader, Span span) {
  char *value = span_text(reader->arena, (Span){span.source, span.start + 1, span.end - 1});
  char *out = value;
  for (const char *at = value; *at; at++) {
    at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
    *out++ = *at;
  }
  *out = '\0';
  return reader_node(reader, NODE_TEXT, span, value, nullptr, nullptr, nullptr);
}

const Node *reader_inline_code(Reader *reader, Span span) {
  Span code = {span.source, span.start + 3, span.end - 3};
  /* Line 1 is the first with code on it, not the rest of the line that opens the quotes. */
  size_t blanks = strspn(span.source->text + code.start, " \t");
  if (span.source->text[code.start + blanks] == '\n')
    code.start += blanks + 1;
  return reader_node(reader, NODE_TEXT, code, span_text(reader->arena, code), nullptr, nullptr,
                     nullptr);
}

Nodes reader_add_node(Reader *reader, Nodes nodes, const Node *node) {
  *ARENA_PUSH(reader->arena, nodes.items, nodes.count) = node;
  return nodes;
}

Nodes reader_add_item(Reader *reader, Nodes list, const Node *item) {
  if (list.count == SYNTAX_LIST_LIMIT) {
    diagnose_error(reader->diagnostics, item->span, "a list may have %d items at most",
                   SYNTAX_LIST_LIMIT);
    reader->is_too_long = true;
  }
  return reader_add_node(reader, list, item);
}

Alternatives reader_add_alternative(Reader *reader, Alternatives alternatives,
                                    Alternative alternative) {
  *ARENA_PUSH(reader->arena, alternatives.items, alternatives.count) = alternative;
  return alternatives;
}

Statements reader_add_statement(Reader *reader, Statements statements, Statement statement) {
  if (statement.head) {
    Statement *copy = ARENA_NEW(reader->arena, Statement);
    *copy = statement;
    *ARENA_PUSH(reader->arena, statements.items, statements.count) = copy;
  }
  return statements;
}

Statements syntax_parse(Arena *arena, const Source *source, Diagnostics *diagnostics) {
  Reader reader = {.arena = arena, .diagnostics = diagnostics, .source = source};
  reader_run(&reader);
  return reader.is_too_long ? (Statements){} : reader.statements;
}

Nodes syntax_parse_list(Arena *arena, const Source *source, Diagnostics *diagnostics) {
  Reader reader = {
      .arena = arena, .diagnostics = diagnostics, .source = source, .wants_list = true};
  size_t errors = diagnostics->error_count;
  reader_run(&reader);
  return diagnostics->error_count == errors ? reader.list : (Nodes){nullptr, 0};
}
