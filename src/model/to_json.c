#include "expr/print.h"
#include "grammar/depth.h"
#include "model/json.h"
#include "model/packing.h"

static json_t *indices_json(const size_t *indices, size_t count) {
  json_t *array = json_array();
  for (size_t k = 0; k < count; k++)
    json_array_append_new(array, json_integer((json_int_t)indices[k]));
  return array;
}

static json_t *unless_zero(size_t value) {
  return value ? json_integer((json_int_t)value) : nullptr;
}

static json_t *mark_json(const Mark *mark) {
  return json_pack("{ss sI ss* sI sI sI so* so* so*}", "selector", op_info(mark->selector)->name,
                   "terminal", (json_int_t)mark->terminal, "text", mark->text, "listing",
                   (json_int_t)mark->listing, "line", (json_int_t)mark->line, "weight",
                   (json_int_t)mark->weight, "column", unless_zero(mark->column), "scope",
                   unless_zero(mark->scope), "uncosted", mark->uncosted ? json_true() : nullptr);
}

/* A range is the line and column of its start, those of its end, and a 1 if it is repeated. */
static json_t *listing_json(const Listing *listing) {
  json_t *ranges = listing->range_count ? json_array() : nullptr;
  for (size_t k = 0; k < listing->range_count; k++) {
    SourceRange range = listing->ranges[k];
    size_t numbers[] = {range.start.line, range.start.column, range.end.line, range.end.column, 1};
    json_array_append_new(ranges, indices_json(numbers, range.is_repeated ? 5 : 4));
  }
  return json_pack("{ss ss so*}", "name", listing->name, "text", listing->text, "ranges", ranges);
}

static json_t *grammar_json(const Grammar *grammar) {
  json_t *symbols = json_array(), *rules = json_array(), *marks = json_array();
  json_t *listings = json_array();
  g_autoptr(Arena) scratch = arena_new();
  for (const Symbol *s = grammar->symbols; s < grammar->symbols + grammar->symbol_count; s++)
    json_array_append_new(symbols, json_pack("{ss* sb}", "name", s->name, "terminal", s->terminal));
  for (const Rule *r = grammar->rules; r < grammar->rules + grammar->rule_count; r++)
    json_array_append_new(
        rules, json_pack("{sI so ss* ss* so*}", "left", (json_int_t)r->left, "right",
                         indices_json(r->right, r->length), "probability", r->probability, "given",
                         r->given ? expr_text(scratch, r->given) : nullptr, "steps",
                         r->steps ? indices_json(r->steps, r->length) : nullptr));
  for (size_t k = 0; k < grammar->mark_count; k++)
    json_array_append_new(marks, mark_json(&grammar->marks[k]));
  for (size_t k = 0; k < grammar->listing_count; k++)
    json_array_append_new(listings, listing_json(&grammar->listings[k]));
  return json_pack("{so so so so sb ss*}", "symbols", symbols, "rules", rules, "marks", marks,
                   "listings", listings, "open", grammar->open, "compiler", grammar->compiler);
}

static json_t *exprs_json(Arena *arena, Exprs exprs) {
  json_t *array = json_array();
  for (size_t k = 0; k < exprs.count; k++)
    json_array_append_new(array, json_string(expr_text(arena, exprs.items[k])));
  return array;
}

static json_t *costs_json(Arena *arena, NamedCosts costs) {
  json_t *array = json_array();
  for (size_t k = 0; k < costs.count; k++)
    json_array_append_new(array, json_pack("{ss ss}", "name", costs.items[k].name, "cost",
                                           expr_text(arena, costs.items[k].expr)));
  return array;
}

static json_t *settings_json(Arena *arena, CountSettings settings) {
  json_t *array = json_array();
  for (size_t k = 0; k < settings.count; k++)
    json_array_append_new(array,
                          json_pack("{ss so}", "count", expr_text(arena, settings.items[k].count),
                                    "values", exprs_json(arena, settings.items[k].values)));
  return array;
}

static json_t *tracked_json(const CellShape *shape) {
  json_t *forms = shape->tracked ? json_array() : nullptr;
  for (size_t t = 0; shape->tracked && t < shape->tracked_count; t++) {
    json_t *weights = json_array();
    for (size_t k = 0; k <= shape->free_count; k++)
      json_array_append_new(weights,
                            json_integer(mpz_get_si(mpq_numref(shape->tracked[t].weights + k))));
    json_array_append_new(forms, weights);
  }
  return forms;
}

static json_t *expectations_json(Arena *arena, Expectations expectations) {
  json_t *array = json_array();
  for (const Expectation *e = expectations.items; e < expectations.items + expectations.count; e++)
    json_array_append_new(
        array, json_pack("{ss ss ss ss ss}", "text", e->text, "statistic",
                         STATISTIC_NAMES[e->statistic], "cost", expr_text(arena, e->cost), "claim",
                         CLAIM_NAMES[e->claim], "bound", expr_text(arena, e->bound)));
  return array;
}

json_t *skips_to_json(Skips skips) {
  json_t *rows = skips.count ? json_array() : nullptr;
  for (size_t k = 0; k < skips.count; k++)
    json_array_append_new(rows, json_pack("{sI sI}", "n", (json_int_t)skips.items[k].n, "words",
                                          (json_int_t)skips.items[k].words));
  return rows;
}

