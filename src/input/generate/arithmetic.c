/* Arithmetic on columns. Whole numbers and their quotients are exact; reals are doubles. */
#include "input/generate/step.h"

#include <math.h>
#include <stdckdint.h>

constexpr int DOUBLE_BITS = 53;

static bool fail_undefined(const Step *step, StepProgram *recipe, size_t key) {
  return step_fail(step, recipe, key, "this value is undefined or too large");
}

const Step *step_constant(StepProgram *recipe, const Expr *expr) {
  Step *step = recipe_add(recipe, (Step){.expr = expr, .type = VALUE_FRACTION, .length = 1});
  mpq_ptr value = arena_rationals(recipe->arena, 1);
  mpz_srcptr top = mpq_numref(value), bottom = mpq_denref(value);
  if (!step)
    return nullptr;
  bool exact = expr_exact(value, expr, recipe->n), whole = exact && mpz_cmp_ui(bottom, 1) == 0;
  double real = exact ? rational_value(value) : expr_value(expr, (double)recipe->n);
  if (!isfinite(real)) {
    fail_undefined(step, recipe, 0);
    return nullptr;
  }
  step->natural = real >= 0;
  if (whole && mpz_fits_slong_p(top)) {
    step->type = VALUE_INTEGER;
    step->integers[0] = mpz_get_si(top);
  } else if (exact && MAX(mpz_sizeinbase(top, 2), mpz_sizeinbase(bottom, 2)) <= DOUBLE_BITS) {
    step->fractions[0] = fraction_exact(mpz_get_si(top), mpz_get_si(bottom));
  } else {
    step->type = VALUE_REAL;
    step->oversize = whole;
    step->reals[0] = real;
  }
  return step;
}

const Step *step_positions(StepProgram *recipe, const Expr *expr, size_t length) {
  Step *step = recipe_add(recipe, (Step){.expr = expr, .length = length, .natural = true});
  for (size_t k = 0; step && k < length; k++)
    step->integers[k] = (int64_t)k + 1;
  return step;
}

static bool convert_to_reals(Step *step, StepProgram *recipe [[maybe_unused]]) {
  const Step *from = step->a;
  if (from->type == VALUE_INTEGER)
    for (size_t k = 0; k < step->length; k++)
      step->reals[k] = (double)from->integers[k];
  else
    for (size_t k = 0; k < step->length; k++)
      step->reals[k] = fraction_value(from->fractions[k]);
  return true;
}

static bool convert_to_integers(Step *step, StepProgram *recipe) {
  for (size_t k = 0; k < step->length; k++) {
    WordFraction x = step_fraction(step->a, k);
    if (fraction_as_integer(x, &step->integers[k]))
      continue;
    return fabs(fraction_value(x)) >= 0x1p63
               ? step_overflow(step, recipe, k)
               : step_fail(step, recipe, k, "expected a whole number, but this is %.15g",
                           fraction_value(x));
  }
  return true;
}

const Step *step_convert(StepProgram *recipe, const Step *step, ValueType type) {
  if (!step || step->type == type)
    return step;
  return recipe_add_in_place(
      recipe, (Step){.expr = step->expr,
                     .action = type == VALUE_REAL ? convert_to_reals : convert_to_integers,
                     .a = step,
                     .type = type,
                     .length = step->length,
                     .natural = step->natural});
}

static bool is_known_whole(const Step *step) {
  if (step->type != VALUE_FRACTION || step->varies)
    return step->type == VALUE_INTEGER || step->oversize;
  int64_t integer = 0;
  for (size_t k = 0; k < step->length; k++)
    if (!fraction_as_integer(step->fractions[k], &integer))
      return false;
  return true;
}

const Step *step_as_keys(StepProgram *recipe, const Step *step) {
  return step_convert(recipe, step, step && is_known_whole(step) ? VALUE_INTEGER : VALUE_REAL);
}

/* The body of an action: for each key, `statement` sets *out from x and y. Choosing the operator
 * outside the loop is what makes columns fast. */
#define FOR_KEYS(Operand, Result, statement)                                                       \
  do {                                                                                             \
    const Step *second = step->b ? step->b : step->a;                                              \
    const Operand *xs = step->a->values, *ys = second->values;                                     \
    size_t x_stride = step->a->stride, y_stride = second->stride, length = step->length;           \
    typeof(Result) *out = step->values;                                                            \
    for (size_t k = 0; k < length; k++, out++) {                                                   \
      Operand x = xs[k * x_stride], y [[maybe_unused]] = ys[k * y_stride];                         \
      statement;                                                                                   \
    }                                                                                              \
    return true;                                                                                   \
  } while (0)

#define FOR_INTEGERS(overflows)                                                                    \
  FOR_KEYS(int64_t, int64_t, if (overflows) return step_overflow(step, recipe, k))
#define FOR_REALS(value)                                                                           \
  FOR_KEYS(double, double, *out = (value);                                                         \
           if (!isfinite(*out)) return fail_undefined(step, recipe, k))

static bool power_overflows(int64_t base, int64_t exponent, int64_t *power) {
  for (*power = 1; exponent > 0; exponent >>= 1)
    if (((exponent & 1) && ckd_mul(power, *power, base)) ||
        (exponent > 1 && ckd_mul(&base, base, base)))
      return true;
  return false;
}

