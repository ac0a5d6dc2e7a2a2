#include "answer/results.h"

#include "answer/fit/single.h"
#include "answer/question.h"
#include "answer/recover/exact.h"
#include "grammar/print.h"

#include <math.h>
#include <string.h>

constexpr double CURVE_SIZES_PER_OCTAVE = 8;
/* Far out, a curve has only one in so many of them. It is odd, so as to meet a ripple in all
 * phases. */
constexpr int CURVE_STRIDE = 5;

/* Answers for one subject on one input, from its counts or from the assumptions. */
typedef struct {
  Arena *arena;
  const ModelAnalysis *analysis;
  const ModelSubject *subject;
  const Question *question;
  const Training *training;
  Fitter *fitter; /* null under assumptions, and for given probabilities */
  size_t terms;
  const double *at;
  size_t at_count, curve_count; /* the sizes of the curve follow those that were asked for */
  const Cost *marker;           /* declared or found */
  unsigned details, asked;      /* the first adds those that a page needs */
  GHashTable *estimates;        /* of this study, by the text of the cost */
  GHashTable *derivations; /* by the texts of the cost and the marker, as inputs may share them */
} StudyContext;

static Estimate assumed_estimate(const StudyContext *context, const Cost *cost, size_t count) {
  Estimate estimate = {
      .mean = profile_mean(context->arena, context->question->profile, cost),
      .variance = {.reason = "assumptions about mean counts say nothing of the true variance; "
                             "train on an input to get it"},
      .predicted = ARENA_ARRAY(context->arena, Prediction, count),
      .predicted_count = count,
  };
  for (size_t k = 0; k < count; k++) {
    double mean = formula_value(&estimate.mean, context->at[k]);
    estimate.predicted[k] =
        (Prediction){.n = context->at[k], .mean = mean, .low = mean, .high = mean, .variance = NAN};
  }
  return estimate;
}

/* Expected counts vary less than real ones, so their spread must not be shown. */
static void withhold_variance(Estimate *estimate) {
  estimate->variance =
      (Formula){.reason = "the words are ambiguous, so a rule's count in one word is not known; "
                          "count letters instead, or make the rules unambiguous"};
  for (size_t k = 0; k < estimate->observed_count; k++) {
    Observation *observed = &estimate->observed[k];
    observed->variance = estimate->fitted[k].variance = NAN;
    observed->exact_mean = observed->exact_variance = nullptr;
  }
  for (size_t k = 0; k < estimate->predicted_count; k++)
    estimate->predicted[k].variance = NAN;
}

/* Predicts at the first `count` sizes. */
static Estimate estimate_cost(const StudyContext *context, const Cost *cost, size_t count) {
  if (!context->fitter)
    return assumed_estimate(context, cost, count);
  Estimate estimate = fitter_estimate(context->fitter, cost, context->at, count);
  const Training *training = context->training;
  if (training->shape.unit && training->cell_count &&
      !cell_cost_variance(arena_rationals(context->arena, 1), training->cells[0], &training->shape,
                          cost))
    withhold_variance(&estimate);
  return estimate;
}

/* Sets the estimate at the first `count` sizes. Returns null unless the probabilities are given. */
static Numeric *answer(const StudyContext *context, const Cost *cost, size_t count,
                       Estimate *estimate) {
  if (!context->subject->untrained) {
    *estimate = estimate_cost(context, cost, count);
    return nullptr;
  }
  Numeric *numeric = numeric_given(context->arena, cost, context->marker, context->terms);
  *estimate = numeric_estimate(context->arena, numeric, context->at, context->at_count, count);
  return numeric;
}

static void set_certain(Prediction *predictions, size_t count, const Formula *mean) {
  for (Prediction *at = predictions; at < predictions + count; at++) {
    double value = formula_value(mean, at->n);
    *at = (Prediction){at->n, value, value, value, 0};
  }
}

