#include "grammar/cost.h"

#include "grammar/depth.h"
#include "grammar/selector.h"

static const Expr *sum_of(Arena *arena, const Expr *a, const Expr *b) {
  return expr_is_integer(a, 0) ? b : expr_combine(arena, OP_ADD, a, b);
}

static const Expr *product_of(Arena *arena, const Expr *a, const Expr *b) {
  return expr_is_integer(a, 1) ? b : expr_combine(arena, OP_MULTIPLY, a, b);
}

static void add_selector(Arena *arena, Cost *cost, const Expr *selector, const Expr *factor) {
  for (size_t k = 0; k < cost->part_count; k++)
    if (expr_equal(cost->parts[k].selector, selector)) {
      cost->parts[k].coefficient = sum_of(arena, cost->parts[k].coefficient, factor);
      return;
    }
  *ARENA_PUSH(arena, cost->parts, cost->part_count) =
      (CostPart){.coefficient = factor, .selector = selector};
}

/* cost += factor * expr. The checker has seen to it that `expr` is linear. */
static void collect(Arena *arena, Cost *cost, const Expr *expr, const Expr *factor) {
  if (expr->kind != KIND_FORM) {
    cost->constant = sum_of(arena, cost->constant, product_of(arena, factor, expr));
  } else if (op_info(expr->op)->family != FAMILY_ARITHMETIC) {
    add_selector(arena, cost, expr, factor);
  } else if (expr->op == OP_MULTIPLY) {
    size_t form = expr->args[1]->kind == KIND_FORM;
    collect(arena, cost, expr->args[form], product_of(arena, factor, expr->args[1 - form]));
  } else if (expr->op == OP_DIVIDE) {
    collect(arena, cost, expr->args[0], expr_combine(arena, OP_DIVIDE, factor, expr->args[1]));
  } else {
    if (expr->count == 2)
      collect(arena, cost, expr->args[0], factor);
    collect(arena, cost, expr->args[expr->count - 1],
            expr->op == OP_ADD ? factor : expr_combine(arena, OP_NEGATE, factor, nullptr));
  }
}

static const char *add_depth_parts(Arena *arena, Cost *cost, CostPart part) {
  const Grammar *grammar = cost->kirchhoff->grammar;
  DepthPolynomial polynomial;
  if (!depth_expand(arena, part.coefficient, &polynomial))
    return "a count may be multiplied by a polynomial in 'depth' of degree 2 at most; 'profile' "
           "shows a count at each depth";
  const Expr *selector = part.selector;
  if (selector->op == OP_HEIGHT && expr_find(part.coefficient, OP_DEPTH))
    return "'height' belongs to a whole word, so it has no depth";
  for (size_t power = 0; power <= DEPTH_DEGREE; power++) {
    if (polynomial.factors[power]) {
      const int64_t *weights =
          power ? depth_weights(arena, grammar, part.symbol_weights, power) : part.symbol_weights;
      *ARENA_PUSH(arena, cost->parts, cost->part_count) =
          (CostPart){polynomial.factors[power], selector, weights,
                     kirchhoff_terminals_form(arena, cost->kirchhoff, weights)};
    }
    selector = expr_combine(arena, OP_MULTIPLY, expr_apply(arena, OP_DEPTH, NO_SPAN, nullptr, 0),
                            selector);
  }
  return nullptr;
}

/* Gives each power of `depth` a part of its own. Returns what is wrong, or null. */
static const char *split_by_depth(Arena *arena, Cost *cost) {
  if (!cost->kirchhoff->grammar->scheme)
    return "'depth' needs a scheme, whose rules read as in: S[i] -> \"(\" S[i+1] \")\"";
  if (expr_find(cost->constant, OP_DEPTH))
    return "'depth' must multiply a count, as in: depth*rule(S)";
  Cost whole = *cost;
  cost->parts = nullptr;
  cost->part_count = 0;
  const char *problem = nullptr;
  for (size_t k = 0; !problem && k < whole.part_count; k++)
    problem = add_depth_parts(arena, cost, whole.parts[k]);
  return problem;
}

const Cost *cost_bind(Arena *arena, const Kirchhoff *kirchhoff, const char *subject,
                      const Expr *expr, Diagnostics *diagnostics) {
  Cost *cost = ARENA_NEW(arena, Cost);
  *cost = (Cost){.kirchhoff = kirchhoff, .expr = expr, .constant = expr_integer(arena, 0)};
  collect(arena, cost, expr, expr_integer(arena, 1));
  bool sound = true;
  for (size_t k = 0; k < cost->part_count; k++) {
    CostPart *part = &cost->parts[k];
    part->symbol_weights =
        selector_bind(arena, kirchhoff->grammar, subject, part->selector, diagnostics);
    if (part->symbol_weights)
      part->form = kirchhoff_terminals_form(arena, kirchhoff, part->symbol_weights);
    sound = sound && part->symbol_weights;
  }
  const char *problem = sound && expr_find(expr, OP_DEPTH) ? split_by_depth(arena, cost) : nullptr;
  if (problem)
    diagnose_error(diagnostics, expr->span, "%s", problem);
  return sound && !problem ? cost : nullptr;
}

bool cost_is_fixed(const Cost *cost) {
  bool fixed = cost->constant->op == OP_NUMBER;
  for (size_t k = 0; k < cost->part_count; k++)
    fixed = fixed && cost->parts[k].coefficient->op == OP_NUMBER;
  return fixed;
}

Form cost_form(Arena *arena, const Cost *cost, int64_t n) {
  Form form = form_new(arena, cost->kirchhoff->free_count);
  mpq_ptr factor = arena_rationals(arena, 1);
  bool defined = expr_rational(form_constant(form), cost->constant, n);
  for (size_t k = 0; defined && k < cost->part_count; k++) {
    defined = expr_rational(factor, cost->parts[k].coefficient, n);
    form_add(form, factor, cost->parts[k].form);
  }
  return defined ? form : (Form){nullptr, form.count};
}
