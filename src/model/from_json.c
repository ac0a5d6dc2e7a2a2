/* Each reader takes whatever it is given, notes if that is unsound, and returns something harmless.
 */
#include "expr/lower.h"
#include "grammar/depth.h"
#include "model/json.h"
#include "model/packing.h"

#include <math.h>

typedef struct {
  Arena *arena;
  bool unsound;
} ModelReader;

/* Runs over the array under a key, for as long as all is sound. */
#define FOR_EACH(item, reader, object, key)                                                        \
  for (json_t *all = array_at(reader, object, key), *(item) = nullptr; all; all = nullptr)         \
    for (size_t at = 0; !(reader)->unsound && ((item) = json_array_get(all, at)); at++)

static bool require(ModelReader *reader, bool condition) {
  reader->unsound |= !condition;
  return !reader->unsound;
}

static json_t *array_at(ModelReader *reader, json_t *object, const char *key) {
  json_t *array = json_object_get(object, key);
  return require(reader, json_is_array(array)) ? array : nullptr;
}

static const char *optional_text(const ModelReader *reader, json_t *object, const char *key) {
  return arena_text(reader->arena, json_string_value(json_object_get(object, key)));
}

static const char *text_of(ModelReader *reader, json_t *json) {
  return require(reader, json_is_string(json)) ? arena_text(reader->arena, json_string_value(json))
                                               : "";
}

static const char *text_at(ModelReader *reader, json_t *object, const char *key) {
  return text_of(reader, json_object_get(object, key));
}

static size_t index_of(ModelReader *reader, json_t *json, size_t end) {
  json_int_t value = json_integer_value(json);
  return require(reader, json_is_integer(json) && value >= 0 && (size_t)value < end) ? (size_t)value
                                                                                     : 0;
}

static size_t index_at(ModelReader *reader, json_t *object, const char *key, size_t end) {
  return index_of(reader, json_object_get(object, key), end);
}

static int64_t size_at(ModelReader *reader, json_t *object) {
  return (int64_t)index_at(reader, object, "n", SIZE_LARGEST + 1);
}

static bool flag_at(json_t *object, const char *key) {
  return json_is_true(json_object_get(object, key));
}

static const Expr *expr_of(ModelReader *reader, json_t *json, Kind widest) {
  const Expr *expr = expr_parse(reader->arena, text_of(reader, json));
  require(reader, expr && (expr->kind == widest || expr->kind <= MIN(widest, KIND_FUNCTION)));
  return expr;
}

static void read_rule(ModelReader *reader, Grammar *grammar, json_t *json) {
  Rule rule = {.left = index_at(reader, json, "left", grammar->symbol_count),
               .probability = optional_text(reader, json, "probability")};
  json_t *given = json_object_get(json, "given");
  rule.given = given ? expr_of(reader, given, KIND_NUMBER) : nullptr;
  double chance = rule.given && !reader->unsound ? expr_value(rule.given, 0) : 0;
  /* A probability that takes the rest of irrational ones may be off by rounding. */
  require(reader, fabs(chance - 0.5) < 0.5 + 1e-9);
  require(reader, grammar->rule_count == 0 || grammar_is_given(grammar) == (given != nullptr));
  size_t *right = nullptr;
  FOR_EACH (symbol, reader, json, "right")
    *ARENA_PUSH(reader->arena, right, rule.length) =
        index_of(reader, symbol, grammar->symbol_count);
  rule.right = right;
  json_t *saved = json_object_get(json, "steps");
  size_t *steps = saved ? ARENA_ARRAY(reader->arena, size_t, rule.length + 1) : nullptr;
  for (size_t k = 0; steps && k < rule.length; k++)
    steps[k] = index_of(reader, json_array_get(saved, k), 2);
  rule.steps = steps;
  require(reader, grammar->rule_count == 0 || grammar_is_scheme(grammar) == (steps != nullptr));
  require(reader, !steps || (!given && grammar->rule_count < SCHEME_RULE_LIMIT));
  if (!reader->unsound && require(reader, !grammar->symbols[rule.left].terminal))
    grammar_add_rule(grammar, rule);
}