/* What every run costs is the mean, as surely as the marker is n. */
static void adopt_floor(Estimate *estimate, const StudyContext *context, Floor floor) {
  if (!context->fitter || !floor.is_all || floor.least.status != FORMULA_EXACT)
    return;
  /* A marker that was found at small sizes alone may be a rounded curve. */
  if (!context->question->marker &&
      (!estimate->observed_count ||
       estimate->observed[estimate->observed_count - 1].n < EXACT_TELLING_SIZE))
    return;
  estimate->mean = floor.least;
  estimate->mean.status = context->question->marker ? FORMULA_EXACT : FORMULA_CONJECTURED;
  estimate->variance = (Formula){.status = estimate->mean.status};
  estimate->lacks_runs = false;
  set_certain(estimate->fitted, estimate->observed_count, &estimate->mean);
  set_certain(estimate->predicted, estimate->predicted_count, &estimate->mean);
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

static const char *const *uncosted_calls(const StudyContext *context, const Training *training,
                                         const Cost *cost) {
  const Grammar *grammar = cost->kirchhoff->grammar;
  const char **names = nullptr;
  size_t count = 0;
  *ARENA_PUSH(context->arena, names, count) = nullptr;
  for (size_t k = 0; counts_instructions(cost) && k < grammar->mark_count; k++) {
    const Mark *mark = &grammar->marks[k];
    if (mark->uncosted && !g_strv_contains(names, mark->text) &&
        was_reached(training, cost->kirchhoff, mark->terminal)) {
      names[count - 1] = mark->text;
      *ARENA_PUSH(context->arena, names, count) = nullptr;
    }
  }
  return names;
}

/* A marker that was only found is passed over if it would leave no closed form. */
static const Derivation *derivation_of(const StudyContext *context, const Cost *cost) {
  Arena *arena = context->arena;
  char *key = arena_format(arena, "%s;%s", expr_text(arena, cost->expr),
                           context->marker ? expr_text(arena, context->marker->expr) : "");
  Derivation *derivation = g_hash_table_lookup(context->derivations, key);
  if (derivation)
    return derivation;
  derivation = ARENA_NEW(arena, Derivation);
  *derivation = derive(arena, cost, context->marker);
  if (!derivation->mean && context->marker != context->question->marker)
    *derivation = derive(arena, cost, nullptr);
  g_hash_table_insert(context->derivations, key, derivation);
  return derivation;
}

static bool is_steady(const Training *training, const Estimate *estimate) {
  bool steady = training->exhaustive, had_choice = false;
  for (size_t k = 0; k < estimate->observed_count; k++) {
    steady = steady && estimate->observed[k].variance == 0;
    had_choice |= estimate->observed[k].runs > 1;
  }
  return steady && had_choice;
}

static CostResult cost_result(const StudyContext *context, const Training *training,
                              const Cost *cost, size_t curve_count) {
  const Question *question = context->question;
  CostResult result = {
      .cost = cost,
      .floor = floor_of_cost(context->arena, cost, context->marker),
      .derivation = context->details & DETAIL_DERIVATION ? derivation_of(context, cost) : nullptr,
      .uncosted = uncosted_calls(context, training, cost),
      .compiler = counts_instructions(cost) ? cost->kirchhoff->grammar->compiler : nullptr};
  Numeric *numeric = answer(context, cost, context->at_count + curve_count, &result.estimate);
  adopt_floor(&result.estimate, context, result.floor);
  if (numeric && context->details & DETAIL_SERIES)
    numeric_add_series(context->arena, numeric, context->marker);
  /* Expanding computes more coefficients, so it follows all else that reads them. */
  if (numeric && result.derivation)
    numeric->expansions = sized_expansions(numeric->sized);
  if (result.derivation && context->marker && training->cell_count)
    numeric = numeric_trained(context->arena, training, cost, context->marker, context->terms);
  result.numeric = numeric;
  if (result.floor.is_all && result.estimate.variance.status != FORMULA_UNRESOLVED &&
      !result.estimate.variance.term_count) {
    result.estimate.variance.condition = (Prose){};
    result.estimate.variance.reason = nullptr;
  }
  result.is_steady = is_steady(training, &result.estimate);
  result.curve = (CostCurve){result.estimate.predicted + context->at_count, curve_count};
  result.estimate.predicted_count = context->at_count;
  if (question->profile && question->marker)
    result.quotient_note =
        profile_check_quotient(context->arena, question->profile, cost, question->marker);
  if (context->details & DETAIL_SENSITIVITY && training->cell_count) {
    Sensitivities *sensitivities = ARENA_NEW(context->arena, Sensitivities);
    *sensitivities = sensitivities_of(context->arena, training, cost, context->marker);
    result.sensitivities = sensitivities;
  }
  return result;
}

static bool has_rival(const StudyContext *context, const char *name) {
  const ModelAnalysis *analysis = context->analysis;
  for (const ModelSubject *other = analysis->subjects;
       other < analysis->subjects + analysis->subject_count; other++)
    for (size_t k = 0; other != context->subject && k < other->costs.count; k++)
      if (g_str_equal(other->costs.items[k].name, name))
        return true;
  return false;
}

static void add_costs(Study *study, const StudyContext *context) {
  study->cost_count = context->subject->costs.count;
  study->costs = ARENA_ARRAY(context->arena, CostResult, study->cost_count);
  for (size_t k = 0; k < study->cost_count; k++) {
    const char *name = context->subject->costs.items[k].name;
    const Cost *cost = context->question->costs[k];
    bool needs_curve = context->asked & DETAIL_PAGE || has_rival(context, name);
    study->costs[k] =
        cost_result(context, study->training, cost, needs_curve ? context->curve_count : 0);
    study->costs[k].name = name;
    g_hash_table_insert(context->estimates, expr_text(context->arena, cost->expr),
                        &study->costs[k].estimate);
  }
}

/* For a subject whose probabilities are not given. Each cost is fitted once. */
static Estimate expected_estimate(const StudyContext *context, const Cost *cost) {
  char *key = expr_text(context->arena, cost->expr);
  Estimate *estimate = g_hash_table_lookup(context->estimates, key);
  if (!estimate) {
    estimate = ARENA_NEW(context->arena, Estimate);
    *estimate = estimate_cost(context, cost, context->at_count);
    adopt_floor(estimate, context, floor_of_cost(context->arena, cost, context->marker));
    g_hash_table_insert(context->estimates, key, estimate);
  }
  return *estimate;
}

static void add_judgements(Study *study, const StudyContext *context) {
  const Training *training = study->training;
  Expectations expectations = context->subject->expectations;
  for (size_t k = 0; k < expectations.count; k++) {
    const Cost *cost = context->question->expected[k];
    Estimate estimate = study->given ? (Estimate){} : expected_estimate(context, cost);
    const Numeric *numeric =
        study->given ? answer(context, cost, context->at_count, &estimate) : nullptr;
    size_t surveyed = 0;
    const Prediction *survey =
        numeric ? numeric_survey(context->arena, numeric, &surveyed) : nullptr;
    double *extremes = ARENA_ARRAY(context->arena, double, training->cell_count);
    for (size_t cell = 0; cell < training->cell_count; cell++)
      extremes[cell] = training->extremes[cell][k];
    *ARENA_PUSH(context->arena, study->judgements, study->judgement_count) =
        judge_expectation(context->arena, &expectations.items[k],
                          (Evidence){&estimate, training->exhaustive, extremes,
                                     uncosted_calls(context, training, cost), survey, surveyed});
  }
}

/* By terminal: the mark of its last piece of source, or null. */
static const Mark **last_places(Arena *arena, const Grammar *grammar) {
  const Mark **places = ARENA_ARRAY(arena, const Mark *, grammar->symbol_count);
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++)
    if (mark->line && mark->listing < grammar->listing_count &&
        (mark->selector == OP_SOURCE || !places[mark->terminal]))
      places[mark->terminal] = mark;
  return places;
}