/* Each sum that is not zero, as [depth, column, sum]. */
static json_t *levels_json(const Levels *levels) {
  json_t *sums = json_array();
  for (size_t k = 0; k < levels->count * levels->width; k++)
    if (levels->sums[k])
      json_array_append_new(
          sums, indices_json((size_t[]){k / levels->width, k % levels->width, levels->sums[k]}, 3));
  return sums;
}

static json_t *specimen_json(const Specimen *specimen) {
  json_t *parts = specimen->count ? json_array() : nullptr;
  for (size_t p = 0; p < specimen->count; p++) {
    const SpecimenPart *part = &specimen->parts[p];
    json_t *keys = json_array();
    for (size_t k = 0; k < part->count; k++)
      json_array_append_new(keys, json_real(part->keys[k]));
    json_array_append_new(parts, json_pack("{ss sb so}", "name", part->name, "ranked",
                                           part->is_ranked, "keys", keys));
  }
  return parts ? json_pack("{sI so}", "n", (json_int_t)specimen->n, "parts", parts) : nullptr;
}

static json_t *training_json(const Training *training, size_t expectation_count) {
  json_t *cells = json_array();
  for (size_t k = 0; k < training->cell_count; k++) {
    g_autoptr(Arena) scratch = arena_new();
    const Cell *cell = training->cells[k];
    json_t *extremes = expectation_count ? json_array() : nullptr;
    for (size_t e = 0; e < expectation_count; e++)
      json_array_append_new(extremes, json_real(training->extremes[k][e]));
    json_array_append_new(
        cells, json_pack("{sI ss so* so*}", "n", (json_int_t)cell->n, "sums",
                         cell_pack(scratch, cell, &training->shape), "extremes", extremes, "levels",
                         training->levels ? levels_json(&training->levels[k]) : nullptr));
  }
  return json_pack("{sb sb so* so so* so* so*}", "exhaustive", training->exhaustive, "from_data",
                   training->from_data, "tracked", tracked_json(&training->shape), "cells", cells,
                   "skipped", skips_to_json(training->skips), "unit",
                   training->shape.unit ? json_integer(training->shape.unit) : nullptr, "sample",
                   specimen_json(&training->specimen));
}

static json_t *subject_json(Arena *arena, const ModelSubject *subject, size_t input_count) {
  const Kirchhoff *kirchhoff = subject->kirchhoff;
  json_t *trainings = json_array();
  for (size_t k = 0; k < input_count; k++)
    json_array_append_new(trainings,
                          training_json(&subject->trainings[k], subject->expectations.count));
  return json_pack(
      "{ss sb so so ss* so so so so so so so*}", "name", subject->name, "untrained",
      subject->untrained, "grammar", grammar_json(grammar_declared(kirchhoff->grammar)),
      "free_rules", indices_json(kirchhoff->free_rules, kirchhoff->free_count), "marker",
      subject->marker ? expr_text(arena, subject->marker) : nullptr, "costs",
      costs_json(arena, subject->costs), "declared", costs_json(arena, subject->declared), "fits",
      settings_json(arena, subject->fits), "assumptions",
      settings_json(arena, subject->assumptions), "expectations",
      expectations_json(arena, subject->expectations), "trainings", trainings, "profiles",
      subject->profiles.count ? costs_json(arena, subject->profiles) : nullptr);
}

static json_t *analysis_json(const ModelAnalysis *analysis) {
  g_autoptr(Arena) scratch = arena_new();
  json_t *inputs = json_array(), *subjects = json_array();
  for (size_t k = 0; k < analysis->input_count; k++)
    json_array_append_new(inputs, json_string(analysis->inputs[k]));
  for (size_t k = 0; k < analysis->subject_count; k++)
    json_array_append_new(subjects,
                          subject_json(scratch, &analysis->subjects[k], analysis->input_count));
  return json_pack(
      "{so so so so ss* so* so*}", "inputs", inputs, "basis", exprs_json(scratch, analysis->basis),
      "at", exprs_json(scratch, analysis->at), "subjects", subjects, "baseline", analysis->baseline,
      "terms", analysis->terms ? json_integer((json_int_t)analysis->terms) : nullptr,
      "variance_basis",
      analysis->variance_basis.count ? exprs_json(scratch, analysis->variance_basis) : nullptr);
}

json_t *model_to_json(const Model *model) {
  json_t *analyses = json_array();
  for (size_t k = 0; k < model->analysis_count; k++)
    json_array_append_new(analyses, analysis_json(&model->analyses[k]));
  json_t *entropies = json_array();
  for (const Entropy *e = model->entropies; e < model->entropies + model->entropy_count; e++)
    json_array_append_new(entropies,
                          json_pack("{ss sI sI sI sI sb sf sf}", "input", e->input, "n",
                                    (json_int_t)e->n, "positions", (json_int_t)e->positions,
                                    "buckets", (json_int_t)e->buckets, "samples",
                                    (json_int_t)e->samples, "independent", e->independent,
                                    "estimate", e->estimate, "accuracy", e->accuracy));
  return json_pack("{ss sI so so}", "written_by", PACKAGE_STRING, "seed", (json_int_t)model->seed,
                   "analyses", analyses, "entropies", entropies);
}
