/* A small random word of an encoding, drawn as its parse tree: for a trie or a search tree, that is
 * the tree itself. The word comes from a copy of the grammar whose rules spell their numbers. */
#include "answer/depth/unroll.h"
#include "answer/sample/sample.h"
#include "report/plot/figures.h"
#include "report/wording.h"

#include <string.h>

constexpr int WANTED_SIZE = 12;
constexpr int SIZE_LIMIT = 40;
constexpr int NODE_LIMIT = 80;
constexpr int LEAF_LETTERS = 12;
constexpr int DRAWS = 20;
constexpr int LEVEL = 36;
constexpr int LETTER = 8;
constexpr int GAP = 8;
constexpr int MARGIN = 44;
constexpr int LEAST_WIDTH = 460;
constexpr int RULE_LIMIT = 2000;

/* No UTF-8 text has this byte. */
#define FENCE "\xff"

typedef struct {
  Arena *arena;
  const Grammar *grammar;
  const char **texts; /* by terminal; null for one that only carries marks */
  char **pieces;      /* a text, a rule's number, a text and so on, in leftmost order */
  GString *edges, *nodes;
  int right, bottom;
} TreeLayout;

static const Kirchhoff *numbered(Arena *arena, const Grammar *grammar) {
  Grammar *copy = grammar_new(arena);
  for (size_t s = 0; s < grammar->symbol_count; s++)
    grammar_add_symbol(copy, grammar->symbols[s].name, grammar->symbols[s].terminal);
  for (size_t k = 0; k < grammar->mark_count; k++)
    grammar_add_mark(copy, grammar->marks[k]);
  for (size_t r = 0; r < grammar->rule_count; r++) {
    Rule rule = grammar->rules[r];
    size_t *right = ARENA_ARRAY(arena, size_t, ++rule.length);
    right[0] = grammar_add_symbol(copy, nullptr, true);
    for (size_t k = 1; k < rule.length; k++)
      right[k] = rule.right[k - 1];
    rule.right = right;
    grammar_add_rule(copy, rule);
    grammar_add_mark(copy, (Mark){.selector = OP_TERMINAL,
                                  .terminal = right[0],
                                  .text = arena_format(arena, FENCE "%zu" FENCE, r)});
  }
  return kirchhoff_new(arena, copy);
}

static int add_leaf(TreeLayout *tree, const char *text, int y) {
  text = shortened(tree->arena, text, LEAF_LETTERS);
  int width = LETTER * MAX((int)g_utf8_strlen(text, -1), 2) + GAP, x = tree->right + width / 2;
  markup(tree->nodes, "<text class=\"leaf mid\" x=\"%d\" y=\"%d\">%s</text>", x, y + 4, text);
  tree->right += width;
  tree->bottom = MAX(tree->bottom, y);
  return x;
}

/* Lays out the next rule's subtree, with its leaves side by side. Returns where its root is. */
static int add_subtree(TreeLayout *tree, int y) {
  const Grammar *grammar = tree->grammar;
  const Rule *rule = &grammar->rules[g_ascii_strtoull(tree->pieces[1], nullptr, 10)];
  tree->pieces += 2;
  int *places = ARENA_ARRAY(tree->arena, int, rule->length + 1);
  bool *is_inner = ARENA_ARRAY(tree->arena, bool, rule->length + 1);
  size_t count = 0;
  g_autoptr(GString) letters = g_string_new(nullptr);
  for (size_t k = 0; k <= rule->length; k++) {
    if (k < rule->length && grammar->symbols[rule->right[k]].terminal) {
      g_string_append(letters, tree->texts[rule->right[k]] ? tree->texts[rule->right[k]] : "");
      continue;
    }
    if (letters->len || (k == rule->length && count == 0))
      places[count++] = add_leaf(tree, letters->len ? letters->str : "ε", y + LEVEL);
    g_string_truncate(letters, 0);
    if (k < rule->length) {
      is_inner[count] = true;
      places[count++] = add_subtree(tree, y + LEVEL);
    }
  }
  int x = (places[0] + places[count - 1]) / 2;
  for (size_t k = 0; k < count; k++)
    g_string_append_printf(tree->edges, "<path class=\"%s\" d=\"M%d %dL%d %d\"/>",
                           is_inner[k] ? "line c0" : "grid", x, y, places[k],
                           y + LEVEL - (is_inner[k] ? 0 : LETTER));
  const char *name = grammar->symbols[rule->left].name;
  name =
      shortened(tree->arena, arena_format(tree->arena, "%.*s", (int)strcspn(name, "["), name), 4);
  int width = LETTER * (int)g_utf8_strlen(name, -1) + 10;
  markup(tree->nodes,
         "<rect class=\"node c0\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"18\" rx=\"9\"/>"
         "<text class=\"mid\" x=\"%d\" y=\"%d\">%s</text>\n",
         x - width / 2, y - 9, width, x, y + 5, name);
  return x;
}

