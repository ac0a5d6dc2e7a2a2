#include "expr/enclose.h"

#include <float.h>
#include <math.h>

/* No method tells every real number from a whole one, so this close to a jump is on it. */
constexpr slong JUMP_BITS = 400;
constexpr slong USUAL_BITS = 128;
constexpr slong MOST_BITS = 1024;

typedef struct {
  arb_ptr balls;
  slong count;
} BallVector;

static void release_balls(void *object) {
  BallVector *owned = object;
  _arb_vec_clear(owned->balls, owned->count);
}

arb_ptr balls_new(Arena *arena, size_t count) {
  BallVector *owned = ARENA_NEW(arena, BallVector);
  *owned = (BallVector){_arb_vec_init((slong)count), (slong)count};
  arena_own(arena, owned, release_balls);
  return owned->balls;
}

static void snap_to_whole(arb_ptr x) {
  if (mag_cmp_2exp_si(arb_radref(x), -JUMP_BITS) > 0 || !arb_contains_int(x))
    return;
  fmpz_t whole;
  fmpz_init(whole);
  if (!arb_is_exact(x) && arb_get_unique_fmpz(whole, x))
    arb_set_fmpz(x, whole);
  fmpz_clear(whole);
}

static void round_down(arb_ptr x, slong bits) {
  snap_to_whole(x);
  arb_floor(x, x, bits);
}

/* Halves go away from zero. */
static void enclose_rounded(arb_ptr value, arb_srcptr a, slong bits) {
  arb_t sign;
  arb_init(sign);
  arb_sgn(sign, a);
  arb_set_d(value, 0.5);
  arb_addmul(value, sign, a, bits);
  round_down(value, bits);
  arb_mul(value, value, sign, bits);
  arb_clear(sign);
}

static void enclose_relation(arb_ptr value, Op op, arb_srcptr a, arb_srcptr b, slong bits) {
  arb_sub(value, a, b, bits);
  if (arb_contains_zero(value))
    snap_to_whole(value);
  if (!arb_is_finite(value))
    return;
  if (arb_is_zero(value) || !arb_contains_zero(value))
    arb_set_d(value, op_value(op, arf_sgn(arb_midref(value)), 0));
  else
    arb_unit_interval(value);
}

static void enclose_harmonic(arb_ptr value, arb_srcptr x, arb_srcptr order, slong bits) {
  arb_t limit;
  arb_init(limit);
  arb_add_ui(value, x, 1, bits);
  if (isnan(op_value(OP_HARMONIC, arf_sgn(arb_midref(x)),
                     arf_get_d(arb_midref(order), ARF_RND_NEAR)))) {
    arb_indeterminate(value);
  } else if (arb_is_one(order)) {
    arb_const_euler(limit, bits);
    arb_digamma(value, value, bits);
    arb_add(value, limit, value, bits);
  } else {
    arb_zeta(limit, order, bits);
    arb_hurwitz_zeta(value, order, value, bits);
    arb_sub(value, limit, value, bits);
  }
  arb_clear(limit);
}

/* `value` is no argument. */
static void enclose(arb_ptr value, Op op, arb_srcptr a, arb_srcptr b, slong bits) {
  static void (*const unary[OP_COUNT])(arb_ptr, arb_srcptr, slong) = {
      [OP_NEGATE] = arb_neg_round, [OP_LN] = arb_log,  [OP_SQRT] = arb_sqrt,
      [OP_EXP] = arb_exp,          [OP_SIN] = arb_sin, [OP_COS] = arb_cos,
      [OP_ROUND] = enclose_rounded};
  static void (*const binary[OP_COUNT])(arb_ptr, arb_srcptr, arb_srcptr, slong) = {
      [OP_ADD] = arb_add,      [OP_SUBTRACT] = arb_sub,
      [OP_MULTIPLY] = arb_mul, [OP_DIVIDE] = arb_div,
      [OP_POWER] = arb_pow,    [OP_MIN] = arb_min,
      [OP_MAX] = arb_max,      [OP_HARMONIC] = enclose_harmonic};
  if (unary[op]) {
    unary[op](value, a, bits);
  } else if (binary[op]) {
    binary[op](value, a, b, bits);
  } else if (op_is_relation(op)) {
    enclose_relation(value, op, a, b, bits);
  } else if (op == OP_LG) {
    arb_log_base_ui(value, a, 2, bits);
  } else if (op == OP_ABS) {
    arb_abs(value, a);
  } else if (op == OP_MODULO) {
    arb_div(value, a, b, bits);
    snap_to_whole(value);
    bool divides = arb_is_int(value);
    arb_floor(value, value, bits);
    arb_mul(value, value, b, bits);
    arb_sub(value, a, value, bits);
    if (divides)
      arb_zero(value);
  } else {
    arb_set(value, a);
    snap_to_whole(value);
    (op == OP_FLOOR ? arb_floor : arb_ceil)(value, value, bits);
  }
}

void op_enclose(arb_ptr value, Op op, arb_srcptr a, arb_srcptr b, slong bits) {
  arb_t result;
  arb_init(result);
  enclose(result, op, a, b, bits);
  arb_swap(value, result);
  arb_clear(result);
}

void expr_enclose(arb_ptr value, const Expr *expr, arb_srcptr n, slong bits) {
  arb_t second;
  arb_init(second);
  arb_one(second);
  if (expr->op == OP_NUMBER) {
    arf_set_mpz(arb_midref(second), mpq_denref(expr->number));
    arb_zero(value);
    arf_set_mpz(arb_midref(value), mpq_numref(expr->number));
    arb_div(value, value, second, bits);
  } else if (expr->op == OP_N) {
    arb_set(value, n);
  } else if (expr->op == OP_PI) {
    arb_const_pi(value, bits);
  } else if (expr->op == OP_BRACKETS) {
    expr_enclose(value, expr->args[0], n, bits);
  } else if (op_info(expr->op)->family == FAMILY_ARITHMETIC) {
    expr_enclose(value, expr->args[0], n, bits);
    if (expr->count > 1)
      expr_enclose(second, expr->args[1], n, bits);
    op_enclose(value, expr->op, value, second, bits);
  } else {
    arb_indeterminate(value);
  }
  arb_clear(second);
}

bool expr_nearest(double *value, const Expr *expr, double n) {
  arb_t size, ball;
  arb_init(size);
  arb_init(ball);
  arb_set_d(size, n);
  bool is_settled = false;
  for (slong bits = USUAL_BITS; !is_settled && bits <= MOST_BITS; bits *= 8) {
    expr_enclose(ball, expr, size, bits);
    if (arb_contains_zero(ball))
      snap_to_whole(ball);
    is_settled = arb_is_finite(ball) && arb_rel_accuracy_bits(ball) > DBL_MANT_DIG + 8;
  }
  if (is_settled)
    *value = arf_get_d(arb_midref(ball), ARF_RND_NEAR);
  arb_clear(size);
  arb_clear(ball);
  return is_settled;
}
