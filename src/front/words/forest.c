/* Inside weights are summed from short stretches of the word to long ones. The outside pass is a
 * flow: each node hands its expected number of uses to its branches, in proportion to their
 * weights. Only the weights can underflow, so only they carry an exponent of their own.
 *
 * The flow is in whole units, and is split by unbiased rounding. So the counts are a sum of real
 * parses, and keep exactly what all parses share, such as the number of each letter. */
#include "front/words/forest.h"

#include "base/hash.h"
#include "front/subject.h"

#include <math.h>
#include <string.h>

constexpr int SWEEP_LIMIT = 100000;
constexpr double SETTLED = 1e-13;

typedef struct {
  double fraction;
  int64_t exponent;
} WideFloat;

typedef struct {
  uint64_t order; /* the same for nodes over the same letters, and smaller for their parts */
  uint32_t first_branch, branch_count;
  WideFloat inside;
  uint64_t flow; /* not yet handed on */
  bool is_used;
} ForestNode;

struct Forest {
  const Dotted *dotted;
  GArray *branches, *nodes;
  uint32_t root;
  const double *probabilities;
  uint64_t roundings;
};

static ForestNode *node_at(const Forest *forest, uint32_t node) {
  return &g_array_index(forest->nodes, ForestNode, node);
}

static GArray *own_array(Arena *arena, guint size) {
  return arena_own(arena, g_array_new(FALSE, TRUE, size), (GDestroyNotify)g_array_unref);
}

Forest *forest_new(Arena *arena, const Dotted *dotted) {
  Forest *forest = ARENA_NEW(arena, Forest);
  *forest = (Forest){.dotted = dotted,
                     .branches = own_array(arena, sizeof(Branch)),
                     .nodes = own_array(arena, sizeof(ForestNode))};
  return forest;
}

void forest_add(Forest *forest, Branch branch) { g_array_append_val(forest->branches, branch); }

size_t forest_size(const Forest *forest) { return forest->branches->len; }

void forest_place(Forest *forest, uint32_t node, uint32_t start, uint32_t end) {
  g_array_set_size(forest->nodes, MAX(forest->nodes->len, node + 1));
  node_at(forest, node)->order = (uint64_t)end << 32 | (end - start + 1);
}

void forest_set_root(Forest *forest, uint32_t node) { forest->root = node; }

static void add_empty_words(Forest *forest) {
  const Dotted *dotted = forest->dotted;
  for (const Dot *start = dotted->dots; start < dotted->dots + dotted->dot_count; start++) {
    if (!start->is_first || !start->rest_is_nullable)
      continue;
    uint32_t rest = NO_NODE;
    for (const Dot *dot = start; dot->kind != AT_END; dot++) {
      forest_add(forest, (Branch){forest->nodes->len, rest, dot->next, NO_RULE});
      rest = forest->nodes->len;
      g_array_set_size(forest->nodes, rest + 1);
    }
    forest_add(forest, (Branch){start->left, rest, NO_NODE, start->rule});
  }
}

static const Branch *group_branches(Arena *arena, const Forest *forest) {
  const Branch *added = (const Branch *)forest->branches->data;
  Branch *grouped = ARENA_ARRAY(arena, Branch, forest->branches->len);
  for (uint32_t k = 0; k < forest->branches->len; k++)
    node_at(forest, added[k].node)->branch_count++;
  for (uint32_t k = 0, end = 0; k < forest->nodes->len; k++)
    node_at(forest, k)->first_branch = end += node_at(forest, k)->branch_count;
  for (uint32_t k = forest->branches->len; k-- > 0;)
    grouped[--node_at(forest, added[k].node)->first_branch] = added[k];
  return grouped;
}

static void use_node(const Forest *forest, uint32_t index, GPtrArray *used) {
  if (index == NO_NODE || node_at(forest, index)->is_used)
    return;
  node_at(forest, index)->is_used = true;
  g_ptr_array_add(used, node_at(forest, index));
}

static gint compare_nodes(gconstpointer left, gconstpointer right) {
  const ForestNode *a = *(ForestNode *const *)left, *b = *(ForestNode *const *)right;
  return a->order != b->order ? (a->order > b->order) - (a->order < b->order) : (a > b) - (a < b);
}

static GPtrArray *list_used_nodes(const Forest *forest, const Branch *branches) {
  GPtrArray *used = g_ptr_array_new();
  use_node(forest, forest->root, used);
  for (guint k = 0; k < used->len; k++) {
    const ForestNode *node = used->pdata[k];
    for (uint32_t b = node->first_branch; b < node->first_branch + node->branch_count; b++) {
      use_node(forest, branches[b].left, used);
      use_node(forest, branches[b].right, used);
    }
  }
  g_ptr_array_sort(used, compare_nodes);
  return used;
}

