#include "analyze/results.h"

#include "analyze/question.h"
#include "grammar/print.h"

#include <math.h>

/* Answers for one subject on one input, from its counts or from the assumptions. */
typedef struct {
  Arena *arena;
  const ModelSubject *subject;
  const Question *question;
  Fitter *fitter; /* NULL under assumptions */
  const double *at;
  size_t at_count;
} Oracle;

static Estimate assumed_estimate(const Oracle *oracle, const Cost *cost) {
  Estimate estimate = {
      .mean = profile_mean(oracle->arena, oracle->question->profile, cost),
      .variance = {.reason = "assumptions about mean counts say nothing of the true variance; "
                             "train on an input to get it"},
      .predicted = ARENA_ARRAY(oracle->arena, Prediction, oracle->at_count),
      .predicted_count = oracle->at_count,
  };
  for (size_t k = 0; k < oracle->at_count; k++) {
    double mean = formula_value(&estimate.mean, oracle->at[k]);
    estimate.predicted[k] =
        (Prediction){.n = oracle->at[k], .mean = mean, .low = mean, .high = mean, .variance = NAN};
  }
  return estimate;
}

static Estimate estimate_cost(const Oracle *oracle, const Cost *cost) {
  return oracle->fitter ? fitter_estimate(oracle->fitter, cost, oracle->at, oracle->at_count)
                        : assumed_estimate(oracle, cost);
}

static bool counts_instructions(const Cost *cost) {
  for (size_t k = 0; k < cost->part_count; k++)
    if (cost->parts[k].selector->op == OP_INSTRUCTIONS || cost->parts[k].selector->op == OP_OP)
      return true;
  return false;
}

/* Without a run, it is enough that one could reach it. */
static bool was_reached(const Training *training, const Kirchhoff *kirchhoff, size_t terminal) {
  g_autoptr(Arena) scratch = arena_new();
  int64_t *weights = ARENA_ARRAY(scratch, int64_t, kirchhoff->grammar->symbol_count);
  weights[terminal] = 1;
  Form form = kirchhoff_terminals_form(scratch, kirchhoff, weights);
  mpq_ptr mean = arena_rationals(scratch, 1);
  for (size_t k = 0; k < training->cell_count && mpq_sgn(mean) == 0; k++)
    cell_mean(mean, training->cells[k], &training->shape, form);
  return training->cell_count ? mpq_sgn(mean)
                              : !form_is_constant(form) || mpq_sgn(form_constant(form));
}

static const char *const *uncosted_calls(const Oracle *oracle, const Training *training,
                                         const Cost *cost) {
  const Grammar *grammar = cost->kirchhoff->grammar;
  const char **names = NULL;
  size_t count = 0;
  *ARENA_PUSH(oracle->arena, names, count) = NULL;
  for (size_t k = 0; counts_instructions(cost) && k < grammar->mark_count; k++) {
    const Mark *mark = &grammar->marks[k];
    if (mark->uncosted && !g_strv_contains(names, mark->text) &&
        was_reached(training, cost->kirchhoff, mark->terminal)) {
      names[count - 1] = mark->text;
      *ARENA_PUSH(oracle->arena, names, count) = NULL;
    }
  }
  return names;
}

static void add_costs(Study *study, const Oracle *oracle, const Derivation *derivations) {
  const Question *question = oracle->question;
  study->cost_count = oracle->subject->costs.count;
  study->costs = ARENA_ARRAY(oracle->arena, CostResult, study->cost_count);
  for (size_t k = 0; k < study->cost_count; k++) {
    CostResult *result = &study->costs[k];
    const Cost *cost = question->costs[k];
    *result = (CostResult){
        .name = oracle->subject->costs.items[k].name,
        .estimate = estimate_cost(oracle, cost),
        .derivation = derivations ? &derivations[k] : NULL,
        .uncosted = uncosted_calls(oracle, study->training, cost),
        .compiler = counts_instructions(cost) ? cost->kirchhoff->grammar->compiler : NULL};
    if (question->profile && question->marker)
      result->quotient_note = profile_check_quotient(oracle->arena, question->profile,
                                                     question->costs[k], question->marker);
  }
}

static void add_probabilities(Study *study, const Oracle *oracle) {
  const Kirchhoff *kirchhoff = oracle->subject->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    const Rule *rule = &grammar->rules[r];
    if (!rule->probability || !kirchhoff->useful[r])
      continue;
    ProbabilityResult result = {rule->probability, grammar_rule_text(oracle->arena, grammar, rule),
                                NULL, NULL};
    if (study->assumed)
      result.assumed = profile_probability(oracle->arena, oracle->question->profile, r);
    else
      result.trained = fit_probability(oracle->arena, study->training, r);
    *ARENA_PUSH(oracle->arena, study->probabilities, study->probability_count) = result;
  }
}

