#include "answer/series/quadratic.h"

#include "expr/print.h"

#include <math.h>

constexpr int EXTREME_WORK = 50000000;
constexpr double size_limit = 1e12;
constexpr double cost_limit = 1e100;

typedef struct {
  Arena *arena;
  const Grammar *grammar;
  mpq_srcptr weights;
  const Cost *cost, *marker;
  RuleIndex rules;
  const Kirchhoff *live;
  Summand *meanings; /* by symbol: its unknown, or its only rule written out */
  QuadraticSystem *system;
  GHashTable *numbers; /* of summands, from 1, and of the unknowns of pairs, by their texts */
  bool oversized;
} QuadraticBuilder;

const Kirchhoff *quadratic_rules(Arena *arena, const Grammar *grammar, mpq_srcptr weights,
                                 bool *leaks, const char **reason) {
  g_autofree bool *is_possible = g_new(bool, grammar->rule_count);
  g_autofree bool *is_used = g_new0(bool, grammar->symbol_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    is_possible[r] = mpq_sgn(weights + r) > 0;
  const Kirchhoff *live = kirchhoff_among(arena, grammar, is_possible);
  for (size_t k = 0; k < live->bound_count; k++)
    is_used[grammar->rules[live->bound_rules[k]].left] = true;
  for (size_t r = 0; r < grammar->rule_count; r++)
    *leaks |= is_possible[r] && is_used[grammar->rules[r].left] && !live->useful[r];
  *reason = live->bound_count ? nullptr : "the grammar makes no word: its total probability is 0";
  return *reason ? nullptr : live;
}

static mpq_ptr rational_of(Arena *arena, long value) {
  mpq_ptr rational = arena_rationals(arena, 1);
  mpq_set_si(rational, value, 1);
  return rational;
}

mpq_ptr quadratic_symbol_value(Arena *arena, const Cost *cost, size_t symbol) {
  mpq_ptr sum = rational_of(arena, 0), part = rational_of(arena, 0);
  for (size_t k = 0; cost && k < cost->part_count; k++) {
    mpq_set_si(part, cost->parts[k].symbol_weights[symbol], 1);
    mpq_mul(part, part, cost->parts[k].coefficient->number);
    mpq_add(sum, sum, part);
  }
  return sum;
}

bool quadratic_read_size(mpq_srcptr value, int64_t *size) {
  bool fits =
      mpz_cmp_ui(mpq_denref(value), 1) == 0 && mpz_cmpabs_d(mpq_numref(value), size_limit) <= 0;
  *size = fits ? mpz_get_si(mpq_numref(value)) : 0;
  return fits;
}

static int64_t size_of(QuadraticBuilder *builder, mpq_srcptr value) {
  int64_t size = 0;
  builder->oversized |= !quadratic_read_size(value, &size);
  return size;
}

/* Rules that differ only in their letters become one summand. */
static void add_summand(const QuadraticBuilder *builder, size_t unknown, Summand summand) {
  Arena *arena = builder->arena;
  QuadraticSystem *system = builder->system;
  char *key = arena_format(arena, "%zu %zu %zu %" G_GINT64_FORMAT " %s", unknown,
                           summand.factors[0], summand.factors[1], summand.size,
                           expr_text(arena, expr_number(arena, NO_SPAN, summand.cost)));
  size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->numbers, key));
  if (number) {
    mpq_ptr sum = arena_rationals(arena, 1);
    mpq_add(sum, system->summands[number - 1].weight, summand.weight);
    system->summands[number - 1].weight = sum;
    return;
  }
  summand.unknown = unknown;
  *ARENA_PUSH(arena, system->summands, system->summand_count) = summand;
  g_hash_table_insert(builder->numbers, key, GSIZE_TO_POINTER(system->summand_count));
}

static size_t pair_up(const QuadraticBuilder *builder, size_t a, size_t b) {
  char *key = arena_format(builder->arena, "%zu %zu", MIN(a, b), MAX(a, b));
  size_t unknown = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->numbers, key));
  if (unknown)
    return unknown;
  unknown = builder->system->count++;
  g_hash_table_insert(builder->numbers, key, GSIZE_TO_POINTER(unknown));
  add_summand(builder, unknown,
              (Summand){.weight = rational_of(builder->arena, 1),
                        .cost = rational_of(builder->arena, 0),
                        .factors = {a, b},
                        .degree = 2});
  return unknown;
}

