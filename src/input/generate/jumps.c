/* Puts right the keys that rounding may have taken across a jump, as in floor(ln(i)/ln(10)).
 *
 * The column is computed in doubles as any other is. The few keys that lie within rounding of a
 * jump are then computed again from their exact operands, and remembered, as they tend to recur. */
#include "input/generate/step.h"

#include <math.h>
#include <string.h>

/* Far more than the relative error of a few operations in doubles. */
constexpr double ROUNDING = 0x1p-44;
constexpr int REMEMBERED_BITS = 12;

typedef struct {
  const Step *const *leaves;
  size_t leaf_count;
  WordFraction *operands;   /* the leaves' values at the key in hand */
  WordFraction *remembered; /* rows of the leaves' values and then the result */
  bool is_filled[1 << REMEMBERED_BITS];
} JumpMemory;

bool step_is_leaf(const Expr *expr) {
  return op_info(expr->op)->family != FAMILY_ARITHMETIC || step_is_constant(expr);
}

static bool has_any(const Expr *expr, const Op *ops, size_t count) {
  for (size_t k = 0; k < count; k++)
    if (expr_find(expr, ops[k]))
      return true;
  return false;
}

bool step_may_miss_jump(const Expr *expr) {
  static const Op irrational[] = {OP_PI,  OP_POWER, OP_LN,  OP_LG,      OP_SQRT,
                                  OP_EXP, OP_SIN,   OP_COS, OP_HARMONIC};
  static const Op continuous[] = {OP_UNIFORM, OP_NORMAL, OP_CHISQ, OP_EXPONENTIAL};
  return op_jumps(expr->op) && has_any(expr, irrational, G_N_ELEMENTS(irrational)) &&
         !has_any(expr, continuous, G_N_ELEMENTS(continuous));
}

/* The first key from `key` on that is near a jump, or the length if there is none. */
static size_t next_near_jump(const Step *step, size_t key) {
  Op op = step->expr->op;
  const Step a = *step->a, b = step->b ? *step->b : a;
  for (; key < step->length; key++) {
    WordFraction first = step_fraction(&a, key), second = step_fraction(&b, key);
    if (first.bottom && second.bottom)
      continue;
    double x = fraction_value(first), y = fraction_value(second);
    x = op == OP_MODULO ? x / y : op == OP_ROUND ? x + 0.5 : x;
    double jump = op_is_relation(op) ? y : rint(x);
    if (fabs(x - jump) <= ROUNDING * (fabs(x) + 1))
      break;
  }
  return key;
}

/* `expr` with numbers for its leaves, which it takes from `*operands` in order. */
static const Expr *substitute(Arena *arena, const Expr *expr, const WordFraction **operands) {
  if (step_is_constant(expr))
    return expr;
  if (!step_is_leaf(expr)) {
    const Expr *first = substitute(arena, expr->args[0], operands);
    return expr_written(arena, expr->op, first,
                        expr->count > 1 ? substitute(arena, expr->args[1], operands) : nullptr);
  }
  WordFraction operand = *(*operands)++;
  mpq_ptr value = arena_rationals(arena, 1);
  if (operand.bottom)
    mpq_set_si(value, operand.top, (unsigned long)operand.bottom);
  else
    mpq_set_d(value, operand.real);
  mpq_canonicalize(value);
  return expr_number(arena, NO_SPAN, value);
}

static double true_value(const Step *step, const StepProgram *recipe, size_t key) {
  JumpMemory *memory = step->scratch;
  size_t count = memory->leaf_count, bytes = count * sizeof(WordFraction);
  uint64_t hash = 0;
  for (size_t k = 0; k < count; k++) {
    memory->operands[k] = step_fraction(memory->leaves[k], key);
    hash = (hash + (uint64_t)memory->operands[k].top) * 0x9e3779b97f4a7c15;
  }
  size_t slot = hash >> (64 - REMEMBERED_BITS);
  WordFraction *row = memory->remembered + slot * (count + 1);
  if (!memory->is_filled[slot] || memcmp(row, memory->operands, bytes) != 0) {
    g_autoptr(Arena) arena = arena_new();
    const WordFraction *operands = memcpy(row, memory->operands, bytes);
    row[count] =
        fraction_real(expr_value(substitute(arena, step->expr, &operands), (double)recipe->n));
    memory->is_filled[slot] = true;
  }
  return row[count].real;
}

static bool settle(Step *step, StepProgram *recipe) {
  for (size_t k = next_near_jump(step, 0); k < step->length; k = next_near_jump(step, k + 1)) {
    double value = true_value(step, recipe, k);
    if (!(fabs(value) < 0x1p63))
      continue;
    if (step->type == VALUE_INTEGER)
      step->integers[k] = (int64_t)value;
    else if (step->type == VALUE_REAL)
      step->reals[k] = value;
    else
      step->fractions[k] = fraction_real(value);
  }
  return true;
}

const Step *step_settled(StepProgram *recipe, const Step *jump, const Step *a, const Step *b,
                         const Step *const *leaves, size_t leaf_count) {
  JumpMemory *memory = ARENA_NEW(recipe->arena, JumpMemory);
  *memory = (JumpMemory){leaves, leaf_count, ARENA_ARRAY(recipe->arena, WordFraction, leaf_count),
                         .remembered = recipe_allocate(recipe, jump->expr,
                                                       (leaf_count + 1) << REMEMBERED_BITS,
                                                       sizeof(WordFraction))};
  if (!memory->remembered)
    return nullptr;
  Step draft = *jump;
  draft.action = settle;
  draft.a = a;
  draft.b = b;
  draft.scratch = memory;
  return recipe_add(recipe, draft);
}
