/* The report for programs. Its keys keep their meaning; docs/commands.md lists them. */
#include "model/json.h"
#include "input/entropy.h"
#include "report/report.h"
#include "report/wording.h"

#include <math.h>

constexpr int FORMAT = 1;

typedef char *ExprPrinter(Arena *arena, const Expr *expr);

static json_t *number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

/* null stays null. */
static const char *written(Arena *arena, ExprPrinter *print, const Expr *expr) {
  return expr ? print(arena, expr) : nullptr;
}

static const char *rational_text(Arena *arena, mpq_srcptr value) {
  return value ? expr_text(arena, expr_number(arena, NO_SPAN, value)) : nullptr;
}

static json_t *formula_json(Arena *arena, const Formula *formula) {
  const Expr *sum = formula->status == FORMULA_UNRESOLVED ? nullptr : formula_expr(arena, formula);
  json_t *terms = json_array();
  for (size_t k = 0; sum && k < formula->term_count; k++) {
    const Term *term = &formula->terms[k];
    json_array_append_new(
        terms,
        json_pack("{ss so so ss* ss*}", "basis", expr_text(arena, term->basis), "coefficient",
                  number(term->coefficient), "stderr", number(term->standard_error), "exact",
                  term->surd ? expr_text(arena, term->surd) : rational_text(arena, term->exact),
                  "root_of", written(arena, expr_text, term->root_of)));
  }
  FormulaGrowth growth = formula_growth(arena, formula);
  return json_pack("{ss ss* ss* ss* so s{ss ss? ss?} sb ss* ss*}", "status",
                   formula_status_name(formula->status), "formula", written(arena, expr_text, sum),
                   "latex", written(arena, expr_latex, sum), "sympy",
                   written(arena, expr_sympy, sum), "terms", terms, "growth", "at_least",
                   expr_text(arena, growth.at_least), "at_most",
                   written(arena, expr_text, growth.at_most), "leading",
                   written(arena, expr_text, growth.leading), "misfits", formula->misfits, "reason",
                   prose_plain(arena, formula_remarks(arena, formula)), "error",
                   written(arena, expr_text, sum_with_error(arena, nullptr, formula->error)));
}

static json_t *values_json(Arena *arena, const SizedValue *values, size_t count) {
  json_t *rows = json_array();
  for (const SizedValue *v = values; v < values + count; v++)
    json_array_append_new(rows,
                          json_pack("{sI so so so so ss* ss* ss* ss*}", "n", (json_int_t)v->n,
                                    "mean", number(v->mean), "low", number(v->mean), "high",
                                    number(v->mean), "variance", number(v->variance), "probability",
                                    rational_text(arena, v->probability), "exact_mean",
                                    rational_text(arena, v->exact_mean), "exact_variance",
                                    rational_text(arena, v->exact_variance), "note", v->note));
  return rows;
}

static void add_numeric(json_t *cost, Arena *arena, const Numeric *numeric) {
  json_t *grammar = json_object_get(cost, "grammar");
  if (numeric->is_trained) {
    json_object_set_new(grammar, "trained",
                        json_pack("{so so so}", "mean", formula_json(arena, &numeric->mean),
                                  "variance", formula_json(arena, &numeric->variance), "values",
                                  values_json(arena, numeric->values, numeric->value_count)));
    return;
  }
  json_object_set_new(cost, "predicted", values_json(arena, numeric->values, numeric->value_count));
  json_object_set_new(cost, "input", json_null());
  TotalProbability total = sized_total(numeric->sized);
  ConfirmedExpansions expansions = numeric->expansions;
  Prose lines = PROSE(arena, equation_lines(arena, expansions.equations), expansions.standing,
                      expansions.standing ? "\n" : "");
  json_object_update_new(grammar, json_pack("{ss? ss?}", "total_probability",
                                            prose_plain(arena, total_probability_prose(total)),
                                            "singular_expansions", prose_plain(arena, lines)));
  if (numeric->series || numeric->counting_series)
    json_object_set_new(cost, "series",
                        json_pack("{ss? ss? so}", "probabilities",
                                  written(arena, expr_text, numeric->series), "words",
                                  written(arena, expr_text, numeric->counting_series), "values",
                                  values_json(arena, numeric->small, numeric->small_count)));
}

static json_t *closed_forms_json(Arena *arena, const Derivation *derivation, ExprPrinter *print) {
  return json_pack("{ss? ss? ss?}", "generating_function",
                   written(arena, print, derivation->generating_function), "mean",
                   written(arena, print, derivation->mean), "variance",
                   written(arena, print, derivation->variance));
}

