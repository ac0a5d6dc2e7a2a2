#include "grammar/depth.h"

const Grammar *grammar_with_tallies(Arena *arena, const Grammar *grammar) {
  if (!grammar_is_scheme(grammar))
    return grammar;
  Grammar *tallied = grammar_new(arena);
  tallied->scheme = grammar;
  for (size_t s = 0; s < grammar->symbol_count; s++)
    grammar_add_symbol(tallied, grammar->symbols[s].name, grammar->symbols[s].terminal);
  for (size_t r = 0; r < grammar->rule_count; r++)
    grammar_add_rule(tallied, grammar->rules[r]);
  for (size_t k = 0; k < grammar->mark_count; k++)
    grammar_add_mark(tallied, grammar->marks[k]);
  for (size_t k = 0; k < grammar->listing_count; k++)
    grammar_add_listing(tallied, grammar->listings[k].name, grammar->listings[k].text);
  for (size_t r = grammar->rule_count; r <= height_tally(grammar); r++) {
    size_t right[] = {grammar_add_symbol(tallied, nullptr, true), 0};
    grammar_add_rule(
        tallied,
        (Rule){.right = right, .length = 2, .probability = arena_format(arena, "tally%zu", r)});
  }
  grammar_add_mark(
      tallied, (Mark){.selector = OP_HEIGHT, .terminal = tallied->symbol_count - 1, .weight = 1});
  return tallied;
}

const int64_t *depth_weights(Arena *arena, const Grammar *grammar, const int64_t *symbol_weights,
                             size_t power) {
  int64_t *weights = ARENA_ARRAY(arena, int64_t, grammar->symbol_count);
  for (size_t r = 0; r < grammar->scheme->rule_count; r++)
    weights[grammar->rules[depth_tally(grammar->scheme, r, power)].right[0]] =
        rule_weight(&grammar->rules[r], symbol_weights);
  return weights;
}

/* *sum = *sum + term, or minus it; null stands for zero. */
static void accumulate(Arena *arena, const Expr **sum, Op op, const Expr *term) {
  if (term && *sum)
    *sum = expr_combine(arena, op, *sum, term);
  else if (term)
    *sum = op == OP_ADD ? term : expr_combine(arena, OP_NEGATE, term, nullptr);
}

static bool multiply(Arena *arena, DepthPolynomial a, DepthPolynomial b, DepthPolynomial *product) {
  *product = (DepthPolynomial){};
  for (size_t j = 0; j <= DEPTH_DEGREE; j++)
    for (size_t k = 0; a.factors[j] && k <= DEPTH_DEGREE; k++) {
      if (!b.factors[k])
        continue;
      if (j + k > DEPTH_DEGREE)
        return false;
      accumulate(arena, &product->factors[j + k], OP_ADD,
                 expr_combine(arena, OP_MULTIPLY, a.factors[j], b.factors[k]));
    }
  return true;
}

bool depth_expand(Arena *arena, const Expr *expr, DepthPolynomial *result) {
  *result = (DepthPolynomial){};
  if (expr->op == OP_DEPTH)
    result->factors[1] = expr_integer(arena, 1);
  else if (!expr_find(expr, OP_DEPTH))
    result->factors[0] = expr;
  if (result->factors[0] || result->factors[1])
    return true;
  const Expr *last = expr->args[expr->count - 1];
  DepthPolynomial a = {}, b = {};
  if ((expr->count == 2 && !depth_expand(arena, expr->args[0], &a)) ||
      !depth_expand(arena, last, &b))
    return false;
  int64_t power = 0;
  switch (expr->op) {
  case OP_ADD:
  case OP_SUBTRACT:
  case OP_NEGATE:
    *result = a;
    for (size_t k = 0; k <= DEPTH_DEGREE; k++)
      accumulate(arena, &result->factors[k], expr->op == OP_ADD ? OP_ADD : OP_SUBTRACT,
                 b.factors[k]);
    return true;
  case OP_MULTIPLY:
    return multiply(arena, a, b, result);
  case OP_DIVIDE:
    for (size_t k = 0; k <= DEPTH_DEGREE; k++)
      result->factors[k] =
          a.factors[k] ? expr_combine(arena, OP_DIVIDE, a.factors[k], last) : nullptr;
    return !expr_find(last, OP_DEPTH);
  case OP_POWER:
    *result = a;
    return expr_as_integer(last, &power) &&
           (power == 1 || (power == 2 && multiply(arena, a, a, result)));
  default:
    return false;
  }
}
