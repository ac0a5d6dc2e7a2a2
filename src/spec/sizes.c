#include "spec/sizes.h"

#include <math.h>
#include <string.h>

constexpr int SIZE_COUNT_LIMIT = 10000;

static bool lower_size(const Context *context, const Node *node, int64_t *size) {
  if (node->kind == NODE_NUMBER && node->text[0] == '0' && strspn(node->text, "0123456789") == 3) {
    diagnose_error(context->diagnostics, node->span,
                   "a comma separates sizes, not thousands; write 1000 or 10^3");
    return false;
  }
  return context_integer(context, node, "a size", 1, SIZE_LARGEST, size);
}

static bool add_size(GArray *sizes, const Context *context, const Node *node, int64_t size) {
  g_array_append_val(sizes, size);
  if (sizes->len > SIZE_COUNT_LIMIT)
    diagnose_error(context->diagnostics, node->span,
                   "a list may hold %d sizes at most; give a step, as in 'by 100' or 'times 2'",
                   SIZE_COUNT_LIMIT);
  return sizes->len <= SIZE_COUNT_LIMIT;
}

static bool add_geometric(GArray *sizes, const Context *context, const Node *range, int64_t first,
                          int64_t last) {
  const Expr *step = context_lower(context, range->children.items[2], KIND_NUMBER);
  double ratio = step ? expr_value(step, 0) : 0;
  bool sound = ratio > 1;
  if (step && !sound)
    diagnose_error(context->diagnostics, range->children.items[2]->span,
                   "the ratio of sizes must be more than 1");
  for (int k = 0; sound; k++) {
    double size = round((double)first * pow(ratio, k));
    if (size > (double)last)
      break;
    sound = add_size(sizes, context, range, (int64_t)size);
  }
  return sound;
}

static bool lower_ends(const Context *context, const Node *range, int64_t *first, int64_t *last) {
  const Node *const *ends = range->children.items;
  if (!lower_size(context, ends[0], first) || !lower_size(context, ends[1], last))
    return false;
  if (*first > *last)
    diagnose_error(context->diagnostics, range->span, "a range starts with its smaller end");
  return *first <= *last;
}

static bool add_range(GArray *sizes, const Context *context, const Node *range) {
  int64_t first = 0, last = 0, step = 1;
  if (!lower_ends(context, range, &first, &last))
    return false;
  if (g_strcmp0(range->text, "times") == 0)
    return add_geometric(sizes, context, range, first, last);
  if (range->text && !g_str_equal(range->text, "by")) {
    diagnose_error(context->diagnostics, range->span,
                   "a step is written as 'by 10' or 'times 2', not with '%s'", range->text);
    return false;
  }
  bool sound = !range->text ||
               context_integer(context, range->children.items[2], "a step", 1, SIZE_LARGEST, &step);
  for (int64_t size = first; sound && size <= last; size += step)
    sound = add_size(sizes, context, range, size);
  return sound;
}

static gint compare_sizes(gconstpointer left, gconstpointer right) {
  int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
  return (a > b) - (a < b);
}

Exprs sizes_lower(const Context *context, Nodes nodes) {
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
  bool sound = true;
  for (size_t k = 0; k < nodes.count && sizes->len <= SIZE_COUNT_LIMIT; k++) {
    const Node *node = nodes.items[k];
    int64_t size = 0;
    sound &= node->kind == NODE_RANGE
                 ? add_range(sizes, context, node)
                 : lower_size(context, node, &size) && add_size(sizes, context, node, size);
  }
  sound = sound && (!nodes.count || context_count(context, nodes_span(nodes), sizes->len));
  g_array_sort(sizes, compare_sizes);
  Exprs result = {.span = nodes_span(nodes)};
  const int64_t *sorted = (const int64_t *)sizes->data;
  for (size_t k = 0; sound && k < sizes->len; k++)
    if (k == 0 || sorted[k] != sorted[k - 1])
      *ARENA_PUSH(context->arena, result.items, result.count) =
          expr_integer(context->arena, sorted[k]);
  return result;
}

SizeSelection sizes_lower_ranges(const Context *context, Nodes nodes) {
  SizeSelection ranges = {};
  for (size_t k = 0; k < nodes.count; k++) {
    const Node *node = nodes.items[k];
    SizeInterval range = {};
    if (node->kind == NODE_RANGE && !node->text) {
      if (lower_ends(context, node, &range.first, &range.last))
        *ARENA_PUSH(context->arena, ranges.items, ranges.count) = range;
      continue;
    }
    Exprs sizes = sizes_lower(context, (Nodes){nodes.items + k, 1});
    for (size_t j = 0; j < sizes.count && expr_as_integer(sizes.items[j], &range.first); j++)
      *ARENA_PUSH(context->arena, ranges.items, ranges.count) =
          (SizeInterval){range.first, range.first};
  }
  return ranges;
}

bool sizes_include(SizeSelection ranges, int64_t n) {
  for (size_t k = 0; k < ranges.count; k++)
    if (ranges.items[k].first <= n && n <= ranges.items[k].last)
      return true;
  return false;
}