static void read_mark(ModelReader *reader, Grammar *grammar, json_t *json) {
  Mark mark = {.selector = op_named(text_at(reader, json, "selector")),
               .terminal = index_at(reader, json, "terminal", grammar->symbol_count),
               .text = optional_text(reader, json, "text"),
               .listing = index_at(reader, json, "listing", MAX(grammar->listing_count, 1)),
               .line = index_at(reader, json, "line", INT32_MAX),
               .weight = (uint32_t)index_at(reader, json, "weight", (size_t)UINT32_MAX + 1),
               .column = (uint32_t)json_integer_value(json_object_get(json, "column")),
               .scope = (uint32_t)json_integer_value(json_object_get(json, "scope")),
               .uncosted = flag_at(json, "uncosted")};
  require(reader, mark.text || (!mark.uncosted && mark.selector != OP_TERMINAL));
  if (require(reader, mark.selector != OP_COUNT) &&
      require(reader, grammar->symbols[mark.terminal].terminal))
    grammar_add_mark(grammar, mark);
}

static ListingPoint point_at(ModelReader *reader, json_t *range, size_t first) {
  return (ListingPoint){(uint32_t)index_of(reader, json_array_get(range, first), UINT32_MAX),
                        (uint32_t)index_of(reader, json_array_get(range, first + 1), UINT32_MAX)};
}

static void read_listing(ModelReader *reader, Grammar *grammar, json_t *json) {
  size_t index =
      grammar_add_listing(grammar, text_at(reader, json, "name"), text_at(reader, json, "text"));
  Listing *listing = &grammar->listings[index];
  if (!json_object_get(json, "ranges"))
    return;
  FOR_EACH (range, reader, json, "ranges")
    *ARENA_PUSH(reader->arena, listing->ranges, listing->range_count) =
        (SourceRange){point_at(reader, range, 0), point_at(reader, range, 2),
                      json_integer_value(json_array_get(range, 4)) == 1};
}

static const Grammar *read_grammar(ModelReader *reader, json_t *json) {
  Grammar *grammar = grammar_new(reader->arena);
  grammar->open = flag_at(json, "open");
  grammar->compiler = optional_text(reader, json, "compiler");
  FOR_EACH (symbol, reader, json, "symbols") {
    const char *name = optional_text(reader, symbol, "name");
    require(reader, name || flag_at(symbol, "terminal"));
    grammar_add_symbol(grammar, name, flag_at(symbol, "terminal"));
  }
  require(reader, grammar->symbol_count > 0 && !grammar->symbols[0].terminal);
  FOR_EACH (listing, reader, json, "listings")
    read_listing(reader, grammar, listing);
  FOR_EACH (rule, reader, json, "rules")
    read_rule(reader, grammar, rule);
  FOR_EACH (mark, reader, json, "marks")
    read_mark(reader, grammar, mark);
  return reader->unsound ? grammar : grammar_with_tallies(reader->arena, grammar);
}

static Exprs read_exprs(ModelReader *reader, json_t *object, const char *key, Kind widest) {
  Exprs exprs = {};
  FOR_EACH (item, reader, object, key)
    *ARENA_PUSH(reader->arena, exprs.items, exprs.count) = expr_of(reader, item, widest);
  return exprs;
}

static NamedCosts read_costs(ModelReader *reader, json_t *object, const char *key) {
  NamedCosts costs = {};
  FOR_EACH (item, reader, object, key)
    *ARENA_PUSH(reader->arena, costs.items, costs.count) = (NamedCost){
        text_at(reader, item, "name"), expr_of(reader, json_object_get(item, "cost"), KIND_FORM)};
  return costs;
}

static CountSettings read_settings(ModelReader *reader, json_t *object, const char *key) {
  CountSettings settings = {};
  FOR_EACH (item, reader, object, key) {
    CountSetting setting = {expr_of(reader, json_object_get(item, "count"), KIND_FORM),
                            read_exprs(reader, item, "values", KIND_FUNCTION)};
    require(reader, setting.values.count > 0);
    *ARENA_PUSH(reader->arena, settings.items, settings.count) = setting;
  }
  return settings;
}

static Expectations read_expectations(ModelReader *reader, json_t *object) {
  Expectations expectations = {};
  if (!json_object_get(object, "expectations"))
    return expectations;
  FOR_EACH (item, reader, object, "expectations") {
    Expectation expectation = {
        text_at(reader, item, "text"),
        (Statistic)name_index(STATISTIC_NAMES, text_at(reader, item, "statistic")),
        expr_of(reader, json_object_get(item, "cost"), KIND_FORM),
        (Claim)name_index(CLAIM_NAMES, text_at(reader, item, "claim")),
        expr_of(reader, json_object_get(item, "bound"), KIND_FUNCTION)};
    require(reader, STATISTIC_NAMES[expectation.statistic] && CLAIM_NAMES[expectation.claim]);
    *ARENA_PUSH(reader->arena, expectations.items, expectations.count) = expectation;
  }
  return expectations;
}

