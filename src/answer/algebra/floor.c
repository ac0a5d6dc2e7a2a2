/* If cost - a*marker has a cheapest derivation, of value b, then cost >= a*n + b. The largest such
 * a is found by bisection among fractions of one denominator; all arithmetic is exact. */
#include "answer/algebra/floor.h"

__extension__ typedef __int128 Amount;

/* The search takes time in the square of the number of rules. */
constexpr int RULE_LIMIT = 1000;
constexpr int DENOMINATOR = 5040;
constexpr int WEIGHT_LIMIT = 1 << 30;
static const Amount unreached = (Amount)1 << 120, bottomless = -((Amount)1 << 100);

typedef struct {
  const Kirchhoff *kirchhoff;
  Amount *costs, *marks; /* by symbol */
  Amount *cheapest;
} SymbolWeights;

/* Times `scale`, which makes the coefficients whole. null if they are too large. */
static Amount *symbol_amounts(Arena *arena, const Cost *cost, mpz_srcptr scale) {
  size_t count = cost->kirchhoff->grammar->symbol_count;
  Amount *amounts = ARENA_ARRAY(arena, Amount, count);
  mpq_ptr factor = arena_rationals(arena, 1);
  for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++) {
    mpq_set_z(factor, scale);
    mpq_mul(factor, factor, part->coefficient->number);
    if (mpz_cmpabs_ui(mpq_numref(factor), WEIGHT_LIMIT) > 0)
      return nullptr;
    for (size_t s = 0; s < count; s++)
      amounts[s] += (Amount)mpz_get_si(mpq_numref(factor)) * part->symbol_weights[s];
  }
  return amounts;
}

/* Bellman and Ford's method, for grammars. Leaves the start symbol's value in cheapest[0]. */
static bool has_cheapest(const SymbolWeights *weights, int64_t slope) {
  const Grammar *grammar = weights->kirchhoff->grammar;
  Amount *cheapest = weights->cheapest;
  for (size_t s = 0; s < grammar->symbol_count; s++)
    cheapest[s] = grammar->symbols[s].terminal
                      ? weights->costs[s] * DENOMINATOR - weights->marks[s] * slope
                      : unreached;
  for (size_t round = 0; round <= weights->kirchhoff->bound_count + 1; round++) {
    bool changed = false;
    for (size_t r = grammar->rule_count; r-- > 0;) {
      const Rule *rule = &grammar->rules[r];
      Amount sum = weights->kirchhoff->useful[r] ? 0 : unreached;
      for (size_t k = 0; sum < unreached && k < rule->length; k++)
        sum = cheapest[rule->right[k]] < unreached ? sum + cheapest[rule->right[k]] : unreached;
      if (sum < bottomless)
        return false;
      changed |= sum < cheapest[rule->left];
      cheapest[rule->left] = MIN(cheapest[rule->left], sum);
    }
    if (!changed)
      return true;
  }
  return false;
}

/* 0 if there is no positive one, or if no loop passes the marker. */
static int64_t steepest_slope(const SymbolWeights *weights) {
  int64_t low = 0, high = INT64_C(1) << 44;
  if (!has_cheapest(weights, 1) || has_cheapest(weights, high))
    return 0;
  while (high - low > 1)
    *(has_cheapest(weights, (low + high) / 2) ? &low : &high) = (low + high) / 2;
  return has_cheapest(weights, low) ? low : 0;
}

static void set_fraction(mpq_ptr value, int64_t amount, mpz_srcptr scale) {
  mpq_set_si(value, amount, DENOMINATOR);
  mpz_mul(mpq_denref(value), mpq_denref(value), scale);
  mpq_canonicalize(value);
}

static Formula line_formula(Arena *arena, mpq_srcptr slope, mpq_srcptr offset) {
  Term *terms = ARENA_ARRAY(arena, Term, 2);
  terms[0] = (Term){.basis = expr_apply(arena, OP_N, NO_SPAN, nullptr, 0),
                    .coefficient = rational_value(slope),
                    .exact = slope};
  terms[1] = (Term){
      .basis = expr_integer(arena, 1), .coefficient = rational_value(offset), .exact = offset};
  return (Formula){.status = FORMULA_EXACT, .terms = terms, .term_count = mpq_sgn(offset) ? 2 : 1};
}

Floor floor_of_cost(Arena *arena, const Cost *cost, const Cost *marker) {
  const Grammar *grammar = cost->kirchhoff->grammar;
  g_autoptr(Arena) scratch = arena_new();
  if (!cost_is_fixed(cost) || grammar->open)
    return (Floor){};
  Form rest = cost_form(scratch, cost, 1);
  if (!marker || grammar->rule_count > RULE_LIMIT || form_is_constant(rest))
    return (Floor){.is_all = form_is_constant(rest)};
  mpq_ptr one = arena_rationals(scratch, 3), spare = one + 1;
  mpz_ptr scale = mpq_denref(one + 2);
  mpq_set_ui(one, 1, 1);
  for (size_t k = 0; k < cost->part_count; k++)
    mpz_lcm(scale, scale, mpq_denref(cost->parts[k].coefficient->number));
  SymbolWeights weights = {cost->kirchhoff, symbol_amounts(scratch, cost, scale),
                           symbol_amounts(scratch, marker, mpq_numref(one)),
                           ARENA_ARRAY(scratch, Amount, grammar->symbol_count)};
  int64_t steps = weights.costs && weights.marks ? steepest_slope(&weights) : 0;
  if (steps == 0 || weights.cheapest[0] != (int64_t)weights.cheapest[0])
    return (Floor){};

  mpq_ptr slope = arena_rationals(arena, 2), offset = slope + 1;
  set_fraction(slope, steps, scale);
  set_fraction(offset, (int64_t)weights.cheapest[0], scale);
  mpq_add(offset, offset, cost->constant->number);
  mpq_mul(spare, slope, marker->constant->number);
  mpq_sub(offset, offset, spare);
  mpq_neg(spare, slope);
  form_add(rest, spare, cost_form(scratch, marker, 1));
  return (Floor){line_formula(arena, slope, offset), form_is_constant(rest)};
}
