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
} FlowEquation;

typedef struct {
  size_t rule;
  int64_t constant;
  size_t end; /* of its addends, which start where those of the last step end */
} DeductionStep;

struct Deduction {
  const size_t *measured;
  DeductionStep *steps;
  Addend *addends;
  size_t measured_count, step_count, addend_count;
};

typedef struct {
  Arena *arena;
  const Grammar *grammar;
  FlowEquation *equations; /* by symbol */
  size_t **uses;           /* by rule: the equations that have it */
  size_t *use_counts;
  bool *known;
  GQueue ready; /* equations that have had one unknown */
} Deducer;

static void add_to_equation(Deducer *deducer, size_t symbol, size_t rule, int64_t factor) {
  FlowEquation *equation = &deducer->equations[symbol];
  if (!equation->count || equation->addends[equation->count - 1].rule != rule)
    ARENA_PUSH(deducer->arena, equation->addends, equation->count)->rule = rule;
  equation->addends[equation->count - 1].factor += factor;
}

static void write_equations(Deducer *deducer, const bool *useful) {
  const Grammar *grammar = deducer->grammar;
  deducer->equations[0].total = 1;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    const Rule *rule = &grammar->rules[r];
    for (size_t k = 0; useful[r] && k <= rule->length; k++)
      if (k == rule->length || !grammar->symbols[rule->right[k]].terminal)
        add_to_equation(deducer, k < rule->length ? rule->right[k] : rule->left, r,
                        k < rule->length ? -1 : 1);
  }
  for (size_t s = 0; s < grammar->symbol_count; s++) {
    FlowEquation *equation = &deducer->equations[s];
    for (size_t k = 0; k < equation->count; k++) {
      size_t rule = equation->addends[k].rule;
      if (equation->addends[k].factor == 0 || deducer->known[rule])
        continue;
      *ARENA_PUSH(deducer->arena, deducer->uses[rule], deducer->use_counts[rule]) = s;
      equation->unknown_count++;
    }
    if (equation->unknown_count == 1)
      g_queue_push_tail(&deducer->ready, equation);
  }
}

static void solve(Deducer *deducer, const FlowEquation *equation, Arena *arena,
                  Deduction *deduction) {
  Addend unknown = {};
  for (size_t k = 0; k < equation->count; k++)
    if (equation->addends[k].factor && !deducer->known[equation->addends[k].rule])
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
      (DeductionStep){unknown.rule, equation->total * unknown.factor, deduction->addend_count};
  deducer->known[unknown.rule] = true;
  for (size_t k = 0; k < deducer->use_counts[unknown.rule]; k++) {
    FlowEquation *other = &deducer->equations[deducer->uses[unknown.rule][k]];
    if (--other->unknown_count == 1)
      g_queue_push_tail(&deducer->ready, other);
  }
}

const Deduction *deduction_new(Arena *arena, const Kirchhoff *kirchhoff, const size_t *rules,
                               size_t count) {
  g_autoptr(Arena) scratch = arena_new();
  const Grammar *grammar = kirchhoff->grammar;
  Deducer deducer = {.arena = scratch,
                     .grammar = grammar,
                     .equations = ARENA_ARRAY(scratch, FlowEquation, grammar->symbol_count),
                     .uses = ARENA_ARRAY(scratch, size_t *, grammar->rule_count),
                     .use_counts = ARENA_ARRAY(scratch, size_t, grammar->rule_count),
                     .known = ARENA_ARRAY(scratch, bool, grammar->rule_count)};
  for (size_t k = 0; k < count; k++)
    if (rules[k] != SIZE_MAX)
      deducer.known[rules[k]] = true;
  write_equations(&deducer, kirchhoff->useful);
  Deduction *deduction = ARENA_NEW(arena, Deduction);
  *deduction = (Deduction){.measured = rules, .measured_count = count};
  for (const FlowEquation *equation; (equation = g_queue_pop_head(&deducer.ready));)
    solve(&deducer, equation, arena, deduction);
  for (size_t r = 0; r < grammar->rule_count; r++)
    g_assert(deducer.known[r] || !kirchhoff->useful[r]);
  return deduction;
}

bool deduction_apply(const Deduction *deduction, const uint64_t *measurements, uint64_t *counts) {
  uint64_t all = 0;
  for (size_t k = 0; k < deduction->measured_count; k++)
    if (deduction->measured[k] != SIZE_MAX)
      all |= counts[deduction->measured[k]] = measurements[k];
  for (size_t s = 0, k = 0; s < deduction->step_count; s++) {
    const DeductionStep *step = &deduction->steps[s];
    uint64_t count = (uint64_t)step->constant;
    for (; k < step->end; k++)
      count += (uint64_t)deduction->addends[k].factor * counts[deduction->addends[k].rule];
    all |= counts[step->rule] = count;
  }
  return all <= INT64_MAX;
}
