#include "selfsort.h"

#include "selfsort_trees.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  POOLED_INPUTS = 64,
  SAMPLES_PER_KEY = 100,
  SHORT_RUN = 32, /* of keys, which insertion sorts */
  MOST_KEYS = 1 << 28,
  /* The fast method spreads the keys by a distribution function that is linear within each cell. */
  CELLS = 2048,
  CELL_BITS = 19,
  FAST_POOL = 1 << 16,
  FAST_BUCKETS_PER_KEY = 2,
};

/* Where a key lies along the cells: by its value or, for skewed keys, roughly by its logarithm. */
typedef struct {
  bool by_bits;
  double origin, scale;
} Axis;

struct Selfsort {
  size_t n;
  uint32_t bucket_count;
  uint32_t *buckets, *starts; /* of the keys at hand; of each bucket, and one more */
  double *spare;

  double *splitters; /* bucket j holds the keys above splitter j - 1, up to splitter j */
  SelfsortNode *nodes;
  size_t tree_room;

  Axis axis;
  uint32_t *cell_buckets; /* the first of each cell, and one more; NULL if there are trees */
};

typedef struct {
  Selfsort *sorter;
  SelfsortOptions options;
  SelfsortSource *source;
  void *context;
  unsigned depth;
} Training;

const char *selfsort_message(SelfsortStatus status) {
  switch (status) {
  case SELFSORT_DONE:
    break;
  case SELFSORT_BAD_METHOD:
    return "the sorter has no such method";
  case SELFSORT_BAD_EPSILON:
    return "epsilon must be above 0 and at most 1";
  case SELFSORT_BAD_LENGTH:
    return "a sorter takes exactly as many keys as it was trained for, and at least one";
  case SELFSORT_NAN:
    return "a key is NaN, which has no place in an order";
  case SELFSORT_TOO_FEW_SAMPLES:
    return "the samples ran out: trees need 64 inputs and then those of the option 'samples'";
  case SELFSORT_TOO_LARGE:
    return "the sorter's tables for this n would not fit its memory limit; of the methods with "
           "trees, "
           "the sparse one needs least";
  }
  return "done";
}

/* Every comparison of keys by which the methods with trees sort. */
static inline bool precedes(double a, double b) { return a < b; }

