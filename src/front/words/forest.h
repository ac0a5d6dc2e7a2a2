/* All parses of one word, shared, and the inside-outside algorithm on them.
 *
 * Node k, for each nonterminal k, is its parses of the empty word. Nodes over the same letters may
 * form cycles, when a word has endlessly many parses. */
#ifndef MLA_FRONT_WORDS_FOREST_H
#define MLA_FRONT_WORDS_FOREST_H

#include "front/words/dotted.h"

constexpr uint32_t NO_NODE = UINT32_MAX;
constexpr uint32_t NO_RULE = UINT32_MAX;

/* One way to make a node: from up to two others, and perhaps by a rule. */
typedef struct {
  uint32_t node, left, right, rule;
} Branch;

typedef struct Forest Forest;

Forest *forest_new(Arena *arena, const Dotted *dotted);
void forest_add(Forest *forest, Branch branch);
size_t forest_size(const Forest *forest);
/* Says which letters a node covers. */
void forest_place(Forest *forest, uint32_t node, uint32_t start, uint32_t end);
void forest_set_root(Forest *forest, uint32_t node);

/* Sets each rule's expected count times WEIGHED_UNIT, when a parse is as likely as the product of
 * its rules' probabilities. Returns false if these give the word no finite, positive weight. */
bool forest_expect(Forest *forest, const double *probabilities, uint64_t *counts);

#endif
