#include "answer/series/quadratic.h"

#include "answer/algebra/system.h"
#include "expr/print.h"

#include <math.h>

constexpr int EXTREME_WORK = 50000000;
constexpr double size_limit = 1e12;
constexpr double cost_limit = 1e100;

typedef struct {
  Arena *arena;
  const EquationSystem *source;
  mpq_srcptr weights;
  size_t *unknowns;  /* by equation of the source; 0 for one that is written out where it is used */
  Summand *meanings; /* likewise: its unknown, or its only production */
  QuadraticSystem *system;
  GHashTable *numbers; /* of summands, from 1, by their texts */
  bool oversized, overpriced;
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

bool quadratic_read_size(const Expr *value, int64_t *size) {
  bool fits = expr_as_integer(value, size) && fabs((double)*size) <= size_limit;
  *size = fits ? *size : 0;
  return fits;
}

size_t quadratic_pair(Arena *arena, QuadraticSystem *system, size_t a, size_t b) {
  if (!system->pairs)
    system->pairs = arena_own(arena, g_hash_table_new(g_str_hash, g_str_equal),
                              (GDestroyNotify)g_hash_table_unref);
  char *key = arena_format(arena, "%zu %zu", MIN(a, b), MAX(a, b));
  size_t unknown = GPOINTER_TO_SIZE(g_hash_table_lookup(system->pairs, key));
  if (unknown)
    return unknown;
  unknown = system->count++;
  g_hash_table_insert(system->pairs, key, GSIZE_TO_POINTER(unknown));
  *ARENA_PUSH(arena, system->summands, system->summand_count) =
      (Summand){unknown, rational_of(arena, 1), rational_of(arena, 0), 0, {a, b}, 2};
  return unknown;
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

/* A third factor makes an unknown of the first two. */
static void add_factor(const QuadraticBuilder *builder, Summand *product, size_t factor) {
  if (product->degree == 2 && builder->system->count <= QUADRATIC_UNKNOWN_LIMIT)
    product->factors[0] =
        quadratic_pair(builder->arena, builder->system, product->factors[0], product->factors[1]);
  product->degree = MIN(product->degree, 1);
  product->factors[product->degree++] = factor;
}

static Summand multiply_out(QuadraticBuilder *builder, const Production *production,
                            mpq_srcptr weight) {
  mpq_ptr cost = rational_of(builder->arena, 0);
  Summand product = {.weight = weight, .cost = cost};
  builder->oversized |= !quadratic_read_size(production->size, &product.size);
  if (production->cost->op == OP_NUMBER)
    mpq_set(cost, production->cost->number);
  else /* it has too many digits to fold */
    builder->overpriced = true;
  for (size_t k = 0; k < production->unknown_count && !builder->oversized; k++) {
    const Summand *part = &builder->meanings[production->unknowns[k]];
    if (part->cost)
      mpq_add(cost, cost, part->cost);
    product.size += part->size;
    builder->oversized |= (double)product.size > size_limit;
    for (size_t at = 0; at < part->degree; at++)
      add_factor(builder, &product, part->factors[at]);
  }
  return product;
}

static void give_unknown(const QuadraticBuilder *builder, size_t equation) {
  if (builder->unknowns[equation])
    return;
  builder->unknowns[equation] = builder->system->count++;
  builder->meanings[equation] = (Summand){.factors = {builder->unknowns[equation]}, .degree = 1};
}

/* A nonterminal whose other rules cannot finish has one production of a weight other than 1. */
static void define(QuadraticBuilder *builder, size_t index) {
  const Equation *equation = &builder->source->equations[index];
  for (size_t k = 0; k < equation->count; k++) {
    const Production *production = &equation->productions[k];
    Summand product = multiply_out(builder, production, builder->weights + production->rule);
    if (equation->count == 1 && mpq_cmp_ui(product.weight, 1, 1) == 0) {
      builder->meanings[index] = product;
    } else {
      give_unknown(builder, index);
      add_summand(builder, builder->unknowns[index], product);
    }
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

static const char *build(QuadraticBuilder *builder, const Kirchhoff *live, const Cost *cost,
                         const Cost *marker) {
  Arena *arena = builder->arena;
  const EquationSystem *source = builder->source;
  const Rule *rules = live->grammar->rules;
  QuadraticSystem *system = builder->system;
  for (size_t k = 0; k < live->free_count; k++)
    give_unknown(builder, source->unknowns[rules[live->free_rules[k]].left]);
  for (size_t k = 0; k < marker->part_count; k++)
    builder->oversized |= mpq_sgn(marker->parts[k].coefficient->number) < 0;
  /* Those with a choice come last, as any of the others may stand in their rules. */
  for (size_t k = 0, count = live->bound_count; k < 2 * count; k++) {
    size_t equation = source->unknowns[rules[live->bound_rules[k % count]].left];
    if ((source->equations[equation].count > 1) == (k >= count))
      define(builder, equation);
  }
  Production word = {.cost = cost ? cost->constant : expr_integer(arena, 0),
                     .size = marker->constant,
                     .unknowns = source->unknowns,
                     .unknown_count = 1};
  add_summand(builder, 0, multiply_out(builder, &word, rational_of(arena, 1)));
  if (system->count > QUADRATIC_UNKNOWN_LIMIT)
    return "the grammar needs more than 2000 equations of degree 2";
  if (builder->oversized || !quadratic_find_support(arena, system) || system->least[0] < 0)
    return "the size marker must subtract no count, and give whole sizes from 0 to 10^12";
  return !builder->overpriced && has_modest_costs(system)
             ? nullptr
             : "a rule's cost must be 0, or from 10^-100 to 10^100 in magnitude";
}

const QuadraticSystem *quadratic_new(Arena *arena, mpq_srcptr weights, const Cost *cost,
                                     const Cost *marker, const char **reason) {
  const Grammar *grammar = marker->kirchhoff->grammar;
  if (!cost_is_fixed(marker) || (cost && !cost_is_fixed(cost))) {
    *reason = "the coefficients of the cost and the marker must be rational numbers";
    return nullptr;
  }
  QuadraticSystem *system = ARENA_NEW(arena, QuadraticSystem);
  *system = (QuadraticSystem){.count = 1};
  const Kirchhoff *live = quadratic_rules(arena, grammar, weights, &system->leaks, reason);
  if (!live)
    return nullptr;
  g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
  const EquationSystem *source = system_of_rules(arena, live, cost, marker);
  QuadraticBuilder builder = {.arena = arena,
                              .source = source,
                              .weights = weights,
                              .unknowns = ARENA_ARRAY(arena, size_t, source->count),
                              .meanings = ARENA_ARRAY(arena, Summand, source->count),
                              .system = system,
                              .numbers = numbers};
  *reason = build(&builder, live, cost, marker);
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

int64_t quadratic_round_up(const QuadraticSystem *system, int64_t n) {
  int64_t least = system->least[0], period = system->period;
  return least + (MAX(n - least, 0) + period - 1) / period * period;
}
