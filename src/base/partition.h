/* Disjoint sets of nodes, for growing a spanning forest. */
#ifndef MLA_BASE_PARTITION_H
#define MLA_BASE_PARTITION_H

#include <glib.h>

/* Each node's parent, with every node in a set of its own. The caller frees it with g_free. */
static inline size_t *partition_new(size_t count) {
  size_t *parents = g_new(size_t, count);
  for (size_t node = 0; node < count; node++)
    parents[node] = node;
  return parents;
}

static inline size_t partition_root(size_t *parents, size_t node) {
  while (parents[node] != node)
    node = parents[node] = parents[parents[node]];
  return node;
}

/* False if the two were in one set already. */
static inline bool partition_join(size_t *parents, size_t first, size_t second) {
  size_t from = partition_root(parents, first), to = partition_root(parents, second);
  parents[from] = to;
  return from != to;
}

#endif