static const char *source_line(Arena *arena, const Grammar *grammar, const Mark *place) {
  const char *text = grammar->listings[place->listing].text;
  Source source = {.text = text, .length = strlen(text)};
  return g_strstrip(span_text(arena, span_line(source_whole(&source), place->line)));
}

static void add_probabilities(Study *study, const StudyContext *context) {
  const Kirchhoff *kirchhoff = context->subject->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  size_t most = context->asked & DETAIL_PROBABILITIES ? SIZE_MAX : PAGE_PROBABILITY_LIMIT;
  const Mark **places = last_places(context->arena, grammar);
  for (size_t r = 0; r < grammar->rule_count && study->probability_count < most; r++) {
    const Rule *rule = &grammar->rules[r];
    if (!rule->probability || !kirchhoff->useful[r])
      continue;
    const Mark *place = rule->length ? places[rule->right[0]] : nullptr;
    ProbabilityResult result = {.name = rule->probability,
                                .rule = grammar_rule_text(context->arena, grammar, rule),
                                .source =
                                    place ? source_line(context->arena, grammar, place) : nullptr};
    if (study->given)
      result.assumed = rule->given;
    else if (study->assumed)
      result.assumed = profile_probability(context->arena, context->question->profile, r);
    else
      result.trained = fit_probability(context->arena, study->training, r);
    *ARENA_PUSH(context->arena, study->probabilities, study->probability_count) = result;
  }
}