static double *read_extremes(ModelReader *reader, json_t *cell, size_t count) {
  json_t *saved = json_object_get(cell, "extremes");
  double *extremes = ARENA_ARRAY(reader->arena, double, count);
  for (size_t k = 0; k < count && require(reader, json_is_number(json_array_get(saved, k))); k++)
    extremes[k] = json_number_value(json_array_get(saved, k));
  return extremes;
}

static CellShape read_shape(ModelReader *reader, json_t *json, size_t free_count) {
  if (!json_object_get(json, "tracked"))
    return (CellShape){.free_count = free_count, .tracked_count = free_count};
  Form *forms = ARENA_NEW(reader->arena, Form);
  size_t count = 0;
  FOR_EACH (weights, reader, json, "tracked") {
    if (!require(reader, json_array_size(weights) == free_count + 1))
      break;
    Form form = form_new(reader->arena, free_count);
    for (size_t k = 0; k <= free_count; k++)
      mpq_set_si(form.weights + k, (long)json_integer_value(json_array_get(weights, k)), 1);
    *ARENA_PUSH(reader->arena, forms, count) = form;
  }
  size_t unit = json_object_get(json, "unit") ? index_at(reader, json, "unit", UINT32_MAX) : 0;
  return (CellShape){free_count, count, forms, (uint32_t)unit};
}

static Skips read_skips(ModelReader *reader, json_t *json) {
  Skips skips = {};
  if (!json_object_get(json, "skipped"))
    return skips;
  FOR_EACH (item, reader, json, "skipped") {
    ARENA_PUSH(reader->arena, skips.items, skips.count)->n = size_at(reader, item);
    skips.items[skips.count - 1].words = index_at(reader, item, "words", INT64_MAX);
  }
  return skips;
}

static Specimen read_specimen(ModelReader *reader, json_t *json) {
  if (!json)
    return (Specimen){};
  Specimen specimen = {.n = size_at(reader, json)};
  FOR_EACH (item, reader, json, "parts") {
    SpecimenPart *part = ARENA_PUSH(reader->arena, specimen.parts, specimen.count);
    *part = (SpecimenPart){text_at(reader, item, "name"), flag_at(item, "ranked"), nullptr, 0};
    json_t *keys = array_at(reader, item, "keys");
    for (size_t k = 0; k < json_array_size(keys); k++) {
      require(reader, json_is_number(json_array_get(keys, k)));
      *ARENA_PUSH(reader->arena, part->keys, part->count) =
          json_number_value(json_array_get(keys, k));
    }
  }
  return specimen;
}

static Levels read_levels(ModelReader *reader, json_t *cell, const Grammar *scheme) {
  Levels levels = {.width = scheme->rule_count + 1};
  FOR_EACH (item, reader, cell, "levels") {
    size_t depth =
        index_of(reader, json_array_get(item, 0), MIN(levels.count + 1, SCHEME_DEPTH_LIMIT));
    size_t column = index_of(reader, json_array_get(item, 1), levels.width);
    levels_extend(reader->arena, &levels, depth + 1);
    levels_row(&levels, depth)[column] = index_of(reader, json_array_get(item, 2), SIZE_MAX);
  }
  require(reader, levels.count > 0);
  return levels;
}

static Training read_training(ModelReader *reader, json_t *json, const ModelSubject *subject) {
  const Kirchhoff *kirchhoff = subject->kirchhoff;
  Training training = {.kirchhoff = kirchhoff,
                       .shape = read_shape(reader, json, kirchhoff->free_count),
                       .exhaustive = flag_at(json, "exhaustive"),
                       .from_data = flag_at(json, "from_data"),
                       .skips = read_skips(reader, json),
                       .specimen = read_specimen(reader, json_object_get(json, "sample"))};
  int64_t last = 0;
  FOR_EACH (item, reader, json, "cells") {
    int64_t n = size_at(reader, item);
    const char *sums = json_string_value(json_object_get(item, "sums"));
    Cell *cell = sums ? cell_unpack(reader->arena, sums, &training.shape, n) : nullptr;
    if (!require(reader, cell && n > last))
      break;
    const Grammar *scheme = kirchhoff->grammar->scheme;
    size_t place = training_place(&training, reader->arena, n, scheme != nullptr);
    training.cells[place] = cell;
    training.extremes[place] = read_extremes(reader, item, subject->expectations.count);
    if (scheme && require(reader, !training.shape.tracked && subject->marker))
      training.levels[place] = read_levels(reader, item, scheme);
    last = n;
  }
  return training;
}

