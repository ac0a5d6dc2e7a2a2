#include "answer/algebra/system.h"

#include "answer/algebra/compact.h"
#include "grammar/reduce.h"

typedef struct {
  Arena *arena;
  const Grammar *grammar;
  const Cost *cost, *marker;
  bool has_constants; /* in the first equation */
  EquationSystem *system;
} SystemBuilder;

/* Numbers are summed apart from functions of n, so that they fold. */
static const Expr *value_of(Arena *arena, const Cost *cost, const Rule *rule, bool starts) {
  const Expr *sums[2] = {expr_integer(arena, 0), expr_integer(arena, 0)};
  for (size_t k = 0; cost && k < cost->part_count + starts; k++) {
    bool is_part = k < cost->part_count;
    int64_t uses = is_part ? rule_weight(rule, cost->parts[k].symbol_weights) : 1;
    if (uses == 0)
      continue;
    const Expr *term = compact_product(arena, expr_integer(arena, uses),
                                       is_part ? cost->parts[k].coefficient : cost->constant);
    const Expr **sum = &sums[term->op == OP_NUMBER];
    *sum = compact_sum(arena, *sum, term);
  }
  return compact_sum(arena, sums[0], sums[1]);
}

static void add_production(const SystemBuilder *builder, size_t unknown, const Rule *rule,
                           size_t index) {
  Arena *arena = builder->arena;
  EquationSystem *system = builder->system;
  const Cost *cost = builder->cost;
  Equation *equation = &system->equations[unknown];
  Production *production = ARENA_PUSH(arena, equation->productions, equation->count);
  bool starts = builder->has_constants && unknown == 0;
  *production = (Production){.rule = index,
                             .probability = rule->probability,
                             .uses = ARENA_ARRAY(arena, int64_t, system->coefficient_count),
                             .cost = value_of(arena, cost, rule, starts),
                             .size = value_of(arena, builder->marker, rule, starts)};
  for (size_t k = 0; cost && k < cost->part_count; k++)
    production->uses[k] = rule_weight(rule, cost->parts[k].symbol_weights);
  production->uses[system->coefficient_count - 1] = starts;
  for (size_t k = 0; k < rule->length; k++)
    if (!builder->grammar->symbols[rule->right[k]].terminal)
      *ARENA_PUSH(arena, production->unknowns, production->unknown_count) =
          system->unknowns[rule->right[k]];
  system->probability_count += rule->probability != nullptr;
  system->linear = system->linear && production->unknown_count <= 1;
}

static size_t add_equation(EquationSystem *system, const char *name) {
  system->equations[system->count].name = name;
  return system->count++;
}

static const char *unused_name(Arena *arena, const Grammar *grammar) {
  const char *name = "Start";
  for (size_t s = 0; s < grammar->symbol_count;)
    if (g_strcmp0(grammar->symbols[s++].name, name) == 0) {
      name = arena_format(arena, "%s_", name);
      s = 0;
    }
  return name;
}

/* Of the rules that are chosen, or of all if that is null. */
static const EquationSystem *build(SystemBuilder builder, const bool *chosen) {
  Arena *arena = builder.arena;
  const Grammar *grammar = builder.grammar;
  size_t parts = builder.cost ? builder.cost->part_count : 0;
  EquationSystem *system = builder.system = ARENA_NEW(arena, EquationSystem);
  *system = (EquationSystem){.equations = ARENA_ARRAY(arena, Equation, grammar->rule_count + 1),
                             .unknowns = ARENA_ARRAY(arena, size_t, grammar->symbol_count),
                             .coefficients = ARENA_ARRAY(arena, const Expr *, parts + 1),
                             .coefficient_count = parts + 1,
                             .linear = true};
  for (size_t k = 0; k < parts; k++)
    system->coefficients[k] = builder.cost->parts[k].coefficient;
  system->coefficients[parts] = builder.cost ? builder.cost->constant : expr_integer(arena, 0);
  bool *has_rule = ARENA_ARRAY(arena, bool, grammar->symbol_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    has_rule[grammar->rules[r].left] |= !chosen || chosen[r];
  bool needs_start = builder.has_constants && grammar->rule_count &&
                     grammar_index_right(arena, grammar).first[1] > 0;
  if (needs_start)
    add_equation(system, unused_name(arena, grammar));
  for (size_t s = 0; s < grammar->symbol_count; s++)
    if (has_rule[s])
      system->unknowns[s] = add_equation(system, grammar->symbols[s].name);
  if (needs_start)
    add_production(&builder, 0, &(Rule){.right = (size_t[]){0}, .length = 1}, SIZE_MAX);
  for (size_t r = 0; r < grammar->rule_count; r++)
    if (!chosen || chosen[r])
      add_production(&builder, system->unknowns[grammar->rules[r].left], &grammar->rules[r], r);
  return system;
}

const EquationSystem *system_of_rules(Arena *arena, const Kirchhoff *rules, const Cost *cost,
                                      const Cost *marker) {
  return build((SystemBuilder){arena, rules->grammar, cost, marker, false, nullptr}, rules->useful);
}

const EquationSystem *system_new(Arena *arena, const Cost *cost, const Cost *marker) {
  const Grammar *grammar = grammar_reduce(arena, cost->kirchhoff);
  return build((SystemBuilder){arena, grammar, cost, marker, true, nullptr}, nullptr);
}

static const Expr *probability_of(Arena *arena, const Equation *equation,
                                  const Production *production) {
  if (production->probability)
    return expr_symbol(arena, production->probability);
  Exprs terms = {};
  *ARENA_PUSH(arena, terms.items, terms.count) = expr_integer(arena, 1);
  for (size_t k = 0; k < equation->count; k++)
    if (equation->productions[k].probability)
      *ARENA_PUSH(arena, terms.items, terms.count) =
          expr_symbol(arena, equation->productions[k].probability);
  return expr_chain(arena, OP_SUBTRACT, terms.items, terms.count);
}

static const Expr *production_expr(Arena *arena, const EquationSystem *system,
                                   const Equation *equation, const Production *production) {
  const Expr *weights[] = {probability_of(arena, equation, production),
                           compact_power(arena, expr_symbol(arena, "y"), production->cost),
                           compact_power(arena, expr_symbol(arena, "z"), production->size)};
  Exprs factors = {};
  for (size_t k = 0; k < G_N_ELEMENTS(weights); k++)
    if (!expr_is_integer(weights[k], 1))
      *ARENA_PUSH(arena, factors.items, factors.count) = weights[k];
  for (size_t k = 0; k < production->unknown_count; k++)
    *ARENA_PUSH(arena, factors.items, factors.count) =
        expr_symbol(arena, system->equations[production->unknowns[k]].name);
  return factors.count ? expr_chain(arena, OP_MULTIPLY, factors.items, factors.count) : weights[0];
}

Exprs system_equations(Arena *arena, const EquationSystem *system) {
  Exprs written = {};
  for (const Equation *equation = system->equations; equation < system->equations + system->count;
       equation++) {
    g_autoptr(Arena) scratch = arena_new();
    const Expr **terms = ARENA_ARRAY(scratch, const Expr *, equation->count);
    for (size_t k = 0; k < equation->count; k++)
      terms[k] = production_expr(scratch, system, equation, &equation->productions[k]);
    *ARENA_PUSH(arena, written.items, written.count) =
        expr_copy(arena, expr_written(scratch, OP_IS, expr_symbol(scratch, equation->name),
                                      expr_chain(scratch, OP_ADD, terms, equation->count)));
  }
  return written;
}