static const Formula *line_frequency(const StudyContext *context, const Listing *listing,
                                     size_t line) {
  Arena *arena = context->arena;
  const Expr *place[] = {expr_leaf(arena, OP_TEXT, KIND_TEXT, NO_SPAN, listing->name),
                         expr_integer(arena, (int64_t)line)};
  const Cost *count =
      cost_bind(arena, context->subject->kirchhoff, context->subject->name,
                expr_apply(arena, OP_LINE, NO_SPAN, place, 2), diagnostics_new(arena, nullptr));
  if (!count)
    return nullptr;
  Formula *frequency = ARENA_NEW(arena, Formula);
  *frequency = context->fitter ? fitter_count(context->fitter, count)
                               : estimate_cost(context, count, 0).mean;
  return frequency;
}

static void add_lines(Study *study, const StudyContext *context) {
  const Grammar *grammar = context->subject->kirchhoff->grammar;
  size_t room = context->asked & DETAIL_LISTING ? SIZE_MAX : PAGE_LINE_LIMIT;
  for (size_t k = 0; k < grammar->listing_count; k++) {
    const Listing *listing = &grammar->listings[k];
    g_auto(GStrv) lines = g_strsplit(listing->text, "\n", -1);
    for (size_t at = 0; lines[at] && (*g_strchomp(lines[at]) || lines[at + 1]); at++) {
      study->has_more_lines = room == 0;
      if (study->has_more_lines)
        return;
      const Formula *frequency = line_frequency(context, listing, at + 1);
      room -= frequency != nullptr;
      *ARENA_PUSH(context->arena, study->lines, study->line_count) =
          (LineResult){listing->name, at + 1, arena_text(context->arena, lines[at]), frequency};
    }
  }
}

static bool check_training(const StudyContext *context, const Training *training,
                           Diagnostics *diagnostics) {
  int64_t *sizes = ARENA_ARRAY(context->arena, int64_t, training->cell_count);
  for (size_t k = 0; k < training->cell_count; k++)
    sizes[k] = training->cells[k]->n;
  return question_check_sizes(context->question, context->subject, sizes, training->cell_count,
                              diagnostics);
}