static json_t *derivation_json(Arena *arena, const CostResult *cost) {
  const Derivation *derivation = cost->derivation;
  json_t *json = json_pack("{ss?}", "equations", equation_lines(arena, derivation->equations));
  json_object_update_new(json, closed_forms_json(arena, derivation, expr_text));
  json_object_update_new(
      json, json_pack("{sb ss* ss* so so}", "conditioned", derivation->conditioned, "reason",
                      prose_plain(arena, derivation->reason), "note", cost->quotient_note, "latex",
                      closed_forms_json(arena, derivation, expr_latex), "sympy",
                      closed_forms_json(arena, derivation, expr_sympy)));
  return json;
}

static json_t *observed_json(Arena *arena, const Estimate *estimate) {
  json_t *rows = json_array();
  for (size_t k = 0; k < estimate->observed_count; k++) {
    Observation row = estimate->observed[k];
    json_array_append_new(rows, json_pack("{sI sI so so ss* ss*}", "n", (json_int_t)row.n, "runs",
                                          (json_int_t)row.runs, "mean", number(row.mean),
                                          "variance", number(row.variance), "exact_mean",
                                          rational_text(arena, row.exact_mean), "exact_variance",
                                          rational_text(arena, row.exact_variance)));
  }
  return rows;
}

static json_t *predicted_json(const Estimate *estimate) {
  json_t *rows = json_array();
  for (size_t k = 0; k < estimate->predicted_count; k++) {
    Prediction row = estimate->predicted[k];
    json_array_append_new(rows, json_pack("{sI so so so so}", "n", (json_int_t)row.n, "mean",
                                          number(row.mean), "low", number(row.low), "high",
                                          number(row.high), "variance", number(row.variance)));
  }
  return rows;
}

static json_t *texts_json(const char *const *texts) {
  json_t *array = json_array();
  for (; *texts; texts++)
    json_array_append_new(array, json_string(*texts));
  return array;
}

static json_t *sensitivities_json(const Study *study, const Sensitivities *sensitivities) {
  json_t *rows = json_array();
  for (const Sensitivity *s = sensitivities->items; s < sensitivities->items + sensitivities->count;
       s++)
    json_array_append_new(
        rows, json_pack("{ss sI so so so}", "name",
                        study->training->kirchhoff->grammar->rules[s->rule].probability, "n",
                        (json_int_t)sensitivities->n, "estimate", number(s->probability), "margin",
                        number(s->margin), "derivative", number(s->derivative)));
  return rows;
}

static json_t *cost_json(Arena *arena, const Study *study, const CostResult *cost) {
  static const char *const marker_statuses[] = {[MARKER_UNSOUGHT] = "not sought",
                                                [MARKER_DECLARED] = "declared",
                                                [MARKER_FOUND] = "found",
                                                [MARKER_NOT_FOUND] = "not found",
                                                [MARKER_IMPOSSIBLE] = "none exists"};
  const Estimate *estimate = &cost->estimate;
  const Formula *least = &cost->floor.least;
  json_t *json = json_pack(
      "{ss ss ss ss* ss so so so* so so}", "subject", study->subject, "input", study->input, "cost",
      cost->name, "marker", study->marker ? expr_text(arena, study->marker) : nullptr,
      "marker_status", marker_statuses[study->marker_status], "mean",
      formula_json(arena, &estimate->mean), "variance", formula_json(arena, &estimate->variance),
      "grammar", cost->derivation ? derivation_json(arena, cost) : nullptr, "observed",
      observed_json(arena, estimate), "predicted", predicted_json(estimate));
  json_object_update_new(
      json,
      json_pack("{so ss* ss* sb so*}", "uncosted", texts_json(cost->uncosted), "compiler",
                cost->compiler, "lower_bound",
                least->status == FORMULA_EXACT ? formula_text(arena, least) : nullptr,
                "independent_of_input", cost->floor.is_all || cost->is_steady, "sensitivity",
                cost->sensitivities ? sensitivities_json(study, cost->sensitivities) : nullptr));
  json_object_update_new(json,
                         json_pack("{so*}", "skipped", skips_to_json(study->training->skips)));
  if (cost->numeric)
    add_numeric(json, arena, cost->numeric);
  return json;
}

static json_t *ranking_json(const Comparison *comparison, const Ranking *ranking) {
  json_t *rows = json_array();
  for (const Standing *s = ranking->standings; s < ranking->standings + comparison->subject_count;
       s++)
    json_array_append_new(rows,
                          json_pack("{ss so so so so so so so}", "subject", s->subject, "rank",
                                    s->rank ? json_integer((json_int_t)s->rank) : json_null(),
                                    "mean", number(s->at.mean), "low", number(s->at.low), "high",
                                    number(s->at.high), "ratio", number(s->ratio), "ratio_low",
                                    number(s->ratio_low), "ratio_high", number(s->ratio_high)));
  return json_pack("{sI sb so}", "n", (json_int_t)ranking->n, "observed", ranking->observed,
                   "subjects", rows);
}

