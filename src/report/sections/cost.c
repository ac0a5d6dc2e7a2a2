/* One cost of one study: its formulas first, then the evidence, then what was asked for. */
#include "grammar/print.h"
#include "grammar/reduce.h"
#include "report/sections/parts.h"

#include <math.h>
#include <string.h>

constexpr int VALUE_DIGITS = 10;
constexpr int FRACTION_LENGTH_LIMIT = 28;
constexpr int LISTED_SENSITIVITIES = 8;
constexpr int HEADLINE_SIZES = 2;

static Prose standing_of(Arena *arena, const Formula *formula) {
  const char *standing = formula_standing(formula);
  if (formula->status == FORMULA_UNRESOLVED)
    return prose_tag(PROSE_TAG_DOUBTFUL, standing);
  if (formula->misfits)
    return prose_tag(PROSE_TAG_DOUBTFUL, arena_format(arena, "%s, but it MISFITS", standing));
  bool is_sure = formula->status == FORMULA_EXACT && !formula->is_frozen;
  return prose_tag(is_sure ? PROSE_TAG_SURE : PROSE_TAG, standing);
}

static DocumentPart *add_formula(DocumentPart *parent, const char *label, const Formula *formula) {
  Arena *arena = parent->arena;
  const Expr *sum = formula->status == FORMULA_UNRESOLVED
                        ? nullptr
                        : sum_with_error(arena, formula_expr(arena, formula), formula->error);
  DocumentPart *field = FIELD(parent, label, sum, standing_of(arena, formula));
  NOTE(field, formula_remarks(arena, formula));
  for (const Term *term = formula->terms; term < formula->terms + formula->term_count; term++)
    if (term->root_of)
      NOTE(field, figure(arena, term->coefficient, VALUE_DIGITS),
           term->surd ? " is " : " is a root of ", term->surd ? term->surd : term->root_of);
  return field;
}

/* At the first sizes asked for; and where there is no formula, at the largest that was run. */
static void add_headline_values(DocumentPart *answer, const Estimate *estimate) {
  Arena *arena = answer->arena;
  if (estimate->mean.status == FORMULA_UNRESOLVED && estimate->observed_count) {
    Observation last = estimate->observed[estimate->observed_count - 1];
    FIELD(answer, "observed", "a mean of ", figure(arena, last.mean, MEAN_DIGITS),
          " at n = ", last.n);
  }
  for (size_t k = 0; k < MIN(estimate->predicted_count, HEADLINE_SIZES); k++) {
    Prediction at = estimate->predicted[k];
    if (!isfinite(at.mean))
      continue;
    DocumentPart *field = FIELD(answer, "predicted", "a mean of ",
                                figure(arena, at.mean, MEAN_DIGITS), " at n = ", (int64_t)at.n);
    if (at.low < at.high)
      NOTE(field, "95% interval: ", interval(arena, at.low, at.high, MEAN_DIGITS));
  }
}

static void add_floor(DocumentPart *answer, const Study *study, const CostResult *cost) {
  if (cost->floor.least.status == FORMULA_EXACT)
    FIELD(answer, cost->floor.is_all ? "exactly" : "at least",
          formula_expr(answer->arena, &cost->floor.least),
          prose_tag(PROSE_TAG_SURE, study->marker_status == MARKER_FOUND
                                        ? "in every run, given the size marker"
                                        : "in every run"));
}

static void add_cautions(DocumentPart *answer, const Study *study, const CostResult *cost) {
  if (cost->floor.is_all || cost->is_steady)
    NOTE(answer, cost->floor.is_all ? "This" : "At these sizes, this",
         " cost does not depend on the input.");
  if (*cost->uncosted)
    NOTE(answer, "This leaves out the work done inside: ",
         (char *)arena_own(answer->arena, g_strjoinv(", ", (char **)cost->uncosted), g_free), ".");
  if (study->given && sized_total(cost->numeric->sized).is_below_one)
    NOTE(answer, "The grammar is inconsistent: its words have total probability ",
         total_probability_prose(sized_total(cost->numeric->sized)),
         ". The results are those among its words of size n.");
}

