/* Varied programs to time with and without counters. Each takes a permutation of 1..n. */
#include <stdlib.h>
#include <string.h>

typedef long Program(int *keys, int n);
Program quicksort, merge_sort, binary_search, hash_table, search_tree, matrix_product, interpreter,
    queens, word_count, edit_distance;

static void sort_range(int *a, int low, int high) {
  while (low < high) {
    int pivot = a[high], i = low - 1, j = high;
    for (;;) {
      while (a[++i] < pivot)
        ;
      do
        j--;
      while (j > low && a[j] > pivot);
      if (i >= j)
        break;
      int held = a[i];
      a[i] = a[j];
      a[j] = held;
    }
    a[high] = a[i];
    a[i] = pivot;
    sort_range(a, low, i - 1);
    low = i + 1;
  }
}

long quicksort(int *keys, int n) {
  sort_range(keys, 0, n - 1);
  return keys[n / 2];
}

static void merge_halves(int *a, int *spare, int n) {
  if (n < 2)
    return;
  int half = n / 2, i = 0, j = half, k = 0;
  merge_halves(a, spare, half);
  merge_halves(a + half, spare, n - half);
  while (i < half && j < n)
    spare[k++] = a[j] < a[i] ? a[j++] : a[i++];
  while (i < half)
    spare[k++] = a[i++];
  memcpy(a, spare, (size_t)k * sizeof *a);
}

long merge_sort(int *keys, int n) {
  int *spare = malloc((size_t)n * sizeof *spare);
  merge_halves(keys, spare, n);
  free(spare);
  return keys[n / 2];
}

long binary_search(int *keys, int n) {
  int *table = malloc((size_t)n * sizeof *table);
  for (int k = 0; k < n; k++)
    table[k] = k + k / 3;
  long total = 0;
  for (int k = 0; k < n; k++) {
    int low = 0, high = n;
    while (low < high) {
      int middle = (low + high) / 2;
      if (table[middle] < keys[k])
        low = middle + 1;
      else
        high = middle;
    }
    total += low;
  }
  free(table);
  return total;
}

static int *probe(int *table, unsigned mask, int key) {
  unsigned mixed = (unsigned)key * 2654435761U, slot = (mixed ^ mixed >> 15) * 2246822519U >> 8;
  while (table[slot & mask] && table[slot & mask] != key)
    slot++;
  return &table[slot & mask];
}

long hash_table(int *keys, int n) {
  unsigned size = 1;
  while (size <= (unsigned)n)
    size *= 2;
  int *table = calloc(size, sizeof *table);
  for (int k = 0; k < n; k++)
    *probe(table, size - 1, keys[k]) = keys[k];
  long found = 0;
  for (int k = 0; k < n; k++)
    found += *probe(table, size - 1, 2 * keys[k]) != 0;
  free(table);
  return found;
}

typedef struct Node {
  int key;
  struct Node *left, *right;
} Node;

static long fell(Node *tree, int depth) {
  if (!tree)
    return 0;
  long path = depth + fell(tree->left, depth + 1) + fell(tree->right, depth + 1);
  free(tree);
  return path;
}

long search_tree(int *keys, int n) {
  Node *root = NULL;
  for (int k = 0; k < n; k++) {
    Node **link = &root;
    while (*link)
      link = keys[k] < (*link)->key ? &(*link)->left : &(*link)->right;
    *link = malloc(sizeof **link);
    **link = (Node){keys[k], NULL, NULL};
  }
  return fell(root, 0);
}

long matrix_product(int *keys, int n) {
  float *a = calloc(2 * (size_t)n * (size_t)n, sizeof *a), *square = a + n * n;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] = (float)(keys[i] ^ keys[j]);
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) {
      float factor = a[i * n + k];
      for (int j = 0; j < n; j++)
        square[i * n + j] += factor * a[k * n + j];
    }
  long corner = (long)square[keys[0] * keys[1] - 1];
  free(a);
  return corner;
}

enum { PUSH, COPY, ADD, TIMES, HALVE, LOW_BIT, JUMP_IF_ZERO, JUMP, STOP };

static long execute(const int *code, long start) {
  long stack[8] = {start}, *top = stack, steps = 0;
  for (const int *next = code;; steps++)
    switch (*next++) {
    case PUSH:
      *++top = *next++;
      break;
    case COPY:
      top[1] = top[0];
      top++;
      break;
    case ADD:
      top--;
      top[0] += top[1];
      break;
    case TIMES:
      top--;
      top[0] *= top[1];
      break;
    case HALVE:
      *top >>= 1;
      break;
    case LOW_BIT:
      *top &= 1;
      break;
    case JUMP_IF_ZERO:
      next = *top-- ? next + 1 : code + *next;
      break;
    case JUMP:
      next = code + *next;
      break;
    default:
      return steps;
    }
}

/* Follows each key's Collatz sequence. */
long interpreter(int *keys, int n) {
  static const int code[] = {COPY, HALVE, JUMP_IF_ZERO, 17, COPY, LOW_BIT, JUMP_IF_ZERO, 14, PUSH,
                             3,    TIMES, PUSH,         1,  ADD,  HALVE,   JUMP,         0,  STOP};
  long steps = 0;
  for (int k = 0; k < n; k++)
    steps += execute(code, keys[k]);
  return steps;
}

static long place(unsigned all, unsigned columns, unsigned rising, unsigned falling) {
  if (columns == all)
    return 1;
  long ways = 0;
  for (unsigned open = all & ~(columns | rising | falling); open; open &= open - 1) {
    unsigned bit = open & -open;
    ways += place(all, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
  }
  return ways;
}

long queens(int *keys, int n) {
  unsigned first = 1U << (keys[0] - 1);
  return place((1U << n) - 1, first, first << 1, first >> 1);
}

/* Spells the keys as words, and looks each up among the few before it. */
long word_count(int *keys, int n) {
  char (*words)[16] = malloc((size_t)n * sizeof *words);
  long letters = 0;
  for (int k = 0; k < n; k++) {
    char *end = words[k];
    for (int rest = keys[k] % 500; rest; rest /= 3)
      *end++ = (char)('a' + rest % 3);
    *end = '\0';
    int other = k < 8 ? 0 : k - 8;
    while (strcmp(words[other], words[k]) != 0)
      other++;
    if (other == k)
      letters += (long)strlen(words[k]);
  }
  free(words);
  return letters;
}

long edit_distance(int *keys, int n) {
  int *row = malloc(((size_t)n + 1) * sizeof *row);
  for (int j = 0; j <= n; j++)
    row[j] = j;
  for (int i = 1; i <= n; i++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= n; j++) {
      int best = diagonal + ((keys[i - 1] & 3) != (keys[n - j] & 3));
      diagonal = row[j];
      if (row[j] + 1 < best)
        best = row[j] + 1;
      if (row[j - 1] + 1 < best)
        best = row[j - 1] + 1;
      row[j] = best;
    }
  }
  long distance = row[n];
  free(row);
  return distance;
}