/* A third factor makes an unknown of the first two. */
static void add_factor(const QuadraticBuilder *builder, Summand *product, size_t factor) {
  if (product->degree == 2 && builder->system->count <= QUADRATIC_UNKNOWN_LIMIT)
    product->factors[0] = pair_up(builder, product->factors[0], product->factors[1]);
  product->degree = MIN(product->degree, 1);
  product->factors[product->degree++] = factor;
}

static Summand multiply_out(QuadraticBuilder *builder, Summand product, const size_t *symbols,
                            size_t length) {
  mpq_ptr cost = rational_of(builder->arena, 0);
  mpq_set(cost, product.cost);
  for (size_t k = 0; k < length && !builder->oversized; k++) {
    const Summand *part = &builder->meanings[symbols[k]];
    mpq_add(cost, cost, part->cost);
    product.size += part->size;
    builder->oversized |= (double)product.size > size_limit;
    for (size_t at = 0; at < part->degree; at++)
      add_factor(builder, &product, part->factors[at]);
  }
  product.cost = cost;
  return product;
}

/* A nonterminal whose other rules cannot finish has one live rule of a weight other than 1. */
static void define(QuadraticBuilder *builder, size_t symbol) {
  QuadraticSystem *system = builder->system;
  for (size_t k = builder->rules.first[symbol]; k < builder->rules.first[symbol + 1]; k++) {
    size_t r = builder->rules.rules[k];
    if (!builder->live->useful[r])
      continue;
    const Rule *rule = &builder->grammar->rules[r];
    Summand start = {.weight = builder->weights + r, .cost = rational_of(builder->arena, 0)};
    Summand product = multiply_out(builder, start, rule->right, rule->length);
    if (!system->unknowns[symbol] && mpq_cmp_ui(product.weight, 1, 1) == 0) {
      builder->meanings[symbol] = product;
      continue;
    }
    if (!system->unknowns[symbol]) {
      builder->meanings[symbol].factors[0] = system->unknowns[symbol] = system->count++;
      builder->meanings[symbol].degree = 1;
    }
    add_summand(builder, system->unknowns[symbol], product);
  }
}

static double summand_size(const Summand *summand, const double *sizes) {
  double size = (double)summand->size;
  for (size_t k = 0; k < summand->degree; k++)
    size += sizes[summand->factors[k]];
  return size;
}

/* Bellman and Ford's rounds, to and fro, for the least sizes or the greatest. False if they do not
 * settle. */
static bool find_extremes(const QuadraticSystem *system, double *sizes,
                          double (*choose)(double, double), size_t rounds) {
  bool changed = true;
  for (size_t round = 0; changed && round < rounds; round++) {
    changed = false;
    for (size_t k = 0; k < system->summand_count; k++) {
      const Summand *s = &system->summands[round % 2 ? system->summand_count - 1 - k : k];
      double size = choose(sizes[s->unknown], summand_size(s, sizes));
      changed |= size != sizes[s->unknown];
      sizes[s->unknown] = size;
    }
  }
  return !changed;
}

bool quadratic_find_support(Arena *arena, QuadraticSystem *system) {
  double *sizes = ARENA_ARRAY(arena, double, system->count);
  system->least = ARENA_ARRAY(arena, int64_t, system->count);
  for (size_t k = 0; k < system->count; k++)
    sizes[k] = INFINITY;
  find_extremes(system, sizes, fmin, system->count + 2);
  for (size_t k = 0; k < system->count; k++) {
    if (sizes[k] > size_limit)
      return false;
    system->least[k] = (int64_t)sizes[k];
  }
  mpz_ptr period = mpq_numref(rational_of(arena, 0));
  for (const Summand *s = system->summands; s < system->summands + system->summand_count; s++)
    mpz_gcd_ui(period, period, (unsigned long)(summand_size(s, sizes) - sizes[s->unknown]));
  system->period = MAX(mpz_get_si(period), 1);
  size_t rounds = MIN(system->count, EXTREME_WORK / system->summand_count) + 2;
  bool finite = find_extremes(system, sizes, fmax, rounds) && sizes[0] <= size_limit;
  system->greatest = finite ? (int64_t)sizes[0] : INT64_MAX;
  return true;
}