static void add_observed(DocumentPart *section, const Estimate *estimate, unsigned details) {
  Arena *arena = section->arena;
  DocumentPart *table = TABLE(section, "rrrrrr", "n", "runs", "observed mean", "formula",
                              "observed variance", "formula");
  for (size_t k = 0; k < estimate->observed_count; k++) {
    Observation observed = estimate->observed[k];
    if (size_is_listed(details, k, estimate->observed_count))
      ROW(table, observed.n, observed.runs, figure(arena, observed.mean, MEAN_DIGITS),
          figure(arena, estimate->fitted[k].mean, MEAN_DIGITS),
          figure(arena, observed.variance, SPREAD_DIGITS),
          figure(arena, estimate->fitted[k].variance, SPREAD_DIGITS));
  }
}

static void add_predicted(DocumentPart *section, const Estimate *estimate) {
  Arena *arena = section->arena;
  DocumentPart *table = TABLE(section, "rrrr", "n", "predicted mean", "95% interval", "variance");
  for (size_t k = 0; k < estimate->predicted_count; k++) {
    Prediction at = estimate->predicted[k];
    ROW(table, (int64_t)at.n, figure(arena, at.mean, MEAN_DIGITS),
        interval(arena, at.low, at.high, MEAN_DIGITS), figure(arena, at.variance, SPREAD_DIGITS));
  }
}

/* As a fraction, if that is known and short. */
static const char *value_text(Arena *arena, double value, mpq_srcptr exact) {
  const char *fraction = exact ? expr_text(arena, expr_number(arena, NO_SPAN, exact)) : nullptr;
  return fraction && strlen(fraction) <= FRACTION_LENGTH_LIMIT ? fraction
                                                               : figure(arena, value, VALUE_DIGITS);
}

static void add_derived_values(DocumentPart *section, const Numeric *numeric) {
  Arena *arena = section->arena;
  DocumentPart *table = TABLE(section, "rrrl", "n", "mean", "variance", "");
  for (const SizedValue *v = numeric->values; v < numeric->values + numeric->value_count; v++)
    ROW(table, v->n, value_text(arena, v->mean, v->exact_mean),
        value_text(arena, v->variance, v->exact_variance), v->note);
}

static void add_values(DocumentPart *answer, const Study *study, const CostResult *cost,
                       unsigned details) {
  const Estimate *estimate = &cost->estimate;
  if (!estimate->observed_count && !estimate->predicted_count)
    return;
  DocumentPart *section = SECTION(answer, details & DETAIL_PAGE ? "the values at each size" : "");
  if (estimate->observed_count)
    add_observed(section, estimate, details);
  if (study->given)
    add_derived_values(section, cost->numeric);
  else if (estimate->predicted_count)
    add_predicted(section, estimate);
}

static void add_step(DocumentPart *section, Prose title, const Expr *formula) {
  if (formula)
    DISPLAY(TOPIC(section, title), formula);
}

static void add_equations(DocumentPart *section, const char *title, Exprs equations,
                          const char *note) {
  if (equations.count == 0)
    return;
  DocumentPart *topic = TOPIC(section, title);
  for (size_t k = 0; k < equations.count; k++)
    DISPLAY(topic, equations.items[k]);
  NOTE(topic, note);
}

static void add_grammar(DocumentPart *section, const Kirchhoff *kirchhoff) {
  bool is_encoding = grammar_is_encoding(kirchhoff->grammar);
  DocumentPart *topic =
      TOPIC(section, is_encoding ? "the grammar" : "from the program to a grammar");
  if (!is_encoding)
    NOTE(topic, "A run is a word of this grammar, and each branch has a probability. Rules without "
                "a choice are written out where they are used.");
  LISTING(topic, grammar_text(section->arena, grammar_reduce(section->arena, kirchhoff)));
}

static void add_derivation(DocumentPart *answer, const Study *study, const CostResult *cost,
                           unsigned details) {
  Arena *arena = answer->arena;
  const Derivation *derivation = cost->derivation;
  const char *marker = derivation->marker ? expr_text(arena, derivation->marker) : nullptr;
  DocumentPart *section = SECTION(answer, "derivation, with y marking the cost",
                                  marker ? " and z the size, " : "", prose_code(marker));
  if (details & DETAIL_PAGE)
    add_grammar(section, study->kirchhoff);
  const char *given = derivation->conditioned ? "at size n" : "over all sizes";
  add_equations(section, "equations", derivation->equations, nullptr);
  add_step(section, prose_text("generating function"), derivation->generating_function);
  add_step(section, PROSE(arena, "the grammar's mean ", given), derivation->mean);
  add_step(section, PROSE(arena, "the grammar's variance ", given, " (not the program's)"),
           derivation->variance);
  NOTE(section, derivation->reason);
  if (cost->numeric)
    add_equations(section, "singular expansions at y = 1", cost->numeric->expansions.equations,
                  cost->numeric->expansions.standing);
}

