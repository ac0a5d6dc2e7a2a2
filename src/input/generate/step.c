#include "input/generate/step.h"

#include <inttypes.h>

constexpr int MEMORY_LIMIT_GB = 6;

void *recipe_allocate(StepProgram *recipe, const Expr *expr, size_t count, size_t size) {
  recipe->bytes += count * size;
  if (recipe->bytes <= (size_t)MEMORY_LIMIT_GB << 30)
    return arena_allocate(recipe->arena, count, size);
  fault_set(recipe->fault, STATUS_MISTAKE, expr->span,
            "at n = %" PRId64 " this input needs more than the limit of %d GB", recipe->n,
            MEMORY_LIMIT_GB);
  recipe->fault->too_large = true;
  return nullptr;
}

static size_t value_size(ValueType type) {
  return type == VALUE_FRACTION ? sizeof(WordFraction) : sizeof(int64_t);
}

Step *recipe_add(StepProgram *recipe, Step draft) {
  Step *step = ARENA_NEW(recipe->arena, Step);
  *step = draft;
  step->stride = step->length != 1;
  step->varies |= (step->a && step->a->varies) || (step->b && step->b->varies);
  if (!step->values)
    step->values = recipe_allocate(recipe, step->expr, step->length, value_size(step->type));
  if (!step->values)
    return nullptr;
  if (step->varies)
    *ARENA_PUSH(recipe->arena, recipe->steps, recipe->step_count) = step;
  return step->varies || !step->action || step->action(step, recipe) ? step : nullptr;
}

Step *recipe_add_in_place(StepProgram *recipe, Step draft) {
  const Step *operands[] = {draft.a, draft.b};
  bool varies = draft.varies || draft.a->varies || (draft.b && draft.b->varies);
  for (size_t k = 0; k < G_N_ELEMENTS(operands); k++) {
    const Step *operand = operands[k];
    if (operand && !operand->shared && operand->varies == varies && operand->stride &&
        operand->length == draft.length && value_size(operand->type) == value_size(draft.type))
      draft.values = operand->values;
  }
  return recipe_add(recipe, draft);
}

bool step_fail(const Step *step, StepProgram *recipe, size_t key, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *position = step->stride ? g_strdup_printf("i = %zu, ", key + 1) : g_strdup("");
  return fault_set(recipe->fault, STATUS_MISTAKE, step->expr->span, "%s (at %sn = %" PRId64 ")",
                   message, position, recipe->n);
}

bool step_overflow(const Step *step, StepProgram *recipe, size_t key) {
  step_fail(step, recipe, key, "this whole number does not fit in 64 bits");
  recipe->fault->too_large = key > 0 || expr_find(step->expr, OP_N);
  return false;
}
