#include "grammar/deduce.h"

typedef struct {
  size_t rule;
  int64_t factor;
} Addend;

/* A nonterminal's expansions, less the times that it is produced, are `total`. */
typedef struct {
  Addend *addends;
  size_t count, unknown_count;
  int64_t total;
} Equation;

typedef struct {
  size_t rule;
  int64_t constant;
  size_t end; /* of its addends, which start where those of the last step end */
} Step;

struct Deduction {
  const size_t *measured;
  Step *steps;
  Addend *addends;
  size_t measured_count, step_count, addend_count;
};

typedef struct {
  Arena *arena;
  const Grammar *grammar;
  Equation *equations; /* by symbol */
  size_t **uses;       /* by rule: the equations that have it */
  size_t *use_counts;
  bool *known;
  GQueue ready; /* equations that have had one unknown */
} Solver;

static void add_to_equation(Solver *solver, size_t symbol, size_t rule, int64_t factor) {
  Equation *equation = &solver->equations[symbol];
  if (!equation->count || equation->addends[equation->count - 1].rule != rule)
    ARENA_PUSH(solver->arena, equation->addends, equation->count)->rule = rule;
  equation->addends[equation->count - 1].factor += factor;
}

static void write_equations(Solver *solver, const bool *useful) {
  const Grammar *grammar = solver->grammar;
  solver->equations[0].total = 1;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    const Rule *rule = &grammar->rules[r];
    for (size_t k = 0; useful[r] && k <= rule->length; k++)
      if (k == rule->length || !grammar->symbols[rule->right[k]].terminal)
        add_to_equation(solver, k < rule->length ? rule->right[k] : rule->left, r,
                        k < rule->length ? -1 : 1);
  }
  for (size_t s = 0; s < grammar->symbol_count; s++) {
    Equation *equation = &solver->equations[s];
    for (size_t k = 0; k < equation->count; k++) {
      size_t rule = equation->addends[k].rule;
      if (equation->addends[k].factor == 0 || solver->known[rule])
        continue;
      *ARENA_PUSH(solver->arena, solver->uses[rule], solver->use_counts[rule]) = s;
      equation->unknown_count++;
    }
    if (equation->unknown_count == 1)
      g_queue_push_tail(&solver->ready, equation);
  }
}

static void solve(Solver *solver, const Equation *equation, Arena *arena, Deduction *deduction) {
  Addend unknown = {};
  for (size_t k = 0; k < equation->count; k++)
    if (equation->addends[k].factor && !solver->known[equation->addends[k].rule])
      unknown = equation->addends[k];
  if (ABS(unknown.factor) != 1)
    return;
  for (size_t k = 0; k < equation->count; k++) {
    Addend addend = equation->addends[k];
    if (addend.factor && addend.rule != unknown.rule)
      *ARENA_PUSH(arena, deduction->addends, deduction->addend_count) =
          (Addend){addend.rule, -addend.factor * unknown.factor};
  }
  *ARENA_PUSH(arena, deduction->steps, deduction->step_count) =
      (Step){unknown.rule, equation->total * unknown.factor, deduction->addend_count};
  solver->known[unknown.rule] = true;
  for (size_t k = 0; k < solver->use_counts[unknown.rule]; k++) {
    Equation *other = &solver->equations[solver->uses[unknown.rule][k]];
    if (--other->unknown_count == 1)
      g_queue_push_tail(&solver->ready, other);
  }
}

const Deduction *deduction_new(Arena *arena, const Kirchhoff *kirchhoff, const size_t *rules,
                               size_t count) {
  g_autoptr(Arena) scratch = arena_new();
  const Grammar *grammar = kirchhoff->grammar;
  Solver solver = {.arena = scratch,
                   .grammar = grammar,
                   .equations = ARENA_ARRAY(scratch, Equation, grammar->symbol_count),
                   .uses = ARENA_ARRAY(scratch, size_t *, grammar->rule_count),
                   .use_counts = ARENA_ARRAY(scratch, size_t, grammar->rule_count),
                   .known = ARENA_ARRAY(scratch, bool, grammar->rule_count)};
  for (size_t k = 0; k < count; k++)
    if (rules[k] != SIZE_MAX)
      solver.known[rules[k]] = true;
  write_equations(&solver, kirchhoff->useful);
  Deduction *deduction = ARENA_NEW(arena, Deduction);
  *deduction = (Deduction){.measured = rules, .measured_count = count};
  for (const Equation *equation; (equation = g_queue_pop_head(&solver.ready));)
    solve(&solver, equation, arena, deduction);
  for (size_t r = 0; r < grammar->rule_count; r++)
    g_assert(solver.known[r] || !kirchhoff->useful[r]);
  return deduction;
}

bool deduction_apply(const Deduction *deduction, const uint64_t *measurements, uint64_t *counts) {
  uint64_t all = 0;
  for (size_t k = 0; k < deduction->measured_count; k++)
    if (deduction->measured[k] != SIZE_MAX)
      all |= counts[deduction->measured[k]] = measurements[k];
  for (size_t s = 0, k = 0; s < deduction->step_count; s++) {
    const Step *step = &deduction->steps[s];
    uint64_t count = (uint64_t)step->constant;
    for (; k < step->end; k++)
      count += (uint64_t)deduction->addends[k].factor * counts[deduction->addends[k].rule];
    all |= counts[step->rule] = count;
  }
  return all <= INT64_MAX;
}