/* The weight in units of 2^exponent. */
static double scaled(WideFloat weight, int64_t exponent) {
  return ldexp(weight.fraction, (int)CLAMP(weight.exponent - exponent, -2000, 2000));
}

static WideFloat weigh(const Forest *forest, Branch branch) {
  static const WideFloat one = {1, 0};
  WideFloat left = branch.left == NO_NODE ? one : node_at(forest, branch.left)->inside,
            right = branch.right == NO_NODE ? one : node_at(forest, branch.right)->inside;
  size_t rules = forest->dotted->rule_count;
  double chance = branch.rule >= rules    ? 1
                  : forest->probabilities ? forest->probabilities[branch.rule]
                                          : 1 / (double)(rules + 1);
  return (WideFloat){left.fraction * right.fraction * chance, left.exponent + right.exponent};
}

/* Returns whether the weight moved. */
static bool sum_inside(const Forest *forest, const Branch *branches, ForestNode *node) {
  WideFloat sum = {0, 0}, before = node->inside;
  for (uint32_t b = node->first_branch; b < node->first_branch + node->branch_count; b++) {
    WideFloat term = weigh(forest, branches[b]);
    if (term.fraction == 0)
      continue;
    if (sum.fraction == 0 || term.exponent > sum.exponent)
      sum = (WideFloat){scaled(sum, term.exponent) + term.fraction, term.exponent};
    else
      sum.fraction += scaled(term, sum.exponent);
  }
  int shift = 0;
  node->inside.fraction = frexp(sum.fraction, &shift);
  node->inside.exponent = sum.exponent + shift;
  return fabs(sum.fraction - scaled(before, sum.exponent)) > SETTLED * sum.fraction;
}

/* Returns whether there was any flow to hand on. */
static bool hand_on(Forest *forest, const Branch *branches, ForestNode *node, uint64_t *counts) {
  uint64_t flow = node->flow, handed = 0;
  if (!flow)
    return false;
  node->flow = 0;
  double offset = 0x1p-32 * (double)(hash_mix(++forest->roundings * HASH_STEP) >> 32);
  double total = 0, sum = 0;
  const Branch *first = branches + node->first_branch, *end = first + node->branch_count;
  for (const Branch *branch = first; branch < end; branch++)
    total += scaled(weigh(forest, *branch), node->inside.exponent);
  for (const Branch *branch = first; handed < flow && branch < end; branch++) {
    sum += scaled(weigh(forest, *branch), node->inside.exponent);
    uint64_t share = MIN((uint64_t)(sum / total * (double)flow + offset), flow) - handed;
    handed += share;
    if (branch->left != NO_NODE)
      node_at(forest, branch->left)->flow += share;
    if (branch->right != NO_NODE)
      node_at(forest, branch->right)->flow += share;
    if (branch->rule < forest->dotted->rule_count)
      counts[branch->rule] += share;
  }
  return true;
}

/* Nodes over the same letters may need each other, so they are swept until nothing moves. */
static bool pass_inside(const Forest *forest, const Branch *branches, ForestNode **nodes,
                        size_t count) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    bool moved = true;
    for (size_t sweep = 0; moved; sweep++) {
      if (sweep == SWEEP_LIMIT)
        return false;
      moved = false;
      for (end = first; end < count && nodes[end]->order == nodes[first]->order; end++)
        moved |= sum_inside(forest, branches, nodes[end]);
    }
  }
  return node_at(forest, forest->root)->inside.fraction > 0;
}

static bool pass_outside(Forest *forest, const Branch *branches, ForestNode **nodes, size_t count,
                         uint64_t *counts) {
  node_at(forest, forest->root)->flow = WEIGHED_UNIT;
  for (size_t end = count, first = 0; end > 0; end = first) {
    bool moved = true;
    for (size_t sweep = 0; moved; sweep++) {
      if (sweep == SWEEP_LIMIT)
        return false;
      moved = false;
      for (first = end; first > 0 && nodes[first - 1]->order == nodes[end - 1]->order; first--)
        moved |= hand_on(forest, branches, nodes[first - 1], counts);
    }
  }
  return true;
}

bool forest_expect(Forest *forest, const double *probabilities, uint64_t *counts) {
  g_autoptr(Arena) scratch = arena_new();
  forest->probabilities = probabilities;
  add_empty_words(forest);
  const Branch *branches = group_branches(scratch, forest);
  g_autoptr(GPtrArray) used = list_used_nodes(forest, branches);
  memset(counts, 0, forest->dotted->rule_count * sizeof *counts);
  return pass_inside(forest, branches, (ForestNode **)used->pdata, used->len) &&
         pass_outside(forest, branches, (ForestNode **)used->pdata, used->len, counts);
}