/* Means and variances are given as doubles. */
static bool has_modest_costs(const QuadraticSystem *system) {
  for (const Summand *s = system->summands; s < system->summands + system->summand_count; s++) {
    double magnitude = fabs(rational_value(s->cost));
    if (mpq_sgn(s->cost) && !(magnitude <= cost_limit && magnitude >= 1 / cost_limit))
      return false;
  }
  return true;
}

static const char *build(QuadraticBuilder *builder) {
  Arena *arena = builder->arena;
  const Grammar *grammar = builder->grammar;
  QuadraticSystem *system = builder->system;
  const Kirchhoff *live = builder->live;
  for (size_t k = 0; k < live->free_count; k++) {
    size_t *unknown = &system->unknowns[grammar->rules[live->free_rules[k]].left];
    *unknown = *unknown ? *unknown : system->count++;
  }
  size_t choosers = system->count;
  for (size_t k = 0; k < builder->marker->part_count; k++)
    builder->oversized |= mpq_sgn(builder->marker->parts[k].coefficient->number) < 0;
  for (size_t s = 0; s < grammar->symbol_count; s++)
    builder->meanings[s] =
        (Summand){.cost = quadratic_symbol_value(arena, builder->cost, s),
                  .size = size_of(builder, quadratic_symbol_value(arena, builder->marker, s)),
                  .factors = {system->unknowns[s]},
                  .degree = system->unknowns[s] != 0};
  /* Those with a choice come last, as any of the others may stand in their rules. */
  for (size_t k = 0, count = live->bound_count; k < 2 * count; k++) {
    size_t symbol = grammar->rules[live->bound_rules[k % count]].left;
    size_t unknown = system->unknowns[symbol];
    if ((unknown && unknown < choosers) == (k >= count))
      define(builder, symbol);
  }
  Summand word = {.weight = rational_of(arena, 1),
                  .cost = builder->cost ? builder->cost->constant->number : rational_of(arena, 0),
                  .size = size_of(builder, builder->marker->constant->number)};
  add_summand(builder, 0, multiply_out(builder, word, (size_t[]){0}, 1));
  if (system->count > QUADRATIC_UNKNOWN_LIMIT)
    return "the grammar needs more than 2000 equations of degree 2";
  if (builder->oversized || !quadratic_find_support(arena, system) || system->least[0] < 0)
    return "the size marker must subtract no count, and give whole sizes from 0 to 10^12";
  return has_modest_costs(system)
             ? nullptr
             : "a rule's cost must be 0, or from 10^-100 to 10^100 in magnitude";
}

const QuadraticSystem *quadratic_new(Arena *arena, mpq_srcptr weights, const Cost *cost,
                                     const Cost *marker, const char **reason) {
  const Grammar *grammar = marker->kirchhoff->grammar;
  size_t symbols = grammar->symbol_count;
  if (!cost_is_fixed(marker) || (cost && !cost_is_fixed(cost))) {
    *reason = "the coefficients of the cost and the marker must be rational numbers";
    return nullptr;
  }
  QuadraticSystem *system = ARENA_NEW(arena, QuadraticSystem);
  *system = (QuadraticSystem){.count = 1, .unknowns = ARENA_ARRAY(arena, size_t, symbols)};
  const Kirchhoff *live = quadratic_rules(arena, grammar, weights, &system->leaks, reason);
  if (!live)
    return nullptr;
  g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
  *reason = build(&(QuadraticBuilder){.arena = arena,
                                      .grammar = grammar,
                                      .weights = weights,
                                      .cost = cost,
                                      .marker = marker,
                                      .rules = grammar_index_left(arena, grammar),
                                      .live = live,
                                      .meanings = ARENA_ARRAY(arena, Summand, symbols),
                                      .system = system,
                                      .numbers = numbers});
  return *reason ? nullptr : system;
}

int64_t quadratic_deduction(const QuadraticSystem *system) {
  int64_t deduction = 0;
  for (size_t k = 0; k < system->summand_count; k++)
    deduction = MAX(deduction, -system->summands[k].size);
  return deduction;
}

bool quadratic_admits(const QuadraticSystem *system, int64_t n) {
  return n >= system->least[0] && n <= system->greatest &&
         (n - system->least[0]) % system->period == 0;
}