static bool add_subject(Results *results, StudyContext context, const ModelAnalysis *analysis,
                        Diagnostics *diagnostics) {
  const ModelSubject *subject = context.subject;
  context.question = question_bind(context.arena, analysis, subject, diagnostics);
  if (!context.question)
    return false;
  g_autoptr(GHashTable) derivations = g_hash_table_new(g_str_hash, g_str_equal);
  context.derivations = derivations;
  /* These take one probability for each rule, where a scheme has one at each depth. */
  if (subject->kirchhoff->grammar->scheme)
    context.details &= ~(unsigned)(DETAIL_DERIVATION | DETAIL_PROBABILITIES | DETAIL_SENSITIVITY);
  for (size_t k = 0; k < analysis->input_count; k++) {
    const Training *training = &subject->trainings[k];
    if (!check_training(&context, training, diagnostics))
      return false;
    Study *study = ARENA_PUSH(context.arena, results->studies, results->study_count);
    *study = (Study){.subject = subject->name,
                     .input = subject->untrained ? "given probabilities" : analysis->inputs[k],
                     .kirchhoff = subject->kirchhoff,
                     .training = training,
                     .assumed = context.question->profile != nullptr,
                     .given = subject->untrained};
    if (!study->assumed && !study->given)
      context.fitter = fitter_new(context.arena, training, &context.question->fit);
    g_autoptr(GHashTable) estimates = g_hash_table_new(g_str_hash, g_str_equal);
    context.estimates = estimates;
    context.training = training;
    context.marker = context.question->marker;
    study->marker_status =
        context.marker ? MARKER_DECLARED : marker_search(context.arena, training, &context.marker);
    study->marker = context.marker ? context.marker->expr : nullptr;
    add_costs(study, &context);
    study->outlines = outlines_of(
        context.arena, &(OutlineRequest){subject, training, context.marker,
                                         context.question->profiles, context.at, context.at_count});
    add_judgements(study, &context);
    if (context.details & DETAIL_PROBABILITIES)
      add_probabilities(study, &context);
    if (context.details & DETAIL_LISTING && !study->given)
      add_lines(study, &context);
  }
  return true;
}

static const CostResult *cost_named(const Study *study, const char *name) {
  for (size_t k = 0; k < study->cost_count; k++)
    if (g_str_equal(study->costs[k].name, name))
      return &study->costs[k];
  return nullptr;
}

/* Compares a cost of one study with the later ones on its input, unless an earlier one did so. */
static void add_comparison(Results *results, Arena *arena, const ModelAnalysis *analysis,
                           size_t index, const char *name) {
  size_t total = analysis->subject_count * analysis->input_count, count = 0;
  const Study *studies = results->studies + results->study_count - total;
  Contender *contenders = nullptr;
  Comparison comparison = {.input = studies[index].input, .cost = name};
  for (size_t k = index % analysis->input_count; k < total; k += analysis->input_count) {
    const CostResult *cost = cost_named(&studies[k], name);
    if (cost && k < index)
      return;
    if (cost)
      *ARENA_PUSH(arena, contenders, count) = (Contender){studies[k].subject, studies[k].training,
                                                          cost->cost, &cost->estimate, cost->curve};
    if (cost && g_strcmp0(studies[k].subject, analysis->baseline) == 0)
      comparison.baseline = analysis->baseline;
  }
  if (count < 2)
    return;
  comparison.contenders = contenders;
  comparison.subject_count = count;
  compare(&comparison, arena);
  *ARENA_PUSH(arena, results->comparisons, results->comparison_count) = comparison;
}

