/* Inside the self-improving sorter: search trees whose leaves are buckets. */
#ifndef SELFSORT_TREES_H
#define SELFSORT_TREES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Buckets below `split` are under children[0]. Node 0 is the root, so a child of 0 is none: what is
 * left of the range is then searched by halving. */
typedef struct {
  uint32_t split, children[2];
} SelfsortNode;

/* How often one position's key fell in each bucket. A bucket weighs that many times the number of
 * buckets, plus one, which keeps those that were never seen in balance. */
typedef struct {
  uint32_t bucket_count;
  const uint32_t
      *below; /* by bucket, and one more: the samples in earlier ones. Or else NULL and */
  const uint32_t *samples; /* their buckets, ascending */
  size_t sample_count;
} SelfsortWeights;

/* The nodes that a tree of at most that depth can have. */
size_t selfsort_tree_room(uint32_t bucket_count, unsigned depth);

/* There are two buckets or more. */
void selfsort_build_balanced(SelfsortNode *nodes, const SelfsortWeights *weights, unsigned depth);

/* Knuth's tables, each of (bucket_count + 1)^2 entries. */
typedef struct {
  uint64_t *costs;
  uint32_t *splits;
} SelfsortTables;

void selfsort_build_optimal(SelfsortNode *nodes, const SelfsortWeights *weights,
                            SelfsortTables tables);

/* A way down a tree. It has arrived once its range is one bucket. */
typedef struct {
  const SelfsortNode *nodes, *node;
  uint32_t first, end;
} SelfsortPath;

static inline uint32_t selfsort_path_split(SelfsortPath path) {
  return path.node ? path.node->split : path.first + (path.end - path.first + 1) / 2;
}

static inline SelfsortPath selfsort_path_step(SelfsortPath path, bool goes_right) {
  uint32_t split = selfsort_path_split(path),
           child = path.node ? path.node->children[goes_right] : 0;
  return (SelfsortPath){path.nodes, child ? path.nodes + child : NULL,
                        goes_right ? split : path.first, goes_right ? path.end : split};
}

#endif