static const Formula *line_frequency(const Oracle *oracle, const Listing *listing, size_t line) {
  Arena *arena = oracle->arena;
  const Expr *place[] = {expr_leaf(arena, OP_TEXT, KIND_TEXT, NO_SPAN, listing->name),
                         expr_integer(arena, (int64_t)line)};
  const Cost *count =
      cost_bind(arena, oracle->subject->kirchhoff, oracle->subject->name,
                expr_apply(arena, OP_LINE, NO_SPAN, place, 2), diagnostics_new(arena, NULL));
  if (!count)
    return NULL;
  Formula *frequency = ARENA_NEW(arena, Formula);
  *frequency = estimate_cost(oracle, count).mean;
  return frequency;
}

static void add_lines(Study *study, const Oracle *oracle) {
  const Grammar *grammar = oracle->subject->kirchhoff->grammar;
  for (size_t k = 0; k < grammar->listing_count; k++) {
    const Listing *listing = &grammar->listings[k];
    g_auto(GStrv) lines = g_strsplit(listing->text, "\n", -1);
    for (size_t at = 0; lines[at] && (*g_strchomp(lines[at]) || lines[at + 1]); at++)
      *ARENA_PUSH(oracle->arena, study->lines, study->line_count) =
          (LineResult){listing->name, at + 1, arena_text(oracle->arena, lines[at]),
                       line_frequency(oracle, listing, at + 1)};
  }
}

static bool check_training(const Oracle *oracle, const Training *training,
                           Diagnostics *diagnostics) {
  int64_t *sizes = ARENA_ARRAY(oracle->arena, int64_t, training->cell_count);
  for (size_t k = 0; k < training->cell_count; k++)
    sizes[k] = training->cells[k]->n;
  return question_check_sizes(oracle->question, oracle->subject, sizes, training->cell_count,
                              diagnostics);
}

static const Derivation *derive_costs(const Oracle *oracle) {
  Derivation *derivations = ARENA_ARRAY(oracle->arena, Derivation, oracle->subject->costs.count);
  for (size_t k = 0; k < oracle->subject->costs.count; k++)
    derivations[k] = derive(oracle->arena, oracle->question->costs[k], oracle->question->marker);
  return derivations;
}

static bool add_subject(Results *results, Oracle oracle, const ModelAnalysis *analysis,
                        Diagnostics *diagnostics) {
  const ModelSubject *subject = oracle.subject;
  oracle.question = question_bind(oracle.arena, analysis, subject, diagnostics);
  if (!oracle.question)
    return false;
  const Derivation *derivations =
      results->details & DETAIL_DERIVATION ? derive_costs(&oracle) : NULL;
  for (size_t k = 0; k < analysis->input_count; k++) {
    const Training *training = &subject->trainings[k];
    if (!check_training(&oracle, training, diagnostics))
      return false;
    Study *study = ARENA_PUSH(oracle.arena, results->studies, results->study_count);
    *study = (Study){.subject = subject->name,
                     .input = analysis->inputs[k],
                     .marker = subject->marker,
                     .training = training,
                     .assumed = oracle.question->profile != NULL};
    if (!study->assumed)
      oracle.fitter = fitter_new(oracle.arena, training, &oracle.question->fit);
    add_costs(study, &oracle, derivations);
    if (results->details & DETAIL_PROBABILITIES)
      add_probabilities(study, &oracle);
    if (results->details & DETAIL_LISTING)
      add_lines(study, &oracle);
  }
  return true;
}

const Results *results_compute(Arena *arena, const Model *model, unsigned details,
                               Diagnostics *diagnostics) {
  Results *results = ARENA_NEW(arena, Results);
  *results = (Results){.seed = model->seed, .details = details};
  bool sound = true;
  for (size_t a = 0; a < model->analysis_count; a++) {
    const ModelAnalysis *analysis = &model->analyses[a];
    double *at = ARENA_ARRAY(arena, double, analysis->at.count);
    for (size_t k = 0; k < analysis->at.count; k++)
      at[k] = expr_value(analysis->at.items[k], 0);
    for (size_t s = 0; s < analysis->subject_count; s++) {
      Oracle oracle = {arena, &analysis->subjects[s], NULL, NULL, at, analysis->at.count};
      sound &= add_subject(results, oracle, analysis, diagnostics);
    }
  }
  return sound ? results : NULL;
}
