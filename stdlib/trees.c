/* Writes the binary search tree that inserting the keys in their order builds. */
#include <mla.h>
#include <stdlib.h>

void search_tree(const double *keys, size_t n);

typedef struct Node {
  double key;
  struct Node *child[2];
} Node;

static void write_tree(const Node *node) {
  for (; node; node = node->child[1]) {
    mla_emit("(");
    write_tree(node->child[0]);
    mla_emit(")");
  }
}

void search_tree(const double *keys, size_t n) {
  Node *nodes = calloc(n, sizeof *nodes), *root = NULL;
  for (size_t k = 0; k < n; k++) {
    Node **link = &root;
    while (*link)
      link = &(*link)->child[keys[k] >= (*link)->key];
    nodes[k].key = keys[k];
    *link = &nodes[k];
  }
  write_tree(root);
  free(nodes);
}