static gint smallest_first(gconstpointer left, gconstpointer right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

/* Appends the sizes of the curves to those asked for. They start where training does, are dense as
 * far as a plot goes, and go on sparsely only to look for crossovers. */
static void add_curve_sizes(Arena *arena, const ModelAnalysis *analysis, double **at,
                            size_t *count) {
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
  double first = INFINITY, reach = 0;
  for (size_t k = 0; k < *count; k++)
    reach = fmax(reach, 2 * (*at)[k]);
  for (size_t k = 0; k < analysis->subject_count * analysis->input_count; k++) {
    const Training *training =
        &analysis->subjects[k / analysis->input_count].trainings[k % analysis->input_count];
    size_t cells = training->cell_count;
    first = fmin(first, cells ? (double)training->cells[0]->n : 2);
    reach = fmax(reach, cells ? CURVE_REACH * (double)training->cells[cells - 1]->n : CURVE_END);
    /* Without a formula, only the sizes that were run say anything. */
    for (size_t c = 0; cells <= FIT_LEAST_SIZES && c < cells; c++)
      g_array_append_vals(sizes, &(double){(double)training->cells[c]->n}, 1);
  }
  g_array_append_val(sizes, first);
  double end = analysis->subject_count > 1 ? CURVE_END : fmin(reach, CURVE_END), n = 1;
  int step = 0;
  while (n < end) {
    n = fmax(n + 1, round(exp2(step / CURVE_SIZES_PER_OCTAVE)));
    if (n > first)
      g_array_append_val(sizes, n);
    step += n < reach ? 1 : CURVE_STRIDE;
  }
  g_array_sort(sizes, smallest_first);
  const double *sorted = (const double *)sizes->data;
  for (guint k = 0; k < sizes->len; k++)
    if (k == 0 || sorted[k] > sorted[k - 1])
      *ARENA_PUSH(arena, *at, *count) = sorted[k];
}

static bool add_analysis(Results *results, Arena *arena, const ModelAnalysis *analysis,
                         Diagnostics *diagnostics) {
  double *at = nullptr;
  size_t count = 0;
  for (size_t k = 0; k < analysis->at.count; k++)
    *ARENA_PUSH(arena, at, count) = expr_value(analysis->at.items[k], 0);
  add_curve_sizes(arena, analysis, &at, &count);
  StudyContext context = {.arena = arena,
                          .analysis = analysis,
                          .at = at,
                          .at_count = analysis->at.count,
                          .curve_count = count - analysis->at.count,
                          .terms = analysis->terms,
                          .details = details_with_page(results->details),
                          .asked = results->details};
  size_t first = results->study_count;
  bool sound = true;
  for (size_t s = 0; s < analysis->subject_count; s++) {
    context.subject = &analysis->subjects[s];
    sound &= add_subject(results, context, analysis, diagnostics);
  }
  for (size_t s = first; sound && s < results->study_count; s++)
    for (size_t k = 0; k < results->studies[s].cost_count; k++)
      add_comparison(results, arena, analysis, s - first, results->studies[s].costs[k].name);
  return sound;
}

const Results *results_compute(Arena *arena, const Model *model, unsigned details,
                               Diagnostics *diagnostics) {
  Results *results = ARENA_NEW(arena, Results);
  *results = (Results){.seed = model->seed,
                       .details = details,
                       .entropies = model->entropies,
                       .entropy_count = model->entropy_count};
  bool sound = true;
  for (size_t a = 0; a < model->analysis_count; a++)
    sound &= add_analysis(results, arena, &model->analyses[a], diagnostics);
  return sound ? results : nullptr;
}

const CostPerNat *results_costs_per_nat(Arena *arena, const Results *results,
                                        const Entropy *entropy, size_t *count) {
  CostPerNat *ratios = nullptr;
  *count = 0;
  for (const Study *study = results->studies; study < results->studies + results->study_count;
       study++) {
    if (!(entropy->estimate > 0) || !g_str_equal(study->input, entropy->input))
      continue;
    for (const CostResult *cost = study->costs; cost < study->costs + study->cost_count; cost++)
      for (size_t k = 0; k < cost->estimate.observed_count; k++)
        if (cost->estimate.observed[k].n == entropy->n)
          *ARENA_PUSH(arena, ratios, *count) = (CostPerNat){
              study->subject, cost->name, cost->estimate.observed[k].mean / entropy->estimate};
  }
  return ratios;
}

bool results_meet_expectations(const Results *results) {
  for (size_t s = 0; s < results->study_count; s++)
    for (size_t k = 0; k < results->studies[s].judgement_count; k++)
      if (results->studies[s].judgements[k].verdict != VERDICT_PASS)
        return false;
  return true;
}