/* The sums mean nothing unless the free rules are those that they were kept for. */
static void check_free_rules(ModelReader *reader, json_t *json, const Kirchhoff *kirchhoff) {
  json_t *saved = array_at(reader, json, "free_rules");
  require(reader, json_array_size(saved) == kirchhoff->free_count);
  for (size_t k = 0; k < kirchhoff->free_count; k++)
    require(reader,
            index_of(reader, json_array_get(saved, k), SIZE_MAX) == kirchhoff->free_rules[k]);
}

static ModelSubject read_subject(ModelReader *reader, json_t *json, size_t input_count) {
  json_t *marker = json_object_get(json, "marker");
  ModelSubject subject = {.name = text_at(reader, json, "name"),
                          .untrained = flag_at(json, "untrained"),
                          .marker = marker ? expr_of(reader, marker, KIND_FORM) : nullptr,
                          .costs = read_costs(reader, json, "costs"),
                          .declared = read_costs(reader, json, "declared"),
                          .fits = read_settings(reader, json, "fits"),
                          .assumptions = read_settings(reader, json, "assumptions"),
                          .expectations = read_expectations(reader, json)};
  if (json_object_get(json, "profiles"))
    subject.profiles = read_costs(reader, json, "profiles");
  const Grammar *grammar = read_grammar(reader, json_object_get(json, "grammar"));
  if (reader->unsound)
    return subject;
  subject.kirchhoff = kirchhoff_new(reader->arena, grammar);
  require(reader, !subject.untrained || (grammar_is_given(grammar) && subject.marker &&
                                         subject.assumptions.count == 0));
  check_free_rules(reader, json, subject.kirchhoff);
  size_t count = 0;
  FOR_EACH (item, reader, json, "trainings") {
    Training training = read_training(reader, item, &subject);
    require(reader,
            (training.cell_count == 0) == (subject.assumptions.count > 0 || subject.untrained));
    *ARENA_PUSH(reader->arena, subject.trainings, count) = training;
  }
  require(reader, count == input_count);
  return subject;
}

static ModelAnalysis read_analysis(ModelReader *reader, json_t *json) {
  ModelAnalysis analysis = {.basis = read_exprs(reader, json, "basis", KIND_FUNCTION),
                            .at = read_exprs(reader, json, "at", KIND_NUMBER),
                            .baseline = optional_text(reader, json, "baseline")};
  if (json_object_get(json, "variance_basis"))
    analysis.variance_basis = read_exprs(reader, json, "variance_basis", KIND_FUNCTION);
  if (json_object_get(json, "terms"))
    analysis.terms = index_at(reader, json, "terms", TERMS_LIMIT + 1);
  for (size_t k = 0; !reader->unsound && k < analysis.at.count; k++) {
    int64_t n = 0;
    require(reader, expr_as_integer(analysis.at.items[k], &n) && n > 0 && n <= SIZE_LARGEST);
  }
  FOR_EACH (item, reader, json, "inputs")
    *ARENA_PUSH(reader->arena, analysis.inputs, analysis.input_count) = text_of(reader, item);
  FOR_EACH (item, reader, json, "subjects")
    *ARENA_PUSH(reader->arena, analysis.subjects, analysis.subject_count) =
        read_subject(reader, item, analysis.input_count);
  return analysis;
}

static Entropy read_entropy(ModelReader *reader, json_t *json) {
  Entropy entropy = {text_at(reader, json, "input"),
                     size_at(reader, json),
                     index_at(reader, json, "positions", UINT32_MAX),
                     index_at(reader, json, "buckets", UINT32_MAX),
                     index_at(reader, json, "samples", INT64_MAX),
                     flag_at(json, "independent"),
                     json_number_value(json_object_get(json, "estimate")),
                     json_number_value(json_object_get(json, "accuracy"))};
  require(reader, entropy.buckets && entropy.samples && entropy.accuracy >= ENTROPY_BEST_ACCURACY);
  return entropy;
}

Model *model_from_json(Arena *arena, json_t *json) {
  ModelReader reader = {arena, false};
  Model *model = ARENA_NEW(arena, Model);
  model->seed = index_at(&reader, json, "seed", SIZE_MAX);
  FOR_EACH (item, &reader, json, "analyses")
    *ARENA_PUSH(arena, model->analyses, model->analysis_count) = read_analysis(&reader, item);
  if (json_object_get(json, "entropies"))
    FOR_EACH (item, &reader, json, "entropies")
      *ARENA_PUSH(arena, model->entropies, model->entropy_count) = read_entropy(&reader, item);
  return reader.unsound ? nullptr : model;
}