static void insertion_sort(double *keys, size_t count) {
  for (size_t k = 1; k < count; k++) {
    double key = keys[k];
    size_t at = k;
    for (; at > 0 && precedes(key, keys[at - 1]); at--)
      keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

/* `spare` has room for half the keys. */
static void merge_sort(double *keys, size_t count, double *spare) {
  if (count <= SHORT_RUN) {
    insertion_sort(keys, count);
    return;
  }
  size_t half = count / 2, left = 0, right = half;
  merge_sort(keys, half, spare);
  merge_sort(keys + half, count - half, spare);
  memcpy(spare, keys, half * sizeof *keys);
  while (left < half && right < count) {
    bool takes_right = precedes(keys[right], spare[left]);
    keys[left + right - half] = takes_right ? keys[right] : spare[left];
    right += takes_right;
    left += !takes_right;
  }
  memcpy(keys + left + right - half, spare + left, (half - left) * sizeof *keys);
}

static bool has_nan(const double *keys, size_t count) {
  unsigned found = 0;
  for (size_t k = 0; k < count; k++)
    found |= isnan(keys[k]) != 0;
  return found;
}

static SelfsortStatus draw(const Training *training, double *keys) {
  size_t n = training->sorter->n;
  return !training->source(keys, n, training->context) ? SELFSORT_TOO_FEW_SAMPLES
         : has_nan(keys, n)                            ? SELFSORT_NAN
                                                       : SELFSORT_DONE;
}

/* Sorts up to `most` inputs into `pool`, which has room for half as many again. */
static SelfsortStatus draw_pool(const Training *training, double *pool, size_t least, size_t most,
                                size_t *count) {
  size_t n = training->sorter->n, inputs = 0;
  SelfsortStatus status = SELFSORT_DONE;
  while (inputs < most && (status = draw(training, pool + inputs * n)) == SELFSORT_DONE)
    inputs++;
  if (status == SELFSORT_NAN || inputs < least)
    return status;
  *count = inputs * n;
  merge_sort(pool, *count, pool + *count);
  return SELFSORT_DONE;
}

/* Never falls as the key rises. */
static inline double along(Axis axis, double key) {
  int64_t bits = 0;
  memcpy(&bits, &key, sizeof bits);
  return axis.by_bits ? (double)(bits < 0 ? INT64_MIN - bits : bits) : key;
}

static inline uint32_t place_on(Axis axis, double key) {
  const double last = (double)(((uint32_t)CELLS << CELL_BITS) - 1);
  double place = (along(axis, key) - axis.origin) * axis.scale;
  place = place > 0 ? place : 0;
  return (uint32_t)(int32_t)(place < last ? place : last);
}

/* Returns how crowded the cells are. The outermost keys are left to the cells at the ends. */
static double fit_axis(Axis *axis, const double *pool, size_t count, uint32_t *tallies) {
  size_t trimmed = count / 4096;
  axis->origin = along(*axis, pool[trimmed]);
  axis->scale = (double)((uint32_t)CELLS << CELL_BITS) /
                (along(*axis, pool[count - 1 - trimmed]) - axis->origin);
  if (!isfinite(axis->origin + axis->scale) || axis->scale <= 0)
    *axis = (Axis){axis->by_bits, 0, 1};
  memset(tallies, 0, CELLS * sizeof *tallies);
  double crowding = 0;
  for (size_t k = 0; k < count; k++)
    crowding += tallies[place_on(*axis, pool[k]) >> CELL_BITS]++;
  return crowding;
}

static void fit_cells(Selfsort *sorter, const double *pool, size_t count) {
  uint32_t *cells = sorter->cell_buckets;
  double by_bits = fit_axis(&(Axis){.by_bits = true}, pool, count, cells);
  if (fit_axis(&sorter->axis, pool, count, cells) > 2 * by_bits) {
    sorter->axis.by_bits = true;
    fit_axis(&sorter->axis, pool, count, cells);
  }
  for (uint64_t cell = 0, below = 0; cell <= CELLS; cell++) {
    uint32_t tally = cells[cell];
    cells[cell] = (uint32_t)(below * (sorter->bucket_count - 1) / count);
    below += tally;
  }
}

static SelfsortStatus train_buckets(const Training *training) {
  Selfsort *sorter = training->sorter;
  size_t n = sorter->n, count = 0, inputs = POOLED_INPUTS;
  if (sorter->cell_buckets && FAST_POOL / n < inputs)
    inputs = FAST_POOL / n + 1;
  double *pool = malloc((inputs * n + inputs * n / 2) * sizeof *pool);
  SelfsortStatus status =
      pool ? draw_pool(training, pool, sorter->cell_buckets ? 1 : inputs, inputs, &count)
           : SELFSORT_TOO_LARGE;
  if (count && sorter->cell_buckets)
    fit_cells(sorter, pool, count);
  for (size_t k = 1; count && sorter->splitters && k < n; k++)
    sorter->splitters[k - 1] = pool[POOLED_INPUTS * k - 1];
  free(pool);
  return status;
}

/* One level at a time for all keys, so that no search waits for another. */
static void locate_by_halving(const Selfsort *sorter, const double *keys) {
  uint32_t *buckets = sorter->buckets;
  memset(buckets, 0, sorter->n * sizeof *buckets);
  for (uint32_t width = sorter->bucket_count; width > 1; width -= width / 2)
    for (size_t k = 0; k < sorter->n; k++)
      buckets[k] += width / 2 * (sorter->splitters[buckets[k] + width / 2 - 1] < keys[k]);
}

static int compare_buckets(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) -
         (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Each position has a row: its samples' buckets if sparse, else a tally for each bucket. */
static size_t row_length(const Training *training, size_t n) {
  return training->options.method == SELFSORT_SPARSE ? training->options.samples : n + 1;
}

static void build_tree(const Training *training, size_t position, uint32_t *row,
                       SelfsortTables tables) {
  const Selfsort *sorter = training->sorter;
  bool is_sparse = training->options.method == SELFSORT_SPARSE;
  SelfsortWeights weights = {sorter->bucket_count, is_sparse ? NULL : row, row,
                             training->options.samples};
  if (is_sparse)
    qsort(row, weights.sample_count, sizeof *row, compare_buckets);
  for (size_t k = 0; !is_sparse && k < sorter->bucket_count; k++)
    row[k + 1] += row[k];
  SelfsortNode *nodes = sorter->nodes + position * sorter->tree_room;
  if (tables.costs)
    selfsort_build_optimal(nodes, &weights, tables);
  else
    selfsort_build_balanced(nodes, &weights, training->depth);
}

static SelfsortStatus train_trees(const Training *training) {
  const Selfsort *sorter = training->sorter;
  size_t n = sorter->n, length = row_length(training, n);
  bool is_optimal = training->options.method == SELFSORT_OPTIMAL;
  uint32_t *rows = calloc(n * length, sizeof *rows);
  SelfsortTables tables = {0};
  if (is_optimal)
    tables = (SelfsortTables){malloc((n + 1) * (n + 1) * sizeof *tables.costs),
                              malloc((n + 1) * (n + 1) * sizeof *tables.splits)};
  SelfsortStatus status =
      rows && (!is_optimal || (tables.costs && tables.splits)) ? SELFSORT_DONE : SELFSORT_TOO_LARGE;
  for (size_t sample = 0;
       !status && sample < training->options.samples && !(status = draw(training, sorter->spare));
       sample++) {
    locate_by_halving(sorter, sorter->spare);
    for (size_t k = 0; k < n; k++)
      if (training->options.method == SELFSORT_SPARSE)
        rows[k * length + sample] = sorter->buckets[k];
      else
        rows[k * length + sorter->buckets[k] + 1]++;
  }
  for (size_t k = 0; !status && k < n; k++)
    build_tree(training, k, rows + k * length, tables);
  free(rows);
  free(tables.costs);
  free(tables.splits);
  return status;
}

static SelfsortStatus settle_options(Training *training, size_t n) {
  SelfsortOptions *options = &training->options;
  bool is_pruned = options->method == SELFSORT_PRUNED || options->method == SELFSORT_SPARSE;
  if ((unsigned)options->method > SELFSORT_SPARSE)
    return SELFSORT_BAD_METHOD;
  if (is_pruned && !(options->epsilon > 0 && options->epsilon <= 1))
    return SELFSORT_BAD_EPSILON;
  if (n == 0 || n > MOST_KEYS)
    return n ? SELFSORT_TOO_LARGE : SELFSORT_BAD_LENGTH;
  double keys = (double)n;
  /* The slack keeps rounding from adding a level where the product is whole. */
  training->depth =
      is_pruned ? (unsigned)fmax(ceil(options->epsilon * log2(keys) - 1e-9), 1) : (unsigned)n;
  if (options->samples == 0)
    options->samples = options->method == SELFSORT_SPARSE
                           ? (size_t)ceil(pow(keys, options->epsilon))
                           : SAMPLES_PER_KEY * n;
  double bytes_per_key = 40;
  if (options->method != SELFSORT_FAST)
    bytes_per_key +=
        12 * ((double)POOLED_INPUTS + (double)selfsort_tree_room((uint32_t)n, training->depth)) +
        4 * (double)row_length(training, n) + (options->method == SELFSORT_OPTIMAL ? 12 * keys : 0);
  bool fits =
      keys * bytes_per_key <= (options->memory_limit ? (double)options->memory_limit : 0x1p30);
  return fits && (options->method == SELFSORT_FAST || options->samples <= UINT32_MAX)
             ? SELFSORT_DONE
             : SELFSORT_TOO_LARGE;
}

static bool allocate(Selfsort *sorter, const Training *training) {
  size_t n = sorter->n;
  /* One key needs no tree. */
  bool is_fast = training->options.method == SELFSORT_FAST || n == 1;
  sorter->bucket_count = (uint32_t)(is_fast ? FAST_BUCKETS_PER_KEY * n : n);
  sorter->buckets = malloc(n * sizeof *sorter->buckets);
  sorter->starts = malloc((sorter->bucket_count + 1) * sizeof *sorter->starts);
  sorter->spare = malloc(n * sizeof *sorter->spare);
  if (is_fast) {
    sorter->cell_buckets = calloc(CELLS + 1, sizeof *sorter->cell_buckets);
  } else {
    sorter->tree_room = selfsort_tree_room(sorter->bucket_count, training->depth);
    sorter->splitters = malloc(n * sizeof *sorter->splitters);
    sorter->nodes = malloc(n * sorter->tree_room * sizeof *sorter->nodes);
  }
  return sorter->buckets && sorter->starts && sorter->spare &&
         (sorter->cell_buckets || (sorter->splitters && sorter->nodes));
}

SelfsortStatus selfsort_train(Selfsort **sorter, size_t n, SelfsortOptions options,
                              SelfsortSource *source, void *context) {
  Training training = {.options = options, .source = source, .context = context};
  SelfsortStatus status = settle_options(&training, n);
  *sorter = NULL;
  training.sorter = status ? NULL : calloc(1, sizeof *training.sorter);
  if (!training.sorter)
    return status ? status : SELFSORT_TOO_LARGE;
  training.sorter->n = n;
  status = allocate(training.sorter, &training) ? train_buckets(&training) : SELFSORT_TOO_LARGE;
  if (!status && training.sorter->nodes)
    status = train_trees(&training);
  if (status)
    selfsort_free(training.sorter);
  else
    *sorter = training.sorter;
  return status;
}

void selfsort_free(Selfsort *sorter) {
  if (!sorter)
    return;
  free(sorter->buckets);
  free(sorter->starts);
  free(sorter->spare);
  free(sorter->splitters);
  free(sorter->nodes);
  free(sorter->cell_buckets);
  free(sorter);
}

static SelfsortPath path_of(const Selfsort *sorter, size_t position) {
  const SelfsortNode *root = sorter->nodes + position * sorter->tree_room;
  return (SelfsortPath){root, root, 0, sorter->bucket_count};
}

static void locate_by_trees(const Selfsort *sorter, const double *keys) {
  for (size_t k = 0; k < sorter->n; k++) {
    SelfsortPath path = path_of(sorter, k);
    while (path.end - path.first > 1)
      path = selfsort_path_step(
          path, precedes(sorter->splitters[selfsort_path_split(path) - 1], keys[k]));
    sorter->buckets[k] = path.first;
  }
}

static inline void locate_by_cells(const Selfsort *sorter, const double *keys, bool by_bits) {
  Axis axis = {by_bits, sorter->axis.origin, sorter->axis.scale};
  const uint32_t *cells = sorter->cell_buckets;
  uint32_t *buckets = sorter->buckets;
  for (size_t k = 0, n = sorter->n; k < n; k++) {
    uint32_t place = place_on(axis, keys[k]), cell = place >> CELL_BITS;
    uint64_t within = place - (cell << CELL_BITS);
    buckets[k] = cells[cell] + (uint32_t)(within * (cells[cell + 1] - cells[cell]) >> CELL_BITS);
  }
}

/* Moves the keys to `spare`, by bucket and in their order, and leaves each bucket's end in
 * `starts`. Returns whether one is too full for insertion. */
static bool scatter(const Selfsort *sorter, const double *keys) {
  uint32_t *starts = sorter->starts, fullest = 0;
  const uint32_t *buckets = sorter->buckets;
  size_t n = sorter->n, bucket_count = sorter->bucket_count;
  memset(starts, 0, bucket_count * sizeof *starts);
  for (size_t k = 0; k < n; k++)
    starts[buckets[k]]++;
  for (uint32_t bucket = 0, start = 0; bucket < bucket_count; bucket++) {
    uint32_t count = starts[bucket];
    starts[bucket] = start;
    start += count;
    fullest |= count;
  }
  for (size_t k = 0; k < n; k++)
    sorter->spare[starts[buckets[k]]++] = keys[k];
  return fullest >= SHORT_RUN;
}

static void sort_buckets(const Selfsort *sorter, size_t least, double *spare) {
  for (uint32_t bucket = 0, start = 0; bucket < sorter->bucket_count;
       start = sorter->starts[bucket++])
    if (sorter->starts[bucket] - start >= least)
      merge_sort(sorter->spare + start, sorter->starts[bucket] - start, spare);
}

/* Two passes of bubble sort at once. They have no branch to mispredict, and leave insertion sort
 * little to do. */
static void bubble_twice(double *to, const double *from, size_t n) {
  double largest = -INFINITY, second = -INFINITY;
  for (size_t k = 0; k < n + 2; k++) {
    double key = k < n ? from[k] : (double)INFINITY;
    double passed = key < largest ? key : largest;
    largest = largest > key ? largest : key;
    double settled = passed < second ? passed : second;
    second = second > passed ? second : passed;
    if (k >= 2)
      to[k - 2] = settled;
  }
}

SelfsortStatus selfsort_sort(Selfsort *sorter, double *keys, size_t n) {
  if (n != sorter->n)
    return SELFSORT_BAD_LENGTH;
  if (has_nan(keys, n))
    return SELFSORT_NAN;
  if (sorter->nodes) {
    locate_by_trees(sorter, keys);
    scatter(sorter, keys);
    sort_buckets(sorter, 2, keys);
    memcpy(keys, sorter->spare, n * sizeof *keys);
    return SELFSORT_DONE;
  }
  if (sorter->axis.by_bits)
    locate_by_cells(sorter, keys, true);
  else
    locate_by_cells(sorter, keys, false);
  if (scatter(sorter, keys))
    sort_buckets(sorter, SHORT_RUN, keys);
  bubble_twice(keys, sorter->spare, n);
  insertion_sort(keys, n);
  return SELFSORT_DONE;
}

static void print_path(FILE *out, const Selfsort *sorter, SelfsortPath path, unsigned levels,
                       int indent) {
  if (path.end - path.first == 1) {
    fprintf(out, "bucket %u\n", (unsigned)path.first);
  } else if (levels == 0 || !path.node) {
    fprintf(out, "buckets %u to %u\n", (unsigned)path.first, (unsigned)path.end - 1);
  } else {
    fprintf(out, "key <= %.4g?\n", sorter->splitters[path.node->split - 1]);
    for (int right = 0; right <= 1; right++) {
      fprintf(out, "%*s%s", indent + 2, "", right ? "no:  " : "yes: ");
      print_path(out, sorter, selfsort_path_step(path, right), levels - 1, indent + 4);
    }
  }
}

void selfsort_print_tree(FILE *out, const Selfsort *sorter, size_t position, unsigned levels) {
  if (sorter->nodes && position < sorter->n)
    print_path(out, sorter, path_of(sorter, position), levels, 0);
}
