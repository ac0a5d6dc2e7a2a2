/* The steps that reorder a sequence or rank its keys. Keys move as their bits, whatever their type.
 */
#include "input/generate/step.h"
#include "input/sort.h"

#include <string.h>

static int64_t bits_at(const Step *step, size_t key) {
  int64_t bits = 0;
  memcpy(&bits, &step->integers[key], sizeof bits);
  return bits;
}

/* An integer that compares as the key does. A double's bits are a sign and a magnitude. */
static int64_t order_of(ValueType type, int64_t bits) {
  return type == VALUE_REAL && bits < 0 ? -(bits & INT64_MAX) : bits;
}

static bool reverse(Step *step, StepProgram *recipe [[maybe_unused]]) {
  for (size_t k = 0, length = step->length; k < length; k++)
    step->integers[k] = bits_at(step->a, length - 1 - k);
  return true;
}

static bool sort_or_rank(Step *step, StepProgram *recipe [[maybe_unused]]) {
  Step from = *step->a;
  SortItem *items = step->scratch;
  int64_t *out = step->integers, rank = 0;
  bool ranks = step->expr->op == OP_RANKS;
  for (size_t k = 0; k < from.length; k++) {
    int64_t bits = bits_at(&from, k);
    items[k] = (SortItem){order_of(from.type, bits), ranks ? (int64_t)k : bits};
  }
  sort_items(items, items + from.length, from.length);
  for (size_t k = 0; !ranks && k < from.length; k++)
    out[k] = items[k].value;
  for (size_t k = 0; ranks && k < from.length; k++) {
    rank += k == 0 || items[k].key != items[k - 1].key;
    out[items[k].value] = rank;
  }
  return true;
}

const Step *step_ordered(StepProgram *recipe, const Expr *expr, const Step *sequence) {
  bool ranks = expr->op == OP_RANKS;
  Step draft = {.expr = expr,
                .action = reverse,
                .a = sequence,
                .type = ranks ? VALUE_INTEGER : sequence->type,
                .length = sequence->length,
                .labels = ranks ? nullptr : sequence->labels};
  if (expr->op == OP_REVERSED)
    return recipe_add(recipe, draft);
  draft.action = sort_or_rank;
  draft.scratch = recipe_allocate(recipe, expr, 2 * draft.length, sizeof(SortItem));
  return draft.scratch ? recipe_add_in_place(recipe, draft) : nullptr;
}