static void add_trained_grammar(DocumentPart *answer, const Numeric *numeric) {
  const SizedValue *value = numeric->values;
  DocumentPart *section =
      SECTION(answer, "the grammar's own, with the probabilities trained at n = ", value->n);
  add_formula(section, "mean", &numeric->mean);
  add_formula(section, "variance", &numeric->variance);
  if (!value->note)
    NOTE(section, "At that size its mean is ", figure(answer->arena, value->mean, MEAN_DIGITS),
         " and its variance ", figure(answer->arena, value->variance, SPREAD_DIGITS), ".");
}

static void add_series(DocumentPart *answer, const Numeric *numeric) {
  static const char missing[] =
      "not found: a coefficient is infinite or irrational, or the grammar passes a limit";
  Arena *arena = answer->arena;
  PARAGRAPH(SECTION(answer, "series of the probabilities"), numeric->series,
            numeric->series ? "" : missing);
  DocumentPart *words =
      SECTION(answer, "series that counts the words, each as often as it has parses");
  PARAGRAPH(words, numeric->counting_series, numeric->counting_series ? "" : missing);
  if (numeric->small_count == 0)
    return;
  DocumentPart *table = TABLE(words, "rrrr", "n", "probability", "mean", "variance");
  for (const SizedValue *v = numeric->small; v < numeric->small + numeric->small_count; v++)
    ROW(table, v->n, value_text(arena, rational_value(v->probability), v->probability),
        value_text(arena, v->mean, v->exact_mean),
        value_text(arena, v->variance, v->exact_variance));
}

static void add_sensitivities(DocumentPart *answer, const Grammar *grammar,
                              const Sensitivities *sensitivities) {
  Arena *arena = answer->arena;
  DocumentPart *section = SECTION(answer, "sensitivity of the mean at n = ", sensitivities->n);
  if (sensitivities->reason) {
    PARAGRAPH(section, sensitivities->reason);
    return;
  }
  DocumentPart *table =
      TABLE(section, "lrrrrl", "p", "estimate", "+-", "d mean / d p", "+- in the mean", "rule");
  for (size_t k = 0; k < MIN(sensitivities->count, LISTED_SENSITIVITIES); k++) {
    Sensitivity item = sensitivities->items[k];
    const Rule *rule = &grammar->rules[item.rule];
    ROW(table, expr_symbol(arena, rule->probability), figure(arena, item.probability, MEAN_DIGITS),
        figure(arena, item.margin, 2), figure(arena, item.derivative, SPREAD_DIGITS),
        figure(arena, fabs(item.derivative) * item.margin, 2),
        prose_code(grammar_rule_text(arena, grammar, rule)));
  }
}

void add_cost(DocumentPart *parent, const Study *study, const CostResult *cost, unsigned details) {
  DocumentPart *answer = ANSWER(parent, study_title(parent->arena, cost->name, study));
  NOTE(add_formula(answer, "mean", &cost->estimate.mean), cost->quotient_note);
  add_formula(answer, "variance", &cost->estimate.variance);
  add_floor(answer, study, cost);
  if (details & DETAIL_PAGE) {
    add_headline_values(answer, &cost->estimate);
    plot_cost(GALLERY(answer), study, cost);
  }
  add_cautions(answer, study, cost);
  add_values(answer, study, cost, details);
  if (details & DETAIL_DERIVATION && cost->derivation)
    add_derivation(answer, study, cost, details);
  else if (details & DETAIL_PAGE)
    add_grammar(SECTION(answer, "derivation"), study->kirchhoff);
  if (details & DETAIL_DERIVATION && cost->numeric && cost->numeric->is_trained)
    add_trained_grammar(answer, cost->numeric);
  if (details & DETAIL_SERIES && study->given)
    add_series(answer, cost->numeric);
  if (cost->sensitivities)
    add_sensitivities(answer, study->training->kirchhoff->grammar, cost->sensitivities);
}
