#include "spec/entropy.h"

#include "spec/parts.h"
#include "spec/shape.h"
#include "spec/sizes.h"

#include <math.h>

constexpr int ESTIMATE_LIMIT = 100000;
constexpr int64_t default_size = 100;

static const StatementShape shapes[] = {
    {"sizes", COUNT_NONE, COUNT_MANY, false, "= 200, 400"},
    {"samples", COUNT_NONE, COUNT_ONE, false, "= 100*n"},
    {"buckets", COUNT_NONE, COUNT_ONE, false, "= n"},
    {"pooled", COUNT_NONE, COUNT_ONE, false, "= 64"},
    {"accuracy", COUNT_NONE, COUNT_ONE, false, "= 1"},
    {},
};

/* A function of n, at this size. */
static double value_of(const Context *context, Statements settings, const char *head,
                       const char *otherwise, double least, int64_t n) {
  const Statement *setting = settings_find(settings, head);
  const Expr *expr = setting ? context_lower(context, setting->values.items[0], KIND_FUNCTION)
                             : expr_parse(context->arena, otherwise);
  double value = expr ? expr_value(expr, (double)n) : least;
  if (setting && !(value >= least))
    diagnose_error(context->diagnostics, setting->values.items[0]->span, "'%s' must be at least %g",
                   head, least);
  return fmin(fmax(value, least), 1e18);
}

static void add_input(Plan *plan, const Context *context, const Node *node, Statements settings,
                      Exprs sizes) {
  Arena *arena = context->arena;
  Parts parts = parts_lower(context, node);
  const Input *input =
      parts.count ? input_open(arena, parts.items, parts.count, context->diagnostics) : nullptr;
  const Declaration *keys =
      input ? scope_find(parts_declare(arena, nullptr, parts), "keys") : nullptr;
  if (!keys || keys->value->kind != KIND_SEQUENCE) {
    if (input)
      diagnose_error(context->diagnostics, node->span, "this input has no sequence named 'keys'");
    return;
  }
  size_t own_count = 0;
  const int64_t *own_sizes = input_sizes(input, &own_count);
  for (size_t k = 0; k < (sizes.count ? sizes.count : MAX(own_count, 1)); k++) {
    int64_t n = own_sizes && !sizes.count ? own_sizes[k] : default_size;
    if (sizes.count)
      expr_as_integer(sizes.items[k], &n);
    if (plan->entropy_count == ESTIMATE_LIMIT) {
      diagnose_error(context->diagnostics, node->span,
                     "a spec may estimate %d entropies at most; give fewer sizes", ESTIMATE_LIMIT);
      return;
    }
    EntropyTask task = {
        .input = input,
        .name = node_label(arena, node),
        .keys = keys->value,
        .independent = entropy_keys_are_independent(parts.items[keys->value->part].value),
        .n = n,
        .pooled = (uint64_t)ceil(value_of(context, settings, "pooled", "64", 1, n)),
        .buckets = (uint64_t)ceil(value_of(context, settings, "buckets", "n", 2, n)),
        .samples = (uint64_t)ceil(value_of(context, settings, "samples", "100*n", 2, n)),
        .accuracy = value_of(context, settings, "accuracy", "1", ENTROPY_BEST_ACCURACY, n),
        .span = node->span};
    if (!entropy_check(&task, context->diagnostics))
      return;
    *ARENA_PUSH(arena, plan->entropies, plan->entropy_count) = task;
  }
}

void entropy_add(Plan *plan, const Context *context, const Statement *statement) {
  Statements settings = settings_check(context, statement->block, shapes, "setting of an entropy");
  const Statement *given = settings_find(settings, "sizes");
  Exprs sizes = sizes_lower(context, given ? given->values : (Nodes){});
  for (size_t k = 0; k < statement->targets.count; k++)
    add_input(plan, context, statement->targets.items[k], settings, sizes);
}