static json_t *comparison_json(const Comparison *comparison) {
  json_t *rankings = json_array(), *crossovers = json_array();
  for (size_t k = 0; k < comparison->ranking_count; k++)
    json_array_append_new(rankings, ranking_json(comparison, &comparison->rankings[k]));
  for (const Crossover *c = comparison->crossovers;
       c < comparison->crossovers + comparison->crossover_count; c++)
    json_array_append_new(crossovers,
                          json_pack("{ss ss so so so}", "cheaper_before", c->cheaper_before,
                                    "cheaper_after", c->cheaper_after, "n", number(c->n), "low",
                                    number(c->low), "high", number(c->high)));
  json_t *alternations = json_array();
  for (const Alternation *a = comparison->alternations;
       a < comparison->alternations + comparison->alternation_count; a++)
    json_array_append_new(alternations,
                          json_pack("{s[ss] so so ss?}", "subjects", a->subjects[0], a->subjects[1],
                                    "low", number(a->low), "high", number(a->high), "cheaper_after",
                                    a->cheaper_after));
  return json_pack("{ss ss ss? so so so}", "input", comparison->input, "cost", comparison->cost,
                   "baseline", comparison->baseline, "rankings", rankings, "crossovers", crossovers,
                   "alternations", alternations);
}

static json_t *judgement_json(const Study *study, Judgement judgement) {
  return json_pack("{ss ss ss ss ss}", "text", judgement.text, "verdict",
                   verdict_name(judgement.verdict), "subject", study->subject, "input",
                   study->input, "reason", judgement.reason);
}

static json_t *probability_json(Arena *arena, const Study *study, const ProbabilityResult *result) {
  json_t *rows = json_array();
  for (size_t k = 0; result->trained && k < study->training->cell_count; k++) {
    Probability p = result->trained[k];
    json_array_append_new(rows, json_pack("{sI so s[oo] s[oo] s[oo]}", "n", (json_int_t)p.n,
                                          "estimate", number(p.estimate), "interval95",
                                          number(p.low95), number(p.high95), "interval99",
                                          number(p.low99), number(p.high99), "paper_interval95",
                                          number(p.fisher_low95), number(p.fisher_high95)));
  }
  return json_pack("{ss ss ss ss ss* so}", "subject", study->subject, "input", study->input, "name",
                   result->name, "rule", result->rule, "formula",
                   written(arena, expr_text, result->assumed), "trained", rows);
}

static json_t *line_json(Arena *arena, const Study *study, const LineResult *line) {
  return json_pack("{ss ss ss sI ss so}", "subject", study->subject, "input", study->input, "file",
                   line->file, "line", (json_int_t)line->number, "text", line->text, "mean",
                   formula_json(arena, line->frequency));
}

static json_t *reals_json(const double *values, size_t count) {
  json_t *array = json_array();
  for (size_t k = 0; k < count; k++)
    json_array_append_new(array, number(values[k]));
  return array;
}

static json_t *profile_json(const char *name, const Outline *outline, const SizedProfile *sized) {
  if (sized->error.reason)
    return json_pack("{ss ss ss}", "cost", name, "status", "unresolved", "reason",
                     sized->error.reason);
  bool is_trained = outline->source.is_trained;
  DepthProfile profile = sized->profile;
  return json_pack("{ss ss sb so so so* so* so}", "cost", name, "status",
                   is_trained                   ? "observed"
                   : outline->source.is_between ? "interpolated"
                                                : "extrapolated",
                   "conditioned", is_trained, "total", number(profile.total), "mean_depth",
                   number(profile.mean_depth), "depth_margin",
                   is_trained ? nullptr : number(sized->error.depth_margin), "miss",
                   is_trained ? nullptr : number(sized->error.miss), "means",
                   reals_json(profile.means, profile.count));
}

static json_t *heights_json(Heights heights, bool is_conditioned) {
  return heights.chances ? json_pack("{sb so so so}", "conditioned", is_conditioned, "mean",
                                     number(heights.mean), "variance", number(heights.variance),
                                     "chances", reals_json(heights.chances, heights.count))
                         : nullptr;
}