static int64_t modulo(int64_t x, int64_t y) {
  int64_t rest = y == -1 ? 0 : x % y;
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

static bool compute_integers(Step *step, StepProgram *recipe) {
  Op op = step->expr->op;
  switch (op) {
  case OP_NEGATE:
    FOR_INTEGERS(ckd_sub(out, 0, x));
  case OP_ABS:
    FOR_INTEGERS(ckd_mul(out, x, x < 0 ? -1 : 1));
  case OP_ADD:
    FOR_INTEGERS(ckd_add(out, x, y));
  case OP_SUBTRACT:
    FOR_INTEGERS(ckd_sub(out, x, y));
  case OP_MULTIPLY:
    FOR_INTEGERS(ckd_mul(out, x, y));
  case OP_POWER:
    FOR_INTEGERS(power_overflows(x, y, out));
  case OP_MODULO:
    FOR_KEYS(int64_t, int64_t, if (y == 0) return fail_undefined(step, recipe, k);
             *out = modulo(x, y));
  default:
    FOR_KEYS(int64_t, int64_t, *out = (x < y) == (op == OP_MIN) ? x : y);
  }
}

static bool compute_reals(Step *step, StepProgram *recipe) {
  Op op = step->expr->op;
  switch (op) {
  case OP_ADD:
    FOR_REALS(x + y);
  case OP_SUBTRACT:
    FOR_REALS(x - y);
  case OP_MULTIPLY:
    FOR_REALS(x * y);
  case OP_DIVIDE:
    FOR_REALS(x / y);
  default:
    FOR_REALS(op_value(op, x, step->b ? y : 1));
  }
}

static bool compare(Step *step, StepProgram *recipe [[maybe_unused]]) {
  Op op = step->expr->op;
  const int64_t holds[] = {op_value(op, 0, 0) != 0, op_value(op, 0, 1) != 0,
                           op_value(op, 1, 0) != 0};
  if (step->a->type == VALUE_INTEGER)
    FOR_KEYS(int64_t, int64_t, *out = holds[(x < y) + 2 * (x > y)]);
  FOR_KEYS(double, int64_t, *out = holds[(x < y) + 2 * (x > y)]);
}

static int64_t round_real(Op op, double x) {
  int64_t whole = (int64_t)x;
  double rest = x - (double)whole;
  return whole + (op == OP_FLOOR  ? -(rest < 0)
                  : op == OP_CEIL ? rest > 0
                                  : (rest >= 0.5) - (rest <= -0.5));
}

static bool round_reals(Step *step, StepProgram *recipe) {
  Op op = step->expr->op;
  FOR_KEYS(double, int64_t, if (fabs(x) >= 0x1p63) return step_overflow(step, recipe, k);
           *out = round_real(op, x));
}

static bool compute_fractions(Step *step, StepProgram *recipe) {
  for (size_t k = 0; k < step->length; k++) {
    WordFraction result, second = step->b ? step_fraction(step->b, k) : fraction_exact(1, 1);
    if (!fraction_apply(&result, step->expr->op, step_fraction(step->a, k), second))
      return step_overflow(step, recipe, k);
    if (!result.bottom && !isfinite(result.real))
      return fail_undefined(step, recipe, k);
    if (step->type == VALUE_FRACTION)
      step->fractions[k] = result;
    else if (result.bottom == 1)
      step->integers[k] = result.top;
    else if (!fraction_as_integer(result, &step->integers[k]))
      return step_overflow(step, recipe, k);
  }
  return true;
}

/* Whether the operator takes whole numbers to whole numbers. */
static bool keeps_whole(Op op, const Step *b) {
  return (op >= OP_NEGATE && op <= OP_MODULO && op != OP_DIVIDE) || op == OP_ABS || op == OP_MIN ||
         op == OP_MAX || (op == OP_POWER && b && b->natural) || op_is_relation(op) ||
         op_is_rounding(op);
}

static bool stays_natural(Op op, const Step *a, const Step *b) {
  bool second = !b || b->natural;
  if (op == OP_MODULO)
    return second;
  return op == OP_ABS || op_is_relation(op) ||
         (a->natural && second &&
          (op == OP_ADD || op == OP_MULTIPLY || op == OP_DIVIDE || op == OP_POWER || op == OP_MIN ||
           op == OP_MAX || op_is_rounding(op)));
}

/* The type to compute in. Roots and the like are seldom rational, so that is only looked for where
 * it is done once. */
static ValueType working_type(Op op, const Step *a, const Step *b) {
  ValueType type = MAX(a->type, b ? b->type : VALUE_INTEGER);
  if (type == VALUE_REAL || (type == VALUE_INTEGER && keeps_whole(op, b)))
    return type;
  bool is_rational = op == OP_DIVIDE || (op != OP_POWER && keeps_whole(op, b));
  return is_rational || !(a->varies || (b && b->varies)) ? VALUE_FRACTION : VALUE_REAL;
}

const Step *step_arithmetic(StepProgram *recipe, const Expr *expr, const Step *a, const Step *b) {
  Op op = expr->op;
  ValueType type = working_type(op, a, b);
  if (type == VALUE_INTEGER && op_is_rounding(op))
    return a;
  Step draft = {.expr = expr,
                .a = a,
                .b = b,
                .type = op_is_relation(op) || op_is_rounding(op) ? VALUE_INTEGER : type,
                .length = a->stride || !b ? a->length : b->length,
                .natural = stays_natural(op, a, b)};
  if (b && keeps_whole(op, b) && !op_is_relation(op) && MIN(a->type, b->type) == VALUE_INTEGER &&
      (a->oversize || b->oversize)) {
    step_overflow(a->oversize ? a : b, recipe, 0);
    return nullptr;
  }
  if (type == VALUE_REAL) {
    draft.a = step_convert(recipe, a, type);
    draft.b = step_convert(recipe, b, type);
  }
  if (!draft.a || (b && !draft.b))
    return nullptr;
  draft.action = type == VALUE_FRACTION  ? compute_fractions
                 : op_is_relation(op)    ? compare
                 : type == VALUE_INTEGER ? compute_integers
                 : op_is_rounding(op)    ? round_reals
                                         : compute_reals;
  return recipe_add_in_place(recipe, draft);
}
