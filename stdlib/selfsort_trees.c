#include "selfsort_trees.h"

typedef struct {
  SelfsortNode *nodes;
  uint32_t count;
  const SelfsortWeights *weights;
  const uint32_t *splits; /* the optimal ones, or NULL */
} Builder;

/* One candidate for a split: the unit of training cost. */
static void consider(void) {}

/* The weight of the buckets before this one. */
static uint64_t weight_below(const SelfsortWeights *weights, uint32_t bucket) {
  size_t low = weights->below ? weights->below[bucket] : 0;
  for (size_t high = weights->below ? low : weights->sample_count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (weights->samples[middle] < bucket)
      low = middle + 1;
    else
      high = middle;
  }
  return (uint64_t)low * weights->bucket_count + bucket;
}

static bool passes_half(const SelfsortWeights *weights, uint32_t bucket, uint64_t both_ends) {
  consider();
  return 2 * weight_below(weights, bucket + 1) >= both_ends;
}

/* Fredman's search, in doubling steps from the nearer end, costs the logarithm of the smaller side.
 * That makes a whole tree take linear time. */
static uint32_t halving_split(const SelfsortWeights *weights, uint32_t first, uint32_t end) {
  uint64_t both_ends = weight_below(weights, first) + weight_below(weights, end);
  uint32_t low = first, high = end - 1, middle = low + (high - low) / 2;
  bool from_left = passes_half(weights, middle, both_ends);
  *(from_left ? &high : &low) = middle + !from_left;
  for (uint32_t step = 1; step <= high - low; step *= 2) {
    uint32_t probe = from_left ? low + step - 1 : high - step;
    bool passes = passes_half(weights, probe, both_ends);
    *(passes ? &high : &low) = probe + !passes;
    if (passes == from_left)
      break;
  }
  while (low < high) {
    middle = low + (high - low) / 2;
    bool passes = passes_half(weights, middle, both_ends);
    *(passes ? &high : &low) = middle + !passes;
  }
  bool before_is_nearer =
      both_ends - 2 * weight_below(weights, low) <= 2 * weight_below(weights, low + 1) - both_ends;
  return low > first && (before_is_nearer || low + 1 == end) ? low : low + 1;
}

static size_t entry(const SelfsortWeights *weights, uint32_t row, uint32_t column) {
  return (size_t)row * (weights->bucket_count + 1) + column;
}

/* Every bucket has weight, so the depth is logarithmic. */
static uint32_t build(Builder *builder, uint32_t first, uint32_t end, unsigned depth) {
  if (end - first < 2 || depth == 0)
    return 0;
  uint32_t index = builder->count++;
  uint32_t split = builder->splits ? builder->splits[entry(builder->weights, end - first, first)]
                                   : halving_split(builder->weights, first, end);
  uint32_t left = build(builder, first, split, depth - 1);
  builder->nodes[index] = (SelfsortNode){split, {left, build(builder, split, end, depth - 1)}};
  return index;
}

size_t selfsort_tree_room(uint32_t bucket_count, unsigned depth) {
  return depth < 32 && UINT32_C(1) << depth < bucket_count ? ((size_t)1 << depth) - 1
                                                           : bucket_count - 1;
}

void selfsort_build_balanced(SelfsortNode *nodes, const SelfsortWeights *weights, unsigned depth) {
  build(&(Builder){nodes, 0, weights, NULL}, 0, weights->bucket_count, depth);
}

/* Rows are by a range's length, and columns by its first bucket. The best split of a range lies
 * between those of the two that are one bucket shorter. */
void selfsort_build_optimal(SelfsortNode *nodes, const SelfsortWeights *weights,
                            SelfsortTables tables) {
  uint32_t count = weights->bucket_count;
  for (uint32_t first = 0; first < count; first++)
    tables.costs[entry(weights, 1, first)] = 0;
  for (uint32_t length = 2; length <= count; length++)
    for (uint32_t first = 0, end = length; end <= count; first++, end++) {
      uint32_t best = length > 2 ? tables.splits[entry(weights, length - 1, first)] : first + 1;
      uint32_t last = length > 2 ? tables.splits[entry(weights, length - 1, first + 1)] : first + 1;
      uint64_t least = UINT64_MAX;
      for (uint32_t split = best; split <= last; split++) {
        consider();
        uint64_t cost = tables.costs[entry(weights, split - first, first)] +
                        tables.costs[entry(weights, end - split, split)];
        best = cost < least ? split : best;
        least = cost < least ? cost : least;
      }
      tables.splits[entry(weights, length, first)] = best;
      tables.costs[entry(weights, length, first)] =
          least + weight_below(weights, end) - weight_below(weights, first);
    }
  build(&(Builder){nodes, 0, weights, tables.splits}, 0, count, count);
}
