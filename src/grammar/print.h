/* Grammars for people to read: as rules, and as a graph for Graphviz. */
#ifndef MLA_GRAMMAR_PRINT_H
#define MLA_GRAMMAR_PRINT_H

#include "grammar/grammar.h"

/* As in "L5 -> l5 L6". */
char *grammar_rule_text(Arena *arena, const Grammar *grammar, const Rule *rule);
/* Every rule with its probability, one a line. */
char *grammar_text(Arena *arena, const Grammar *grammar);
/* Nonterminals are nodes, and a rule is an edge to each nonterminal on its right side. */
void grammar_print_dot(FILE *out, const Grammar *grammar, const char *title);

#endif