static Drawing draw_tree(Arena *arena, const Grammar *grammar, char **pieces, const char *title) {
  g_autoptr(GString) edges = g_string_new(nullptr);
  g_autoptr(GString) nodes = g_string_new(nullptr);
  TreeLayout tree = {arena,  grammar, ARENA_ARRAY(arena, const char *, grammar->symbol_count),
                     pieces, edges,   nodes,
                     GAP,    0};
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++)
    if (mark->selector == OP_TERMINAL)
      tree.texts[mark->terminal] = mark->text;
  add_subtree(&tree, MARGIN);
  int width = MAX(tree.right + GAP, LEAST_WIDTH);
  GString *body = g_string_new(nullptr);
  markup(body, "<text class=\"name\" x=\"2\" y=\"14\">%s</text>\n", shortened(arena, title, 58));
  g_string_append_printf(body, "<g transform=\"translate(%d)\">%s\n%s</g>",
                         (width - tree.right - GAP) / 2, edges->str, nodes->str);
  return (Drawing){title, arena_take_string(arena, body), width, tree.bottom + LEVEL / 2};
}

static const Cell *cell_near_wanted_size(const Training *training) {
  const Cell *best = nullptr;
  for (size_t k = 0; k < training->cell_count; k++)
    if (!best || ABS(training->cells[k]->n - WANTED_SIZE) < ABS(best->n - WANTED_SIZE))
      best = training->cells[k];
  return best;
}

void draw_parse_tree(DocumentPart *gallery, const Study *study, uint64_t seed) {
  Arena *arena = gallery->arena;
  const Training *training = study->training;
  const Cell *cell = cell_near_wanted_size(training);
  const Grammar *grammar = study->kirchhoff->grammar;
  if (!grammar_is_encoding(grammar) || !study->marker || !(cell || study->given))
    return;
  Diagnostics *silent = diagnostics_new(arena, nullptr);
  SizeRange sizes = {WANTED_SIZE, WANTED_SIZE + WANTED_SIZE / 2};
  if (grammar->scheme) {
    const Cost *marker = cost_bind(arena, study->kirchhoff, "", study->marker, silent);
    sizes = cell ? (SizeRange){cell->n, cell->n} : sizes;
    grammar = marker && cell && cell->n <= SIZE_LIMIT
                  ? scheme_unroll(arena, training, marker, cell->n, false, &(const char *){nullptr})
                  : nullptr;
  }
  if (!grammar || grammar->rule_count > RULE_LIMIT)
    return;
  const Cost *marker = cost_bind(arena, numbered(arena, grammar), "", study->marker, silent);
  mpq_srcptr probabilities = study->given || training->levels
                                 ? given_probabilities(arena, grammar)
                                 : trained_probabilities(arena, training, cell);
  Fault fault = {};
  WordSampler *sampler =
      marker ? word_sampler_new(arena, probabilities, marker, &sizes, &fault) : nullptr;
  Random random = {seed};
  for (int draw = 0; sampler && draw < DRAWS; draw++) {
    const char *word = word_sampler_draw(sampler, &random, &(size_t){}, &fault);
    if (!word)
      return;
    g_auto(GStrv) pieces = g_strsplit(word, FENCE, 2 * NODE_LIMIT + 2);
    if (g_strv_length(pieces) == 2 * NODE_LIMIT + 2)
      continue;
    gallery_add_drawing(
        gallery, draw_tree(arena, grammar, pieces, study_title(arena, "a tree", study)),
        cell ? arena_format(arena,
                            "The parse tree of a random word, which its leaves spell. It "
                            "is drawn from the grammar as trained at n = %s, and is not "
                            "one of the inputs.",
                            figure(arena, (double)cell->n, SIZE_DIGITS))
             : "The parse tree of a random word, which its leaves spell.");
    return;
  }
}