static json_t *outline_json(const Study *study, const Outline *outline, unsigned details) {
  const Outlines *outlines = &study->outlines;
  const Extrapolation *source = &outline->source;
  json_t *profiles = json_array();
  json_t *layers = details & DETAIL_PROBABILITIES && !source->reason ? json_array() : nullptr;
  for (size_t k = 0; k < outlines->profiles.count; k++)
    json_array_append_new(
        profiles, profile_json(outlines->profiles.items[k].name, outline, &outline->profiles[k]));
  for (size_t depth = 0; layers && depth < source->probabilities.count; depth++)
    json_array_append_new(
        layers, reals_json(layer(source->probabilities, depth), source->counts.scheme->rule_count));
  json_t *height =
      outlines->has_heights
          ? json_pack("{so* so* ss* ss*}", "observed", heights_json(outline->observed, true),
                      "scheme", heights_json(outline->computed, false), "reason",
                      outline->height_reason, "caution", outline->height_caution)
          : nullptr;
  return json_pack("{ss ss sI ss* ss* so so* so*}", "subject", study->subject, "input",
                   study->input, "n", (json_int_t)outline->n, "form",
                   source->reason ? nullptr : source->form, "reason", source->reason, "profiles",
                   profiles, "height", height, "probabilities", layers);
}

/* null if no subject is a scheme. */
static json_t *outlines_json(const Results *results) {
  json_t *array = nullptr;
  for (const Study *study = results->studies; study < results->studies + results->study_count;
       study++)
    for (size_t k = 0; k < study->outlines.count; k++) {
      array = array ? array : json_array();
      json_array_append_new(array,
                            outline_json(study, &study->outlines.items[k], results->details));
    }
  return array;
}

static json_t *entropies_json(Arena *arena, const Results *results) {
  json_t *rows = json_array();
  for (const Entropy *entropy = results->entropies;
       entropy < results->entropies + results->entropy_count; entropy++) {
    size_t count = 0;
    const CostPerNat *ratios = results_costs_per_nat(arena, results, entropy, &count);
    json_t *per_nat = json_array();
    for (size_t k = 0; k < count; k++)
      if (isfinite(ratios[k].ratio))
        json_array_append_new(per_nat, json_pack("{ss ss sf}", "subject", ratios[k].subject, "cost",
                                                 ratios[k].cost, "ratio", ratios[k].ratio));
    json_array_append_new(
        rows, json_pack("{ss sI sf sf sb sI sI sf sf so}", "input", entropy->input, "n",
                        (json_int_t)entropy->n, "estimate", entropy->estimate, "mse_bound",
                        entropy_bound(entropy, (double)entropy->samples), "independent",
                        entropy->independent, "buckets", (json_int_t)entropy->buckets, "samples",
                        (json_int_t)entropy->samples, "accuracy", entropy->accuracy,
                        "samples_needed", entropy_samples_needed(entropy), "costs", per_nat));
  }
  return rows;
}

json_t *results_json(const Results *results) {
  g_autoptr(Arena) scratch = arena_new();
  json_t *costs = json_array(), *expectations = json_array(), *comparisons = json_array();
  json_t *probabilities = results->details & DETAIL_PROBABILITIES ? json_array() : nullptr;
  json_t *lines = results->details & DETAIL_LISTING ? json_array() : nullptr;
  for (size_t s = 0; s < results->study_count; s++) {
    const Study *study = &results->studies[s];
    for (size_t k = 0; k < study->cost_count; k++)
      json_array_append_new(costs, cost_json(scratch, study, &study->costs[k]));
    for (size_t k = 0; probabilities && k < study->probability_count; k++)
      json_array_append_new(probabilities,
                            probability_json(scratch, study, &study->probabilities[k]));
    for (size_t k = 0; k < study->judgement_count; k++)
      json_array_append_new(expectations, judgement_json(study, study->judgements[k]));
    for (size_t k = 0; lines && k < study->line_count; k++)
      if (study->lines[k].frequency)
        json_array_append_new(lines, line_json(scratch, study, &study->lines[k]));
  }
  for (size_t k = 0; k < results->comparison_count; k++)
    json_array_append_new(comparisons, comparison_json(&results->comparisons[k]));
  json_t *root = json_pack(
      "{si sI so so* so* so so so}", "format", FORMAT, "seed", (json_int_t)results->seed, "results",
      costs, "probabilities", probabilities, "listing", lines, "comparisons", comparisons,
      "expectations", expectations, "entropy", entropies_json(scratch, results));
  json_object_update_new(root, json_pack("{so*}", "schemes", outlines_json(results)));
  return root;
}

void report_json(FILE *out, const Results *results) {
  json_auto_t *root = results_json(results);
  json_dumpf(root, out, JSON_INDENT(2));
  fputc('\n', out);
}
